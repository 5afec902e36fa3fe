"""Diagnose the limits of a line: points that it cannot part, or parts only very slowly."""

from typing import Any

import numpy as np

from linclass_gui.analysis import nonlinear
from linclass_gui.analysis.evidence import PATIENCE, Case
from linclass_gui.analysis.findings import (
    Finding,
    Remedy,
    lower_rate,
    rate_too_high_text,
    standardise,
    symptoms,
)
from linclass_gui.base.numerals import counted, short
from linclass_gui.base.settings import MAX_EPOCHS
from linclass_gui.core.learner import Learner
from linclass_gui.core.slope import SlopeLearner
from linclass_gui.data.names import called
from linclass_gui.runs.run import Run

FEW_POINTS = 20


def _suits_a_proof(run: Run) -> bool:
    """Whether the points are made up, or few. Rings and joins only clutter a real table."""
    return run.data.recipe is not None or len(run.data.y) <= FEW_POINTS


def _more_features(case: Case) -> tuple[Remedy, ...]:
    examples = case.evidence.examples
    if examples.table.X.shape[1] <= max(2, len(examples.features)):
        return ()
    return case.working(Remedy(action="all features"))


def twins(case: Case) -> Finding | None:
    rows, segment = case.evidence.twins, case.run.segment
    # Measured data often has a few, and they do little harm. One just drawn is worth a word.
    is_just_drawn = segment.forced_row in rows.tolist()
    if not is_just_drawn and len(rows) < 0.1 * len(segment.examples.training_rows):
        return None
    text = (
        f"{counted(len(rows), 'training point')} share a place with a point of another class. "
        "No model can get them all right."
    )
    seen = symptoms(case.run, quick=True) if case.has_had(PATIENCE) else []
    ringed = rows[-12:] if is_just_drawn or _suits_a_proof(case.run) else rows[:0]
    return Finding(" ".join([text, *seen[:1]]), remedies=_more_features(case), rows=ringed)


def own_limits(case: Case) -> Finding | None:
    """A finding on what this kind of learner cannot do, though another might."""
    run, learner = case.run, case.run.learner
    if not case.has_had(1) or not run.examples.training_counts.all():
        return None
    if _forgets(learner):
        return Finding(rate_too_high_text(run), remedies=(lower_rate(run),))
    if run.settings.hidden or not learner.through_origin or case.accuracies[run.confidence] == 1:
        return None
    if not isinstance(learner, SlopeLearner):
        return _lacks_bias(case)
    changes = {"standardize": True, "bias": True, "epochs": max(50, run.epochs)}
    perceptron = Remedy({"rule": "perceptron"} | changes)
    verdict = case.verdict(through_origin=True)
    if verdict.separable is False:
        return _not_through_origin(run, verdict.conflict, case.working(perceptron, at_least=0.8))
    if verdict.separable and (reason := _wrong_aim(learner)):
        text = f"A line through the origin can separate these, but {reason}."
        return Finding(text, remedies=case.working(perceptron))
    return None


def _forgets(learner: Learner) -> bool:
    """Whether each step of the slope rule is sure to wipe out all that the earlier ones taught."""
    if not isinstance(learner, SlopeLearner):
        return False
    settings, slopes = learner.settings, learner.exact_slopes
    whole_way = settings.lr >= 0.95 and not settings.decay and settings.batch_size == 1
    return whole_way and len(slopes) > 0 and np.ptp(slopes) > 1e-9


def _wrong_aim(learner: SlopeLearner) -> str | None:
    """Why the slope rule will misclassify these points however long it trains, if it will."""
    if not len(learner.exact_slopes):
        return None
    aim, rows, data = learner.exact_slopes.mean(), learner.examples.training_rows, learner.data
    if (learner.line(aim).predict(data.X[rows]) == data.y[rows]).all():
        return None
    return f"the slope rule does not aim for it: m tends to the mean of target ÷ x, {short(aim, 4)}"


def _lacks_bias(case: Case) -> Finding | None:
    """The finding for planes whose bias is switched off, if one would help."""
    run = case.run
    if run.data.image_shape:  # Far too costly to start unasked.
        return None
    verdict = case.verdict(not run.learner.rule.joint, through_origin=True)
    if verdict.separable is not False:
        return None
    remedies = case.working(Remedy({"bias": True}), at_least=0.8)
    return _not_through_origin(run, verdict.conflict, remedies) if remedies else None


def _not_through_origin(run: Run, conflict: np.ndarray, remedies: tuple[Remedy, ...]) -> Finding:
    plane = _plane_word(run)
    text = (
        f"No {plane} through the origin can separate the training points. "
        f"There is no bias to move the {plane} away."
    )
    if not _suits_a_proof(run):
        return Finding(text, remedies=remedies)
    return Finding(f"{text} Those in purple rings conflict.", remedies=remedies, rows=conflict)


def inseparable(case: Case) -> Finding | None:
    run, rule = case.run, case.run.learner.rule
    if run.data.image_shape:  # Far too costly to start unasked.
        return None
    verdict, other_rules = case.verdict(), []
    if verdict.separable and not rule.joint:
        verdict, other_rules = case.verdict(against_rest=True), ["softmax"]
    elif rule.mistakes_only:
        other_rules = ["logistic"]
    if verdict.separable is not False:
        return None
    other = "the rest" if verdict.second is None else called(run.data.class_names[verdict.second])
    ending = " The weights go round in a cycle." if _cycle_length(run) else ""
    remedies = case.working(*(Remedy({"rule": name}) for name in other_rules), at_least=0.8)
    remedies = (*remedies, *_more_features(case)) or nonlinear.ways_to_curve(case)
    remedies, rows = remedies[:2], verdict.conflict
    parted = f"{called(run.data.class_names[verdict.first])} from {other} in the training rows"
    is_all_plotted = not run.settings.expand and len(run.examples.features) <= 2
    if not (is_all_plotted and _suits_a_proof(run)):
        start = "Even with these extra features, no" if run.settings.expand else "No"
        text = f"{start} {_plane_word(run)} can separate {parted}."
        return Finding(text + ending, remedies=remedies)
    is_first = run.data.y[rows] == verdict.first
    if min(is_first.sum(), (~is_first).sum()) == 1:
        proof = "one class's purple joins enclose a point of the other"
    else:
        proof = "each purple line joins points of one class, and the joins meet"
    return Finding(
        f"No {_plane_word(run)} can separate {parted}: {proof}.{ending}",
        remedies=remedies,
        rows=rows,
        joins=(rows[is_first], rows[~is_first]),
    )


def _plane_word(run: Run) -> str:
    return "line" if len(run.learner.seen_names) == 2 else "hyperplane"


def cycle(case: Case) -> Finding | None:
    if not (epochs := _cycle_length(case.run)):
        return None
    return Finding(
        f"The weights go round in a cycle: after {counted(epochs, 'epoch')} they are back "
        "where they were, so more training cannot help.",
        remedies=case.working(Remedy({"order": "shuffle"})),
    )


def _cycle_length(run: Run) -> int:
    """After how many epochs the weights repeat, or 0. Only a fixed order repeats for ever."""
    segment, finished = run.segment, run.position(run.steps)[0]
    if run.settings.order == "shuffle" or run.settings.decay or finished < segment.epoch + 2:
        return 0
    epochs = range(max(segment.epoch + 1, finished - 8), finished + 1)
    *earlier, last = (run.history.reach(segment, segment.step_after(epoch)) for epoch in epochs)
    now = last.parameters.flat()
    for period, state in enumerate(reversed(earlier), 1):
        gap = np.abs(state.parameters.flat() - now).max()
        if last.last_change > state.step and gap <= 1e-9 * max(np.abs(now).max(), run.settings.lr):
            return period
    return 0


def slow_perceptron(case: Case) -> Finding | None:
    run = case.run
    if not run.learner.rule.mistakes_only or run.data.image_shape or not case.has_had(5):
        return None
    if run.settings.bias == "fixed":  # Then it may never get there.
        return None
    if not case.verdict(against_rest=True).separable:
        return None
    if not case.has_had(run.epochs) and case.accuracy_after(Remedy()) == 1:  # It will be in time.
        return None
    longer: list[dict[str, Any]] = [{"epochs": min(MAX_EPOCHS, n * run.epochs)} for n in (10, 100)]
    scaled = () if run.learner.is_scaled else case.working(standardise(run), at_least=1)
    return Finding(
        "These classes can be separated, so the perceptron will get there. It is slow because "
        "the gap between them is narrow for how far the points lie from the origin.",
        remedies=(*scaled, *case.working(*map(Remedy, longer), at_least=1)[:1]),
    )
