"""Choose the settings that suit some points, and check that a run can obey its options."""

from typing import Any

import numpy as np

from linclass_gui.base.checks import OnOff
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import round_number
from linclass_gui.base.settings import SETTINGS, SHAPE, Settings, checked_threshold
from linclass_gui.base.start import GivenStart
from linclass_gui.core.examples import Examples
from linclass_gui.core.features import Expansion
from linclass_gui.core.first_model import reason_start_does_not_fit
from linclass_gui.core.learner import Learner
from linclass_gui.core.rules import LOGISTIC, SOFTMAX, Rule, find_rule, is_listed
from linclass_gui.core.slope import learner_for
from linclass_gui.data.edits import has_edited_split
from linclass_gui.runs.run import Run

FEWEST_SAMPLES, MOST_SAMPLES = 6_400, 160_000  # that a model with a curved boundary trains on


def prepare(examples: Examples, options: dict[str, Any], base: Settings | None = None) -> Run:
    """A run at step 0, with the `options` that are not None laid over the suggested settings."""
    base = base or examples.table.suggested
    settings = changed_settings(examples, base, settings_asked_for(options, base))
    return Run.begin(examples, settings)


def by_hand(settings: Settings) -> dict[str, Any]:
    """The changes after which each step can be worked out on paper. Given weights stay."""
    changes = {"standardize": False, "order": "listed", "lr": 1.0}
    changes |= {"test_share": 0.0, "validation_share": 0.0}
    return changes if isinstance(settings.start, GivenStart) else changes | {"start": "auto"}


def settings_asked_for(options: dict[str, Any], base: Settings) -> dict[str, Any]:
    """The settings that `options` ask for, with those that `by_hand` or a given start stand for."""
    named = {name: value for name, value in options.items() if value is not None}
    is_by_hand = OnOff().check("option by_hand", named.pop("by_hand", False))
    implied = by_hand(base) if is_by_hand else {}
    if "start" in named:
        start = named["start"] = SETTINGS["start"].kind.check("start", named["start"])
        if isinstance(start, GivenStart):
            implied |= {"hidden": start.hidden} | (
                {"activation": start.activation} if start.activation else {}
            )
    return implied | named


def check_trainable(learner: Learner) -> None:
    if learner.reason_disabled:
        raise LinclassError(learner.reason_disabled)
    offsets, classes = len(learner.settings.target_offsets), len(learner.data.class_names)
    if learner.rule.learns_slope and offsets not in (0, classes):
        raise LinclassError(f"Give one target offset for each class: {classes}, not {offsets}.")


def check_obeyed(options: dict[str, Any], *learners: Learner) -> None:
    """Refuse an option that would make no difference to any of the `learners`."""
    for name, value in options.items():
        reasons = [learner.unused_settings.get(name) for learner in learners]
        if value is None or not all(reasons):
            continue
        setting = SETTINGS[name]
        if setting.kind.check(setting.title, value) != setting.off:
            raise LinclassError(f"“{name}” cannot apply here. {reasons[0]} Leave it out.")


def changed_settings(examples: Examples, old: Settings, changes: dict[str, Any]) -> Settings:
    """Apply `changes`. A new rule, optimiser or shape brings what suits it, unless named."""
    settings = _with_changes(examples, old, changes)
    is_the_datasets = "start" not in changes and settings.start == examples.table.suggested.start
    if is_the_datasets and isinstance(settings.start, GivenStart):  # Nobody asked for it.
        fits = not reason_start_does_not_fit(learner_for(examples, settings))
        return settings if fits else settings.changed(start="auto")
    return settings


def _with_changes(examples: Examples, old: Settings, changes: dict[str, Any]) -> Settings:
    keeps_share = changes.get("test_share", old.test_share) == old.test_share
    if "seed" in changes and keeps_share and has_edited_split(examples.table):
        changes = keeping_split(old, changes) | changes
    if "threshold" in changes:
        checked_threshold(changes["threshold"], len(examples.table_classes))
    if (new := old.changed(**changes)).shape != old.shape:
        return _reshaped(examples, old, new, changes)
    rule = find_rule(changes.get("rule", old.rule))
    changes = changes | {"rule": rule.name if is_listed(rule) else rule}
    settings = old.changed(**changes)
    if (settings.rule, settings.optimizer) == (old.rule, old.optimizer):
        return settings
    settings = settings.changed(confidence=_confidence_for(rule, examples, old))
    rate = old.lr if old.is_given_problem else suitable_rate(examples, settings)
    return settings.changed(lr=rate).changed(**changes)


def _reshaped(examples: Examples, old: Settings, new: Settings, named: dict[str, Any]) -> Settings:
    """The `new` settings, with what suits their shape, except for those that are `named`.

    The rate and the epochs always follow the shape. A rule or a scaling that was chosen stays.
    """
    before, after = _suited_to_shape(examples, old), _suited_to_shape(examples, new)
    implied = {name: after[name] for name in after if vars(old)[name] == before[name]}
    if find_rule(old.rule).learns_slope:  # It cannot take the new shape.
        implied["rule"] = after["rule"]
    rule = find_rule((implied | named).get("rule", old.rule))
    implied |= {"epochs": after["epochs"], "confidence": _confidence_for(rule, examples, old)}
    settings = old.changed(**implied | named | {"rule": rule.name if is_listed(rule) else rule})
    learner_for(examples, settings)  # which refuses a shape that is too large
    return settings if "lr" in named else settings.changed(lr=suitable_rate(examples, settings))


def _confidence_for(rule: Rule, examples: Examples, old: Settings) -> str:
    """The confidence that a new rule brings. Scores that train together must compete as such."""
    if rule.joint:
        return "score"
    suggested = examples.table.suggested
    return suggested.confidence if rule.name == suggested.rule else old.confidence


def _suited_to_shape(examples: Examples, settings: Settings) -> dict[str, Any]:
    """The rule, scaling and epochs that suit the shape of these `settings`."""
    suggested = examples.table.suggested
    if settings.shape == suggested.shape:
        return {name: vars(suggested)[name] for name in ("rule", "standardize", "epochs")}
    # The more ways a boundary has to bend, the longer it takes: 4 units get 10,000 samples.
    size = sum(settings.hidden) or Expansion(len(examples.features), settings.expand).width
    samples = min(max(10_000 * (size / 4) ** 2, FEWEST_SAMPLES), MOST_SAMPLES)
    rows = int(np.count_nonzero(~examples.table.split(*suggested.split).is_held_out))
    epochs = round_number(min(max(samples / max(1, rows), 10), 1000))
    rule = find_rule(suggested.rule)
    if not rule.probabilities:
        rule = LOGISTIC if len(examples.table_classes) <= 2 else SOFTMAX
    return {"rule": rule.name, "standardize": True, "epochs": int(epochs)}


def usual_for(examples: Examples, settings: Settings, rule: Any) -> Settings:
    """What these points suggest for a `rule`, with the shape of the `settings`."""
    kept = {name: vars(settings)[name] for name in SHAPE}
    return changed_settings(examples, examples.table.suggested, kept | {"rule": rule})


def keeping_split(old: Settings, changes: dict[str, Any]) -> dict[str, Any]:
    """The `changes`, made so that a new seed among them does not also draw new test rows."""
    return changes | {"split_seed": old.split[1]} if "seed" in changes else changes


def suitable_rate(examples: Examples, settings: Settings) -> float:
    """A learning rate at which the rule of `settings` should do well on these points."""
    examples = examples.split(*settings.split)  # The test rows have no say.
    learner = learner_for(examples, settings)
    suggested, optimizer = examples.table.suggested, learner.optimizer
    if optimizer.own_rates:
        return optimizer.own_rates[2 if examples.data.image_shape else bool(settings.hidden)]
    if optimizer.share_of_rate != 1:
        plain = suitable_rate(examples, settings.changed(optimizer="sgd"))
        return round_number(plain * optimizer.share_of_rate)
    alike = ("rule", "standardize", "bias", "shape")
    if all(getattr(settings, name) == getattr(suggested, name) for name in alike):
        return suggested.lr
    rate, suggested_rule = learner.rule.lr, find_rule(suggested.rule)
    if not len(examples.training_rows) or not is_listed(learner.rule):  # Its maker knows best.
        return rate
    # Data that needs care needs it of any rule.
    if not suggested_rule.learns_slope and settings.shape == suggested.shape:
        rate *= min(1.0, suggested.lr / suggested_rule.lr)
    return learner.rule.lr if learner.rule.learns_slope else _stable_rate(learner, rate)


def _stable_rate(learner: Learner, usual: float) -> float:
    """The `usual` rate, lowered if these points need that.

    A step moves its sample's score by rate · error · (‖x‖² + 1), and must not move it too far.
    """
    rows, rule = learner.examples.training_rows, learner.rule
    x = learner.inputs(rows[:: len(rows) // 1000 + 1])
    squared_norms = np.einsum("ij,ij->i", x, x) + 1
    if hidden := learner.settings.hidden:
        room = 0.05 if rule.unbounded else 0.45  # Much more, and the spirals never settle.
        rate = min(usual, room / max(squared_norms.mean(), sum(hidden)))
        return round_number(rate / learner.activation.steepest)
    if rule.unbounded:
        return round_number(min(usual, 0.2 / squared_norms.mean(), 1 / squared_norms.max()))
    return round_number(usual if rule.mistakes_only else min(usual, 5 / squared_norms.mean()))
