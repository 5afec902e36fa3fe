"""Delimited text as people write it: dialects, bad rows, limits and long tables."""

import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linclass_gui as lc
from linclass_gui.base.progress import CancelledError
from linclass_gui.data import limits
from tests.data.birds import labels

X = [[5.1, 3.5], [4.9, -3.0], [6.25, 2.0], [5.9, 1200.5], [7.0, 0.25], [4.4, 2.9]]
LABELS = ["cat", "dog", "cat", "dog", "dog", "cat"]
BODY = "".join(f"{a},{b},{label}\n" for (a, b), label in zip(X, LABELS, strict=True))
CLEAN = "body length,mass,pet\n" + BODY
NUMBERED = BODY.replace("cat", "0").replace("dog", "1")

FORMS = {
    "clean.csv": CLEAN,
    "no-header.data": BODY + "\n",
    "titles.csv": "Pets, as measured\nby the class of 2024\n\n" + CLEAN,
    "excel-title.csv": "Pets,,\n,,\n" + CLEAN + ",,\n,,\n",
    "counts.csv": "6,2,cat,dog\n" + NUMBERED,
    "decimal-commas.csv": CLEAN.replace(",", ";").replace(".", ","),
    "decimal-commas.txt": BODY.replace(",", " ").replace(".", ","),
    "thousands.csv": CLEAN.replace("1200.5", '"1,200.50"'),
    "years.csv": "2019,2020,class\n" + BODY,
    "dressed.csv": CLEAN.replace("0.25", "25%").replace("-3.0", "(3.0)").replace("7.0", "$７"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "blank-rows.csv": CLEAN.replace("\n", "\r\n\r\n"),
    "trailing.csv": CLEAN.replace("\n", ",\n"),
    "spaces-after.csv": CLEAN.replace(",", ", "),
    "aligned.txt": "".join(f"{a:>14}{b:>9}  {c}\n" for a, b, c in csv.reader(io.StringIO(CLEAN))),
    "doubled-tabs.txt": BODY.replace(",", "\t").replace("4.9\t", "4.9\t\t"),
    "numpy.txt": "# a b c\n" + BODY.replace(",", " "),
    "r.txt": '"a" "b" "c"\n'
    + "".join(f'"{i}" {row.replace(",", " ")}\n' for i, row in enumerate(BODY.split(), 1)),
    "ids.csv": "Id,a,b,c\n" + "".join(f"{i},{row}\n" for i, row in enumerate(BODY.split(), 70)),
    "label-first.csv": "".join(f"{c},{a},{b}\n" for a, b, c in csv.reader(io.StringIO(BODY))),
    "label-between.csv": "".join(f"{a},{c},{b}\n" for a, b, c in csv.reader(io.StringIO(CLEAN))),
    "leak.csv": "a,b,pet,code\n" + BODY.replace("cat", "cat,1").replace("dog", "dog,2"),
    "cases.csv": CLEAN.replace("cat", " Cat ", 1),
    "weka.arff": "% pets\n@RELATION p\n@attribute 'body length' real\n@attribute mass numeric\n"
    "@attribute pet {cat,dog}\n@data\n% rows\n" + BODY.replace("cat", "'cat'"),
}


def assert_pets(data):
    assert (data.X.tolist(), labels(data), data.dropped_rows) == (X, LABELS, 0)


@pytest.mark.parametrize("name", FORMS)
def test_forms(read, name):
    assert_pets(read(FORMS[name], name))


def test_titles_keep_their_spaces_and_gzip_is_unpacked(read):
    for data in (read(FORMS["aligned.txt"]), read(gzip.compress(CLEAN.encode()), "a.csv.gz")):
        assert (data.feature_names, data.label_name) == (("body length", "mass"), "pet")


@settings(max_examples=150)
@given(
    delimiter=st.sampled_from(",;\t| "),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.sampled_from([None, ["größe", "poids (é)", "x 3", "art"], ["0", "1", "2", "art"]]),
    title=st.booleans(),
    comma=st.booleans(),
    names=st.sampled_from(
        [("0", "1"), ("-1", "1"), ("99", "100"), ("NA", "None"), ("a, b", "café")]
    ),
    seed=st.integers(0, 99),
)
def test_any_dialect_reads_as_it_was_written(
    tmp_path_factory, delimiter, encoding, ending, header, title, comma, names, seed
):
    points = np.random.default_rng(seed).normal(size=(12, 3)).round(2).tolist()
    text = io.StringIO()
    text.write(f"Measurements{ending}" * title)
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending)
    writer.writerows([header] * bool(header))
    for index, point in enumerate(points):
        writer.writerow(
            [*(str(v).replace(".", "," if comma else ".") for v in point), names[index % 2]]
        )
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    data = lc.load(path)
    assert (data.X.tolist(), data.class_names, data.y.tolist()) == (points, names, [0, 1] * 6)
    assert not header or list(data.feature_names) == header[:3]


def test_another_encoding_is_named(read):
    data = read(CLEAN.replace("cat", "кот").encode("cp1251"), encoding="cp1251")
    assert data.class_names == ("dog", "кот")


def test_bad_rows_are_left_out_and_reported_by_line(read):
    data = read(f'a,b,pet\n\n1,2,"c\nat"\n1,oops,cat\n{BODY},2,dog\n1,2,\n1,2,cat,9\n')
    assert (len(data.y), data.dropped_rows) == (7, 4)
    assert "1 row with too many cells: line 14." in data.notes[0]
    assert "“a” (1), “b” (1), “pet” (1): lines 5, 12, 13." in data.notes[1]


def test_a_number_that_could_be_read_two_ways_is_noted(read):
    data = read('a,pet\n"1,234",cat\n"2,500",dog\n7,cat\n8,dog\n')
    assert data.X[0, 0] == 1234
    assert "“1,234” could be read two ways" in data.notes[0]


def test_text_is_one_hot_and_an_unclear_label_is_asked_for(read):
    text = "sex,age,pet\n" + "".join(
        f"{'mmf'[i % 3]},{i * 1.5},{LABELS[i % 6]}\n" for i in range(12)
    )
    with pytest.raises(lc.LinclassError, match="It could be “pet”, “sex”"):
        read(text)
    assert read(text, label=3).feature_names == ("sex=f", "sex=m", "age")
    data = read(text, label="pet", features="age,sex")
    assert data.feature_names == ("age", "sex=f", "sex=m")
    assert data.X[:3].tolist() == [[0, 0, 1], [1.5, 0, 1], [3, 1, 0]]


@pytest.mark.parametrize("second", ["cm,kg,name", "unknown,?,cat", "#DIV/0!,#DIV/0!,dog"])
def test_a_row_of_words_under_the_header_is_reported_not_taken_for_it(read, second):
    data = read(f"a,b,pet\n{second}\n{BODY}")
    assert (data.feature_names, data.X.tolist(), data.dropped_rows) == (("a", "b"), X, 1)


def test_the_label_may_lack_a_title(read):
    assert read("a,b\n" + BODY).feature_names == ("a", "b")


def test_a_decimal_comma_far_down_a_column_of_whole_numbers(read):
    data = read("a;class\n" + "1;x\n2;y\n" * 400 + "1,250;x\n0,5;y\n")
    assert data.X[-2:, 0].tolist() == [1.25, 0.5]


def test_ditto_marks_that_swallow_rows_are_pointed_out(read):
    data = read(f'a,b,class,note\n{BODY}1,2,cat,"\n3,4,dog,x\n5,6,dog,"\n')
    assert any("2 more lines from line 8" in note for note in data.notes)


def test_a_named_label_wins_over_the_column_before_the_split(read):
    rows = "x,1.5,2,training\ny,2.5,2,training\nx,3,4,test\n" * 3
    assert read("species,a,legs,set\n" + rows).label_name == "species"


def test_a_frames_columns_may_be_named_by_numbers():
    frame = pd.DataFrame(np.column_stack([np.arange(18).reshape(6, 3), [0, 1] * 3]))
    assert lc.Dataset.from_frame(frame, label=3, features=[1, 2]).X[0].tolist() == [1, 2]


def test_a_frame_is_read_like_a_file():
    frame = pd.read_csv(io.StringIO(CLEAN)).astype({"pet": "category"})
    assert_pets(lc.Dataset.from_frame(frame, label="pet"))
    frame.loc[1, "mass"] = None
    assert "row 2" in lc.Dataset.from_frame(frame).notes[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b,c\n", "no rows"),
        (bytes(range(256)) * 9, "binary"),
        (b"1\n2\n3\n", "one column"),
        (b"a,b\n" + b"".join(b"%d.5,%d.25\n" % (i, i) for i in range(30)), "No column looks like"),
        (CLEAN.encode() + b'1,2,"cat\n', "never closed"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        (b"PK\x03\x04 nothing", "not a workbook"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(read, content, words):
    with pytest.raises(lc.LinclassError, match=f"table.csv.*{words}"):
        read(content)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ROWS", 50), ("MAX_FEATURES", 1), ("MAX_BYTES", 999)]
)
def test_limits(read, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(lc.LinclassError, match="limit"):
        read(gzip.compress((CLEAN + BODY * 99).encode()))


def test_labels_with_fractions_keep_their_spelling(tmp_path):
    (tmp_path / "a.csv").write_text("size,class\n1,3.1\n2,3.10\n4,3.9\n8,3.9\n")
    data = lc.load(tmp_path / "a.csv")
    assert data.class_names == ("3.1", "3.10", "3.9")
    assert "“3.1” (1 row) and “3.10” (1 row) are kept apart" in " ".join(data.notes)


@pytest.mark.parametrize("label", ["dog", '"d\n\n\n\n\n\no\n\n\n\n\n\ng"'])
def test_a_long_table_keeps_its_order_and_its_line_numbers(tmp_path, label):
    values = np.random.default_rng(0).normal(size=(30_000, 2)).tolist()
    lines = [f"{a!r},{b!r},{label if a > 0 else 'cat'}\n" for a, b in values]
    path = tmp_path / "long.csv"
    path.write_text("a,b,pet\n" + "".join(lines) + "oops,1,cat\n")
    shares = []
    data = lc.load(path, progress=shares.append)
    assert data.X.tolist() == values
    last_line = path.read_text().count("\n")
    assert any(f"line {last_line}." in note for note in data.notes)
    assert shares == sorted(shares) and shares[0] < 0.1 < 0.9 < shares[-1] <= 1


def test_reading_a_long_table_can_be_cancelled(tmp_path):
    def cancel(share):
        if share and share > 0.5:
            raise CancelledError

    path = tmp_path / "long.csv"
    path.write_text("a,b,pet\n" + BODY * 60_000)
    with pytest.raises(CancelledError):
        lc.load(path, progress=cancel)


def test_an_accent_is_the_same_however_it_is_stored(read, tmp_path):
    text = CLEAN.replace("cat", "be\u0302te", 1).replace("cat", "b\u00eate")
    data = read(text.replace("mass", "masse\u0301"), "accents.csv")
    assert data.class_names == ("b\u00eate", "dog") and data.y.tolist() == [0, 1, 0, 1, 1, 0]
    chosen = lc.load(tmp_path / "accents.csv", features=["mass\u00e9"])
    assert chosen.X.ravel().tolist() == [mass for _, mass in X]


@pytest.mark.parametrize("last", ["3.1", "other"])
def test_a_label_keeps_its_spelling_far_down_a_large_file(read, last):
    labels = ["1", "2"] * 200 + ["3.1", "3.10"] * 3 + [last]
    rows = [f"{n / 8},{label},{'x' * 5000}" for n, label in enumerate(labels)]
    data = read("\n".join(["a,version,remark", *rows]), label="version", features="a")
    assert data.class_names == ("1", "2", "3.1", "3.10")
    assert data.class_counts[3] == 3
