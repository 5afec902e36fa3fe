"""The figures that books print for each epoch, measured on every row."""

from linclass_gui.runs.metrics import measure
from linclass_gui.runs.run import Run

MEASURES = ("loss", "accuracy", "test_accuracy", "test_loss")


def measures_at(run: Run, step: int) -> dict[str, float]:
    """The `MEASURES` after `step` steps. One that does not apply is NaN."""
    segment, model = run.segment_at(step), run.model_at(step)
    training = measure(segment.learner, model, segment.examples.training_rows)
    test = measure(segment.learner, model, segment.examples.test_rows)
    accuracy = 1 if run.confidence == "score" else 2
    values = training[0], training[accuracy], test[accuracy], test[0]
    return dict(zip(MEASURES, map(float, values), strict=True))


def measures_after(run: Run, epoch: int) -> dict[str, float]:
    """Those at the end of an epoch, and its `updates`: the steps that changed a parameter."""
    before = run.updates_by(run.step_after(epoch - 1))
    step = run.step_after(epoch)
    return measures_at(run, step) | {"updates": run.updates_by(step) - before}
