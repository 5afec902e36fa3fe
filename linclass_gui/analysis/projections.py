"""Ways to look at many features through two: the best pairs, and the model's scores."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from linclass_gui.analysis.separability import questions, verdicts
from linclass_gui.base.progress import Progress
from linclass_gui.core.model import Model, softmax
from linclass_gui.data.dataset import Dataset

MOST_ROWS = 5_000  # that a rating looks at
MOST_FITTED_CLASSES = 20  # with more, training on every pair of features takes too long


@dataclass(frozen=True)
class PairRating:
    """How well straight lines can tell the classes apart, given only two of the features."""

    separable: int | None  # pairs of classes that a line can part; None if that cannot be told
    pairs: int  # of classes, in all
    accuracy: float  # of a linear model, on the training rows that it was fitted to


Ratings = dict[frozenset[int], PairRating]  # for each pair of features


def some_rows(data: Dataset, most: int = MOST_ROWS) -> np.ndarray:
    """All the rows, or `most` of them chosen at random, the same each time."""
    rows = len(data.y)
    return np.arange(rows) if rows <= most else np.random.RandomState(0).randint(rows, size=most)


def rate_pairs(data: Dataset, features: tuple[int, ...], progress: Progress) -> Ratings:
    """Rate every pair of the `features`. The test rows take no part."""
    training, ratings = data.with_rows(~data.is_held_out), Ratings()
    pairs = list(combinations(features, 2))
    for pair in pairs:
        progress(len(ratings) / len(pairs))
        ratings[frozenset(pair)] = _rate(training.with_features(pair))
    return ratings


def _rate(pair: Dataset) -> PairRating:
    rows = np.arange(len(pair.y))
    asked = questions(pair, rows, against_rest=False)
    answers = (
        [v.separable for v in verdicts(pair, rows, asked, 1.0)] if len(asked) < 200 else [None]
    )
    separable = None if None in answers else sum(map(bool, answers))
    sample = some_rows(pair)
    is_quick = len(pair.class_names) <= MOST_FITTED_CLASSES
    accuracy = softmax_accuracy if is_quick else discriminant_accuracy
    return PairRating(separable, len(asked), accuracy(pair.X[sample], pair.y[sample]))


def best_pair(ratings: Ratings) -> frozenset[int] | None:
    """The pair of features with the highest accuracy. Separating more classes breaks a tie."""

    def rank(pair: frozenset[int]) -> tuple[float, int]:
        return ratings[pair].accuracy, ratings[pair].separable or 0

    return max(ratings, key=rank, default=None)


def telling_features(data: Dataset, count: int) -> tuple[int, ...]:
    """The `count` features whose training rows differ most by class, in the table's order."""
    data = data.with_rows(~data.is_held_out)
    rows = some_rows(data, 1000)
    if data.X.shape[1] <= count or not len(rows):
        return tuple(range(min(count, data.X.shape[1])))
    _, means = _standardised(data.X[rows], data.y[rows])
    explained = means[data.y[rows]].var(axis=0)
    return tuple(sorted(np.argsort(-explained, kind="stable")[:count].tolist()))


def _standardised(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The standardised points, and each class's mean (classes, features)."""
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    sums = np.zeros((y.max() + 1, X.shape[1]))
    np.add.at(sums, y, X)
    return X, sums / np.maximum(np.bincount(y), 1)[:, None]


def softmax_accuracy(X: np.ndarray, y: np.ndarray) -> float:
    """The share of the points that softmax regression gets right, once fully trained on them."""
    from scipy.optimize import minimize  # It takes a while to load.

    if not len(y):
        return 0.0
    inputs = np.column_stack([_standardised(X, y)[0], np.ones(len(y))])
    targets = np.eye(y.max() + 1)[y]
    shape = targets.shape[1], inputs.shape[1]
    penalty = 1e-3  # just enough to keep the weights finite when the classes are separable

    def loss_and_gradient(numbers: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(inputs @ numbers.reshape(shape).T)
        loss = -np.log(chances[targets == 1].clip(min=1e-300)).sum()
        gradient = ((chances - targets).T @ inputs).ravel()
        return loss + penalty * (numbers @ numbers) / 2, gradient + penalty * numbers

    start = np.zeros(shape).ravel()
    fit = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return float(np.mean((inputs @ fit.x.reshape(shape).T).argmax(axis=1) == y))


def discriminant_accuracy(X: np.ndarray, y: np.ndarray) -> float:
    """The share of the points that a linear discriminant gets right, which needs no training."""
    if not len(y):
        return 0.0
    X, means = _standardised(X, y)
    scatter = X - means[y]
    weights = np.linalg.solve(scatter.T @ scatter / len(y) + 1e-9 * np.eye(X.shape[1]), means.T).T
    bias = np.log(np.maximum(np.bincount(y), 1e-300)) - np.sum(weights * means, axis=1) / 2
    return float(np.mean((X @ weights.T + bias).argmax(axis=1) == y))


@dataclass(frozen=True, eq=False)
class ScoreAxes:
    """Axes made of the model's own scores, so that each point lies on the side it is classed on."""

    model: Model
    class_names: tuple[str, ...]

    @property
    def has_rows(self) -> bool:
        """Whether the picture is one row of points for each class, and only x counts."""
        return len(self.class_names) != 3

    @property
    def flat(self) -> Model:
        """The model as it acts on these axes."""
        if self.has_rows:
            return Model([1, 0], -self.model.logit_threshold)
        return Model([[0, 0], [1, 0], [0, 1]], [0, 0, 0])

    def place_of(self, x: np.ndarray) -> np.ndarray | None:
        """Where a point of no known class lies. With more than three classes it has no place."""
        scores = self.model.confident.scores(x)[0]
        margins = scores[1:] - scores[0]
        if len(margins) > 2:
            return None
        return margins if len(margins) == 2 else np.array([margins[0], -0.5])

    def places(self, data: Dataset, rows: np.ndarray) -> np.ndarray:
        """Where each of the `rows` lies in the picture, (rows, 2)."""
        scores, y = self.model.confident.scores(data.X[rows]), data.y[rows]
        if not self.has_rows:
            return scores[:, 1:] - scores[:, :1]
        if len(self.class_names) == 2:
            x = scores[:, 1] - scores[:, 0]
        else:
            own = np.arange(scores.shape[1]) == y[:, None]
            x = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
        scatter = rows * 0.6180339887 % 1 - 0.5  # fixed for each row, so that points never jump
        return np.column_stack([x, -y + 0.7 * scatter])
