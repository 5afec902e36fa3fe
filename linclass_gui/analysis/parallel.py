"""Do tasks on threads, while the calling thread reports their progress and can cancel them."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from linclass_gui.base.progress import CancelledError, Progress
from linclass_gui.base.threads import large_stacks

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
