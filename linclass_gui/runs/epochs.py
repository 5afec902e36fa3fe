"""The loss and the accuracy over every row, at the end of each epoch."""

from linclass_gui.runs.metrics import measure
from linclass_gui.runs.run import Run

MEASURES = ("loss", "accuracy", "test_accuracy", "test_loss")


def measures_after(run: Run, epoch: int) -> dict[str, float]:
    """The `MEASURES` after an epoch that `run` has finished. One that does not apply is NaN."""
    step = run.step_after(epoch)
    segment, model = run.segment_at(step), run.model_at(step)
    training = measure(segment.learner, model, segment.examples.training_rows)
    test = measure(segment.learner, model, segment.examples.test_rows)
    accuracy = 1 if run.confidence == "score" else 2
    values = training[0], training[accuracy], test[accuracy], test[0]
    return dict(zip(MEASURES, map(float, values), strict=True))
