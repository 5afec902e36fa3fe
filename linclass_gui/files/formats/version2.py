"""Read format 2, which adds compared runs and some settings to format 1."""

from dataclasses import replace

from linclass_gui.base.settings import SETTING_NAMES, Settings, one_of, whole_number
from linclass_gui.files.archive import ArchiveReader
from linclass_gui.files.formats import version1
from linclass_gui.files.formats.parts import Values, read_runs
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import MOST_RUNS, Experiment


def read(reader: ArchiveReader) -> tuple[Experiment, View]:
    document = reader.document
    others = document["others"]
    whole_number("number of runs", len(others) + 1, 1, MOST_RUNS)
    focus = whole_number("run in focus", document["focus"], 0, len(others))
    saved = [*others[:focus], document, *others[focus:]]
    runs = read_runs(reader, [(values, _whole_run(values)) for values in saved], settings_of)
    varied = one_of("setting", document["varied"], ["", *SETTING_NAMES])
    experiment = Experiment(runs, focus, varied)
    if not experiment.shares_points:
        raise ValueError("its runs do not share their points")
    return experiment, View.from_values(document["view"], experiment.run)


def _whole_run(values: Values) -> Settings:
    return Settings(
        epochs=values["epochs"], confidence=values["confidence"], threshold=values["threshold"]
    )


def settings_of(values: Values) -> Settings:
    return replace(
        version1.settings_of(values),
        l1=values["l1"],
        decay=values["decay"],
        bias=values["bias"],
        threshold=values["threshold"],
        split_seed=values["split_seed"],
        expand=values.get("expand", ()),
        hidden=values.get("hidden", ()),
        activation=values.get("activation", "tanh"),
    )
