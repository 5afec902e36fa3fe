import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QToolButton

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.ui.theme import em


def test_a_score_is_dragged_along_the_exponential(start):
    app = start()
    app.pick("View", "Softmax")
    plot = app.view.plot
    app.drag(app.place(1.2, 3.3, plot), app.place(2.1, 8, plot))
    assert app.document.view["scores"] == (2.1, 2.1, -1.5)
    assert app.view.sheet.text().count(f"{1 / (2 + np.exp(-3.6)):.4f}") == 2


def test_presenter_mode_works_from_a_clicker(start):
    app, usual = start("fruit"), em()
    app.keys("F5")
    app.activate()
    assert app.window.isFullScreen() and em() > usual
    assert not app.ui.left.isVisible() and app.ui.step.isVisible()
    app.keys("PgDown", "PgDown", "PgUp")
    assert app.document.run.steps == 1
    app.keys("B")
    assert app.session.player.running
    app.keys("Esc")
    assert not app.window.isFullScreen() and em() == usual


def test_a_step_that_fills_the_screen_shows_its_end_until_esc(start):
    app = start("overlap", optimizer="adam").show_maths()
    app.keys("Right")
    app.pick("View", "Fill the screen with", "The step")
    app.qtbot.wait(100)  # The window takes its new size.
    sheet = app.ui.step.working.part.changes
    app.until(lambda: sheet.visibleRegion().contains(sheet.lines[-1].center()))
    title = app.control("The step's title")
    assert title.text().startswith("Step 1") and title.visibleRegion().contains(title.rect())
    app.keys("PgUp")
    assert (
        not sheet.visibleRegion().contains(sheet.lines[-1].center()) and app.document.run.steps == 1
    )
    app.keys("PgDown")
    assert app.document.run.steps == 1
    app.keys("PgDown")
    assert app.document.run.steps == 2
    app.keys("Esc")
    assert not app.window.isFullScreen()


@pytest.mark.parametrize("hidden", [0, 2])
def test_no_tab_moves_when_one_is_clicked_or_the_maths_is_shown(start, hidden):
    app = start("overlap", hidden=hidden)
    app.window.resize(1024, 740)
    app.settle()

    def tabs():
        buttons = app.ui.toolbar.findChildren(QToolButton)
        return {b: app.spot(b) for b in buttons if b.isVisible() and b.isCheckable()}

    first = tabs()
    app.show_maths()
    with_maths = tabs()
    assert first.items() <= with_maths.items() and len(first) >= 3
    for tab in with_maths:
        app.click(tab)
        assert tabs() == with_maths


def test_figures_are_exported_and_copied(start, tmp_path):
    app = start(lc.Dataset.from_arrays([[1, 2], [3, 1]], ["<5 years", "a & b"], ["<x>", "y"]))
    app.keys("Right", "Right", "Right")
    for typed, name in (("a.png", "a.png"), ("a.svg", "a.svg"), ("b.gif", "b.gif.png")):
        app.pick("File", "Export", "Picture…")
        app.answer("Export")
        app.name_file(tmp_path / typed)
        app.until_notice(f"Exported {name}")
    app.pick("File", "Export", "Animation")
    app.name_file(tmp_path / "a.gif")
    app.until_notice("Exported a.gif")
    with Image.open(tmp_path / "a.png") as png, Image.open(tmp_path / "a.gif") as gif:
        assert (png.width, gif.n_frames) == (2560, 4)
        assert (0x00, 0x72, 0xB2) in [colour for _, colour in png.convert("RGB").getcolors(10**6)]
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert {"<5 years", "a & b", "<x>"} <= texts
    app.hover(QPoint(5, 5))
    app.qtbot.wait(10)
    windows = len(QApplication.topLevelWidgets())
    app.keys("Ctrl+C")
    app.until(lambda: len(QApplication.topLevelWidgets()) <= windows)
    assert QApplication.clipboard().image().width() == 2 * app.view.width()
    app.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == str(lc.Run.of(app.document.run).explain(3))


def test_render_needs_no_display(tmp_path, monkeypatch):
    for name in ("DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    command = [sys.executable, "-m", "linclass_gui", "render", "digits", "--out", "a.svg"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not result.stderr and (tmp_path / "a.svg").stat().st_size > 5000


@pytest.mark.parametrize(
    "words",
    ["iris --view pairs --scale 2 --out a.png", "fruit --view weights --step 3 --out a.gif"],
)
def test_render_writes_its_file_or_says_why_not(start, tmp_path, monkeypatch, capsys, words):
    monkeypatch.chdir(tmp_path)
    assert main(["render", *words.split()]) == 0
    assert not capsys.readouterr().err and (tmp_path / words.split()[-1]).stat().st_size > 5000
    assert main(["render", "fruit", "--out", "missing/a.png"]) == 2
    assert f"Cannot write {Path('missing/a.png')}" in capsys.readouterr().err
