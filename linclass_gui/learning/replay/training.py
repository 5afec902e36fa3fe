"""Choose settings for a dataset, and train on it."""

from typing import Any

from linclass_gui.errors import LinclassError
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.learners import learner_for
from linclass_gui.learning.metrics import measure
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.rules import find_rule, is_listed
from linclass_gui.progress import Progress, unwatched
from linclass_gui.settings import Settings, checked_threshold


def train_to(run: Run, step: int, progress: Progress = unwatched) -> Run:
    """Train `run` as far as `step`, and give it at that step."""
    for done in range(run.reached + 2**16, step, 2**16):
        progress(done / step)
        run.at(done).model_at(done)
    run = run.at(step)
    run.model_at(step)
    return run


def train_unmeasured(run: Run) -> Run:
    """Train a new `run` to its last epoch. Its curve is measured only if it is asked for."""
    if not is_listed(run.learner.rule):  # A faulty loss is reported now, not when it is drawn.
        measure(run.learner, run.model, run.examples.training_rows)
    run.history.put_off_curve(run.segment, run.planned_steps)
    return train_to(run, run.planned_steps)


def prepare(examples: Examples, options: dict[str, Any], base: Settings | None = None) -> Run:
    """A run at step 0, with the `options` that are not None laid over the suggested settings."""
    options = {name: value for name, value in options.items() if value is not None}
    return Run.begin(
        examples, changed_settings(examples, base or examples.table.suggested, options)
    )


def check_trainable(run: Run) -> None:
    if run.learner.obstacle:
        raise LinclassError(run.learner.obstacle)
    run.learner.check_settings()


def changed_settings(examples: Examples, old: Settings, changes: dict[str, Any]) -> Settings:
    """Apply `changes`. A new rule brings a rate and confidence that suit it, unless named."""
    if "threshold" in changes:
        checked_threshold(changes["threshold"], len(examples.table_classes))
    rule = find_rule(changes.get("rule", old.rule))
    changes = changes | {"rule": rule.name if is_listed(rule) else rule}
    settings, suggested = old.changed(**changes), examples.table.suggested
    if settings.rule == old.rule:
        return settings
    confidence = suggested.confidence if settings.rule == suggested.rule else settings.confidence
    settings = settings.changed(confidence="score" if rule.joint else confidence)
    return settings.changed(lr=suitable_rate(examples, settings)).changed(**changes)


def keeping_split(old: Settings, changes: dict[str, Any]) -> dict[str, Any]:
    """The `changes`, made so that a new seed among them does not also draw new test rows."""
    return changes | {"split_seed": old.split[1]} if "seed" in changes else changes


def suitable_rate(examples: Examples, settings: Settings) -> float:
    """A learning rate at which the rule of `settings` should do well on these points."""
    suggested, learner = examples.table.suggested, learner_for(examples, settings)
    if all(vars(settings)[n] == vars(suggested)[n] for n in ("rule", "standardize", "bias")):
        return suggested.lr
    rate, suggested_rule = learner.rule.lr, find_rule(suggested.rule)
    if not len(examples.training_rows) or not is_listed(learner.rule):  # Its maker knows best.
        return rate
    if suggested_rule.learner == learner.rule.learner:  # Data that needs care needs it of any rule.
        rate *= min(1.0, suggested.lr / suggested_rule.lr)
    return learner.suitable_rate(rate)
