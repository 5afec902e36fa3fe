"""Take the window's pictures to a file or the clipboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.errors import LinclassError
from linclass_gui.files.catalogue import VIEWS, figures, picture
from linclass_gui.files.figure_style import FigureStyle, why_not_drawn
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.session.frames import Frame
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import choose_export
from linclass_gui.ui.figures.dialog import ExportDialog, Order
from linclass_gui.ui.figures.figure import Figure
from linclass_gui.ui.figures.film import Film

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
        self._film: Film | None = None
        self._order = Order("plane")  # the last one, so that a set of slides comes out alike
        self._jobs.changed.connect(self._end_film)

    def _report(self, path: Path, _: object = None) -> None:
        self._notices.tell(Finding(f"Exported {path.name}.", "good"))

    def _figure(self, name: str, style: FigureStyle | None = None) -> Figure:
        document, selection = self._document, self._session.selection
        opened = Opened(document.run, document.view, None, document.experiment)
        figure = Figure(opened, name, self._size_of_view(), self._window, style)
        figure.show_sweep(self._session.comparer.sweep)
        figure.session.selection.follow(selection.followed)
        figure.session.selection.point_at(selection.pointer and Pointer(selection.pointer.point))
        return figure

    def _image(self, name: str, style: FigureStyle | None, scale: float) -> QImage:
        figure = self._figure(name, style)
        try:
            figure.present(self._document.frame)
            return figure.image(scale)
        finally:
            figure.finish()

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
        style = replace(self._order.style, track=view.track, grid=grid, marks=marks)
        dialog = ExportDialog(
            self._window,
            offered,
            Order(name, style, self._order.ending),
            lambda order, scale: self._image(order.name, order.style, scale),
        )
        dialog.accepted.connect(lambda: self._name_picture(dialog.order))
        dialog.open()

    def _name_picture(self, order: Order) -> None:
        self._order = order
        filters = list(dict.fromkeys([_PICTURES[order.ending], *_PICTURES.values()]))
        what = picture(order.name).figure or order.name
        choose_export(self._window, self._document.table.name, what, filters, self._save_picture)

    def _save_picture(self, path: Path, _: str) -> None:
        figure = self._figure(self._order.name, self._order.style)
        try:
            figure.present(self._document.frame)
            figure.save(path, self._order.style.scale)
            self._report(path)
        except LinclassError as error:
            self._notices.tell(str(error))
        finally:
            figure.finish()

    def film(self, path: Path, _: str = "") -> None:
        """Write a GIF or a web page. A job replays to each frame, which is then drawn here."""
        self._jobs.cancel("write film")
        document, name = self._document, self._document.view.name
        is_page = path.suffix.lower() == ".html"
        title = f"Making the {'web page' if is_page else 'animation'}…"
        if is_page and not (VIEWS[name].has_model or VIEWS[name].compares):
            name = View.suited_to(document.run).name  # This view would be the same in every frame.
        figure = self._figure(name, _PAGE if is_page else None)
        film = Film(figure, document.experiment, document.run.reached, is_dark=False)

        def draw(frame: Frame) -> None:
            film.draw(frame)
            if film.is_whole:
                write, report = partial(film.write, path), partial(self._report, path)
                self._jobs.start("write film", write, report, title)
            else:
                self._jobs.start("write film", film.replay, draw, title)

        self._jobs.start("write film", film.replay, draw, title)
        self._film = film

    def _end_film(self) -> None:
        if self._film and not self._jobs.is_busy("write film"):
            self._film.figure.finish()
            self._film = None
