"""Cross-validation: deal the training rows into folds, and hold back one fold at a time."""

from dataclasses import dataclass

import numpy as np

from linclass_gui.base.numerals import counted
from linclass_gui.core.examples import Examples
from linclass_gui.core.model import Model


@dataclass(frozen=True, eq=False)
class Fold:
    """Some training rows that are held back, to validate a run that never saw them."""

    whole: Examples
    rows: np.ndarray  # of `whole.data`
    rest: Examples  # what the run is given: the other training rows, and the same test rows

    def accuracy(self, model: Model) -> float:
        """The share of the held-back rows that `model` gets right."""
        data = self.whole.data
        return float(np.mean(model.predict(data.X[self.rows]) == data.y[self.rows]))


def deal_folds(examples: Examples, count: int, seed: int) -> list[Fold]:
    """Deal the training rows like cards, class by class, so each fold has its share of each."""
    shuffled = np.random.RandomState([seed, 0, count]).permutation(examples.training_rows)
    by_class = shuffled[np.argsort(examples.data.y[shuffled], kind="stable")]
    return [_holding_back(examples, np.sort(by_class[fold::count])) for fold in range(count)]


def _holding_back(examples: Examples, rows: np.ndarray) -> Fold:
    table = examples.table
    kept = np.ones(len(table.y), bool)
    kept[examples.table_rows[rows]] = False
    note = f"This run leaves out a fold of {counted(len(rows), 'row')}, held back for validation."
    rest = table.with_rows(kept, notes=(*table.notes, note))
    return Fold(examples, rows, Examples(rest, examples.features))
