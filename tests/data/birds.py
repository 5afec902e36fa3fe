"""A small table of birds, and checks of a dataset that was read from a table."""

import numpy as np
from numpy.testing import assert_array_equal

X = np.random.default_rng(2).normal(5, 2, (12, 2)).round(2)
BIRDS = ["wren"] * 6 + ["jay"] * 6
Y = np.repeat([1, 2], 6)
ROWS = [[*point, bird] for point, bird in zip(X.tolist(), BIRDS, strict=True)]
BODY = "".join(f"{a},{b},{bird}\n" for a, b, bird in ROWS)


def labels(data):
    return [data.class_names[index] for index in data.y]


def assert_birds(data, names=BIRDS):
    assert_array_equal(data.X, X)
    assert (labels(data), data.dropped_rows) == (list(map(str, names)), 0)


def noted(data, *words):
    return any(all(word in note for word in words) for note in data.notes)
