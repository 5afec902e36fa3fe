"""Try a remedy out of sight, so that it is offered only if it works."""

import numpy as np

from linclass_gui.errors import LinclassError
from linclass_gui.learning import compiled
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.metrics import judged_rows
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.trainer import PLAIN_STEPS, Checkpoint, advance, handover_due
from linclass_gui.settings import Settings

MOST_SAMPLES = 100_000  # a trial trains on no more samples than this
MOST_WORK = 2 * 10**8  # samples times weights
LOOKS = 8  # how often the accuracy is measured, during the last fifth of a trial


def trial_accuracy(examples: Examples, settings: Settings) -> float:
    """The training accuracy towards the end of a fresh run, or 0 if that run fails."""
    run = Run.begin(examples, settings)
    segment, rows = run.segment, judged_rows(run.examples, quick=True)[0]
    if run.learner.obstacle:
        return 0.0
    samples = min(MOST_SAMPLES, MOST_WORK // run.model.weights.size)
    last = min(run.planned_steps, samples // settings.batch_size + 1)
    fast = compiled.is_ready(run.learner) and run.learner.rule in compiled.LOOPS
    if not fast and last > handover_due(segment):
        fast = compiled.wait_for(run.learner)
    last = last if fast else min(last, PLAIN_STEPS)
    X, y = run.data.X[rows], run.data.y[rows]
    state, accuracies = Checkpoint.first(segment), []
    try:
        for step in np.linspace(0.8 * last, last, LOOKS).round().astype(int).tolist():
            state = advance(segment, state, step, fast)
            model = state.model(segment).judged_by(settings.confidence)
            accuracies.append(np.mean(model.predict(X) == y))
    except LinclassError:
        return 0.0
    return float(np.mean(accuracies))
