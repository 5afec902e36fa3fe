"""Everything that the user can ask for, each with its name, key, tooltip and when it applies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence

from linclass_gui.files.view import OVERLAYS, PANES, SPEEDS, VIEWS, misfit
from linclass_gui.learning.geometry import Box
from linclass_gui.ui.session import Session

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    name: str
    text: str  # in menus
    tip: str
    do: Callable[[], object] | None  # None where the panel that shows it does the work
    key: str | Key = ""
    short: str = ""  # on a button, where that differs
    obstacle: Callable[[], str | None] | None = None  # why it cannot apply now
    checked: Callable[[], bool] | None = None


def training_commands(session: Session) -> Iterator[Command]:
    state, player, editor = session.state, session.player, session.editor

    def blocked() -> str | None:
        return state.run.segment.obstacle

    def no_classes() -> str | None:
        return None if state.run.segment.classifies else "It takes two classes to choose between."

    def pace(notches: int) -> None:
        notch = SPEEDS.index(state.view.speed) + notches
        state.change_view(speed=SPEEDS[min(len(SPEEDS) - 1, max(0, notch))])

    def use_distance(on: bool) -> None:
        editor.change_settings(confidence="distance" if on else "score")

    yield Command(
        "run", "Run or pause", "Train at the chosen speed", player.toggle, "Space", obstacle=blocked
    )
    yield Command(
        "step", "Step", "Learn from the next sample", player.step, "Right", obstacle=blocked
    )
    yield Command(
        "back",
        "Back",
        "Go back one step",
        player.back,
        "Left",
        obstacle=lambda: None if state.run.steps else "This is the start.",
    )
    yield Command(
        "mistake",
        "Next mistake",
        "Go on to the next sample that the model gets wrong",
        player.next_mistake,
        "M",
        obstacle=lambda: blocked() or no_classes(),
    )
    yield Command(
        "epoch",
        "Finish the epoch",
        "Go to the end of this pass through the points",
        player.finish_epoch,
        "Shift+Right",
        "Epoch",
        blocked,
    )
    yield Command(
        "reset", "Reset", "Start again at step 0, with the same points", editor.reset, "R"
    )
    yield Command("first", "Go to the start", "Rewind to step 0", partial(player.seek, 0), "Home")
    yield Command(
        "last",
        "Go to the end",
        "Go to the last planned step",
        lambda: player.seek(state.run.planned_steps),
        "End",
    )
    yield Command("faster", "Faster", "Run faster", partial(pace, 1), "]")
    yield Command("slower", "Slower", "Run more slowly", partial(pace, -1), "[")
    yield Command(
        "distance",
        "Distance as confidence",
        "Classes compete on signed distance, not on score",
        lambda: use_distance(state.run.confidence == "score"),
        "D",
        obstacle=no_classes,
        checked=lambda: state.run.confidence == "distance",
    )
    yield Command(
        "train on point",
        "Train on this point",
        "Take one step on the selected point",
        lambda: editor.train_on(int(state.selection[0])),
        "T",
        obstacle=lambda: blocked() or _one_training_point(session),
    )


def _one_training_point(session: Session) -> str | None:
    rows = session.state.selection
    if len(rows) != 1:
        return "Click one point first."
    return "A test point is never trained on." if session.state.run.data.is_test[rows[0]] else None


def editing_commands(session: Session) -> Iterator[Command]:
    state, editor, stack = session.state, session.editor, session.state.undo_stack

    def unselected() -> str | None:
        return None if len(state.selection) else "Click a point first."

    def swap_set() -> None:
        editor.hold_out(state.selection, not state.run.data.is_test[state.selection].all())

    def new_point() -> None:
        middle = (state.view.box or Box(0, 0, 0, 0)).from_square[:2, 2]
        editor.add_points(np.array([[float(f"{value:.2g}") for value in middle]]))
        state.change_view(pane="points")
        state.select(np.arange(len(state.run.data.y))[-1:])

    yield Command(
        "undo",
        "Undo",
        "Take back the last change",
        stack.undo,
        Key.Undo,
        obstacle=lambda: None if stack.canUndo() else "Nothing has been changed.",
    )
    yield Command(
        "redo",
        "Redo",
        "Make the change again",
        stack.redo,
        Key.Redo,
        obstacle=lambda: None if stack.canRedo() else "Nothing has been undone.",
    )
    for tool, key, tip in (
        ("add", "A", "Click to add a point; drag a point or a line to move it"),
        ("brush", "B", "Drag to spray points"),
        ("erase", "X", "Drag over points to delete them"),
    ):
        yield Command(
            f"tool {tool}",
            tool.title(),
            tip,
            partial(state.choose_tool, tool),
            key,
            obstacle=partial(_not_in_plane, session),
            checked=partial(lambda t: state.tool == t, tool),
        )
    yield Command(
        "snap",
        "Snap to whole numbers",
        "Keep the arithmetic easy to do by hand",
        lambda: state.change_view(snap=not state.view.snap),
        "S",
        checked=lambda: state.view.snap,
    )
    yield Command(
        "new point",
        "Add a point by typing",
        "Add a point, and type its values in the table",
        new_point,
        "N",
        "New point",
        partial(_not_in_plane, session),
    )
    yield Command(
        "delete",
        "Delete",
        "Delete the selected points",
        lambda: editor.delete_points(state.selection),
        Key.Delete,
        obstacle=unselected,
    )
    yield Command(
        "hold out",
        "Move between training and test",
        "Change the set of the selected points",
        swap_set,
        "H",
        obstacle=unselected,
    )
    yield Command(
        "clear",
        "Clear all points",
        "Delete every point, and keep the classes",
        editor.clear,
        obstacle=lambda: None if len(state.table.y) else "There are no points.",
    )
    yield Command(
        "add class",
        "Add a class",
        "Add a class to draw",
        editor.add_class,
        "C",
        "+ Add",
        lambda: misfit("plane", state.table),
    )
    yield Command("rename class", "Rename the class", "Rename the chosen class", None, "Ctrl+R")
    yield Command(
        "remove class",
        "Remove the class",
        "Remove the chosen class and its points",
        lambda: editor.remove_class(state.pen),
        obstacle=lambda: None if len(state.table.class_names) > 1 else "It is the only class.",
    )
    for number in range(1, 10):
        yield Command(
            f"class {number}",
            f"Class {number}",
            "Choose the class to draw",
            partial(state.choose_pen, number - 1),
            str(number),
            obstacle=partial(
                lambda n: None if n <= len(state.table.class_names) else "There is no such class.",
                number,
            ),
        )


def _not_in_plane(session: Session) -> str | None:
    return None if session.state.view.name == "plane" else "This works in the Plane view."


def viewing_commands(session: Session) -> Iterator[Command]:
    state = session.state

    def view(name: str, title: str, key: str) -> Command:
        return Command(
            f"view {name}",
            title,
            f"Show the {title} view",
            lambda: state.change_view(name=name),
            key,
            obstacle=lambda: misfit(name, state.table),
            checked=lambda: state.view.name == name,
        )

    def pane(name: str, title: str) -> Command:
        return Command(
            f"pane {name}",
            title,
            "Show it beside the plot, or put it away",
            lambda: state.change_view(pane="" if state.view.pane == name else name),
            obstacle=lambda: misfit(name, state.table),
            checked=lambda: state.view.pane == name,
        )

    def overlay(name: str, title: str) -> Command:
        def obstacle() -> str | None:
            if name == "margins" and state.run.settings.rule != "hinge":
                return "Only the hinge rule has margins."
            return (
                None
                if name == "mistakes" and state.view.name == "along"
                else _not_in_plane(session)
            )

        return Command(
            f"overlay {name}",
            title,
            "Draw it on the plane",
            lambda: state.show_overlay(name, name not in state.view.overlays),
            obstacle=obstacle,
            checked=lambda: name in state.view.overlays,
        )

    for number, (name, title) in enumerate(VIEWS.items(), 1):
        yield view(name, title, f"Ctrl+{number}")
    yield from (pane(*entry) for entry in PANES.items())
    yield from (overlay(*entry) for entry in OVERLAYS.items())
    yield Command(
        "fit",
        "Fit the view",
        "Show all the points",
        state.fit,
        "F",
        "Fit",
        lambda: None if state.view.name in ("plane", "along") else "This view always fits.",
    )
    yield Command(
        "track",
        "Accuracy on the timeline",
        "Switch between loss and accuracy",
        lambda: state.change_view(track="loss" if state.view.track == "accuracy" else "accuracy"),
        "L",
        checked=lambda: state.view.track == "accuracy",
    )
