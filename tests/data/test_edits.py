import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import linclass_gui as lc
from linclass_gui.data import edits


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 9)), max_size=25))
def test_adding_to_any_version_leaves_every_other_as_it_was(additions):
    data = lc.load("blobs", size=80)
    versions = [(data, data.X.tolist(), data.y.tolist())]
    for number, (undone, count) in enumerate(additions):
        data, X, y = versions[max(0, len(versions) - 1 - undone)]
        points, label = [[number, index] for index in range(count)], number % 2
        versions.append((edits.add_points(data, points, label), X + points, y + [label] * count))
    for data, X, y in versions:
        assert (data.X.tolist(), data.y.tolist(), len(data.is_test)) == (X, y, len(y))
        assert not data.X.flags.writeable


def test_successive_clicks_share_their_memory():
    first = edits.add_points(lc.load("blobs"), [[0, 0]], 0)
    assert np.shares_memory(first.X, edits.add_points(first, [[1, 1]], 1).X)
