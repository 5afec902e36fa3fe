"""A run as a short program that needs only NumPy, and arrives at the same weights."""

import ast
import inspect
import io
import re
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import check_not_input
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.learner import Learner
from linclass_gui.core.rules import is_listed
from linclass_gui.core.slope import SlopeLearner, slope_step
from linclass_gui.core.step import step
from linclass_gui.files.atomic import write_text, writing
from linclass_gui.runs.preparing import check_trainable
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

MOST_INLINE = 400  # values; more go into a file beside the script

_ORDERS = {
    "listed": "np.arange(len(y))",
    "shuffle-once": "np.random.RandomState([{seed}, 1]).permutation(len(y))",
    "shuffle": "np.random.RandomState([{seed}, epoch]).permutation(len(y))",
}
_EACH_STEP = (
    "for t, rows in enumerate(islice(batches(), steps), start=first_step):",
    "    rate = first_rate / t**decay",
)


def export_script(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """Write the program. After an edit in mid-run, it starts from the weights at that edit."""
    segment, learner, settings = run.segment, run.learner, run.settings
    check_trainable(learner)
    check_not_input(path)
    if not is_listed(learner.rule) or learner.rule.error.__name__ == "<lambda>":
        raise LinclassError(
            f"No script can be written: “{learner.rule}” is a rule of your own, and linclass "
            "cannot copy its code. Keep the script that made it."
        )
    classes = list(run.data.class_names)
    lines = [
        f'"""{learner.rule.title}, from step {segment.first_step} to step {run.steps} '
        'of a linclass run."""\n',
        "import json",
        "from functools import partial",
        "from itertools import count, islice",
        "from types import SimpleNamespace\n",
        "import numpy as np\n",
        "# The training rows X and their classes y, and the first weights w and bias b",
        *([f"classes = {classes!r}"] if len(classes) <= 20 else []),
        *_data(path, segment),
        f"first_rate, decay = {settings.lr!r}, {settings.decay!r}",
        f"batch_size = {settings.batch_size}",
        f"first_step, steps = {segment.first_step + 1}, {run.steps - segment.first_step}\n\n",
        *_batches(segment),
        "\n",
        *(_slope_training(learner) if isinstance(learner, SlopeLearner) else _training(segment)),
        *_result(run),
    ]
    write_text(path, "\n".join(lines) + "\n")


def _training(segment: Segment) -> list[str]:
    """The lines that train, and leave w, b and the `hidden` layers in the data's units."""
    learner, activation = segment.learner, segment.learner.activation
    functions: dict[str, partial[Any]] = {
        "error": learner.error_function,
        "update": partial(learner.optimizer.update),
    }
    if learner.settings.hidden:
        functions["activation"] = partial(activation.function)
        functions["derivative"] = partial(activation.derivative)
    sources = _sources(*(each.func for each in functions.values()), step)
    method = {"activation": "None", "derivative": "None", "tolerance": repr(learner.tolerance)}
    method |= {name: _code_for(function) for name, function in functions.items()}
    used = sorted(set(re.findall(r"\bsettings\.(\w+)", "".join(sources))))
    layers = [f"(w{n}, b{n})" for n in range(1, len(learner.settings.hidden) + 1)] + ["(w, b)"]
    own = "1" if learner.plane_count == 1 else "np.arange(len(b))"
    (low, high), until = learner.low_and_high, segment.inexact_until
    class_weights = f"np.array({learner.class_weights.tolist()})"
    if (learner.class_weights == 1).all():
        class_weights = f"np.ones({len(learner.class_weights)})"
    states = (
        f"[[[0 * each] * {len(learner.optimizer.state)} for each in layer] for layer in layers]"
    )
    if segment.optimizer_state and learner.optimizer.state:
        saved = [[np.array(each).tolist() for each in layer] for layer in segment.optimizer_state]
        states = f"[[np.array(each, precision) for each in layer] for layer in {saved}]"
    return [
        *sources,
        *_extra_features(learner),
        _namespace("settings", {name: repr(getattr(learner.settings, name)) for name in used}),
        _namespace("method", method),
        f"mean, std = {_scaling(learner)}",
        f"class_weights = {class_weights}",
        f"precision = np.{learner.precision.__name__}",
        f"layers = [(w.astype(precision), b.astype(precision)) for w, b in [{', '.join(layers)}]]",
        f"states = {states}  # the optimiser's",
        *_EACH_STEP,
        "    x = ((X[rows] - mean) / std).astype(precision)",
        f"    target = np.where(y[rows, None] == {own}, {high!r}, {low!r}).astype(precision)",
        f"    n = t - {segment.first_step - segment.state_steps}  # steps since the states were 0",
        *([f"    method.tolerance = {learner.tolerance} * (t > {until})"] if until else []),
        "    weight = class_weights[y[rows], None]",
        "    new = step(layers, states, x, target, weight, rate, n, method, settings)",
        "    layers, states, score = new",
        "",
        "w, b = layers[0]",
        "layers[0] = w / std, b - (w / std) @ mean  # back in the data's units",
        "*hidden, (w, b) = layers",
    ]


def _slope_training(learner: SlopeLearner) -> list[str]:
    plane = "-m.item(), 1.0" if learner.upper_side > 0 else "m.item(), -1.0"
    error = learner.rule.error
    return [
        *_sources(error, slope_step),
        f"m, offsets = w, np.array({learner.settings.offsets.tolist()})",
        f"error_of = {_code_for(learner.error_function)}",
        f"tolerance = {learner.tolerance!r}  # for ties",
        *_EACH_STEP,
        "    x, target = X[rows, :1], X[rows, 1:] + offsets[y[rows], None]",
        "    m, prediction = slope_step(m, x, target, error_of, rate, tolerance)",
        "",
        f"w = np.array([[{plane}]])  # the line y = m·x as a plane",
    ]


def _code_for(function: partial[Any]) -> str:
    given = "".join(f", {name}={value!r}" for name, value in function.keywords.items())
    return f"partial({function.func.__name__}{given})" if given else function.func.__name__


def _namespace(name: str, values: dict[str, str]) -> str:
    entries = "".join(f"    {key}={value},\n" for key, value in values.items())
    return f"{name} = SimpleNamespace(\n{entries})"


def _extra_features(learner: Learner) -> list[str]:
    terms = [f"    {term.code}," for term in learner.expansion.terms]
    start = "X = np.column_stack([  # with the extra features"
    return [start, "    X,", *terms, "])"] if terms else []


def _scaling(learner: Learner) -> str:
    if not learner.is_scaled:
        return "np.zeros(X.shape[1]), np.ones(X.shape[1])  # not standardised"
    mean = "X.mean(axis=0)" if learner.settings.learns_bias else "np.zeros(X.shape[1])"
    if learner.data.image_shape:
        return f"{mean}, np.full(X.shape[1], {float(learner.scaling.std[0])!r})"
    return f"{mean}, np.where(np.ptp(X, axis=0), X.std(axis=0), 1)"


def _result(run: Run) -> list[str]:
    """The lines that print the model and, if the threshold was moved, its accuracy."""
    lines, seen = ['result = {"weights": w.tolist(), "bias": b.tolist()}'], "X"
    if run.model.layers:
        lines += [
            'result["layers"] = [{"weights": A.tolist(), "bias": a.tolist()} for A, a in hidden]'
        ]
        seen = "forward(hidden, X, method.activation)[-1]"
    by_distance = [
        "lengths = np.linalg.norm(w, axis=1)",
        "scores = scores / np.where(lengths > 0, lengths, np.inf)  # as distances",
    ]
    if run.model.logit_threshold:
        lines += [
            "# The second class wins where sigmoid(margin) is above the threshold.",
            f"threshold = {run.threshold!r}",
            f"scores = {seen} @ w.T + b"
            + (f" - {run.model.midpoint!r}" if run.model.midpoint else ""),
            *(by_distance if run.confidence == "distance" else []),
            "margin = " + ("scores[:, 0]" if len(run.model.bias) == 1 else "np.diff(scores)[:, 0]"),
            "predicted = margin > np.log(threshold / (1 - threshold))",
            'result |= {"threshold": threshold, "accuracy": np.mean(predicted == y)}',
        ]
    return [*lines, "print(json.dumps(result))"]


def _sources(*functions: Callable[..., Any]) -> list[str]:
    """linclass's own code for the functions, each after that of any others that it calls."""
    sources = []
    for function in functions:
        (definition,) = ast.parse(inspect.cleandoc("\n" + inspect.getsource(function))).body
        assert isinstance(definition, ast.FunctionDef)
        names = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
        used = {name: function.__globals__.get(name) for name in names}
        sources += [f"{name} = {each}" for name, each in used.items() if type(each) in (int, float)]
        sources += _sources(*filter(inspect.isfunction, used.values()))
        definition.returns = None
        for argument in definition.args.args:
            argument.annotation = None
        sources.append(ast.unparse(definition) + "\n\n")
    return list(dict.fromkeys(sources))


def _data(path: Path, segment: Segment) -> list[str]:
    rows, start = segment.examples.training_rows, segment.first_checkpoint().parameters
    arrays = {"X": segment.data.X[rows], "y": segment.data.y[rows]}
    arrays |= {"w": start.weights, "b": start.bias}
    for number, layer in enumerate(start.hidden, 1):
        arrays |= {f"w{number}": layer.weights, f"b{number}": layer.bias}
    if sum(array.size for array in arrays.values()) <= MOST_INLINE:
        return [f"{name} = np.array({_literal(array)})" for name, array in arrays.items()]
    return [
        "from pathlib import Path",
        f"with np.load(Path(__file__).with_name({_write_beside(path, arrays).name!r})) as data:",
        f"    {', '.join(arrays)} = " + ", ".join(f'data["{key}"]' for key in arrays),
    ]


def _write_beside(script: Path, arrays: dict[str, Any]) -> Path:
    """Write the data under a name that is free, or that already holds the very same data."""
    np.savez(content := io.BytesIO(), **arrays)
    stem = script.name.removesuffix(".py")
    names = chain([f"{stem}.data.npz"], (f"{stem}.data{number}.npz" for number in count(2)))
    paths = map(script.with_name, names)
    path = next(each for each in paths if not each.exists() or _holds(each, content.getvalue()))
    with writing(path) as file:
        file.write(content.getbuffer())
    return path


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.is_file() and path.read_bytes() == content


def _literal(array: np.ndarray) -> str:
    if array.ndim == 1:
        return repr(array.tolist())
    return "[\n" + "".join(f"    {row!r},\n" for row in array.tolist()) + "]"


def _batches(segment: Segment) -> list[str]:
    forced, epoch = segment.forced_row, segment.epoch + 1
    first = f"{segment.place} if epoch == {epoch} else 0" if segment.place else "0"
    row = segment.examples.training_rows.searchsorted(forced or 0)
    return [
        "def batches():",
        *([] if forced is None else [f"    yield [{row}]  # a point that goes first"]),
        f"    for epoch in count({epoch}):",
        f"        order = {_ORDERS[segment.settings.order].format(seed=segment.settings.seed)}",
        f"        for first in range({first}, len(y), batch_size):",
        "            yield order[first : first + batch_size]",
    ]
