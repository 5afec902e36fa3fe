"""Cross-validation: deal the training rows into folds, and hold back one fold at a time."""

from dataclasses import dataclass, replace

import numpy as np

from linclass_gui.base.numerals import counted
from linclass_gui.core.examples import Examples
from linclass_gui.core.model import Model


@dataclass(frozen=True, eq=False)
class Fold:
    """Some training rows that are held back, to validate a run that never saw them."""

    whole: Examples  # in which they are validation rows
    rows: np.ndarray  # of `whole.data`
    rest: Examples  # what the run is given: the other training rows, and the same test rows

    def accuracy(self, model: Model) -> float:
        """The share of the held-back rows that `model` gets right."""
        data = self.whole.shown.with_rows(self.rows).with_features(self.whole.features)
        return float(np.mean(model.predict(data.X) == data.y))


def deal_folds(examples: Examples, count: int, seed: int) -> list[Fold]:
    """Deal the training rows like cards, class by class, so each fold has its share of each."""
    shuffled = np.random.RandomState([seed, 0, count]).permutation(examples.training_rows)
    by_class = shuffled[np.argsort(examples.data.y[shuffled], kind="stable")]
    return [_holding_back(examples, np.sort(by_class[fold::count])) for fold in range(count)]


def _holding_back(examples: Examples, rows: np.ndarray) -> Fold:
    table = examples.table
    held_back = np.zeros(len(table.y), bool)
    held_back[examples.table_rows[rows]] = True
    whole = replace(table, is_validation=table.is_validation | held_back)
    note = f"This run leaves out a fold of {counted(len(rows), 'row')}, held back for validation."
    rest = table.with_rows(~held_back, notes=(*table.notes, note))
    return Fold(Examples(whole, examples.features), rows, Examples(rest, examples.features))
