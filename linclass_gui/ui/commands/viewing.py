"""The commands for what is shown."""

from collections.abc import Iterator

from linclass_gui.catalogue import PANES, VIEWS, picture
from linclass_gui.files.view import OVERLAYS
from linclass_gui.ui.commands import Command, not_in_plane
from linclass_gui.ui.state.session import Session


def viewing_commands(session: Session) -> Iterator[Command]:
    document = session.document

    def view(name: str, key: str) -> Command:
        return Command(
            f"view {name}",
            VIEWS[name].title,
            VIEWS[name].tip,
            lambda: document.change_view(name=name),
            key,
            obstacle=lambda: picture(name).misfit(document.table),
            checked=lambda: document.view.name == name,
        )

    def pane(name: str) -> Command:
        return Command(
            f"pane {name}",
            PANES[name].title,
            PANES[name].tip,
            lambda: document.change_view(pane="" if document.view.pane == name else name),
            obstacle=lambda: picture(name).misfit(document.table),
            checked=lambda: document.view.pane == name,
        )

    def overlay(name: str, title: str) -> Command:
        def obstacle() -> str | None:
            if name == "margins" and not document.run.learner.rule.margin:
                return "Only the hinge rule has margins."
            return (
                None
                if name == "mistakes" and document.view.name == "along"
                else not_in_plane(session)
            )

        return Command(
            f"overlay {name}",
            title,
            "Draw it on the plane",
            lambda: document.show_overlay(name, name not in document.view.overlays),
            obstacle=obstacle,
            checked=lambda: name in document.view.overlays,
        )

    for number, name in enumerate(VIEWS, 1):
        yield view(name, f"Ctrl+{number}")
    yield from map(pane, PANES)
    yield from (overlay(*entry) for entry in OVERLAYS.items())
    yield Command(
        "fit",
        "Fit the view",
        "Show all the points",
        document.fit,
        "F",
        "Fit",
        lambda: None if document.view.name in ("plane", "along") else "This view always fits.",
    )
    yield Command(
        "track",
        "Accuracy on the timeline",
        "Switch between loss and accuracy",
        lambda: document.change_view(
            track="loss" if document.view.track == "accuracy" else "accuracy"
        ),
        "L",
        checked=lambda: document.view.track == "accuracy",
    )
