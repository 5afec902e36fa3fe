"""The present step worked out, for one plane at a time."""

from linclass_gui.learning.explanation import Block, Explanation, Sum, Table
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import Choice, boxed, column, label, row
from linclass_gui.ui.widgets.follower import SessionWidget
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet


class WorkedStepPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lead_up, self.changes = Sheet("The step's error"), Sheet("The step's update")
        self.plane = Choice("Class", "Whose weights to work out", self.selection.follow)
        self._chooser = boxed(row(label("Worked out for", "muted"), self.plane))
        self.setLayout(column(self.lead_up, self.changes, self._chooser, None, spacing=2))
        self.document.stepped.connect(self._refresh)
        self.document.setup_changed.connect(self._refresh)
        self.selection.mode_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        explanation = self.document.snapshot.explanation
        planes = explanation.update.plane_classes if explanation else []
        self._chooser.setVisible(len(planes) > 1)
        if explanation is None:
            self.lead_up.present(self._waiting())
            self.changes.present([])
            return
        plane = self.selection.plane_to_explain(explanation)
        names = [explanation.data.class_names[index] for index in planes]
        self.plane.present(
            {None: "the sample's class", **dict(enumerate(names))},
            plane if self.selection.followed == plane else None,
        )
        # There is room to spell out four features, or fewer with a note about the rest.
        most = 1 if explanation.data.image_shape else 4 if explanation.data.X.shape[1] == 4 else 3
        whose = f",  for {names[plane]}" if len(planes) > 1 else ""
        self.lead_up.present(
            [
                [Cell(explanation.title, style="bold"), Cell(explanation.sample, 17, "muted")],
                Paragraph(explanation.sentence, 2),
                *rows_of(explanation, explanation.lead_up(plane, most)),
            ]
        )
        changes = [f"{explanation.formula}{whose}", *explanation.changes(plane, most)]
        self.changes.present(rows_of(explanation, changes))

    def _waiting(self) -> list[Row]:
        run = self.document.run
        text = "Press Step (→) to learn from one sample, and see the update worked out here. "
        text += "Run (Space) keeps going."
        if run.segment.by_hand:
            text = "You set these weights by hand. Press Step (→) to train on from them."
        return [[Cell(f"Step {run.steps:,}", style="bold")], Paragraph(text, 3, "muted")]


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
            rows.append([Cell(f"{block.name} = {block.working}"), Cell(block.result, 6.2, "bold")])
        else:
            rows.append(Paragraph(str(block), 1, "muted"))
    return rows
