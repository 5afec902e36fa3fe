"""The choices that are remembered from one launch to the next, whatever is open."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

MOST_RECENT = 8
SCHEMES = ("light", "dark", "system")
_DEFAULTS = {
    "maths": False,
    "maths in lessons": True,  # A lesson's text may point at the working.
    "motion": True,
    "scheme": "system",
    "chart height": 10.5,  # in ems
}


class Preferences(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        stored = QSettings()
        self._values = {
            name: stored.value(name, default, type(default)) for name, default in _DEFAULTS.items()
        }

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def choose(self, name: str, value: object) -> None:
        self._values[name] = value
        QSettings().setValue(name, value)
        self.changed.emit()


def chosen_scheme() -> str:
    return str(QSettings().value("scheme", _DEFAULTS["scheme"]))


def recent_files() -> list[str]:
    return QSettings().value("recent", [], list)  # type: ignore[return-value]


def remember_file(path: Path) -> None:
    recent = dict.fromkeys([str(path.absolute()), *recent_files()])
    QSettings().setValue("recent", list(recent)[:MOST_RECENT])
