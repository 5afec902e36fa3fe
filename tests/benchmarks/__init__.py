"""Benchmarks, which `make bench` runs and pytest does not."""

import os
from statistics import median

# Debian's dataset-fashion-mnist puts it here.
FASHION = os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")


def medians_in_turn(*measurements, turns=5):
    """Each one's median, after a turn to warm up. Taking turns, they meet the same machine."""
    _warming_up, *results = ([measure() for measure in measurements] for _ in range(1 + turns))
    return [median(of_one) for of_one in zip(*results, strict=True)]
