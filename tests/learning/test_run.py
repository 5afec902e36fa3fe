from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.base.errors import DivergedError
from linclass_gui.base.settings import ORDERS
from linclass_gui.core.examples import Examples
from linclass_gui.core.rules import RULES
from linclass_gui.data import edits
from linclass_gui.engine.steps import can_compile
from linclass_gui.explain.blocks import Sum
from linclass_gui.runs.history import History
from linclass_gui.runs.preparing import prepare
from linclass_gui.runs.segment import sample_order
from tests.learning.engines import trained

OPTIONS = st.fixed_dictionaries(
    {
        "rule": st.sampled_from(list(RULES)),
        "order": st.sampled_from(list(ORDERS)),
        "batch_size": st.sampled_from([1, 1, 5]),
        "l2": st.sampled_from([0, 0.01]),
        "standardize": st.booleans(),
        "seed": st.integers(0, 9),
    }
)


def begin(name="overlap", **options):
    return lc.Run.of(prepare(Examples.of(lc.load(name)), options))


def assert_same(a, b):
    assert_array_equal(a.weights, b.weights)
    assert_array_equal(a.bias, b.bias)


def assert_slicing_is_invisible(segment, steps):
    for compiled in {False, can_compile(segment.learner)}:
        state = None
        for step in range(1, steps + 1):
            state = trained(segment, step, compiled, state)
        assert_same(state.parameters, trained(segment, steps, compiled).parameters)


@pytest.mark.parametrize("batch_size", [1, 7])
@pytest.mark.parametrize("rule", RULES)
def test_single_steps_equal_one_slice_bit_for_bit(rule, batch_size):
    """The slice is longer than an epoch, and than the most steps that NumPy takes in a call."""
    name = "overlap" if rule == "slope" else "wine"
    assert_slicing_is_invisible(begin(name, rule=rule, batch_size=batch_size, l2=0.01).segment, 170)


@pytest.mark.parametrize(("turn", "rule"), list(enumerate(r for r in RULES if r != "slope")))
def test_slicing_is_invisible_at_any_size_with_a_last_batch_of_one(turn, rule):
    """Each rule, number of classes, width, batch size and precision meets each of the others."""
    random = np.random.default_rng(0)
    for classes in range(2, 20):
        features = (1, 5, 19, 70)[(classes + turn) % 4]
        batch_size = (1, 4, 32)[(classes + turn) % 3]
        as_images = (classes // 4 + turn // 4) % 2
        X, y = random.integers(0, 256, (65, features)), np.arange(65) % classes
        data = lc.Dataset.from_arrays(X, y)
        data = replace(data, image_shape=(1, features, 1) if as_images else None)
        options = {"rule": rule, "batch_size": batch_size, "l2": 0.01, "test_share": 0}
        assert_slicing_is_invisible(prepare(Examples.of(data), options).segment, 20)


@settings(max_examples=15)
@given(OPTIONS, st.integers(1, 200))
def test_rewinding_to_a_step_equals_stopping_there(options, step):
    long, short = begin(**options).at(200), begin(**options).at(step)
    assert long.model is not None
    assert_same(long.model_at(step), short.model)
    assert str(long.explain(step)) == str(short.explain(step))


@given(OPTIONS, st.integers(1, 130))
def test_every_worked_sum_can_be_redone_on_a_calculator(options, step):
    run = begin("blobs" if options["rule"] == "slope" else "iris", **options).at(step)
    sums = [block for block in run.explain(step).blocks() if isinstance(block, Sum)]
    assert sums
    for line in sums:
        typed = line.working.replace("−", "-").replace("×", "*").replace("÷", "/")
        shown = Decimal(line.result[2:].replace("−", "-"))
        half_a_digit = 0 if line.result[0] == "=" else 10.0 ** shown.as_tuple().exponent / 2
        assert eval(typed.replace("^", "**"), {"ln": np.log, "exp": np.exp}) == pytest.approx(
            float(shown), abs=half_a_digit + 1e-12
        )
        assert line.value == pytest.approx(float(shown), abs=2 * half_a_digit + 1e-8)


@pytest.mark.parametrize(
    ("rate", "expected"),
    [(3, ["≈ 3.015", "≈ 1.507", "≈ 1.493"]), (6, ["≈ 6.0001", "≈ 3.00004", "≈ 2.99996"])],
)
def test_a_small_change_is_worked_to_enough_places_to_be_seen(rate, expected):
    """Step 1 gives w = rate × (1, ½) and b = rate ÷ 2, so step 2 scores −2 × rate."""
    data = lc.Dataset.from_arrays([[2, 1], [-2, -1]], [1, 0])
    run = lc.train(data, rule="logistic", lr=rate, order="listed", standardize=False, test_share=0)
    sums = [block for block in run.explain(2).blocks() if isinstance(block, Sum)]
    assert [each.result for each in sums[-3:]] == expected


def test_the_sample_order_is_pinned():
    for seed, epoch in ((0, 0), (7, 3), (0, 0)):
        expected = np.random.RandomState([seed, epoch + 1]).permutation(50)
        assert_array_equal(sample_order("shuffle", seed, epoch, 50), expected)
    assert sample_order("shuffle", 0, 0, 8).tolist() == [0, 5, 6, 1, 3, 2, 4, 7]
    assert sample_order("shuffle-once", 0, 5, 8).tolist() == [0, 5, 6, 1, 3, 2, 4, 7]


def test_an_epoch_uses_each_training_row_once_with_a_short_last_batch():
    run = begin("iris", batch_size=50).at(3)
    batches = [run.update_at(step).rows for step in (1, 2, 3)]
    assert [len(rows) for rows in batches] == [50, 50, 20]
    assert sorted(np.concatenate(batches)) == np.flatnonzero(~run.data.is_test).tolist()


def test_history_stays_within_its_budget_and_exact():
    segment, history = replace(begin("wine").segment, must_compile=True), History(budget=3000)
    history.reach(segment, 300_000)
    known = history.of_segment(segment)
    assert sum(kept.parameters.flat().nbytes for kept in known.checkpoints) <= 3000
    assert len(known.curve.steps) < 1500
    assert_same(
        history.reach(segment, 99_999).parameters, trained(segment, 99_999, True).parameters
    )


def test_an_added_point_is_next_and_the_weights_and_split_carry_on():
    run = begin("iris").at(130)
    table = edits.add_points(run.examples.table, [[9, 9, 9, 9]], 0)
    edited = run.edited(table=table, forced_row=150).at(132)
    assert_same(edited.model_at(130), run.model)
    assert_same(edited.model_at(50), run.model_at(50))
    assert edited.update_at(131).rows.tolist() == [150]
    assert edited.position(132) == (1, 11)
    assert_array_equal(edited.data.is_test[:150], run.data.is_test)


def test_a_third_class_turns_one_plane_into_three_and_back():
    run = begin("blobs").at(40)
    w = run.model.weights[0]
    three = run.edited(table=edits.add_class(run.data))
    assert_array_equal(three.model.weights, [-w, w, 0 * w])
    assert_allclose(three.edited(table=edits.remove_class(three.data, 2)).model.weights, [w])


def test_a_class_that_is_switched_off_is_left_out():
    run = begin("iris").at(10)
    edited = run.edited(table=edits.switch_class(run.data, 1, False))
    assert edited.data.class_names == ("setosa", "virginica")
    assert_array_equal(edited.model.weights, run.model.weights[[0, 2]])
    table = edits.switch_class(edited.segment.examples.table, 1, True)
    assert_same(edited.edited(table=table).model, run.model)


@pytest.mark.parametrize("off", [[0], [1], [2, 0], [0, 1, 2]])
def test_switching_classes_off_and_on_gives_the_planes_back(off):
    run = edited = begin("iris", rule="logistic").at(300)
    for on in (False, True):
        for label in off:
            edited = edited.edited(
                table=edits.switch_class(edited.segment.examples.table, label, on)
            )
    assert_allclose(edited.model.weights, run.model.weights)


def test_training_stops_where_an_edit_left_no_points():
    run = begin("blobs").at(9)
    run = run.edited(table=edits.delete_points(run.data, np.arange(60))).at(4)
    assert run.within_reach(run.planned_steps) == 9
    with pytest.raises(lc.LinclassError, match="no training points"):
        run.at(10).model_at(10)


def test_an_edit_after_a_rewind_keeps_the_old_curve():
    run = lc.train(lc.load("iris"), epochs=3)
    edited = run.at(100).with_settings(run.settings.changed(lr=0.5))
    assert edited.reached == 100
    assert edited.earlier.steps[-1] > 350
    assert edited.curve.steps[-1] < 100


@pytest.mark.parametrize("change", [{"batch_size": 8}, {"validation_share": 0.2}, {"l2": 0.1}])
def test_the_old_curve_is_kept_only_for_the_same_batches_and_split(change):
    run = lc.train(lc.load("iris"), epochs=2)
    settings = run.settings.changed(**change)
    for new in (run.restarted(run.newest, settings), run.at(9).with_settings(settings)):
        assert bool(len(new.earlier.steps)) == ("l2" in change)


@pytest.mark.parametrize("lr", [5, 1e30, 1e300])
@pytest.mark.parametrize("rule", ["delta", "slope"])
def test_divergence_names_the_first_step_that_cannot_be_shown(rule, lr):
    with pytest.raises(DivergedError) as caught:
        lc.train(lc.load("blobs"), rule=rule, lr=lr)
    step = caught.value.step
    assert np.isfinite(begin("blobs", rule=rule, lr=lr).at(step - 1).model.weights).all()
    with pytest.raises(DivergedError, match=f"step {step:,}"):
        begin("blobs", rule=rule, lr=lr).at(step).update_at(step)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        (np.empty((0, 2)), [], {}, "no training points"),
        ([[1, 2]], [0], {}, "one class"),
        ([[1, 2], [3, 4]], [0, 0], {}, "one class"),
        ([[1, 2, 3]], [0], {"rule": "slope"}, "two different features"),
        (np.ones((3, 2)), [0, 1, 2], {"rule": "slope"}, "two classes"),
        (np.eye(2), [0, 1], {"rule": "slope", "target_offsets": [1]}, "each class"),
        ([[1, np.nan]], [0], {}, r"X\[0, 1\] is nan"),
        ([1, 2], [0, 1], {}, "shape"),
        (np.eye(2), [0], {}, "as many labels"),
        (np.eye(2), [0, None], {}, "missing"),
        (np.eye(2), [0, 1], {"lr": 0}, "above 0"),
        (np.eye(2), [0, 1], {"lr": float("nan")}, "finite"),
        (np.eye(2), [0, 1], {"epochs": 1.5}, "whole number"),
        (np.eye(2), [0, 1], {"rule": "adam"}, "no rule"),
        (np.eye(2), [0, 1], {"rate": 1}, "no setting"),
    ],
)
def test_bad_input_is_named(X, y, options, message):
    with pytest.raises(lc.LinclassError, match=message):
        lc.train(lc.Dataset.from_arrays(X, y), **options)


def test_a_frames_columns_are_matched_by_name():
    run = lc.train(lc.load("iris"), epochs=1)
    frame, expected = (
        pd.DataFrame(run.data.X, columns=run.data.feature_names),
        run.model.scores(run.data.X),
    )
    shuffled = (
        frame.iloc[:, ::-1].assign(species="x").rename(columns={"petal width": "Petal.Width"})
    )
    assert_array_equal(run.model.scores(shuffled), expected)
    assert_array_equal(run.model.predict(shuffled), expected.argmax(axis=1))
    with pytest.raises(lc.LinclassError, match="its columns are"):
        run.model.predict(frame.iloc[:, ::-1].rename(columns={"petal width": "girth"}))
