"""The model as equations, and how many training and test points it gets right."""

from linclass_gui.base.numerals import counted, percent, short
from linclass_gui.core.metrics import Predictions
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_EQUATIONS = 4


class EquationsPanel(Observer):
    """In presenter mode it also gives the rate, as the settings are out of sight."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet, self.title, self.rate = Sheet("Equations"), label(role="heading"), label()
        self._table = button(session.actions["pane model"], "link")
        self.title.setMinimumWidth(1)
        heading = row(self.title, None, self.rate, self._table)
        self.setLayout(column(divider(), heading, self.sheet, spacing=3))

    def refresh(self) -> None:
        run, presenting = self.document.run, self.selection.presenting
        learner, data, rows = run.learner, run.data, list[Row]()
        planes, noun = (
            learner.plane_classes,
            "line" if len(learner.seen_names) == 2 else "hyperplane",
        )
        title = counted(len(planes), noun)
        is_unscaled = learner.is_scaled and not presenting and not run.settings.hidden
        if 0 < len(planes) <= MOST_EQUATIONS and not data.image_shape:
            title = noun.title() + ("s" if len(planes) > 1 else "")
            title += ", in the data's units" if is_unscaled else ""
            for plane, own in enumerate(planes):
                marker = [Cell(width=1.3, class_id=data.class_ids[own])] if len(planes) > 1 else []
                rows.append([*marker, Cell(learner.equation(run.model, plane))])
        if rows and run.model.cut:
            lead = run.confidence if len(rows) == 1 else "a lead of"
            moved = f"The threshold puts the boundary at {lead} {short(run.model.cut, 4)}."
            rows.append(Paragraph(moved, 1, "muted"))
        elif len(rows) > 1 and not presenting:
            rows.append(Paragraph("The boundary is where the top two scores tie.", 1, "muted"))
        self.title.setText(title)
        self.sheet.present(rows)
        self.rate.setText(f"learning rate {short(run.rate, 3 if run.settings.decay else 6)}")
        self.rate.setVisible(presenting)
        self._table.setVisible(not presenting and not data.image_shape)


class ConfusionPanel(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet, self.heading = Sheet("Score"), label(role="heading")
        confusion = button(session.actions["pane confusion"], "link")
        self.setLayout(column(divider(), row(self.heading, None, confusion), self.sheet, spacing=3))

    def refresh(self) -> None:
        run, score = self.document.run, self.document.snapshot.score
        self.heading.setText("Correct, of a sample" if score and score.sampled else "Correct")
        absent = "…" if run.learner.classifies else "does not apply"
        training, test = (score.training, score.test) if score else (None, None)
        self.sheet.present(
            [_predictions("Training", training, absent), _predictions("Test", test, absent)]
        )


def _predictions(name: str, predictions: Predictions | None, absent: str) -> Row:
    if predictions is None or predictions.accuracy is None:
        return [Cell(name), Cell("no points" if predictions else absent, 10, "muted")]
    count = f"{predictions.correct:,} of {len(predictions.rows):,}"
    return [Cell(name), Cell(count, 11), Cell(percent(predictions.accuracy), 5, "bold")]
