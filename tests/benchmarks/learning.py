"""Measurements that need no window."""

import json
import os
import re
import sys
import time
import timeit
import tracemalloc
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
from sklearn.linear_model import SGDClassifier
from sklearn.neural_network import MLPClassifier

import linclass_gui as lc
from linclass_gui.session.frames import Snapshot
from tests.benchmarks import FASHION, medians_in_turn


def in_turn(*jobs):
    """Each job's median time."""

    def timed(job):
        time.sleep(0.3)  # The threads of the job before spin for a while.
        return timeit.timeit(job, number=1)

    return medians_in_turn(*(partial(timed, job) for job in jobs))


def speed():
    data = lc.load(FASHION)
    run = lc.train(data, epochs=20)
    steps = np.random.default_rng(0).integers(1, run.steps, 100).tolist()
    seek = max(min(_seek_time(run, step) for _ in range(3)) for step in steps)
    X = data.X[~data.is_test].astype(np.float32)
    X = (X - X.mean(axis=0)) / 255
    options = {"learning_rate": "constant", "eta0": run.settings.lr, "penalty": None, "tol": None}
    peer = SGDClassifier(loss="log_loss", n_jobs=2, max_iter=10, **options)
    ours, theirs = in_turn(
        lambda: lc.train(data, rule="softmax", epochs=10).curve,
        lambda: peer.fit(X, data.y[~data.is_test]),
    )
    return {"epoch": ours / 10, "peer": theirs / 10, "seek": seek, "vector width": _vector_width()}


def network():
    """The peer takes as long for every sample, so a tenth of an epoch is timed."""
    data, options = lc.load(FASHION), {"hidden": 64, "activation": "relu"}
    run = lc.train(data, **options)
    accuracy = np.mean(run.model.predict(data.X[data.is_test]) == data.y[data.is_test])
    rows = run.examples.training_rows[::10]
    X, y = run.learner.inputs(rows).astype(np.float32), data.y[rows]
    plain = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0}
    peer = MLPClassifier((64,), learning_rate_init=run.settings.lr, **plain)
    two_epochs, tenth = in_turn(
        lambda: lc.train(data, epochs=2, **options),
        lambda: peer.partial_fit(X, y, classes=np.arange(10)),
    )
    return {"epoch": two_epochs / 2, "peer": 10 * tenth, "accuracy": accuracy}


def adam():
    """An epoch in batches of 64. The peer is handed its rows ready scaled."""
    data, shared = lc.load(FASHION), {"activation": "relu", "batch_size": 64}
    train = partial(lc.train, data, hidden=64, optimizer="adam", lr=0.001, epochs=2, **shared)
    run = train()
    rows = run.examples.training_rows
    X, y = run.learner.inputs(rows).astype(np.float32), data.y[rows]
    peer = MLPClassifier((64,), solver="adam", learning_rate_init=0.001, alpha=0, **shared)
    two_epochs, epoch = in_turn(train, lambda: peer.partial_fit(X, y, classes=np.arange(10)))
    return two_epochs / 2, epoch


def sweep():
    """Fifty rates on Iris, and a plain fit for each on the same scaled rows."""
    data, rates = lc.load("iris"), np.geomspace(0.001, 1, 50)
    run = lc.train(data)
    rows = run.examples.training_rows
    X, y = run.learner.inputs(rows), run.data.y[rows]
    options = {"learning_rate": "constant", "penalty": None, "tol": None, "max_iter": run.epochs}

    def fits():
        return [SGDClassifier(loss="log_loss", eta0=rate, **options).fit(X, y) for rate in rates]

    return in_turn(lambda: lc.compare(data, vary={"lr": rates}).table, fits)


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


def tables():
    random, results = np.random.default_rng(0), {}
    path = Path(os.environ["BENCH_SCRATCH"]) / "table.csv"
    for name, decimals in (("3-decimal numbers", 3), ("17-digit numbers", 20)):
        frame = pd.DataFrame(random.normal(size=(10**6, 4)).round(decimals), columns=list("abcd"))
        frame.assign(kind=random.choice(["ash", "beech", "cedar"], 10**6)).to_csv(path, index=False)
        results[name] = in_turn(partial(lc.load, path), partial(pd.read_csv, path))
    return results


def pair():
    """A training file with its test file, and the two loaded one after the other."""
    random, folder = np.random.default_rng(0), Path(os.environ["BENCH_SCRATCH"])
    train, test = folder / "train.csv", folder / "test.csv"
    for path, rows in ((train, 400_000), (test, 100_000)):
        frame = pd.DataFrame(random.normal(size=(rows, 4)).round(3), columns=list("abcd"))
        frame.assign(kind=random.choice(["ash", "beech", "cedar"], rows)).to_csv(path, index=False)
    return in_turn(partial(lc.load, train, test=test), lambda: [*map(lc.load, (train, test))])


def scaling():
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
        large_time, base_time = in_turn(large, base)
        results[name] = [large_time / base_time, peak(large) / peak(base)]
    return results


print(json.dumps(globals()[sys.argv[1]]()))
