"""One plane's weights as bars, and what each feature adds to the pointed-at score."""

import numpy as np

from linclass_gui.base.numerals import counted, fixed
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, label, scrolling
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow

MOST_FEATURES = 40


class BarsPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.plane = DropDown("Weights of", "Whose weights to show", self.selection.follow)
        self.sheet, self.caption = Sheet("Weights"), label(role="muted", wrap=True)
        bars = scrolling(boxed(column(self.sheet, None, margin=2)))
        self.setLayout(column(self.plane, bars, self.caption))

    def refresh(self) -> None:
        run, segment = self.document.run, self.document.run.segment
        for widget in (self.plane, self.caption):
            widget.setVisible(segment.learner.classifies)
        if not segment.learner.classifies:
            self.sheet.present([TextRow("There are no classes to weigh up.", 2, "muted")])
            return
        x = self.selection.subject[1].point[list(segment.examples.features)]
        names = [run.data.class_names[own] for own in segment.learner.plane_classes]
        choices = {None: "The class that wins at the pointer"} | dict(enumerate(names))
        self.plane.present(choices, self.selection.followed)
        plane = self.selection.plane_for(x)
        weights, parts, bias = run.learner.score_parts(run.model, plane, x)
        class_id = run.data.class_ids[segment.learner.plane_classes[plane]]
        shown = np.argsort(-np.abs(weights), kind="stable")[:MOST_FEATURES]

        def bar(value: float, among: np.ndarray) -> list[Cell]:
            share = float(value / (np.abs(among).max() or 1))
            return [
                Cell(width=3.9, class_id=class_id, bar=share, signed=True),
                Cell(fixed(value, 2), 3.9),
            ]

        terms = np.append(parts, bias)
        rows: list[Row] = [
            [
                Cell(names[plane], class_id=class_id),
                Cell("weight", 5, "muted"),
                Cell("× its feature", 7.8, "muted"),
            ]
        ]
        for j in shown:
            title = Cell(run.learner.seen_names[j], style="name")
            rows.append([title, *bar(weights[j], weights), *bar(parts[j], terms)])
        if hidden := len(weights) - len(shown):
            rest = fixed(parts.sum() - parts[shown].sum(), 2)
            rows.append([Cell(counted(hidden, "smaller weight")), Cell(rest, 5)])
        if not run.learner.through_origin:
            rows.append([Cell("bias"), *bar(bias, terms)])
        rows.append(
            [Cell("score, their sum", style="bold"), Cell(fixed(terms.sum(), 2), 5, "bold")]
        )
        self.sheet.present(rows)
        text = "Point at the plot to see what each feature adds to the score there."
        if run.learner.is_scaled and not run.settings.hidden:
            text += " Features are scaled, so that their weights can be compared."
        self.caption.setText(text)
