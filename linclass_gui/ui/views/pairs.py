"""The Pairs view: every pair of some features, drawn and rated, to find the best two."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QToolTip,
    QWidget,
    QWidgetAction,
)

from linclass_gui.analysis.projections import (
    PairRating,
    Ratings,
    best_pair,
    rate_pairs,
    some_rows,
    telling_features,
)
from linclass_gui.base.numerals import percent
from linclass_gui.core.geometry import Box
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import abridged
from linclass_gui.files.catalogue import MOST_PAIRED
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import Ticks, draw_numbers, round_ticks, upright
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates, elided
from linclass_gui.ui.drawing.markers import draw_points
from linclass_gui.ui.drawing.text import draw_wrapped, ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import class_colour, em, faded, scheme
from linclass_gui.ui.widgets.basics import column, described, label, row, tooltip
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer

MOST_POINTS = 20_000
_GAP = 4  # pixels between two cells


def separation(rating: PairRating) -> str:
    """Which of the classes a line can separate with no mistake, or "" if that is not known."""
    if rating.separable is None or not rating.pairs:
        return ""
    if rating.pairs == 1:
        return "a line splits them cleanly" if rating.separable else "no line splits them cleanly"
    if rating.separable == rating.pairs:
        return "all classes split cleanly"
    return "some classes split cleanly" if rating.separable else "no classes split cleanly"


def wordings(rating: PairRating) -> list[str]:
    """A plot's heading, from its longest form to its shortest."""
    share = percent(rating.accuracy)
    full = f"{share} right · {separation(rating)}" if separation(rating) else f"{share} right"
    return [full, f"{share} right", share]


def explanation(rating: PairRating) -> str:
    """A rating in full sentences, for a tooltip."""
    text = f"With these two features, straight lines get {percent(rating.accuracy)} of the "
    text += "training points right."
    if rating.separable is not None and rating.pairs > 1:
        text += f" Of the {rating.pairs} pairs of classes, "
        text += f"a line can split {rating.separable} with no mistake."
    elif separation(rating):
        text += f" {separation(rating).capitalize()}."
    return text


class PairsPicture(QWidget):
    """A scatter plot for each pair, with each feature's histograms on the diagonal."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Pairs")
        self.document, self.editor = session.document, session.editor
        self.data = self.document.examples.shown
        self.features: tuple[int, ...] = ()
        self.ratings: Ratings = {}
        self._ends: dict[int, tuple[float, float]] = {}  # of each feature's axis
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        Description(self, Handles(self, self._handles).all_in_words)

    def present(self, data: Dataset, features: tuple[int, ...]) -> None:
        self.data, self.features, self.ratings = data, features, {}
        rows, self._ends = some_rows(data, MOST_POINTS), {}
        for feature in features:
            values = data.X[rows[:, None], [feature, feature]].astype(float)
            self._ends[feature] = Box.around(values, 0.06)[:2]
        self.update()

    def rate(self, data: Dataset, ratings: Ratings) -> None:
        if data is self.data:
            self.ratings = ratings
            self.update()

    @property
    def best(self) -> frozenset[int] | None:
        return best_pair(self.ratings)

    def cells(self) -> Iterator[tuple[int, int, QRectF]]:
        """The features on each cell's x and y axes, and its place."""
        count, line = len(self.features), self.fontMetrics().height()
        numbers = max(map(self._widest_number, self.features), default=0)
        left, below = self._title_height + numbers + 9, self._title_height + line + 3
        for down, y in enumerate(self.features):
            for across, x in enumerate(self.features):
                width, height = (self.width() - left) / count, (self.height() - below) / count
                area = QRectF(left + across * width, down * height + 1, width, height)
                yield x, y, area.adjusted(0, 0, -_GAP, -_GAP)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        text = ""
        for x, y, area in self.cells():
            if area.contains(event.pos()):
                titles = [abridged(self.data.axis_title(each), 80) for each in (x, y)]
                text = f"{titles[0]}: how many points have each value."
                if x != y:
                    text = f"{titles[0]} across, {titles[1]} up."
                if rating := self.ratings.get(frozenset((x, y))):
                    text += f" {explanation(rating)}"
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        data, rows = self.data, some_rows(self.data, MOST_POINTS)
        with QPainter(self) as painter:
            for x, y, area in self.cells():
                places = data.X[rows[:, None], [x, y]].astype(float)
                canvas = Canvas(painter, self._coordinates(x, y, area))
                if x == y:
                    _draw_histograms(canvas, places[:, 0], data.y[rows], data.class_ids)
                else:
                    pixels = canvas.coordinates.to_pixels(places)
                    radius = np.clip(area.height() / 45, 1.6 * canvas.zoom, 3 * canvas.zoom)
                    marks = data.y[rows], data.class_ids, data.is_held_out[rows]
                    draw_points(painter, canvas.coordinates.area, pixels, *marks, float(radius))
                self._draw_heading(canvas, frozenset((x, y)), area)
                self._draw_axes(canvas, x, y, area)

    def heading(self, pair: frozenset[int], width: float) -> str:
        """A pair's rating, in the longest form that has room above every one of the plots."""
        if pair not in self.ratings:
            return ""
        metrics = self.fontMetrics()
        forms = zip(*map(wordings, self.ratings.values()), strict=True)
        for text, texts in zip(wordings(self.ratings[pair]), forms, strict=True):
            if max(map(metrics.horizontalAdvance, texts)) <= width - 6:
                return text
        return wordings(self.ratings[pair])[-1]

    def ticks(self, x: int, y: int, area: QRectF) -> tuple[Ticks, Ticks]:
        """The numbers below a cell and to its left. Only the cells at those edges have any."""
        coordinates, metrics = self._coordinates(x, y, area), self.fontMetrics()
        across, up = dict[float, str](), dict[float, str]()
        if y == self.features[-1]:
            room = max(self._widest_number(x) + 0.4 * em(), coordinates.area.width() / 6)
            spaced = _spaced_ticks(*coordinates.box[:2], coordinates.area.width(), room)
            for value, text in spaced.items():
                middle = (value - coordinates.box.left) * coordinates.scale[0]
                half = (metrics.horizontalAdvance(text) + em()) / 2
                if half <= middle + _GAP / 2 <= area.width() + _GAP - half:  # clear of the next's
                    across[value] = text
        if x == self.features[0]:
            room = max(metrics.height(), coordinates.area.height() / 5)
            up = _spaced_ticks(*coordinates.box[2:], coordinates.area.height(), room)
        return across, up

    @property
    def _title_height(self) -> int:
        """Room for one line or, if a name is longer than a cell's side, for two."""
        measure, names = ruler(self.font()), self.data.feature_names
        side = (min(self.width(), self.height()) - 4 * em()) / max(1, len(self.features)) - _GAP
        is_long = any(measure.width(names[each]) > side for each in self.features)
        return (2 if is_long else 1) * measure.line

    def _widest_number(self, feature: int) -> int:
        """The width of the widest number on a feature's axis, in pixels."""
        texts = round_ticks(*self._ends[feature], 10).values()
        return max(map(self.fontMetrics().horizontalAdvance, texts), default=0)

    def _coordinates(self, x: int, y: int, area: QRectF) -> Coordinates:
        below_heading = area.adjusted(0, self.fontMetrics().height() + 1, 0, 0)
        return Coordinates(Box(*self._ends[x], *self._ends[y]), below_heading)

    def _draw_heading(self, canvas: Canvas, pair: frozenset[int], area: QRectF) -> None:
        painter, colours, is_best = canvas.painter, canvas.colours, pair == self.best
        canvas.use_pen(*((colours.accent, 2) if is_best else (colours.rule, 1)))
        painter.drawRect(area)
        painter.setPen(QColor(colours.ink if is_best else colours.muted))
        at_top = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        painter.drawText(area.adjusted(0, 1, 0, 0), at_top, self.heading(pair, area.width()))

    def _draw_axes(self, canvas: Canvas, x: int, y: int, area: QRectF) -> None:
        painter, line = canvas.painter, self.fontMetrics().height()
        thickness = self._title_height
        draw_numbers(canvas, *self.ticks(x, y, area))
        if y == self.features[-1]:
            self._draw_title(
                painter, QRectF(area.left(), area.bottom() + line + 5, area.width(), thickness), x
            )
        if x == self.features[0]:
            with upright(painter, QRectF(0, area.top(), thickness, area.height())) as box:
                self._draw_title(painter, box, y)

    def _draw_title(self, painter: QPainter, area: QRectF, feature: int) -> None:
        """Write a feature's name. Short of room, it goes without its unit."""
        measure, text = ruler(self.font()), self.data.axis_title(feature)
        if measure.width(text) > area.width():
            text = self.data.feature_names[feature]
        painter.setPen(QColor(scheme().ink))
        if len(measure.wrap(text, area.width())) * measure.line > area.height():
            text = elided(text, area.width())
        draw_wrapped(painter, area, text, is_centred=True)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        for x, y, area in self.cells():
            if x != y and area.contains(event.position()):
                self._open(x, y)
                return

    def _handles(self) -> list[Handle]:
        """One for each pair, with the best first."""
        handles, names = list[Handle](), self.data.feature_names
        for x, y, area in self.cells():
            if x < y:
                rating = self.ratings.get(pair := frozenset((x, y)))
                handle = Handle(
                    f"{abridged(names[x])} and {abridged(names[y])}",
                    np.array(area.center().toTuple()),
                    press=partial(self._open, x, y),
                    note=explanation(rating) if rating else "",
                )
                handles.insert(0 if pair == self.best else len(handles), handle)
        return handles

    def _open(self, x: int, y: int) -> None:
        self.editor.choose_axes((x, y))
        self.document.change_view(name="plane")


def _spaced_ticks(low: float, high: float, pixels: float, room: float) -> dict[float, str]:
    """As many round values as fit on an axis of `pixels`, with at least `room` pixels for each."""
    for most in range(15, 0, -1):
        ticks = round_ticks(low, high, most)
        if len(ticks) < 2 or np.diff(list(ticks))[0] / (high - low) * pixels >= room:
            return ticks
    return {}


def _draw_histograms(
    canvas: Canvas, values: np.ndarray, labels: np.ndarray, class_ids: tuple[int, ...]
) -> None:
    area, box, bins = canvas.coordinates.area, canvas.box, 18
    counts = np.zeros((len(class_ids), bins))
    np.add.at(
        counts, (labels, ((values - box.left) / (box.right - box.left) * bins).astype(int)), 1
    )
    width, unit = area.width() / bins, area.height() / max(1, counts.max(initial=0))
    for index, place in np.argwhere(counts).tolist():
        foot = area.bottomLeft() + QPointF(place * width, 0)
        bar = QRectF(foot + QPointF(0, -counts[index, place] * unit), foot + QPointF(width, 0))
        canvas.painter.fillRect(bar, faded(class_colour(class_ids[index]), 0.55))


class PairsView(Observer):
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
        below = row(self.caption, self.chooser, shares=(1,))
        self.setLayout(column(self.picture, below, shares=(1,)))
        self._shown: object = None

    def refresh(self) -> None:
        data, chosen = self.document.examples.shown, self.document.view["paired"]
        if self._shown == (data, chosen):
            return
        self._shown, features = (data, chosen), chosen or telling_features(data, 4)
        self.picture.present(data, features)
        text = "On the training points, lines do best on the framed pair. Click any to open it."
        if len(features) < data.X.shape[1]:
            text += f" It shows {len(features)} of {data.X.shape[1]:,} features."
        if len(data.y) > MOST_POINTS:
            text += f" {MOST_POINTS:,} points are drawn."
        self.caption.setText(text)
        work, done = partial(rate_pairs, data, features), partial(self.picture.rate, data)
        self.session.jobs.start("pairs", work, done, "Rating the pairs of features…")

    def notes(self) -> list[str]:
        """For a figure's legend."""
        shown, count = len(self.picture.features), self.document.table.X.shape[1]
        some = [f"{shown} of {count:,} features"] if shown < count else []
        return [*some, "scores are of the training points"]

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
