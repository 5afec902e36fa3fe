"""Name the reason why training is not working. It can take seconds: keep it off the GUI thread."""

from dataclasses import replace
from typing import Any

import numpy as np

from linclass_gui.learning.analysis import past_the_line
from linclass_gui.learning.analysis.case import Case, Evidence
from linclass_gui.learning.analysis.findings import (
    Finding,
    Remedy,
    can_standardise,
    lower_rate,
    standardise,
    symptoms,
)
from linclass_gui.learning.analysis.projections import discriminant_accuracy
from linclass_gui.learning.analysis.ranking import Ranking
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.training import suitable_rate
from linclass_gui.numerals import counted, percent, short
from linclass_gui.settings import MAX_EPOCHS

PATIENCE = 2  # epochs that a run gets before it is judged
DETAILS = Remedy(action="pane separability")
THRESHOLD = Remedy(action="pane threshold")
RANKS_WELL = 0.7  # area under the ROC curve
_NOT_THROUGH_ORIGIN = (
    "No {0} through the origin can separate the training points; those in purple rings "
    "conflict. There is no bias to move the {0} away."
)


def diagnose(run: Run, evidence: Evidence | None = None) -> Finding | None:
    """The likeliest cause of trouble at the run's present step, or None while all goes well."""
    if run.learner.obstacle or not run.learner.classifies:
        return None
    case = Case(run, evidence or Evidence(run.examples))
    found = _finding(case)
    if found and case.has_had(PATIENCE) and case.one_sided and THRESHOLD not in found.remedies:
        return replace(found, remedies=(*found.remedies[:1], THRESHOLD))
    return found


def _finding(case: Case) -> Finding | None:
    if found := _twins(case) or _distance_wrecks_softmax(case) or _own_limits(case):
        return found
    if not case.has_had(PATIENCE):
        return None
    if found := past_the_line.overfitting(case):
        return found
    if case.run.settings.hidden:  # A network may dawdle for a long time, and then take off.
        return _network_trouble(case)
    seen = symptoms(case.run, quick=True)
    if seen or case.is_struggling:
        found = _cause(case)
    found = found or past_the_line.next_thing_to_try(case)
    if seen and found:
        return replace(found, text=f"{found.text} {seen[0]}")
    return Finding(" ".join(seen)) if seen else found


def _network_trouble(case: Case) -> Finding | None:
    if not past_the_line.is_stuck(case):
        return past_the_line.next_thing_to_try(case)
    return (
        _penalty_too_strong(case)
        or _rate_fades(case)
        or past_the_line.idle_units(case)
        or _rate_too_high(case, 4)
        or _uneven_scales(case, 30)
        or past_the_line.poor_start(case)
        or past_the_line.too_few_units(case)
    )


def _cause(case: Case) -> Finding | None:
    # Where a quick fit does far better, the points are not to blame, and milder signs suffice.
    tolerance = 0.1 if _could_do_better(case) else 1.0
    return (
        _penalty_too_strong(case)
        or _rate_fades(case)
        or _uneven_scales(case, 30)
        or _rate_too_high(case, max(2, 8 * tolerance))
        or _uneven_scales(case, 30 * tolerance)
        or _threshold_hides_a_class(case)
        or _inseparable(case)
        or _cycle(case)
        or _slow_perceptron(case)
    )


def _could_do_better(case: Case) -> bool:
    run = case.run
    if run.learner.rule.mistakes_only or run.data.X.shape[1] > 50:
        return False
    X, y = run.data.X[case.rows], run.data.y[case.rows]
    return discriminant_accuracy(X, y) > case.accuracies[run.confidence] + 0.1


def _more_features(case: Case) -> tuple[Remedy, ...]:
    examples = case.evidence.examples
    if examples.table.X.shape[1] <= max(2, len(examples.features)):
        return ()
    return case.working(Remedy(action="all features"))


def _twins(case: Case) -> Finding | None:
    rows, segment = case.evidence.twins, case.run.segment
    # Measured data often has a few, and they do little harm. One just drawn is worth a word.
    if segment.lead not in rows.tolist() and len(rows) < 0.1 * len(segment.examples.training_rows):
        return None
    text = (
        f"{counted(len(rows), 'training point')} share a place with a point of another class. "
        "No model can get them all right."
    )
    seen = symptoms(case.run, quick=True) if case.has_had(PATIENCE) else []
    return Finding(" ".join([text, *seen[:1]]), remedies=_more_features(case), rows=rows[-12:])


def _distance_wrecks_softmax(case: Case) -> Finding | None:
    if not (case.run.steps and case.run.learner.rule.joint and case.run.confidence == "distance"):
        return None
    by_score, by_distance = case.accuracies.values()
    if by_score - by_distance < 0.05:
        return None
    where = " at threshold 0.5" if case.run.model.cut else ""
    return Finding(
        f"Distance drops the accuracy{where} from {percent(by_score)} to {percent(by_distance)}: "
        "softmax regression trains the scores, and scaling each w spoils them.",
        remedies=(*case.working(Remedy({"rule": "logistic"})), Remedy(action="distance")),
    )


def _own_limits(case: Case) -> Finding | None:
    """A finding on what this kind of learner cannot do, though another might."""
    run, learner = case.run, case.run.learner
    if not case.has_had(1) or not run.examples.training_counts.all():
        return None
    if learner.forgets():
        return Finding(_undoing(run), remedies=(lower_rate(run),))
    if run.settings.hidden or not learner.through_origin or case.accuracies[run.confidence] == 1:
        return None
    if "bias" not in learner.ignores:
        return _lacks_bias(case)
    changes = {"standardize": True, "bias": True, "epochs": max(50, run.epochs)}
    perceptron = Remedy({"rule": "perceptron"} | changes)
    verdict = case.verdict(through_origin=True)
    if verdict.separable is False:
        return Finding(
            _NOT_THROUGH_ORIGIN.format("line"),
            remedies=(*case.working(perceptron, at_least=0.8), DETAILS),
            rows=verdict.conflict,
        )
    if verdict.separable and (reason := learner.wrong_aim()):
        text = f"A line through the origin can separate these, but {reason}."
        return Finding(text, remedies=case.working(perceptron))
    return None


def _lacks_bias(case: Case) -> Finding | None:
    """The finding for planes whose bias is switched off, if one would help."""
    run = case.run
    if run.data.image_shape:  # Far too costly to start unasked.
        return None
    verdict = case.verdict(not run.learner.rule.joint, through_origin=True)
    if verdict.separable is not False:
        return None
    text = _NOT_THROUGH_ORIGIN.format(_plane_word(run))
    remedies = case.working(Remedy({"bias": True}), at_least=0.8)
    return Finding(text, remedies=remedies, rows=verdict.conflict) if remedies else None


def _penalty_too_strong(case: Case) -> Finding | None:
    for name in ("l2", "l1"):
        if not (penalty := vars(case.run.settings)[name]) or name in case.run.learner.ignores:
            continue
        text = (
            f"The {name.upper()} penalty {short(penalty)} is too strong: it shrinks the weights "
            "faster than the points can build them up."
        )
        if found := case.blame(text, Remedy({name: 0.0})):
            return found
    return None


def _rate_fades(case: Case) -> Finding | None:
    run, settings = case.run, case.run.settings
    if not settings.decay or run.rate > 0.1 * suitable_rate(run.examples, settings):
        return None
    return case.blame(
        f"The decay {short(settings.decay)} is too fast: the rate is already down to "
        f"{short(run.rate, 2)}, so the weights hardly move.",
        Remedy({"decay": 0.0}),
    )


def _uneven_scales(case: Case, ratio: float) -> Finding | None:
    run = case.run
    if not can_standardise(run):
        return None
    X = run.learner.expanded.data.X[case.rows].astype(float)
    sizes, spreads = np.sqrt(np.mean(X**2, axis=0)), X.std(axis=0)
    if not spreads.any():
        return None
    large, small = sizes.argmax(), np.where(spreads > 0, spreads, np.inf).argmin()
    if sizes[large] < ratio * spreads[small]:
        return None
    names = run.learner.expanded.data.feature_names
    return case.blame(
        f"The features' scales differ too widely: {names[large]} is about {short(sizes[large], 3)}"
        f", while {names[small]} varies by {short(spreads[small], 2)}. No one rate suits both.",
        standardise(run),
    )


def _rate_too_high(case: Case, ratio: float) -> Finding | None:
    run, settings = case.run, case.run.settings
    if run.learner.rule.mistakes_only:
        return None
    if run.rate < ratio * suitable_rate(run.examples, settings) * settings.batch_size:
        return None
    return case.blame(_undoing(run), lower_rate(run))


def _undoing(run: Run) -> str:
    return (
        f"The rate {short(run.settings.lr)} is so high that each sample undoes what the last "
        "one taught, so the line never settles."
    )


def _threshold_hides_a_class(case: Case) -> Finding | None:
    tally = case.one_sided
    if tally is None or tally.accuracy is None or not Ranking.of(tally).area >= RANKS_WELL:
        return None
    return Finding(
        f"The accuracy is {percent(tally.accuracy)}, but no point's probability crosses the "
        f"threshold of {short(case.run.threshold, 9)}.",
        remedies=(THRESHOLD,),
    )


def _inseparable(case: Case) -> Finding | None:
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
    other = "the rest" if verdict.second is None else run.data.class_names[verdict.second]
    ending = " The weights go round in a cycle." if _cycle_length(run) else ""
    remedies = case.working(*(Remedy({"rule": name}) for name in other_rules), at_least=0.8)
    remedies = (*remedies, *_more_features(case)) or past_the_line.ways_to_curve(case)
    remedies, rows = (*remedies, DETAILS)[:2], verdict.conflict
    parted = f"{run.data.class_names[verdict.first]} from {other} in the training rows"
    if run.settings.expand:  # The proof lies in a space that the plot does not show.
        text = f"Even with these extra features, no {_plane_word(run)} can separate {parted}."
        return Finding(text + ending, remedies=remedies)
    is_first = run.data.y[rows] == verdict.first
    return Finding(
        f"No {_plane_word(run)} can separate {parted}: each purple line joins points of one "
        f"class, and the joins meet.{ending}",
        remedies=remedies,
        rows=rows,
        joins=(rows[is_first], rows[~is_first]),
    )


def _plane_word(run: Run) -> str:
    return "line" if len(run.learner.seen_names) == 2 else "hyperplane"


def _cycle(case: Case) -> Finding | None:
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


def _slow_perceptron(case: Case) -> Finding | None:
    run = case.run
    if not run.learner.rule.mistakes_only or run.data.image_shape or not case.has_had(5):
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
