"""The commands for what is shown."""

from collections.abc import Iterator

from linclass_gui.files.view import OVERLAYS, PANES, VIEWS, misfit
from linclass_gui.ui.commands import Command, not_in_plane
from linclass_gui.ui.session import Session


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
                None if name == "mistakes" and state.view.name == "along" else not_in_plane(session)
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
