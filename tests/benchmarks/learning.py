"""Measurements that need no window."""

import json
import os
import re
import sys
import timeit
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

import numba
import numpy as np
import pandas as pd
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

import linclass_gui as lc
from linclass_gui.session.frames import Snapshot
from tests.benchmarks import FASHION


def typical(work, repeat=5):
    work()
    return median(timeit.repeat(work, number=1, repeat=repeat))


def speed():
    data = lc.load(FASHION)
    epoch = typical(lambda: lc.train(data, rule="softmax", epochs=10).curve) / 10
    run = lc.train(data, epochs=20)
    steps = np.random.default_rng(0).integers(1, run.steps, 100).tolist()
    seek = max(min(_seek_time(run, step) for _ in range(3)) for step in steps)
    X = data.X[~data.is_test].astype(np.float32)
    X = (X - X.mean(axis=0)) / 255
    options = {"learning_rate": "constant", "eta0": run.settings.lr, "penalty": None, "tol": None}
    peer = SGDClassifier(loss="log_loss", n_jobs=2, max_iter=10, **options)
    peer_epoch = timeit.timeit(lambda: peer.fit(X, data.y[~data.is_test]), number=1) / 10
    return {"epoch": epoch, "peer": peer_epoch, "seek": seek, "vector width": _vector_width()}


def network():
    """The peer takes as long for every sample, so a tenth of an epoch is timed."""
    data, options = lc.load(FASHION), {"hidden": 64, "activation": "relu"}
    epoch = typical(lambda: lc.train(data, epochs=2, **options), 3) / 2
    run = lc.train(data, **options)
    accuracy = np.mean(run.model.predict(data.X[data.is_test]) == data.y[data.is_test])
    rows = run.examples.training_rows[::10]
    X, y = run.learner.inputs(rows).astype(np.float32), data.y[rows]
    plain = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0}
    peer = MLPClassifier((64,), learning_rate_init=run.settings.lr, **plain)
    tenth = typical(lambda: peer.partial_fit(X, y, classes=np.arange(10)), 3)
    return {"epoch": epoch, "peer": 10 * tenth, "accuracy": accuracy}


def adam():
    """An epoch in batches of 64. The peer is handed its rows ready scaled."""
    data, shared = lc.load(FASHION), {"activation": "relu", "batch_size": 64}
    train = partial(lc.train, data, hidden=64, optimizer="adam", lr=0.001, epochs=2, **shared)
    run = train()
    rows = run.examples.training_rows
    X, y = run.learner.inputs(rows).astype(np.float32), data.y[rows]
    peer = MLPClassifier((64,), solver="adam", learning_rate_init=0.001, alpha=0, **shared)
    return [
        typical(train, 3) / 2,
        typical(lambda: peer.partial_fit(X, y, classes=np.arange(10)), 3),
    ]


def sweep():
    """Fifty rates on Iris, and a plain fit for each on the same scaled rows."""
    data, rates = lc.load("iris"), np.geomspace(0.001, 1, 50)
    run = lc.train(data)
    rows = run.examples.training_rows
    X, y = run.learner.inputs(rows), run.data.y[rows]
    options = {"learning_rate": "constant", "penalty": None, "tol": None, "max_iter": run.epochs}

    def fits():
        return [SGDClassifier(loss="log_loss", eta0=rate, **options).fit(X, y) for rate in rates]

    return [typical(lambda: lc.compare(data, vary={"lr": rates}).table), typical(fits)]


def _seek_time(run, step):
    for elsewhere in (1, 2, 3):  # so that it is not remembered from the last time
        run.model_at(elsewhere)
    return timeit.timeit(lambda: Snapshot.of(run.at(step), quick=True), number=1)


def _vector_width():
    """The narrower of the two inner loops. Cached code cannot be inspected, so compile afresh."""
    from linclass_gui.engine import loop

    w, widths = np.ones(99, np.float32), []
    for function, arguments in ((loop.dot, (w, w)), (loop.add_scaled, (w, 1.0, 0.5, w, True))):
        fresh = numba.jit(**function.targetoptions)(function.py_func)
        fresh(*arguments)
        lanes = re.findall(
            r"(?:fmul|fmuladd).*<(\d+) x float>", fresh.inspect_llvm(fresh.signatures[0])
        )
        widths.append(32 * max(map(int, lanes), default=1))
    return min(widths)


def redraw():
    """What a course notebook does for each update."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay

    def frame(data, model, canvas, axes):
        model.partial_fit(data.X[:1], data.y[:1], classes=np.arange(len(data.class_names)))
        axes.clear()
        options = {"grid_resolution": 200, "response_method": "predict", "ax": axes}
        DecisionBoundaryDisplay.from_estimator(model, data.X, **options)
        axes.scatter(*data.X.T, c=data.y)
        canvas.draw()

    results = {}
    sets = {"iris": lc.load("iris", features=[3, 4]), "many": lc.load("overlap", size=100_000)}
    for name, data in sets.items():
        figure = Figure((9, 7), 100)
        parts = SGDClassifier(loss="log_loss"), FigureCanvasAgg(figure), figure.add_subplot()
        results[name] = typical(partial(frame, data, *parts), 9)
    return results


def tables():
    random, results = np.random.default_rng(0), {}
    path = Path(os.environ["BENCH_SCRATCH"]) / "table.csv"
    for name, decimals in (("3-decimal numbers", 3), ("17-digit numbers", 20)):
        frame = pd.DataFrame(random.normal(size=(10**6, 4)).round(decimals), columns=list("abcd"))
        frame.assign(kind=random.choice(["ash", "beech", "cedar"], 10**6)).to_csv(path, index=False)
        results[name] = [typical(partial(read, path)) for read in (lc.load, pd.read_csv)]
    return results


def pair():
    """A training file with its test file, and the two loaded one after the other."""
    random, folder = np.random.default_rng(0), Path(os.environ["BENCH_SCRATCH"])
    train, test = folder / "train.csv", folder / "test.csv"
    for path, rows in ((train, 400_000), (test, 100_000)):
        frame = pd.DataFrame(random.normal(size=(rows, 4)).round(3), columns=list("abcd"))
        frame.assign(kind=random.choice(["ash", "beech", "cedar"], rows)).to_csv(path, index=False)
    return typical(partial(lc.load, train, test=test)), typical(
        lambda: [*map(lc.load, (train, test))]
    )


def scaling():
    """The sizes take turns, so that each meets the same machine."""

    def job(rows=20_000, features=50, classes=10):
        X, y = np.random.default_rng(0).normal(size=(rows, features)), np.arange(rows) % classes
        return lambda: lc.train(lc.Dataset.from_arrays(X, y), epochs=5, lr=0.01).curve

    def peak(work):
        tracemalloc.start()
        work()
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    base, results = job(), {}
    for name, size in {"rows": 200_000, "features": 500, "classes": 100}.items():
        large = job(**{name: size})
        ratios = [typical(large, 1) / typical(base, 3) for _ in range(5)]
        results[name] = [median(ratios), peak(large) / peak(base)]
    return results


print(json.dumps(globals()[sys.argv[1]]()))
