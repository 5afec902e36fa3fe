"""`linclass check`, and the faults that it finds in a lesson."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from linclass_gui.cli import main
from linclass_gui.teaching.lessons import bundled_lessons

PAGE = '[[page]]\ntitle = "T"\nsource = "fruit"\n'


def check(folder, *pages, top="format = 2"):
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


@pytest.mark.parametrize(("top", "words"), [("format = 3", "formats 1 and 2"), ("", "format = 2")])
def test_a_format_must_be_known_and_stated(tmp_path, capsys, top, words):
    assert check(tmp_path, ASK + "ask.number = 1", top=top) == 2
    assert words in capsys.readouterr().err


def test_a_page_is_drawn_with_its_question_but_not_its_answer(qapp, tmp_path, capsys):
    out, lesson = tmp_path / "a.svg", str(bundled_lessons()[0])
    assert main(["render", lesson, "--page", "1", "--out", str(out)]) == 0
    words = " ".join(ElementTree.parse(out).getroot().itertext())
    assert "Guess the conversion" in words and "Your turn" in words and "kilometres (km)" in words
    assert "0.62" not in words
    assert main(["render", lesson, "--page", "99", "--out", str(out)]) == 2
    assert "from 1 to 5" in capsys.readouterr().err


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
