"""Find the text in a window that is cut, covered by other text, or under the normal size."""

import html
import math
import re
from collections import defaultdict
from itertools import combinations

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QFontInfo,
    QFontMetrics,
    QPainter,
    QPicture,
    QPixmap,
    QPolygonF,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTableView,
    QWidget,
)

from linclass_gui.ui.drawing.canvas import Backdrop
from linclass_gui.ui.drawing.pictures import Typeset
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.widgets import prose
from linclass_gui.ui.widgets.basics import AxisTitle
from linclass_gui.ui.widgets.sheet import Note, Sheet

SLACK = 1.5  # pixels
WITH_TEXT = (QLabel, QAbstractButton, QComboBox, QLineEdit, Sheet, Note, prose.Prose)


class Proofreader:
    """It listens in on every painter, so it sees painted text as well as that of widgets."""

    def __init__(self, monkeypatch):
        self._faults, self._inks, self._elided = None, defaultdict(list), set()
        for owner, name, listener in (
            (QPainter, "drawText", self._see_text),
            (Typeset, "draw", self._see_formula),
        ):
            monkeypatch.setattr(owner, name, self._overheard(getattr(owner, name), listener))
        # What a plot keeps as pixels is painted afresh, so as to be heard.
        kept = Backdrop.draw
        monkeypatch.setattr(
            Backdrop, "draw", lambda own, on, size, _, draw: kept(own, on, size, object(), draw)
        )
        self._shrunk, formula = set(), prose._formula

        def typeset(latex, inline, colour, size, rise, room, ratio):
            """A formula in prose is drawn as an image, no wider than its `room`."""
            image = formula(latex, inline, colour, size, rise, room, ratio)
            roomy = formula(latex, inline, colour, size, rise, 10_000, ratio)
            if prose.FORMULA_SIZE * image.width() < roomy.width():
                self._shrunk.add(image.cacheKey())
            return image

        monkeypatch.setattr(prose, "_formula", typeset)
        elide = QFontMetrics.elidedText

        def elided(metrics, text, *rest):
            if (result := elide(metrics, text, *rest)) != text:
                self._elided.add(result)
            return result

        monkeypatch.setattr(QFontMetrics, "elidedText", elided)

    def _overheard(self, method, listener):
        def call(*args):
            if self._faults is not None:
                listener(*args)
            return method(*args)

        return call

    def faults_in(self, window):
        self._faults = faults = set()
        widgets = [each for each in window.findChildren(QWidget) if each.isVisible()]
        for widget in widgets:
            faults.update(self._faults_of(widget))
            if isinstance(widget, Plot):  # Qt keeps its axes as pixels.
                for axis in widget.axes.values():
                    axis.update()
        faults.update(_covered([each for each in widgets if isinstance(each, WITH_TEXT)], window))
        areas = [each for each in widgets if isinstance(each, QScrollArea)]
        for whole in (window, *(a.widget() for a in areas if a.verticalScrollBar().maximum())):
            whole.render(QPixmap(1, 1))  # All is painted, though hardly a pixel is kept.
            for inks in self._inks.values():
                for (text, ink), (other, its_ink) in combinations(inks, 2):
                    if ink.intersects(its_ink):
                        faults.add(f"“{text}” collides with “{other}”")
            self._inks.clear()
        self._faults = None
        return sorted(faults)

    # Painted text

    def _see_text(self, painter, place, *rest):
        text, transform, device = rest[-1], painter.worldTransform(), painter.device()
        if not text.strip():
            return
        scale = math.sqrt(abs(transform.determinant()))
        self._faults.update(self._faults_of_type(text, painter.fontInfo().pixelSize() * scale))
        if isinstance(device, QPicture):  # an axis, whose numbers are read with its plot
            return
        metrics, limits = painter.fontMetrics(), []
        if isinstance(place, QRect | QRectF):
            ink = painter.boundingRect(QRectF(place), int(rest[0]), text)
            if not int(rest[0]) & Qt.TextFlag.TextDontClip:
                limits.append(QRectF(place))
        else:
            top = place.y() - metrics.ascent()
            ink = QRectF(place.x(), top, metrics.horizontalAdvance(text), metrics.height())
        ink.adjust(SLACK, metrics.height() / 5, -SLACK, -metrics.height() / 5)
        limits.append(transform.inverted()[0].mapRect(QRectF(device.rect())))
        if not all(limit.contains(ink) for limit in limits if ink.isValid()):
            self._faults.add(f"“{text}” is cut")
        key = device if isinstance(device, QWidget) else device.cacheKey() >> 32
        self._inks[key].append((text, transform.map(QPolygonF(ink))))

    def _see_formula(self, formula, painter, start, size):
        self._faults.update(self._faults_of_type("a formula", size))
        if start.x() + formula.width * size > painter.device().width() + SLACK:
            self._faults.add("a formula is cut")

    def _faults_of_type(self, text, pixels):
        if pixels < QFontInfo(QApplication.font()).pixelSize() - 0.01:
            yield f"“{text}” is small"
        if re.search(r"\w…\w", text) or text.removesuffix(" ▾") in self._elided:
            yield f"“{text}” is cut"

    # Widgets' text

    def _faults_of(self, widget):
        images = widget.findChild(QTextDocument).images if isinstance(widget, prose.Prose) else {}
        if any(image.cacheKey() in self._shrunk for image in images.values()):
            yield f"a formula in “{widget.text()[:40]}” is small"
        for text, lacking in _texts_of(widget):
            if text:
                yield from self._faults_of_type(text, widget.fontInfo().pixelSize())
                if lacking > SLACK:
                    yield f"“{text}” is cut"


def _texts_of(widget):
    """Each text that Qt itself draws in a widget, and how many pixels it lacks."""
    measure = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, QLabel) and widget.wordWrap():
        yield widget.text(), widget.heightForWidth(widget.width()) - widget.height()
        for word in re.findall(r"\w+", widget.text()):
            yield word, measure(word) - widget.width()
    elif isinstance(widget, QLabel):
        yield widget.text(), max((widget.sizeHint() - widget.size()).toTuple())
    elif isinstance(widget, QAbstractButton):  # Its hint has a space on either side.
        yield widget.text(), widget.sizeHint().width() - measure("  ") - widget.width()
    elif isinstance(widget, QComboBox) and not isinstance(widget, AxisTitle):
        widget.initStyleOption(option := QStyleOptionComboBox())
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = widget.style().subControlRect(*parts, widget).width()
        yield widget.currentText(), measure(widget.currentText()) - room
    elif isinstance(widget, QLineEdit):
        text = widget.text() or widget.placeholderText()
        yield text, measure(text) + 16 - widget.width()
    elif isinstance(widget, QTableView):
        yield from _texts_of_table(widget)
    elif isinstance(widget, Plot):
        yield from ((html.unescape(axis.labelText), 0) for axis in widget.axes.values())
        for value, text in widget.axes["bottom"].ticks.items():
            middle = widget.view_box.mapViewToScene(QPointF(value, 0)).x()
            if middle <= widget.view_box.geometry().right() + 1:
                yield text, middle + measure(text) / 2 - widget.width()
    elif isinstance(widget, prose.Prose):
        yield widget.text()[:40], widget.findChild(QTextDocument).size().width() - widget.width()


def _texts_of_table(table):
    model, header, measure = table.model(), table.horizontalHeader(), table.fontMetrics()
    for column in range(min(model.columnCount(), 12)):
        if width := table.columnWidth(column):
            if header.isVisible():
                title = model.headerData(column, Qt.Orientation.Horizontal, 0)
                yield title, max(map(measure.horizontalAdvance, title.split("\n"))) + 8 - width
            for row in range(min(model.rowCount(), 6)):
                text = model.index(row, column).data() or ""
                yield text, measure.horizontalAdvance(text) + 6 - width


def _covered(widgets, window):
    """The faults of widgets that reach out of their parents, or over one another."""
    places = []
    for widget in widgets:
        name = widget.accessibleName() or widget.text()
        place, part, in_view = widget.rect(), widget, widget.visibleRegion()
        while part is not window:
            place.translate(part.pos())
            in_view.translate(part.pos())
            part = part.parentWidget()
            if not part.mask().isEmpty():
                in_view &= part.mask()
            is_scrolled = isinstance(part.parentWidget(), QScrollArea)
            whole = part.rect().adjusted(-1, -1, 1, 1)
            if is_scrolled:
                place.moveTop(0)
                place.setHeight(1)
            if place.isValid() and not whole.contains(place):
                yield f"“{name}” is cut"
        in_view = in_view.boundingRect().adjusted(1, 1, -1, -1)
        if in_view.isValid() and not isinstance(widget.parentWidget(), WITH_TEXT):
            places.append((name, in_view))
    for (name, place), (other, its_place) in combinations(places, 2):
        if place.intersects(its_place):
            yield f"“{name}” collides with “{other}”"
