"""The commands for what is shown."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linclass_gui.analysis.mistake_bound import reason_bound_not_drawn
from linclass_gui.analysis.solid import Camera
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import NOTATIONS, find_notation
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.explain.models import reason_form_is_fixed
from linclass_gui.files.catalogue import PANES, VIEWS, picture
from linclass_gui.files.view import OVERLAYS
from linclass_gui.session.preferences import SCHEMES
from linclass_gui.session.session import Session
from linclass_gui.ui import theme
from linclass_gui.ui.commands import Command, not_in_plane
from linclass_gui.ui.dialogs import choose_file


def viewing_commands(session: Session) -> Iterator[Command]:
    document = session.document

    def view(name: str, key: str) -> Command:
        return Command(
            f"view {name}",
            VIEWS[name].title,
            VIEWS[name].tip,
            lambda: document.change_view(name=name),
            key,
            reason_disabled=lambda: picture(name).reason_unsuitable(document.table),
            checked=lambda: document.view.name == name,
        )

    def toggle_track(track: str) -> None:
        document.change_view(track="loss" if document.view.track == track else track)

    def pane(name: str) -> Command:
        return Command(
            f"pane {name}",
            PANES[name].title,
            PANES[name].tip,
            lambda: document.change_view(pane="" if document.view.pane == name else name),
            reason_disabled=lambda: (
                None
                if document.view.pane == name
                else picture(name).reason_disabled(document.run.data)
            ),
            checked=lambda: document.view.pane == name,
        )

    def overlay(name: str, title: str) -> Command:
        def reason_disabled() -> str | None:
            if name == "probabilities":  # They are bars, which stand beside any view.
                return None
            if name == "margins" and not document.run.learner.rule.margin:
                return "Only the hinge rule has margins."
            if name == "bound" and name not in document.view.overlays:
                reason = reason_bound_not_drawn(document.run.learner, document.view.axes)
                return reason or not_in_plane(session)
            is_curved = not document.run.settings.is_linear and document.view.name == "plane"
            if (
                name in ("normal", "origin", "distances")
                and is_curved
                and name not in document.view.overlays
            ):
                return "A curve has none. Inside draws it, where the last line sees two features."
            if name == "units" and not document.run.settings.hidden:
                return "There are no hidden units."
            return (
                None
                if (name, document.view.name) in (("mistakes", "inside"), ("step", "descent"))
                else not_in_plane(session)
            )

        def toggle() -> None:
            document.show_overlay(name, name not in document.view.overlays)
            if name == "bound":  # R is measured from the origin, which must be in view.
                document.fit()

        return Command(
            f"overlay {name}",
            title,
            "Show them in the bars" if name == "probabilities" else "Draw it on the plane",
            toggle,
            "G" if name == "grid" else "",
            reason_disabled=reason_disabled,
            checked=lambda: name in document.view.overlays,
        )

    for number, name in enumerate(VIEWS, 1):
        yield view(name, f"Ctrl+{number}" if number < 10 else "")
    yield from map(pane, PANES)
    yield from (overlay(*entry) for entry in OVERLAYS.items())
    yield Command(
        "fit",
        "Show all the points",
        "Undo any zooming and panning",
        document.fit,
        "F",
        reason_disabled=lambda: (
            None
            if document.view.name in ("plane", "inside", "descent")
            else "This view always fits."
        ),
    )
    yield Command(
        "track",
        "Accuracy in the chart",
        "Switch between loss and accuracy",
        partial(toggle_track, "accuracy"),
        "L",
        checked=lambda: document.view.track == "accuracy",
    )
    yield Command(
        "log scale",
        "Log scale in the chart",
        "Make small losses easier to tell apart",
        partial(toggle_track, "loss-log-scale"),
        checked=lambda: document.view.track == "loss-log-scale",
    )
    yield from _turning_commands(session)
    yield from _preference_commands(session)


def notation_commands(window: QWidget, session: Session) -> Iterator[Command]:
    """The commands for how the maths is written."""
    document, selection = session.document, session.selection

    def use_file(path: Path, _: str) -> None:
        try:
            session.choose_notation(find_notation(path))
        except LinclassError as error:
            session.notices.tell(str(error))

    def toggle_check() -> None:
        selection.toggle_gradient_check()
        if selection.checks_gradient and not session.shows_maths:
            session.toggle_maths()

    for name, notation in NOTATIONS.items():
        yield Command(
            f"notation {name}",
            notation.title,
            "Write every formula with these symbols",
            partial(session.choose_notation, notation),
            checked=partial(lambda own: document.notation == own, notation),
        )
    yield Command(
        "notation file",
        "From a file…",
        "A course's own symbols, from a small TOML file",
        partial(choose_file, window, "Open a notation", ["Notations (*.toml)"], use_file),
        checked=lambda: document.notation not in NOTATIONS.values(),
    )
    yield Command(
        "gradient",
        "The step as a gradient",
        "The same step as gradient descent: the loss, its derivative and the chain rule",
        lambda: document.write_in(document.notation, not document.shows_gradient),
        reason_disabled=lambda: reason_form_is_fixed(document.run.learner),
        checked=lambda: document.shows_gradient,
    )
    yield Command(
        "check gradient",
        "Check the gradient",
        "Nudge a weight both ways, and set the loss's measured slope beside its derivative",
        toggle_check,
        short="Check it",
        reason_disabled=lambda: reason_no_gradient(document.run.learner),
        checked=lambda: selection.checks_gradient,
    )


def _turning_commands(session: Session) -> Iterator[Command]:
    document = session.document

    def not_solid() -> str | None:
        is_solid = document.view.name == "inside" and len(document.run.learner.seen_names) == 3
        return None if is_solid else "This turns the Inside view, when it has three dimensions."

    def turn(across: float, down: float) -> None:
        camera = Camera(document.view["turn"], document.view["tilt"])
        document.change_view(**asdict(camera.turned(across, down)))

    for way, across, down in (("Left", 10, 0), ("Right", -10, 0), ("Up", 0, -10), ("Down", 0, 10)):
        name, tip = f"turn {way.lower()}", "Turn the scene in three dimensions"
        yield Command(
            name,
            f"Turn the scene {way.lower()}",
            tip,
            partial(turn, across, down),
            f"Ctrl+{way}",
            reason_disabled=not_solid,
        )


def _preference_commands(session: Session) -> Iterator[Command]:
    preferences = session.preferences

    def use_scheme(name: str) -> None:
        theme.apply(name)
        preferences.choose("scheme", name)

    yield Command(
        "maths",
        "Show the maths",
        "Every number of the step, and the equations",
        session.toggle_maths,
        "W",
        checked=lambda: session.shows_maths,
    )
    yield Command(
        "more settings",
        "More settings",
        "Show the rarer settings",
        session.selection.toggle_more_settings,
        checked=lambda: session.selection.more_settings,
    )
    yield Command(
        "motion",
        "Play each step in motion",
        "Without it, a step is shown as it ends",
        lambda: preferences.choose("motion", not preferences["motion"]),
        checked=lambda: preferences["motion"],
    )
    for name in SCHEMES:
        yield Command(
            f"scheme {name}",
            name.title(),
            "The window's colours",
            partial(use_scheme, name),
            checked=partial(lambda own: preferences["scheme"] == own, name),
        )
