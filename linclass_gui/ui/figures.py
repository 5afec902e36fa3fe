"""A view as a figure with a legend: an image, an SVG drawing or a GIF. It needs no display."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.catalogue import VIEWS, picture
from linclass_gui.errors import LinclassError
from linclass_gui.files.atomic import writing
from linclass_gui.files.opening import Opened
from linclass_gui.numerals import percent, short
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.layout import build
from linclass_gui.ui.state.moment import Moment
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em, scheme

MOST_FRAMES = 100
MOST_IN_LEGEND = 20
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # which Qt writes as they are


class Figure(QWidget):
    """A view of its own, off the screen, so that no selection or control gets into the picture."""

    def __init__(
        self, opened: Opened, name: str, size: QSize, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        if name in VIEWS:
            opened = opened._replace(view=replace(opened.view, name=name))
        self.session, self._kind = Session(self, opened), picture(name)
        view = build(name, self.session)
        view.setParent(self)
        self.picture: QWidget = vars(view).get("picture", view)
        for part in {view, self.picture}:
            if hasattr(part, "prepare_for_export"):
                part.prepare_for_export()
        self.picture.setFixedSize(
            QSize(*self._kind.figure_size) if self._kind.figure_size else size
        )
        self.show()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def present(self, moment: Moment) -> None:
        """Returns once anything that the view works out in the background is there."""
        self.session.document.show(moment)
        self.session.jobs.wait()

    def finish(self) -> None:
        self.session.shut_down()
        self.deleteLater()

    def image(self, scale: int = 1) -> QImage:
        image = QImage(self._size * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            self._paint(painter)
        return image

    def save(self, path: Path, scale: int = 1) -> None:
        content = QBuffer()
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            drawing.setOutputDevice(content)
            drawing.setSize(self._size)
            drawing.setViewBox(QRect(QPoint(), self._size))
            drawing.setResolution(self.logicalDpiY())
            drawing.setTitle("linclass")
            with QPainter(drawing) as painter:
                self._paint(painter)
            encoded = _NOT_XML.sub("\ufffd", content.data().toStdString()).encode()
        elif path.suffix.lower() == ".png":
            self.image(scale).save(content, "PNG")  # type: ignore[call-overload]
            encoded = bytes(content.data().data())
        else:
            raise LinclassError(f"{path.name} must end in .png or .svg.")
        with writing(path) as file:
            file.write(encoded)

    @property
    def _size(self) -> QSize:
        return self.picture.size() + QSize(0, round(self._legend()[-1][1].bottom()) + em() // 2)

    def _legend(self) -> list[tuple[str, QRectF, int | None]]:
        """Each entry's text, its place under the picture, and its class id."""
        document, entries = self.session.document, list[tuple[str, int | None]]()
        data, score = document.run.data, document.snapshot.score
        if self._kind.has_points and not (self._kind.compares and data.image_shape):
            entries += list(zip(data.class_names, data.class_ids, strict=True))[:MOST_IN_LEGEND]
            keys = ["hollow: test"] if data.is_test.any() else []
            if self._kind.has_model and score and "mistakes" in document.view.overlays:
                keys.append("red ring: mistake")
            entries += [(key, None) for key in keys]
        status = f"step {document.run.steps:,}" if self._kind.has_model else ""
        if status and score and score.training.accuracy is not None:
            status += f", {percent(score.training.accuracy)} right in training"
        if status and document.run.model.cut:
            entries.append((f"threshold {short(document.run.threshold)}", None))
        places, unit, width = [], em(), self.picture.width()
        box = QRectF(unit, 0, 0, 1.6 * unit)
        for text, class_id in [*entries, (status, None)]:
            # The status gets room for its longest form, so that a GIF keeps its size.
            needed = 21 * unit if text is status else self.fontMetrics().horizontalAdvance(text)
            box.setWidth(min(width - unit, needed + (1.4 if class_id is None else 2.6) * unit))
            if box.right() > width:
                box.moveTo(unit, box.bottom())
            places.append((text, QRectF(box), class_id))
            box.moveLeft(box.right())
        return places

    def _paint(self, painter: QPainter) -> None:
        colours, area = scheme(), QRectF(self.picture.rect())
        painter.fillRect(QRect(QPoint(), self._size), QColor(colours.paper))
        painter.setFont(self.font())
        _paint_part(painter, self.picture, QPoint())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for text, box, class_id in self._legend():
            box.translate(0, area.height())
            if class_id is not None:
                draw_marker(
                    painter, QPointF(box.left() + em() / 2, box.center().y()), class_id, em() / 2.6
                )
                box.adjust(1.3 * em(), 0, 0, 0)
            painter.setPen(QColor(colours.muted if class_id is None else colours.ink))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


def _paint_part(painter: QPainter, part: QWidget, corner: QPoint) -> None:
    """A plot is painted from its scene, which leaves out its controls and keeps it vectors."""
    if isinstance(part, Plot):
        area = QRectF(part.rect())
        part.scene().render(painter, area.translated(corner), area)
    elif part.findChild(Plot):
        for child in part.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if child.isVisibleTo(part):
                _paint_part(painter, child, corner + child.pos())
    else:
        painter.save()
        painter.translate(corner)
        part.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        painter.restore()


def film_steps(last: int) -> list[int]:
    """Every step, or an even choice of them."""
    return np.unique(np.linspace(0, last, MOST_FRAMES).round().astype(int)).tolist()


def write_gif(path: Path, frames: list[QImage], progress: Callable[[float], None]) -> None:
    """Any thread may call."""
    from PIL import Image  # It takes a while to load.

    def pixels(frame: QImage) -> np.ndarray:
        blue_first = np.frombuffer(frame.constBits(), np.uint8)
        return blue_first.reshape(frame.height(), frame.width(), 4)[:, :, 2::-1]

    # One palette for all the frames, so that what stands still does not flicker.
    sample = np.vstack([pixels(frame) for frame in frames[:: len(frames) // 4 + 1] + frames[-1:]])
    palette = Image.fromarray(sample).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    images = []
    for done, frame in enumerate(frames):
        progress(done / len(frames))
        images.append(
            Image.fromarray(pixels(frame)).quantize(palette=palette, dither=Image.Dither.NONE)
        )
    pause = int(np.clip(10_000 // len(frames), 100, 700))
    content = io.BytesIO()
    durations = [pause] * (len(frames) - 1) + [2000]
    images[0].save(
        content, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    with writing(path) as file:
        file.write(content.getvalue())
