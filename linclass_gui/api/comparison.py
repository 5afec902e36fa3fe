"""Train many runs that differ in their settings, and give a table or a figure of them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from linclass_gui.analysis.plan import MOST_TRACED, Plan
from linclass_gui.analysis.sweep import SCORES, Sweep, sweep
from linclass_gui.api.plotting import Figure, chosen_style
from linclass_gui.api.training import TrainedRun
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import MOST_RUNS, Experiment

if TYPE_CHECKING:
    import pandas as pd


class Comparison:
    """The runs that `compare` trained, and how well each did."""

    def __init__(self, result: Sweep) -> None:
        self._sweep = result

    def __repr__(self) -> str:
        plan = self._sweep.plan
        varied = f", varying {' and '.join(plan.vary)}" if plan.vary else ""
        return f"<Comparison of {counted(plan.count, 'run')} on {plan.examples.table.name}{varied}>"

    @cached_property
    def runs(self) -> list[TrainedRun]:
        """Every combination, the last setting varying fastest, and within each its repeats."""
        return [TrainedRun.of(run) for run in self._sweep.runs]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each run. A score that does not apply, as after divergence, is NaN."""
        import pandas as pd  # It takes a while to load.

        table = pd.DataFrame(self._sweep.rows)
        return table.astype({name: float for name in SCORES if name in table})

    def plot(self, weights: bool = False, **style: Any) -> Figure:
        """The runs side by side or, with many values or several trials of each, their scores.

        With `weights`, a sweep of one penalty shows each weight against it.
        The `style` is as for `Run.plot`.
        """
        chosen = chosen_style(style)
        result, plan = self._sweep, self._sweep.plan
        check_drawable(plan, weights)
        first, (varied, *others) = result.runs[0], plan.vary
        view = View.suited_to(first)
        if weights or others or plan.shape[-1] > 1 or not 2 <= plan.count <= MOST_RUNS:
            view = view.changed(sweep=result, swept_weights=bool(weights))
            return Figure(Opened.of(first, view), "sweep", chosen)
        stopped = [index for index, row in enumerate(result.rows) if row["diverged"]]
        experiment = Experiment(result.runs, 0, varied).refocused(stopped)
        return Figure(Opened(experiment, view), "compare", chosen)


def check_drawable(plan: Plan, weights: bool) -> None:
    if weights and not plan.traces_weights:
        raise LinclassError(
            f"To draw the weights, vary l1 or l2 alone, with no hidden units and at most "
            f"{MOST_TRACED:,} weights."
        )
    if len(plan.vary) not in (1, 2):
        raise LinclassError(f"A figure shows one or two varied settings, not {len(plan.vary)}.")


def compare(
    data: Dataset,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    repeats: int = 1,
    folds: int | None = None,
    **options: Any,
) -> Comparison:
    """Train a run for each combination of the values in `vary`, such as {"lr": [0.01, 0.1]}.

    Each is trained with `repeats` seeds, or once for each of `folds` folds of the training rows.
    The `options` are those of `train`, and hold for every run.
    """
    if not isinstance(data, Dataset):
        raise LinclassError("Comparing needs a Dataset. Make one with load or Dataset.from_arrays.")
    varied: Any = {} if vary is None else vary  # The plan checks it, and makes tuples of its lists.
    options = {name: value for name, value in options.items() if value is not None}
    plan = Plan(Examples.of(data), data.suggested, varied, repeats, folds or 0, options)
    return Comparison(sweep(plan))
