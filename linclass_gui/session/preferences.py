"""What is remembered from one launch to the next: preferences and recent files."""

import json
import os
from pathlib import Path
from typing import Any, Protocol

from linclass_gui.base.notation import WORDS, Notation, find_notation
from linclass_gui.data.downloads import DOWNLOADS, is_cached
from linclass_gui.data.sources import TITLES
from linclass_gui.session.events import Signal

MOST_RECENT = 8
SCHEMES = ("light", "dark", "system")
DEFAULTS = {
    "maths": False,
    "motion": True,
    "scheme": "system",
    "notation": "{}",  # what its file would say, as JSON
    "chart height": 10.5,  # in ems
}


class Store(Protocol):
    """Values by name. The window keeps them on disk, and a dictionary will do elsewhere."""

    def get(self, name: str, default: Any, /) -> Any: ...

    def __setitem__(self, name: str, value: Any, /) -> None: ...

    def keys(self) -> Any: ...

    def __delitem__(self, name: str, /) -> None: ...


class Preferences:
    """The user's choices that hold whatever is open, and the files that were opened last."""

    def __init__(self, store: Store) -> None:
        self.changed = Signal()
        self._store = store
        self._values = {name: store.get(name, default) for name, default in DEFAULTS.items()}

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def choose(self, name: str, value: object) -> None:
        self._values[name] = self._store[name] = value
        self.changed.emit()

    @property
    def notation(self) -> Notation:
        try:
            return find_notation(json.loads(self["notation"]))
        except ValueError:  # The settings were damaged.
            return WORDS

    @property
    def recent_files(self) -> list[str]:
        return self._store.get("recent", [])

    def remember_file(self, path: Path) -> None:
        recent = dict.fromkeys([str(path.absolute()), *self.recent_files])
        self._store["recent"] = list(recent)[:MOST_RECENT]

    @property
    def last_source(self) -> str | Path | None:
        """The dataset or file that was open last, if it is still at hand."""
        source = self._store.get("last source", "")
        if source in TITLES:
            return None if source in DOWNLOADS and not is_cached(source) else source
        return Path(source) if os.path.exists(source) else None  # noqa: PTH110  (It never raises.)

    def remember_source(self, name: str, path: Path | None) -> None:
        """Note the saved run at `path`, or else the built-in set or recent table of this `name`."""
        tables = (file for file in self.recent_files if Path(file).name == name)
        if source := path.absolute() if path else next(tables, name if name in TITLES else None):
            self._store["last source"] = str(source)
