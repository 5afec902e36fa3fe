"""The part of a table that a run learns from, and how it is scaled for training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np

from linclass_gui.base.numerals import ROUNDING
from linclass_gui.core.features import Expansion
from linclass_gui.core.layers import Layer
from linclass_gui.core.ties import cancelled
from linclass_gui.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Scaling:
    """Training sees (x − centre) / std. These are the "training units"."""

    centre: np.ndarray  # (features,)
    std: np.ndarray  # the standard deviation, or whatever stands in for it

    def apply(self, X: np.ndarray) -> np.ndarray:
        return (X - self.centre) / self.std

    def to_data_units(self, weights: np.ndarray, bias: np.ndarray) -> Layer:
        unscaled = weights / self.std
        return Layer(unscaled, cancelled(bias - unscaled @ self.centre, bias, ROUNDING))

    def to_training_units(self, weights: np.ndarray, bias: np.ndarray) -> Layer:
        return Layer(weights * self.std, cancelled(bias + weights @ self.centre, bias, ROUNDING))


@dataclass(frozen=True, eq=False)
class Examples:
    """Some features of a table, for its classes that are switched on.

    What is true of all the rows is worked out once here, and shared by every run on them.
    """

    table: Dataset
    features: tuple[int, ...]

    @classmethod
    def of(cls, table: Dataset) -> "Examples":
        return cls(table, tuple(range(len(table.feature_names))))

    @cached_property
    def table_classes(self) -> list[int]:
        """For each class of `data`, its index in `table`."""
        ids, off = self.table.class_ids, self.table.switched_off
        return [index for index, class_id in enumerate(ids) if class_id not in off]

    @cached_property
    def table_rows(self) -> np.ndarray:
        """For each row of `data`, its row in `table`."""
        if not self.table.switched_off:
            return np.arange(len(self.table.y))
        return np.flatnonzero(np.isin(self.table.y, self.table_classes))

    @cached_property
    def shown(self) -> Dataset:
        """The rows of `data`, with every feature of `table`."""
        return self.table.with_classes(self.table_classes)

    @cached_property
    def data(self) -> Dataset:
        return self.shown.with_features(self.features)

    def split(self, share: float, seed: int, validation_share: float = 0.0) -> "Examples":
        """These examples with test and validation rows drawn, unless the table has its own."""
        table = self.table.split(share, seed, validation_share)
        return self if table is self.table else Examples(table, self.features)

    def with_columns(self, X: np.ndarray, names: Sequence[str]) -> "Examples":
        """The same rows and classes, described by other columns."""
        data = replace(
            self.data,
            X=X,
            feature_names=tuple(names),
            units=(),
            gaps=None,
            image_shape=None,
            download=None,
        )
        return Examples.of(data)

    def expanded(self, expansion: Expansion) -> "Examples":
        """These examples with the extra terms as further columns. Runs share one copy."""
        if not expansion.terms:
            return self
        if (found := self._expanded.get(expansion)) is None:
            names = [*self.data.feature_names, *(term.name for term in expansion.terms)]
            found = self.with_columns(expansion.apply(self.data.X), names)
            self._expanded[expansion] = found
        return found

    @cached_property
    def _expanded(self) -> WeakValueDictionary[Expansion, "Examples"]:
        return WeakValueDictionary()

    @cached_property
    def training_rows(self) -> np.ndarray:
        return np.flatnonzero(~self.shown.is_held_out)

    @cached_property
    def validation_rows(self) -> np.ndarray:
        return np.flatnonzero(self.shown.is_validation)

    @cached_property
    def test_rows(self) -> np.ndarray:
        return np.flatnonzero(self.shown.is_test)

    @property
    def rows_of_sets(self) -> list[np.ndarray]:
        return [self.training_rows, self.validation_rows, self.test_rows]

    @cached_property
    def training_counts(self) -> np.ndarray:
        """The number of training rows in each class."""
        return np.bincount(self.shown.y.take(self.training_rows), minlength=len(self.table_classes))

    @cached_property
    def _summary(self) -> np.ndarray:
        """Each feature's lowest value, highest value, mean and deviation in the training rows."""
        if not len(self.training_rows):
            return np.zeros((4, len(self.features)))
        if self.data.image_shape:
            return self._image_summary()
        columns = np.ascontiguousarray(self.data.X.take(self.training_rows, axis=0).T)
        return np.array([columns.min(1), columns.max(1), columns.mean(1), columns.std(1)])

    def _image_summary(self) -> np.ndarray:
        """The summary of images. All pixels share one range, which stands in for the deviation."""
        X, rows = self.data.X, self.training_rows
        low, high = float(X.min(axis=1)[rows].min()), float(X.max(axis=1)[rows].max())
        return np.array(np.broadcast_arrays(low, high, self.data.means, high - low))

    @property
    def extremes(self) -> np.ndarray:
        """Each feature's lowest and highest value in the training rows, (2, features)."""
        return self._summary[:2]

    @cached_property
    def standardised(self) -> Scaling:
        low, high, centre, std = self._summary.copy()
        constant = (low == high) | (std < 1e-100)
        centre[constant], std[constant] = low[constant], 1.0
        return Scaling(centre, std)

    @cached_property
    def divided(self) -> Scaling:
        """The scaling that divides by the deviation but takes no mean, so the origin stays."""
        return Scaling(self.unscaled.centre, self.standardised.std)

    @cached_property
    def unscaled(self) -> Scaling:
        return Scaling(np.zeros(len(self.features)), np.ones(len(self.features)))

    def scaling(self, standardize: bool, centre: bool = True) -> Scaling:
        if not standardize:
            return self.unscaled
        return self.standardised if centre else self.divided
