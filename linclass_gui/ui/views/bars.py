"""One plane's weights as bars, largest first, and what each feature adds to a score."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from linclass_gui.base.numerals import counted, fixed
from linclass_gui.explain.models import score_terms
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em, is_figure
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, label, scrolling
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow

MOST_FEATURES = 40
NUMBER = 3.9  # the width of one, in ems


class BarsPane(Observer):
    """A figure has the bars alone, as long and as many as there is room for."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.plane = DropDown("Weights of", "Whose weights to show", self.selection.follow)
        self.sheet, self.caption = Sheet("Weights"), label(role="muted", wrap=True)
        if is_figure():
            self.setLayout(column(None, self.sheet, None, margin=em()))
        else:
            bars = scrolling(boxed(column(self.sheet, None, margin=2)))
            self.setLayout(column(self.plane, bars, self.caption))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        run = self.document.run
        if not is_figure():
            for widget in (self.plane, self.caption):
                widget.setVisible(run.learner.classifies)
        if not run.learner.classifies:
            self.sheet.present([TextRow("There are no classes to weigh up.", 2, "muted")])
            return
        names = [run.data.class_names[own] for own in run.learner.plane_classes]
        choices = {None: "The class that wins at the pointer"} | dict(enumerate(names))
        self.plane.present(choices, self.selection.followed)
        text = "Point at the plot to see what each feature adds to the score there."
        if run.learner.is_scaled and not run.settings.hidden:
            text += " Features are scaled, so that their weights can be compared."
        self.caption.setText(text)
        if is_figure():
            lines = (self.height() - 2 * em()) / (4 / 3 * self.fontMetrics().height())
            rows = self._rows(max(1, int(lines) - 5), 0.26 * self.width() / em())
            self.sheet.present([TextRow(self.selection.subject[0], style="muted"), *rows])
        else:
            self.sheet.present(self._rows(MOST_FEATURES, NUMBER))

    def _rows(self, most: int, length: float) -> list[Row]:
        """With bars of some `length`, in ems, for the `most` largest weights."""
        run = self.document.run
        x = self.selection.subject[1].point[list(run.examples.features)]
        plane = self.selection.plane_for(x)
        weights, parts, bias = score_terms(run.learner, run.model, plane, x)
        own, terms = run.learner.plane_classes[plane], np.append(parts, bias)
        class_id = run.data.class_ids[own]

        def bar(value: float, among: np.ndarray) -> list[Cell]:
            share = float(value / (np.abs(among).max() or 1))
            drawn = Cell(width=length, class_id=class_id, bar=share, signed=True)
            return [drawn, Cell(fixed(value, 2), NUMBER)]

        titles = Cell("weight", 5, "muted"), Cell("× its feature", length + NUMBER, "muted")
        rows: list[Row] = [[Cell(run.data.class_names[own], class_id=class_id), *titles]]
        order = np.argsort(-np.abs(weights), kind="stable")
        for j in order[:most]:
            name = Cell(run.learner.seen_names[j])
            rows.append([name, *bar(weights[j], weights), *bar(parts[j], terms)])
        if len(rest := order[most:]):
            total = Cell(fixed(parts[rest].sum(), 2), 5)
            rows.append([Cell(counted(len(rest), "smaller weight")), total])
        if not run.learner.through_origin:
            rows.append([Cell("bias"), *bar(bias, terms)])
        score = Cell(fixed(terms.sum(), 2), 5, "bold")
        return [*rows, [Cell("score, their sum", style="bold"), score]]
