"""From the dialog to the files: ask where homework goes, and write it in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.progress import Progress
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.worksheets.lesson_quiz import AskedPage, asked_pages, item_of
from linclass_gui.teaching.worksheets.saving import FORMATS, Drawing, Homework, save, save_questions
from linclass_gui.ui.dialogs import ask, choose_file
from linclass_gui.ui.worksheets.dialog import WorksheetDialog
from linclass_gui.ui.worksheets.figures import figure_of
from linclass_gui.ui.worksheets.pdf import as_pdf, as_png

Maker = Callable[[], Homework]


class HomeworkWriter:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session

    def begin(self) -> None:
        dialog = WorksheetDialog(self._window, self._session)
        dialog.accepted.connect(lambda: self._choose_place(dialog))
        dialog.open()

    def _choose_place(self, dialog: WorksheetDialog) -> None:
        ending, is_folder = dialog.format.value, bool(dialog.students)
        key_ending = (".tex" if ending == ".tex" else ".pdf") if dialog.key.isChecked() else ""
        then = partial(self._confirm, dialog.maker(), key_ending, is_folder)
        if dialog.lesson:
            then = partial(self._write_questions, dialog.lesson)
        if is_folder:
            choose_file(self._window, "Choose a folder for the students' files", [], then)
        else:
            kind = f"{FORMATS[ending]} (*{ending})"
            choose_file(self._window, "Save the worksheet", [kind], then, "worksheet")

    def _confirm(self, make: Maker, key_ending: str, is_folder: bool, out: Path, _: str) -> None:
        """The key goes beside a folder, so that it is not handed out with what the folder holds."""
        key = out.parent / f"{out.name if is_folder else out.stem}-key{key_ending}"
        go_on = partial(self._write, make, out, key if key_ending else None)
        answers = {"Replace": go_on, "Cancel": None}
        if is_folder and any(out.glob("worksheet*")):
            ask(self._window, f"{out.name} holds worksheets. Replace them and any key?", answers)
        elif key_ending and key.exists():
            ask(self._window, f"{key.name} exists. Replace it?", answers)
        else:
            go_on()

    def _write(self, make: Maker, out: Path, key: Path | None) -> None:
        def work(progress: Progress) -> list[str]:
            return save(make(), out, key, Drawing(as_pdf, as_png), progress).notes

        names = " and ".join(path.name for path in (out, key) if path)
        report = partial(self._report, names)
        self._session.jobs.start(f"write {out}", work, report, "Making the worksheet…")

    def _write_questions(self, lesson: Lesson, out: Path, _: str) -> None:
        jobs, notation = self._session.jobs, self._session.document.notation

        def draw(pages: list[AskedPage]) -> None:
            items = [item_of(each, figure_of(each.opened, notation)) for each in pages]
            report = partial(self._report, out.name)
            jobs.start(f"write {out}", lambda _: save_questions(lesson, items, out), report)

        jobs.start(
            f"write {out}",
            lambda progress: list(asked_pages(lesson, progress)),
            draw,
            "Making the quiz…",
        )

    def _report(self, names: str, notes: list[str]) -> None:
        self._session.notices.tell(Finding(" ".join([f"Wrote {names}.", *notes]), "good"))
