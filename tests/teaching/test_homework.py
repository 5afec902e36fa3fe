"""Quizzes, web pages, rosters, and the sheets on batches, momentum and networks."""

import base64
import io
import re
from pathlib import Path
from xml.dom import minidom

import numpy as np
import pytest
from moodle_xml_parser.parser import parse_file
from numpy.testing import assert_allclose
from PIL import Image

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import CancelledError
from linclass_gui.cli import main
from linclass_gui.teaching.worksheets.invented import invented
from linclass_gui.teaching.worksheets.roster import read_roster
from linclass_gui.teaching.worksheets.saving import Homework, save
from tests.teaching.homework import (
    Html,
    canvas_mark,
    clozes,
    flat,
    gradient,
    groups,
    made,
    moodle_mark,
    number,
    text_in,
)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)


def perceptron_steps(page, rate):
    """Work each step out from a question's own words: its old weights, score, error and change."""
    points = re.findall(r"The point is \w \((.+?), (.+?)\), of class “(\w+)”", page.words)
    for (*x, name), old in zip(points, page.numbers("The old weights"), strict=True):
        x, target = np.array([*map(number, x), 1]), 1 if name == "square" else -1
        error = target * (target * round(old @ x, 9) <= 0)
        yield old, [target, old @ x, error], rate * error * x


def test_moodle_marks_each_step_from_its_own_givens(capsys):
    made(capsys, "--lr 0.1 --versions 3 --out q.xml")
    assert Path("q.xml").read_text(encoding="utf-8").startswith("<?xml")
    questions = clozes("q.xml")
    assert len(questions) == 3
    for text, gaps in questions:
        steps = list(perceptron_steps(Html(text), 0.1))
        assert sum(change.any() for *_, change in steps) == 3 and len(gaps) == 4 * 6
        for (old, way, change), own in zip(steps, np.reshape(gaps, (4, 6)), strict=True):
            key = [*way, *(old + change)]
            assert [moodle_mark(*pair)[0] for pair in zip(own, key, strict=True)] == [100] * 6
            # No step is given the answer to another.
            assert not any(np.allclose(old + change, o) for o, *_ in steps if o is not old)
            for gap, w, moved in zip(own[3:], old, change, strict=True):
                slips = {w: "as it was|forgot the", w - moved: "wrong way", w + 10 * moved: "rate"}
                for slip, words in slips.items() if moved else [(w + 0.1, "at all|seem")]:
                    mark, said = moodle_mark(gap, slip)
                    assert mark == 0 and re.search(f"{words}|delta rule", said)
                assert moodle_mark(gap, w + 1.009 * moved)[0] == 100
                assert moodle_mark(gap, w + 1.02 * moved + 0.001 * np.sign(moved or 1))[0] == 0
    file = minidom.parse("q.xml").getElementsByTagName("file")[0]
    assert Image.open(io.BytesIO(base64.b64decode(file.firstChild.data))).format == "PNG"
    (picture,) = Html(questions[0][0]).attributes("img")
    assert (
        picture["src"] == f"@@PLUGINFILE@@/{file.getAttribute('name')}" and "A (" in picture["alt"]
    )


def test_every_canvas_question_carries_its_givens_and_no_slip_earns_a_mark(capsys):
    made(capsys, "--lr 0.5 --versions 3 --out q.zip")
    updates = []
    for items in groups("q.zip"):
        updates.append([])
        for item in items:
            page = Html(text_in(item, "mattext")[0])
            ((old, _, change),) = perceptron_steps(page, 0.5)
            place = ["w₁", "w₂", "b"].index(re.search(r"Work out new (\S+)\.", page.words)[1])
            w, moved = old[place], change[place]
            assert canvas_mark(item, w + moved)[0] == 100
            for slip in (w, w - moved, w + 2 * moved) if moved else ():
                mark, said = canvas_mark(item, slip)
                assert mark == 0 and f"If you got {slip + 0:g} ".replace("-", "−") in said
            assert len(text_in(item, "vargte")) == len(text_in(item, "setvar")) == 1
            updates[-1].append(change.any())
    assert updates == [[True] * 3] * 3 + [[False] * 3]  # whichever a student draws


@pytest.mark.parametrize(
    "words",
    [
        "--batch-size 4",
        "--batch-size 3 --reduction sum --rule logistic --steps 2",
        "--optimizer momentum",
        "--optimizer momentum --momentum 0.5 --batch-size 2 --steps 3",
        "--hidden 2",
        "--hidden 2 --activation sigmoid --rule sigmoid-squared --steps 2",
        "xor --hidden 2 --rule logistic",
    ],
)
def test_the_new_topics_descend_a_measured_gradient(capsys, words):
    for version in made(capsys, f"{words} --versions 2 --key k.tex"):
        numbers, velocity = flat(version), 0
        for step in version["steps"]:
            slope = gradient(version, numbers, step.get("rows") or [step["row"]])
            velocity = version.get("momentum", 0) * velocity + slope
            numbers = numbers - version["lr"] * velocity
            assert_allclose(flat(step), numbers, atol=1e-6)
        cells = re.findall(r"mm\}\{(\$-\$)?([\d.]+)\}", Path("k.tex").read_text(encoding="utf-8"))
        printed = np.array([float(digits) * (-1 if sign else 1) for sign, digits in cells])
        assert all(abs(printed - each).min() < 6e-4 for each in numbers)
        if len(words.split()) == 2:  # The usual sheets need no calculator.
            assert_allclose(numbers, numbers.round(2), atol=1e-6)


def test_a_backward_pass_is_marked_apart_from_the_forward_pass(capsys):
    (version,) = made(capsys, "--hidden 2 --activation tanh --rule logistic --out q.xml")
    ((text, gaps),) = clozes("q.xml")
    page, (forward, backward) = Html(text), version["steps"]
    tables = map(page.numbers, ["The hidden units' old weights", "The output's old weights"])
    first, second = map(np.concatenate, zip(*tables, strict=True))
    assert not np.allclose(first, second)
    sums = first[:6].reshape(2, 3) @ [*version["points"][forward["row"]], 1]
    way_in = np.c_[sums, np.tanh(sums)].ravel()
    new = second - version["lr"] * gradient(version, second, [backward["row"]])
    for gap, answer in zip([*gaps[:4], *gaps[-9:]], [*way_in, *new], strict=True):
        assert moodle_mark(gap, round(answer, 4))[0] == 100
    (error,) = page.numbers("The output's error")[0]
    assert moodle_mark(gaps[-14], error * second[6])[0] == 100
    assert "old weights" in moodle_mark(gaps[-14], error * new[6])[1]
    assert "derivative" in moodle_mark(gaps[-13], error * second[6])[1]


def test_momentum_on_a_batch_names_its_slips_with_a_thresholds_sign(capsys):
    words = "--optimizer momentum --momentum 0.5 --batch-size 2 --notation threshold --out q.xml"
    (version,), signs = made(capsys, words), np.array([1, 1, -1])
    ((text, gaps),) = clozes("q.xml")
    old, v = (Html(text).numbers(f"The old {what}")[-1] for what in ("weights", "velocity"))
    slope = signs * gradient(version, signs * old, version["steps"][-1]["rows"])
    key = [*slope, *(0.5 * v + slope), *(old - 0.1 * (0.5 * v + slope))]
    assert [moodle_mark(*pair)[0] for pair in zip(gaps[-9:], key, strict=True)] == [100] * 9
    j = np.flatnonzero(np.abs(slope * v) > 1e-3)[0]
    slips = [(-9, -slope, "sign"), (-9, 2 * slope, "mean"), (-6, slope, "left the old velocity")]
    for place, values, words in [*slips, (-6, v + slope, "μ"), (-3, old, "as it was")]:
        assert words in moodle_mark(gaps[place + j], values[j])[1]


@pytest.mark.parametrize(
    "words", ["", "--rule hinge --steps 7", "iris", "and", "--rule perceptron --batch-size 4"]
)
def test_all_versions_need_the_same_number_of_updates(capsys, words):
    counts = set()
    for version in made(capsys, f"{words} --versions 4"):
        errors = np.reshape(
            [step["errors"] for step in version["steps"]], (-1, len(version["bias"]))
        )
        counts.add(errors.any(axis=1).sum())
    assert len(counts) == 1 and counts.pop() >= 2


@pytest.mark.parametrize("options", [{"rule": "slope"}, {"batch_size": 4}])
def test_every_version_of_a_quiz_is_as_friendly_as_its_sheet(options):
    for sheet in Homework(invented(options), ".xml", 3).sheets():
        for step in sheet.problem.values()["steps"]:
            weights = np.array(step["weights"])
            assert_allclose(weights, weights.round(2), atol=1e-9)
            assert np.any(step["errors"]) and abs(weights).max() < 100


def test_every_part_of_200_backpropagation_quizzes_is_as_hard():
    for sheet in Homework(invented({"hidden": 2}), ".xml", 200).sheets():
        version = sheet.problem.values()
        for part in version["steps"]:
            old, new = flat(part["start"]), flat(part)
            sums = old[:6].reshape(2, 3) @ [*version["points"][part["row"]], 1]
            assert (sums > 0).all() and (old != new).all() and not (old % 1).any()
            assert_allclose(new, new.round(1), atol=1e-9)


def test_a_quiz_has_separate_parts_a_short_key_and_advice(capsys):
    words = "worksheet --hidden 2 --versions 4 --out q.xml --key k.pdf"
    assert main(words.split()) == 0
    assert re.search("(?s)Wrote q.xml and k.pdf.*question bank", capsys.readouterr().err)
    said = Html(clozes("q.xml")[0][0]).words
    assert re.search("passed back = .* error = derivative.*Part 1.*Part 2.*afresh", said)
    assert "Step 1" not in said
    assert len(re.findall(rb"/Type /Page\b", Path("k.pdf").read_bytes())) == 1


def test_a_class_name_is_never_a_gap_a_formula_or_markup(capsys):
    names = "{1:NUMERICAL:=1} $$x$$", "<img src=x> ]]> \\(a"
    Path("t.csv").write_text("a,b,kind\n1,2,{}\n3,-1,{}\n".format(*names), encoding="utf-8")
    for out in ("q.xml", "q.zip", "q.html"):
        made(capsys, f"t.csv --label kind --rule perceptron --steps 2 --out {out}")
    ((moodle, gaps),), canvas = clozes("q.xml"), text_in(groups("q.zip")[0][0], "mattext")[0]
    assert len(gaps) == moodle.count("{") == 12
    for markup in (moodle, canvas, Path("q.html").read_text(encoding="utf-8")):
        page = Html(markup)
        assert all(name in page.words for name in names) and not re.search(r"\$\$|\\\(", markup)
        assert {"src": "x"} not in page.attributes("img")


def test_a_web_page_is_small_labelled_and_needs_no_network(capsys):
    made(capsys, "--hidden 2 --out s.html")
    markup = Path("s.html").read_text(encoding="utf-8")
    page = Html(markup)
    assert len(markup.encode()) < 200_000 and not re.search(r"https?:|src=|href=|url\(", markup)
    assert "new w₂ for h₁" in [box["aria-label"] for box in page.attributes("input")]
    assert "hidden unit" in page.attributes("svg")[0]["aria-label"]


LESSON = """format = 3
title = "Lines/planes"
[[page]]
title = "One"
text = 'Press **Step** to see 0.5. At step {step}, **look**: $a_1 < b_1$ <b> ![a dot](dot.png)'
source = "and"
ask.question = "Which?"
ask.choices = [{ text = "This", says = "Not this. Press Run." }, { text = "That", right = true }]
[[page]]
title = "Two"
text = "Run."
source = "and"
ask = { question = "Finish.", goal = { step = 3 } }
[[page]]
title = "Three"
text = "Count."
source = "and"
ask = { question = "How many?", number = 0, within = 0.1, slips = [{ number = 4, says = "All?" }] }
[[page]]
title = "Four"
text = "Press **Step** until it stops."
source = "and"
ask = { question = "How many steps?", number = 3 }
[[page]]
title = "Five"
text = "The end."
source = "and"
"""


def test_a_lessons_questions_go_with_their_figures(capsys):
    Path("l.toml").write_text(LESSON, encoding="utf-8")
    Image.new("RGB", (2, 2)).save("dot.png")
    assert [main(["worksheet", "l.toml", "--out", out]) for out in ("q.xml", "q.zip")] == [0, 0]
    assert re.search(
        r"(?s)needs the window: page 2, page 4\..*no question: page 5\.", capsys.readouterr().err
    )
    assert not re.search("(?i)press ", Path("q.xml").read_text(encoding="utf-8"))
    (choice,) = parse_file("q.xml")["multichoice"]
    assert [(Html(o.answer).words.strip(), o.score_fraction) for o in choice.options] == [
        ("This", 0),
        ("That", 100),
    ]
    category, first, second = minidom.parse("q.xml").getElementsByTagName("question")
    assert text_in(category, "text") == ["$course$/Lines//planes"]
    markup = text_in(first, "text")[1]
    assert r"step 0, <strong>look</strong>: \(a_1 &lt; b_1\) &lt;b&gt;" in markup
    sizes = {Image.open(io.BytesIO(base64.b64decode(f))).size for f in text_in(first, "file")}
    assert sizes == {(2, 2), (720, 500)} and Html(markup).attributes("img")[0]["alt"] == "a dot"
    assert "4" in Html(markup).attributes("img")[1]["alt"]  # the points of the plot
    answers = [
        (each.getAttribute("fraction"), text_in(each, "text")[0], *text_in(each, "tolerance"))
        for each in second.getElementsByTagName("answer")
    ]
    assert answers == [("100", "0", "0.1"), ("0", "4", "0.1")]
    (first,), (second,) = groups("q.zip")
    this, that = (e.getAttribute("ident") for e in first.getElementsByTagName("response_label"))
    assert canvas_mark(first, this)[0] == 0 and "Not this" in canvas_mark(first, this)[1]
    assert canvas_mark(first, that)[0] == canvas_mark(second, -0.05)[0] == 100
    assert canvas_mark(second, 4)[0] == 0 and "All?" in canvas_mark(second, 4)[1]
    assert main(["worksheet", "l.toml", "--versions", "9", "--out", "q.xml"]) == 2


@pytest.mark.parametrize("source", ["", "and"])
def test_a_name_keeps_its_version_whatever_rows_are_added(capsys, source):
    Path("a.csv").write_text("Name\nAnn Lee\nBo\n", encoding="utf-8")
    Path("b.csv").write_text("id;name\n1;Cy\n2;Bo\n3;Ann  Lee\n4;ann lee\n", encoding="utf-8")
    few, more = (
        {v.pop("name"): v for v in made(capsys, f"{source} --roster {n}.csv")} for n in "ab"
    )
    assert few.items() <= more.items() and len({str(each) for each in more.values()}) == 4
    assert made(capsys, f"{source} --roster a.csv --seed 1")[0]["steps"] != few["Ann Lee"]["steps"]


def test_namesakes_keep_their_versions_by_their_ids(capsys):
    Path("a.csv").write_text("Name,Student ID\nWei Chen,0072\n", encoding="utf-8")
    rows = "Name,Student ID\nWei Chen,1001\nBo,1002\nWei Chen,0072\nTotal,3\n```\n"
    Path("b.csv").write_text(rows, encoding="utf-8")
    few, more = ({v.pop("name"): v for v in made(capsys, f"--roster {n}.csv")} for n in "ab")
    assert list(more) == ["Wei Chen (1001)", "Bo", "Wei Chen (0072)"]
    assert few["Wei Chen"] == more["Wei Chen (0072)"] != more["Wei Chen (1001)"]


def test_a_built_in_lesson_is_named_by_its_number(capsys):
    assert main(["inspect", "lesson-4"]) == 0 and main(["check", "perceptron"]) == 2
    assert "lesson-4 (The perceptron)" in capsys.readouterr().err


def test_each_name_gets_a_file_and_stays_text(capsys, tmp_path):
    names = ["../../x", "x", "CON", "con", r"\input{a} <b>", "李 明", "?", "é" * 300]
    Path("r.csv").write_text("\n".join(["name", *names]), encoding="utf-8")
    made(capsys, "--roster r.csv --steps 2 --out all --format html --key k.tex")
    files = list(Path("all").iterdir())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all", "k.tex", "r.csv"]
    assert len({path.name.casefold() for path in files}) == len(names)
    assert all(re.fullmatch(r"worksheet[\w-]{0,60}\.html", path.name) for path in files)
    assert names[4] in Html(Path("all/worksheet-input-a-b.html").read_text(encoding="utf-8")).words
    key = Path("k.tex").read_text(encoding="utf-8")
    assert key.count("Name: ") == len(names) and r"\input" not in key
    assert main(["worksheet", "--roster", "r.csv", "--out", "q.xml"]) == 2


@pytest.mark.parametrize(
    "table",
    [
        "Ann Lee\nBo van Dam\nNa Null\n",
        "name\nAnn Lee\nBo van Dam\n\nNa Null\n",
        "Class list\nWeek 3\n\nFull name\nAnn Lee\nBo van Dam\nNa Null\n",
        "Surname,First name,ID number\nLee,Ann,1\nvan Dam,Bo,2\nNull,Na,3\n",
        "Student,ID\n    Points Possible,\nAnn Lee,1\nBo van Dam,2\nNa Null,3\n",
        "Week 3\n\nemail\tName\na@x\tAnn Lee\nb@x\tBo van Dam\nn@x\tNa Null\n",
    ],
)
def test_rosters_as_people_and_course_systems_write_them(table):
    Path("r.csv").write_text(table, encoding="utf-8")
    assert list(read_roster(Path("r.csv")).students) == ["Ann Lee", "Bo van Dam", "Na Null"]


def test_a_name_is_never_cut_at_a_space_or_a_comma():
    Path("r.csv").write_text("name\nAnn Lee\nBo Dam\n", encoding="utf-8")
    assert list(read_roster(Path("r.csv")).students) == ["Ann Lee", "Bo Dam"]
    Path("r.csv").write_text("name\nLee, Ann\nBo Dam\nCy Fox\n", encoding="utf-8")
    with pytest.raises(LinclassError, match="quotation marks"):
        read_roster(Path("r.csv"))


def test_progress_rises_and_a_cancelled_export_writes_nothing(tmp_path):
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.7:
            raise CancelledError

    homework = Homework(invented({}, 2), ".tex", students={"Ann": "Ann", "Bo": "Bo"})
    with pytest.raises(CancelledError):
        save(homework, Path("all"), Path("k.tex"), None, progress)
    assert shares == sorted(set(shares)) and len(shares) > 3 and not list(tmp_path.iterdir())
