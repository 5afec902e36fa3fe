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
from statistics import median


def measure(group, *arguments, environment=None):
    command = [sys.executable, "-m", f"tests.benchmarks.{group}", *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])


def launch_time(kind):
    began = time.time()
    return measure("launch", kind) - began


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


def row(what, target, measured, holds):
    print(f"| {what} | {target} | {measured} | {'yes' if holds else '**no**'} |", flush=True)


def faster(what, times, ours, peer):
    shown = f"{peer / ours:.1f}× ({seconds(ours)} against {seconds(peer)})"
    row(what, f"{times}× faster", shown, peer / ours >= times)


def within(what, times, ours, peer):
    shown = f"{ours / peer:.2f}× ({seconds(ours)} against {seconds(peer)})"
    row(what, f"at most {times}×", shown, ours / peer <= times)


def main():
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Target | Measured | Holds |\n|---|---|---|---|")
    learning, redraw = measure("learning", "speed"), measure("learning", "redraw")
    fashion, iris = measure("window", "fashion"), measure("window", "iris")
    many, million = measure("window", 100_000), measure("window", 1_000_000)
    epoch = learning["epoch"]
    faster("An epoch of Fashion-MNIST, against `SGDClassifier`", 10, epoch, learning["peer"])
    within("The same in the window, against `lc.train`", 1.5, fashion["epoch"], epoch)
    network, curved = measure("learning", "network"), measure("window", "curved")
    what = "The same with 64 ReLU units, against `MLPClassifier`"
    faster(what, 30, network["epoch"], network["peer"])
    accuracy = network["accuracy"]
    row("That network's test accuracy", "0.865", f"{accuracy:.3f}", accuracy >= 0.865)
    what = "A frame on the spirals with 16 units, against one with a line"
    within(what, 2, curved["network"], curved["line"])
    faster("A frame on Iris, against a notebook's redraw", 5, iris["frame"], redraw["iris"])
    faster("A frame of a step in motion, against the same", 5, iris["beat"], redraw["iris"])
    faster("A frame at 100,000 points, against the same", 50, many["frame"], redraw["many"])
    within("A frame at 1,000,000 points, against one on Iris", 1.5, million["frame"], iris["frame"])
    within("A frame of four compared runs, against one run's", 2, iris["four runs"], iris["frame"])
    for name, result in (("Iris", iris), ("100,000 points", many), ("Fashion-MNIST", fashion)):
        what = f"95th-percentile frame at full speed on {name}, against stepping"
        within(what, 2, result["busy frame"], result["frame"])
    within("Hover at 100,000 points, against a frame", 2, many["hover"], many["frame"])
    within("Adding a point there, against a frame", 2, many["add"], many["frame"])
    within(
        "Slowest seek in 20 epochs of Fashion-MNIST, against an epoch", 0.2, learning["seek"], epoch
    )
    within("A sweep of 50 runs on Iris, against 50 fits", 2, *measure("learning", "sweep"))
    launches = [[launch_time(kind) for kind in ("linclass", "bare")] for _ in range(6)]
    ours, bare = (median(times[1:]) for times in zip(*launches, strict=True))
    within("Launch to first plot, against a bare pyqtgraph window", 2, ours, bare)
    cold, warm = (median(command_time(is_cold) for _ in range(5)) for is_cold in (True, False))
    within("`linclass train iris` with nothing compiled, against a warm cache", 1.3, cold, warm)
    first_step = measure("launch", "first step", environment=empty_cache())
    within("The first Step with nothing compiled, against a frame", 10, first_step, iris["frame"])
    tables = measure("learning", "tables")
    for name, (ours, peer) in tables.items():
        within(f"Loading a million rows of {name}, against `read_csv`", 4, ours, peer)
    peaks = ("Iris", iris, 350), ("Fashion-MNIST", fashion, 700)
    for name, result, limit in (
        *peaks,
        ("60,000 CIFAR-sized images", measure("window", "cifar"), 900),
    ):
        row(
            f"Peak memory: {name}",
            f"{limit} MB",
            f"{result['peak']:.0f} MB",
            result["peak"] <= limit,
        )
    for name, (time_ratio, memory_ratio) in measure("learning", "scaling").items():
        shown = f"{time_ratio:.1f}× the time, {memory_ratio:.1f}× the memory"
        row(f"Ten times the {name}", "at most 12×", shown, max(time_ratio, memory_ratio) <= 12)
    row("Processor time of a paused window", "none", f"{iris['idle']:.1%}", iris["idle"] < 0.005)
    vectors = learning["vector width"]
    row("Widest multiply-add in the compiled loop", "vectorised", f"{vectors} bits", vectors >= 128)
    if minutes := float(os.environ.get("MINUTES", 0)):
        early, late = measure("window", "endurance", minutes)
        shown = f"{early:.0f} MB after one minute, {late:.0f} MB at the end"
        row(f"Memory over {minutes:g} minutes at full speed", "flat", shown, late < 1.05 * early)


with tempfile.TemporaryDirectory() as scratch:
    os.environ.update(XDG_CONFIG_HOME=scratch, XDG_DATA_HOME=scratch, BENCH_SCRATCH=scratch)
    # Time it as it is installed: with bytecode, and with NumPy free to choose its own kernels.
    for variable in ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    main()
