"""Start threads on which numba can compile."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, which is too little to compile on


@contextmanager
def large_stacks() -> Iterator[None]:
    """For the threads that are started within it."""
    usual = threading.stack_size(STACK_BYTES)
    try:
        yield
    finally:
        threading.stack_size(usual)


def start_thread(name: str, work: Callable[[], object]) -> threading.Thread:
    """It is a daemon, as Python would otherwise wait for it before closing any open window."""
    thread = threading.Thread(target=work, name=f"linclass {name}", daemon=True)
    with large_stacks():
        thread.start()
    return thread
