"""The present step worked out in full, for one plane at a time."""

from linclass_gui.learning.explanation import Block, Explanation, Sum, Table
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import Choice, boxed, column, label, row
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_IN_A_LINE = 7  # numbers and signs


class Working(Follower):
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
        planes, plane = (
            explanation.update.plane_classes,
            self.selection.plane_to_explain(explanation),
        )
        names = [explanation.data.class_names[index] for index in planes]
        self._chooser.setVisible(len(planes) > 1)
        self.plane.present(
            {None: "the sample's class", **dict(enumerate(names))},
            plane if self.selection.followed == plane else None,
        )
        # There is room to spell out four features, or fewer with a note about the rest.
        most = 4 if explanation.data.X.shape[1] == 4 else 3
        if explanation.data.image_shape:
            most = 1
        whose = f" of {names[plane]}" if len(planes) > 1 else ""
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
            working, result = (
                Cell(f"{block.name} = {block.working}"),
                Cell(block.result, 6.2, "bold"),
            )
            # Terms are counted, and not digits, so that a line keeps its shape from step to step.
            is_long = len(block.working.split()) > MOST_IN_A_LINE
            rows += [[working], [Cell(), result]] if is_long else [[working, result]]
        else:
            rows.append(Paragraph(str(block), 1, "muted"))
    return rows
