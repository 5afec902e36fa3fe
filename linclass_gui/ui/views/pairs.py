"""Every pair of some features as a scatter plot, with histograms on the diagonal."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from linclass_gui.data.dataset import Dataset
from linclass_gui.files.view import MOST_PAIRED
from linclass_gui.learning.analysis.projections import (
    PairRating,
    rate_pair,
    some_rows,
    telling_features,
)
from linclass_gui.learning.geometry import Box
from linclass_gui.numerals import percent
from linclass_gui.progress import Progress
from linclass_gui.ui.drawing.canvas import Canvas, Frame
from linclass_gui.ui.drawing.markers import draw_points
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import class_colour, em, faded, scheme
from linclass_gui.ui.widgets.basics import column, described, label, row
from linclass_gui.ui.widgets.follower import Follower

MOST_POINTS = 20_000
Ratings = dict[frozenset[int], PairRating]


def rate_pairs(data: Dataset, features: tuple[int, ...], progress: Progress) -> Ratings:
    pairs, ratings = list(combinations(features, 2)), Ratings()
    for pair in pairs:
        progress(len(ratings) / len(pairs))
        ratings[frozenset(pair)] = rate_pair(data, pair)
    return ratings


def verdict(rating: PairRating) -> str:
    if rating.separable is None or not rating.pairs:
        return "cannot tell"
    if rating.separable in (0, rating.pairs):
        return "separable" if rating.separable else "not separable"
    return f"{rating.separable} of {rating.pairs} apart"


class PairsView(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = PairsPicture(session)
        self.caption = label(role="muted", wrap=True)
        self.choices = QListWidget()
        self.choices.itemChanged.connect(self._choose)
        self.chooser = described(QToolButton(), "Features", f"Choose up to {MOST_PAIRED} to show")
        self.chooser.setText("Features ▾")
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.chooser)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.choices)
        menu.addAction(holder)
        menu.aboutToShow.connect(self._list_features)
        self.chooser.setMenu(menu)
        below = row(self.caption, self.chooser)
        below.setStretch(0, 1)
        layout = column(self.picture, below)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._shown: object = None

    def refresh(self) -> None:
        data, chosen = self.document.examples.shown, self.document.view.paired
        if self._shown == (data, chosen):
            return
        self._shown, features = (data, chosen), chosen or telling_features(data, 4)
        self.picture.present(data, features)
        self.caption.setText(
            "Click a pair to open it. Each says how many pairs of classes a line can set apart, "
            "over all rows, and the share that a quick linear fit gets right; the best is framed."
            + f" {MOST_POINTS:,} of the points are drawn."
            * (len(data.y) > MOST_POINTS)
        )
        work, done = partial(rate_pairs, data, features), partial(self.picture.rate, data)
        self.session.jobs.start("pairs", work, done, "Rating the pairs of features…")

    def _list_features(self) -> None:
        self.choices.blockSignals(True)
        self.choices.clear()
        for index, name in enumerate(self.document.table.feature_names):
            shown = index in self.picture.features
            item = QListWidgetItem(name, self.choices)
            item.setCheckState(Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
        self.choices.blockSignals(False)
        self.choices.setFocus()

    def _choose(self, item: QListWidgetItem) -> None:
        chosen = set(self.picture.features) ^ {self.choices.row(item)}
        if 2 <= len(chosen) <= MOST_PAIRED:
            self.document.change_view(paired=tuple(sorted(chosen)))
            return
        self.notices.tell(f"The Pairs view shows from 2 to {MOST_PAIRED} features.")
        self.choices.blockSignals(True)
        item.setCheckState(Qt.CheckState.Checked if len(chosen) < 2 else Qt.CheckState.Unchecked)
        self.choices.blockSignals(False)


class PairsPicture(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Pairs", accessibleDescription="Enter opens the best pair")
        self.document, self.editor = session.document, session.editor
        self.data = self.document.examples.shown
        self.features: tuple[int, ...] = ()
        self.ratings: Ratings = {}
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def present(self, data: Dataset, features: tuple[int, ...]) -> None:
        self.data, self.features, self.ratings = data, features, {}
        self.update()

    def rate(self, data: Dataset, ratings: Ratings) -> None:
        if data is self.data:
            self.ratings = ratings
            self.update()

    @property
    def best(self) -> frozenset[int] | None:
        ratings = self.ratings
        return max(
            ratings, key=lambda p: (ratings[p].separable or 0, ratings[p].accuracy), default=None
        )

    def cells(self) -> Iterator[tuple[int, int, QRectF]]:
        """The features on each cell's x and y axes, and its place."""
        count, margin = len(self.features), 1.7 * em()
        for down, y in enumerate(self.features):
            for across, x in enumerate(self.features):
                width, height = (self.width() - margin) / count, (self.height() - margin) / count
                yield (
                    x,
                    y,
                    QRectF(margin + across * width, down * height + 1, width - 4, height - 4),
                )

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        data, rows = self.data, some_rows(self.data, MOST_POINTS)
        with QPainter(self) as painter:
            for x, y, area in self.cells():
                places = data.X[rows[:, None], [x, y]].astype(float)
                box = Box.around(places, 0.06)
                below_caption = area.adjusted(0, self.fontMetrics().height(), 0, 0)
                canvas = Canvas(painter, Frame(box, below_caption))
                if x == y:
                    _draw_histograms(canvas, places[:, 0], data.y[rows], data.class_ids)
                else:
                    pixels, radius = canvas.frame.to_pixels(places), 2.4 * canvas.zoom
                    marks = data.y[rows], data.class_ids, data.is_test[rows]
                    draw_points(painter, below_caption, pixels, *marks, radius)
                self._draw_captions(canvas, x, y, area)

    def _draw_captions(self, canvas: Canvas, x: int, y: int, area: QRectF) -> None:
        painter, colours, pair = canvas.painter, canvas.colours, frozenset((x, y))
        canvas.use_pen(*((colours.accent, 2) if pair == self.best else (colours.rule, 1)))
        painter.drawRect(area)
        line = QRectF(0, 0, area.width(), 1.5 * em())
        if rating := self.ratings.get(pair):
            text = f"{verdict(rating)} · {percent(rating.accuracy)}"
            if area.width() < 10 * em():
                apart = "?" if rating.separable is None else rating.separable
                text = f"{apart}/{rating.pairs} · {rating.accuracy:.0%}"
            self._write(painter, line.translated(area.topLeft()), text, colours.muted)
        if y == self.features[-1]:
            self._write(painter, line.translated(area.bottomLeft()), self.data.axis_title(x))
        if x == self.features[0]:
            painter.save()
            painter.translate(0, area.bottom())
            painter.rotate(-90)
            line.setWidth(area.height())
            self._write(painter, line, self.data.axis_title(y))
            painter.restore()

    def _write(self, painter: QPainter, area: QRectF, text: str, colour: str = "") -> None:
        font = self.font()
        if self.fontMetrics().horizontalAdvance(text) > area.width() - 4:
            font.setPointSizeF(font.pointSizeF() * 0.82)
        painter.setFont(font)
        painter.setPen(QColor(colour or scheme().ink))
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, int(area.width())
        )
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        for x, y, area in self.cells():
            if x != y and area.contains(event.position()):
                self._open(x, y)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.best:
            self._open(*sorted(self.best))

    def _open(self, x: int, y: int) -> None:
        self.editor.choose_features((x, y), len(self.document.examples.features) > 2)
        self.document.change_view(name="plane")


def _draw_histograms(
    canvas: Canvas, values: np.ndarray, labels: np.ndarray, class_ids: tuple[int, ...]
) -> None:
    area, box, bins = canvas.frame.area, canvas.box, 18
    counts = np.zeros((len(class_ids), bins))
    np.add.at(
        counts, (labels, ((values - box.left) / (box.right - box.left) * bins).astype(int)), 1
    )
    width, unit = area.width() / bins, area.height() / max(1, counts.max(initial=0))
    for index, place in np.argwhere(counts).tolist():
        foot = area.bottomLeft() + QPointF(place * width, 0)
        bar = QRectF(foot + QPointF(0, -counts[index, place] * unit), foot + QPointF(width, 0))
        canvas.painter.fillRect(bar, faded(class_colour(class_ids[index]), 0.55))
