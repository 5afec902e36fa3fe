"""A run as a short program that needs only NumPy, and arrives at the same weights."""

from pathlib import Path

import numpy as np

from linclass_gui.files.atomic import write_text, writing
from linclass_gui.inputs import check_not_input
from linclass_gui.learning.run import Run
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import slope_of
from linclass_gui.learning.training import check_trainable
from linclass_gui.progress import Progress, unwatched
from linclass_gui.settings import RULES

MOST_INLINE = 400  # values; more go into a file beside the script

# For a batch: s and t are (samples, planes).
_ERRORS = {
    "perceptron": ["error = t * (t * s <= 0)"],
    "hinge": ["error = t * (t * s <= 1)"],
    "delta": ["error = t - s"],
    "logistic": ["p = (1 + np.tanh(s / 2)) / 2  # the sigmoid", "error = (t + 1) / 2 - p"],
    "softmax": [
        "powers = np.exp(s - s.max(axis=1, keepdims=True))",
        "error = (t + 1) / 2 - powers / powers.sum(axis=1, keepdims=True)",
    ],
}
_ORDERS = {
    "listed": "np.arange(len(y))",
    "shuffle-once": "np.random.RandomState([{seed}, 1]).permutation(len(y))",
    "shuffle": "np.random.RandomState([{seed}, epoch]).permutation(len(y))",
}


def export_script(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """After an edit in mid-run, the script starts from the weights at that edit."""
    check_trainable(run)
    check_not_input(path)
    segment, rows = run.segment, run.segment.examples.training_rows
    arrays = {"X": run.data.X[rows], "y": run.data.y[rows]}
    if not segment.is_slope:
        arrays["W"], arrays["b"] = segment.scaling.to_training_units(segment.start)
    if sum(array.size for array in arrays.values()) <= MOST_INLINE:
        data = [f"{name} = np.array({_literal(array)})" for name, array in arrays.items()]
    else:
        data_name = f"{path.name.removesuffix('.py')}.data.npz"
        with writing(path.with_name(data_name)) as file:
            np.savez(file, **arrays)
        data = [
            f"data = np.load(Path(__file__).with_name({data_name!r}))",
            ", ".join(arrays) + " = " + ", ".join(f'data["{name}"]' for name in arrays),
        ]
    settings, start = run.settings, f"step {segment.first_step}"
    lines = [
        f'"""{RULES[settings.rule].title}, from {start} to step {run.steps} of a linclass run."""',
        "",
        "import json",
        "from itertools import count, islice",
        *["from pathlib import Path"] * data[0].startswith("data"),
        "",
        "import numpy as np",
        "",
        "# The training rows X and their classes y" + "; the first weights" * ("W" in arrays),
        *[f"classes = {list(run.data.class_names)!r}"] * (len(run.data.class_names) <= 20),
        *data,
        f"rate, batch_size = {settings.lr!r}, {settings.batch_size}",
        f"steps = {run.steps - segment.first_step}",
        "",
        "",
        *_batches(segment),
        "",
        "",
        *(_slope(segment) if segment.is_slope else _planes(segment)),
        'print(json.dumps({"weights": W.tolist(), "bias": b.tolist()}))',
    ]
    write_text(path, "\n".join(lines) + "\n")


def _literal(array: np.ndarray) -> str:
    if array.ndim == 1:
        return repr(array.tolist())
    return "[\n" + "".join(f"    {row!r},\n" for row in array.tolist()) + "]"


def _batches(segment: Segment) -> list[str]:
    lead, epoch = segment.lead, segment.epoch + 1
    first = f"{segment.place} if epoch == {epoch} else 0" if segment.place else "0"
    row = segment.examples.training_rows.searchsorted(lead or 0)
    extra = [f"    yield [{row}]  # a point that goes first"] * (lead is not None)
    return [
        "def batches():",
        *extra,
        f"    for epoch in count({epoch}):",
        f"        order = {_ORDERS[segment.settings.order].format(seed=segment.settings.seed)}",
        f"        for first in range({first}, len(y), batch_size):",
        "            yield order[first : first + batch_size]",
    ]


def _slope(segment: Segment) -> list[str]:
    side = segment.examples.upper_side
    return [
        f"m, offsets = {slope_of(segment.start)!r}, np.array({segment.offsets.tolist()})",
        "for rows in islice(batches(), steps):",
        "    x, target = X[rows, 0], X[rows, 1] + offsets[y[rows]]",
        "    error = target - m * x",
        "    m += rate * np.sum(error[x != 0] / x[x != 0]) / len(rows)  # x = 0 is skipped",
        "",
        f"W, b = np.array([[{'-m, 1.0' if side > 0 else 'm, -1.0'}]]), np.zeros(1)",
    ]


def _planes(segment: Segment) -> list[str]:
    scaling = ["mean, spread = np.zeros(X.shape[1]), 1.0  # not standardised"]
    if segment.is_scaled and segment.data.image_shape:
        scaling = [f"mean, spread = X.mean(axis=0), {float(segment.scaling.spread[0])!r}"]
    elif segment.is_scaled:
        scaling = ["mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0), X.std(axis=0), 1)"]
    own = "1" if len(segment.start.bias) == 1 else "np.arange(len(b))"
    return [
        f"l2 = {segment.settings.l2!r}",
        *scaling,
        "for rows in islice(batches(), steps):",
        "    x = (X[rows] - mean) / spread",
        "    s = x @ W.T + b",
        f"    t = np.where(y[rows, None] == {own}, 1.0, -1.0)  # +1 for a plane's own class",
        *(f"    {line}" for line in _ERRORS[segment.settings.rule]),
        "    W = (1 - rate * l2) * W + rate * error.T @ x / len(rows)",
        "    b = b + rate * error.mean(axis=0)",
        "",
        "W = W / spread  # back in the data's units",
        "b = b - W @ mean",
    ]
