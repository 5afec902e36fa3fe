"""How well a model does: accuracy, confusion and loss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.model import Model, chunks, class_scores, softmax
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import slope_of
from linclass_gui.learning.trainer import aligned, rule_number


@dataclass(frozen=True, eq=False)
class Tally:
    """The verdicts on some rows."""

    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    certainty: np.ndarray  # for images, the probability of the predicted class
    classes: int

    @cached_property
    def mistakes(self) -> np.ndarray:
        return self.rows[self.truth != self.predicted]

    @property
    def correct(self) -> int:
        return len(self.rows) - len(self.mistakes)

    @property
    def accuracy(self) -> float | None:
        return self.correct / len(self.rows) if len(self.rows) else None

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts, with a row for each true class and a column for each predicted one."""
        cells = np.bincount(self.truth * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)


@dataclass(frozen=True, eq=False)
class Score:
    examples: Examples
    step: int
    training: Tally
    test: Tally
    sampled: bool  # only some of the rows were judged


def sample_size(examples: Examples) -> int:
    """How many training rows, and how many test rows, can be judged in a few milliseconds."""
    work = len(examples.features) * max(10, len(examples.table_classes))
    return min(10_000, max(500, 8_000_000 // work))


def is_large(examples: Examples) -> bool:
    return max(len(examples.training_rows), len(examples.test_rows)) > sample_size(examples)


def judged_rows(examples: Examples, quick: bool) -> list[np.ndarray]:
    """The training rows and the test rows; when `quick`, a fixed sample of each if it is large."""
    parts, size = [examples.training_rows, examples.test_rows], sample_size(examples)
    if not (quick and is_large(examples)):
        return parts
    # Steps of the golden ratio spread evenly, and fall in with no pattern in the rows' order.
    places = np.sort(np.arange(size) * (math.sqrt(5) - 1) / 2 % 1)
    return [rows[(places * len(rows)).astype(int)] if len(rows) > size else rows for rows in parts]


def _scores(data: Dataset, model: Model, rows: np.ndarray, rough: bool) -> np.ndarray:
    """Of each plane. `rough` is for figures taken while training, and must not slow it."""
    if not rough:
        return model.plane_scores(data.X.take(rows, axis=0))
    from linclass_gui.learning.rules import scores_of  # numba takes a while to load

    weights = aligned(model.weights.astype(np.float32 if data.image_shape else float))
    return scores_of(data.X, rows, weights, model.bias)


def _parts(model: Model, rows: np.ndarray, rough: bool) -> Iterator[slice]:
    return chunks(len(rows), len(model.bias) if rough else max(model.weights.shape))


def score(segment: Segment, model: Model, step: int, quick: bool = False) -> Score | None:
    if not segment.classifies:
        return None
    data, examples = segment.data, segment.examples
    sampled = quick and is_large(examples)
    rough = sampled and step > 0  # At step 0 numba may not have loaded yet.

    def tally(rows: np.ndarray) -> Tally:
        predicted, certainty = np.empty(len(rows), int), np.zeros(len(rows))
        for part in _parts(model, rows, rough):
            z = class_scores(_scores(data, model.deciding, rows[part], rough))
            predicted[part] = z.argmax(axis=1)
            if data.image_shape:
                certainty[part] = softmax(z).max(axis=1)
        return Tally(rows, data.y[rows], predicted, certainty, len(data.class_names))

    training, test = map(tally, judged_rows(examples, quick))
    return Score(examples, step, training, test, sampled)


def measure(
    segment: Segment, model: Model, rows: np.ndarray, rough: bool = False
) -> tuple[float, float, float]:
    """Over `rows`: the mean loss, and the accuracy by score and by distance. NaN for none."""
    from linclass_gui.learning import rules

    data, loss, counted, correct = segment.data, 0.0, len(rows), np.zeros(2)
    lengths = np.where(model.lengths > 0, model.lengths, np.inf)
    for part in _parts(model, rows, rough):
        scores, y = _scores(data, model, rows[part], rough), data.y[rows[part]]
        correct += [np.sum(class_scores(z).argmax(1) == y) for z in (scores, scores / lengths)]
        if segment.is_slope:
            x, heights = data.X[rows[part]].T.astype(float, order="C")
            loss += rules.total_slope_loss(slope_of(model), x, heights + segment.offsets[y])
            counted -= int(np.sum(x == 0))
        else:
            loss += rules.total_loss(rule_number(segment), scores, y)
    by_score, by_distance = correct / (len(rows) if len(rows) and segment.classifies else math.nan)
    return loss / counted if counted and math.isfinite(loss) else math.nan, by_score, by_distance
