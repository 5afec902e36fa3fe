"""Get the compiled loops ready without holding up a window."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

COMPILE_FLAG = "--compile-loops"
STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, which is too little to compile on


class Background:
    """Compiles in another process, which fills the cache on disk. A thread then loads from that.

    numba's compiler is Python, so on a thread it would take the GIL from the window.
    `load` is a function of a module, which takes the name of a group of loops.
    """

    def __init__(self, load: Callable[[str], None]) -> None:
        self._load = load
        self._windows = 0
        self._threads: dict[str, threading.Thread] = {}
        self._cancelled = threading.Event()
        self._lock = threading.Lock()

    def allow(self) -> None:
        """Allow background compiling. A window calls this as it opens, and `release` at the end."""
        self._windows += 1

    def release(self) -> None:
        self._windows -= 1
        if not self._windows:
            self._cancelled.set()
            for group in list(self._threads):
                self.wait(group)
            self._threads.clear()

    def start(self, group: str) -> bool:
        """Start compiling, if a window allows it. Gives whether compiling has been started."""
        with self._lock:
            if self._windows and group not in self._threads:
                self._cancelled.clear()
                usual = threading.stack_size(STACK_BYTES)
                thread = threading.Thread(target=self._prepare, args=[group], name="compiler")
                thread.start()
                self._threads[group] = thread
                threading.stack_size(usual)
            return group in self._threads

    def wait(self, group: str) -> None:
        if thread := self._threads.get(group):
            thread.join()

    def _command(self, group: str) -> list[str]:
        if getattr(sys, "frozen", False):  # The self-contained app has no Python to start.
            return [sys.executable, COMPILE_FLAG, group]
        module, function = self._load.__module__, self._load.__name__
        # -P keeps the present folder, which may hold anyone's files, off the path.
        return [
            sys.executable,
            "-P",
            "-c",
            f"from {module} import {function}; {function}({group!r})",
        ]

    def _prepare(self, group: str) -> None:
        command, quiet = self._command(group), subprocess.DEVNULL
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
            self._load(group)
