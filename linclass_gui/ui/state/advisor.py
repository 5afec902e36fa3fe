"""Keep the diagnosis up to date in the background."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from linclass_gui.analysis.findings import Finding
from linclass_gui.runs.run import Run
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.jobs import Jobs
from linclass_gui.ui.state.notices import Notices

if TYPE_CHECKING:
    from linclass_gui.analysis.case import Evidence


class Advisor(QObject):
    def __init__(self, document: Document, notices: Notices, jobs: Jobs) -> None:
        super().__init__(document)
        self._document, self._notices, self._jobs = document, notices, jobs
        self._evidence: Evidence | None = None
        self.timer = QTimer(self, singleShot=True, interval=400)
        self.timer.timeout.connect(self._examine)

    def start(self) -> None:
        self._document.stepped.connect(self._schedule)

    def _schedule(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _examine(self) -> None:
        page = self._document.origin.page
        if self._document.shows_all_runs or (page and not page.diagnoses):
            return
        if self._jobs.is_busy("diagnosis") or self._document.in_gesture:
            self.timer.start()
            return
        # Loaded here, so that the window's first picture does not wait for them.
        from linclass_gui.analysis.case import Evidence
        from linclass_gui.analysis.diagnosis import diagnose

        if self._evidence is None or self._evidence.examples is not self._document.examples:
            self._evidence = Evidence(self._document.examples)
        run, evidence = self._document.run, self._evidence
        self._jobs.start("diagnosis", lambda _: (run, diagnose(run, evidence)), self._report)

    def _report(self, answer: tuple[Run, Finding | None]) -> None:
        run, finding = answer
        shown = self._document.run
        if run.segment is shown.segment and run.threshold == shown.threshold:
            self._notices.diagnose(finding)
