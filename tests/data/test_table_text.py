"""The header, the encoding and the separators in numbers of a text table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from tests.data.birds import BIRDS, BODY, ROWS, X, assert_birds


@pytest.mark.parametrize("head", ["left,,bird\nwing,beak,\n", "left,left,bird\nwing,beak,\n"])
def test_a_header_of_two_lines_is_joined(read, head):
    data = read(head + BODY)
    assert_birds(data)
    assert data.feature_names == ("left wing", "left beak")


def test_the_header_row_can_be_chosen(read):
    data = read("Birds\n\n7,3,1\n" + BODY, header_row=3, label=3)
    assert_birds(data)
    assert data.feature_names == ("7", "3")
    assert read("a note\n" * 400 + "a,b,c\n" + BODY, header_row=401).feature_names == ("a", "b")
    assert len(read("cup,a\nhole,b\nhole,c\nhole,b\nledge,c\n", header_row=0, label=2).y) == 5
    for row, words in ((2, "nothing on line 2"), (99, "nothing on line 99"), (-1, "header row")):
        with pytest.raises(lc.LinclassError, match=words):
            read("Birds\n\n" + BODY, header_row=row)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_very_long_header(read, delimiter):
    frame = pd.DataFrame(np.tile(X, 300)).add_prefix("x" * 250).assign(bird=BIRDS)
    assert_array_equal(read(frame.to_csv(sep=delimiter, index=False)).X, np.tile(X, 300))


@pytest.mark.parametrize("first", ["{}", "day {}"])
def test_a_header_over_text_may_begin_with_a_blank_cell(read, first):
    rows = ["sun,weak,yes", "rain,strong,no", "sun,strong,yes", "rain,weak,no", "cloud,weak,no"]
    body = "".join(f"{first.format(i)},{row}\n" for i, row in enumerate(rows))
    data = read(",sky,wind,walk\n" + body, label="walk")
    assert len(data.y) == 5
    assert data.feature_names == ("sky=cloud", "sky=rain", "sky=sun", "wind=strong", "wind=weak")
    assert read(",sun,weak,no\n" + body, label=4).feature_names[0].startswith("column")


@pytest.mark.parametrize("line", ["{}|{}|{}", "'{}','{}','{}'", "{},{},{},a;b|c"])
def test_bars_and_single_quotes(read, line):
    head = "wing,beak,class,note" if "a;b" in line else line.format("wing", "beak", "class")
    assert_birds(read("\n".join([head, *(line.format(*row) for row in ROWS)])))


def test_an_old_end_of_file_mark(read):
    assert_birds(read(BODY + "\x1a"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("names", [("≥2", "<2"), ("♂", "♀"), ("🐦", "→"), ("鳥", "é")])
def test_unicode_is_never_garbled(read, encoding, names):
    text = "a,b,c\n" + BODY.replace("wren", names[0]).replace("jay", names[1])
    assert_birds(read(text.encode(encoding)), np.repeat(names, 6))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file(read, encoding):
    text = "a,b,c\n" + BODY * 3000 + "1,2,mésange\n"
    assert read(text.encode(encoding)).class_names == ("jay", "mésange", "wren")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "długość gatunek jabłko gruszka"),
        ("cp1251", "длина вид яблоко груша"),
        ("cp1252", "Länge Art Zaunkönig Häher"),
        ("cp1253", "μήκος είδος μήλο αχλάδι"),
        ("cp1254", "ağırlık tür kayısı şeftali"),
        ("cp932", "長さ 種類 りんご みかん"),
        ("cp949", "길이 종류 사과 배"),
        ("gb18030", "长度 种类 苹果 梨"),
        ("big5", "長度 種類 蘋果 梨"),
    ],
)
def test_a_windows_code_page_is_read_and_named(read, encoding, words):
    measure, label, *names = words.split()
    text = f"{measure},b,{label}\n" + BODY.replace("wren", names[0]).replace("jay", names[1])
    data = read(text.encode(encoding))
    assert_birds(data, np.repeat(names, 6))
    assert (data.feature_names[0], data.label_name) == (measure, label)
    assert encoding.removeprefix("cp") in data.notes[0].lower() and "--encoding" in data.notes[0]
    assert not any("encoding" in note for note in read(text).notes + read(BODY).notes)


@pytest.mark.parametrize(
    ("delimiter", "cells", "values"),
    [
        (";", ["1.250", "875"], [1250, 875]),
        ("\t", ["1,250", "875"], [1250, 875]),
        (";", ["1,250", "2,875"], [1.25, 2.875]),
        ("\t", ["1.125", "2"], [1.125, 2]),
        (",", ["1.125", "875"], [1.125, 875]),
        (";", ["1.250"] * 900 + ["1.250,5"], [1250] * 900 + [1250.5]),
        (";", ["1.250"] * 900 + ["1.250.000"], [1250] * 900 + [1_250_000]),
        (";", ["1.250", "875"] * 450 + ["1.5"], [1.25, 875] * 450 + [1.5]),
        ("\t", ["1,250"] * 900 + ["1,250.5"], [1250] * 900 + [1250.5]),
        (";", ["7"] * 900 + ["2.000", "0,5"], [7] * 900 + [2000, 0.5]),
        (";", ["1,23,456", "2.5"], [123456, 2.5]),
    ],
    ids=lambda value: repr(value[-2:]),
)
def test_separators_are_decided_by_the_whole_column(read, delimiter, cells, values):
    lines = (f"{cell}{delimiter}{'ab'[i % 2]}\n" for i, cell in enumerate(cells * 2))
    assert read(f"mass{delimiter}class\n" + "".join(lines)).X[:, 0].tolist() == values * 2


def test_a_late_cell_settles_the_other_columns_and_earlier_chunks(read):
    data = read("a;b;class\n" + "1.250;2.000;x\n1.500;3.000;y\n" * 60_000 + "0,5;4.000;x\n")
    assert data.X[[0, -1]].tolist() == [[1250, 2000], [0.5, 4000]]
