"""Which column is the label, which are features, and what would give the answer away."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from tests.data.birds import labels, noted

N = 30
ROWS = np.arange(N)
CHANCE = np.random.default_rng(5)
MEASURED = {"wing": CHANCE.normal(9, 2, N).round(2), "beak": CHANCE.normal(3, 1, N).round(2)}
POINTS = np.column_stack(list(MEASURED.values()))
BIRDS = np.array(["wren", "tit", "jay"])[ROWS % 3]
COIN = CHANCE.integers(0, 2, N)
SHUFFLED = CHANCE.permutation(N)
GAPPED = np.cumsum(CHANCE.integers(1, 900, N))
LATE = ROWS >= 22


@pytest.fixture
def read(tmp_path):
    """Write some columns as CSV, and load that."""

    def write_and_load(columns, header=True, **options):
        pd.DataFrame(columns).to_csv(tmp_path / "birds.csv", index=False, header=header)
        return lc.load(tmp_path / "birds.csv", **options)

    return write_and_load


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ring", ROWS + 1),
        ("ring", SHUFFLED + 500),
        ("rengas", GAPPED),
        ("ring", CHANCE.permutation(50)[:N]),
        ("ring", CHANCE.integers(10**6, 10**7, N)),
        ("番号", GAPPED[SHUFFLED]),
        ("Номер", GAPPED[SHUFFLED]),
        ("Lfd. Nr.", GAPPED[SHUFFLED]),
        ("id_bird", GAPPED[SHUFFLED]),
        ("Sample code number", GAPPED[SHUFFLED]),
        ("Unnamed: 0", GAPPED[SHUFFLED]),
        ("ring", [f"R-{n}" for n in SHUFFLED]),
        ("date", 45300 + GAPPED[SHUFFLED] // 9),
        ("Messdatum", 45300.5 + ROWS % 7),
        ("ringed_on", 45300 + ROWS % 7),
        ("caught", 45300 + 7 * SHUFFLED),
        ("caught", 20240101 + 100 * (ROWS % 12)),
        ("time", 1_700_000_000 + GAPPED[SHUFFLED]),
        ("fold", ROWS % 5),
    ],
)
@pytest.mark.parametrize("features", [None, "all"])
def test_ids_dates_and_folds_are_left_out_with_a_note(read, name, values, features):
    data = read({name: values, **MEASURED, "bird": BIRDS}, features=features)
    assert_array_equal(data.X, POINTS)
    assert noted(data, "Left out", name)


@pytest.mark.parametrize("ids", [ROWS, SHUFFLED, GAPPED, CHANCE.integers(10**5, 10**8, N)])
def test_an_id_without_a_header_is_left_out(read, ids):
    assert_array_equal(read({"": ids, **MEASURED, "bird": BIRDS}, header=False).X, POINTS)


def test_a_row_number_is_found_in_any_place_and_noted_if_chosen(read):
    columns = {**MEASURED, "ring": SHUFFLED, "bird": BIRDS}
    assert read(columns).feature_names == ("wing", "beak")
    assert noted(read(columns, features="1-3"), "Kept “ring”", "an id")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("mass", GAPPED),
        ("age", ROWS + 20),
        ("flight (m)", GAPPED),
        ("altitud", GAPPED[SHUFFLED]),
        ("salary", 44_000 + 13 * SHUFFLED),
        ("lön", 38_000 + 311 * SHUFFLED),
        ("population", CHANCE.integers(10**6, 10**7, N)),
        ("time", 40_000 + 311 * SHUFFLED),
        ("days to date", SHUFFLED * 7),
        ("body mass index", SHUFFLED * 3),
        ("number of eggs", SHUFFLED * 3),
        ("NO", SHUFFLED / 7),
        ("lipid", SHUFFLED * 9),
        ("training", ROWS % 5 == 0),
        ("passed test", COIN),
    ],
)
def test_a_measurement_is_kept(read, name, values):
    data = read({name: np.asarray(values, float), **MEASURED, "kind": BIRDS})
    assert_array_equal(data.X, np.column_stack([values, POINTS]))
    assert not data.own_test


def test_a_value_that_a_spreadsheet_made_a_date_is_pointed_out(read):
    data = read({"wing": np.where(ROWS == 4, 45415, MEASURED["wing"]), "bird": BIRDS})
    assert noted(data, "“wing”", "45415", "date")


@pytest.mark.parametrize(
    ("name", "training", "test"),
    [
        ("is_train", 1, 0),
        ("isTest", 0, 1),
        ("train", "T", "F"),
        ("Test set", "no", "yes"),
        ("in_training_set", True, False),
        ("holdout", "", "x"),
        ("part", "TRAIN", "Test"),
        ("usage", "Training set", "hold-out"),
        ("conjunto", "entrenamiento", "prueba"),
    ],
)
def test_a_split_column_decides_the_test_rows(read, name, training, test):
    data = read({**MEASURED, "bird": BIRDS, name: np.where(LATE, test, training)})
    assert_array_equal(data.X, POINTS)
    assert_array_equal(lc.train(data, epochs=1).data.is_test, LATE)
    assert labels(data) == list(BIRDS) and noted(data, name)


def test_a_second_split_flag_is_no_feature_and_a_medical_test_is_a_label(read):
    data = read({**MEASURED, "is_train": 1 - LATE, "is_test": 1 * LATE, "bird": BIRDS})
    assert_array_equal(data.X, POINTS)
    assert_array_equal(data.is_test, LATE)
    data = read({**MEASURED, "test": 1 * LATE})
    assert (data.label_name, data.own_test) == ("test", False)


@pytest.mark.parametrize("kind", [int, float, bool])
@pytest.mark.parametrize("prefix", ["bird_", "is_", ""])
def test_one_hot_columns_are_joined_or_left_out(read, prefix, kind):
    one_hot = dict(pd.get_dummies(BIRDS, dtype=kind).add_prefix(prefix))
    for columns in (MEASURED | one_hot, one_hot | MEASURED, MEASURED | {"bird": BIRDS} | one_hot):
        data = read(columns, features="all")
        assert_array_equal(data.X, POINTS)
        assert labels(data) == list(BIRDS)
    data = read(MEASURED | one_hot, label=f"{prefix}jay")
    assert_array_equal(data.X, POINTS)
    assert_array_equal(data.y, BIRDS == "jay")


def test_one_hot_copies_are_found_when_scattered_or_one_short(read):
    data = read({"a": 1 * (BIRDS == "jay"), **MEASURED, "b": 1 * (BIRDS == "tit"), "bird": BIRDS})
    assert_array_equal(data.X, POINTS)


def test_one_hot_features_and_a_lone_marker_stay(read):
    nests = dict(pd.get_dummies(SHUFFLED % 3, dtype=int).add_prefix("nest_"))
    data = read({**nests, **MEASURED, "blue": 1 * (BIRDS == "jay"), "species": BIRDS})
    assert data.feature_names == (*nests, "wing", "beak", "blue")
    assert noted(data, "“blue”", "one class")
    assert read({**MEASURED, **nests, "sang": COIN}).feature_names == ("wing", "beak", *nests)


@pytest.mark.parametrize(
    ("columns", "first_two"),
    [
        ({**MEASURED, "outcome": BIRDS, "sang": np.where(COIN, "y", "n")}, "“sang”, “outcome”"),
        ({"type": BIRDS, **MEASURED, "sang": COIN}, "“sang”, “type”"),
        ({"sang": COIN, "a": BIRDS[SHUFFLED], "gappy": np.where(ROWS, BIRDS, "")}, "“sang”"),
        ({"sang": COIN, **MEASURED, "eggs": ROWS % 4}, "“eggs”, “sang”"),
        ({"bird": BIRDS, **MEASURED, "grade": SHUFFLED % 3}, "“grade”, “bird”"),
        ({**{f"q{n}": np.roll(BIRDS[SHUFFLED], n) for n in range(12)}, "call": BIRDS}, "“call”"),
    ],
)
def test_rival_labels_are_asked_about_with_the_likeliest_first(read, columns, first_two):
    with pytest.raises(lc.LinclassError, match=f"It could be {first_two}"):
        read(columns)


def test_a_table_of_text_is_one_hot_encoded_without_its_names(read):
    texts = pd.DataFrame({"nest": np.where(COIN, "cup", "hole"), "food": BIRDS[SHUFFLED]})
    data = read({"ring": [f"R{n}" for n in ROWS], **texts, "class": BIRDS})
    expected = pd.get_dummies(texts, prefix_sep="=", dtype=float)
    assert data.feature_names == tuple(expected)
    assert_array_equal(data.X, expected)


def test_features_take_all_and_ranges(read):
    columns = {"label": BIRDS, **MEASURED, "nest": np.where(COIN, "cup", "hole"), "2-3": ROWS / 2}
    assert read(columns, features="all").feature_names[1:4] == ("beak", "nest=cup", "nest=hole")
    assert read(columns, features="5, 2–3").feature_names == ("2-3", "wing", "beak")
    assert read(columns, features="2-3").feature_names == ("2-3",)
    assert_array_equal(lc.load("wine", features="2-9").X, lc.load("wine").X[:, 1:9])
    assert lc.load("wine", features="all").X.shape[1] == 13
    for features, words in (("3-2", "backwards"), ("2-999999999", "no column “6”")):
        with pytest.raises(lc.LinclassError, match=words):
            read(columns, features=features)


@pytest.mark.parametrize(
    "names",
    [
        ("AA", "Aa", "aa"),
        ("AaBb", "AABB", "aabb"),
        ("A", "a", "b"),
        ("3.9", "3.10", "3.1"),
        ("1", "2", "3+"),
        ("<5", ">5", "5"),
    ],
)
def test_classes_that_look_alike_are_distinct(read, names):
    written = np.array(names)[ROWS % 3]
    assert labels(read({**MEASURED, "bird": written})) == list(written)
    assert labels(lc.Dataset.from_arrays(POINTS, written)) == list(written)
    assert read({**MEASURED, "bird": written}, classes=f"{names[0]}, {names[2]}").X.shape == (20, 2)


@pytest.mark.parametrize(
    ("slip", "classes"),
    [("Wren", 3), ("WREN ", 3), ("wren.", 4), ("ｗｒｅｎ", 4), ("wern", 4), ("\x1b[1mwren", 4)],
)
def test_a_slip_in_a_class_is_noted(read, slip, classes):
    written = [slip, *BIRDS[1:]]
    for data in (read({**MEASURED, "bird": written}), lc.Dataset.from_arrays(POINTS, written)):
        assert len(data.class_names) == classes and noted(data, f"“{slip.strip()}”", "“wren”")


def test_sloppy_short_answers_and_whole_numbers_are_merged(read):
    for spellings in (["M", "F", "m", "f"], ["yes", "no", "Yes", "No"], ["1", "0", "1.0", "0.0"]):
        data = read({**MEASURED, "class": np.array(spellings)[ROWS % 4]})
        assert_array_equal(data.y, 1 - ROWS % 2)
    signs = read({**MEASURED, "class": np.array(["A+", "A-", "A"])[ROWS % 3]})
    assert not noted(signs, "kept apart")


def test_a_bound_is_read_as_its_number(read):
    data = read({"eggs": np.array(["0", "1", "2", "3+", "<1"])[ROWS % 5], "class": BIRDS})
    assert data.X[:5, 0].tolist() == [0, 1, 2, 3, 1] and len(data.X) == N
    assert noted(data, "“3+”")


@pytest.mark.parametrize("inputs", [2, 3, 5])
def test_a_truth_table_holds_nothing_out_unless_asked(read, inputs):
    X = (np.arange(2**inputs)[:, None] >> np.arange(inputs)) & 1
    frame = pd.DataFrame(X).add_prefix("in ").assign(gate=X.sum(axis=1) % 2)
    words = read(frame.astype(bool), label="gate")
    arrays = lc.Dataset.from_arrays(X, frame["gate"])
    for data in (read(frame), words, lc.Dataset.from_frame(frame), arrays):
        assert not lc.train(data, epochs=1).data.is_test.any()
        assert lc.train(data, epochs=1, test_share=0.5).data.is_test.sum() == len(X) // 2
    assert noted(words, "truth table")


def test_ten_rows_are_the_fewest_that_are_split():
    for rows, held_out in ((9, 0), (10, 2)):
        data = lc.Dataset.from_arrays(POINTS[:rows], ROWS[:rows] % 2)
        assert lc.train(data, epochs=1).data.is_test.sum() == held_out


def test_a_stray_row_hides_no_split_and_a_total_is_no_class(read):
    frame = pd.DataFrame({"bird": BIRDS, **MEASURED, "is_train": 1 - LATE})
    units = pd.DataFrame([["name", "cm", "cm", "flag"]], columns=frame.columns)
    total = pd.DataFrame([["Total", *POINTS.sum(axis=0), 22]], columns=frame.columns)
    data = read(pd.concat([units, frame, total]))
    assert_array_equal(data.X, POINTS)
    assert_array_equal(data.is_test, LATE)
    assert noted(data, "line 33", "total")


def test_classroom_tables(read):
    line = read({"x": ROWS[:16], "y": ROWS[:16] % 4, "colour": BIRDS[:16]})
    assert (line.feature_names, line.label_name) == (("x", "y"), "colour")
    gate = read({"p": list("TTFF"), "q": list("TFTF"), "both": list("TFFF")})
    assert labels(gate) == list("TFFF")
    cars = read({"doors": np.array(["2", "3", "4+"])[SHUFFLED % 3], "boot": BIRDS, "class": COIN})
    assert cars.feature_names == ("doors", "boot=jay", "boot=tit", "boot=wren")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ring", np.minimum(ROWS, N - 2)),
        ("ring", ROWS % 10 + 1000 * (ROWS // 10)),
        ("subject", SHUFFLED // 3),
        ("patient_no", ROWS // 2),
        ("born", 20_000 + GAPPED[SHUFFLED]),
        ("train_test", COIN),
        ("ist_training", 1 - LATE),
    ],
)
def test_ids_that_repeat_or_jump_and_other_records_are_left_out(read, name, values):
    data = read({**MEASURED, name: values, "class": BIRDS})
    assert_array_equal(data.X, POINTS)
    assert noted(data, name)


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("ring", ROWS % 10, "an id"),
        ("nest", ROWS // 3, "an id"),
        ("birdid", GAPPED[SHUFFLED] // 2, "an id"),
        ("set", SHUFFLED % 3, "test rows"),
        ("test", ROWS % 2, "test rows"),
        ("code", np.where(ROWS == 4, 0, ROWS % 3), "copy of the label"),
        ("code", 10 * (ROWS % 3) + COIN, "copy of the label"),
    ],
)
def test_a_column_that_may_give_the_answer_away_is_pointed_out(read, name, values, words):
    assert noted(read({**MEASURED, name: values, "class": BIRDS}), f"Kept “{name}”", words)


def test_ordinary_counts_and_flags_get_no_warning(read):
    data = read({**MEASURED, "eggs": SHUFFLED % 7, "sang": COIN, "x": ROWS % 10, "class": BIRDS})
    assert len(data.feature_names) == 5 and not noted(data, "Kept")


@pytest.mark.parametrize(("on", "off"), [(1, -1), ("yes", "no"), ("Y", "N")])
def test_one_hot_columns_need_not_be_of_0_and_1(read, on, off):
    one_hot = {bird: np.where(bird == BIRDS, on, off) for bird in ("jay", "tit", "wren")}
    for columns in (MEASURED | one_hot, MEASURED | one_hot | {"class": BIRDS}):
        data = read(columns, features="all")
        assert_array_equal(data.X, POINTS)
        assert labels(data) == list(BIRDS)


@pytest.mark.parametrize("spellings", [("007", "7", "8"), ("2.0", "2.00", "2.1")])
def test_numbers_that_are_merged_into_one_class_are_noted(read, spellings):
    data = read({**MEASURED, "class": np.array(spellings)[ROWS % 3]})
    assert_array_equal(data.y, ROWS % 3 == 2)
    assert noted(data, f"“{spellings[0]}”", f"“{spellings[1]}”", "one class")


def test_every_kind_of_slip_is_noted_in_one_table(read):
    data = read({**MEASURED, "class": ["wren.", "<b>tit</b>", "jayy", *BIRDS[3:]]})
    assert all(noted(data, slip, "kept apart") for slip in ("wren.", "<b>tit</b>", "jayy"))


def test_a_truth_table_may_have_a_column_for_the_bias(read):
    X = (np.arange(16)[:, None] >> np.arange(4)) & 1
    frame = pd.DataFrame(X).add_prefix("x").assign(bias=1, y=X.sum(axis=1) % 2)
    assert not lc.train(read(frame), epochs=1).data.is_test.any()


def test_text_of_few_categories_is_used_and_a_missing_category_keeps_its_row(read):
    nests = pd.Series(np.array(["cup", "hole", "ledge"])[SHUFFLED % 3]).mask(ROWS == 4)
    data = read({**MEASURED, "nest": nests, "site": "wood", "label": BIRDS})
    expected = pd.get_dummies(nests, prefix="nest", prefix_sep="=")
    assert data.feature_names == ("wing", "beak", *expected)
    assert_array_equal(data.X, np.column_stack([POINTS, expected]))
    assert noted(data, "“nest”", "empty in 1 row") and noted(data, "Left out “site”")


def test_text_of_many_categories_is_used_only_if_chosen(read):
    rows = np.arange(200)
    columns = {"wing": rows % 17 / 4, "site": [f"s{n % 41}" for n in rows], "label": rows % 2}
    assert read(columns).feature_names == ("wing",) and noted(read(columns), "Left out “site”")
    assert read(columns, features="all").X.shape == (200, 42)


@pytest.mark.parametrize("name", ["class", "species", "diagnosis"])
def test_a_labels_name_does_not_outweigh_a_last_column_that_fits_too(read, name):
    passed = np.where(COIN, "yes", "no")
    with pytest.raises(lc.LinclassError, match=f"It could be “passed”, “{name}”"):
        read({name: BIRDS, **MEASURED, "passed": passed})
    assert noted(read({name: BIRDS, "passed": passed, **MEASURED}), "could also be “passed”")


@pytest.mark.parametrize("name", ["test", "Testing", "training", "eval", "valid"])
@pytest.mark.parametrize("flags", [1 * LATE, 1 - LATE])
def test_a_flag_with_a_bare_name_is_a_feature_and_no_split(read, name, flags):
    data = read({**MEASURED, name: flags, "class": BIRDS})
    assert_array_equal(data.X, np.column_stack([POINTS, flags]))
    assert not data.own_test and noted(data, name, "is_test")


def test_a_measurement_that_tells_the_class_is_pointed_out(read):
    change = MEASURED["beak"] - 3
    for classes in (np.where(change > 0, "up", "down"), np.digitize(change, [-0.4, 0.4])):
        data = read({"wing": MEASURED["wing"], "change": change, "label": classes})
        assert noted(data, "Kept “change”,", "copy of the label") and not noted(data, "wing")
    iris = lc.load("iris")
    assert not noted(read(pd.DataFrame(iris.X).add_prefix("x").assign(label=iris.y)), "Kept")


def test_test_rows_that_copy_training_rows_are_pointed_out(read):
    frame = pd.DataFrame({**MEASURED, "bird": BIRDS})
    assert not noted(read(frame.assign(is_test=1 * LATE)), "copies")
    parts = [frame.assign(is_test=1 * LATE), frame[:5].assign(is_test=1)]
    assert noted(read(pd.concat(parts)), "5 of the 13 test rows are copies")
    assert noted(read(pd.concat([frame, frame[:9]])), "9 of the 39 rows repeat")
    assert not noted(read({"sang": COIN, "eggs": SHUFFLED % 2, "label": BIRDS}), "copies")


def test_test_rows_choose_nothing(read):
    training = {
        **MEASURED,
        "ring": ROWS + 1,
        "nest": np.where(COIN, "cup", "hole"),
        "copy": ROWS % 3,
        "rare": np.where(ROWS < 12, np.nan, SHUFFLED / 7),
        "eggs": SHUFFLED % 4,
        "label": BIRDS,
        "part": np.where(LATE, "test", "train"),
    }
    same, other = pd.DataFrame(training), pd.DataFrame(training).astype(object)
    changes = {"wing": 900.5, "ring": 3, "nest": "ledge", "copy": 7, "eggs": "many", "label": "jay"}
    for name, value in changes.items():
        other.loc[LATE & ((name != "eggs") | (ROWS > 24)), name] = value
    first, second = (lc.train(read(frame), epochs=2) for frame in (same, other))
    assert first.data.feature_names == ("wing", "beak", "nest=cup", "nest=hole", "eggs")
    for name in ("feature_names", "suggested", "axes", "means"):
        assert_array_equal(getattr(first.data, name), getattr(second.data, name))
    assert_array_equal(first.model.weights, second.model.weights)
    assert noted(second.data, "“nest”", "never saw")


def test_a_class_that_only_test_rows_have_is_pointed_out(read):
    data = read({**MEASURED, "label": np.where(ROWS == 29, "owl", BIRDS), "is_test": 1 * LATE})
    assert noted(data, "No training row", "“owl”")


def test_numbers_with_and_without_a_per_cent_sign_are_pointed_out(read):
    shares = [f"{n}%" for n in SHUFFLED * 3]
    assert not noted(read({"fed": ["0", *shares[1:]], "label": BIRDS}), "per cent")
    assert noted(read({"fed": ["12", *shares[1:]], "label": BIRDS}), "“fed”", "per cent")


def test_an_empty_label_is_not_replaced_by_another_column(read):
    with pytest.raises(lc.LinclassError, match="Which column is the label"):
        read({**MEASURED, "nest": BIRDS, "label": ""})
