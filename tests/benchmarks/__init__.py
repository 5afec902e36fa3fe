"""Benchmarks, which `make bench` runs and pytest does not."""

import os

# Debian's dataset-fashion-mnist puts it here.
FASHION = os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist")
