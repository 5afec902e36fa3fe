import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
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
    assert data.class_names == ("virginica", "setosa")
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


def test_classes_keep_the_order_named_and_the_last_of_two_is_positive():
    X, y = np.arange(12.0)[:, None], ["healthy"] * 8 + ["cancer"] * 4
    ordered = pd.Categorical(y, ["healthy", "benign", "cancer"], ordered=True)
    frame = pd.DataFrame({"marker": X[:, 0] / 7, "result": y})
    for data in (
        lc.Dataset.from_arrays(X, y, classes="healthy,cancer"),
        lc.Dataset.from_arrays(X, ordered),
        lc.Dataset.from_arrays(X, pd.Series(ordered)),
        lc.Dataset.from_frame(frame, classes=["healthy", "cancer"]),
        lc.Dataset.from_frame(frame.assign(result=ordered)),
    ):
        assert (data.class_names, data.y.tolist()) == (("healthy", "cancer"), [0] * 8 + [1] * 4)
        assert lc.train(data, threshold=0.01, epochs=1).model.predict(data.X).all()
    assert lc.Dataset.from_arrays(X, pd.Categorical(ordered, ordered=False)).y[0] == 1


def test_two_classes_get_one_line_and_more_get_softmax():
    iris = lc.load("iris")
    for data in (
        lc.load("iris", classes=[2, 3]),
        lc.load("digits", classes=[3, 8]),
        lc.Dataset.from_arrays(iris.X, iris.y > 0),
        lc.Dataset.from_frame(pd.DataFrame(iris.X).assign(label=iris.y > 0)),
    ):
        assert (data.suggested.rule, len(lc.train(data, epochs=1).model.bias)) == ("logistic", 1)
    assert lc.Dataset.from_arrays(iris.X, iris.y).suggested.rule == "softmax"


def test_a_frames_columns_are_matched_by_name_or_refused():
    iris = lc.load("iris")
    frame = pd.DataFrame(iris.X, columns=list("abcd"))
    model = lc.train(lc.Dataset.from_arrays(frame, iris.y), epochs=1).model
    for same in (frame[list("dcba")], frame.assign(e=0), frame.add_suffix(" (cm)"), frame.values):
        assert_array_equal(model.predict(same), model.predict(iris.X))
        assert_allclose(model.probabilities(same), model.probabilities(iris.X))
    assert_allclose(model.scores(frame.iloc[7, ::-1]), model.scores(iris.X[7]))
    for titles in ("wxyz", "abcx", "abcc", [3, 2, 1, 0]):
        with pytest.raises(lc.LinclassError, match="“d”"):
            model.predict(frame.set_axis(list(titles), axis=1))
    unnamed = lc.train(lc.Dataset.from_arrays(iris.X, iris.y), epochs=1).model
    assert_array_equal(unnamed.predict(frame), unnamed.predict(iris.X))


def test_a_frames_text_is_one_hot_encoded_as_in_training():
    model = lc.Model([[1, 10, 100]], [0], feature_names=("age", "sex=f", "sex=m"))
    frame = pd.DataFrame({"sex": ["m", "F", None, "x"], "age": [1, 2, 3, 4]})
    assert model.scores(frame)[:, 1].tolist() == [101, 12, 3, 4]
    with pytest.raises(lc.LinclassError, match="mass"):
        lc.Model([[1]], [0], feature_names=("mass (g)",)).predict(pd.DataFrame({"mass (kg)": [1]}))


@pytest.mark.parametrize("source", ["iris", "blobs", "digits"])
@pytest.mark.parametrize(
    "option", [{"encoding": ""}, {"sheet": 0}, {"header_row": 0}, {"label": 1}]
)
def test_a_built_in_set_refuses_the_options_of_a_file(source, option):
    with pytest.raises(lc.LinclassError, match=next(iter(option)).replace("_", " ")):
        lc.load(source, **option)
