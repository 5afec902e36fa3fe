"""How slow work reports on itself."""

from collections.abc import Callable

# Called now and then with the share that is done, or None if that is unknown. It may raise, to
# cancel the work.
Progress = Callable[[float | None], None]


def unwatched(share: float | None) -> None:
    """The `Progress` of work that nobody is waiting for."""


class CancelledError(Exception):
    """What a `Progress` raises to stop the work."""
