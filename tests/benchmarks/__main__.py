"""Measure linclass beside its peers, and print the table of docs/performance.md.

Run it with `make bench`, on a machine that is doing nothing else. Each group of measurements has
a process of its own, so that memory and start-up are not flattered by the ones before.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from functools import partial

from tests.benchmarks import medians_in_turn


def measure(group, *arguments, environment=None):
    command = [sys.executable, "-m", f"tests.benchmarks.{group}", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])


def launch_time(kind):
    """With no preferences, so that it opens as a first launch does."""
    fresh = os.environ | {"XDG_CONFIG_HOME": tempfile.mkdtemp(dir=os.environ["BENCH_SCRATCH"])}
    began = time.time()
    return measure("launch", kind, environment=fresh) - began


def empty_cache():
    return os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=os.environ["BENCH_SCRATCH"])}


def command_time(is_cold):
    environment, began = empty_cache() if is_cold else None, time.time()
    subprocess.check_output(
        [sys.executable, "-m", "linclass_gui", "train", "iris"], env=environment
    )
    return time.time() - began


def seconds(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def row(what, measured):
    print(f"| {what} | {measured} |", flush=True)


def faster(what, ours, peer):
    row(what, f"{peer / ours:.1f}× as fast ({seconds(ours)} against {seconds(peer)})")


def takes(what, ours, peer):
    row(what, f"{ours / peer:.2f}× the time ({seconds(ours)} against {seconds(peer)})")


def training(fashion):
    learning, network = measure("learning", "speed"), measure("learning", "network")
    epoch = learning["epoch"]
    faster("An epoch of Fashion-MNIST, against `SGDClassifier`", epoch, learning["peer"])
    takes("The same in the window, against `lc.train`", fashion["epoch"], fashion["lc.train"])
    takes("The slowest seek in 20 such epochs, against an epoch", learning["seek"], epoch)
    row("Widest multiply-add in the compiled loop", f"{learning['vector width']} bits")
    faster(
        "An epoch with 64 ReLU units, against `MLPClassifier`", network["epoch"], network["peer"]
    )
    row("That network's test accuracy", f"{network['accuracy']:.3f}")
    faster(
        "The same with Adam and batches of 64, against `MLPClassifier`",
        *measure("learning", "adam"),
    )
    takes("A sweep of 50 runs on Iris, against 50 fits", *measure("learning", "sweep"))
    for name, (time_ratio, memory_ratio) in measure("learning", "scaling").items():
        row(f"Ten times the {name}", f"{time_ratio:.1f}× the time, {memory_ratio:.1f}× the memory")


def drawing(iris, fashion):
    small, large = measure("window", "notebook", "iris"), measure("window", "notebook", 100_000)
    curved = measure("window", "curved")
    many, million = measure("window", 100_000), measure("window", 1_000_000)
    faster("A frame on Iris, against a notebook's redraw", small["frame"], small["redraw"])
    faster("A frame of a step in motion, against the same", small["motion"], small["redraw"])
    faster("A frame at 100,000 points, against the same", large["frame"], large["redraw"])
    takes("A frame at 1,000,000 points, against one on Iris", million["frame"], iris["frame"])
    takes("A frame of four compared runs, against one run's", iris["four runs"], iris["frame"])
    takes(
        "A frame with 16 hidden units, against one with a line", curved["network"], curved["line"]
    )
    descent = measure("window", "descent")
    for rule, kind in (("logistic", "an optimum"), ("perceptron", "no optimum")):
        what = f"A frame of Descent with {kind}, against the plane's (at most 1.5)"
        takes(what, descent[f"{rule} descent"], descent[f"{rule} plane"])
    views = measure("window", "backprop")
    takes(
        "A frame of Backprop, against the plane's (at most 1.5)", views["backprop"], views["plane"]
    )
    for name, result in (("Iris", iris), ("100,000 points", many), ("Fashion-MNIST", fashion)):
        what = f"95th-percentile frame at full speed on {name}, against stepping"
        takes(what, result["busy frame"], result["frame"])
    takes("Hover at 100,000 points, against a frame", many["hover"], many["frame"])
    takes("Adding a point there, against a frame", many["add"], many["frame"])


def starting():
    launches = [partial(launch_time, kind) for kind in ("linclass", "bare")]
    ours, bare = medians_in_turn(*launches, turns=11)
    takes("Launch to first plot, against a bare pyqtgraph window", ours, bare)
    cold, warm = medians_in_turn(*(partial(command_time, is_cold) for is_cold in (True, False)))
    takes("`linclass train iris` with nothing compiled, against a warm cache", cold, warm)
    first_step, frame = medians_in_turn(
        lambda: measure("launch", "first step", environment=empty_cache()),
        lambda: measure("window", "iris frame"),
    )
    takes("The first Step with nothing compiled, against a frame", first_step, frame)
    for name, (ours, peer) in measure("learning", "tables").items():
        takes(f"Loading a million rows of {name}, against `read_csv`", ours, peer)
    takes("Loading a pair of files, against one after the other", *measure("learning", "pair"))


def homework():
    for ending in ("pdf", "tex", "html", "xml", "zip"):
        few, many = (
            measure("homework", "--versions", count, "--out", f"sheet.{ending}")
            for count in (200, 2000)
        )
        takes(f"200 versions as .{ending}, against ten seconds (at most 1)", few, 10)
        takes(f"2,000 versions as .{ending}, against 200 (at most 10)", many, few)


def resources(iris, fashion):
    cifar = measure("window", "cifar")
    peaks = {"Iris": iris, "Fashion-MNIST": fashion, "60,000 CIFAR-sized images": cifar}
    for name, result in peaks.items():
        row(f"Peak memory: {name}", f"{result['peak']:.0f} MB")
    row("Processor time of a paused window", f"{iris['idle']:.1%}")
    if minutes := float(os.environ.get("MINUTES", 0)):
        early, late = measure("window", "endurance", minutes)
        shown = f"{early:.0f} MB after one minute, {late:.0f} MB at the end"
        row(f"Memory over {minutes:g} minutes at full speed", shown)


def main():
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Measured |\n|---|---|")
    fashion, iris = measure("window", "fashion"), measure("window", "iris")
    training(fashion)
    drawing(iris, fashion)
    starting()
    homework()
    resources(iris, fashion)


with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(XDG_CONFIG_HOME=scratch, XDG_DATA_HOME=scratch, BENCH_SCRATCH=scratch)
    # Time it as it is installed: with bytecode, and with NumPy free to choose its own kernels.
    for variable in ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    main()
