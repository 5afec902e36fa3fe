"""Everything that the user can ask for, each with its name, key, tooltip and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from linclass_gui.files.catalogue import VIEWS
from linclass_gui.session.session import Session

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    """One entry of a menu, which may also have a key and a button."""

    name: str
    text: str  # in menus
    tip: str
    do: Callable[[], object] | None  # None where the panel that shows it does the work
    key: str | tuple[str, ...] | Key = ""
    short: str = ""  # on a button, where that differs
    reason_disabled: Callable[[], str | None] | None = None  # why it cannot apply now
    checked: Callable[[], bool] | None = None


def not_in_plane(session: Session) -> str | None:
    """The reason to disable a command that needs the Plane view, if that is not on show."""
    document = session.document
    has_plane = VIEWS[document.view.name].has_plane and not document.table.image_shape
    return None if has_plane else "This works in the Plane view."
