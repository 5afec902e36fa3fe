"""The commands that take a model past the line: extra features and hidden units."""

from collections.abc import Iterator
from functools import partial

from linclass_gui.core.features import EXTRAS
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command

USUAL_UNITS = (0, 2, 4, 8, 16, 64)


def shaping_commands(session: Session) -> Iterator[Command]:
    document, change = session.document, session.editor.change_setting

    def is_on(name: str) -> bool:
        return name in document.to_adjust.run.settings.expand

    def toggle(name: str) -> None:
        """One polynomial replaces another, which would hold it or be held by it."""
        others = [each for each in document.to_adjust.run.settings.expand if each != name]
        others = [each for each in others if not (EXTRAS[each].degree and EXTRAS[name].degree)]
        change("expand", others if is_on(name) else [*others, name])

    def for_tables() -> str | None:
        reason = "Extra features are for tables." if document.table.image_shape else None
        return reason or document.why_fixed("expand")

    def has(units: int) -> bool:
        return document.to_adjust.run.settings.hidden == ((units,) if units else ())

    for name, extra in EXTRAS.items():
        yield Command(
            f"expand {name}",
            f"{extra.title}:  {extra.example}",
            "Let the planes see these terms too, so that the boundary can curve. Restarts.",
            partial(toggle, name),
            reason_disabled=for_tables,
            checked=partial(is_on, name),
        )
    for units in USUAL_UNITS:
        yield Command(
            f"hidden {units}",
            str(units or "None"),
            "Put so many units before the planes, to learn features for them. Restarts.",
            partial(change, "hidden", units),
            reason_disabled=partial(document.why_fixed, "hidden"),
            checked=partial(has, units),
        )
