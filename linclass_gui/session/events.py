"""How the parts of a session hear of each other: signals, timers and background threads."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol


class Signal:
    """A list of functions to call, in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[..., object]] = []

    def connect(self, listener: Callable[..., object]) -> None:
        self._listeners.append(listener)

    def emit(self, *values: Any) -> None:
        """A listener that raises is reported, and the others are still called."""
        for listener in tuple(self._listeners):
            try:
                listener(*values)
            except Exception:
                sys.excepthook(*sys.exc_info())


class EventLoop(Protocol):
    """What runs callbacks on the session's own thread. An asyncio loop will do."""

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> object: ...

    def call_later(self, seconds: float, callback: Callable[[], object], /) -> object: ...


class Timer:
    """Calls a function once after a delay, unless it is stopped or started again first."""

    def __init__(self, loop: EventLoop, callback: Callable[[], object]) -> None:
        self._loop, self._callback = loop, callback
        self._ticket: object = None  # identifies the latest start

    @property
    def is_active(self) -> bool:
        return self._ticket is not None

    def start(self, seconds: float) -> None:
        self._ticket = object()
        self._loop.call_later(seconds, partial(self._expire, self._ticket))

    def stop(self) -> None:
        self._ticket = None

    def _expire(self, ticket: object) -> None:
        if ticket is self._ticket:
            self._ticket = None
            self._callback()
