"""Try a remedy out of sight, so that it is offered only if it works."""

import math
from typing import NamedTuple

import numpy as np

from linclass_gui import engine
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.metrics import judged_rows, measure
from linclass_gui.runs.run import Run
from linclass_gui.runs.trainer import PLAIN_STEPS, Checkpoint, advance, handover_due

MOST_SAMPLES = 100_000  # a trial of a linear model trains on no more samples than this
MOST_WORK = 2 * 10**8  # samples times weights
LOOKS = 8  # how often the accuracy is measured, during the last fifth of a trial


class Trial(NamedTuple):
    accuracy: float = 0.0  # on the training rows, towards the end; 0 if the run failed
    test_loss: float = math.nan  # at the end


def trial(examples: Examples, settings: Settings) -> Trial:
    """How a fresh run with these settings does."""
    run = Run.begin(examples, settings)
    segment, (rows, test_rows) = run.segment, judged_rows(run.examples, quick=True)
    if run.learner.reason_disabled:
        return Trial()
    samples = min(MOST_SAMPLES * (1 if settings.is_linear else 2), MOST_WORK // run.model.size)
    last = min(run.planned_steps, samples // settings.batch_size + 1)
    fast = engine.is_ready(run.learner) and run.learner.rule in engine.LOOPS
    if not fast and last > 2 * handover_due(segment):
        fast = engine.wait_for(run.learner)
    last = last if fast else min(last, 2 * PLAIN_STEPS)
    X, y = run.data.X[rows], run.data.y[rows]
    state, accuracies = Checkpoint.first(segment), []
    try:
        for step in np.linspace(0.8 * last, last, LOOKS).round().astype(int).tolist():
            state = advance(segment, state, step, fast)
            model = state.model(segment).judged_by(settings.confidence)
            accuracies.append(np.mean(model.predict(X) == y))
    except LinclassError:
        return Trial()
    return Trial(float(np.mean(accuracies)), measure(run.learner, model, test_rows)[0])
