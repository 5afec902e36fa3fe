"""What a launch shows."""

import re

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.ui.app import open_last_dataset
from tests.ui.driver import Driver


def layout_of(app):
    for _ in range(3):  # Each painting may move an axis title.
        app.settle()
    parts = filter(QWidget.isVisible, app.ui.findChildren(QWidget))
    return sorted((type(p).__name__, p.accessibleName(), p.geometry().getRect()) for p in parts)


@pytest.mark.parametrize("source", ["iris", "wine"])
def test_the_first_window_is_laid_out_like_any_later_one(start, source):
    """Only the first is styled after it is built."""
    QSettings().setValue("maths", source == "wine")
    assert not QApplication.topLevelWidgets()
    first, later = (layout_of(start(source)) for _ in range(2))
    assert "Classes" in str(first) and first == later


def test_a_first_launch_offers_the_course_and_a_later_one_the_last_dataset(start, qtbot):
    first = Driver(qtbot, open_last_dataset())
    assert first.control("Start the course", first.ui.notice).isVisible()
    assert not first.ui.course.isVisible()
    assert "two classes" in first.goal and "5 × petal length + 6 × petal width" in first.worked
    first.press("All three species")
    assert "three classes" in first.goal and first.ui.course.isVisible()
    first.window.close()
    later = Driver(qtbot, open_last_dataset())
    assert "three classes" in later.goal and "course" not in later.notice
    later.window.close()


def test_the_first_step_can_be_checked_from_the_screen(start):
    app = start("iris-pair")
    assert not re.search(r"\d", app.bars)
    app.keys("Right")
    assert "5 × 4.9 + 6 × 1.5 + (−35) = −1.5" in app.worked and "was taken for setosa" in app.worked
    assert "(5.49, 6.15)" in app.worked and "−34.9" in app.worked
    assert "Now taken for versicolor" in app.bars and "1.23" in app.bars  # 26.901 + 9.225 − 34.9
    assert "is the weights" in app.worked
    app.keys("Right")
    assert "is the weights" not in app.worked and "is the weights" in app.ui.step.formula.toolTip()
    assert app.ui.chart.plot.coordinates.box.right < 11
    assert "probability" not in app.show_maths().bars
    app.pick("View", "Show", "Probabilities, whatever the rule")
    assert "probability" in app.bars and "not trained as probabilities" in app.bars
