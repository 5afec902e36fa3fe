"""The figures that books print for each epoch, measured on every row."""

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.runs.metrics import Score, measure, score
from linclass_gui.runs.run import Run

MEASURES = (
    *("loss", "accuracy", "test_accuracy", "test_loss"),
    *("validation_accuracy", "validation_loss"),
)
NO_VALIDATION = "There are no validation rows to choose by. Give a validation share, such as 0.2."


def score_of(run: Run, quick: bool = False) -> Score | None:
    """The run's score at its present step, with no test rows in it while it hides them."""
    result = score(run.learner, run.model, run.steps, quick)
    return result.without_test() if result and run.hide_test else result


def measures_at(run: Run, step: int) -> dict[str, float]:
    """The `MEASURES` after `step` steps. One that does not apply, or is hidden, is NaN."""
    segment, model = run.segment_at(step), run.model_at(step)
    *parts, test_rows = segment.examples.rows_of_sets
    parts.append(test_rows[:0] if run.hide_test else test_rows)
    training, validation, test = (measure(segment.learner, model, rows) for rows in parts)
    accuracy = 1 if run.confidence == "score" else 2
    values = training[0], training[accuracy], test[accuracy], test[0]
    figures = map(float, (*values, validation[accuracy], validation[0]))
    return dict(zip(MEASURES, figures, strict=True))


def measures_after(run: Run, epoch: int) -> dict[str, float]:
    """The `MEASURES` after an epoch, and its `updates`: the steps that changed a parameter."""
    before = run.updates_by(run.step_after(epoch - 1))
    step = run.step_after(epoch)
    return measures_at(run, step) | {"updates": run.updates_by(step) - before}


def best_epoch(run: Run, progress: Progress = unwatched) -> int:
    """The finished epoch of least validation loss, which is where early stopping would stop."""
    if not len(run.newest.validation_rows):
        raise LinclassError(NO_VALIDATION)
    finished, losses = run.position(run.reached)[0], []
    for epoch in range(1, finished + 1):
        progress(epoch / finished)
        segment = run.segment_at(step := run.step_after(epoch))
        rows = segment.examples.validation_rows
        losses.append(measure(segment.learner, run.model_at(step), rows)[0])
    if np.isnan(losses).all():
        raise LinclassError("No finished epoch has a validation loss to choose by.")
    return int(np.nanargmin(losses)) + 1
