"""Drive the real window through seeded random actions, checking it after each.

LINCLASS_ACTIONS sets how many for each seed, and LINCLASS_SEEDS which seeds, as in "0,1".
"""

import os
import random
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QTableView, QWidget

from linclass_gui.data.builtin import BUNDLED
from linclass_gui.data.generated import GENERATORS, generate
from linclass_gui.learning.replay.history import History, Trail
from linclass_gui.ui.state.beats import END
from linclass_gui.ui.theme import class_colour, scheme
from linclass_gui.ui.widgets.basics import Slider
from linclass_gui.ui.widgets.fields import NumberField
from tests.ui.driver import RIGHT

ACTIONS = int(os.environ.get("LINCLASS_ACTIONS", 250))
SEEDS = os.environ.get("LINCLASS_SEEDS", "0,1").split(",")
KEYS = "Space Right Right Left Shift+Right M R Home End [ ] A A B X S 1 2 3 D L F T H Del P N W G"
KEYS += " Ctrl+Z Ctrl+Z Ctrl+Shift+Z PgDown PgUp"
NUMBERS = ["0", "1", "2", "3", "7", "0,05", "0.5", "0.9", "-2", "50", "1e-12", "1e12", "x", ""]
COMMANDS = (
    "view |pane |overlay |lesson |close lesson|restore|clear|.* class|all features|copy |present"
    "|motion|by hand|log scale|scheme |pin|stop comparing"
)


class Monkey:
    def __init__(self, app, seed, folder, errors):
        self.app, self.random, self.errors = app, random.Random(seed), errors
        self.file, self.log = folder / "run.linclass", []

    def act(self):
        weights = {self.key: 30, self.click: 12, self.drag: 8, self.hover: 4, self.command: 14}
        weights |= {self.choose: 6, self.type: 6, self.slide: 2, self.scrub: 4, self.menu: 2}
        weights |= {self.remedy: 2, self.cell: 3, self.switch: 2, self.open: 1, self.save: 1}
        weights |= {self.compare: 2}
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.log.append([action.__name__])
        app, before = self.app, self.app.document.version
        tool, self.discarded = app.selection.tool, False
        action()
        while QApplication.activeModalWidget():
            self.discarded = True
            app.answer(self.pick(["Discard", "Discard", "Cancel"]))
        if isinstance(editor := QApplication.focusWidget(), QLineEdit):  # such as a class's name
            QTest.keyClick(editor, Qt.Key.Key_Return)
            app.settle()
        app.ui.setFocus()
        app.settle()
        if not self.may_delete(tool):
            self.check_no_point_is_lost(before)

    def may_delete(self, tool):
        """Whether the last action asked for points to go."""
        name, *choices = self.log[-1]
        words = r"Del|Ctrl.*Z|clear|remove class|restore page|^Points$|^Undo$"
        erasing = name in ("click", "drag") and tool == "erase"
        return self.discarded or erasing or any(re.search(words, str(each)) for each in choices)

    def check_no_point_is_lost(self, before):
        document, old = self.app.document, before.moment.run.newest.table
        if document.origin is not before.origin:  # Other work is open, so this must be set aside.
            kept = [version.origin for version in document.set_aside.values()]
            assert not before.is_modified or before.origin in kept
            return
        new = document.run.newest.table
        assert len(new.y) >= len(old.y) or new.recipe != old.recipe
        moved = 1 if self.log[-1][0] in ("drag", "cell") else 0
        own = {tuple(point) for point in old.X.tolist()}
        if new.recipe != old.recipe:
            own -= {tuple(point) for point in generate(old.name, *old.recipe).X.tolist()}
        assert len(own - {tuple(point) for point in new.X.tolist()}) <= moved

    def pick(self, choices):
        choice = self.random.choice(list(choices))
        self.log[-1].append(choice.accessibleName() if isinstance(choice, QWidget) else choice)
        return choice

    def visible(self, kind):
        return [w for w in self.app.ui.findChildren(kind) if w.isVisible() and w.isEnabled()]

    def somewhere(self, widget=None):
        app = self.app
        if widget is None and app.document.view.name == "plane" and self.random.random() < 0.4:
            places = app.plane.scene_shown.places
            if len(places := places[app.plane.frame.box.contains(places)]):
                return app.place(*places[self.random.randrange(len(places))])
        pictures = [getattr(app.pane, n) for n in ("picture", "pad") if hasattr(app.pane, n)]
        pictures.append(getattr(app.view, "picture", app.view))
        widget = widget or self.pick([w for w in pictures if w.isVisible()] or [app.ui.notice])
        x, y = (self.random.randrange(max(1, size)) for size in widget.size().toTuple())
        return app.spot(widget, QPoint(x, y))

    def key(self):
        self.app.keys(self.pick(KEYS.split()))

    def click(self):
        self.app.click(self.somewhere())

    def drag(self):
        start = self.somewhere()
        end = start + QPoint(*(self.random.randint(-90, 90) for _ in "xy"))
        self.app.drag(
            start, end if self.app.window.rect().adjusted(2, 2, -2, -2).contains(end) else start
        )

    def hover(self):
        self.app.hover(self.somewhere())

    def scrub(self):
        if (track := self.app.ui.chart).isVisible():
            self.app.click(self.somewhere(track))

    def command(self):
        actions = self.app.session.actions
        names = (n for n, action in actions.items() if re.match(COMMANDS, n) and action.isEnabled())
        actions[self.pick(names)].trigger()
        self.app.qtbot.wait(1)
        self.app.settle()

    def menu(self):
        self.app.click(self.somewhere(), RIGHT)
        if menu := QApplication.activePopupWidget():
            entries = [
                [a.text()] for a in menu.actions() if a.isEnabled() and not self.app.submenu(a)
            ]
            self.app.pick(*self.pick([*entries, ["Relabel as", ""]]))

    def choose(self):
        if boxes := self.visible(QComboBox):
            box = self.pick(boxes)
            QTest.keyClick(box, self.pick([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))

    def type(self):
        if self.app.ui.more.link.isVisible() and self.random.random() < 0.2:
            self.app.press("More settings")
        if fields := self.visible(NumberField):
            self.pick(fields).setFocus()
            self.app.type(self.pick(NUMBERS))

    def slide(self):
        if sliders := self.visible(Slider):
            QTest.keyClick(self.pick(sliders), self.pick([Qt.Key.Key_PageUp, Qt.Key.Key_PageDown]))

    def cell(self):
        for grid in self.visible(QTableView):
            if all(shape := grid.model().shape):
                row, column = (self.pick(range(size)) for size in shape)
                self.app.click(self.app.cell(grid, row, column))
                QTest.keyClick(grid, Qt.Key.Key_F2)
                if isinstance(QApplication.focusWidget(), QLineEdit):
                    self.app.type(self.pick(NUMBERS))

    def switch(self):
        tree = self.app.ui.classes.list
        tree.setCurrentItem(tree.topLevelItem(self.pick(range(tree.topLevelItemCount()))))
        QTest.keyClick(tree, Qt.Key.Key_Space)

    def remedy(self):
        if buttons := [b for b in self.app.ui.notice.buttons if b.isVisible()]:
            self.app.click(self.pick(buttons))

    def compare(self):
        self.app.session.actions["view compare"].trigger()
        self.app.settle()
        if self.app.view.questions.isVisible():
            self.app.press(self.pick(["Three learning rates", "Three rules", "Three batch sizes"]))

    def open(self):
        self.app.session.actions[f"dataset {self.pick([*BUNDLED, *GENERATORS])}"].trigger()
        self.app.settle()

    def save(self):
        if self.file.exists() and self.pick([True, False]):
            self.app.drop(self.file)
            assert "damaged" not in self.app.notice and "Cannot" not in self.app.notice
        else:
            self.app.document.origin.path = self.file
            self.app.keys("Ctrl+S")

    def check(self):
        app = self.app
        picture, run, score = (
            app.window.grab().toImage(),
            app.document.run,
            app.document.snapshot.score,
        )
        assert not self.errors, self.errors[0][1]
        assert app.ui.minimumSizeHint().width() <= 1024
        texts = [w.accessibleDescription() for w in self.visible(QWidget)]
        texts += [w.text() for w in self.visible(QLabel)]
        assert not re.search(r"\b(nan|inf)\b|−0\.0+\b(?!e)", " ".join(texts), re.I), texts
        if run.steps - run.segment.first_step in range(1, 3000):  # the same from a cold start
            trail, history = run.history.trail(run.segment), History()
            history.restore(
                run.segment, Trail([], trail.curve, trail.numpy_until, trail.compiled_from)
            )
            replayed = history.reach(run.segment, run.steps).model(run.segment)
            assert_array_equal(run.model.weights, replayed.weights)
        if score and not score.sampled and app.session.player.settled and len(run.data.y):
            wrong = np.flatnonzero(run.model.predict(run.data.X) != run.data.y)
            assert sorted([*score.training.mistakes, *score.test.mistakes]) == wrong.tolist()
        if app.document.view.name == "plane" and run.learner.classifies and len(run.data.y):
            self.check_shading(picture)

    def check_shading(self, picture):
        """Where one class wins clearly all round a place, the picture has its colour there."""
        app, run = self.app, self.app.document.run
        scene, frame = app.plane.scene_shown, app.plane.frame
        assert scene.snapshot is app.document.snapshot
        if scene.time < END or "regions" not in scene.view.overlays or frame.area.width() < 60:
            return
        size = np.array(frame.area.size().toTuple())
        found, wanted = [], []
        for share in np.linspace(0.15, 0.85, 7):
            places = frame.to_data(
                size * [share, 0.1 + 5 * share % 0.8] + [[0, 0], [-9, -9], [9, 9], [9, -9], [-9, 9]]
            )
            X = np.tile(scene.view.held_values(run), (5, 1))
            X[:, list(scene.view.axes[::-1])] = places[:, ::-1]
            chances = run.model.probabilities(X[:, list(scene.examples.features)])
            if chances[:, winner := chances[0].argmax()].min() > 0.999:
                colours = class_colour(run.data.class_ids[winner]), QColor(scheme().paper)
                wanted.append(np.dot([0.3, 0.7], [colour.getRgb()[:3] for colour in colours]))
                found.append(picture.pixelColor(app.place(*places[0])).getRgb()[:3])
        if len(found) >= 5:  # A marker, a line or a label may cover some.
            assert_allclose(np.abs(np.subtract(found, wanted)).max(axis=1).min(), 0, atol=3)


@pytest.mark.timeout(180 + ACTIONS)
@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions(start, qtbot, tmp_path, seed):
    with qtbot.captureExceptions() as errors:
        monkey = Monkey(start(), int(seed), tmp_path, errors)
        try:
            for _ in range(ACTIONS):
                monkey.act()
                monkey.check()
        except BaseException as error:
            error.add_note(f"At action {len(monkey.log)}, after {monkey.log[-6:]}")
            monkey.app.window.grab().save(str(tmp_path / "failure.png"))
            if errors:
                raise errors[0][1] from error
            raise
