import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets

import linclass_gui as lc
from linclass_gui.data.builtin import GENERATORS


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_real_tables_equal_scikit_learns(name):
    data, original = lc.load(name), getattr(datasets, f"load_{name}")()
    assert_array_equal(data.X, original.data)
    assert_array_equal(data.y, original.target)


def test_penguins_are_the_342_measured_birds():
    data = lc.load("penguins")
    assert dict(zip(data.class_names, data.class_counts, strict=True)) == {
        "Adelie": 151,
        "Chinstrap": 68,
        "Gentoo": 123,
    }
    assert data.axis_title(3) == "body mass (g)"


@pytest.mark.parametrize("name", GENERATORS)
def test_generated_sets_follow_size_noise_and_seed(name):
    data = lc.load(name, size=40, seed=1)
    assert data.X.shape == (40, 2)
    assert_array_equal(data.X, lc.load(name, size=40, seed=1).X)
    assert (
        lc.load(name, size=40, noise=1, seed=1).X != lc.load(name, size=40, noise=1, seed=2).X
    ).any()
    assert (data.X != lc.load(name, size=40, seed=1, noise=3).X).any()


def test_features_and_classes_by_name_or_number():
    data = lc.load("Iris", features="Petal Width, 1", classes=["virginica", "setosa"])
    assert data.feature_names == ("petal width", "sepal length")
    assert data.class_names == ("setosa", "virginica")
    assert data.X[0].tolist() == [0.2, 5.1]
    with pytest.raises(lc.LinclassError, match=r"no feature “stem”.*sepal length"):
        lc.load("iris", features=["stem"])


def test_classes_sort_with_numbers_by_value():
    X = np.zeros((4, 1))
    assert lc.Dataset.from_arrays(X, ["10", "9", "-1", "9"]).class_names == ("-1", "9", "10")
    assert lc.Dataset.from_arrays(X, [1.0, 0.0, 1.0, 0.5]).class_names == ("0", "0.5", "1")
    assert lc.Dataset.from_arrays(X, ["b", "Cat", " cat", "Cat"]).class_names == ("b", "Cat")


def test_the_split_is_stratified_seeded_and_leaves_the_input_alone():
    iris = lc.load("iris")
    split = iris.split(0.2, 3)
    assert np.bincount(split.y[split.is_test]).tolist() == [10, 10, 10]
    assert_array_equal(split.is_test, iris.split(0.2, 3).is_test)
    assert (split.is_test != iris.split(0.2, 4).is_test).any()
    assert not iris.is_test.any()
    assert lc.load("fruit").split(0.1, 0).is_test.sum() == 6


def test_a_dataset_does_not_share_the_callers_array():
    X = np.ones((2, 2))
    data = lc.Dataset.from_arrays(X, [0, 1])
    X[0, 0] = 7
    assert data.X[0, 0] == 1
