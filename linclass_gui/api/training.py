"""Train a run, save it and open it again."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from linclass_gui.analysis.optimum import optimum
from linclass_gui.api.plotting import Animation, Figure, subject
from linclass_gui.base.checks import OnOff
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import find_notation
from linclass_gui.core.examples import Examples
from linclass_gui.core.model import Model
from linclass_gui.core.rules import is_listed
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation
from linclass_gui.explain.models import explain, reason_form_is_fixed, shows_gradient
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.saved_run import read_experiment, save_experiment
from linclass_gui.files.view import View
from linclass_gui.runs.epochs import MEASURES, best_epoch, measures_after, measures_at
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.metrics import is_large, measure
from linclass_gui.runs.preparing import check_obeyed, check_trainable, prepare
from linclass_gui.runs.run import Run

if TYPE_CHECKING:
    import pandas as pd


def train(data: Dataset, **options: Any) -> "TrainedRun":
    """Train on `data`, with `options` in place of its suggested settings.

    The options are those of `linclass train`, such as rule, lr, epochs, batch_size and hidden.
    The rule is a name, or a `Rule` of your own. An option that cannot apply is refused.
    """
    if not isinstance(data, Dataset):
        raise LinclassError("Training needs a Dataset. Make one with load or Dataset.from_arrays.")
    run = prepare(Examples.of(data), options)  # at step 0
    check_trainable(run.learner)
    check_obeyed(options, run.learner)
    if not is_listed(run.learner.rule):  # A faulty loss is reported now, not when it is drawn.
        measure(run.learner, run.model, run.examples.training_rows)
    if not is_large(run.examples):  # Its loss curve is measured only if somebody asks for it.
        run.history.put_off_curve(run.segment, run.planned_steps)
    return TrainedRun.of(run.trained_to(run.planned_steps))


def open_run(path: FilePath) -> "TrainedRun":
    """The run in a `.linclass` file, at the step where it was saved."""
    experiment, view = read_experiment(path)
    return TrainedRun.of(experiment.run, saved_with=(experiment, view))


@dataclass(frozen=True, eq=False, repr=False)
class TrainedRun(Run):
    """A frozen record of training, from which the model at any step can be had exactly.

    This is `linclass_gui.Run`: a run with the methods that programs and notebooks are offered.
    """

    # What else its file held: any runs that it was compared with, and the view
    saved_with: tuple[Experiment, View] | None = None

    @classmethod
    def of(cls, run: Run, saved_with: tuple[Experiment, View] | None = None) -> "TrainedRun":
        values = {field.name: getattr(run, field.name) for field in fields(Run)}
        return cls(**values, saved_with=saved_with)

    def explain(
        self, step: int, notation: Any = "words", gradient: bool | None = None
    ) -> Explanation:
        """The working of a step, from the old weights to the new, ready to print.

        The `notation` is a name, a TOML file or a dictionary. With `gradient` the step is written
        as w − rate × ∇loss, as it is by default in any notation but words.
        """
        update, notation = self.update_at(step), find_notation(notation)
        is_gradient = shows_gradient(update.learner, notation, gradient)
        if gradient is not None and OnOff().check("option gradient", gradient) != is_gradient:
            raise LinclassError(f"{reason_form_is_fixed(update.learner)} Leave gradient out.")
        return explain(update, self.confidence, notation, is_gradient)

    def loss_at(self, step: int) -> float:
        """The mean loss of the training rows after `step` steps; 0 is before training."""
        return measures_at(self, step)["loss"]

    @property
    def best_step(self) -> int:
        """The step that ends the epoch of least validation loss; `at` rewinds the run to it."""
        return self.step_after(best_epoch(self))

    def gradient(self, step: int) -> dict[str, Any]:
        """What a step descended, in training units and with the L2 term, shaped as a `start` is."""
        *hidden, last = self.update_at(step).gradients
        return last._asdict() | {"layers": [layer._asdict() for layer in hidden]}

    def optimum(self) -> Model:
        """The model of least training loss plus penalties. It is an error if there is none."""
        best = optimum(self.learner, self.model)
        return replace(self.model, weights=best.weights, bias=best.bias)

    def save(self, path: FilePath) -> None:
        """Write a `.linclass` file, which `open_run` and the window can open."""
        experiment, view = self.saved_with or (Experiment.of(self), View.suited_to(self))
        save_experiment(path, experiment.with_run(self), view)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each finished epoch. A measure that does not apply is NaN."""
        import pandas as pd  # It takes a while to load.

        epochs = range(1, self.position(self.reached)[0] + 1)
        rows = [{"epoch": epoch} | measures_after(self, epoch) for epoch in epochs]
        types = {"epoch": int} | dict.fromkeys(MEASURES, float)
        return pd.DataFrame(rows, columns=[*types, "updates"]).astype(types)

    def plot(self, view: str | None = None, step: int | None = None, **style: Any) -> Figure:
        """A figure of the run at `step`, or at its present one.

        The views are those of `linclass render`. The `style` takes width, height, font_size, scale,
        dark, equation, grid, marks, track and notation.
        """
        return Figure(*subject(self, view, step, style))

    def animate(self, view: str | None = None, step: int | None = None, **style: Any) -> Animation:
        """The run from its start up to `step`, with the same choices as `plot`."""
        return Animation(*subject(self, view, step, style))
