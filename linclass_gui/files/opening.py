"""Any source, as a run and a view that a window can show."""

from pathlib import Path
from typing import Any, NamedTuple

from linclass_gui.analysis.slices import opening_axes, typical_values
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.downloads import check_agreed
from linclass_gui.data.sources import built_in_name, is_table, load
from linclass_gui.files.saved_run import is_saved_run, read_experiment
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.preparing import check_obeyed, prepare, settings_asked_for
from linclass_gui.runs.run import Run


class Opened(NamedTuple):
    """One run or several compared ones, and how they are looked at."""

    experiment: Experiment
    view: View
    path: Path | None = None  # of a saved run, to which Save writes again

    @classmethod
    def of(cls, run: Run, view: View | None = None) -> "Opened":
        return cls(Experiment.of(run), view or View.suited_to(run))

    @classmethod
    def saved_in(cls, path: Path, progress: Progress = unwatched) -> "Opened":
        return cls(*read_experiment(path, progress), path)


class TableRequest(NamedTuple):
    """A table for the user to look over before it is opened."""

    source: Path | str  # a file, or pasted text
    encoding: str | None = None
    sheet: str | None = None
    options: dict[str, Any] | None = None  # for training
    header_row: int | None = None  # the header's line, from 1, or 0 if there is none
    features: str | None = None
    classes: str | None = None
    missing: str | None = None
    held_out: dict[str, Path] | None = None  # the files of validation and test rows


def open_source(source: str | Path, progress: Progress, agreed: str = "") -> Opened | TableRequest:
    """Open a source. Any download but that of the set `agreed` raises NeedsDownloadError."""
    if agreed and agreed != source:
        load(agreed, progress=progress)
    check_agreed(built_in_name(source), agreed)
    if is_saved_run(source):
        return Opened.saved_in(Path(source), progress)
    if is_table(source):
        return TableRequest(Path(source))
    return open_data(load(source, progress=progress), {})


def open_data(data: Dataset, options: dict[str, Any], all_features: bool = False) -> Opened:
    """A run at step 0, which trains on the two plotted features unless `all_features`."""
    all_features = all_features or bool(data.image_shape)
    run = prepare(Examples.of(data) if all_features else plotted_examples(data, options), options)
    check_obeyed(options, run.learner)
    # These are worked out here, so that the window need not wait for them.
    _ = run.learner.scaling, typical_values(run.examples)
    return Opened.of(run)


def plotted_examples(data: Dataset, options: dict[str, Any]) -> Examples:
    """The two features to plot first, judged by the rows that `options` leave for training."""
    keys = "test_share", "validation_share", "seed", "split_seed"
    named = {
        key: value
        for key, value in settings_asked_for(options, data.suggested).items()
        if key in keys
    }
    settings = data.suggested.changed(**named)
    axes = opening_axes(Examples.of(data.split(*settings.split)))
    return Examples(data, tuple(dict.fromkeys(axes)))
