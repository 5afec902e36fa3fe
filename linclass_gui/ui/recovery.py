"""Copy unsaved work to disk every few seconds, and offer it back after a crash."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths
from PySide6.QtWidgets import QWidget

from linclass_gui.files.saved_run import SUFFIX
from linclass_gui.session.document import Version
from linclass_gui.session.events import Timer
from linclass_gui.session.saving import RecoveryCopies
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import ask

DELAY = 2.0  # seconds after a change
BYTES_A_SECOND = 5e6  # of further delay: large sets take a while to write


def _lock_for(copies: RecoveryCopies) -> QLockFile:
    """The lock that a window holds on its `copies` for as long as it lives."""
    lock = QLockFile(str(copies.folder / f"{copies.owner}{SUFFIX}.lock"))
    lock.setStaleLockTime(0)  # Only the end of its process frees it.
    return lock


class Recovery:
    """One window's part in crash recovery."""

    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._document, self._jobs = window, session.document, session.jobs
        place = QStandardPaths.StandardLocation.AppLocalDataLocation
        self._copies = RecoveryCopies(Path(QStandardPaths.writableLocation(place)) / "unsaved")
        self._lock = _lock_for(self._copies)
        self._has_copies = False
        self._timer = Timer(session.loop, self._keep)
        self._document.stepped.connect(self._schedule)
        session.notices.changed.connect(self._schedule)

    def offer(self, otherwise: Callable[[], object] = lambda: None) -> None:
        """Offer what a dead window left. `otherwise` is called unless that is restored."""
        for copies in RecoveryCopies.all_in(self._copies.folder):
            if (lock := _lock_for(copies)).tryLock(0):
                lock.unlock()
                self._ask_about(copies, otherwise)
                return
        otherwise()

    def leave_behind(self) -> None:
        """Write the copies now, and let them outlive this window."""
        self._jobs.shut_down()
        if unsaved := self._document.unsaved:
            self._write(unsaved)
            self._lock.unlock()
            self._has_copies = False

    def discard(self) -> None:
        self._timer.stop()
        if self._has_copies:
            self._copies.discard()
            self._lock.unlock()
        self._has_copies = False

    def _schedule(self) -> None:
        document = self._document
        if (self._has_copies or document.unsaved) and not self._timer.is_active:
            size = len(document.run.segments) * document.table.X.nbytes
            self._timer.start(DELAY + size / BYTES_A_SECOND)

    def _keep(self) -> None:
        if self._jobs.is_busy("recovery"):
            self._schedule()
        elif unsaved := self._document.unsaved:
            self._has_copies = True
            self._jobs.start("recovery", lambda _: self._write(unsaved))
        else:
            self.discard()

    def _write(self, unsaved: list[Version]) -> None:
        # Nobody asked for these copies, so a failure must not interrupt a lecture.
        with suppress(OSError, ValueError):
            self._copies.folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self._copies.write(unsaved)

    def _ask_about(self, copies: RecoveryCopies, otherwise: Callable[[], object]) -> None:
        def restored(versions: list[Version]) -> None:
            if not versions:  # Another window has taken them meanwhile.
                otherwise()
                return
            *others, latest = versions
            self._document.open(latest, *others, *self._document.unsaved)
            self._lock.tryLock(0)
            with suppress(OSError):
                copies.hand_over(self._copies)
            self._has_copies = True

        def discard() -> None:
            copies.discard()
            otherwise()

        answers = {
            "Restore": lambda: self._jobs.start("open", copies.read, restored, "Restoring…"),
            "Discard": discard,
            "Ask next time": otherwise,
        }
        ask(self._window, "linclass closed with unsaved work. Do you want it back?", answers)
