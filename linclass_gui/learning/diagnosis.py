"""Name the reason why training is not working. It can take seconds: keep it off the GUI thread."""

from functools import lru_cache

import numpy as np

from linclass_gui.learning.examples import Examples
from linclass_gui.learning.findings import Finding, Remedy, lower_rate, standardise
from linclass_gui.learning.metrics import judged_rows, measure
from linclass_gui.learning.projections import discriminant_accuracy
from linclass_gui.learning.run import Run
from linclass_gui.learning.separability import Verdict, questions, verdicts
from linclass_gui.learning.starts import slope_model
from linclass_gui.learning.training import suitable_rate
from linclass_gui.numerals import counted, percent, short

PATIENCE = 2  # epochs that a run gets before it is judged
GOOD_ENOUGH = 0.9  # training accuracy
_DETAILS = Remedy("Details", action="pane separability")


def diagnose(run: Run) -> Finding | None:
    """The likeliest cause of trouble at the run's present step, or None while all goes well."""
    if run.segment.obstacle or not run.segment.classifies:
        return None
    if found := _twins(run):
        return found
    if run.steps == 0:
        return None
    if found := _distance_wrecks_softmax(run):
        return found
    if run.segment.is_slope:
        return _slope_fails(run)
    if not _is_struggling(run):
        return None
    # Where a quick fit does far better, the points are not to blame, and milder signs suffice.
    tolerance = 0.1 if _could_do_better(run) else 1.0
    found = _uneven_scales(run, 30) or _rate_too_high(run, max(2, 8 * tolerance))
    return found or _uneven_scales(run, 30 * tolerance) or _inseparable(run) or _cycle(run)


def _rows(run: Run) -> np.ndarray:
    return judged_rows(run.segment.examples, quick=True)[0]


def _has_had_time(run: Run, epochs: int) -> bool:
    return run.steps - run.segment.first_step >= min(epochs, run.epochs) * run.segment.epoch_steps


def _is_struggling(run: Run) -> bool:
    if not _has_had_time(run, PATIENCE):
        return False
    _, by_score, by_distance = measure(run.segment, run.model, _rows(run), rough=True)
    now = by_score if run.confidence == "score" else by_distance
    if run.settings.rule == "perceptron" and now < 1:  # It never rests while it makes a mistake.
        return now < GOOD_ENOUGH or _has_had_time(run, 5)
    recent = run.curve.between(run.steps - run.segment.epoch_steps, run.steps)
    return now < 1 and np.nanmean([now, *recent.values(run.confidence)[0]]) < GOOD_ENOUGH


def _could_do_better(run: Run) -> bool:
    if run.settings.rule == "perceptron" or run.data.X.shape[1] > 50:
        return False
    X, y = run.data.X[_rows(run)], run.data.y[_rows(run)]
    return discriminant_accuracy(X, y) > np.mean(run.model.predict(X) == y) + 0.1


def _more_features(run: Run) -> tuple[Remedy, ...]:
    examples = run.segment.examples
    unused = examples.table.X.shape[1] > max(2, len(examples.features))
    return (Remedy("Use all features", action="all features"),) * unused


@lru_cache(maxsize=1)
def _twin_rows(examples: Examples) -> np.ndarray:
    """Training rows that share their place with a row of another class."""
    rows = examples.training_rows
    if len(rows) * len(examples.features) > 100_000:
        return rows[:0]
    places = np.unique(examples.data.X[rows], axis=0, return_inverse=True)[1].ravel()
    labels = examples.data.y[rows]
    one_label = np.zeros(len(rows), int)
    one_label[places] = labels
    return rows[np.isin(places, places[labels != one_label[places]])]


def _twins(run: Run) -> Finding | None:
    examples = run.segment.examples
    rows = _twin_rows(examples)
    # Measured data often has a few, and they do little harm. One just drawn is worth a word.
    if run.segment.lead not in rows.tolist() and len(rows) < 0.1 * len(examples.training_rows):
        return None
    return Finding(
        f"{counted(len(rows), 'training point')} share a place with a point of another class. "
        "No model can get them all right.",
        remedies=_more_features(run),
        rows=rows[-12:],
    )


def _distance_wrecks_softmax(run: Run) -> Finding | None:
    if (run.settings.rule, run.confidence) != ("softmax", "distance"):
        return None
    _, by_score, by_distance = measure(run.segment, run.model, _rows(run), rough=True)
    if by_score - by_distance < 0.05:
        return None
    return Finding(
        f"Distance drops the accuracy from {percent(by_score)} to {percent(by_distance)}: "
        "softmax regression trains the scores, and scaling each w spoils them.",
        remedies=(
            Remedy("Use logistic", {"rule": "logistic"}),
            Remedy("Use score", action="distance"),
        ),
    )


def _slope_fails(run: Run) -> Finding | None:
    segment, data, rows = run.segment, run.data, run.segment.examples.training_rows
    if not _has_had_time(run, 1) or not segment.examples.training_counts.all():
        return None
    usable = rows[data.X[rows, 0] != 0]
    if not len(usable):
        return None
    wishes = (data.X[usable, 1] + segment.offsets[data.y[usable]]) / data.X[usable, 0]
    if run.settings.lr >= 0.95 and run.settings.batch_size == 1 and np.ptp(wishes) > 1e-9:
        return _undoing(run)
    if (run.model.predict(data.X[rows]) == data.y[rows]).all():
        return None
    perceptron = Remedy("Use the perceptron", {"rule": "perceptron"})
    (verdict,) = _verdicts(segment.examples, False, True)
    if verdict.separable is False:
        return Finding(
            "No line through the origin can separate the training points; those in purple rings "
            "conflict. The slope rule has no bias to move its line away.",
            remedies=(perceptron, _DETAILS),
            rows=verdict.conflict,
        )
    aim = slope_model(wishes.mean(), segment.examples)
    if verdict.separable and (aim.predict(data.X[rows]) != data.y[rows]).any():
        return Finding(
            "A line through the origin can separate these, but the slope rule does not aim for "
            f"it: m tends to the mean of target ÷ x, {short(wishes.mean(), 4)}.",
            remedies=(perceptron,),
        )
    return None


def _uneven_scales(run: Run, ratio: float) -> Finding | None:
    if run.segment.is_scaled:
        return None
    X = run.data.X[_rows(run)].astype(float)
    sizes, spreads = np.sqrt(np.mean(X**2, axis=0)), X.std(axis=0)
    if not spreads.any():
        return None
    large, small = sizes.argmax(), np.where(spreads > 0, spreads, np.inf).argmin()
    if sizes[large] < ratio * spreads[small]:
        return None
    names = run.data.feature_names
    return Finding(
        f"The features' scales differ too widely: {names[large]} is about {short(sizes[large], 3)}"
        f", while {names[small]} varies by {short(spreads[small], 2)}. No one rate suits both.",
        remedies=(standardise(run),),
    )


def _rate_too_high(run: Run, ratio: float) -> Finding | None:
    suitable = suitable_rate(run.segment.examples, run.settings)
    # The perceptron is indifferent: another rate only rescales its weights.
    if (
        run.settings.rule == "perceptron"
        or run.settings.lr < ratio * suitable * run.settings.batch_size
    ):
        return None
    return _undoing(run)


def _undoing(run: Run) -> Finding:
    return Finding(
        f"The rate {short(run.settings.lr)} is so high that each sample undoes what the last "
        "one taught, so the line never settles.",
        remedies=(lower_rate(run),),
    )


@lru_cache(maxsize=3)
def _verdicts(examples: Examples, against_rest: bool, through_origin: bool) -> list[Verdict]:
    """Up to the first "no"."""
    data, rows, answers = examples.data, examples.training_rows, []
    for verdict in verdicts(data, rows, questions(data, rows, against_rest), 2, through_origin):
        answers.append(verdict)
        if not verdict.separable:
            break
    return answers


def _inseparable(run: Run) -> Finding | None:
    if run.data.image_shape:  # Far too costly to start unasked.
        return None
    examples, rule = run.segment.examples, run.settings.rule
    verdict, remedies = _verdicts(examples, False, False)[-1], []
    if verdict.separable and rule != "softmax":
        verdict = _verdicts(examples, True, False)[-1]
        remedies.append(Remedy("Use softmax", {"rule": "softmax"}))
    elif rule == "perceptron":
        remedies.append(Remedy("Use logistic", {"rule": "logistic"}))
    if verdict.separable is not False:
        return None
    shape = "line" if len(examples.features) == 2 else "hyperplane"
    other = "the rest" if verdict.second is None else run.data.class_names[verdict.second]
    ending = " The weights go round in a cycle." if _cycle(run) else ""
    return Finding(
        f"No {shape} can separate {run.data.class_names[verdict.first]} from {other} in the "
        f"training rows: the points in purple rings conflict.{ending}",
        remedies=(*remedies, *_more_features(run), _DETAILS)[:2],
        rows=verdict.conflict,
    )


def _cycle(run: Run) -> Finding | None:
    """With a fixed order, weights that come back at the end of an epoch will do so for ever."""
    segment, finished = run.segment, run.position(run.steps)[0]
    if run.settings.order == "shuffle" or finished < segment.epoch + 2:
        return None
    epochs = range(max(segment.epoch + 1, finished - 8), finished + 1)
    *earlier, last = (run.history.reach(segment, segment.step_after(epoch)) for epoch in epochs)
    now = np.append(last.weights, last.bias)
    for period, state in enumerate(reversed(earlier), 1):
        gap = np.abs(np.append(state.weights, state.bias) - now).max()
        if last.last_change > state.step and gap <= 1e-9 * max(np.abs(now).max(), run.settings.lr):
            return Finding(
                f"The weights go round in a cycle: after {counted(period, 'epoch')} they are back "
                "where they were, so more training cannot help.",
                remedies=(Remedy("Shuffle each epoch", {"order": "shuffle"}),),
            )
    return None
