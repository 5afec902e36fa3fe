"""How numba compiles a function, and keeps the result on disk for the next launch."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _ForgivingCache(FunctionCache):
    """A disk cache for which a damaged file or a full disk only means compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    # Reordering sums lets the processor add many numbers at once. The other fastmath flags
    # would assume that NaN never occurs, and so remove the check for divergence.
    fastmath = {"reassoc", "contract"}
    options = {"nogil": True, "forceinline": True, "fastmath": fastmath, "error_model": "numpy"}
    dispatcher = numba.njit(**options)(function)
    with suppress(RuntimeError):  # No folder can be written to, so compile at every launch.
        dispatcher._cache = _ForgivingCache(function)
    return dispatcher
