"""Keep exceptions from passing through Qt's own code."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def guarded(method: Callable[P, R]) -> Callable[P, R | None]:
    """Make a method that Qt calls report an exception and return None, and not raise it.

    On Python 3.11, PySide crashes if one escapes from a model or from nested painting.
    """

    @wraps(method)
    def reporting(*args: P.args, **kwargs: P.kwargs) -> R | None:
        try:
            return method(*args, **kwargs)
        except Exception:
            sys.excepthook(*sys.exc_info())
            return None

    return reporting
