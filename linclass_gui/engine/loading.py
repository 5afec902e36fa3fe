"""Get the compiled loop ready: load it from numba's cache or, the first time, compile it."""

import atexit
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from linclass_gui.base.progress import CancelledError, Progress, unwatched
from linclass_gui.base.settings import Settings
from linclass_gui.base.threads import start_thread
from linclass_gui.core.examples import Examples
from linclass_gui.core.first_model import first_model
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.core.learner import Learner
from linclass_gui.core.parameters import Checkpoint
from linclass_gui.core.rules import RULES
from linclass_gui.data.dataset import Dataset
from linclass_gui.engine import steps

COMPILE_FLAG = "--compile-loop"  # makes the self-contained app compile, and do nothing else
COMPILING = "Compiling the training loop, which networks and large data need. This happens once."


def compile_everything() -> None:
    """Take a step with each rule and activation, on a table and on images, which compiles them."""
    table = Dataset.from_arrays(np.eye(2, steps.FEWEST_PIXELS_IN_GROUPS), [0, 1])
    images = replace(table, image_shape=(1, table.X.shape[1], 1))
    cases = [(table, Settings(rule)) for rule in RULES] + [(images, Settings())]
    cases += [(images, Settings(hidden=(2,), activation=name)) for name in ACTIVATIONS]
    rows = np.arange(2)
    for data, settings in cases:
        learner = Learner(Examples.of(data), settings)
        model = first_model(learner)
        if steps.can_compile(learner):
            steps.take_steps(learner, Checkpoint(0, learner.start_from(model), 0), rows, rows + 1)
        if data is images and model.is_linear:
            steps.image_scores(images.X, rows, model)


class Loader:
    """Loads the loop on a thread. What is not in the cache is first compiled by another process.

    numba's compiler is Python, so on a thread it would hold up a window, and could not be stopped.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Go back to not having started."""
        self.is_compiling = False
        self._loaded: Future[None] = Future()
        self._thread: threading.Thread | None = None
        self._lock, self._quitting = threading.Lock(), threading.Event()

    @property
    def is_ready(self) -> bool:
        return self._loaded.done() and not self._loaded.exception()

    def start(self) -> None:
        with self._lock:
            if self._thread is None:
                self._thread = start_thread("compiler", self._load)
                atexit.register(self._stop, self._thread)

    def wait(self, progress: Progress = unwatched) -> None:
        """Return once the loop is ready."""
        self.start()
        while not wait([self._loaded], 0.05).done:
            progress(None)
        self._loaded.result()

    def _load(self) -> None:
        try:
            from numba.core import event

            listener = _listener(self._compile_elsewhere)
            with event.install_listener("numba:compile", listener), suppress(_NotCachedError):
                compile_everything()
            compile_everything()
        except BaseException as error:
            self._loaded.set_exception(error)
        else:
            self._loaded.set_result(None)
        self.is_compiling = False

    def _compile_elsewhere(self) -> None:
        if threading.current_thread() is not self._thread:  # The user's own program uses numba.
            return
        self.is_compiling = True
        logging.getLogger(__name__).warning(COMPILING)  # which goes to standard error
        # -P keeps the present folder, which may hold anyone's files, off the path.
        words = [COMPILE_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __package__]
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with (
            suppress(OSError),
            subprocess.Popen([sys.executable, *words], env=variables, **quiet) as compiler,
        ):
            while compiler.poll() is None:
                if self._quitting.wait(0.05):
                    compiler.kill()
        raise CancelledError if self._quitting.is_set() else _NotCachedError

    def _stop(self, thread: threading.Thread) -> None:
        self._quitting.set()
        thread.join(5)  # It is still at work only if the cache cannot be written.


class _NotCachedError(Exception):
    """Stops numba from compiling here what another process has just compiled."""


def _listener(before_compiling: Callable[[], None]) -> Any:
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            before_compiling()

        def on_end(self, _: Any) -> None:
            pass

    return Listener()


loader = Loader()
if hasattr(os, "register_at_fork"):  # A child process has no thread to finish the loading.
    os.register_at_fork(after_in_child=loader.forget)
