"""Save and open one run with its view."""

from linclass_gui.files.saved_run import read_experiment, save_experiment
from linclass_gui.runs.experiment import Experiment


def save_run(path, run, view):
    save_experiment(path, Experiment.of(run), view)


def read_run(path):
    experiment, view = read_experiment(path)
    return experiment.run, view
