"""The pictures of points, weights and steps, put in words for someone who cannot see them."""

import numpy as np

from linclass_gui.base.numerals import counted, percent, point, short
from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.data.names import abridged, called, listed
from linclass_gui.explain.blocks import Explanation
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.run_names import run_names
from linclass_gui.session.selection import Selection

MOST_NAMED = 10  # classes, lines or numbers; a longer list is more than a listener can hold
_REGIONS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def class_name(data: Dataset, label: int) -> str:
    return called(abridged(data.class_names[label]))


def axes_in_words(across: str, up: str) -> str:
    return f"Across is {across}, and up is {up}." if up else f"Across is {across}."


def classes_in_words(data: Dataset, labels: np.ndarray, places: np.ndarray) -> str:
    """Where each class's points lie. They have `labels` (n,) and `places` (n, dimensions)."""
    parts = []
    for label in np.unique(labels)[:MOST_NAMED]:
        own, name = places[labels == label], class_name(data, label)
        if len(own) <= 4:
            parts.append(f"Points of {name}: {', '.join(map(point, own))}.")
        else:
            middle, low, high = (point(each, 3) for each in (own.mean(0), own.min(0), own.max(0)))
            parts.append(
                f"The {len(own):,} points of {name} lie round {middle}, from {low} to {high}."
            )
    return sentences(*parts) or "There are no points."


def lines_in_words(lines: np.ndarray) -> str:
    """Straight lines, by their ends (n, 2, 2) in the picture. Those with NaN are not in it."""
    shown = lines[~np.isnan(lines).any(axis=(1, 2))][:MOST_NAMED]
    parts = (f"A line runs from {point(start, 3)} to {point(end, 3)}." for start, end in shown)
    return sentences(*parts) or "No line is in view."


def mistakes_in_words(snapshot: Snapshot) -> str:
    score, step = snapshot.score, snapshot.run.steps
    if score is None or not snapshot.run.learner.classifies or not len(score.training.rows):
        return f"This is step {step:,}."
    wrong, total = len(score.training.mistakes), len(score.training.rows)
    if score.sampled:
        return f"At step {step:,}, about {percent(wrong / total)} of the training points are wrong."
    return f"At step {step:,}, it gets {wrong:,} of {counted(total, 'training point')} wrong."


def runs_in_words(document: Document) -> str:
    """How each of the compared runs is doing."""
    pairs = zip(run_names(document.experiment), document.frame.snapshots, strict=True)
    return sentences(*(f"{name}: {mistakes_in_words(snapshot)}" for name, snapshot in pairs))


def answer_at(run: Run, values: np.ndarray) -> str:
    """What the model says of a point with these `values` of the table's features."""
    if not run.learner.classifies or run.model.is_blank:
        return ""
    x = values[list(run.examples.features)]
    guess = run.model.predict(x)[0]
    name = class_name(run.data, guess)
    if not run.learner.rule.probabilities:
        return f"The model says {name}."
    return f"The model says {name}, with {percent(run.model.probabilities(x)[0, guess])}."


def point_in_words(run: Run, row: int) -> str:
    data = run.examples.shown
    what = f"It is a {SETS[data.sets[row]]} point of {class_name(data, data.y[row])}."
    return sentences(what, answer_at(run, data.X[row]))


def step_in_words(document: Document, selection: Selection) -> str:
    """The step that led here: its sample, and what became of it."""
    if (explanation := document.explanation) is None:
        return f"Step {document.run.steps:,}."
    explanation, plane = selection.explained(explanation)
    title = f"{explanation.title}, on {explanation.sample}."
    return sentences(title, explanation.sentence, move_in_words(explanation, plane))


def move_in_words(explanation: Explanation, plane: int) -> str:
    """What the step did to one plane's weights and bias, in training units."""
    update, notation = explanation.update, explanation.notation
    if update.learner.rule.learns_slope:
        old, new = (short(each.weights[0, 0], 4) for each in (update.before, update.after))
        return f"The slope goes from {old} to {new}." if old != new else "The slope stays."
    old, new = (
        short(notation.bias_sign * each.bias[plane] + 0.0, 4)
        for each in (update.before, update.after)
    )
    bias = f"{notation.bias} goes from {old} to {new}." if old != new else ""
    return sentences(_weights_in_words(*explanation.move(plane)), bias)


def _weights_in_words(old: np.ndarray, update: np.ndarray, new: np.ndarray) -> str:
    if np.array_equal(old, new):
        return "These weights stay as they were."
    if len(new) > MOST_NAMED:
        moved = np.count_nonzero(new - old)
        return (
            f"{moved:,} of {len(new):,} weights move, by at most {short(abs(new - old).max(), 3)}."
        )
    return f"The old weights {point(old)} take the update {point(update)}, and become {point(new)}."


def network_in_words(document: Document, selection: Selection) -> str:
    inputs, *hidden, outputs = document.run.learner.sizes
    shape = (
        f"The network has {counted(inputs, 'input')}, {' + '.join(map(str, hidden))} hidden units "
        f"and {counted(outputs, 'output')}."
    )
    return sentences(shape, step_in_words(document, selection))


def strongest_regions(values: np.ndarray, shape: tuple[int, ...]) -> tuple[str, str]:
    """The ninths of an image in which its pixels' `values` add up to the most, and the least."""
    rows = np.array_split(values.reshape(shape).sum(axis=2), 3)
    sums = [part.sum() for row in rows for part in np.array_split(row, 3, axis=1)]
    names = [name for row in _REGIONS for name in row]
    return names[int(np.argmax(sums))], names[int(np.argmin(sums))]


def weight_images_in_words(run: Run) -> str:
    """Where in the image each plane, or each unit of the first layer, looks for ink."""
    if not (run.data.image_shape and run.learner.classifies) or run.model.is_blank:
        return "All the weights are 0."
    parts, weights = [], run.model.all_layers[0][0]
    for name, own in zip(run.learner.stage_names[1][:MOST_NAMED], weights, strict=False):
        most, least = strongest_regions(own, run.data.image_shape)
        parts.append(f"Ink at the {most} counts most for {name}, and at the {least} least.")
    return sentences(f"This is step {run.steps:,}.", *parts)


def curve_in_words(title: str, steps: np.ndarray, values: np.ndarray) -> str:
    """A curve of the chart, by a few of its values from first to last."""
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return ""
    chosen = known[np.unique(np.linspace(0, len(known) - 1, 4).round().astype(int))]
    readings = [f"{short(values[each], 3)} at step {steps[each]:,.0f}" for each in chosen]
    return f"The curve “{title}” is {listed(readings)}."
