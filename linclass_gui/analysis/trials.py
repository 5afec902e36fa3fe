"""Try a remedy out of sight, so that it is offered only if it works. Test rows have no part."""

from collections.abc import Iterator

import numpy as np

from linclass_gui.analysis.folds import deal_folds
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.model import Model
from linclass_gui.core.slope import learner_for
from linclass_gui.engine.steps import can_compile
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.history import advance
from linclass_gui.runs.metrics import measure, measured_rows
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

MOST_SAMPLES = 100_000  # a trial of a linear model trains on no more samples than this
MOST_WORK = 2 * 10**8  # samples times weights
MOST_NUMPY_STEPS = 12_000  # A longer trial is worth the wait for the compiled loop.
LOOKS = 8  # how often a trial is measured
FOLDS = 4
MOST_VALIDATED_ROWS = 2000


def accuracy_in_trial(examples: Examples, settings: Settings, progress: Progress) -> float:
    """A fresh run's training accuracy during the last fifth of its steps; 0 if it fails."""
    run = Run.begin(examples, settings)
    rows = measured_rows(run.examples, quick=True)[0]
    X, y = run.data.X[rows], run.data.y[rows]
    try:
        models = list(_models(run, np.linspace(0.8, 1, LOOKS), progress))
    except LinclassError:
        return 0.0
    predictions = [model.with_confidence(settings.confidence).predict(X) for model in models]
    return float(np.mean(np.equal(predictions, y)))


def validation_losses(examples: Examples, settings: Settings, progress: Progress) -> Curve:
    """By cross-validation: the mean curve of runs that each hold back a fold of the training rows.

    Its steps are shares of the whole run, and the held-back rows stand in for test rows. It is
    empty if the rows are too many or too few, or if a run fails.
    """
    counts = examples.training_counts
    if counts.sum() > MOST_VALIDATED_ROWS or counts.min() < FOLDS:
        return Curve()
    shares, whole, tables = np.geomspace(0.01, 1, LOOKS), learner_for(examples, settings), []
    try:
        for fold in deal_folds(examples, FOLDS, 0):
            run = Run.begin(fold.rest, settings)
            rows = run.examples.training_rows
            tables.append(
                [
                    [*measure(run.learner, model, rows), *measure(whole, model, fold.rows)]
                    for model in _models(run, shares, progress)
                ]
            )
    except LinclassError:
        return Curve()
    return Curve(np.column_stack([shares, np.mean(tables, axis=0)]))


def _models(run: Run, shares: np.ndarray, progress: Progress) -> Iterator[Model]:
    """The models at these shares of a new run's steps. A long run is cut short."""
    settings, segment = run.settings, run.segment
    samples = min(MOST_SAMPLES * (1 if settings.is_linear else 2), MOST_WORK // run.model.size)
    last = min(run.planned_steps, samples // settings.batch_size + 1)
    if last > MOST_NUMPY_STEPS and can_compile(run.learner):
        segment = Segment(run.learner, segment.start, is_compiled=True)
    last = last if segment.is_compiled else min(last, MOST_NUMPY_STEPS)
    state = segment.first_checkpoint()
    for share in shares:
        state = advance(segment, state, max(1, round(share * last)), progress)
        yield segment.model_at(state)
