"""Measurements of the whole real window.

A frame is all that the GUI thread does for one snapshot: every panel's update, then the repaint.
"""

import json
import os
import resource
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

import linclass_gui as lc
from linclass_gui.engine.loading import loader
from linclass_gui.files.opening import open_data
from linclass_gui.files.view import FULL_SPEED
from linclass_gui.session.step_animation import END
from linclass_gui.ui.app import application
from linclass_gui.ui.window import Window
from tests.benchmarks import FASHION


class Bench:
    def __init__(self, data):
        self.app, self.window = application(), Window(open_data(data, {}))
        self.document, self.player = self.window.session.document, self.window.session.player
        self.window.resize(1366, 768)
        self.window.show()
        loader.wait()
        self.document.change_view(speed=FULL_SPEED)
        self.frames, show = [], self.document.show

        def timed_show(*arguments):
            self.frames.append(self.timed(lambda: show(*arguments)))

        self.document.show = timed_show
        self.wait(0.5)

    def timed(self, action):
        began = time.perf_counter()
        action()
        for _ in range(3):  # The plot asks for its repaint through a queued call.
            self.app.sendPostedEvents()
        return time.perf_counter() - began

    def wait(self, seconds):
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()

    def settle(self):
        while not self.player.settled:
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def train(self, epochs):
        self.window.session.editor.change_settings(epochs=epochs)
        self.window.session.editor.reset()
        self.settle()
        self.wait(1)
        self.frames.clear()
        began = time.perf_counter()
        self.player.play()
        self.settle()
        return time.perf_counter() - began

    def stepping(self):
        self.wait(1)
        self.frames.clear()
        for _ in range(100):
            self.player.step()
            self.settle()
        return median(self.frames)

    def step_animation(self):
        """The frames in which one step is played, with its picture and typeset formula."""
        step_animation, frames = self.window.session.step_animation, []
        self.wait(1.5)
        self.player.step()
        self.settle()
        for frame in np.linspace(0, END, 100):
            step_animation.time = frame
            frames.append(self.timed(step_animation.changed.emit))
        return median(frames)

    def comparing(self):
        """A frame of four runs side by side."""
        self.window.session.editor.change_settings(epochs=30)
        self.window.session.comparer.vary("lr", [0.001, 0.01, 0.1, 1])
        self.player.seek(200)
        self.settle()
        return self.stepping()

    def mouse(self):
        """Point at a place, and then click there."""
        plane, handle = self.window.workspace.views.currentWidget(), self.window.windowHandle()
        centre, hovers, clicks = plane.mapTo(self.window, plane.rect().center()), [], []
        self.document.show = type(self.document).show.__get__(self.document)
        shift_click = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        for index in range(30):
            at = centre + QPoint(3 * index, index)
            hovers.append(self.timed(partial(QTest.mouseMove, handle, at)))
            self.wait(0.05)
            clicks.append(self.timed(partial(QTest.mouseClick, handle, *shift_click, at)))
            self.wait(0.3)
        return {"hover": median(hovers), "add": median(clicks)}


def cifar_sized():
    folder = Path(os.environ["BENCH_SCRATCH"]) / "cifar"
    folder.mkdir(exist_ok=True)
    for name in (*(f"data_batch_{number}" for number in range(1, 6)), "test_batch"):
        records = np.random.default_rng(0).integers(0, 256, (10_000, 3073), np.uint8)
        records[:, 0] %= 10
        records.tofile(folder / f"{name}.bin")
    return folder


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def endurance(minutes):
    bench, sizes = Bench(lc.load("iris")), []
    bench.window.session.editor.change_settings(epochs=1_000_000)
    bench.player.play()
    for _ in range(round(60 * minutes)):
        bench.wait(1)
        if not bench.player.running:
            assert bench.document.snapshot.stop == "finished"
            bench.player.play()
        sizes.append(resident_megabytes())
    return bench, [sizes[59], sizes[-1]]


def curved():
    """Frames on the spirals, in turn with a line and with a trained network."""
    bench, results = Bench(lc.load("spirals")), {"line": [], "network": []}
    for name, units in [("line", 0), ("network", 16)] * 3:
        bench.window.session.editor.change_settings(hidden=units)
        bench.player.seek(bench.document.run.planned_steps - 200)
        bench.settle()
        bench.wait(3)
        results[name].append(bench.stepping())
    return bench, {name: median(times) for name, times in results.items()}


def descent():
    """Frames in turn of the plane and of Descent, on a loss with an optimum and one without."""
    bench, results = Bench(lc.load("overlap")), {}
    for rule, name in list(product(("logistic", "perceptron"), ("plane", "descent"))) * 3:
        bench.window.session.editor.change_settings(restart=True, rule=rule)
        bench.document.change_view(name=name)
        bench.player.seek(1000)
        bench.settle()
        bench.wait(3)
        results.setdefault(f"{rule} {name}", []).append(bench.stepping())
    return bench, {name: median(times) for name, times in results.items()}


def backprop():
    """Frames of a 4-4-3 network, with all its numbers on show, in turn with the plane's."""
    bench, results = Bench(lc.load("iris")), {"plane": [], "backprop": []}
    bench.window.session.actions["all features"].trigger()
    bench.wait(2)  # Timing a frame would let in that of this edit during the next.
    bench.window.session.editor.change_settings(hidden=4)
    assert bench.document.run.learner.sizes == [4, 4, 3]
    for name in [*results] * 3:
        bench.document.change_view(name=name)
        results[name].append(bench.stepping())
    return bench, {name: median(times) for name, times in results.items()}


def notebook_redraw(data):
    """What a course notebook does for each update. Imported here, to spare the rows on memory."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.inspection import DecisionBoundaryDisplay
    from sklearn.linear_model import SGDClassifier

    model, canvas = SGDClassifier(loss="log_loss"), FigureCanvasAgg(Figure((9, 7), 100))
    axes = canvas.figure.add_subplot()

    def redraw():
        model.partial_fit(data.X[:1], data.y[:1], classes=np.arange(len(data.class_names)))
        axes.clear()
        options = {"grid_resolution": 200, "response_method": "predict", "ax": axes}
        DecisionBoundaryDisplay.from_estimator(model, data.X, **options)
        axes.scatter(*data.X.T, c=data.y)
        canvas.draw()

    return redraw


def notebook(kind):
    """Frames in turn with a notebook's redraw of the same points."""
    data = lc.load("iris") if kind == "iris" else lc.load("overlap", size=int(kind))
    bench, results = Bench(data), {"frame": [], "motion": [], "redraw": []}
    redraw = notebook_redraw(lc.load("iris", features=[3, 4]) if kind == "iris" else data)
    for _ in range(5):
        bench.player.seek(200)
        bench.settle()
        results["frame"].append(bench.stepping())
        results["redraw"].append(median(bench.timed(redraw) for _ in range(5)))
        results["motion"].append(bench.step_animation())
    return bench, {name: median(times) for name, times in results.items()}


def iris_frame():
    bench = Bench(lc.load("iris"))
    bench.player.seek(200)
    bench.settle()
    return bench, bench.stepping()


def trained_curve(data, epochs):
    return lc.train(data, epochs=epochs).curve


def frames(kind):
    if kind.isdecimal():
        data, epochs = lc.load("overlap", size=int(kind)), 3 * 10**7 // int(kind)
    else:
        data = lc.load(cifar_sized() if kind == "cifar" else FASHION if kind == "fashion" else kind)
        epochs = 200 if kind == "iris" else 10
    bench, busy, times, plain = Bench(data), [], [], []
    for _ in range(1 if kind == "cifar" else 5):  # One run has too few frames for a percentile.
        times.append(bench.train(epochs) / epochs)
        busy += bench.frames
        if kind == "fashion":  # In turn with the window, so that both meet the same machine.
            bench.wait(1)
            plain.append(bench.timed(partial(trained_curve, data, epochs)) / epochs)
    results = {"epoch": median(times), "busy frame": np.percentile(busy, 95)}
    results["lc.train"] = median(plain) if plain else None
    bench.player.seek(200)
    bench.settle()
    results["frame"] = bench.stepping()
    if kind == "iris":
        results["four runs"] = bench.comparing()
    if kind == "100000":
        results |= bench.mouse()
    bench.wait(3)
    began = time.process_time()
    bench.wait(2)
    results["idle"] = (time.process_time() - began) / 2
    return bench, results | {
        "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    }


if sys.argv[1] == "endurance":
    bench, results = endurance(float(sys.argv[2]))
elif sys.argv[1] == "notebook":
    bench, results = notebook(sys.argv[2])
elif sys.argv[1] == "iris frame":
    bench, results = iris_frame()
elif sys.argv[1] == "descent":
    bench, results = descent()
elif sys.argv[1] == "backprop":
    bench, results = backprop()
else:
    bench, results = curved() if sys.argv[1] == "curved" else frames(sys.argv[1])
bench.window.close_without_asking()
print(json.dumps(results))
