"""One map of the loss, with the paths of the runs that share it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent

from linclass_gui.analysis.landscape import Landscape, Trail, clearest_places, horizon
from linclass_gui.analysis.optimum import loss_key
from linclass_gui.base.numerals import point
from linclass_gui.base.progress import Progress
from linclass_gui.core.geometry import Box
from linclass_gui.runs.run import Run
from linclass_gui.session.descriptions import axes_in_words, sentences
from linclass_gui.session.jobs import Jobs, Work
from linclass_gui.session.run_names import run_names
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, elided
from linclass_gui.ui.drawing.legend import LineStyle
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import DOTS, em, scheme
from linclass_gui.ui.views.descent import drawing
from linclass_gui.ui.widgets.basics import AxisTitle
from linclass_gui.ui.widgets.handles import Handle, Handles


class LatestResult:
    """The result of some background work. It stays on show while newer work is under way."""

    def __init__(self, jobs: Jobs, purpose: str, arrived: Callable[[], None]) -> None:
        self._jobs, self._purpose, self._arrived = jobs, purpose, arrived
        self.key: Any = None  # of what `result` is for
        self.result: Any = None

    def ask(self, key: Hashable, work: Work) -> None:
        if key != self.key and not self._jobs.is_busy(self._purpose):
            self._jobs.start(self._purpose, work, partial(self._keep, key))

    def forget(self) -> None:
        self._jobs.cancel(self._purpose)
        self.key = self.result = None

    def _keep(self, key: Hashable, result: Any) -> None:
        self.key, self.result = key, result
        self._arrived()


class DescentPlot(Plot):
    """Click it to start from there, drag the marker to move the weights, or drag it to pan."""

    def __init__(self, session: Session, number: int) -> None:
        super().__init__("Descent", 4.2)
        self.session, self.document, self.editor = session, session.document, session.editor
        self.landscape: Landscape | None = None
        self.runs: list[Run] = []
        self.indices: list[int] = []  # of those runs, in the experiment
        self.trails = LatestResult(session.jobs, f"trails {number}", self._fit_trails)
        self.surface = LatestResult(session.jobs, f"surface {number}", self._show_surface)
        self._key: Hashable = None  # which changes when it becomes a map of something else
        self._box: Box | None = None  # what must be in view, unless it has been moved by hand
        self._moved_by_hand = self._dragging = False
        self._pressed: np.ndarray | None = None  # where, until it turns into a drag
        self._named_at: list[tuple[int, np.ndarray]] = []
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._marks = self.add_layer(self._draw_marks)
        tip = "Choose the parameter that varies along this axis"
        self.choosers = [
            AxisTitle(self, side, f"Parameter {way}", tip, partial(self._choose, axis))
            for axis, (side, way) in enumerate((("bottom", "across"), ("left", "up")))
        ]
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.set_heading("")
        Handles(self, self._handles)
        Description(self, self._in_words)
        self.view_box.sigRangeChangedManually.connect(self._keep_the_view)
        self.view_box.sigResized.connect(self._show_box_again)

    def present(self, landscape: Landscape | None, indices: list[int]) -> None:
        self.landscape, self.indices = landscape, indices
        self.runs = [self.document.experiment.runs[index] for index in indices]
        for chooser in self.choosers:
            chooser.setVisible(bool(landscape and not landscape.is_curve))
        if landscape is None:
            self._forget()
            return
        run = landscape.run
        loss = run.examples, loss_key(run.learner, run.segment.start)
        key = loss, landscape.chosen, landscape.notation.bias_sign, len(indices)
        if key != self._key and not self._dragging:
            self._forget()
            self._key = key
            self.view_box.setAspectLocked(not landscape.is_curve)
        self._name_axes(landscape)
        self._ask()
        self._marks.update()

    def _name_axes(self, landscape: Landscape) -> None:
        classes = [elided(name, 8 * em()) for name in landscape.run.data.class_names]
        names = {index: landscape.name(index, classes) for index in range(landscape.held.size)}
        if landscape.is_curve:
            self.set_titles(names[0], landscape.notation.loss)
            return
        self.set_titles(*(names[index] for index in landscape.chosen))
        for chooser, index in zip(self.choosers, landscape.chosen, strict=True):
            chooser.present(names, index)

    def _choose(self, axis: int, index: int) -> None:
        assert self.landscape
        chosen = list(self.landscape.chosen)
        chosen = chosen[::-1] if chosen[1 - axis] == index else chosen
        chosen[axis] = index
        self.document.change_view(parameters=tuple(chosen))

    # The paths come first, as they decide the box. Then comes the surface within it.

    def _ask(self) -> None:
        if (landscape := self.landscape) is None or not self.isVisible():
            return
        runs = self.runs

        def trails(progress: Progress) -> list[Trail]:
            return [landscape.trail(run, progress) for run in runs]

        if not self._dragging:
            self.trails.ask(tuple((run.segments, horizon(run)) for run in runs), trails)
        if self._box:
            box = self.coordinates.box
            held = landscape.held.take(landscape.others).tobytes()
            hidden = tuple(part.tobytes() for layer in landscape.run.model.layers for part in layer)
            self.surface.ask((box, held, hidden), partial(landscape.surface, box))

    def _fit_trails(self) -> None:
        assert self.landscape
        places = self.landscape.worth_showing(self.trails.result)
        is_in_view = self._box and self.coordinates.box.contains(places).all()
        if not (is_in_view or self._moved_by_hand or self._dragging):
            self._box = self.landscape.box_around(places)
            self._show_box_again()
        self._named_at = clearest_places(self.trails.result, self.coordinates.box, places[0])
        self._ask()
        self._marks.update()

    def _show_surface(self) -> None:
        self._ground.update()
        self._ask()  # Training may have gone on meanwhile.

    def _show_box_again(self) -> None:
        """With equal axes, each resize would otherwise show more than the last."""
        if self._box and not self._moved_by_hand:
            self.show_box(self._box)
        self._ask()

    def _keep_the_view(self) -> None:
        self._moved_by_hand = True
        self._ask()

    def _forget(self) -> None:
        self._key, self._box, self._moved_by_hand = None, None, False
        self.trails.forget()
        self.surface.forget()
        self.redraw()

    # Drawing

    def walks(self) -> list[drawing.Walk]:
        if not (self.landscape and self.trails.result):
            return []
        document, walks = self.document, []
        names = run_names(document.experiment) if document.shows_all_runs else None
        parts = self.indices, self.trails.result, self._named_at, self.trails.key
        for index, trail, (named_step, named_place), (segments, _) in zip(*parts, strict=True):
            snapshot = document.frame.snapshots[index]
            run, here = snapshot.run, self.landscape.place(snapshot.model)
            is_past = (trail.steps < run.steps) & (segments[0] is run.segments[0])
            places = np.vstack([trail.places[is_past], here])
            name = names[index] + " (diverged)" * (snapshot.stop == "diverged") if names else ""
            style = LineStyle.of_run(index) if names else LineStyle(QColor(scheme().accent))
            name_at = named_place if named_step <= run.steps else here
            walks.append(drawing.Walk(places, style, name, name_at))
        return walks

    def _draw_ground(self, canvas: Canvas) -> None:
        if self.surface.result:
            drawing.draw_surface(canvas, self.surface.result)

    def _draw_marks(self, canvas: Canvas) -> None:
        landscape, walks, document = self.landscape, self.walks(), self.document
        if not (landscape and walks):
            return
        drawing.draw_walks(canvas, walks)
        if landscape.optimum:
            best = landscape.place(landscape.optimum)
            if not document.shows_all_runs:
                line = np.array([walks[0].places[-1], best])
                canvas.trace(line, canvas.colours.muted, DOTS, 1.4)
            drawing.draw_optimum(canvas, best, landscape.losses(landscape.held[None]).item())
        drawing.name_walks(canvas, walks)
        if not (document.shows_all_runs or self.session.selection.is_asking):
            update = document.snapshot.update
            update = update if update and update.learner is landscape.learner else None
            drawing.draw_gradients(canvas, landscape, update, "step" in document.view.overlays)

    # Choosing weights

    def start_at(self, place: np.ndarray) -> None:
        """Start again from a place, with the other parameters as the map holds them."""
        if (landscape := self.landscape) and self._box:
            on_map = landscape.optimum or landscape.run.model
            model = landscape.moved(on_map, place)
            self.editor.start_from(model, landscape.learner)

    def _move_weights(self, place: np.ndarray) -> None:
        if landscape := self.landscape:
            self.editor.set_model(landscape.moved(landscape.run.model, place))

    def _handles(self) -> list[Handle]:
        if not (landscape := self.landscape):
            return []
        axis = 0 if landscape.is_curve else None
        start = np.nan_to_num(landscape.place(self.runs[-1].segments[0].start))
        handles = [Handle("The start", start, self.start_at, axis=axis)]
        if not self.document.shows_all_runs:
            here = np.nan_to_num(landscape.place(landscape.run.model))
            handles.append(Handle("The weights' marker", here, self._move_weights, axis=axis))
        return handles

    def _in_words(self) -> str:
        if not (landscape := self.landscape):
            return "There is no map."
        parts = ["This is a map of the loss.", axes_in_words(*self.titles)]
        for walk, run in zip(self.walks(), self.runs, strict=False):
            start, end = (point(place, 3) for place in walk.places[[0, -1]])
            parts.append(
                f"{walk.name or 'The path'} goes from {start} to {end} by step {run.steps:,}."
            )
        if landscape.optimum:
            parts.append(f"The loss is lowest at {point(landscape.place(landscape.optimum), 3)}.")
        return sentences(*parts)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, walks = self.pixel_of(event), self.walks()
        is_inside = self.coordinates.area.contains(*pixel)
        if walks and is_inside and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = pixel
            is_on_marker = len(self.coordinates.near(walks[0].places[-1:], pixel, em()))
            self._dragging = bool(is_on_marker and not self.document.shows_all_runs)
        if self._dragging:
            self.document.begin_gesture()
        else:
            super().mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, coordinates = self.pixel_of(event), self.coordinates
        if self._pressed is not None and np.hypot(*(pixel - self._pressed)) < 4:
            return
        self._pressed = None
        if self._dragging:
            place = coordinates.to_data(pixel.clip(0, coordinates.area.size().toTuple()))
            self._move_weights(coordinates.rounded(place))
        else:
            super().mouseMoveEvent(event)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed, None
        if self._dragging:
            self._dragging = False
            self.document.end_gesture()
            self.present(self.landscape, self.indices)
        else:
            super().mouseReleaseEvent(event)
        if clicked is not None:
            self.start_at(self.coordinates.rounded(self.coordinates.to_data(clicked)))
