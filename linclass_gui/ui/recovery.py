"""Keep a copy of unsaved work, and offer it back after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QWidget

from linclass_gui.files.opening import Opened
from linclass_gui.files.saved_run import SUFFIX, save_experiment
from linclass_gui.session.document import Revision, Version
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import ask

DELAY = 2000  # milliseconds after a change


def _lock_for(copy: Path) -> QLockFile:
    """It is held for as long as the window that owns `copy` lives."""
    lock = QLockFile(f"{copy}.lock")
    lock.setStaleLockTime(0)  # Only the end of its process frees it.
    return lock


class Recovery(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, session.document, session.jobs
        place = QStandardPaths.StandardLocation.AppLocalDataLocation
        self._folder = Path(QStandardPaths.writableLocation(place)) / "unsaved"
        self._copy = self._folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._copy)
        self._kept = False
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self.keep)
        self._document.stepped.connect(self._schedule)
        session.notices.changed.connect(self._schedule)

    def offer(self, otherwise: Callable[[], object] = lambda: None) -> None:
        """Offer what an earlier window left. `otherwise` is called unless that is restored."""
        for copy in sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda f: -f.stat().st_mtime):
            if (lock := _lock_for(copy)).tryLock(0):
                lock.unlock()
                self._ask_about(copy, otherwise)
                return
        otherwise()

    def keep(self) -> None:
        if self._jobs.is_busy("recovery"):
            self._schedule()
        elif work := self._unsaved():
            self._kept = True
            self._jobs.start("recovery", lambda _: self._write(work))
        else:
            self.discard()

    def leave_behind(self) -> None:
        """Write the copy now, and let it outlive this window."""
        self._jobs.shut_down()
        if work := self._unsaved():
            self._write(work)
            self._lock.unlock()
            self._kept = False

    def discard(self) -> None:
        self.timer.stop()
        if self._kept and self._folder.is_dir():
            self._copy.unlink(missing_ok=True)
            self._lock.unlock()
        self._kept = False

    def _unsaved(self) -> Version | None:
        document = self._document
        return (
            document.version
            if document.is_modified
            else next(reversed(document.set_aside.values()), None)
        )

    def _schedule(self) -> None:
        document = self._document
        if (document.unsaved or self._kept) and not self.timer.isActive():
            # Large sets take a while to write, so they are written less often.
            self.timer.start(DELAY + len(document.run.segments) * document.table.X.nbytes // 5000)

    def _write(self, work: Version) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            save_experiment(self._copy, work.frame.experiment, work.view)
        except (OSError, ValueError):
            pass  # Nobody asked for this copy, so its failure must not interrupt a lecture.

    def _ask_about(self, copy: Path, otherwise: Callable[[], object]) -> None:
        def restored(opened: Opened) -> None:
            version = Version.of(opened._replace(path=None))
            self._document.open(version._replace(revision=Revision(object(), object())))
            self._lock.tryLock(0)
            with suppress(OSError):
                copy.replace(self._copy)
            self._kept = True

        def restore() -> None:
            self._jobs.start(
                "open", lambda watch: Opened.saved_in(copy, watch), restored, "Restoring…"
            )

        def discard() -> None:
            copy.unlink(missing_ok=True)
            otherwise()

        answers = {"Restore": restore, "Discard": discard, "Ask next time": otherwise}
        ask(self._window, "linclass closed with unsaved work. Do you want it back?", answers)
