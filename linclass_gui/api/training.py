"""The public face of a run: training one, saving it and opening it again."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from linclass_gui.analysis.epochs import MEASURES, measures_after
from linclass_gui.api.plotting import Animation, Figure, subject
from linclass_gui.base.errors import LinclassError
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.saved_run import read_run, save_run
from linclass_gui.runs import run as replay
from linclass_gui.runs.training import check_trainable, prepare, train_unmeasured

if TYPE_CHECKING:
    import pandas as pd


class Run(replay.Run):
    """A frozen record of training, from which the model at any step can be had exactly."""

    def save(self, path: FilePath) -> None:
        """Write a `.linclass` file, which `open_run` and the window can open."""
        save_run(path, self)

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each finished epoch. A measure that does not apply is NaN."""
        import pandas as pd  # It takes a while to load.

        epochs = range(1, self.position(self.reached)[0] + 1)
        rows = [{"epoch": epoch} | measures_after(self, epoch) for epoch in epochs]
        types = {"epoch": int} | dict.fromkeys(MEASURES, float)
        return pd.DataFrame(rows, columns=list(types)).astype(types)

    def plot(self, view: str | None = None, step: int | None = None, **style: Any) -> Figure:
        """A figure of the run at `step`, or at its present one.

        The views are those of `linclass render`. The `style` takes width, height, font_size, scale,
        dark, equation, grid, marks and track.
        """
        return Figure(*subject(self, view, step, style))

    def animate(self, view: str | None = None, step: int | None = None, **style: Any) -> Animation:
        """The run from its start up to `step`, with the same choices as `plot`."""
        return Animation(*subject(self, view, step, style))


def train(data: Dataset, **options: Any) -> Run:
    """Train on `data`, with `options` in place of its suggested settings.

    The options are the fields of `Settings`: rule, lr, epochs, batch_size, l2, seed, order, start,
    slope, target_offsets, standardize, confidence and test_share. The rule is a name, or a `Rule`.
    With two classes, `threshold` is the probability above which the second wins.
    `l1` is the L1 penalty, `decay` makes step t's rate lr / t^decay, and `bias=False` keeps every
    plane through the origin.
    """
    if not isinstance(data, Dataset):
        raise LinclassError("Training needs a Dataset. Make one with load or Dataset.from_arrays.")
    run = prepare(Examples.of(data), options)
    check_trainable(run)
    return public(train_unmeasured(run))


def open_run(path: FilePath) -> Run:
    """The run in a `.linclass` file, at the step where it was saved."""
    return public(read_run(path)[0])


def public(run: replay.Run) -> Run:
    """The same run, with the methods that users are offered."""
    return Run(**{name: getattr(run, name) for name in run.__dataclass_fields__})
