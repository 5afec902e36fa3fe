"""Try an image of your own: draw it, drop it or pick it, then shift, turn and dim it."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from linclass_gui.base.numerals import counted, percent
from linclass_gui.data.images.formats import READABLE_SUFFIXES
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.pictures import draw_picture, image_of
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Announcement, Description
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import Slider, column, label, plain_button, row
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer

# For each slider: its lowest, highest and usual values, and its unit.
_SLIDERS = {
    "Across": (-10, 10, 0, " px"),
    "Down": (-10, 10, 0, " px"),
    "Rotate": (-90, 90, 0, "°"),
    "Light": (0, 100, 100, "%"),
}


class Pad(QWidget):
    """A surface to draw on with the mouse, or with a pen that the keys move."""

    drawn = Signal()

    def __init__(self) -> None:
        super().__init__(accessibleName="Drawing pad")
        self.strokes: list[list[QPointF]] = []
        self.picture: QImage | None = None  # shown while there are no strokes
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumHeight(10 * em())
        self._pen: np.ndarray | None = None  # where the keys have left it
        self._stroke: list[QPointF] | None = None  # that the pen is drawing
        Handles(self, self._handles)
        Description(self, self._in_words)

    def _in_words(self) -> str:
        if self.strokes:
            return f"The drawing has {counted(len(self.strokes), 'stroke')}."
        return "It holds a picture." if self.picture else "It is empty."

    def _handles(self) -> list[Handle]:
        place = np.array(self.rect().center().toTuple()) if self._pen is None else self._pen
        note = "It is down: Enter lifts it." if self._is_down else "Enter puts it down."
        toggle = partial(self._toggle_pen, place)
        return [Handle("The pen", place, self._move_pen, toggle, note, step=10)]

    @property
    def _is_down(self) -> bool:
        return bool(self.strokes) and self.strokes[-1] is self._stroke

    def _toggle_pen(self, place: np.ndarray) -> None:
        self._stroke = None if self._is_down else []
        if self._stroke is not None:
            self.strokes.append(self._stroke)
            self._move_pen(place)

    def _move_pen(self, place: np.ndarray) -> None:
        self._pen = place
        if self._is_down:
            self.strokes[-1].append(QPointF(*place.tolist()))
            self.drawn.emit()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.strokes.append([])
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes:
            self.strokes[-1].append(event.position())
            self.drawn.emit()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = scheme(), QRectF(self.rect()).adjusted(0, 0, -1, -1)
        with QPainter(self) as painter:
            painter.setPen(QColor(colours.rule))
            painter.setBrush(QColor(colours.panel))
            painter.drawRect(area)
            painter.setPen(QColor(colours.muted))
            if not self.strokes and self.picture:
                draw_picture(painter, area, self.picture)
            elif not self.strokes:
                text = "Draw here, drop a picture,\nor click one in the gallery."
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            round_ends = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            painter.setPen(QPen(QColor(colours.ink), 0.7 * em(), *round_ends))
            for stroke in self.strokes:
                painter.drawPoint(stroke[0])
                painter.drawPolyline(stroke)


class ModelAnswer(QWidget):
    """The model's answer in large type, above a line of detail. Its height never changes."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The model's answer")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._answer = self._detail = ""
        Announcement(self, lambda: self._answer and self.text())

    def present(self, answer: str, detail: str) -> None:
        self._answer, self._detail = answer, detail
        self.setAccessibleDescription(self.text())
        self.update()

    def text(self) -> str:
        return f"{self._answer}\n{self._detail}".strip()

    def sizeHint(self) -> QSize:
        return QSize(1, 4 * self.fontMetrics().height())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().ink if self._answer else scheme().muted))
            if not self._answer:
                self._write(painter, area, self._detail, 1)
                return
            split = 0.6 * area.height()
            self._write(painter, area.adjusted(0, split, 0, 0), self._detail, 1.4)
            area.setHeight(split)
            self._write(painter, area, self._answer, 2.3, bold=True)

    def _write(
        self, painter: QPainter, area: QRectF, text: str, zoom: float, bold: bool = False
    ) -> None:
        """Centre `text` at `zoom` times the usual size, or smaller if it is too long for that."""
        font = self.font()
        font.setBold(bold)
        fitting = 0.95 * area.width() / max(1, QFontMetrics(font).horizontalAdvance(text))
        font.setPointSizeF(font.pointSizeF() * min(zoom, max(1, fitting)))
        painter.setFont(font)
        text = elided(text, area.width(), font)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


class PadPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pad, self.verdict = Pad(), ModelAnswer()
        self.sliders, self._values, grid = dict[str, Slider](), [], QGridLayout()
        for line, (name, (low, high, rest, _)) in enumerate(_SLIDERS.items()):
            slider = self.sliders[name] = Slider(
                name, "Disturb the image, and watch the bars", low, high
            )
            slider.setValue(rest)
            slider.valueChanged.connect(self._show)
            self._values.append(label())
            self._values[-1].setMinimumWidth(4 * em())
            for place, widget in enumerate((label(name), slider, self._values[-1])):
                grid.addWidget(widget, line, place)
        clear = plain_button("Clear", "Wipe the pad and rest the sliders", self._clear)
        choose = plain_button("Open a picture…", "Try a picture from a file", self._choose)
        hint = "Each weight belongs to one pixel, so a small shift can change the answer."
        below = row(clear, choose, None), grid, label(hint, "muted", wrap=True)
        self.setLayout(column(self.pad, self.verdict, *below, shares=(1,)))
        self._image: np.ndarray | None = None
        self._selection = self.selection.rows[:0]
        self.pad.drawn.connect(self._redraw)
        self.document.opened.connect(self._clear)
        self.selection.pointed.connect(self._take_selection)
        self.selection.picture_dropped.connect(self._load)
        self._clear()

    def refresh(self) -> None:
        run, probe = self.document.run, self.selection.probe
        if probe is None or not run.learner.classifies:
            self.verdict.present("", "The model's answer will be shown here.")
        elif run.model.is_blank:
            self.verdict.present("Train first", "Press Space")
        else:
            guess = run.model.predict(probe)[0]
            name, chance = run.data.class_names[guess], run.model.probabilities(probe)[0, guess]
            # A probability can round to 1, but no answer is certain.
            self.verdict.present(f"It says {name}", f"{percent(min(chance, 0.999))} sure")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._clear()

    def _clear(self) -> None:
        for name, slider in self.sliders.items():
            slider.present(_SLIDERS[name][2])
        self._use(None)

    def _choose(self) -> None:
        choose_file(
            self,
            "Open a picture",
            [f"Pictures ({' '.join(f'*{suffix}' for suffix in READABLE_SUFFIXES)})"],
            lambda path, _: self._load(path),
        )

    def _load(self, path: Path) -> None:
        from linclass_gui.data.images.drawing import from_picture  # It loads Pillow.

        table = self.document.table
        self.session.jobs.start(
            "open",
            lambda _: from_picture(path, table),
            lambda image: self._use(image if table is self.document.table else None),
            f"Opening {path.name}…",
        )

    def _take_selection(self) -> None:
        rows, data = self.selection.rows, self.document.run.data
        if rows is not self._selection and len(rows) == 1 and data.image_shape and self.isVisible():
            self._selection = rows
            self._use(data.X[rows[0]].reshape(data.image_shape))

    def _use(self, image: np.ndarray | None) -> None:
        self.pad.strokes, self._image = [], image
        self._show()

    def _redraw(self) -> None:
        from linclass_gui.data.images.drawing import from_strokes

        if shape := self.document.table.image_shape:
            strokes = [
                np.array([point.toTuple() for point in stroke]) for stroke in self.pad.strokes
            ]
            self._image = from_strokes(strokes, shape, self.document.table.brightest)
            self._show()

    def _show(self) -> None:
        values, table = [slider.value() for slider in self.sliders.values()], self.document.table
        for text, value, (*_, unit) in zip(self._values, values, _SLIDERS.values(), strict=True):
            text.setText(f"{value}{unit}".replace("-", "−"))
        probe = self.pad.picture = None
        if self._image is not None and table.image_shape:
            from linclass_gui.data.images.drawing import disturbed

            across, down, degrees, light = values
            probe = disturbed(self._image, across, down, degrees, light / 100).ravel()
            self.pad.picture = image_of(probe, table.image_shape, table.brightest)
        self.selection.try_image(probe)
        self.pad.update()
        self.refresh()
