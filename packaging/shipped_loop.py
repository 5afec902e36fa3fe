"""Where the app keeps the compiled loop: in the user's cache, which starts as the build's.

numba's own place would depend on the working folder, and the app's may be read-only.
"""

import hashlib
import shutil
import sys
from functools import cache
from pathlib import Path

import numba
from numba.core.caching import UserWideCacheLocator
from platformdirs import user_cache_path

from linclass_gui import engine


@cache
def stamp() -> str:
    """It changes with all that the compiled code is made from."""
    source = Path(engine.__file__).with_name("loop.py").read_bytes()
    return hashlib.sha256(source + f"{numba.__version__} {sys.version}".encode()).hexdigest()[:16]


@cache
def folder() -> Path:
    if not getattr(sys, "frozen", False):  # The build is compiling it.
        return Path(__file__).parents[1] / "build/loop"
    own = user_cache_path("linclass") / f"loop-{stamp()}"
    if not own.exists():
        own.mkdir(parents=True, exist_ok=True)
        for file in Path(__file__).with_name("loop").iterdir():
            shutil.copyfile(file, own / file.name)
    return own


class Locator(UserWideCacheLocator):
    def get_cache_path(self) -> str:
        return str(folder())

    def get_source_stamp(self) -> str:
        return stamp()
