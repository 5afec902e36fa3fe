"""What the settings that can be varied are called, and the names of compared runs."""

from collections.abc import Collection
from typing import Any

from linclass_gui.analysis.varying import typed
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import ORDERS, SETTINGS, Settings
from linclass_gui.base.start import STARTS, GivenStart
from linclass_gui.core.learner import choices_of
from linclass_gui.core.rules import find_rule
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run

SHAPES = ("expand", "hidden")  # Each of their values brings a rate and epochs of its own.
_NAMED = [name for name in SETTINGS if name not in ("split_seed", "hide_test")]
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 10: "ten"}


def in_words(count: int) -> str:
    return _COUNTS.get(count, f"{count:,}")


def variables_of(run: Run, also: str = "") -> dict[str, str]:
    """The titles of the settings that make a difference to this run, and that of `also`."""
    unused = {*run.learner.unused_settings, "hide_test", "target_offsets", "split_seed"}
    names = [name for name in SETTINGS if name not in unused and len(choices_of(name)) != 1]
    return {name: SETTINGS[name].title for name in [*names, also] if name}


def values_to_compare(name: str) -> tuple[Any, ...]:
    return SETTINGS[name].to_compare or tuple(choices_of(name))


def value_name(name: str, value: Any) -> str:
    """A setting's value as it is written on an axis."""
    if name == "rule":
        return find_rule(value).name
    if name == "optimizer":
        return choices_of(name)[value]
    if isinstance(value, bool):
        return SETTINGS[name].run_name.split("|")[0 if value else 1]
    if isinstance(value, GivenStart):
        return str(value)
    if value == "fixed":
        return f"a fixed {name}"
    if name in SHAPES:
        return typed([value])
    if isinstance(value, tuple):
        return ", ".join(map(short, value))
    return (
        (ORDERS | STARTS).get(value, value).lower() if isinstance(value, str) else short(value, 10)
    )


def setting_name(name: str, value: Any) -> str:
    """A setting with its value, such as "rate 0.1"."""
    label = SETTINGS[name].run_name or f"{SETTINGS[name].title} {{}}"
    return label.format(value_name(name, value)) if "{}" in label else value_name(name, value)


def brought_along(old: Settings, new: Settings, named: Collection[str]) -> str:
    """The settings that have changed without being `named`, in words."""
    changed = [name for name in _NAMED if name in new.differences(old) and name not in named]
    words = {name: setting_name(name, vars(new)[name]) for name in changed}
    if "rule" in words:
        words["rule"] = f"the {words['rule']} rule"
    return ", ".join(words.values())


def news_of_a_shape(old: Settings, new: Settings, named: Collection[str]) -> str:
    """What a new shape has changed, and any penalty that is left over from the old one."""
    brought = brought_along(old, new, named)
    kept = [name for name in ("l2", "l1") if vars(new)[name] and name not in named]
    sentences = [f"Set to suit the new model: {brought}."] if brought else []
    sentences += [f"{setting_name(name, vars(new)[name])} still applies." for name in kept]
    return " ".join(sentences)


def run_names(experiment: Experiment) -> list[str]:
    """Each run is named by the settings in which the runs differ."""
    settings = [vars(run.settings) for run in experiment.runs]
    differing = [name for name in _NAMED if len({each[name] for each in settings}) > 1]
    if experiment.varied == "split_seed":
        differing.append("split_seed")
    if experiment.varied in SHAPES:  # The sentence above the runs speaks for the rest.
        differing = [name for name in differing if name in (experiment.varied, "rule")]
    differing.sort(key=lambda name: name not in ("rule", "optimizer"))  # Each may bring a rate.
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
    runs = experiment.runs
    has_order = varied not in ("order", "seed", "test_share", "validation_share")
    has_order &= not all(run.is_full_batch for run in runs)
    same = "The same points" + " in the same order" * has_order
    learner, *others = {_learner_name(run, varied) for run in experiment.runs}
    same = same if others else f"{learner}: {same.lower()}"
    suited = ", each at its own rate and epochs" if varied in SHAPES else ""
    if varied == "optimizer":
        shared = ["lr"] * (len({run.settings.lr for run in runs}) == 1) + ["momentum"]
        suited = " at " + " and ".join(setting_name(n, vars(runs[0].settings)[n]) for n in shared)
    plural = SETTINGS[varied].plural or f"{SETTINGS[varied].title}s"
    return f"{same}, with {count} {plural}{suited}."
