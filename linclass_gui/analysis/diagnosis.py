"""Name the reason why training is not working. It can take seconds: keep it off the GUI thread."""

from dataclasses import replace

import numpy as np

from linclass_gui.analysis import limits, nonlinear
from linclass_gui.analysis.evidence import GOOD_ENOUGH, PATIENCE, Case, Evidence
from linclass_gui.analysis.findings import (
    Finding,
    Remedy,
    can_standardise,
    lower_rate,
    rate_too_high_text,
    standardise,
    symptoms,
)
from linclass_gui.analysis.projections import discriminant_accuracy
from linclass_gui.analysis.ranking import Ranking
from linclass_gui.base.numerals import percent, short
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.runs.preparing import suitable_rate
from linclass_gui.runs.run import Run

THRESHOLD = Remedy(action="pane threshold")
BALANCE = Remedy({"class_weight": "balanced"})
RANKS_WELL = 0.7  # area under the ROC curve


def diagnose(
    run: Run, evidence: Evidence | None = None, progress: Progress = unwatched
) -> Finding | None:
    """The likeliest cause of trouble at the run's present step, or None while all goes well."""
    if run.learner.reason_disabled or not run.learner.classifies:
        return None
    if found := nonlinear.symmetry(run):
        return found
    case = Case(run, evidence or Evidence(run.examples), progress)
    found = _finding(case)
    if found and case.has_had(PATIENCE) and case.one_sided and THRESHOLD not in found.remedies:
        found = replace(found, remedies=(*found.remedies[:1], THRESHOLD))
    if found and _balancing_helps(case):
        tried = [remedy for remedy in found.remedies if remedy.settings][:1]
        found = replace(found, remedies=(*tried, BALANCE, *found.remedies[-1:])[:2])
    if found and found.tone == "warning":
        return found
    # The test rows may change what is said, but never what is offered.
    report = nonlinear.rising_test_loss(case) or nonlinear.overfitting_mended(case)
    return replace(report, remedies=found.remedies if found else ()) if report else found


def _finding(case: Case) -> Finding | None:
    if found := limits.twins(case) or _distance_wrecks_softmax(case) or limits.own_limits(case):
        return found
    if not case.has_had(PATIENCE):
        return None
    if case.run.settings.is_given_problem:  # Its settings are not the student's to improve.
        return None if case.run.settings.hidden else limits.inseparable(case) or limits.cycle(case)
    if found := nonlinear.overfitting(case):
        return found
    if case.run.settings.hidden:  # A network may dawdle for a long time, and then take off.
        return _network_trouble(case)
    seen = symptoms(case.run, quick=True)
    if seen or case.is_struggling:
        found = _cause(case)
    found = found or nonlinear.next_thing_to_try(case)
    if seen and found:
        return replace(found, text=f"{found.text} {seen[0]}")
    return Finding(" ".join(seen)) if seen else found


def _balancing_helps(case: Case) -> bool:
    """Whether a rare class is never predicted, and would be with balanced class weights."""
    run, counts = case.run, case.run.examples.training_counts
    can_balance = "class_weight" not in run.learner.unused_settings
    if not (can_balance and run.settings.class_weight == "none" and case.has_had(PATIENCE)):
        return False
    rare = np.flatnonzero((counts > 0) & (2 * counts < counts.max()))
    if not len(rare) or np.isin(rare, run.model.predict(run.data.X[case.rows])).all():
        return False
    return case.predicts_every_class(BALANCE)


def _network_trouble(case: Case) -> Finding | None:
    if not nonlinear.is_stuck(case):
        return nonlinear.next_thing_to_try(case)
    return (
        _penalty_too_strong(case)
        or _rate_fades(case)
        or nonlinear.idle_units(case)
        or _rate_too_high(case, 4)
        or _uneven_scales(case, 30)
        or nonlinear.poor_start(case)
        or nonlinear.too_few_units(case)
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
        or limits.inseparable(case)
        or limits.cycle(case)
        or limits.slow_perceptron(case)
    )


def _could_do_better(case: Case) -> bool:
    run = case.run
    if run.learner.rule.mistakes_only or run.data.X.shape[1] > 50:
        return False
    X, y = run.data.X[case.rows], run.data.y[case.rows]
    return discriminant_accuracy(X, y) > case.accuracies[run.confidence] + 0.1


def _distance_wrecks_softmax(case: Case) -> Finding | None:
    if not (case.run.steps and case.run.learner.rule.joint and case.run.confidence == "distance"):
        return None
    by_score, by_distance = case.accuracies.values()
    if by_score - by_distance < 0.05:
        return None
    where = " at threshold 0.5" if case.run.model.logit_threshold else ""
    return Finding(
        f"Distance drops the accuracy{where} from {percent(by_score)} to {percent(by_distance)}: "
        "this rule trains the scores together, and scaling each one spoils them.",
        remedies=(*case.working(Remedy({"rule": "logistic"})), Remedy(action="distance")),
    )


def _penalty_too_strong(case: Case) -> Finding | None:
    for name in ("l2", "l1"):
        if not (penalty := case.run.learner.chosen(name)):
            continue
        text = (
            f"The {name.upper()} penalty {short(penalty)} is too strong: it shrinks the weights "
            "faster than the points can build them up."
        )
        if found := case.blame(text, Remedy({name: 0.0})):
            # Less penalty always fits the training rows better, so held-back rows must agree.
            run, loss = case.run, case.validation_loss_with
            can_tell = len(run.examples.validation_rows) or not run.settings.is_linear
            return None if can_tell and loss() < loss(**{name: 0.0}) else found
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
    sizes, deviations = np.sqrt(np.mean(X**2, axis=0)), X.std(axis=0)
    if not deviations.any():
        return None
    large, small = sizes.argmax(), np.where(deviations > 0, deviations, np.inf).argmin()
    if sizes[large] < ratio * deviations[small]:
        return None
    names = run.learner.expanded.data.feature_names
    return case.blame(
        f"The features' scales differ too widely: {names[large]} is about {short(sizes[large], 3)}"
        f", while {names[small]} varies by {short(deviations[small], 2)}. No one rate suits both.",
        standardise(run),
    )


def _rate_too_high(case: Case, ratio: float) -> Finding | None:
    run, settings = case.run, case.run.settings
    if run.learner.rule.mistakes_only:
        return None
    if run.rate < ratio * suitable_rate(run.examples, settings) * settings.batch_size:
        return None
    return case.blame(rate_too_high_text(run), lower_rate(run))


def _threshold_hides_a_class(case: Case) -> Finding | None:
    predictions = case.one_sided
    if predictions is None or predictions.accuracy is None:
        return None
    if not Ranking.of(predictions).area >= RANKS_WELL:
        return None
    needs_a_curve = predictions.accuracy < GOOD_ENOUGH and nonlinear.ways_to_curve(case)
    if needs_a_curve and case.verdict().separable is False:  # No threshold would do as well.
        return None
    return Finding(
        f"The accuracy is {percent(predictions.accuracy)}, but no point's probability crosses the "
        f"threshold of {short(case.run.threshold, 9)}.",
        remedies=(THRESHOLD,),
    )
