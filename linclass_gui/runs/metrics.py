"""How well a model does: accuracy, confusion, precision, recall and loss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from linclass_gui.base.numerals import percent
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model, chunks, class_scores, softmax
from linclass_gui.data.dataset import SETS
from linclass_gui.engine.loading import loader
from linclass_gui.engine.steps import image_scores


@dataclass(frozen=True, eq=False)
class Predictions:
    """The true and the predicted classes of some rows."""

    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    certainty: np.ndarray  # for images, the probability of the predicted class
    classes: int
    margins: np.ndarray | None = None  # of two classes, the second's confidence less the first's

    @classmethod
    def none(cls, classes: int) -> "Predictions":
        rows, numbers = np.empty(0, int), np.empty(0)
        return cls(rows, rows, rows, numbers, classes, numbers if classes == 2 else None)

    def __str__(self) -> str:
        return f"{self.correct:,} of {len(self.rows):,} correct ({percent(self.accuracy or 0)})"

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


class ClassScores(NamedTuple):
    """Three shares for each class. NaN stands where there is nothing to divide by."""

    precision: np.ndarray  # of the rows taken for the class, those that belong to it
    recall: np.ndarray  # of the rows that belong to it, those taken for it
    f1: np.ndarray  # the harmonic mean of the two

    @classmethod
    def of(cls, confusion: np.ndarray) -> "ClassScores":
        right, taken, true = confusion.diagonal(), confusion.sum(axis=0), confusion.sum(axis=1)
        with np.errstate(invalid="ignore"):
            return cls(right / taken, right / true, 2 * right / (taken + true))


@dataclass(frozen=True, eq=False)
class Score:
    """How the model at one step does on the training, validation and test rows."""

    examples: Examples
    step: int
    training: Predictions
    validation: Predictions
    test: Predictions
    sampled: bool  # only some of the rows were scored
    model: Model

    @property
    def sets(self) -> dict[str, Predictions]:
        """The predictions for each set that has any rows, by the set's name."""
        return {name: getattr(self, name) for name in SETS if len(getattr(self, name).rows)}

    @property
    def held_out(self) -> dict[str, Predictions]:
        return {name: each for name, each in self.sets.items() if name != "training"}

    @property
    def mistakes(self) -> np.ndarray:
        return np.concatenate([getattr(self, name).mistakes for name in SETS])

    def without_test(self) -> "Score":
        return replace(self, test=Predictions.none(self.test.classes))


def sample_size(examples: Examples) -> int:
    """How many rows of each set can be scored in a few milliseconds."""
    work = len(examples.features) * max(10, len(examples.table_classes))
    return min(10_000, max(500, 8_000_000 // work))


def is_large(examples: Examples) -> bool:
    return max(map(len, examples.rows_of_sets)) > sample_size(examples)


def measured_rows(examples: Examples, quick: bool) -> list[np.ndarray]:
    """The rows of each of the `SETS`; when `quick`, a fixed sample of any that is large."""
    parts, size = examples.rows_of_sets, sample_size(examples)
    if not (quick and is_large(examples)):
        return parts
    return [evenly_sampled(rows, size) for rows in parts]


def evenly_sampled(rows: np.ndarray, most: int) -> np.ndarray:
    """At most `most` of the `rows`, spread evenly.

    They are picked in steps of the golden ratio, which no pattern in the rows' order can match.
    """
    if len(rows) <= most:
        return rows
    return rows[(_golden_shares(most) * len(rows)).astype(int)]


@lru_cache(maxsize=8)
def _golden_shares(count: int) -> np.ndarray:
    return np.sort(np.arange(count) * (math.sqrt(5) - 1) / 2 % 1)


def _scored(
    learner: Learner, model: Model, rows: np.ndarray, rough: bool
) -> Iterator[tuple[slice, np.ndarray]]:
    """Each plane's scores, for a part of the `rows` at a time.

    `rough` is for figures that are taken while training, and must not slow it.
    """
    X = learner.data.X
    is_many_images = learner.data.image_shape and is_large(learner.examples)
    if rough and is_many_images and model.is_linear and loader.is_ready:
        for part in chunks(len(rows), learner.plane_count):
            yield part, image_scores(X, rows[part], model)
    else:
        for part in chunks(len(rows), max(model.width, learner.plane_count)):
            yield part, model.plane_scores(X.take(rows[part], axis=0))


def score(learner: Learner, model: Model, step: int, quick: bool = False) -> Score | None:
    """The model's predictions for every row or, if `quick`, on a sample of a large set."""
    if not learner.classifies:
        return None
    data, examples = learner.data, learner.examples

    def predictions(rows: np.ndarray) -> Predictions:
        if not len(rows):
            return Predictions.none(len(data.class_names))
        predicted, certainty = np.empty(len(rows), int), np.zeros(len(rows))
        margins = np.empty(len(rows)) if len(data.class_names) == 2 else None
        for part, plane_scores in _scored(learner, model.confident, rows, quick):
            scores = class_scores(plane_scores)
            predicted[part] = model.winners(plane_scores)
            if data.image_shape:
                certainty[part] = softmax(scores)[np.arange(len(scores)), predicted[part]]
            if margins is not None:
                margins[part] = scores[:, 1] - scores[:, 0]
        return Predictions(rows, data.y[rows], predicted, certainty, len(data.class_names), margins)

    training, validation, test = map(predictions, measured_rows(examples, quick))
    return Score(examples, step, training, validation, test, quick and is_large(examples), model)


def measure(
    learner: Learner, model: Model, rows: np.ndarray, rough: bool = False
) -> tuple[float, float, float]:
    """The mean loss of `rows`, and their accuracy by score and by distance; NaN if undefined."""
    if not len(rows):
        return math.nan, math.nan, math.nan
    loss, counted, correct = 0.0, 0, np.zeros(2)
    for part, scores in _scored(learner, model, rows, rough):
        y = learner.data.y[rows[part]]
        centred = model.from_midpoint(scores)
        confidences = centred, model.as_distances(centred)
        correct += [np.count_nonzero(model.winners(each) == y) for each in confidences]
        with np.errstate(all="ignore"):
            losses = learner.losses_of(model, scores, rows[part])
            loss, counted = loss + float(losses.sum()), counted + len(losses)
    by_score, by_distance = correct / (len(rows) if learner.classifies else math.nan)
    return loss / counted if counted and math.isfinite(loss) else math.nan, by_score, by_distance
