"""What the command line says about a dataset, a run or a sweep, as text or as values for JSON."""

import math
from typing import Any

from linclass_gui.analysis.plan import Plan
from linclass_gui.analysis.ranking import Ranking
from linclass_gui.analysis.sweep import SCORES, Sweep
from linclass_gui.analysis.varying import typed
from linclass_gui.base.notation import Notation
from linclass_gui.base.numerals import counted, operand, percent, short
from linclass_gui.base.settings import SHAPE
from linclass_gui.core.geometry import slope_of
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import listed
from linclass_gui.explain.models import summary
from linclass_gui.runs.epochs import measures_after, measures_at, score_of
from linclass_gui.runs.metrics import ClassScores, Predictions
from linclass_gui.runs.run import Run


def data_values(data: Dataset) -> dict[str, Any]:
    return {
        "rows": len(data.y),
        "dropped_rows": data.dropped_rows,
        "label": data.label_name,
        "features": data.feature_names,
        "classes": dict(zip(data.class_names, data.class_counts.tolist(), strict=True)),
        "notes": data.notes,
    }


def data_lines(data: Dataset) -> list[str]:
    classes = [f"{name} ({count:,})" for name, count in data_values(data)["classes"].items()]
    dropped = f" ({data.dropped_rows:,} more left out)" if data.dropped_rows else ""
    return [
        f"Rows:      {len(data.y):,}{dropped}",
        f"Label:     {data.label_name}",
        f"Features:  {listed(data.feature_names, 40)}",
        f"Classes:   {listed(classes, 40)}",
        *(f"Note:      {note}" for note in data.notes),
    ]


def heading(run: Run) -> str:
    examples, settings = run.examples, run.settings
    decay = f" / step^{short(settings.decay)}" if settings.decay else ""
    terms = (
        f" and {counted(len(run.learner.expansion.terms), 'extra one')}" if settings.expand else ""
    )
    units = f", {' + '.join(map(str, settings.hidden))} hidden units" if settings.hidden else ""
    validation = len(examples.validation_rows)
    chosen_by = f"{counted(validation, 'validation row')}, " if validation else ""
    return (
        f"{run.learner.rule.title} on {run.data.name}: "
        f"{counted(len(examples.training_rows), 'training row')}, {chosen_by}"
        f"{counted(len(examples.test_rows), 'test row')}, "
        f"{counted(len(examples.features), 'feature')}{terms}{units}, "
        f"rate {short(settings.lr)}{decay}"
    )


def preparation(run: Run) -> str:
    """What was done to the rows before training, in a line."""
    held_out, settings = int(run.data.is_held_out.sum()), run.settings
    scaled = "standardised" if run.learner.is_scaled else "not scaled"
    orders = {"listed": "taken as listed", "shuffle-once": "shuffled once"}
    order = orders.get(settings.order, "shuffled each epoch")
    return (
        f"The features are {scaled}, the rows are {order}, and {held_out or 'none'} are held out."
    )


def start_figures(run: Run) -> dict[str, Any]:
    measures = measures_at(run, 0)
    return {name: _or_null(measures[name]) for name in ("loss", "accuracy")}


def epoch_figures(run: Run, epoch: int) -> dict[str, Any]:
    """The loss and accuracies over every row, at the end of an epoch that `run` has reached."""
    step = run.step_after(epoch)
    figures = {name: _or_null(value) for name, value in measures_after(run, epoch).items()}
    learns_slope = run.segment_at(step).learner.rule.learns_slope
    return {
        "epoch": epoch,
        **figures,
        "slope": slope_of(run.model_at(step)) if learns_slope else None,
    }


def epoch_line(figures: dict[str, Any]) -> str:
    columns = [
        ("loss", "loss", lambda loss: f"{operand(loss, 4):>8}"),
        ("accuracy", "training", lambda share: f"{percent(share):>6}"),
        ("validation_accuracy", "validation", lambda share: f"{percent(share):>6}"),
        ("test_accuracy", "test", lambda share: f"{percent(share):>6}"),
        ("updates", "updates", lambda count: f"{count:>3,}"),
        ("slope", "m =", short),
    ]
    parts = [
        f"{name} {form(figures[k])}" for k, name, form in columns if figures.get(k) is not None
    ]
    name = f"epoch {figures['epoch']:>3}" if "epoch" in figures else "start    "
    return "   ".join([name, *parts])


def result_lines(run: Run, notation: Notation) -> list[str]:
    names = run.data.class_names
    width = max(map(len, (*names, "all")))
    lines = ["", f"After {counted(run.steps, 'step')}:"]
    lines += [f"  {line}" for line in summary(run.learner, run.model, notation)]
    lines += [f"  {line}" for line in threshold_lines(run)]
    result = score_of(run)
    for title, predictions in result.sets.items() if result else ():
        lines += ["", f"{title.title()}: {predictions}"]
        for name, right, row in zip(
            names, predictions.confusion.diagonal(), predictions.confusion, strict=True
        ):
            lines.append(f"  {name:<{width}}  {right:,} of {row.sum():,}")
    return lines


def threshold_lines(run: Run) -> list[str]:
    """A sentence on the threshold, if it has been moved."""
    if not run.model.logit_threshold:
        return []
    name = run.data.class_names[1]
    return [f"“{name}” is predicted where its probability is above {short(run.threshold, 9)}."]


def result_values(run: Run, epochs: list[dict[str, Any]]) -> dict[str, Any]:
    result = score_of(run)
    return {
        "rule": run.settings.rule,
        "classes": run.data.class_names,
        "features": run.data.feature_names,
        "steps": run.steps,
        "weights": run.model.weights.tolist(),
        "bias": run.model.bias.tolist(),
        "terms": run.learner.stage_names[0],
        "layers": [{"weights": w.tolist(), "bias": b.tolist()} for w, b in run.model.layers],
        "activation": run.settings.activation if run.model.layers else None,
        "start": start_figures(run),
        "epochs": epochs,
        "train": _prediction_values(result.training if result else None),
        "validation": _prediction_values(result.validation if result else None),
        "test": _prediction_values(result.test if result else None),
    }


def _prediction_values(predictions: Predictions | None) -> dict[str, Any]:
    if predictions is None or predictions.accuracy is None:
        return dict.fromkeys(["accuracy", "confusion", *ClassScores._fields, "auc"])
    class_scores = ClassScores.of(predictions.confusion)._asdict()
    return {
        "accuracy": predictions.accuracy,
        "confusion": predictions.confusion.tolist(),
        **{name: [_or_null(share) for share in shares] for name, shares in class_scores.items()},
        "auc": None if predictions.margins is None else _or_null(Ranking.of(predictions).area),
    }


def _or_null(value: float) -> float | None:
    return None if math.isnan(value) else value if isinstance(value, int) else float(value)


TITLES = {"accuracy": "training", "test_accuracy": "test", "validation_accuracy": "validation"}


def sweep_lines(sweep: Sweep) -> list[str]:
    heading = f"{counted(sweep.plan.count, 'run')} on {sweep.plan.examples.table.name}"
    verdict = ["", *_verdict(sweep)] if sweep.is_validated else []
    return [heading, "", *_table(sweep), *verdict]


def _table(sweep: Sweep) -> list[str]:
    """A line for each run. Each rule may have brought its own rate, so that is shown with it."""
    rows = sweep.rows
    if "rule" in sweep.plan.vary:
        pairs = zip(sweep.runs, rows, strict=True)
        rows = [{"rule": row["rule"], "lr": run.settings.lr} | row for run, row in pairs]
    every = max(rows, key=len)  # A run with no validation rows lacks that column.
    names = [name for name in every if any(row.get(name) is not None for row in rows)]
    names.remove("diverged")
    cells = [[TITLES.get(name, name) for name in names]]
    cells += [[_cell(name, row.get(name)) for name in names] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    table = ["   ".join(map(str.rjust, line, widths)) for line in cells]
    for place, (run, row) in enumerate(zip(sweep.runs, rows, strict=True), 1):
        if row["diverged"]:
            table[place] += f"   diverged at step {run.steps + 1:,}"
    return table


def _cell(name: str, value: Any) -> str:
    if value is None:
        return "–"
    if name not in SCORES:
        return typed([value])
    return operand(value, 4) if name == "loss" else percent(value)


def _verdict(sweep: Sweep) -> list[str]:
    if sweep.best is None:
        if any(row["diverged"] for row in sweep.rows):
            return ["There is no best: every choice diverged at least once."]
        return ["There is no best: these runs do not classify, so they have no accuracy."]
    mean, folds = percent(sweep.scores("validation_accuracy")[sweep.best].mean()), sweep.plan.folds
    result = f"{'mean ' * (sweep.plan.shape[-1] > 1)}validation accuracy of {mean}"
    result += f" over {folds} folds" if folds else ""
    if not sweep.plan.vary:
        return [f"That is a {result}."]
    places = zip(sweep.plan.vary.items(), sweep.best, strict=True)
    best = ", ".join(f"{name} = {typed([values[place]])}" for (name, values), place in places)
    return [
        f"Best: {best}, with a {result}.",
        "The test rows had no part in the choice, so they are still a fair test of it.",
    ]


def sweep_notes(plan: Plan) -> list[str]:
    """A warning of any settings that differ between the shapes, though they were not varied."""
    others = [name for name in ("rule", "lr", "standardize", "epochs") if name not in plan.vary]
    differing = [n for n in others if len({vars(each)[n] for each in plan.combinations}) > 1]
    if not (differing and plan.vary.keys() & SHAPE):
        return []
    flags = ", ".join(f"--{name}" for name in differing)
    return [f"Each run has the settings that suit its shape. To share them, give {flags}."]
