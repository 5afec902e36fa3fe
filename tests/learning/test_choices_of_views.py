"""What the views choose for the user: pairs, axes and slices. Test rows take no part in it."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import linclass_gui as lc
from linclass_gui.analysis.projections import best_pair, rate_pairs, telling_features
from linclass_gui.base.progress import unwatched
from linclass_gui.files.opening import open_data
from linclass_gui.files.view import View


def passengers():
    """A constant and a one-hot feature come before the measurements."""
    random, count = np.random.default_rng(0), 200
    sex = random.choice(["female", "male"], count, p=[0.35, 0.65])
    port = random.choice(["C", "Q", "S"], count, p=[0.3, 0.3, 0.4])
    columns = {"ship": np.ones(count), "Sex=male": sex == "male"}
    columns |= {"age": random.uniform(1, 70, count), "fare": random.uniform(5, 90, count)}
    columns |= {f"Port={name}": port == name for name in "CQS"}
    frame = pd.DataFrame(columns).astype(float)
    return lc.Dataset.from_arrays(frame.to_numpy(), random.integers(0, 2, count), list(frame))


def choices_for(data):
    plane, whole = (open_data(data, {}, all_features=each) for each in (False, True))
    shown = whole.experiment.run.examples.shown
    features = telling_features(shown, 3)
    return {
        "trained features": plane.experiment.run.examples.features,
        "axes": whole.view.axes,
        "held": whole.view.held_values(whole.experiment.run).tolist(),
        "slice": whole.view.slice_name(whole.experiment.run),
        "telling": features,
        "ratings": rate_pairs(shown, features, unwatched),
    }


@pytest.mark.parametrize("change", ["labels", "values", "a giveaway"])
def test_test_rows_choose_nothing(change):
    data = replace(passengers().split(0.4, 0), own_test=True)
    X, y, held_out = data.X.copy(), data.y.copy(), data.is_test
    if change == "labels":
        y[held_out] = 1 - y[held_out]
    elif change == "values":
        X[held_out] = np.random.default_rng(1).normal(50, 20, X[held_out].shape)
    else:
        X[held_out, 0] = 100 * y[held_out]
    assert choices_for(replace(data, X=X, y=y)) == choices_for(data)


@pytest.mark.parametrize("name", ["iris", "penguins", "wine"])
def test_pairs_are_rated_as_scikit_learn_does_on_the_training_rows(name):
    data = lc.load(name).split(0.2, 0)
    features, y = telling_features(data, 4), data.y[~data.is_test]
    ratings, expected = rate_pairs(data, features, unwatched), {}
    for pair in combinations(features, 2):
        X = scale(data.X[~data.is_test][:, pair])
        expected[frozenset(pair)] = LogisticRegression(C=1000, max_iter=1000).fit(X, y).score(X, y)
    assert best_pair(ratings) == max(expected, key=expected.get)
    found = {pair: rating.accuracy for pair, rating in ratings.items()}
    assert found == pytest.approx(expected, abs=1.1 / len(y))  # One row may lie on the boundary.


def test_a_slice_opens_on_measurements_and_holds_categories_at_their_commonest_values():
    opened = open_data(passengers(), {}, all_features=True)
    run, view = opened.experiment.run, opened.view
    assert [run.data.feature_names[axis] for axis in view.axes] == ["age", "fare"]
    age, fare = run.data.X[~run.data.is_test, 2:4].mean(axis=0)
    assert_allclose(view.held_values(run), [1, 1, age, fare, 0, 0, 1])  # No port has half the rows.
    assert "Sex = male" in view.slice_name(run)


def test_a_table_of_0s_and_1s_is_plotted_as_it_is():
    assert open_data(lc.load("and"), {}).view.axes == (0, 1)


def test_a_view_comes_back_from_its_values():
    run = open_data(lc.load("iris"), {}).experiment.run
    view = View.suited_to(run).changed(name="inside", tilt=45.0, paired=(0, 3), overlaid=True)
    assert View.from_values(view.to_values(), run) == view != View.suited_to(run)
    assert View.from_values({"name": "along"}, run).name == "inside"  # as early files have it


@pytest.mark.parametrize(
    "values",
    [{"tilt": 91}, {"scores": [1, 2]}, {"paired": [0, 4]}, {"parameters": [1, 1]}, {"tilted": 1}],
)
def test_a_bad_value_of_a_view_is_refused(values):
    with pytest.raises(lc.LinclassError):
        View.from_values(values, open_data(lc.load("iris"), {}).experiment.run)
