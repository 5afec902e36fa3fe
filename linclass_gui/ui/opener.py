"""Open and save, and never let unsaved work be replaced without asking."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.numerals import counted
from linclass_gui.data.downloads import DOWNLOADS, cache_folder
from linclass_gui.data.images.formats import is_picture
from linclass_gui.data.tables.folders import holds_images, tables_by_set
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.opening import Opened, TableRequest, open_source
from linclass_gui.files.saved_run import SUFFIX, is_saved_run
from linclass_gui.session.document import Version
from linclass_gui.session.jobs import catching
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import is_lesson
from linclass_gui.ui.dialogs import ask, choose_file
from linclass_gui.ui.importing import ImportDialog, read_request
from linclass_gui.ui.second_table import SecondTable

TABLES = (
    "Tables (*.csv *.tsv *.tab *.txt *.data *.gz *.xlsx *.xls *.ods *.arff *.json *.libsvm *.svm "
    "*.mat)"
)
RUNS = f"Saved runs (*{SUFFIX})"


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]


class Opener(QObject):
    """The questions and dialogs round opening and saving."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session, self._document = window, session, session.document
        self._selection, self._notices = session.selection, session.notices
        session.lesson_flow.download_needed.connect(self._offer_download)
        session.lesson_flow.when_safe = self.when_safe

    def choose(self) -> None:
        choose_file(
            self._window, "Open", ["All files (*)", TABLES, RUNS], lambda path, _: self.open(path)
        )

    def choose_folder(self) -> None:
        choose_file(self._window, "Open a folder", [], lambda path, _: self.open(path))

    def choose_second_table(self) -> None:
        filters = [TABLES, "All files (*)"]
        choose_file(self._window, "Test on a table", filters, lambda path, _: self._ask_about(path))

    def _ask_about(self, path: Path) -> None:
        SecondTable(self._window, self._session, path).ask(partial(self.open, path))

    def drop(self, paths: list[Path]) -> None:
        """Open the first, unless they are a set of tables, or it may belong to the open table."""
        path, table = paths[0], self._document.table
        try:
            files = tables_by_set(paths) if len(paths) > 1 else {}
            is_second = table.reading and path.name != table.name and path.is_file()
            is_second = is_second and not (
                is_lesson(path) or is_saved_run(path) or holds_images(path)
            )
        except LinclassError as error:
            self._notices.tell(str(error))
            return
        if files:
            self.adopt(TableRequest(files.pop("training"), held_out=files))
        elif is_second:
            self._ask_about(path)
        else:
            self.open(path)

    def open(self, source: str | Path, agreed: str = "") -> None:
        """Open a dataset, file, folder or lesson. `agreed` names a set that may be downloaded."""
        if isinstance(source, Path) and is_lesson(source):
            self._session.lesson_flow.begin(source)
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

    def _offer_download(self, name: str, then: Callable[[], object]) -> None:
        download = DOWNLOADS[name]
        text = (
            f"Download {download.title}? It is {download.size / 1e6:.0f} MB, from "
            f"{urlsplit(download.address).hostname} or a mirror, and will be kept in "
            f"{cache_folder(name)}."
        )
        ask(self._window, text, {"Download": then, "Cancel": None})

    def paste(self) -> None:
        """Open cells copied from a spreadsheet, or a file copied in a file manager."""
        content = QApplication.clipboard().mimeData()
        if content and (files := local_files(content)):
            self.drop(files)
        elif content and content.text().strip():
            self.adopt(TableRequest(content.text()))
        else:
            self._notices.tell("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def adopt(self, opened: Opened | TableRequest) -> None:
        """Show what has been loaded, after asking about any unsaved work."""
        if isinstance(opened, TableRequest):
            self._look_over(opened)
            return

        kind = VIEWS[name := self._document.view.name]
        run = opened.experiment.run
        if kind.compares and not (
            opened.path or run.settings.is_given_problem or kind.reason_unsuitable(run.data)
        ):
            opened = opened._replace(view=replace(opened.view, name=name))  # The user stays there.

        version = Version.of(opened)

        def open_it() -> None:
            self._document.open(version)
            if opened.path:
                self._session.preferences.remember_file(opened.path)

        self.when_safe(open_it)

    def _look_over(self, request: TableRequest) -> None:
        """Show a table in the import dialog."""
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
        """Call `then`, which drops the open work, once the user has saved that or given it up."""
        document = self._document
        if not document.unsaved:
            then()
            return
        self._session.player.pause()
        if not document.is_modified:
            self._ask_about_other_pages(then)
            return
        answers = {
            # There may be more edits while it saves, so the check is made again.
            "Save": partial(self.save, partial(self.when_safe, then)),
            "Discard": partial(self._ask_about_other_pages, then),
            "Cancel": None,
        }
        ask(self._window, "Your work is not saved. Save it first?", answers)

    def _ask_about_other_pages(self, then: Callable[[], object]) -> None:
        others = [each for each in self._document.set_aside.values() if each.is_modified]
        if not others:
            then()
            return
        text = "Some earlier changes are not saved."
        if (lesson := others[0].origin.lesson) and (page := others[0].origin.page):
            text = f"Your changes on page {page.number} of “{lesson.title}” are not saved."
        if len(others) > 1:
            text += f" Nor are those on {counted(len(others) - 1, 'other page')}."
        go_back = partial(self._document.turn_to, others[0])
        ask(self._window, text, {"Go back to it": go_back, "Discard": then, "Cancel": None})

    def save(self, then: Callable[[], object] | None = None) -> None:
        path, saver = self._document.origin.path, self._session.saver
        if path is None:
            self.save_as(then)
        elif saver.file_has_changed:
            text = (
                f"{path.name} has been changed by another window or program. "
                "Saving over it would lose those changes."
            )
            answers = {
                "Save as…": partial(self.save_as, then),
                "Replace": partial(saver.write, path, then),
                "Cancel": None,
            }
            ask(self._window, text, answers)
        else:
            saver.write(path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name, write = Path(self._document.table.name).stem + SUFFIX, self._session.saver.write
        choose_file(self._window, "Save as", [RUNS], lambda path, _: write(path, then), name)
