"""Look over a table before it is opened: each column's role, and what was guessed or left out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget

from linclass_gui.base.errors import EncodingError, LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import MISSING_CHOICES, Dataset
from linclass_gui.data.tables.folders import tables_in
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.session.jobs import Jobs, catching
from linclass_gui.ui.dialogs import Dialog
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, label, row
from linclass_gui.ui.widgets.tables import Role, TableModel, TableView

if TYPE_CHECKING:  # These load pandas, which is left to a job's thread.
    from linclass_gui.data.tables.roles import Roles
    from linclass_gui.data.tables.table import RawTable

PREVIEW_ROWS = 100
ROLES = {"feature": "Feature", "label": "Label", "ignored": "Ignored", "split": "Split"}
_ENCODINGS = {None: "Automatic"} | {
    name: f"{name} ({script})"
    for name, script in {
        "utf-8": "Unicode",
        "utf-16": "Unicode",
        "cp1252": "Western",
        "cp1250": "Central European",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "gb18030": "Chinese",
        "big5": "Chinese",
        "cp932": "Japanese",
        "cp949": "Korean",
        "mac-roman": "old Mac",
    }.items()
}


def read_request(
    request: TableRequest, progress: Progress
) -> "tuple[RawTable, Roles] | EncodingError":
    """The table and its columns' roles, or the error that choosing an encoding may mend."""
    from linclass_gui.data.tables.formats import read_table
    from linclass_gui.data.tables.roles import guess_roles
    from linclass_gui.data.tables.table import ReadOptions

    options = ReadOptions(request.encoding, request.sheet, request.header_row)
    try:
        table = read_table(request.source, options, progress)
    except EncodingError as error:
        return error
    return table, guess_roles(table, features=request.features)


def open_table(
    table: "RawTable", roles: "Roles", request: TableRequest, progress: Progress
) -> Opened:
    """The run that importing the table with these roles would open."""
    from linclass_gui.data.tables.conversion import to_dataset
    from linclass_gui.data.tables.held_out import with_files

    data, options = to_dataset(table, roles, request.missing or "drop"), request.options or {}
    if options.get("by_hand") and request.classes:  # Then a class may have no rows.
        data = data.with_named_classes(request.classes)
    else:
        data = data.narrowed(classes=request.classes)
    data = with_files(data, request.source, request.held_out or {}, request.header_row, progress)
    return open_data(data, options, all_features=request.features is not None)


def header_choices(table: "RawTable") -> dict[int | None, str]:
    """The rows that could be the header, each shown by its line and its first cells."""
    choices: dict[int | None, str] = {None: "Automatic", 0: "None"}
    for line, cells in table.first_rows:
        start = " ".join(", ".join(cell for cell in cells if cell.strip()).split())
        shown = start if len(start) <= 40 else f"{start[:39]}…"
        choices[line] = f"{table.line_word.capitalize()} {line}: {shown}"
    return choices


class PreviewModel(TableModel):
    """A table's first rows, under one row that is left for the choices of role."""

    table: "RawTable | None" = None
    label: int | None = None
    used: frozenset[int | None] = frozenset()  # the label and the features

    def size(self) -> tuple[int, int]:
        table = self.table
        return (min(PREVIEW_ROWS, len(table.lines)) + 1, len(table.columns)) if table else (0, 0)

    def title(self, section: int, is_column: bool) -> str:
        assert self.table
        if is_column:
            return self.table.columns[section].name
        return str(self.table.lines[section - 1]) if section else "Role"

    def text(self, row: int, column: int) -> str:
        assert self.table
        cell = self.table.columns[column].cells.iloc[row - 1] if row else ""
        return (short(cell, 12) if cell == cell else "") if isinstance(cell, float) else str(cell)

    def extra(self, row: int, column: int, role: int) -> Any:
        assert self.table
        if role == Role.ForegroundRole and column not in self.used:
            return QColor(scheme().muted)
        if role == Role.BackgroundRole and row and column in self.used:
            cells = self.table.columns[column]
            needs_value = column == self.label or cells.numbers is not None
            lost = (needs_value and cells.missing[row - 1]) or self.table.overlong[row - 1]
            return QColor(scheme().warning) if lost else None
        return None


class ImportDialog(Dialog):
    """Previews a table, reads it again after each choice, and calls `then` with the result."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        request: TableRequest,
        reading: "tuple[RawTable, Roles] | EncodingError",
        then: Callable[[Opened], object],
    ) -> None:
        name = request.source.name if isinstance(request.source, Path) else "pasted cells"
        super().__init__(parent, f"Import {name}")
        self._jobs, self._request, self._then = jobs, request, then
        self._roles: Roles | None = None
        self._opened: Opened | None = None
        self._boxes: dict[int, DropDown] = {}
        # These outlast a reading that fails, so that the user can choose again.
        self._sheets: tuple[str, ...] = ()
        self._headers: dict[int | None, str] = {}
        self.model = PreviewModel()
        self.grid = TableView("Preview", self.model, 9.5)
        self.grid.setSelectionMode(TableView.SelectionMode.NoSelection)
        self.grid.horizontalScrollBar().valueChanged.connect(self._offer_roles)
        self.label = DropDown(
            "Label", "The column that holds the classes", lambda i: self._assign(i, "label")
        )
        self.header = DropDown(
            "Header", "The row that names the columns", lambda row: self._reread(header_row=row)
        )
        self.sheet = DropDown(
            "Sheet", "The sheet to read", lambda name: self._reread(sheet=name, header_row=None)
        )
        self.encoding = DropDown(
            "Encoding", "Change it if letters look wrong", lambda name: self._reread(encoding=name)
        )
        self.gaps = DropDown("Missing numbers", "What to do where a row lacks a number", self._fill)
        self.gaps.setMinimumWidth(22 * em())
        self._gaps_box = boxed(row(label("Missing numbers"), self.gaps))
        self._gaps_box.hide()
        self._titles = {
            choice: label(choice.accessibleName())
            for choice in (self.label, self.header, self.sheet, self.encoding)
        }
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.ensurePolished()  # The theme gives it its frame.
        edges = 2 * self.notes.frameWidth() + round(self.notes.document().documentMargin())
        self.notes.setFixedHeight(8 * self.notes.fontMetrics().lineSpacing() + edges)
        self.busy = QProgressBar(maximum=0, textVisible=False)
        choices = row(
            *(part for choice, title in self._titles.items() for part in (title, choice)), None
        )
        self.setLayout(
            column(
                choices,
                self.grid,
                self.notes,
                row(self._gaps_box, self.busy, None, self.cancel_or("Import")),
                margin=12,
                spacing=8,
            )
        )
        self.resize(76 * em(), 46 * em())
        self._show_table(reading)

    def done(self, result: int) -> None:
        self._jobs.cancel("import")
        super().done(result)
        if result and self._opened:
            self._then(self._opened)

    def _work(self, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        self._opened = None
        self.ok.setEnabled(False)
        self.busy.show()
        self._jobs.start("import", catching(LinclassError, work), done)

    def _reread(self, **changes: Any) -> None:
        request = self._request = self._request._replace(**changes)
        self._work(lambda progress: read_request(request, progress), self._show_table)

    def _show_table(self, reading: "tuple[RawTable, Roles] | LinclassError") -> None:
        self.model.table = None
        self.model.refresh()  # which also deletes the choices of role
        self._boxes, self._roles = {}, None
        if isinstance(reading, LinclassError):
            self._show_result(reading)
        else:
            table = self.model.table = reading[0]
            self._sheets = table.sheets
            self._headers = header_choices(table) if table.first_rows else {}
            self.model.refresh()
            self.grid.setRowHeight(0, self.label.sizeHint().height() + 2)
            if table.sheets:
                self.sheet.present({name: name for name in table.sheets}, table.sheet)
            self._use(reading[1])
        line = self._request.header_row
        self.header.present(self._headers | {line: self._headers.get(line, f"Line {line}")}, line)
        self.header.view().setMinimumWidth(self.header.view().sizeHintForColumn(0) + 2 * em())
        encoding = self._request.encoding
        self.encoding.present(
            _ENCODINGS | {encoding: _ENCODINGS.get(encoding, str(encoding))}, encoding
        )
        shown_table = self.model.table
        is_text = shown_table.encoding is not None if shown_table else not self._sheets
        for choice, shown in (
            (self.label, self._roles),
            (self.header, self._headers),
            (self.sheet, self._sheets),
            (self.encoding, is_text and isinstance(self._request.source, Path)),
        ):
            choice.setMinimumWidth(15 * em())
            choice.setVisible(bool(shown))
            self._titles[choice].setVisible(bool(shown))

    def _fill(self, missing: str) -> None:
        self._request = self._request._replace(missing=missing)
        if self._roles:
            self._use(self._roles)

    def _assign(self, index: int | None, role: str) -> None:
        from linclass_gui.data.tables.roles import reassigned

        table, roles = self.model.table, self._roles
        if table and roles:
            if index is not None:
                roles = reassigned(table, roles, index, role, self._request.features)
            self._use(roles)

    def _use(self, roles: "Roles") -> None:
        table, self._roles = self.model.table, roles
        assert table
        unknown = {None: "Choose…"} if roles.label is None else {}
        names = dict(enumerate(table.names))
        likeliest = {index: names[index] for index in roles.candidates if roles.label is None}
        self.label.present(unknown | likeliest | names, roles.label)
        self.model.label, self.model.used = roles.label, frozenset({roles.label, *roles.features})
        self.model.refresh()
        self._offer_roles()
        self.gaps.present(MISSING_CHOICES, self._request.missing or "drop")
        columns = (table.columns[index] for index in roles.features)
        has_gaps = any(each.numbers is not None and each.missing.any() for each in columns)
        self._gaps_box.setVisible(
            has_gaps or bool(self._request.held_out or tables_in(self._request.source))
        )
        self._work(partial(open_table, table, roles, self._request), self._show_result)

    def _offer_roles(self) -> None:
        """Give a choice of role to the columns in sight only, as there may be thousands."""
        if not self._roles:
            return
        first = max(0, self.grid.columnAt(0))
        for index in range(first, min(first + 40, self.model.shape[1])):
            if index not in self._boxes:
                box = DropDown(
                    f"Role of {self.model.title(index, True)}",
                    "What this column is for",
                    partial(self._assign, index),
                )
                self._boxes[index] = box
                self.grid.setIndexWidget(self.model.index(0, index), box)
        for index, box in self._boxes.items():
            role = self._roles.role_of(index)
            box.present({k: v for k, v in ROLES.items() if k != "split" or role == "split"}, role)

    def _show_result(self, result: Opened | LinclassError) -> None:
        self.busy.hide()
        self._opened = None if isinstance(result, LinclassError) else result
        self.ok.setEnabled(self._opened is not None)
        if isinstance(result, LinclassError):
            self.notes.setPlainText(str(result).partition(" Name it with")[0])
        else:
            table: Dataset = result.experiment.run.examples.table
            text = "\n• ".join([table.description, *table.notes])
            self.notes.setPlainText(text.replace("as with --missing fill", "in the box below"))
