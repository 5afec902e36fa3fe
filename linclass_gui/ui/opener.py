"""Open and save, and never let unsaved work be replaced without asking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.errors import NeedsDownloadError
from linclass_gui.data.downloads import DOWNLOADS, cache_folder
from linclass_gui.data.images.formats import is_picture
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.opening import Opened, TableRequest, open_source
from linclass_gui.files.saved_run import SUFFIX, save_experiment
from linclass_gui.session.document import Version
from linclass_gui.session.jobs import catching
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import is_lesson
from linclass_gui.ui.dialogs import ask, choose_file
from linclass_gui.ui.importing import ImportDialog, read_request

TABLES = (
    "Tables (*.csv *.tsv *.tab *.txt *.data *.gz *.xlsx *.xls *.ods *.arff *.json *.libsvm *.svm "
    "*.mat)"
)
RUNS = f"Saved runs (*{SUFFIX})"


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


class Opener(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._document = window, session, session.document
        self._selection, self._notices = session.selection, session.notices
        session.teacher.download_needed.connect(self._offer_download)

    def choose(self) -> None:
        choose_file(
            self._window, "Open", ["All files (*)", TABLES, RUNS], lambda path, _: self.open(path)
        )

    def choose_folder(self) -> None:
        choose_file(self._window, "Open a folder of images", [], lambda path, _: self.open(path))

    def open(self, source: str | Path, agreed: str = "") -> None:
        """`agreed` names a set that the user has agreed to download."""
        if isinstance(source, Path) and is_lesson(source):
            self.open_lesson(source)
            return
        if isinstance(source, Path) and is_picture(source) and self._document.table.image_shape:
            self._document.change_view(pane="pad")
            self._selection.picture_dropped.emit(source)
            return

        def done(result: Opened | TableRequest | NeedsDownloadError) -> None:
            if isinstance(result, NeedsDownloadError):
                self._offer_download(result.name, partial(self.open, source, result.name))
            else:
                self.adopt(result)

        title = (
            f"Downloading {DOWNLOADS[agreed].title}…" if agreed else f"Opening {Path(source).name}…"
        )
        work = catching(NeedsDownloadError, partial(open_source, source, agreed=agreed))
        self._session.jobs.start("open", work, done, title)

    def open_lesson(self, path: Path, number: int = 1) -> None:
        """Work on a lesson's pages is set aside, so only other work is asked about."""
        begin = partial(self._session.teacher.begin, path, number)
        if self._session.teacher.lesson:
            begin()
        else:
            self.when_safe(begin)

    def _offer_download(self, name: str, then: Callable[[], object]) -> None:
        download = DOWNLOADS[name]
        text = (
            f"Download {download.title}? It is {download.size / 1e6:.0f} MB, from "
            f"{urlsplit(download.address).hostname} or a mirror, and will be kept in "
            f"{cache_folder(name)}."
        )
        ask(self._window, text, {"Download": then, "Cancel": None})

    def paste(self) -> None:
        """Cells copied from a spreadsheet, or a file copied in a file manager."""
        content = QApplication.clipboard().mimeData()
        if content and (files := local_files(content)):
            self.open(files[0])
        elif content and content.text().strip():
            self.adopt(TableRequest(content.text()))
        else:
            self._notices.tell("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def adopt(self, opened: Opened | TableRequest) -> None:
        """Ask only now that it has loaded: a bad file leaves the open work alone."""
        if isinstance(opened, TableRequest):
            self._look_over(opened)
            return

        if VIEWS[name := self._document.view.name].compares and not opened.path:
            opened = opened._replace(view=replace(opened.view, name=name))  # The user stays there.

        def open_it() -> None:
            self._document.open(Version.of(opened))
            if opened.path:
                self._session.preferences.remember_file(opened.path)

        self.when_safe(open_it)

    def _look_over(self, request: TableRequest) -> None:
        jobs = self._session.jobs

        def imported(opened: Opened) -> None:
            if isinstance(request.source, Path):
                self._session.preferences.remember_file(request.source)
            self.adopt(opened)

        jobs.start(
            "open",
            partial(read_request, request),
            lambda reading: ImportDialog(self._window, jobs, request, reading, imported).open(),
            "Reading the table…",
        )

    def when_safe(self, then: Callable[[], object]) -> None:
        document = self._document
        if not document.unsaved:
            then()
            return
        self._session.player.pause()
        if document.is_modified:
            answers = {"Save": lambda: self.save(then), "Discard": then, "Cancel": None}
            ask(self._window, "Your work is not saved. Save it first?", answers)
            return
        left = next(iter(document.set_aside.values()))
        assert left.origin.lesson and left.origin.page
        where = f"page {left.origin.page.number} of “{left.origin.lesson.title}”"
        answers = {"Go back to it": lambda: document.turn_to(left), "Discard": then, "Cancel": None}
        ask(self._window, f"Your changes on {where} are not saved. Your progress is.", answers)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.origin.path:
            self._write(self._document.origin.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = Path(self._document.table.name).stem + SUFFIX
        choose_file(self._window, "Save as", [RUNS], lambda path, _: self._write(path, then), name)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        frame, view, revision, origin = self._document.version
        run = frame.run

        def saved(_: None) -> None:
            self._session.preferences.remember_file(path)
            origin.path, origin.saved, origin.saved_steps = (
                path,
                revision,
                frame.experiment.steps_taken,
            )
            self._notices.tell(Finding(f"Saved {path.name} at step {run.steps:,}.", "good"))
            if then:
                self.when_safe(then)  # There may have been more edits meanwhile.

        self._session.jobs.start(
            f"write {path}",
            lambda progress: save_experiment(path, frame.experiment, view, progress),
            saved,
            "Saving…",
        )
