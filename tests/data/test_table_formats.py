"""Workbooks, MATLAB, ARFF, Orange, LIBSVM and JSON, and files that are no tables."""

import io
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import load_svmlight_file

import linclass_gui as lc
from linclass_gui.files.script import export_script
from tests.data.birds import BIRDS, BODY, ROWS, X, Y, assert_birds, labels


def mat(variables, **options):
    savemat(file := io.BytesIO(), variables, **options)
    return file.getvalue()


def workbook(sheets, hidden=(), merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "1 1:0.5 3:2\n-1 2:1e-3\n+1 1:-4 2:7 3:1\n",
        "# made by hand\n2 0:1 4:2 # first\n\n3 qid:7 1:5\n2\n",
        "0\n1 qid:1 2:1\t5:3 \r\n0 qid:2 3:.5\r\n",
    ],
)
def test_libsvm_is_read_as_scikit_learn_reads_it(read, text):
    points, y = load_svmlight_file(io.BytesIO(text.encode()))
    data = read(text)
    assert_array_equal(data.X, points.toarray())
    assert list(map(float, labels(data))) == y.tolist()


def test_times_of_day_are_not_libsvm(read):
    text = "".join(f"{a} 12:30 {b} {bird}\n" for a, b, bird in ROWS)
    assert_birds(read(text))


@pytest.mark.parametrize(
    ("variables", "names"),
    [
        ({"X": X, "y": Y[:, None]}, Y),
        ({"X": X, "y": Y[None].astype(np.uint8), "Xval": X[:2], "yval": Y[:2]}, Y),
        ({"X": sparse.csc_array(X), "Y": Y}, Y),
        ({"X": X.T, "y": Y}, Y),
        ({"Xtest": X[:3], "ytest": Y[:3], "Xtrain": X, "ytrain": np.eye(2)[Y - 1]}, Y),
        ({"X": X, "y": np.array(BIRDS, object)}, BIRDS),
        ({"X": X, "y": BIRDS}, BIRDS),
    ],
)
def test_mat_files(read, variables, names):
    data = read(mat(variables, do_compression=True), "birds.mat")
    assert_birds(data.with_rows(~data.is_held_out), names)


def test_the_oldest_mat_files(read):
    assert_birds(read(mat({"X": sparse.csc_array(X), "y": Y}, format="4"), "birds.mat"), Y)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1 1:2 99999999999999999999:1\n", "limit"),
        ("1 50000:1\n" * 9000, "limit"),
        ("1,2 1:2\n", "several labels"),
        ("1 1:2\n" * 4 + "1 1:two\n", "Line 5 has “1:two”"),
        ("1 1:2 1:3\n", "twice"),
        (b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF", "7.3.*-v7"),
        ("# Created by Octave 8\n# name: X\n# type: matrix\n", "Octave.*-v7"),
        (mat({"Theta": X}), "“X”.*“y”.*“Theta”"),
        (mat({"X": X, "y": Y[:5]}), "12×2.*1×5"),
        (mat({"X": X * 1j, "y": Y}), "real numbers"),
        (mat({"X": sparse.csc_array((10**6, 10**3)), "y": Y}), "limit"),
        (mat({"X": X, "y": Y})[:200], "not a .mat file|needs its features"),
        (mat({"X": X, "y": Y}).replace(b"\t\0\0\0\xc0", b"\x08\0\0\0\xc0"), "“X” is damaged"),
        (mat({"X": {"a": X}, "y": Y}), "no matrix"),
        ("\n<!doctype HTML>\n<p>1,2,a</p>\n", "web page"),
        ("<!-- saved -->\n<html lang=en>\n" + BODY, "web page"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_refusals_name_their_cause(read, content, words):
    with pytest.raises(lc.LinclassError, match=words):
        read(content)


def test_the_label_of_arff_is_its_last_attribute(read):
    head = (
        "@relation birds\n@attribute class {old,young}\n@attribute ring string\n"
        "@attribute wing real\n@attribute beak real\n@attribute called {wren,jay}\n@data\n"
    )
    lines = (f"{['old', 'young'][i % 2]},{i % 5},{line}\n" for i, line in enumerate(BODY.split()))
    data = read(head + "".join(lines))
    assert data.feature_names == ("class=old", "class=young", "wing", "beak")
    assert_birds(data.with_features([2, 3]))


@pytest.mark.parametrize(
    "head",
    [
        "wing\tcalled\tbeak\ttype\nc\td\tc\td\n\tclass\t\tmeta\n",
        "wing\tcalled\tbeak\ttype\ncontinuous\tjay wren\tcontinuous\tstring\n\tc\n",
        "wing\tcalled\tbeak\ttype\n\t\t\t\nunit=cm\tclass\t\tignore\n",
        "Birds\nwing\tcalled\tbeak\ttype\n \nc\td\tc\td\n\tclass\t\tmeta\n",
        "C#wing\tcD#called\tbeak\tmD#type\n",
        "wing\tc#called\tbeak\ti#type\n",
    ],
)
def test_orange_declares_the_roles(read, head):
    data = read(head + "".join(f"{a}\t{c}\t{b}\t{i % 2}\n" for i, (a, b, c) in enumerate(ROWS)))
    assert_birds(data)
    assert (data.feature_names, data.label_name) == (("wing", "beak"), "called")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks_and_their_sheets(tmp_path, suffix):
    path, frame = tmp_path / f"birds.{suffix}", pd.DataFrame(ROWS, columns=["wing", "beak", "bird"])
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Birds"]}).to_excel(book, sheet_name="cover", index=False)
        frame.to_excel(book, sheet_name="all", startrow=2, startcol=1)
        frame[4:8].to_excel(book, sheet_name="some", index=False)
    assert_birds(lc.load(path))
    assert len(lc.load(path, sheet="some").y) == 4
    with pytest.raises(lc.LinclassError, match="cover, all, some"):
        lc.load(path, sheet="none")


def test_hidden_sheets_and_summaries_are_passed_over(read):
    head = ["wing", "beak", "bird"]
    sheets = {"draft": [head, *ROWS * 9], "means": [head, *ROWS[5:7]], "birds": [head, *ROWS]}
    content = workbook(sheets, hidden=["draft"])
    data = read(content)
    assert_birds(data)
    assert "“birds”, of: draft (hidden), means, birds" in data.notes[0]
    assert len(read(content, sheet="draft").y) == 108


def test_merged_cells_under_a_merged_title(read):
    rows = [["Birds"], ["size", None, "bird"], ["wing", "beak"], *ROWS]
    data = read(workbook({"a": rows}, merged=["A1:C1", "A2:B2", "C2:C3", "C4:C9", "C10:C15"]))
    assert_birds(data)
    assert (data.feature_names, data.label_name) == (("size wing", "size beak"), "bird")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_labels_that_pandas_merged(tmp_path, suffix):
    frame = pd.DataFrame(ROWS, columns=["wing", "beak", "bird"]).set_index(["bird", "wing"])
    frame.to_excel(tmp_path / f"birds.{suffix}")
    assert_birds(lc.load(tmp_path / f"birds.{suffix}"))


def test_a_workbooks_numbers_are_not_misread_beside_decimal_commas(read):
    rows = [["wing", "beak", "class"], *([1.125 + i, f"{i},5", BIRDS[i]] for i in range(12))]
    assert read(workbook({"a": rows})).X[1].tolist() == [2.125, 1.5]


ARFF = "@relation birds\n@attribute wing real\n@attribute beak real\n@attribute called {}\n@data\n"


@pytest.mark.parametrize(
    ("spelt", "name"),
    [
        ("wren % seen twice", "wren"),
        ("wren% seen, twice", "wren"),
        ("'a wren'% it's small", "a wren"),
        ("wren, {2.5}", "wren"),
        (r"'Bewick\'s wren'", "Bewick's wren"),
        ('"wren, 5 % sure"', "wren, 5 % sure"),
        ("""'a "wren"'""", 'a "wren"'),
    ],
)
def test_arff_has_its_own_quotes_comments_and_weights(read, spelt, name):
    data = read(ARFF + BODY.replace("wren", spelt).replace("jay", "'jay'"))
    assert_birds(data, [name] * 6 + ["jay"] * 6)
    assert any("weights" in note for note in data.notes) == ("{" in spelt)


def test_the_last_attribute_of_arff_need_not_list_its_values(read):
    assert_birds(read(ARFF.replace("{}", "string") + BODY))
    head = ARFF.replace("{}", "integer").replace("birds", "birds\n@attribute age {old,young}")
    rows = (f"{['old', 'young'][i % 2]},{a},{b},{Y[i]}\n" for i, (a, b, _) in enumerate(ROWS))
    assert_birds(read(head + "".join(rows)).with_features([2, 3]), Y)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<div><table><tr><td>1,2</td></tr></table></div>", "web page"),
        ("<title>Birds, all</title>\n<p>1,2\n", "web page"),
        ('<?xml version="1.0"?>\n<Workbook>\n</Workbook>\n', "XML"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "Git LFS"),
        ('```json\n[{"wing": 1, "bird": "jay"}]\n```\n', "JSON.*line 1"),
        ('{"wing": {"0": 1}, "bird": {"0": "jay"}}', "JSON.*one object"),
        ('{"wing": 1, "bird": "jay"}\n{"wing": 2, "bird": "wren"}\n', "JSON.*line 2"),
    ],
)
def test_a_text_that_is_no_table_is_named(read, text, cause):
    with pytest.raises(lc.LinclassError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        ARFF + BODY,
        "wing,beak,cD#called\n" + BODY,
        "1 1:2\n2 2:1\n",
        '[{"wing": 1, "class": "jay"}, {"wing": 2, "class": "wren"}]',
        workbook({"birds": ROWS}),
        mat({"X": X, "y": Y}),
    ],
    ids=["csv", "arff", "orange", "libsvm", "json", "xlsx", "mat"],
)
def test_no_output_replaces_a_table_of_any_format(read, tmp_path, content):
    run = lc.train(read(content, "birds.py"), epochs=1)
    before = (tmp_path / "birds.py").read_bytes()
    with pytest.raises(lc.LinclassError, match="would replace"):
        export_script(tmp_path / "birds.py", run)
    assert (tmp_path / "birds.py").read_bytes() == before


def mat_object(name):
    """A variable as MATLAB saves a string or a table: flags, name, "MCOS", class and contents."""

    def element(kind, body):
        return struct.pack("<II", kind, len(body)) + body + bytes(-len(body) % 8)

    texts = b"".join(element(1, text) for text in (name.encode(), b"MCOS", b"string"))
    contents = mat({"a": np.uint32([[1], [2]])})[128:]
    return element(14, element(6, struct.pack("<II", 17, 0)) + texts + contents)


def test_a_mat_file_may_hold_strings_and_tables_beside_its_matrices(read):
    data = read(mat({"X": X}) + mat_object("about") + mat({"y": Y})[128:])
    assert_birds(data, Y)
    assert "left out “about”" in data.notes[0]
    with pytest.raises(lc.LinclassError, match=r"“y”.*cellstr"):
        read(mat({"X": X}) + mat_object("y"))


def test_an_arff_attributes_name_may_hold_a_quote(read):
    data = read(ARFF.replace("wing", r"'bird\'s wing'").replace("beak", '"5 % beak"') + BODY)
    assert data.feature_names == ("bird's wing", "5 % beak")


def test_a_zip_archive_is_not_called_a_workbook(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("birds.csv", BODY)
    with pytest.raises(lc.LinclassError, match=r"zip archive of birds\.csv\. Unpack"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("content", "refused"),
    [
        (BODY, {"sheet"}),
        (workbook({"birds": ROWS}), {"encoding"}),
        (mat({"X": X, "y": Y}), {"encoding", "sheet", "header_row"}),
        (ARFF + BODY, {"sheet", "header_row"}),
        ("1 1:2\n2 2:1\n", {"sheet", "header_row"}),
        ('[{"wing": 1, "class": "jay"}, {"wing": 2, "class": "wren"}]', {"sheet", "header_row"}),
    ],
    ids=["csv", "xlsx", "mat", "arff", "libsvm", "json"],
)
def test_an_option_that_a_format_cannot_obey_is_refused(read, content, refused):
    options = {"encoding": "utf-8", "sheet": 1, "header_row": 0, "size": 9, "noise": 0, "seed": 0}
    for name, value in options.items():
        if name in refused | {"size", "noise", "seed"}:
            with pytest.raises(lc.LinclassError, match=f"(?i){name.replace('_', ' ')}"):
                read(content, **{name: value})
        else:
            assert len(read(content, **{name: value}).class_names) == 2


def test_a_line_break_in_a_workbooks_cell_does_not_shift_its_row_numbers(read):
    data = read(workbook({"a": [["wing\n(cm)", "beak", "bird"], *ROWS, ["oops", 1, "jay"]]}))
    assert data.feature_names[0] == "wing (cm)" and "row 14." in data.notes[0]
