"""What each command does."""

import json
import sys
from argparse import Namespace
from typing import Any

from linclass_gui.cli import report
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.sources import load
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.training import check_trainable, prepare
from linclass_gui.settings import SETTING_NAMES


def train(arguments: Namespace) -> None:
    run = prepare(Examples.of(_data(arguments)), _options(arguments))
    check_trainable(run)
    run = run.at(run.planned_steps)
    progress = sys.stderr if arguments.json else sys.stdout
    print(report.heading(run), file=progress)
    epochs = []
    for epoch in range(1, run.position(run.steps)[0] + 1):
        epochs.append(report.epoch_figures(run, epoch))
        print(report.epoch_line(epochs[-1]), file=progress, flush=True)
    if arguments.json:
        print(json.dumps(report.result_values(run, epochs), allow_nan=False))
    else:
        print("\n".join(report.result_lines(run)))


def _data(arguments: Namespace) -> Dataset:
    return load(
        arguments.source or "iris",
        features=arguments.features,
        classes=arguments.classes,
        size=arguments.size,
        noise=arguments.noise,
        seed=arguments.data_seed,
    )


def _options(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    return {name: given[name] for name in SETTING_NAMES if given[name] is not None}


COMMANDS = {"train": train}
