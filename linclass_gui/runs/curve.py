"""Loss and accuracy along a run."""

from dataclasses import dataclass, field

import numpy as np

from linclass_gui.base.settings import EVEN
from linclass_gui.core.model import Model
from linclass_gui.runs.metrics import is_large, measure, measured_rows, sample_size
from linclass_gui.runs.segment import Segment

_COLUMNS = {"loss": 1, "score": 2, "distance": 3}  # then the same for validation, and for test
COLUMN_COUNT = 10


@dataclass(frozen=True, eq=False)
class Curve:
    """A table with a row for each measured step. NaN stands where a figure does not apply."""

    table: np.ndarray = field(default_factory=lambda: np.empty((0, COLUMN_COUNT)))

    @classmethod
    def at(cls, segment: Segment, model: Model, step: int) -> "Curve":
        model = model.with_threshold(EVEN)  # A curve records training, which no threshold alters.
        parts = [
            measure(segment.learner, model, rows, True)
            for rows in measured_rows(segment.examples, True)
        ]
        return cls(np.array([[step, *np.ravel(parts)]]))

    @classmethod
    def joined(cls, *curves: "Curve") -> "Curve":
        return cls(np.concatenate([curve.table for curve in curves]))

    @property
    def steps(self) -> np.ndarray:
        return self.table[:, 0]

    def values(self, figure: str) -> np.ndarray:
        """The "loss", or accuracy by "score" or "distance", with a row for each of the `SETS`."""
        return self.table[:, _COLUMNS[figure] :: 3].T

    def without_test(self) -> "Curve":
        return Curve(np.where(np.arange(COLUMN_COUNT) < COLUMN_COUNT - 3, self.table, np.nan))

    def with_row(self, row: "Curve") -> "Curve":
        """This curve with the one `row` in its place, instead of any other for the same step."""
        step = int(row.steps[0])
        return Curve.joined(self.between(0, step), row, self.between(step + 1))

    def between(self, first: int, stop: float = np.inf) -> "Curve":
        """The rows from the step `first` up to, but not including, `stop`."""
        start, end = self.steps.searchsorted([first, stop])
        return Curve(self.table[start:end])


def next_measured_step(segment: Segment, step: int) -> int:
    """The first step after `step` that the curve has a row for.

    The gaps are powers of two. They are 1 at first, settle at about an eighth of an epoch (more
    where measuring would slow training), and widen in a very long run, so the curve stays small.
    """
    taken = step - segment.first_step
    least, early, usual = 1, taken // 8, segment.epoch_steps // 8
    if is_large(segment.examples):
        usual = max(usual, 24 * sample_size(segment.examples) // segment.settings.batch_size)
        least, early = max(1, usual // 16), taken
    gap = 1 << (max(least, min(early, usual), taken // 128).bit_length() - 1)
    return step + gap - taken % gap
