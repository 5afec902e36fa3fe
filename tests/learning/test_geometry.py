import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.core.geometry import (
    Box,
    boundaries,
    clip,
    grid_scores,
    slice_through,
)

BOX = Box(-4, 6, -3, 5)


def test_two_classes_have_the_scores_zero_and_s():
    model = lc.Model([[3, 4]], [-5])
    X = [[3, 4], [0, 0], [-1, 2]]
    assert model.scores(X).tolist() == [[0, 20], [0, -5], [0, 0]]
    assert_allclose(model.distances(X), [[4], [-1], [0]], atol=1e-15)
    assert model.predict(X).tolist() == [1, 0, 0]


def test_score_and_distance_can_name_different_winners():
    planes = [[10, 0], [0, 1], [0, 0]], [0, 0, 0]
    assert lc.Model(*planes).predict([[1, 2]]) == 0
    assert lc.Model(*planes, "distance").predict([[1, 2]]) == 1


@pytest.mark.parametrize(
    ("line", "ends"),
    [
        ([1, 0, -2], [[2, -3], [2, 5]]),
        ([0, 2, -2], [[-4, 1], [6, 1]]),
        ([1, -1, 0], [[-3, -3], [5, 5]]),
    ],
)
def test_lines_are_clipped_to_the_box(line, ends):
    assert_allclose(sorted(clip(np.array([line], float), BOX)[0].round(9).tolist()), ends)


@pytest.mark.parametrize("line", [[0, 0, 0], [0, 0, 1], [1, 0, -9], [1, 1, 100]])
def test_a_line_outside_or_without_weights_has_no_ends(line):
    assert np.isnan(clip(np.array([line], float), BOX)).all()


@given(st.integers(0, 999), st.sampled_from([1, 2, 3, 6]), st.sampled_from(["score", "distance"]))
def test_line_shading_bars_and_prediction_agree(seed, planes, confidence):
    random = np.random.default_rng(seed)
    model = lc.Model(random.normal(size=(planes, 4)), random.normal(size=planes), confidence)
    held = random.normal(size=4)
    flat = slice_through(model.deciding, range(4), (3, 1), held)

    def full(points):
        X = np.tile(held, (len(points), 1))
        X[:, [3, 1]] = points
        return X

    cells = np.array([(x, y) for y in np.arange(4.5, -3, -1) for x in np.arange(-3.5, 6)])
    shaded = grid_scores(flat, BOX, 10, 8).argmax(axis=0)
    assert shaded.ravel().tolist() == model.predict(full(cells)).tolist()
    assert shaded.ravel().tolist() == model.probabilities(full(cells)).argmax(axis=1).tolist()

    segments = boundaries(flat, BOX)
    assert len(segments) >= len(np.unique(shaded)) - 1
    for start, end in segments:
        places = start + random.uniform(size=(5, 1)) * (end - start)
        best = np.sort(model.probabilities(full(places)))
        assert_allclose(best[:, -1], best[:, -2], atol=1e-9)
