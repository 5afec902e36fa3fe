"""What the settings that can be varied are called, and the names of compared runs."""

from collections.abc import Collection
from typing import Any, NamedTuple

from linclass_gui.analysis.varying import SHAPES, typed
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import CONFIDENCES, ORDERS, STARTS, Settings
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.core.rules import find_rule
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run


class Variable(NamedTuple):
    title: str
    plural: str
    label: str  # of one run, with {} for the value; or for a switch, "on|off"
    usual: tuple[Any, ...] = ()  # values worth comparing, unless they depend on the run


VARIABLES = {
    "lr": Variable("learning rate", "learning rates", "rate {}"),
    "rule": Variable("rule", "rules", "{}", ("perceptron", "hinge", "logistic")),
    "expand": Variable(
        "extra features", "sets of features", "extra: {}", ((), ("product",), ("radius",))
    ),
    "hidden": Variable(
        "hidden units", "numbers of hidden units", "hidden units: {}", ((), (2,), (8,))
    ),
    "activation": Variable("activation", "activations", "{}", tuple(ACTIVATIONS)),
    "batch_size": Variable("batch size", "batch sizes", "batches of {}", (1, 8, 64)),
    "epochs": Variable("epochs", "numbers of epochs", "{} epochs", (1, 5, 25)),
    "l2": Variable("L2 penalty", "L2 penalties", "L2 {}", (0.0, 0.01, 0.3)),
    "l1": Variable("L1 penalty", "L1 penalties", "L1 {}", (0.0, 0.01, 0.1)),
    "decay": Variable("decay of the rate", "decays", "decay {}", (0.0, 0.25, 0.5)),
    "standardize": Variable("standardising", "scalings", "standardised|not scaled", (True, False)),
    "bias": Variable("bias", "kinds of line", "with a bias|no bias", (True, False)),
    "order": Variable("order", "orders", "{}", tuple(ORDERS)),
    "start": Variable("start", "starts", "{}", tuple(STARTS)),
    "seed": Variable("seed", "seeds", "seed {}", (0, 1, 2)),
    "test_share": Variable("test share", "test shares", "test share {}", (0.2, 0.5, 0.9)),
    "confidence": Variable("confidence", "kinds of confidence", "by {}", tuple(CONFIDENCES)),
    "threshold": Variable("threshold", "thresholds", "threshold {}", (0.1, 0.5, 0.9)),
    "slope": Variable("first m", "first slopes", "first m {}", (0.0, 1.0, 5.0)),
}
_OTHER = Variable("setting", "settings", "offsets {}")
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 10: "ten"}


def in_words(count: int) -> str:
    return _COUNTS.get(count, f"{count:,}")


def variables_of(run: Run, also: str = "") -> dict[str, str]:
    """The titles of the settings that make a difference to this run, and that of `also`."""
    unused = run.unused_settings
    if len(run.data.class_names) != 2:
        unused |= {"threshold"}
    titles = {name: each.title for name, each in VARIABLES.items() if name not in unused}
    return titles | ({also: VARIABLES.get(also, _OTHER).title} if also else {})


def value_name(name: str, value: Any) -> str:
    """A setting's value as it is written on an axis."""
    if name == "rule":
        return find_rule(value).name
    if isinstance(value, bool):
        return VARIABLES[name].label.split("|")[0 if value else 1]
    if name in SHAPES:
        return typed([value])
    if isinstance(value, tuple):
        return ", ".join(map(short, value))
    return (
        (ORDERS | STARTS).get(value, value).lower() if isinstance(value, str) else short(value, 10)
    )


def setting_name(name: str, value: Any) -> str:
    """A setting with its value, such as "rate 0.1"."""
    label = VARIABLES.get(name, _OTHER).label
    return label.format(value_name(name, value)) if "{}" in label else value_name(name, value)


def brought_along(old: Settings, new: Settings, named: Collection[str]) -> str:
    """The settings that have changed without being `named`, in words."""
    changed = [
        name for name in VARIABLES if vars(old)[name] != vars(new)[name] and name not in named
    ]
    words = {name: setting_name(name, vars(new)[name]) for name in changed}
    if "rule" in words:
        words["rule"] = f"the {words['rule']} rule"
    return ", ".join(words.values())


def news_of_a_shape(old: Settings, new: Settings, named: Collection[str]) -> str:
    """What a new shape has changed, and any penalty that is left over from the old one."""
    brought = brought_along(old, new, named)
    kept = [name for name in ("l2", "l1") if vars(new)[name] and name not in named]
    sentences = [f"Set to suit it: {brought}."] if brought else []
    sentences += [f"{setting_name(name, vars(new)[name])} still applies." for name in kept]
    return " ".join(sentences)


def run_names(experiment: Experiment) -> list[str]:
    """Each run is named by the settings in which the runs differ."""
    settings = [vars(run.settings) for run in experiment.runs]
    names = [*VARIABLES, "target_offsets"]
    differing = [name for name in names if len({each[name] for each in settings}) > 1]
    if experiment.varied in SHAPES:  # The sentence above the runs speaks for the rest.
        differing = [name for name in differing if name in (experiment.varied, "rule")]
    differing.sort(key=lambda name: name != "rule")  # Each rule may bring a rate of its own.
    titles = [", ".join(setting_name(name, each[name]) for name in differing) for each in settings]
    if experiment.varied:
        return titles
    return [
        *(f"pinned: {title}".removesuffix(": ") for title in titles[:-1]),
        titles[-1] or "yours",
    ]


def _learner_name(run: Run, varied: str) -> str:
    """The rule, and whatever comes before it other than the `varied` setting."""
    settings, inputs = run.settings, []
    if settings.expand and varied != "expand":
        inputs.append(f"extra features ({', '.join(settings.expand)})")
    if settings.hidden and varied != "hidden":
        units = "unit" if settings.hidden == (1,) else "units"
        inputs.append(f"{' + '.join(map(str, settings.hidden))} hidden {units}")
    title = run.learner.rule.title
    return f"{title} on {' and '.join(inputs)}" if inputs else title


def comparison_sentence(experiment: Experiment) -> str:
    varied, count = experiment.varied, in_words(len(experiment.runs))
    if not varied:
        return "The same points, with the pinned settings and with yours."
    same = (
        "The same points"
        if varied in ("order", "seed", "test_share")
        else "The same points in the same order"
    )
    learner, *others = {_learner_name(run, varied) for run in experiment.runs}
    same = same if others else f"{learner}: {same.lower()}"
    suited = ", each at its own rate and epochs" if varied in SHAPES else ""
    return f"{same}, with {count} {VARIABLES.get(varied, _OTHER).plural}{suited}."
