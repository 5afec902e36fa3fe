"""From a command's arguments to its data and its run, and checks of where it will write."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from linclass_gui.api import launch
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import check_not_input
from linclass_gui.base.progress import unwatched
from linclass_gui.base.settings import SETTING_NAMES
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.downloads import DOWNLOADS, cache_folder, is_cached
from linclass_gui.data.sources import built_in_name, load
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.opening import Opened, open_data
from linclass_gui.files.saved_run import is_saved_run
from linclass_gui.runs.training import prepare


def check_figure(source: str, out: Path) -> None:
    launch.check_figure_name(out)
    check_outputs(source, out)


def check_outputs(source: str, *outputs: FilePath | None, may_replace: Path | None = None) -> None:
    """Refuse, before any training, to write over an input or to write one file twice."""
    named = [(output, os.path.realpath(output)) for output in outputs if output]
    if len({place for _, place in named}) < len(named):
        raise LinclassError("Two outputs have the same name. Give each its own.")
    for output, place in named:
        check_not_input(output)
        is_source = not built_in_name(source) and place == os.path.realpath(source)
        if is_source and output is not may_replace:
            raise LinclassError(f"Writing {output} would replace the source. Choose another name.")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def open_source(arguments: Namespace, all_features: bool) -> Opened:
    """The source as a run. A saved run goes on as it was, unless options ask for a new one."""
    options = training_options(arguments)
    if not is_saved_run(arguments.source or ""):
        return open_data(load_data(arguments), options, all_features)
    saved = Opened.saved_in(Path(arguments.source), unwatched)
    run, view = saved.run, saved.view
    if arguments.features or arguments.classes:
        table = run.newest.table.narrowed(arguments.features, arguments.classes)
        return open_data(replace(table, suggested=run.settings), options, all_features)
    if options:
        return Opened(prepare(run.newest, options, run.settings), view)
    return saved


def load_data(arguments: Namespace) -> Dataset:
    source, progress = arguments.source or "iris", unwatched
    if (name := built_in_name(source)) in DOWNLOADS and name and not is_cached(name):
        size, progress = DOWNLOADS[name].size / 1e6, show_progress
        print(
            f"Downloading {size:.0f} MB into {cache_folder(name)}. Ctrl+C stops it.",
            file=sys.stderr,
        )
    return load(
        source,
        progress=progress,
        label=arguments.label,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        features=arguments.features,
        classes=arguments.classes,
        size=arguments.size,
        noise=arguments.noise,
        seed=arguments.data_seed,
    )


def show_progress(share: float | None) -> None:
    if share is not None and sys.stderr.isatty():
        print(f"{share:4.0%}", end="\r", file=sys.stderr, flush=True)


def training_options(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    return {name: given[name] for name in SETTING_NAMES if given.get(name) is not None}
