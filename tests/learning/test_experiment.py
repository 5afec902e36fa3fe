import pytest

import linclass_gui as lc
from linclass_gui.core.examples import Examples
from linclass_gui.data import edits
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.preparing import prepare


def samples_used(run):
    return sum(len(run.update_at(step).rows) for step in range(1, run.steps + 1))


@pytest.mark.parametrize("step", [0, 6, 7, 119, 120, 121, 300])
def test_runs_keep_up_on_a_clock_of_samples(step):
    examples = Examples.of(lc.load("iris").split(0.2, 0))
    runs = tuple(prepare(examples, {"batch_size": size}) for size in (1, 7, 50))
    for run in Experiment(runs).at(step).runs:
        assert samples_used(run) <= step < samples_used(run.at(run.steps + 1))


def test_the_clock_counts_through_edits():
    run = prepare(Examples.of(lc.load("iris")), {"batch_size": 7}).at(20)
    run = run.edited(table=edits.add_points(run.data, [[1, 2, 3, 4]], 0), forced_row=150).at(30)
    run = run.with_settings(run.settings.changed(batch_size=3)).at(90)
    for step in range(0, 91, 5):
        assert run.samples_by(step) == samples_used(run.at(step))
        assert run.step_by(run.samples_by(step)) == step
