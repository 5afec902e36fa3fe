"""`linclass check`, and the faults that it finds in a lesson."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from linclass_gui.cli import main
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson

PAGE = '[[page]]\ntitle = "T"\nsource = "fruit"\n'


def check(folder, *pages, top="format = 3"):
    path = folder / "a.toml"
    path.write_text(top + "\n" + "".join(PAGE + page + "\n" for page in pages), encoding="utf-8")
    return main(["check", str(path), "--json"])


def test_live_values_are_filled_in_but_not_inside_formulas(tmp_path, capsys):
    asking = "text = 'b'\nask = { question = 'q', number = 1 }"
    assert check(tmp_path, "step = 'end'\ntext = '$\\frac{m}{2}$ {m} `{x}`'", asking) == 0
    assert json.loads(capsys.readouterr().out)["pages"] == [
        {"title": "T", "text": "$\\frac{m}{2}$ 2.7342 `{x}`", "asks": False},
        {"title": "T", "text": "b", "asks": True},
    ]


def test_it_needs_no_qt():
    program = (
        "import sys; from linclass_gui.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", program, "check", bundled_lessons()[0]])
    assert b"no faults" in said and b"PySide" not in said


ASK = "text = 'a'\nask.question = 'q'\n"


@pytest.mark.parametrize(
    ("page", "key", "words"),
    [
        (r"text = '$\frac{1}{$'", "text", "braces"),
        (r"text = '$\frak x + \nosuch$'", "text", "cannot be typeset"),
        (r"text = '$x^$'", "text", "cannot be typeset"),
        ("text = '![a](../outside.png)'", "text", "own folder"),
        ("text = '![a](link.png)'", "text", "own folder"),
        ("text = '![a](%2e%2e/outside.png)'", "text", "own folder"),
        ("text = '![a](file:outside.png)'", "text", "own folder"),
        ("text = '![a](missing.png)'", "text", "no picture"),
        ("text = '![a](a.toml)'", "text", "not a PNG"),
        ("text = '![a][ref]'", "text", "Write a picture as"),
        (r'text = "$\theta \times x$"', "text", "single quotes"),
        (r'text = "$\frac{a}{b}$"', "text", "single quotes"),
        (r"text = '\[\begin{foo}x\end{foo}\]'", "text", "no environment foo"),
        (f"text = '{'`' * 30_000}'", "text", "more pages"),
        ("text = 'a'\nbias = [1]", "bias", "weights too"),
        (ASK + "ask.goal = { accuracy = 95 }", "ask", "share from 0 to 1"),
        (ASK + "ask.goal = { step = 0 }", "ask", "already met"),
        (ASK + "ask.point = [400, 400]", "ask", "outside the plot"),
        ("text = '{nothing}'", "text", "no live number"),
        ("text = 'a'\nmaths = 1", "maths", "true or false"),
        (ASK, "ask", "just one of"),
        (ASK + "ask.number = 'two'", "ask", "finite number"),
        (ASK + "ask.number = 1\nask.hint = '$\\nosuch$'", "ask", "no command"),
        (
            ASK + "ask.number = 1\nask.slips = [{ number = 1, says = 'x' }]",
            "ask",
            "count as the right",
        ),
        (ASK + "ask.choices = [{ text = 'a' }, { text = 'b' }]", "ask", "right = true"),
        (ASK + "ask.goal = { luck = 1 }", "ask", "no live number"),
        (ASK + "ask.line = 1\nview.name = 'pairs'", "ask", "Plane view"),
        ("text = 'a'\nweights = [[1, 2, 3]]", "weights", "shape"),
        ("text = 'a'\nstep = true", "step", "whole number"),
        ("text = 'a'\nfeatures = []", "features", "Name some"),
        ("text = 'a'\nlayers = [{ weights = [[1]], bais = [1] }]", "layers", "bais"),
        # The limits. Beyond each, the check would otherwise take minutes or never end.
        (f"text = '${'{' * 30}x{'}' * 30}$'", "text", "8 deep"),
        (f"text = '${'x^{' * 30}x{'}' * 30}$'", "text", "8 deep"),
        ("text = '$" + r"\left(" * 25 + "x" + r"\right)" * 25 + "$'", "text", "8 deep"),
        (ASK + f"ask.number = 1\nask.hint = '${'{' * 30}x{'}' * 30}$'", "ask", "8 deep"),
        (f"text = '${'{' * 8}{'x+' * 190}x{'}' * 8}$'", "text", "5,000 symbols"),
        (f"text = '{('${{' + 'x+' * 190 + 'x}}$ ') * 40}'", "text", "5,000 symbols"),
        (f"text = '{'$x$ ' * 101}'", "text", "100 formulas"),
        (r"text = '$\def\a{\a\a}\a$'", "text", "define commands"),
        ("text = 'a'\nstep = 1_000_001", "step", "1,000,000"),
        ("text = 'a'\nstep = 'end'\nsettings.epochs = 1_000_000", "step", "1,000,000"),
        (ASK + "ask.line = 'end'\nsettings.epochs = 1_000_000", "ask", "1,000,000"),
    ],
    ids=lambda value: value[:40],
)
def test_each_fault_is_named_with_its_page_and_key(tmp_path, capsys, page, key, words):
    (folder := tmp_path / "lesson").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "outside.png")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    assert check(folder, "text = 'fine'", page, "text = 3") == 2
    _, first, second = capsys.readouterr().err.splitlines()
    assert f"page 2, key “{key}”" in first and words in first
    assert "page 3, key “text”" in second


@pytest.mark.parametrize(("top", "words"), [("format = 4", "formats 1 to 3"), ("", "format = 3")])
def test_a_format_must_be_known_and_stated(tmp_path, capsys, top, words):
    assert check(tmp_path, ASK + "ask.number = 1", top=top) == 2
    assert words in capsys.readouterr().err


def test_formulas_up_to_the_limits_are_typeset(tmp_path):
    assert check(tmp_path, f"text = '${'{' * 8}x{'}' * 8}$ {'$x$ ' * 99}'") == 0


def own_data(folder, point, more="", top="format = 3"):
    data = f"features = ['a', 'b'], classes = ['no', 'yes'], points = [[0, 0, 'no'], {point}]"
    page = f"{top}\n[[page]]\ntitle = 'T'\ntext = 't'\ndata = {{ {data} }}\n{more}"
    (folder / "a.toml").write_text(page)
    return main(["check", str(folder / "a.toml")])


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ("[1, 'yes']", "2 values"),
        ("[1, 2]", "2 values"),
        ("[1, 'yes', 'test']", "“b”"),
        ("[nan, 1, 'yes']", "“a”"),
        ("[1, '', 'yes']", "“b”"),
        ("[1, 2, 'maybe']", "maybe"),
        ("[1, 2, 'yes', 'test', 3]", "2 values"),
        ("3", "2 values"),
    ],
)
def test_a_faulty_point_is_named(tmp_path, capsys, point, words):
    assert own_data(tmp_path, point) == 2
    said = capsys.readouterr().err
    assert "Point 2" in said and words in said


@pytest.mark.parametrize("idle", ["size = 30", "classes = ['no']", "label = 'a'", "features = []"])
def test_a_key_that_cannot_apply_is_refused_but_older_lessons_still_open(tmp_path, idle):
    tops = "", "format = 2", "format = 3"
    assert [own_data(tmp_path, "[1, 2, 'yes']", idle, top) for top in tops] == [0, 0, 2]


@pytest.mark.parametrize(
    ("top", "classes", "rule"),
    [
        ("", ("setosa", "virginica"), "softmax"),
        ("format = 2", ("setosa", "virginica"), "softmax"),
        ("format = 3", ("virginica", "setosa"), "logistic"),
    ],
)
def test_older_lessons_keep_their_order_of_classes_and_their_rule(tmp_path, top, classes, rule):
    page = "[[page]]\ntitle = 'T'\ntext = 't'\nsource = 'iris'\nclasses = ['virginica', 'setosa']"
    (tmp_path / "a.toml").write_text(f"{top}\n{page}")
    run = read_lesson(tmp_path / "a.toml").pages[0].set_up().experiment.run
    assert (run.data.class_names, run.settings.rule) == (classes, rule)


def test_a_page_is_drawn_with_its_question_but_not_its_answer(qapp, tmp_path, capsys):
    out, lesson = tmp_path / "a.svg", str(bundled_lessons()[0])
    assert main(["render", lesson, "--page", "1", "--out", str(out)]) == 0
    words = " ".join(ElementTree.parse(out).getroot().itertext())
    assert "Guess the conversion" in words and "Your turn" in words and "kilometres (km)" in words
    assert "0.62" not in words
    assert main(["render", lesson, "--page", "99", "--out", str(out)]) == 2
    assert "from 1 to 6" in capsys.readouterr().err


def test_a_drawn_pages_title_is_not_taken_for_markdown(qapp, tmp_path):
    out, lesson, title = tmp_path / "a.svg", tmp_path / "a.toml", "w[0](x) *2* #"
    lesson.write_text(f"format = 3\n[[page]]\ntitle = '{title}'\ntext = ''\nsource = 'xor'")
    assert main(["render", str(lesson), "--out", str(out), "--page", "1"]) == 0
    assert title in "".join(ElementTree.parse(out).getroot().itertext())


def test_every_fault_of_a_page_is_named(tmp_path, capsys):
    assert check(tmp_path, r"text = '$\foo$ and $\baz$ ![a](gone.png)'" + "\nstep = -3") == 2
    assert "4 faults" in capsys.readouterr().err


def test_markdown_as_lecturers_type_it(tmp_path, capsys):
    Image.new("RGB", (2, 2)).save(tmp_path / "fig (1).png")
    text = "    Step {step}, \\(x_{m}\\).\n\n    ~~~\n    {code} $\n    ~~~\n"
    text += "    ![in [0,1]](fig (1).png)"
    assert check(tmp_path, f"text = '''\n{text}'''") == 0
    (page,) = json.loads(capsys.readouterr().out)["pages"]
    assert page["text"].startswith("Step 0, \\(x_{m}\\).\n\n~~~\n{code} $\n~~~\n![in")
