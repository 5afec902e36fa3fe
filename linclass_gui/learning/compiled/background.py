"""Get the compiled loops ready without holding up a window."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, which is too little to compile on


class Background:
    """Compiles in another process, whose `program` fills the cache on disk. A thread then `load`s.

    numba's compiler is Python, so on a thread it would take the GIL from the window.
    """

    def __init__(self, load: Callable[[], None], program: str) -> None:
        self._load, self._program = load, program
        self._windows = 0
        self._thread: threading.Thread | None = None
        self._cancelled = threading.Event()
        self._lock = threading.Lock()

    def allow(self) -> None:
        """Allow background compiling. A window calls this as it opens, and `release` at the end."""
        self._windows += 1

    def release(self) -> None:
        self._windows -= 1
        if not self._windows:
            self._cancelled.set()
            self.wait()
            self._thread = None

    def start(self) -> bool:
        """Start compiling, if a window allows it. Gives whether compiling has been started."""
        with self._lock:
            if self._windows and self._thread is None:
                self._cancelled.clear()
                usual = threading.stack_size(STACK_BYTES)
                self._thread = threading.Thread(target=self._prepare, name="compiler")
                self._thread.start()
                threading.stack_size(usual)
            return self._thread is not None

    def wait(self) -> None:
        if thread := self._thread:
            thread.join()

    def _prepare(self) -> None:
        # -P keeps the present folder, which may hold anyone's files, off the path.
        command, quiet = [sys.executable, "-P", "-c", self._program], subprocess.DEVNULL
        settings = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        with (
            suppress(OSError),
            subprocess.Popen(
                command, env=settings, stdin=quiet, stdout=quiet, stderr=quiet
            ) as compiler,
        ):
            while compiler.poll() is None:
                if self._cancelled.wait(0.05):
                    compiler.kill()
        if not self._cancelled.is_set():
            self._load()
