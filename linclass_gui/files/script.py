"""A run as a short program that needs only NumPy, and arrives at the same weights."""

import ast
import inspect
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import check_not_input
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.learners.learner import Listing
from linclass_gui.core.rules import is_listed
from linclass_gui.files.atomic import write_text, writing
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment
from linclass_gui.runs.training import check_trainable

MOST_INLINE = 400  # values; more go into a file beside the script

_ORDERS = {
    "listed": "np.arange(len(y))",
    "shuffle-once": "np.random.RandomState([{seed}, 1]).permutation(len(y))",
    "shuffle": "np.random.RandomState([{seed}, epoch]).permutation(len(y))",
}


def export_script(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """Write the program. After an edit in mid-run, it starts from the weights at that edit."""
    check_trainable(run)
    check_not_input(path)
    segment, learner, settings = run.segment, run.learner, run.settings
    if not is_listed(learner.rule) or learner.rule.error.__name__ == "<lambda>":
        raise LinclassError(
            f"No script can be written: “{learner.rule}” is a rule of your own, and linclass "
            "cannot copy its code. Keep the script that made it."
        )
    listing, classes = learner.listing(), list(run.data.class_names)
    lines = [
        f'"""{learner.rule.title}, from step {segment.first_step} to step {run.steps} '
        'of a linclass run."""\n',
        "import json",
        "from itertools import count, islice\n",
        "import numpy as np\n",
        "# The training rows X and their classes y, and the first weights w and bias b",
        *([f"classes = {classes!r}"] if len(classes) <= 20 else []),
        *_data(path, segment),
        f"first_rate, decay = {settings.lr!r}, {settings.decay!r}",
        f"batch_size = {settings.batch_size}",
        f"steps = {run.steps - segment.first_step}\n\n",
        *dict.fromkeys(chain(*map(_sources, [learner.rule.error, *listing.functions]))),
        *_batches(segment),
        "\n",
        *listing.set_up,
        f"for t, rows in enumerate(islice(batches(), steps), start={segment.first_step + 1}):",
        "    rate = first_rate / t**decay",
        *(f"    {line}" for line in listing.one_step),
        "",
        *listing.ending,
        *_result(run, listing),
    ]
    write_text(path, "\n".join(lines) + "\n")


def _result(run: Run, listing: Listing) -> list[str]:
    """The lines that print the planes and, if the threshold was moved, what it makes of them."""
    planes = '"weights": w.tolist(), "bias": b.tolist()' + listing.further
    if not run.model.cut:
        return ["print(json.dumps({" + planes + "}))"]
    by_distance = [
        "lengths = np.linalg.norm(w, axis=1)",
        "scores = scores / np.where(lengths > 0, lengths, np.inf)  # as distances",
    ]
    return [
        "",
        "# The second class wins where its probability, sigmoid(lead), is above the threshold.",
        f"threshold = {run.threshold!r}",
        f"scores = {listing.seen} @ w.T + b",
        *(by_distance if run.confidence == "distance" else []),
        "lead = scores[:, 0]" if len(run.model.bias) == 1 else "lead = scores[:, 1] - scores[:, 0]",
        "predicted = lead > np.log(threshold / (1 - threshold))",
        "result = {" + planes + ', "threshold": threshold}',
        'print(json.dumps(result | {"accuracy": np.mean(predicted == y)}))',
    ]


def _sources(function: Callable[..., Any]) -> list[str]:
    """linclass's own code for a function, after that of any others that it calls."""
    (definition,) = ast.parse(inspect.getsource(function)).body
    assert isinstance(definition, ast.FunctionDef)
    names = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
    called = map(function.__globals__.get, names)
    sources = [text for each in called if inspect.isfunction(each) for text in _sources(each)]
    definition.returns = None
    for argument in definition.args.args:
        argument.annotation = None
    return [*sources, ast.unparse(definition) + "\n\n"]


def _data(path: Path, segment: Segment) -> list[str]:
    rows, learner = segment.examples.training_rows, segment.learner
    w, b, hidden = learner.parameters_of(segment.start, learner.scaling)
    arrays = {"X": segment.data.X[rows], "y": segment.data.y[rows], "w": w, "b": b}
    for number, layer in enumerate(hidden, 1):
        arrays |= {f"w{number}": layer.weights, f"b{number}": layer.bias}
    if sum(array.size for array in arrays.values()) <= MOST_INLINE:
        return [f"{name} = np.array({_literal(array)})" for name, array in arrays.items()]
    name = f"{path.name.removesuffix('.py')}.data.npz"
    with writing(path.with_name(name)) as file:
        np.savez(file, **arrays)
    return [
        "from pathlib import Path",
        f"data = np.load(Path(__file__).with_name({name!r}))",
        f"{', '.join(arrays)} = " + ", ".join(f'data["{key}"]' for key in arrays),
    ]


def _literal(array: np.ndarray) -> str:
    if array.ndim == 1:
        return repr(array.tolist())
    return "[\n" + "".join(f"    {row!r},\n" for row in array.tolist()) + "]"


def _batches(segment: Segment) -> list[str]:
    lead, epoch = segment.lead, segment.epoch + 1
    first = f"{segment.place} if epoch == {epoch} else 0" if segment.place else "0"
    row = segment.examples.training_rows.searchsorted(lead or 0)
    extra = [] if lead is None else [f"    yield [{row}]  # a point that goes first"]
    return [
        "def batches():",
        *extra,
        f"    for epoch in count({epoch}):",
        f"        order = {_ORDERS[segment.settings.order].format(seed=segment.settings.seed)}",
        f"        for first in range({first}, len(y), batch_size):",
        "            yield order[first : first + batch_size]",
    ]
