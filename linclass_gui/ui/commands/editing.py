"""The commands for changing points and classes."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from linclass_gui.data.dataset import TEST, TRAINING
from linclass_gui.files.catalogue import picture
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command, Key, not_in_plane
from linclass_gui.ui.point_dialog import PointDialog


def editing_commands(window: QWidget, session: Session) -> Iterator[Command]:
    document, editor = session.document, session.editor

    def unselected() -> str | None:
        return (
            None if len(session.selection.rows) else "Select a point first, with a click or with J."
        )

    def is_left_out() -> bool:
        return (
            document.table.class_ids[session.selection.chosen_class] in document.table.switched_off
        )

    def cannot_be_positive() -> str | None:
        if len(document.examples.table_classes) != 2:
            return "Only one of two classes can be positive."
        return "This class is left out." if is_left_out() else None

    def swap_set() -> None:
        rows = session.selection.rows
        editor.move_to_set(rows, TRAINING if document.run.data.is_held_out[rows].all() else TEST)

    yield Command(
        "undo",
        "Undo",
        "Take back the last change",
        document.undo,
        Key.Undo,
        reason_disabled=lambda: None if document.can_undo else "Nothing has been changed.",
    )
    yield Command(
        "redo",
        "Redo",
        "Make the change again",
        document.redo,
        Key.Redo,
        reason_disabled=lambda: None if document.can_redo else "Nothing has been undone.",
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
            partial(session.selection.choose_tool, tool),
            key,
            reason_disabled=lambda: (
                "Leave presenter mode first."
                if session.selection.presenting
                else not_in_plane(session)
            ),
            checked=partial(lambda t: session.selection.tool == t, tool),
        )
    yield Command(
        "snap",
        "Snap to whole numbers",
        "Keep the arithmetic easy to do by hand",
        lambda: document.change_view(snap=not document.view.snap),
        "S",
        checked=lambda: document.view.snap,
    )
    yield Command(
        "new point",
        "Add a point by typing…",
        "Type a new point's values",
        lambda: PointDialog(window, session).open(),
        "N",
        "New point",
        partial(not_in_plane, session),
    )
    yield Command(
        "delete",
        "Delete",
        "Delete the selected points",
        lambda: editor.delete_points(session.selection.rows),
        ("Del", "Backspace"),  # A Mac's delete key is Backspace.
        reason_disabled=unselected,
    )
    yield Command(
        "hold out",
        "Move between training and test",
        "Change the set of the selected points",
        swap_set,
        "H",
        reason_disabled=unselected,
    )
    yield Command(
        "clear",
        "Clear all points",
        "Delete every point, and keep the classes",
        editor.clear,
        reason_disabled=lambda: None if len(document.table.y) else "There are no points.",
    )
    yield Command(
        "add class",
        "Add a class",
        "Add a class to draw",
        editor.add_class,
        "C",
        "+ Add a class",
        lambda: picture("plane").reason_unsuitable(document.table),
    )
    yield Command("rename class", "Rename the class", "Rename the chosen class", None, "Ctrl+R")
    yield Command(
        "switch class",
        "Leave the class out",
        "Train without the chosen class, and keep its points for later",
        lambda: editor.switch_class(session.selection.chosen_class, on=is_left_out()),
        checked=is_left_out,
    )
    yield Command(
        "positive class",
        "Make it the positive class",
        "Of two classes, the one that a positive score, the threshold and the recall are about",
        lambda: editor.make_positive(session.selection.chosen_class),
        reason_disabled=cannot_be_positive,
        checked=lambda: document.examples.table_classes[1:] == [session.selection.chosen_class],
    )
    yield Command(
        "remove class",
        "Remove the class",
        "Remove the chosen class and its points",
        lambda: editor.remove_class(session.selection.chosen_class),
        reason_disabled=lambda: (
            None if len(document.table.class_names) > 1 else "It is the only class."
        ),
    )
    for number in range(1, 10):
        yield Command(
            f"class {number}",
            f"Class {number}",
            "Choose the class to draw",
            partial(session.selection.choose_class, number - 1),
            str(number),
            reason_disabled=partial(
                lambda n: (
                    None if n <= len(document.table.class_names) else "There is no such class."
                ),
                number,
            ),
        )
