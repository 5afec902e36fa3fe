"""From a command's arguments to its data and its run, and checks of where it will write."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import check_not_input
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.progress import unwatched
from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.downloads import DOWNLOADS, cache_folder, is_cached
from linclass_gui.data.sources import built_in_name, load
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.opening import Opened, open_data
from linclass_gui.files.saved_run import is_saved_run
from linclass_gui.runs.preparing import check_obeyed, prepare
from linclass_gui.runs.run import Run
from linclass_gui.teaching.lessons import is_lesson, read_lesson
from linclass_gui.teaching.page import Page

# The flags that say how to read a source, with their names in `load`
_READING = {name: name for name in ("label", "encoding", "sheet", "header_row", "size", "noise")}
_READING |= {"data_seed": "seed"} | {name: name for name in ("test", "validation", "missing")}


def open_source(arguments: Namespace, all_features: bool) -> Opened:
    """The source as a run. A saved run or a lesson's page goes on, unless options restart it."""
    options = training_options(arguments)
    if (stored := stored_source(arguments)) is None:
        return open_data(load_data(arguments), options, all_features)
    run = stored.experiment.run
    examples = chosen_examples(arguments, run)
    if examples is run.newest and not options:
        return stored
    fresh = prepare(examples, options, run.settings)
    check_obeyed(options, fresh.learner)
    return Opened.of(fresh, stored.view if examples is run.newest else None)


def chosen_examples(arguments: Namespace, run: Run) -> Examples:
    """A stored run's points, with any `--features` and `--classes` in place of its own."""
    if not (arguments.features or arguments.classes):
        return run.newest
    table = run.newest.table.narrowed(arguments.features, arguments.classes)
    table = replace(table, suggested=run.settings.changed(start="auto"))
    return Examples.of(table) if arguments.features else Examples(table, run.newest.features)


def stored_source(arguments: Namespace) -> Opened | None:
    """The saved run or the lesson's page, as it was stored; None for any other source."""
    page = lesson_page(arguments)
    if not (page or is_saved_run(arguments.source or "")):
        return None
    refuse_flags(arguments, _READING, f"The points of {arguments.source} have already been read.")
    return page.set_up() if page else Opened.saved_in(Path(arguments.source))


def lesson_page(arguments: Namespace) -> Page | None:
    """The page that `--page` names, or the first; None if the source is not a lesson."""
    if not is_lesson(Path(arguments.source or "")):
        refuse_flags(arguments, ["page"], "Only a lesson has pages.")
        return None
    pages = read_lesson(Path(arguments.source)).pages
    number = 1 if arguments.page is None else arguments.page
    return pages[whole_number("page", number, 1, len(pages)) - 1]


def notation_of(arguments: Namespace) -> Notation:
    """The one that is asked for, or else that of a lesson."""
    page = lesson_page(arguments)
    return arguments.notation or (page and page.notation) or WORDS


def load_data(arguments: Namespace) -> Dataset:
    source, progress = arguments.source or "iris", unwatched
    if (name := built_in_name(source)) in DOWNLOADS and name and not is_cached(name):
        size, progress = DOWNLOADS[name].size / 1e6, show_progress
        print(
            f"Downloading {size:.0f} MB into {cache_folder(name)}. Ctrl+C stops it.",
            file=sys.stderr,
        )
    reading = {name: vars(arguments)[flag] for flag, name in _READING.items()}
    reading = {name: value for name, value in reading.items() if value is not None}
    chosen = {"features": arguments.features, "classes": arguments.classes}
    if vars(arguments).get("by_hand") and arguments.classes:  # Then a class may have no rows.
        data = load(source, progress=progress, features=arguments.features, **reading)
        return data.with_named_classes(arguments.classes)
    return load(source, progress=progress, **chosen, **reading)


def training_options(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    return {name: given[name] for name in (*SETTINGS, "by_hand") if given.get(name) is not None}


def refuse_flags(arguments: Namespace, names: Iterable[str], reason: str) -> None:
    """Raise if any of these flags was given."""
    for name in names:
        if vars(arguments).get(name) is not None:
            flag = f"--{name.replace('_', '-')}"
            raise LinclassError(f"{flag} cannot apply here. {reason} Leave it out.")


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


def show_progress(share: float | None) -> None:
    if share is not None and sys.stderr.isatty():
        print(f"{share:4.0%}", end="\r", file=sys.stderr, flush=True)
