"""Drive the real window through seeded random actions, checking it after each.

LINCLASS_ACTIONS sets how many for each seed, and LINCLASS_SEEDS which seeds, as in "0,1".
"""

import os
import random
import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QTableView,
    QWidget,
)

from linclass_gui.data.builtin import BUNDLED, GENERATORS, generate
from linclass_gui.ui.commands.access import window_in_words
from linclass_gui.ui.controls.course_map import CourseMap
from linclass_gui.ui.point_dialog import PointDialog
from linclass_gui.ui.problems import AnswerDialog
from linclass_gui.ui.widgets.basics import NumberField, Slider, TextField
from linclass_gui.ui.widgets.glossary import Glossary
from linclass_gui.ui.widgets.network import NetworkWidget
from tests.stress.invariants import Invariants
from tests.ui.driver import RIGHT

ACTIONS = int(os.environ.get("LINCLASS_ACTIONS", 100))
SEEDS = os.environ.get("LINCLASS_SEEDS", "0,1").split(",")
KEYS = "Space Right Right Left Shift+Right M R Home End [ ] A A B X S 1 2 3 D L F T H Del P N W G"
KEYS += " Ctrl+Z Ctrl+Z Ctrl+Shift+Z PgDown PgDown PgUp Q Z Esc"
NUMBERS = ["0", "1", "2", "3", "7", "0,05", "0.5", "0.9", "-2", "50", "1e-12", "1e12", "x", ""]
EXPORTS = ["picture", "picture", "script", "weights", "predictions", "points"]
COMMANDS = (
    "view |pane |overlay |lesson |close lesson|restore|clear|.* class|all features|copy |present"
    "|motion|by hand|log scale|scheme |pin|stop comparing"
    "|expand |hidden |turn |widest margin|course$"
    "|notation (?!file)|gradient|check gradient|best epoch|compare |more settings"
)


class Monkey:
    def __init__(self, app, seed, folder, errors):
        self.app, self.random, self.errors = app, random.Random(seed), errors
        app.may_go_on = lambda player: player.running  # It does not wait for a long jump to end.
        self.file, self.log = folder / "run.linclass", []

    def act(self):
        weights = {self.key: 30, self.click: 12, self.drag: 8, self.hover: 4, self.command: 14}
        weights |= {self.choose: 6, self.type: 6, self.slide: 2, self.scrub: 4, self.menu: 2}
        weights |= {self.remedy: 2, self.cell: 3, self.switch: 2, self.open: 1, self.save: 1}
        weights |= {self.compare: 2, self.reshape: 3, self.unit: 2, self.answer: 4, self.export: 1}
        weights |= {self.hold: 5}
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.log.append([action.__name__])
        app, before = self.app, self.app.document.version
        tool, self.discarded = app.selection.tool, False
        action()
        if isinstance(QApplication.activeModalWidget(), AnswerDialog | CourseMap | Glossary):
            app.answer("Close")
        if isinstance(dialog := QApplication.activeModalWidget(), PointDialog):
            for field in dialog.fields:
                QTest.keyClicks(field, self.pick(NUMBERS))
            app.answer("Add")
            if QApplication.activeModalWidget():
                app.answer("Cancel")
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
        erasing = name in ("click", "drag", "hold") and tool == "erase"
        return self.discarded or erasing or any(re.search(words, str(each)) for each in choices)

    def check_no_point_is_lost(self, before):
        document, old = self.app.document, before.frame.run.newest.table
        if document.origin is not before.origin:  # Other work is open, so this must be set aside.
            kept = [version.origin for version in document.set_aside.values()]
            assert not before.is_modified or before.origin in kept
            return
        new = document.run.newest.table
        assert len(new.y) >= len(old.y) or new.recipe != old.recipe
        moved = 1 if self.log[-1][0] in ("drag", "cell", "hold") else 0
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
        if widget is None and app.shows_the_plane and self.random.random() < 0.4:
            places = app.plane.scene_shown.places
            if len(places := places[app.plane.coordinates.box.contains(places)]):
                return app.place(*places[self.random.randrange(len(places))])
        pictures = [getattr(app.pane, n) for n in ("picture", "pad") if hasattr(app.pane, n)]
        pictures.append(getattr(app.view, "picture", app.view))
        widget = widget or self.pick([w for w in pictures if w.isVisible()] or [app.ui])
        x, y = (self.random.randrange(max(1, size - 1)) for size in widget.size().toTuple())
        return app.spot(widget, QPoint(x, y))

    def key(self):
        self.app.keys(self.pick(KEYS.split()))

    def hold(self):
        """Take a handle or a point, use it, and read the window as a screen reader would."""
        self.app.keys(self.pick(["K", "Shift+K", "J"]))
        self.app.keys(self.pick(["Left", "Up", "Shift+Right", "Down", "+", "Return"]))
        window_in_words(self.app.window)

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
            submenus = [[a.text(), ""] for a in menu.actions() if self.app.submenu(a)]
            self.app.pick(*self.pick([*entries, *submenus]))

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

    def reshape(self):
        fields = [
            each for each in self.visible(TextField) if each.accessibleName() == "Hidden units"
        ]
        if fields:
            fields[0].setFocus()
            self.app.type(self.pick(["0", "1", "2", "3", "5", "3, 2", "2,2,3", "20", "300", "x"]))
        else:
            self.app.session.actions[
                self.pick(["hidden 2", "expand product", "expand radius"])
            ].trigger()

    def unit(self):
        for diagram in filter(QWidget.isVisible, self.app.window.findChildren(NetworkWidget)):
            self.app.click(self.somewhere(diagram))

    def answer(self):
        """Answer a lesson's question, or one of practice."""
        panel = self.pick([self.app.ui.lesson.part.question, self.app.ui.practice.part])
        for field in filter(QWidget.isVisible, panel.findChildren(QLineEdit)):
            QTest.keyClicks(field, self.pick(NUMBERS))
        if buttons := list(filter(QWidget.isVisible, panel.findChildren(QAbstractButton))):
            QTest.mouseClick(self.pick(buttons), Qt.MouseButton.LeftButton)

    def export(self):
        name = self.pick(EXPORTS)
        action, path = (
            self.app.session.actions[f"export {name}"],
            self.file.with_name(f"{len(self.log)}"),
        )
        if not action.isEnabled():
            return
        action.trigger()
        if name == "picture":
            dialog = self.app.dialog()
            for box in filter(QWidget.isEnabled, dialog.findChildren(QComboBox)):
                for _ in range(self.random.randrange(box.count() or 1)):
                    QTest.keyClick(box, Qt.Key.Key_Down)
            self.app.press("Export", dialog)
            self.app.until(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        self.app.name_file(path)
        self.app.until(lambda: not self.app.session.jobs.is_writing)
        for written in path.parent.glob(f"{path.name}.*"):
            assert written.stat().st_size
            written.unlink()

    def open(self):
        self.app.session.actions[f"dataset {self.pick([*BUNDLED, *GENERATORS])}"].trigger()
        self.app.settle()

    def save(self):
        if self.file.exists() and self.pick([True, False]):
            self.app.drop(self.file)
            assert "damaged" not in self.app.notice and "Cannot" not in self.app.notice
        else:
            self.file.unlink(missing_ok=True)  # or Save would ask about replacing it
            self.app.document.origin.path = self.file
            self.app.keys("Ctrl+S")


@pytest.mark.timeout(180 + ACTIONS)
@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions(start, qtbot, tmp_path, seed):
    with qtbot.captureExceptions() as errors:
        monkey = Monkey(start(), int(seed), tmp_path, errors)
        invariants = Invariants(monkey.app, tmp_path, errors)
        try:
            for _ in range(ACTIONS):
                monkey.act()
                invariants.check()
        except BaseException as error:
            error.add_note(f"At action {len(monkey.log)}, after {monkey.log[-6:]}")
            monkey.app.window.grab().save(str(tmp_path / "failure.png"))
            if errors:
                raise errors[0][1] from error
            raise
