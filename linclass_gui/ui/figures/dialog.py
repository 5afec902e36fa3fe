"""The dialog in which a figure is chosen and styled, beside a preview of the file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from linclass_gui.base.errors import LinclassError
from linclass_gui.files.catalogue import picture
from linclass_gui.files.figure_style import FigureStyle
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import Choice, boxed, check_box, column, label, row, titled
from linclass_gui.ui.widgets.fields import NumberField
from linclass_gui.ui.widgets.sheet import Note

FORMATS = {
    **{(".png", scale): f"PNG at {scale}×" for scale in (1, 2, 3, 4)},
    (".svg", 1): "SVG",
    (".pdf", 1): "PDF",
}
SIZES = {
    (1280, 720): "Slide, 16:9",
    (960, 720): "Slide, 4:3",
    (640, 720): "Half a slide",
    (620, 400): "Across a page",
}
FONT_SIZES = {None: "To suit the size"} | {
    n: f"{n} pt" for n in (9, 10, 12, 14, 16, 18, 20, 24, 28)
}
TRACKS = {"loss": "Loss", "loss-log-scale": "Loss, log scale", "accuracy": "Accuracy"}
PREVIEW = QSize(1280, 900)  # the most pixels that are drawn for it


class Order(NamedTuple):
    """What the user has asked for."""

    name: str
    style: FigureStyle = FigureStyle(1280, 720, scale=2, equation=True)
    ending: str = ".png"


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Preview")
        self.image = QImage()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        place = QRectF(self.image.rect())
        place.setSize(place.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        pixels = (place.size() * self.devicePixelRatioF()).toSize()
        smooth = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(self) as painter:
            painter.drawImage(place, smooth)
            painter.setPen(QColor(scheme().muted))
            painter.drawRect(place)


class ExportDialog(QDialog):
    """`draw` gives an order's figure at a scale. Once it is accepted, `order` is what to write."""

    def __init__(
        self,
        parent: QWidget,
        names: list[str],
        order: Order,
        draw: Callable[[Order, float], QImage],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.order, self._draw = order, draw
        self._titles = {name: picture(name).title for name in names}
        self.preview, self.note = Preview(), Note("About the file")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        export.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        upper = row(self.preview, self._controls(), spacing=em())
        upper.setStretch(0, 1)
        layout = column(upper, row(self.note, buttons), margin=em())
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(QSize(82 * em(), 44 * em()).boundedTo(self.screen().availableSize() * 0.96))
        self._present()

    def _controls(self) -> QWidget:
        self._figure = Choice("Figure", "What to draw", self._choose_figure)
        self._track = Choice("Chart of", "What it measures", lambda t: self._change(track=t))
        self._format = Choice("Format", "SVG and PDF stay sharp at any size", self._choose_format)
        self._size = Choice("Size", "Or type it below, in pixels", self._choose_size)
        self._width = NumberField("Width", "In pixels, at 96 to the inch", whole=True)
        self._height = NumberField("Height", "In pixels, with the legend", whole=True)
        self._width.entered.connect(lambda pixels: self._change(width=pixels))
        self._height.entered.connect(lambda pixels: self._change(height=pixels))
        for field in (self._width, self._height):
            field.refused.connect(self.note.present)
        self._type = Choice("Type size", "Of the labels", lambda n: self._change(font_size=n))
        self._dark = check_box("Dark", "For a dark slide", lambda on: self._change(dark=on))
        self._equation = check_box(
            "Equation", "The model's, under the plot", lambda on: self._change(equation=on)
        )
        self._grid = check_box(
            "Grid", "With axes through the origin", lambda on: self._change(grid=on)
        )
        self._marks = check_box(
            "The step's marks", "Its sample, and the line before", lambda on: self._change(marks=on)
        )
        self._tracks = boxed(titled(self._track))
        controls = boxed(
            column(
                *(titled(self._figure), self._tracks, titled(self._format), titled(self._size)),
                row(self._width, label("×"), self._height, None),
                *(titled(self._type), self._dark, self._equation, self._grid, self._marks, None),
                spacing=8,
            )
        )
        controls.setFixedWidth(19 * em())
        return controls

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field sets the size. It must not also close the dialog."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.focusWidget():
            self.setFocus()
        else:
            super().keyPressEvent(event)

    def _choose_figure(self, name: str) -> None:
        self.order = self.order._replace(name=name)
        self._present()

    def _choose_format(self, chosen: tuple[str, int]) -> None:
        ending, scale = chosen
        self._change(ending, scale=scale)

    def _choose_size(self, size: tuple[int, int]) -> None:
        self._change(width=size[0], height=size[1])

    def _change(self, ending: str = "", **changes: Any) -> None:
        """A change that cannot be drawn is taken back, with its reason."""
        try:
            style = replace(self.order.style, **changes)
        except LinclassError as error:
            self._present_controls()
            self.note.present(str(error))
            return
        self.order = Order(self.order.name, style, ending or self.order.ending)
        self._present()

    def _present(self) -> None:
        self._present_controls()
        style = self.order.style
        width, height = style.size or PREVIEW.toTuple()
        scale = min(PREVIEW.width() / width, PREVIEW.height() / height)
        self.preview.image = self._draw(self.order, scale)
        self.preview.update()
        text = f"{width * style.scale:,} × {height * style.scale:,} pixels"
        if self.order.ending != ".png":
            text = f"{width / 96 * 2.54:.1f} × {height / 96 * 2.54:.1f} cm, sharp at any size"
        self.note.present(text, muted=True)

    def _present_controls(self) -> None:
        name, style, ending = self.order
        self._figure.present(self._titles, name)
        self._track.present(TRACKS, style.track)
        self._tracks.setVisible(picture(name).has_chart)
        self._format.present(FORMATS, (ending, style.scale))
        own: dict[Any, str] = {} if style.size in SIZES else {style.size: "Your own"}
        self._size.present(SIZES | own, style.size)
        self._width.present(style.width or 0)
        self._height.present(style.height or 0)
        self._type.present(FONT_SIZES, style.font_size)
        self._dark.setChecked(style.dark)
        switches = {
            self._equation: style.equation,
            self._grid: style.grid,
            self._marks: style.marks,
        }
        for switch, is_on in switches.items():
            switch.setChecked(bool(is_on))
            switch.setVisible(picture(name).has_plane)
