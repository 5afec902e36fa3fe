"""The equation of each line, and how many points are right."""

from PySide6.QtWidgets import QWidget

from linclass_gui.learning.metrics import Tally
from linclass_gui.numerals import percent
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_EQUATIONS = 4


class ScorePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document = session.document
        self.equations, self.tallies = Sheet("Equations"), Sheet("Score")
        self.title, self.heading = label(role="heading"), label("Correct", "heading")
        edit, confusion = (
            button(session.actions[f"pane {n}"], "link") for n in ("model", "confusion")
        )
        self.setLayout(
            column(
                row(self.title, None, edit),
                self.equations,
                divider(),
                row(self.heading, None, confusion),
                self.tallies,
                spacing=3,
            )
        )
        self.document.stepped.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run, score = self.document.run, self.document.snapshot.score
        segment, data, rows = run.segment, run.data, list[Row]()
        planes, features = segment.learner.plane_classes, len(data.feature_names)
        title = ("Line" if features == 2 else "Hyperplane") + "s" * (len(planes) > 1)
        if len(planes) <= MOST_EQUATIONS and data.class_ids and not data.image_shape:
            for plane, own in enumerate(planes):
                marker = (
                    Cell(width=1.3, class_id=data.class_ids[own])
                    if segment.learner.classifies
                    else Cell(width=0.1)
                )
                rows.append([marker, Cell(run.learner.equation(run.model, plane))])
        self.title.setText(
            title + ", in the data's units" * segment.learner.is_scaled
            if rows
            else f"{len(planes)} {title.lower()}"
        )
        if len(rows) > 1:
            rows.append(
                Paragraph("The black boundary is where the top two scores tie.", 1, "muted")
            )
        self.equations.present(rows)
        self.heading.setText("Correct, of a sample" if score and score.sampled else "Correct")
        absent = "…" if segment.learner.classifies else "does not apply"
        self.tallies.present(
            [
                _tally("Training", score.training if score else None, absent),
                _tally(
                    "Test" if data.image_shape else "Test (hollow markers)",
                    score.test if score else None,
                    absent,
                ),
            ]
        )


def _tally(name: str, tally: Tally | None, absent: str) -> Row:
    if tally is None or tally.accuracy is None:
        return [Cell(name), Cell("no points" if tally else absent, 10, "muted")]
    count = f"{tally.correct:,} of {len(tally.rows):,}"
    return [Cell(name), Cell(count, 11), Cell(percent(tally.accuracy), 5, "bold")]
