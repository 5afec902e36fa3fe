"""What a release says about a run, a lesson's page or a command, as values for JSON."""

import contextlib
import io
import json
from dataclasses import asdict

import linclass_gui as lc
from linclass_gui.cli import main


def of_run(run, view):
    steps = sorted({0, 1, 2, run.reached // 3, run.reached // 2, run.steps, run.reached})
    steps = [step for step in steps if step <= run.reached]
    data, some_points = run.data, run.data.X[:5]
    return {
        "steps": run.steps,
        "reached": run.reached,
        # The start that was "zero" is now "auto", which is zero too, but for a network.
        "settings": asdict(run.settings)
        | {"start": str(run.settings.start).replace("auto", "zero")},
        # The view that was "along" is now part of "inside", and opens as that.
        # The pane of weight space is now the view "descent".
        "view": view.to_values()
        | {"name": view.name.replace("inside", "along")}
        | ({"name": "plane", "pane": "landscape"} if view.name == "descent" else {}),
        "features": data.feature_names,
        "classes": data.class_names,
        "points": data.X.sum(axis=0).tolist(),
        "labels": data.y.tolist(),
        "test_rows": data.is_test.nonzero()[0].tolist(),
        "weights": {str(step): run.model_at(step).weights.tolist() for step in steps},
        "bias": {str(step): run.model_at(step).bias.tolist() for step in steps},
        "probabilities": run.model.probabilities(some_points).tolist(),
        "distances": run.model.distances(some_points).tolist(),
        "predicted": run.model.predict(data.X).tolist(),
        "explained": {str(step): str(lc.Run.of(run).explain(step)) for step in steps if step},
    }


def of_command(words):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(io.StringIO()):
        status = main(words)
    text = printed.getvalue()
    return {"status": status, "printed": json.loads(text) if "--json" in words and text else text}
