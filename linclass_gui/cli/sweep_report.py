"""What the command line says about a sweep: a table of its runs, and the best of its values."""

from typing import Any

from linclass_gui.analysis.plan import Plan
from linclass_gui.analysis.sweep import SCORES, Sweep
from linclass_gui.analysis.varying import typed
from linclass_gui.base.numerals import counted, operand, percent
from linclass_gui.base.settings import SHAPE

TITLES = {"accuracy": "training", "test_accuracy": "test", "validation_accuracy": "validation"}


def lines(sweep: Sweep) -> list[str]:
    heading = f"{counted(sweep.plan.count, 'run')} on {sweep.plan.examples.table.name}"
    verdict = ["", *_verdict(sweep)] if sweep.plan.folds else []
    return [heading, "", *_table(sweep), *verdict]


def _table(sweep: Sweep) -> list[str]:
    """A line for each run. Each rule may have brought its own rate, so that is shown with it."""
    rows = sweep.rows
    if "rule" in sweep.plan.vary:
        pairs = zip(sweep.runs, rows, strict=True)
        rows = [{"rule": row["rule"], "lr": run.settings.lr} | row for run, row in pairs]
    names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    names.remove("diverged")
    cells = [[TITLES.get(name, name) for name in names]]
    cells += [[_cell(name, row[name]) for name in names] for row in rows]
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
            return ["There is no best: every choice diverged in at least one fold."]
        return ["There is no best: these runs do not classify, so they have no accuracy."]
    mean = percent(sweep.scores("validation_accuracy")[sweep.best].mean())
    result = f"validation accuracy of {mean} over {sweep.plan.folds} folds"
    if not sweep.plan.vary:
        return [f"That is a mean {result}."]
    places = zip(sweep.plan.vary.items(), sweep.best, strict=True)
    best = ", ".join(f"{name} = {typed([values[place]])}" for (name, values), place in places)
    return [
        f"Best: {best}, with a mean {result}.",
        "The test rows had no part in the choice, so they are still a fair test of it.",
    ]


def notes(plan: Plan) -> list[str]:
    """A warning of any settings that differ between the shapes, though they were not varied."""
    others = [name for name in ("rule", "lr", "standardize", "epochs") if name not in plan.vary]
    differing = [n for n in others if len({vars(each)[n] for each in plan.combinations}) > 1]
    if not (differing and plan.vary.keys() & SHAPE):
        return []
    flags = ", ".join(f"--{name}" for name in differing)
    return [f"Each run has the settings that suit its shape. To share them, give {flags}."]
