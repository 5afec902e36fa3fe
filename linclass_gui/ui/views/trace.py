"""The table of steps. A click on a row goes to its step."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QHeaderView

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.numerals import counted
from linclass_gui.files.trace import MOST_STEPS, Trace, cell_text, legend, reason_disabled, summary
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import DropDown, button, column, label, plain_button, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.tables import Role, TableModel, TableView

_HINT = (
    "The weights are those after the step, in colour if it changed them. "
    "Click a row to go there, or twice for its working."
)
_DIGITS = {digits: f"{digits} digits" for digits in (3, 4, 6, 9)}


class TraceModel(TableModel):
    trace: Trace | None = None
    last = current = 0  # steps
    digits = 4

    def size(self) -> tuple[int, int]:
        trace = self.trace
        return ((self.last + 1) * trace.units, len(trace.columns)) if trace else (0, 0)

    def title(self, section: int, is_column: bool) -> str:
        return self.trace.titles[section] if self.trace and is_column else ""

    def text(self, row: int, column: int) -> str:
        assert self.trace
        step, unit = divmod(row, self.trace.units)
        return cell_text(self.trace.rows_of(step)[unit][column], self.digits)

    def extra(self, row: int, column: int, role: int) -> Any:
        assert self.trace
        step, unit = divmod(row, self.trace.units)
        if role == Role.ForegroundRole and self.trace.is_updated(step, unit, column):
            return QColor(scheme().update)
        if role == Role.BackgroundRole and step == self.current:
            return QColor(scheme().chosen)
        if role == Role.BackgroundRole and int(self.trace.rows_of(step)[0][0] or 0) % 2 == 0:
            return QColor(scheme().panel)  # Every other epoch is shaded.
        return None


class TraceView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.player.changed)
        self.model, self.summary = TraceModel(), label(wrap=True)
        self.grid = TableView("Steps", self.model)
        self.grid.verticalHeader().hide()
        self.grid.setSelectionMode(TableView.SelectionMode.NoSelection)
        header = self.grid.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setMinimumSectionSize(round(3 * em()))
        header.setResizeContentsPrecision(0)  # Only the rows in view are worked out.
        self.grid.clicked.connect(self._go_to)
        self.grid.activated.connect(self._show_working)
        self.digits = DropDown("Digits", "Significant digits, here and in a copy", self._round_to)
        self.digits.present(_DIGITS, self.model.digits)
        self.digits.setMinimumContentsLength(6)
        self._copiers = [
            plain_button("Copy CSV", "For a spreadsheet", lambda: self._copy(Trace.as_csv)),
            plain_button("Copy LaTeX", "For a report", lambda: self._copy(Trace.as_latex)),
        ]
        self.note = label(role="muted", wrap=True)
        check = button(session.actions["check answer"], "invitation")
        above = row(self.summary, check, shares=(1,))
        tools = row(self.digits, *self._copiers, None)
        self.setLayout(column(above, self.grid, self.note, tools, margin=4))
        self._traced: object = None

    def refresh(self) -> None:
        run, model = self.document.run, self.model
        reason, notation = reason_disabled(run), self.document.notation
        if self._traced != (traced := (run.segments, reason, notation)):
            self._traced, model.trace = traced, None if reason else Trace(run, notation)
        last = run.steps if self.document.view.practice else run.reached  # It gives no answer away.
        model.last, model.current = min(last, MOST_STEPS), run.steps
        model.refresh()
        if model.trace and run.steps <= MOST_STEPS:
            self.grid.scrollTo(model.index((run.steps + 1) * model.trace.units - 1, 0))
        if not self.session.player.running:
            self.summary.setText(summary(run, last, model.digits))
        notes = [_HINT, *legend(run, notation)]
        notes += [f"The table ends at step {MOST_STEPS:,}."] * (last > MOST_STEPS)
        self.note.setText(reason or " ".join(notes))
        for copier in self._copiers:
            copier.setEnabled(not reason)

    def _round_to(self, digits: int) -> None:
        self.model.digits = digits
        self.refresh()
        self.grid.resizeColumnsToContents()

    def _go_to(self, index: QModelIndex) -> None:
        assert self.model.trace
        self.session.player.pause()
        self.session.player.seek(index.row() // self.model.trace.units)

    def _show_working(self, index: QModelIndex) -> None:
        self._go_to(index)
        self.document.change_view(name="plane")

    def _copy(self, written: Callable[[Trace, int, int], str]) -> None:
        model = self.model
        assert model.trace
        QApplication.clipboard().setText(written(model.trace, model.last, model.digits))
        self.notices.tell(Finding(f"Copied the start and {counted(model.last, 'step')}.", "info"))
