"""The Backprop view, and one panel filling the screen of a lecture hall."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontInfo

from linclass_gui.base.numerals import parse
from linclass_gui.cli import main
from linclass_gui.ui.theme import LIGHT


def on_a_projector(app):
    app.window.showNormal()
    app.window.resize(1024, 768)
    app.activate()
    app.settle()


def in_diagram(app, pixel):
    diagram = app.view.diagram
    return app.spot(diagram, QPoint(*np.round(pixel).astype(int).tolist()))


def chain(app):
    app.view.diagram.repaint()
    return app.view.chain.accessibleDescription().splitlines()


def texts_in(path):
    return {text.strip() for text in ElementTree.parse(path).getroot().itertext()}


def test_a_backward_pass_is_shown_from_the_window_and_exported(start, tmp_path):
    app = start("xor")
    on_a_projector(app)
    app.pick("View", "Backprop")
    app.press("Use 2 hidden units")
    app.keys("Right")
    assert "to h₁" in chain(app)[0]
    app.click(in_diagram(app, app.view.diagram.links[0][1, 0, 1:3].mean(axis=0)))
    title, _, update = chain(app)
    assert title == "The weight from x′₁ to h₂"
    new = app.document.snapshot.update.after.hidden[0].weights[1, 0]
    assert parse(update.split()[-1]) == pytest.approx(new, abs=6e-4)
    app.keys("Down", "Down")
    assert chain(app)[0] == "The bias of h₂"
    app.keys("Down")
    assert chain(app)[0] == "The weight from h₁ to the output"
    app.keys("Up", "Up")
    app.pick("File", "Export", "Picture…")
    app.answer("Export")
    app.name_file(tmp_path / "slide.svg")
    app.until_notice("Exported")
    assert "The weight from x′₂ to h₂, by the chain rule" in texts_in(tmp_path / "slide.svg")


def test_the_diagram_is_outlined_while_it_has_the_keys(start):
    app = start("xor", hidden=2)
    app.pick("View", "Backprop")
    diagram = app.view.diagram

    def is_outlined():
        above = app.spot(diagram, QPoint(diagram.width() // 2, -4))
        return app.window.grab().toImage().pixelColor(above).name() == LIGHT.accent

    assert is_outlined()
    app.keys("Tab")
    assert not is_outlined()
    app.keys("Shift+Tab")
    assert is_outlined()


@pytest.mark.parametrize("hidden", ["2", "8", "4,4", "3,3,3"])
def test_a_slide_of_a_small_network_has_every_derivative(start, tmp_path, hidden):
    run, slide = start("xor", hidden=hidden, test_share=0).document.run, tmp_path / "slide.svg"
    options = ["--hidden", hidden, "--test-share", "0", "--step", "1", "--width", "1280"]
    assert main(["render", "xor", *options, "--view", "backprop", "--out", str(slide)]) == 0
    gradients = run.trained_to(1).update_at(1).gradients
    shown = [parse(text[2:]) for text in texts_in(slide) if re.fullmatch(r"∂ \S+", text)]
    for derivative in np.concatenate([layer.weights.ravel() for layer in gradients]):
        assert np.isclose(shown, derivative, rtol=0.006 if abs(derivative) > 0.01 else 0.05).any()


def test_a_slide_is_in_the_chosen_notation(start, tmp_path):
    options = ["--hidden", "2", "--step", "1", "--notation", "theta", "--view", "backprop"]
    assert main(["render", "xor", *options, "--out", str(tmp_path / "slide.svg")]) == 0
    texts = texts_in(tmp_path / "slide.svg")
    assert {"∂J", "∂θ", "θ₀", "h − y"} <= texts and "∂loss" not in texts


def test_any_weight_of_a_large_network_can_be_reached(start):
    app = start("digits", hidden=40)
    app.pick("View", "Backprop")
    app.keys("Right", "Shift+Up", *["Shift+Up"] * 10)
    assert "to h₄₀" in chain(app)[0]
    diagram = app.view.diagram
    units = diagram.columns[1]
    assert 39 in units.places
    assert np.isfinite(diagram.links[0][:, :, 1, 1]).any(axis=1).tolist() == list(
        units.places == 39
    )
    app.click(in_diagram(app, units.middles[-1] + [0, units.pitch / 2 + 5]))  # the next page
    assert chain(app)[0] == "The bias of h₁"


def test_each_panel_in_turn_fills_the_screen_in_large_type(start):
    app = start("xor", hidden=2)
    app.pick("View", "Side panel", "Confusion matrix")
    app.keys("Right")
    ui = app.ui
    panels = ui.views, ui.step, ui.chart, ui.probabilities, ui.panes
    app.keys("F5")
    for panel in panels:
        app.keys("Z")
        on_a_projector(app)
        assert [each for each in panels if each.isVisible()] == [panel]
        assert panel.width() > 0.93 * app.window.width() and app.window.width() == 1024
        assert QFontInfo(panel.font()).pixelSize() >= app.window.screen().size().height() / 30
    app.keys("Esc")
    assert app.selection.presenting and ui.views.isVisible() and ui.chart.isVisible()
    app.keys("Esc")
    assert not app.selection.presenting and ui.left.isVisible()
