"""The weights that a segment starts from: fresh ones, or those of the segment before."""

import numpy as np

from linclass_gui.learning.examples import Examples
from linclass_gui.learning.model import Model
from linclass_gui.settings import Settings

RANDOM_DEVIATION = 0.1

Resting = dict[int, np.ndarray]  # by class id: its weights, then its bias


def plane_count(rule: str, classes: int) -> int:
    if rule == "slope" or classes < 2:
        return 1
    return 1 if classes == 2 and rule != "softmax" else classes


def slope_model(m: float, examples: Examples) -> Model:
    """The line y = m·x as a plane, with its positive side towards the second class."""
    weights = np.zeros(len(examples.features))
    if len(weights) == 2:
        weights[:] = -m * examples.upper_side, examples.upper_side
    return Model(weights, 0.0)


def slope_of(model: Model) -> float:
    w = model.weights[0]
    return float(-w[0] / w[1]) + 0.0 if len(w) == 2 and w[1] else 0.0


def fresh_model(examples: Examples, settings: Settings) -> Model:
    if settings.rule == "slope":
        return slope_model(settings.slope, examples)
    planes = plane_count(settings.rule, len(examples.table_classes))
    shape = (planes, len(examples.features) + 1)
    if settings.start == "zero":
        return Model(np.zeros(shape)[:, 1:], np.zeros(planes))
    drawn = np.random.RandomState([settings.seed, 0]).normal(0, RANDOM_DEVIATION, shape)
    weights, bias = drawn[:, :-1], drawn[:, -1]
    if settings.standardize:  # A constant column becomes 0, so its weight could never be trained.
        weights = weights * np.not_equal(*examples.extremes)
    return examples.scaling(settings.standardize).to_data_units(weights, bias)


def carried_model(
    model: Model, old: Examples, new: Examples, rule: str, resting: Resting
) -> tuple[Model, Resting]:
    """`model` for the classes of `new`, and every class's plane while some class is off.

    A class keeps its plane, even while it is switched off. A new class gets zeros.
    """
    if rule == "slope":
        return slope_model(slope_of(model), new), {}
    old_ids, new_ids = old.shown.class_ids, new.shown.class_ids
    planes = np.column_stack([model.weights, model.bias])
    if len(old_ids) == 2 and len(planes) == 1:
        # If this one plane was made of two, they come back, with what it has learnt since.
        first, second = (resting.get(each, np.zeros(planes.shape[1])) for each in old_ids)
        learnt = planes[0] - (second - first) / 2
        planes = np.array([first - learnt, second + learnt])
    by_id = resting | dict(zip(old_ids, planes, strict=False))
    known = {each: by_id[each] for each in new.table.class_ids if each in by_id}
    resting = known if new.table.switched_off & known.keys() else {}
    if old_ids == new_ids:
        return model, resting
    nothing = np.zeros(planes.shape[1])
    planes = np.array([by_id.get(class_id, nothing) for class_id in new_ids] or [nothing])
    if len(planes) > plane_count(rule, len(new_ids)):
        planes = (planes[1:] - planes[:1]) / 2
    return Model(planes[:, :-1], planes[:, -1]), resting
