"""Where the files that ship with linclass are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

# A wheel holds them inside the package; a checkout holds them beside it.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"
