"""Ways to look at many features through two: the best pairs, and the view along the weights."""

from dataclasses import dataclass

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.learning.analysis.separability import questions, verdicts
from linclass_gui.learning.geometry import boundary_distances
from linclass_gui.learning.model import Model

MOST_ROWS = 5_000  # a rating looks at no more rows than this


@dataclass(frozen=True)
class PairRating:
    separable: int | None  # pairs of classes that a line can part; None if that cannot be told
    pairs: int
    accuracy: float  # a linear discriminant's, as a quick guide to the best that a line can do


def some_rows(data: Dataset, most: int = MOST_ROWS) -> np.ndarray:
    rows = len(data.y)
    return np.arange(rows) if rows <= most else np.random.RandomState(0).randint(rows, size=most)


def rate_pair(data: Dataset, features: tuple[int, int]) -> PairRating:
    pair, rows = data.with_features(features), np.arange(len(data.y))
    asked = questions(pair, rows, against_rest=False)
    answers = (
        [v.separable for v in verdicts(pair, rows, asked, 1.0)] if len(asked) < 200 else [None]
    )
    separable = None if None in answers else sum(map(bool, answers))
    sample = some_rows(pair)
    return PairRating(separable, len(asked), discriminant_accuracy(pair.X[sample], pair.y[sample]))


def telling_features(data: Dataset, count: int) -> tuple[int, ...]:
    """The `count` features that differ most between the classes, in the table's order."""
    rows = some_rows(data, 1000)
    if data.X.shape[1] <= count or not len(rows):
        return tuple(range(min(count, data.X.shape[1])))
    _, means = _standardised(data.X[rows], data.y[rows])
    explained = means[data.y[rows]].var(axis=0)
    return tuple(sorted(np.argsort(-explained, kind="stable")[:count].tolist()))


def _standardised(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The standardised points, and the mean of each class among them."""
    X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    sums = np.zeros((y.max() + 1, X.shape[1]))
    np.add.at(sums, y, X)
    return X, sums / np.maximum(np.bincount(y), 1)[:, None]


def discriminant_accuracy(X: np.ndarray, y: np.ndarray) -> float:
    if not len(y):
        return 0.0
    X, means = _standardised(X, y)
    scatter = X - means[y]
    weights = np.linalg.solve(scatter.T @ scatter / len(y) + 1e-9 * np.eye(X.shape[1]), means.T).T
    bias = np.log(np.maximum(np.bincount(y), 1e-300)) - np.sum(weights * means, axis=1) / 2
    return float(np.mean((X @ weights.T + bias).argmax(axis=1) == y))


@dataclass(frozen=True, eq=False)
class Along:
    """Axes made of the model's own scores, so that each point lies on the side it is classed on."""

    model: Model
    class_names: tuple[str, ...]

    @property
    def has_rows(self) -> bool:
        """Whether the picture is one row of points for each class, and only x counts."""
        return len(self.class_names) != 3

    @property
    def titles(self) -> tuple[str, str]:
        names, measure = self.class_names, self.model.confidence
        if len(names) == 2:
            return f"signed distance (+ is {names[1]})", ""
        if len(names) == 3:
            x, y = (f"{measure}s: {name} − {names[0]}" for name in names[1:])
            return x, y
        return f"the true class's lead in {measure}", ""

    @property
    def flat(self) -> Model:
        """The model as it acts on these axes."""
        return Model([1, 0], 0) if self.has_rows else Model([[0, 0], [1, 0], [0, 1]], [0, 0, 0])

    def places(self, data: Dataset, rows: np.ndarray) -> np.ndarray:
        """Where the `rows` lie in the picture, (rows, 2)."""
        X, y = data.X[rows], data.y[rows]
        if len(self.class_names) == 2:
            x = boundary_distances(self.model, X)
        else:
            scores = self.model.deciding.scores(X)
            if not self.has_rows:
                return scores[:, 1:] - scores[:, :1]
            own = np.arange(scores.shape[1]) == y[:, None]
            x = scores[own] - np.where(own, -np.inf, scores).max(axis=1)
        scatter = rows * 0.6180339887 % 1 - 0.5  # fixed for each row, so that points never jump
        return np.column_stack([x, -y + 0.7 * scatter])
