"""Load modules and build a window sooner."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting_garbage() -> Iterator[None]:
    """Pause the garbage collector, whose searches would take a tenth of a launch."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # A program that has frozen its own objects keeps them so.
            gc.freeze()  # Unfreezing moves them all to the generation that is searched least.
            gc.unfreeze()
        if was_on:
            gc.enable()
