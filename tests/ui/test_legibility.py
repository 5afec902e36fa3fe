"""On a screen of 1024×700, no text is cut, covered or under the normal size."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication, QWidget

import linclass_gui as lc
from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.opening import open_data
from linclass_gui.session.document import Version
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.drawing.text import TERMS, ruler
from linclass_gui.ui.layout import panels_on_offer
from linclass_gui.ui.widgets.basics import label
from linclass_gui.ui.widgets.prose import Prose
from tests.session.test_course import opened_at
from tests.ui.legibility import Proofreader

# Datasets and settings, each with the views that are seen with it, and any side panel after a "+"
SET_UPS = [
    ("iris-pair", {}, "plane trace slope-step projection plane+separability"),
    ("iris", {}, "plane pairs softmax compare sweep plane+points plane+model plane+bars"),
    ("iris", {"all_features": True}, "inside plane plane+slice plane+confusion"),
    ("overlap", {"optimizer": "adam", "l2": 0.01}, "plane descent plane+threshold"),
    ("xor", {"hidden": 2}, "inside backprop"),
    ("iris", {"hidden": (4, 4, 3)}, "plane backprop"),
    ("wine", {"all_features": True}, "pairs inside plane+bars plane"),
    ("digits", {}, "images images+pad images+confusion"),
]
COMPARED = "compare descent compare+points"


class Walk(QObject):
    """One window on the small screen, and each fault with the place where it was first seen."""

    def __init__(self, app, monkeypatch):
        super().__init__()
        self.app, self.faults, self._reader = app, {}, Proofreader(monkeypatch)
        (small,) = (each for each in QApplication.screens() if each.name() == "projector")
        app.window.windowHandle().setScreen(small)
        app.window.setGeometry(small.geometry())
        app.window.installEventFilter(self)

    def eventFilter(self, window, event):
        """To save time, the window is painted only when it is read."""
        return event.type() == QEvent.Type.UpdateRequest

    def do(self, *commands):
        for name in commands:
            self.app.session.actions[name].trigger()
            self.app.settle()

    def open(self, version):
        self.app.document.open(version)
        self.app.settle()
        if "transport" in self.app.session.lesson_flow.controls:
            self.do("step")

    def show(self, place):
        name, _, pane = place.partition("+")
        self.app.document.change_view(name=name, pane=pane)

    def read(self, place):
        app = self.app
        app.session.jobs.wait()
        app.settle()
        assert app.window.size().toTuple() == (1024, 700), place
        for fault in self._reader.faults_in(app.ui):
            self.faults.setdefault(fault, place + ", presented" * app.selection.presenting)


@pytest.fixture
def walk(start, monkeypatch):
    walk = Walk(start(), monkeypatch)
    yield walk
    if walk.app.selection.presenting:
        walk.do("present")


def opened(dataset, settings):
    options = dict(settings)
    return Version.of(open_data(lc.load(dataset), options, options.pop("all_features", False)))


def walk_the_views(walk):
    for number, (dataset, settings, places) in enumerate(SET_UPS):
        walk.open(opened(dataset, settings))
        for place in places.split():
            walk.show(place)
            walk.read(f"{place} of set-up {number}")
        walk.show(places.split()[0])
        walk.do("maths")
        walk.read(f"the maths of set-up {number}")
        walk.do("maths")
    walk.open(opened("xor", {}))
    walk.do("more settings", "last")
    walk.app.until_notice("joins")
    walk.read("a long notice and all the settings")
    walk.do("more settings", "first", "practice")
    walk.read("practice")
    walk.open(opened("long", {}))
    walk.do("compare lr", "step")
    for place in COMPARED.split():
        walk.show(place)
        walk.read(f"{place} of compared runs")


def walk_the_pages(walk, pages):
    for lesson, page, set_up in pages:
        walk.open(Version.of(set_up, lesson, page))
        walk.read(f"{lesson.path.stem}, page {page.number}")


def walk_the_enlarged_panels(walk):
    for number in (0, 3, 5):  # The maths is shown for all but the first.
        dataset, settings, places = SET_UPS[number]
        walk.open(opened(dataset, settings))
        if number and not walk.app.session.shows_maths:
            walk.do("maths")
        walk.show(places.split()[-1])
        for panel in panels_on_offer(walk.app.session):
            walk.do(f"enlarge {panel}")
            walk.read(f"{panel} of set-up {number}, filling the screen")


@pytest.mark.timeout(600)
def test_every_view_and_lesson_page_can_be_read(walk):
    seen = " ".join(places for *_, places in SET_UPS).replace("+", " ").split()
    assert {*seen} == {*VIEWS, *PANES}
    lessons = map(read_lesson, bundled_lessons())
    pages = [
        (lesson, page, opened_at(page.values["title"]))
        for lesson in lessons
        for page in lesson.pages
    ]
    for next_mode in (["present"], []):
        walk_the_views(walk)
        walk_the_pages(walk, pages)
        walk.do(*next_mode)
    walk_the_enlarged_panels(walk)
    assert walk.faults == {}


def test_the_plot_holds_still_when_the_maths_or_a_side_panel_is_shown(walk):
    app = walk.app
    walk.do("step")
    size = app.plane.size()
    for command in ("maths", "pane confusion"):
        walk.do(command)
        assert app.plane.size() == size
    walk.open(opened("xor", {"hidden": 2}))
    walk.show("inside")
    for command in ("step", "maths"):
        walk.do(command)
        assert app.view.flat.coordinates.area.width() > 250


def test_a_view_with_no_room_for_its_tab_is_one_menu_away(walk):
    app = walk.app
    walk.open(opened("iris", {"hidden": 2}))
    more = app.control("More", app.ui.toolbar).menu()
    assert {VIEWS[name].title for name in VIEWS} == {action.text() for action in more.actions()}


@pytest.mark.parametrize("width", [60, 150, 250])
def test_a_sum_breaks_between_its_terms_and_loses_nothing(qapp, width):
    text, font = "score = 0.5 × 4.241 + 0.25 × (−0.523) + 0.1459", qapp.font()
    lines = ruler(font).wrap(text, width, TERMS)
    assert " ".join(lines) == text and len(lines) > 1
    assert max(map(QFontMetrics(font).horizontalAdvance, lines)) <= width + 1
    assert width < 150 or all(line[0] in "+=" for line in lines[1:])


class Careless(QWidget):
    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawText(QPointF(0, 20), "sound")
            painter.drawText(QRectF(0, 30, 30, 20), Qt.AlignmentFlag.AlignLeft, "too wide")
            painter.drawText(QPointF(self.width() - 20, 70), "off the edge")
            painter.drawText(QPointF(0, 90), elided("loses its middle", 60))
            painter.drawText(QPointF(0, 110), "one")
            painter.drawText(QPointF(5, 112), "two")
            painter.scale(0.9, 0.9)
            painter.drawText(QPointF(0, 150), "scaled")


def test_planted_faults_are_found(qtbot, monkeypatch):
    reader, window = Proofreader(monkeypatch), Careless()
    qtbot.addWidget(window)
    window.resize(400, 400)
    plot, squeezed, tiny = FixedPlot("Plot"), label("squeezed"), label("tiny")
    plot.add_layer(lambda canvas: canvas.painter.drawText(QPointF(-9, 20), "layer"), cached=True)
    prose = Prose("Prose")
    prose.present("So $a + b + c + d + e + f + g$", Path())
    tiny.setStyleSheet("font-size: 9px")
    for part, place in (
        (plot, (0, 200, 300, 190)),
        (prose, (200, 50, 100, 40)),
        (squeezed, (200, 0, 30, 20)),
        (tiny, (300, 0, 60, 20)),
    ):
        part.setParent(window)
        part.setGeometry(*place)
    window.show()
    cut = ["too wide", "off the edge", elided("loses its middle", 60), "squeezed", "layer"]
    assert {*reader.faults_in(window)} == {
        *(f"“{text}” is cut" for text in cut),
        *(f"“{text}” is small" for text in ("scaled", "tiny")),
        f"a formula in “{prose.text()}” is small",
        "“one” collides with “two”",
    }
