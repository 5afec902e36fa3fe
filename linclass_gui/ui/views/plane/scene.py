"""The state as the plane sees it: points on two axes, and planes as lines."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from linclass_gui.analysis.slices import Slice
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.core.examples import Examples
from linclass_gui.core.geometry import Box, between, boundaries, lines_of
from linclass_gui.core.model import Model
from linclass_gui.core.update import Update
from linclass_gui.explain.blocks import Gap
from linclass_gui.files.view import View
from linclass_gui.runs.metrics import Score
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.selection import Term, Unit
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import END, Phase, share_of
from linclass_gui.ui.drawing.legend import LegendEntry, mark_entries


@lru_cache(maxsize=3)  # the points now, at the last step, and when they were last scored
def places_of(examples: Examples, axes: tuple[int, int]) -> np.ndarray:
    """(rows, 2), stored column by column, which is several times quicker to transform."""
    places = np.empty((len(examples.shown.y), 2), order="F")
    for column, axis in enumerate(axes):
        places[:, column] = examples.shown.X[:, axis]
    return places


@dataclass(frozen=True, eq=False)
class PlaneScene:
    snapshot: Snapshot
    view: View
    score: Score | None  # of the line as it is drawn, which is the old one until it has moved
    time: float = END  # in phases of the animation since the step began
    is_asking: bool = False  # the next step is a practice question
    lit: Term | None = None
    unit: Unit | None = None  # the hidden unit that is chosen
    notation: Notation = WORDS
    gap: Gap | None = None  # the step's error, where that is a height

    @classmethod
    def of(cls, session: Session) -> Self:
        document = session.document
        step_animation = session.step_animation
        selection = session.selection
        chosen = selection.is_asking, selection.term, selection.unit
        return cls(
            document.snapshot,
            document.view,
            step_animation.snapshot.score,
            step_animation.time,
            *chosen,
            document.notation,
            document.explanation.gap if document.explanation else None,
        )

    def share(self, phase: Phase) -> float:
        return share_of(phase, self.time)

    @property
    def examples(self) -> Examples:
        return self.snapshot.run.examples

    @property
    def places(self) -> np.ndarray:
        return places_of(self.examples, self.view.axes)

    def located(self, examples: Examples, rows: np.ndarray) -> np.ndarray:
        """Where some `rows` lie, (rows, 2). Their `examples` may be from before an edit."""
        return places_of(examples, self.view.axes).T.take(rows, axis=1).T

    @property
    def has_model(self) -> bool:
        """Whether the weights mean anything for these points."""
        run = self.snapshot.run
        return run.learner.has_line and (len(run.data.y) > 0 or run.segment.by_hand)

    @property
    def update(self) -> Update | None:
        """The step to draw, unless the classes have changed since."""
        update = self.snapshot.update
        alike = update and update.learner.data.class_ids == self.examples.data.class_ids
        return update if alike and not self.is_asking and "step" in self.view.overlays else None

    @property
    def legend(self) -> list[LegendEntry]:
        """The meanings of the marks that can be on the plot now."""
        has_rings = self.snapshot.run.learner.classifies and "mistakes" in self.view.overlays
        return mark_entries(
            self.examples.shown,
            mistakes=has_rings and len(self.places) > 0,
            step=self.update is not None,
        )

    @cached_property
    def model(self) -> Model:
        new = self.snapshot.model
        if self.share(Phase.MOVE) == 1 or self.snapshot.update is None:
            return new
        return between(self.snapshot.update.old_model, new, self.share(Phase.MOVE))

    def slice_of(self, model: Model) -> Slice:
        """`model` as it acts in this plane."""
        return self.view.slice_of(self.snapshot.run, model)

    @cached_property
    def sliced(self) -> Slice:
        return self.slice_of(self.model)

    @property
    def is_straight(self) -> bool:
        """Whether the planes are lines here, which can be measured and dragged."""
        return self.sliced.model.is_linear

    @cached_property
    def lines(self) -> np.ndarray:
        """Each plane's own line (planes, 3), in a scene that `is_straight`."""
        return lines_of(self.sliced.flat)

    @property
    def has_own_lines(self) -> bool:
        """Whether each plane's own line is drawn, and is what a drag takes hold of.

        A line that is tied to the origin cannot be dragged by a boundary that has left it.
        """
        is_tied = self.snapshot.run.learner.through_origin and self.model.logit_threshold != 0
        return is_tied or "hyperplanes" in self.view.overlays

    @cached_property
    def held_lines(self) -> np.ndarray:
        """The `lines` where a drag finds them: their own, or as the threshold has moved them."""
        if self.has_own_lines:
            return self.lines
        return self.lines - np.outer(self.model.score_offsets, [0, 0, 1])

    @cached_property
    def deciding(self) -> Slice:
        """The model in this plane, with scores as the confidence and the threshold say."""
        return self.slice_of(self.model.deciding)

    def boundaries(self, box: Box) -> np.ndarray:
        """The ends (n, 2, 2) of the boundary's parts, in a scene that `is_straight`."""
        if box not in self._boundaries:  # Each move of the pointer asks again.
            self._boundaries.clear()
            self._boundaries[box] = boundaries(self.deciding.flat, box)
        return self._boundaries[box]

    @cached_property
    def _boundaries(self) -> dict[Box, np.ndarray]:
        return {}

    @property
    def plane_ids(self) -> list[int]:
        segment = self.snapshot.run.segment
        return [segment.data.class_ids[index] for index in segment.learner.plane_classes]
