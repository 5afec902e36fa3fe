"""The Scores view: the points placed by the model's own scores, where the boundary is exact."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from linclass_gui.learning.analysis.projections import Along
from linclass_gui.learning.geometry import Box, boundaries
from linclass_gui.learning.metrics import judged_rows
from linclass_gui.numerals import short
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import MOST_OUTLINES, draw_points
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.drawing.regions import draw_regions
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.selection import Pointer
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import check_box, column, label, row
from linclass_gui.ui.widgets.follower import Follower


def axis_titles(along: Along, names: list[str]) -> tuple[str, str]:
    """The sums that place a point across and up. Where the classes have rows, up needs none."""
    measure = along.model.confidence
    if len(along.model.bias) == 1:
        return f"{measure} (above {short(along.model.cut, 3)} means {names[1]})", ""
    if len(names) > 3:
        return f"{measure} of the true class − best other {measure}", ""
    leads = [f"{measure} of {name} − {measure} of {names[0]}" for name in names[1:]]
    return leads[0], leads[1] if len(leads) == 2 else ""


class AlongView(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = AlongPlot(session)
        tip = "Here the points move as the weights grow. Zoom out when they leave the picture."
        self.follow = check_box("Keep in view", tip, lambda _: self.refresh())
        self.follow.setChecked(True)
        self.caption = label(role="muted", wrap=True)
        below = row(self.caption, self.follow)
        below.setStretch(0, 1)
        self.setLayout(column(self.picture, below))
        self.picture.view_box.sigRangeChangedManually.connect(self._stop_following)
        self.document.fitted.connect(self.picture.fit)

    def refresh(self) -> None:
        self.picture.refresh(self.follow.isChecked())
        run, drawn = self.document.run, len(self.picture.rows)
        if not run.learner.classifies:
            self.caption.setText("This view needs a rule that chooses between classes.")
            return
        if len(run.data.class_names) > 3:
            text = "Each row is a class. Points left of the line are mistakes."
        else:
            text = f"Each point is placed by its {run.model.confidence}s. "
            text += "One on another class's colour is a mistake."
        if drawn < len(run.data.y):
            text += f" {drawn:,} points are drawn."
        self.caption.setText(text)

    def _stop_following(self) -> None:
        self.follow.setChecked(False)


class AlongPlot(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("Scores")
        self.document, self.selection = session.document, session.selection
        self._snapshot = self.document.snapshot
        self.rows, self.places = np.empty(0, int), np.empty((0, 2))
        self._along: Along | None = None
        self.add_layer(self._draw, cached=True)

    def refresh(self, follow: bool) -> None:
        self._snapshot, run = self.document.snapshot, self.document.run
        self._along = Along(run.model, run.data.class_names) if run.learner.classifies else None
        self.rows = np.concatenate(judged_rows(run.examples, True))[: None if self._along else 0]
        self.places = self._along.places(run.data, self.rows) if self._along else np.empty((0, 2))
        names = [
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 7 * em())
            for name in run.data.class_names
        ]
        titles = axis_titles(self._along, names) if self._along else ("", "")
        rows = [(-index, name) for index, name in enumerate(names)]
        self.set_row_names(rows if self._along and self._along.has_rows else None)
        box, snug = self.frame.box, self._snug_box(0.0)
        lost = not box.contains(self.places).all() or np.ptp(snug[:2]) < np.ptp(box[:2]) / 4
        if titles != self.titles or (follow and lost):
            self.fit()
        self.set_titles(*titles)
        self.redraw()

    def fit(self) -> None:
        box = self._snug_box(0.3)
        if self._along and self._along.has_rows:
            box = box._replace(bottom=0.5 - len(self._along.class_names), top=0.5)
        self.show_box(box)

    def _snug_box(self, padding: float) -> Box:
        return Box.around(np.vstack([self.places, [self._snapshot.model.cut, 0]]), padding)

    def _draw(self, canvas: Canvas) -> None:
        if self._along is None:
            return
        snapshot, colours, rows = self._snapshot, canvas.colours, self.rows
        data, flat = snapshot.run.data, self._along.flat
        if len(data.class_ids) <= 3:
            draw_regions(canvas, flat, data.class_ids)
        canvas.segments(boundaries(flat, canvas.box), colours.ink, 2)
        pixels, marks = (
            canvas.frame.to_pixels(self.places),
            (data.y[rows], data.class_ids, data.is_test[rows]),
        )
        draw_points(canvas.painter, canvas.frame.area, pixels, *marks, 4.5 * canvas.zoom)
        if (score := snapshot.score) and "mistakes" in self.document.view.overlays:
            wrong = np.isin(rows, np.append(score.training.mistakes, score.test.mistakes))
            radius = 8 if len(rows) <= MOST_OUTLINES else 5  # Many points are drawn smaller.
            canvas.rings(self.places[wrong], colours.wrong, radius, 1.1)
        if (update := snapshot.update) and update.data is data:
            canvas.rings(self._along.places(data, update.rows[:400]), colours.pull, 12, 2.2)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        near = self.rows[self.frame.near(self.places, self.pixel_of(event), 10)]
        X = self.document.examples.shown.X
        self.selection.point_at(Pointer(X[near[0]], int(near[0])) if len(near) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)
        super().leaveEvent(event)
