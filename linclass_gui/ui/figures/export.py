"""Take the window's pictures to a file or the clipboard, with a dialog that previews them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.errors import LinclassError
from linclass_gui.files.catalogue import VIEWS, figures, picture
from linclass_gui.files.figure_style import FigureStyle, options_of, runs_in, why_not_drawn
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View, track_titles
from linclass_gui.runs.experiment import Experiment
from linclass_gui.session.frames import Frame
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import Dialog, choose_export
from linclass_gui.ui.figures.animation import AnimationWriter
from linclass_gui.ui.figures.figure import FigureWidget
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import (
    DropDown,
    NumberField,
    boxed,
    check_box,
    column,
    label,
    row,
    titled,
)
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
PREVIEW = QSize(1280, 900)  # the most pixels that are drawn for it


class ExportChoice(NamedTuple):
    """What the user has asked for. The style keeps options that this figure may not have."""

    name: str
    style: FigureStyle = FigureStyle(1280, 720, scale=2, equation=True)
    ending: str = ".png"


class FigurePreview(QWidget):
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


class ExportDialog(Dialog):
    """`draw` makes the preview, at a scale. Once the dialog is accepted, write its `choice`."""

    def __init__(
        self,
        parent: QWidget,
        experiment: Experiment,
        names: list[str],
        choice: ExportChoice,
        draw: Callable[[ExportChoice, float], QImage],
    ) -> None:
        super().__init__(parent, "Export a picture")
        self.choice, self._draw, self._experiment = choice, draw, experiment
        self._titles = {name: picture(name).title for name in names}
        self.preview, self.note = FigurePreview(), Note("About the file")
        upper = row(self.preview, self._controls(), spacing=em(), shares=(1,))
        lower = row(self.note, self.cancel_or("Export…"))
        self.setLayout(column(upper, lower, margin=em(), shares=(1,)))
        self.resize(QSize(82 * em(), 44 * em()).boundedTo(self.screen().availableSize() * 0.96))
        self._present()

    def _controls(self) -> QWidget:
        self._figure = DropDown("Figure", "What to draw", self._choose_figure)
        self._track = DropDown("Chart of", "What it measures", lambda t: self._change(track=t))
        self._format = DropDown("Format", "SVG and PDF stay sharp at any size", self._choose_format)
        self._size = DropDown("Size", "Or type it below, in pixels", self._choose_size)
        self._width = NumberField("Width", "In pixels, at 96 to the inch", whole=True)
        self._height = NumberField("Height", "In pixels, with the legend", whole=True)
        self._width.entered.connect(lambda pixels: self._change(width=pixels))
        self._height.entered.connect(lambda pixels: self._change(height=pixels))
        for field in (self._width, self._height):
            field.refused.connect(self.note.present)
        self._type = DropDown("Type size", "Of the labels", lambda n: self._change(font_size=n))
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
        self.choice = self.choice._replace(name=name)
        self._present()

    def _choose_format(self, chosen: tuple[str, int]) -> None:
        ending, scale = chosen
        self._change(ending, scale=scale)

    def _choose_size(self, size: tuple[int, int]) -> None:
        self._change(width=size[0], height=size[1])

    def _change(self, ending: str = "", **changes: Any) -> None:
        """A change that cannot be drawn is taken back, with its reason."""
        try:
            style = replace(self.choice.style, **changes)
        except LinclassError as error:
            self._present_controls()
            self.note.present(str(error))
            return
        self.choice = ExportChoice(self.choice.name, style, ending or self.choice.ending)
        self._present()

    def _present(self) -> None:
        self._present_controls()
        style = self.choice.style
        width, height = style.size or PREVIEW.toTuple()
        scale = min(PREVIEW.width() / width, PREVIEW.height() / height)
        self.preview.image = self._draw(self.choice, scale)
        self.preview.update()
        text = f"{width * style.scale:,} × {height * style.scale:,} pixels"
        if self.choice.ending != ".png":
            text = f"{width / 96 * 2.54:.1f} × {height / 96 * 2.54:.1f} cm, sharp at any size"
        self.note.present(text, muted=True)

    def _present_controls(self) -> None:
        name, style, ending = self.choice
        self._figure.present(self._titles, name)
        offered = options_of(name, self._experiment)
        tracks = track_titles(runs_in(name, self._experiment))
        self._track.present(tracks, style.track if style.track in tracks else "loss")
        self._tracks.setVisible("track" in offered)
        self._format.present(FORMATS, (ending, style.scale))
        own: dict[Any, str] = {} if style.size in SIZES else {style.size: "Your own"}
        self._size.present(SIZES | own, style.size)
        self._width.present(style.width or 0)
        self._height.present(style.height or 0)
        self._type.present(FONT_SIZES, style.font_size)
        self._dark.setChecked(style.dark)
        switches = {"equation": self._equation, "grid": self._grid, "marks": self._marks}
        for option, switch in switches.items():
            switch.setChecked(bool(vars(style)[option]))
            switch.setVisible(option in offered)


_PICTURES = {".png": "PNG (*.png)", ".svg": "SVG (*.svg)", ".pdf": "PDF (*.pdf)"}
_PAGE = FigureStyle(1280, 720, equation=True)


class PictureExporter(QObject):
    def __init__(
        self, window: QWidget, session: Session, size_of_view: Callable[[], QSize]
    ) -> None:
        super().__init__(window)
        self._window, self._size_of_view = window, size_of_view
        self._session, self._document, self._jobs = session, session.document, session.jobs
        self._notices = session.notices
        self._writer: AnimationWriter | None = None
        self._choice = ExportChoice("plane")  # the last one, so that slides come out alike
        self._jobs.changed.connect(self._end_animation)

    def _figure(self, name: str, style: FigureStyle | None = None) -> FigureWidget:
        document, selection = self._document, self._session.selection
        opened = Opened(document.experiment, document.view)
        figure = FigureWidget(opened, name, self._size_of_view(), self._window, style)
        figure.write_like(document)
        figure.show_selection(selection)
        return figure

    def _image(self, name: str, style: FigureStyle | None, scale: float) -> QImage:
        with self._figure(name, style) as figure:
            figure.present(self._document.frame)
            return figure.image(scale)

    def copy(self) -> None:
        QApplication.clipboard().setImage(self._image(self._document.view.name, None, 2))
        self._notices.tell(Finding("Copied the picture.", "good"))

    def ask_for(self, name: str | None) -> None:
        """Open the dialog on a figure, or else on the view that is shown."""
        if self._session.player.running:
            self._session.player.pause()  # so that the file is of the step in the preview
        document, view = self._document, self._document.view
        names = dict.fromkeys([*figures().values(), view.name])
        offered = [each for each in names if not why_not_drawn(each, document.experiment)]
        name = name or (view.name if view.name in offered else offered[0])
        grid, marks = "grid" in view.overlays, "step" in view.overlays
        style = replace(self._choice.style, track=view.track, grid=grid, marks=marks)
        dialog = ExportDialog(
            self._window,
            document.experiment,
            offered,
            ExportChoice(name, style, self._choice.ending),
            lambda choice, scale: self._image(choice.name, choice.style, scale),
        )
        dialog.accepted.connect(lambda: self._name_picture(dialog.choice))
        dialog.open()

    def _name_picture(self, choice: ExportChoice) -> None:
        self._choice = choice
        filters = list(dict.fromkeys([_PICTURES[choice.ending], *_PICTURES.values()]))
        choose_export(
            self._window, self._document.table.name, choice.name, filters, self._save_picture
        )

    def _save_picture(self, path: Path, _: str) -> None:
        try:
            with self._figure(self._choice.name, self._choice.style) as figure:
                figure.present(self._document.frame)
                figure.save(path)
            self._session.saver.note_export(path)
        except LinclassError as error:
            self._notices.tell(str(error))

    def animate(self, path: Path) -> None:
        """Write a GIF or a web page. A job replays to each frame, which is then drawn here."""
        self._jobs.cancel("write animation")
        document, name = self._document, self._document.view.name
        is_page = path.suffix.lower() == ".html"
        title = f"Making the {'web page' if is_page else 'animation'}…"
        if not VIEWS[name].follows_training:
            name = View.suited_to(document.run).name  # This view would be the same in every frame.
        figure = self._figure(name, _PAGE if is_page else None)
        writer = AnimationWriter(figure, document.experiment, document.run.reached, path)

        def report(_: None) -> None:
            self._session.saver.note_export(path)

        def draw(frame: Frame) -> None:
            writer.draw(frame)
            if writer.is_whole:
                self._jobs.start("write animation", writer.write, report, title)
            else:
                self._jobs.start("write animation", writer.replay, draw, title)

        self._jobs.start("write animation", writer.replay, draw, title)
        self._writer = writer

    def _end_animation(self) -> None:
        if self._writer and not self._jobs.is_busy("write animation"):
            self._writer.figure.finish()
            self._writer = None
