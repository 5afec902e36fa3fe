"""Diagnose extra features and hidden units, and offer them where a line cannot do."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from linclass_gui.analysis.evidence import GOOD_ENOUGH, PATIENCE, Case
from linclass_gui.analysis.findings import (
    Finding,
    Remedy,
    can_standardise,
    lower_rate,
    standardise,
)
from linclass_gui.base.numerals import counted, operand
from linclass_gui.base.settings import MAX_EPOCHS, MAX_SEED, MAX_UNITS
from linclass_gui.data.dataset import SETS, TEST, VALIDATION
from linclass_gui.runs.metrics import measure, measured_rows
from linclass_gui.runs.preparing import changed_settings, keeping_split
from linclass_gui.runs.run import Run

SOLVED = 0.97  # the training accuracy that a remedy here must reach in its trial
STUCK = 0.94  # Above it, what is left is more likely to be noise than a fault.
MOST_COLUMNS = 4  # With more, a curve that fits the training rows proves little.
EXTRAS_TO_TRY = ("product", "radius", "squares", "poly2", "poly3")
UNITS_TO_TRY = (2, 4, 8, 16)
LOOK_INSIDE = Remedy(action="view inside")
BEST_EPOCH, HOLD_OUT = Remedy(action="best epoch"), Remedy({"validation_share": 0.2})


def ways_to_curve(case: Case) -> tuple[Remedy, ...]:
    """The simplest extra feature that parts the classes or, failing that, the smallest network."""
    run = case.run
    if len(run.examples.features) > MOST_COLUMNS:
        return ()
    return case.first_reaching(chain(_extras(case), _networks(case)), SOLVED)


def _extras(case: Case) -> Iterator[Remedy]:
    """Extra features, from the simplest. One that comes close gets more epochs before the next."""
    run = case.run
    # A few points can be fitted by almost any curve, so the terms must be far fewer than they.
    for name in EXTRAS_TO_TRY if len(case.rows) >= 30 else EXTRAS_TO_TRY[:2]:
        yield (remedy := Remedy({"expand": (name,)}))
        if case.accuracy_after(remedy) >= GOOD_ENOUGH:
            epochs = changed_settings(run.examples, run.settings, remedy.settings).epochs
            yield Remedy(remedy.settings | {"epochs": min(10 * epochs, MAX_EPOCHS)})


def _networks(case: Case) -> Iterator[Remedy]:
    """Networks in place of any extra features, from the smallest. Two units often start badly."""
    for units in UNITS_TO_TRY:
        shape = {"hidden": (units,), "expand": ()}
        yield Remedy(shape)
        if units == 2:
            yield from (Remedy(shape | start.settings) for start in _other_starts(case))


def _other_starts(case: Case) -> Iterator[Remedy]:
    settings = case.run.settings
    for later in (1, 2, 3):
        yield Remedy(keeping_split(settings, {"seed": (settings.seed + later) % MAX_SEED}))


def next_thing_to_try(case: Case) -> Finding | None:
    """Once a curved boundary has parted the classes: why it could, and where to go from there."""
    run, settings = case.run, case.run.settings
    if settings.is_linear or run.data.image_shape or case.accuracies[run.confidence] < 1:
        return None
    if settings.hidden:
        text = "No training point is wrong. The hidden units have learnt features on which "
        return Finding(text + "a flat boundary is enough.", "good", (LOOK_INSIDE,))
    text = "Among the extra features the boundary is flat, though it curves in your plot."
    is_small = len(run.examples.features) <= MOST_COLUMNS
    if network := case.first_reaching(_networks(case) if is_small else (), 1.0):
        text += " You chose those features; hidden units can learn their own."
    return Finding(text, "good", (LOOK_INSIDE, *network))


def overfitting(case: Case) -> Finding | None:
    """A finding of overfitting, judged by validation so that the test rows stay a fair test."""
    run = case.run
    if len(run.examples.validation_rows):
        return _rising_validation_loss(case)
    if run.settings.is_linear or case.recent_accuracy < 0.75:
        return None
    losses = case.curve_with()
    so_far = losses.between(0, run.steps / run.step_after(run.epochs) + 1e-9).values("loss")
    if not (so_far.size and _is_overfit(so_far[0, -1], so_far[1, -1], so_far[1].min())):
        return None
    penalty = _penalty_that_mends(case)
    loss, held_back = (operand(each, 2) for each in so_far[:, -1])
    return Finding(
        f"Overfitting: trial runs set some points aside. By {_epoch(run, run.steps)} the loss is "
        f"{loss} on the points learnt from, but {held_back} on the points set aside. "
        + ("L2 restrains the curve." if penalty else "Try a simpler model, or more points."),
        remedies=(*penalty, HOLD_OUT),
    )


def _rising_validation_loss(case: Case) -> Finding | None:
    """A finding if the validation loss has stayed above its lowest for a fifth of the run."""
    run = case.run
    curve = run.curve_between(run.segment.first_step, run.steps + 1)
    is_recent = curve.steps >= 0.8 * run.steps
    training, validation, _ = curve.values("loss")
    if not is_recent.any() or np.isnan(validation).any() or run.learner.rule.mistakes_only:
        return None
    best = validation.argmin()
    has_risen = validation[is_recent].min() > max(1.1 * validation[best], validation[best] + 0.02)
    if not (has_risen and training[is_recent].mean() < training[best]):
        return None
    return Finding(
        f"Overfitting: the training loss fell, but the validation loss rose from "
        f"{operand(validation[best], 2)} to {operand(validation[-1], 2)} by "
        f"{_epoch(run, int(curve.steps[-1]))}.",
        remedies=(BEST_EPOCH, *_penalty_that_mends(case)),
    )


def _epoch(run: Run, step: int) -> str:
    """The epoch that a figure is from. Training may go on while its notice is shown."""
    finished, place = run.position(step)
    return f"epoch {finished + bool(place):,}"


def _penalty_that_mends(case: Case) -> tuple[Remedy, ...]:
    """The stronger L2 penalty of least validation loss, if it takes a fifth off that loss."""
    now = case.run.settings.l2
    stronger = [l2 for l2 in (0.003, 0.01, 0.03, 0.1) if l2 > now]
    best = min(stronger, key=lambda l2: case.validation_loss_with(l2=l2), default=now)
    mends = case.validation_loss_with(l2=best) < 0.8 * case.validation_loss_with()
    return (Remedy({"l2": best}),) if mends else ()


def rising_test_loss(case: Case) -> Finding | None:
    """A report on the test rows, with no remedy, since they must choose nothing."""
    run = case.run
    if run.settings.is_linear or not case.has_had(PATIENCE) or _reported_set(run) != TEST:
        return None
    loss, _, test_loss = (
        measure(run.learner, run.model, rows)[0] for rows in measured_rows(run.examples, quick=True)
    )
    if not _is_overfit(loss, test_loss, -np.inf):  # Then the curve need not be measured.
        return None
    earlier = run.curve_between(run.segment.first_step, run.steps).values("loss")[TEST]
    if not _is_overfit(loss, test_loss, np.fmin.reduce(earlier, initial=np.inf)):
        return None
    return Finding(
        f"Overfitting: by step {run.steps:,} the loss is down to {operand(loss)} on the "
        f"training points, but up to {operand(test_loss)} on the test points."
    )


def _reported_set(run: Run) -> int:
    """The set that a report speaks of: test, unless it is hidden or there are validation rows."""
    return VALIDATION if len(run.examples.validation_rows) or run.hide_test else TEST


def _is_overfit(loss: float, held_out_loss: float, lowest_held_out_loss: float) -> bool:
    return held_out_loss > max(1.25 * lowest_held_out_loss, 1.75 * loss, loss + 0.2)


def overfitting_mended(case: Case) -> Finding | None:
    """Report what a penalty has gained, which the training points alone would hide."""
    run = case.run
    if run.settings.is_linear or not (run.settings.l2 and len(run.earlier.steps)):
        return None
    held_out = _reported_set(run)
    before = run.earlier.values("loss")[held_out, -1]
    now = measure(run.learner, run.model, measured_rows(run.examples, quick=True)[held_out])[0]
    if not (case.has_had(run.epochs // 2) and now < 0.8 * before):
        return None
    return Finding(
        f"With L2 the {SETS[held_out]} loss is {operand(now, 2)} in {_epoch(run, run.steps)}; "
        f"the run before ended at {operand(before, 2)}. A looser fit to the training points loses "
        "less on new ones.",
        "good",
    )


def symmetry(run: Run) -> Finding | None:
    """A finding if the hidden units are all alike: they get equal updates, and so stay alike."""
    layers = run.model.all_layers
    if not (run.steps and run.settings.hidden) or len(layers[0].bias) < 2:
        return None
    units = np.column_stack([*layers[0], layers[1].weights.T])
    if np.ptp(units, axis=0).any():
        return None
    return Finding(
        "The hidden units started alike, so they get the same errors and stay alike. A random "
        "start breaks this symmetry.",
        remedies=(Remedy({"start": "random"}),),
    )


def is_stuck(case: Case) -> bool:
    """Whether a network is still short of the goal, and its epochs will not get it there."""
    run = case.run
    if case.recent_accuracy >= (0.5 if run.data.image_shape else STUCK):
        return False
    if not case.has_had(max(2, run.epochs // 5)):
        return False
    return case.has_had(run.epochs) or case.accuracy_after(Remedy()) < SOLVED


def idle_units(case: Case) -> Finding | None:
    """A finding if half a layer's units have a derivative near 0, and so have stopped learning."""
    run, activation = case.run, case.run.model.feature_map.activation
    layers = run.model.feature_map.stages(run.data.X[case.rows])[1:]
    derivatives = [
        activation.derivative(outputs).mean(axis=0) / activation.steepest for outputs in layers
    ]
    is_bounded = len(activation.ends) == 2
    idle = max((each < 0.02 if is_bounded else each == 0 for each in derivatives), key=np.mean)
    if idle.mean() < 0.5:
        return None
    which = f"{idle.sum():,} of a layer's {counted(len(idle), 'unit')}"
    remedies = [*([standardise(run)] if can_standardise(run) else []), lower_rate(run)]
    if is_bounded:
        cause = f"Saturated units: {which} sit at the flat ends of the {activation.title} curve"
    else:
        cause = f"Dead units: {which} give 0 for every point"
        remedies += [Remedy({"activation": "tanh"})]
    text = f"{cause}. There the derivative is 0, so no error gets through and they stop learning."
    working = case.working(*remedies, at_least=0.8)[:2]
    return Finding(text, remedies=working) if working or not is_bounded else None


def poor_start(case: Case) -> Finding | None:
    if not (remedies := case.first_reaching(_other_starts(case), SOLVED)):
        return None
    return Finding(
        "A poor start: from these first weights, training has settled in a dip that is not the "
        "lowest. The same network succeeds from other random weights.",
        remedies=(*remedies, *_more_units(case)),
    )


def too_few_units(case: Case) -> Finding | None:
    if not (remedies := _more_units(case)):
        return None
    units = counted(min(case.run.settings.hidden), "hidden unit")
    return Finding(
        f"Too few units: {units} cannot bend the boundary enough. Each unit brings one line, and "
        "these classes take more.",
        remedies=remedies,
    )


def _more_units(case: Case) -> tuple[Remedy, ...]:
    sizes = case.run.settings.hidden
    larger = (tuple(min(MAX_UNITS, times * size) for size in sizes) for times in (2, 4, 8))
    return case.first_reaching((Remedy({"hidden": each}) for each in larger), SOLVED)
