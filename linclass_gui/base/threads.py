"""Work on other threads: one task, or many while the caller reports their progress."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from linclass_gui.base.progress import CancelledError, Progress

STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, which is too little to compile on


@contextmanager
def large_stacks() -> Iterator[None]:
    """Give a large stack to each thread that is started within this context."""
    usual = threading.stack_size(STACK_BYTES)
    try:
        yield
    finally:
        threading.stack_size(usual)


def start_thread(name: str, work: Callable[[], object]) -> threading.Thread:
    """Start `work` on a daemon thread, which cannot keep Python from quitting."""
    thread = threading.Thread(target=work, name=f"linclass {name}", daemon=True)
    with large_stacks():
        thread.start()
    return thread


REPORT_EVERY = 0.05  # seconds

Result = TypeVar("Result")


def core_count() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def do_all(
    tasks: Sequence[Callable[[Progress], Result]], threads: int, progress: Progress
) -> list[Result]:
    """The tasks' results, in order. If one of them raises, or `progress` does, they all stop."""
    shares, stopping = [0.0] * len(tasks), threading.Event()

    def perform(index: int) -> Result:
        def report(share: float | None) -> None:
            if stopping.is_set():
                raise CancelledError
            shares[index] = share or 0.0

        result = tasks[index](report)
        report(1.0)
        return result

    pool = ThreadPoolExecutor(threads, "sweep")
    try:
        with large_stacks():
            futures = [pool.submit(perform, index) for index in range(len(tasks))]
        _watch(futures, lambda: progress(sum(shares) / len(shares)))
        return [future.result() for future in futures]
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def _watch(futures: list[Future[Result]], report: Callable[[], None]) -> None:
    """Call `report` often until all the `futures` are done, and raise the first error of any."""
    pending = set(futures)
    while pending:
        done, pending = wait(pending, REPORT_EVERY, FIRST_EXCEPTION)
        for future in done:
            future.result()
        report()
