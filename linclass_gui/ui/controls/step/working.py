"""The present step worked out in full, for one plane at a time."""

from linclass_gui.explain.blocks import Block, Explanation, Sum, Table
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import Choice, boxed, column, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_IN_A_LINE = 7  # numbers and signs


class Working(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lead_up, self.changes = Sheet("The step's error"), Sheet("The step's update")
        self.plane = Choice("Class", "Whose weights to work out", self.selection.follow)
        self._chooser = boxed(row(label("Worked out for", "muted"), self.plane))
        self.setLayout(column(self.lead_up, self.changes, self._chooser, spacing=2))

    def refresh(self) -> None:
        explanation = self.document.snapshot.explanation
        if explanation is None:
            return
        explanation, plane = self.selection.explained(explanation)
        names, is_network = explanation.owners, bool(explanation.settings.hidden)
        self._chooser.setVisible(len(names) > 1 and not is_network)  # which has its own
        self.plane.present(
            {None: "the sample's class", **dict(enumerate(names))},
            plane if self.selection.followed == plane else None,
        )
        # There is room to spell out four features, or fewer with a note about the rest.
        most = 4 if len(explanation.input_names) == 4 else 3
        if explanation.data.image_shape:
            most = 1
        whose = f" of {names[plane]}" if len(names) > 1 else ""
        for sheet, title, blocks in (
            (self.lead_up, "Before the step", explanation.lead_up(plane, most)),
            (self.changes, f"The new weights{whose}", explanation.changes(plane, most)),
        ):
            sheet.present([[Cell(title, style="bold")], *rows_of(explanation, blocks)])


def rows_of(explanation: Explanation, blocks: list[Block]) -> list[Row]:
    rows: list[Row] = []
    for block in blocks:
        if isinstance(block, Table):
            rows.append([Cell(), *(Cell(title, 4.9, "muted") for title in block.header)])
            for index, cells in zip(block.classes, block.rows, strict=True):
                data = explanation.data
                name = Cell(data.class_names[index], class_id=data.class_ids[index])
                rows.append([name, *(Cell(text, 4.9) for text in cells)])
        elif isinstance(block, Sum):
            *earlier, last = _lines_of(block)
            rows += [[Cell(line)] for line in earlier]
            rows.append([Cell(last), Cell(block.result, 6.2, "bold")])
        else:
            rows.append(Paragraph(str(block), 1, "muted"))
    return rows


def _lines_of(worked: Sum) -> list[str]:
    """Terms are counted, and not digits, so that a sum keeps its shape from step to step."""
    whole = f"{worked.name} = {worked.working}"
    if len(worked.working.split()) <= MOST_IN_A_LINE:
        return [whole]
    first, *rest = whole.split(" + ")
    lines = [first]
    for term in rest:
        if len(lines[-1].split()) + len(term.split()) > MOST_IN_A_LINE:
            lines.append("   ")
        lines[-1] += f" + {term}"
    return lines if len(lines) > 1 else [whole, ""]
