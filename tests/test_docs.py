"""Run the manual's examples."""

import re
import shlex
from pathlib import Path

import pytest

from linclass_gui.base.progress import unwatched
from linclass_gui.cli import main
from linclass_gui.teaching.lessons import read_lesson

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    texts = (page.read_text(encoding="utf-8") for page in PAGES)
    return [code for text in texts for code in re.findall(rf"```{language}\n(.*?)```", text, re.S)]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_commands(qapp):
    lines = [
        line for code in blocks("sh") for line in code.splitlines() if line.startswith("linclass")
    ]
    assert [main(shlex.split(line, comments=True)[1:]) for line in lines] == [0] * len(lines) != []


@pytest.mark.parametrize("code", blocks("python"))
def test_python(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("code", blocks("toml"))
def test_lessons(code):
    Path("mine.toml").write_text(code, encoding="utf-8")
    assert all(
        page.set_up(unwatched).experiment.run.data for page in read_lesson(Path("mine.toml")).pages
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(
        r"\]\((?!http)([^)#]+)", re.sub("`.*?`", "", page.read_text(encoding="utf-8"))
    )
    assert [link for link in links if not (page.parent / link).exists()] == []
