"""Use the real window as a person would: with the mouse and the keys."""

import os
import time
import warnings
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QObject, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QWidget
from shiboken6 import isValid

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
WAIT = int(os.environ.get("LINCLASS_TEST_WAIT", 60_000))  # milliseconds


class Screen(QObject):
    """Like a slow screen, it shows how an action ends and drops the frames on the way there."""

    def __init__(self, window):
        super().__init__(window)
        self._is_held = False
        window.installEventFilter(self)

    def eventFilter(self, window, event):
        return self._is_held and event.type() == QEvent.Type.UpdateRequest

    @contextmanager
    def one_frame(self):
        was_held, self._is_held = self._is_held, True
        try:
            yield
        finally:
            self._is_held = was_held
            if isValid(self):  # The action may have closed the window.
                QApplication.sendEvent(self.parent(), QEvent(QEvent.Type.UpdateRequest))


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.session, self.document, self.ui = (
            window.session,
            window.session.document,
            window.workspace,
        )
        self.selection, self.notices = window.session.selection, window.session.notices
        self.one_frame = Screen(window).one_frame
        window.resize(1366, 740)
        with self.one_frame():
            window.show()
            self.activate()
            self.settle()

    @property
    def plane(self):
        return self.ui.views.built["plane"]

    @property
    def shows_the_plane(self):
        return self.document.view.name == "plane" and self.plane.isVisible()

    @property
    def view(self):
        return self.ui.views.currentWidget()

    @property
    def pane(self):
        return self.ui.panes.currentWidget()

    @property
    def notice(self):
        return self.ui.notice.text.text()

    @property
    def goal(self):
        return self.ui.goal.text.text()

    @property
    def worked(self):
        """All of the step that is in view."""
        step = self.ui.step
        working = step.working.part
        parts = step.words, step.formula, step.glossary, working.working_to_error, working.changes
        return "\n".join(part.accessibleDescription() for part in parts if part.isVisible())

    @property
    def bars(self):
        return self.ui.probabilities.sheet.text()

    @property
    def score(self):
        assert self.ui.predictions.isVisible()
        return self.ui.predictions.part.sheet.text()

    def show_maths(self):
        self.press("Show the maths")
        return self

    def more_settings(self):
        if not self.selection.more_settings:
            self.press("More settings")
        return self

    def open_dataset(self, title):
        self.click(self.control("Dataset"))
        QTest.mouseClick(self.control(title, QApplication.activePopupWidget()), LEFT)
        self.qtbot.wait(10)
        self.settle()
        if not QApplication.activeModalWidget():
            self.activate()

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        """Unlike qtbot's own, it looks again as soon as anything happens."""
        deadline, alarm = time.monotonic() + WAIT / 1000, QTimer()
        alarm.start(10)
        while not condition():
            assert time.monotonic() < deadline, "It waited in vain."
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        player, jobs = self.session.player, self.session.jobs
        with self.one_frame():
            self.until(lambda: not jobs.visible and (player.settled or self.may_go_on(player)))
            QApplication.processEvents()
            for _ in range(6):  # A change of size climbs one layout each time round.
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def may_go_on(self, player):
        """Whether to act again while the player is still at work."""
        return player.is_playing

    def until_paused(self):
        self.until(lambda: self.session.player.settled and not self.session.player.running)

    def until_notice(self, words):
        self.until(lambda: words in self.notice)

    def keys(self, *names):
        for name in names:
            with self.one_frame():
                QTest.keySequence(self.window.windowHandle(), QKeySequence(name))
                self.settle()

    def spot(self, widget, at=None):
        return widget.mapTo(self.window, widget.rect().center() if at is None else at)

    def place(self, x, y, plot=None):
        """The window's pixel for a place in the plot."""
        plot = plot or self.plane
        pixel = plot.view_box.mapViewToScene(QPointF(x, y))
        return self.spot(plot.viewport(), plot.mapFromScene(pixel))

    def hover(self, at):
        with self.one_frame():
            QTest.mouseMove(self.window.windowHandle(), at + QPoint(1, 1))
            QTest.mouseMove(self.window.windowHandle(), at)

    def click(self, at, button=LEFT, modifier=PLAIN):
        at = self.spot(at) if isinstance(at, QWidget) else at
        with self.one_frame():
            self.hover(at)
            QTest.mouseClick(self.window.windowHandle(), button, modifier, at, delay=0)
            self.settle()

    def drag(self, *path):
        handle = self.window.windowHandle()
        with self.one_frame():  # so that it is drawn in mid-drag too
            self.hover(path[0])
            QTest.mousePress(handle, LEFT, PLAIN, path[0])
            for start, end in pairwise(path):
                for share in np.linspace(0, 1, 7)[1:]:
                    QTest.mouseMove(handle, start + (end - start) * float(share))
        with self.one_frame():
            QTest.mouseRelease(handle, LEFT, PLAIN, path[-1])
            self.settle()

    def control(self, name, within=None):
        widgets = (within or self.window).findChildren(QWidget)
        found = next(w for w in widgets if w.accessibleName() == name and w.isVisible())
        if self.ui.left.isAncestorOf(found):
            self.ui.left.ensureWidgetVisible(found)
        return found

    def press(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(b for b in buttons if b.isVisible() and text in b.text())
        with self.one_frame():
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
            QApplication.processEvents()
            self.settle()

    def type(self, text, field=None):
        if field is not None:
            self.click(self.control(field) if isinstance(field, str) else field)
        editor = QApplication.focusWidget()
        with self.one_frame():
            editor.selectAll()
            QTest.keyClicks(editor, text)
            QTest.keyClick(editor, Qt.Key.Key_Return)
            QApplication.processEvents()
            self.settle()

    def choose(self, name, text, within=None):
        box = self.control(name, within)
        QTest.mouseClick(box, LEFT)
        index = box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, text
        QTest.keyClick(box.view(), Qt.Key.Key_Home)
        for _ in range(index):
            QTest.keyClick(box.view(), Qt.Key.Key_Down)
        with self.one_frame():
            QTest.keyClick(box.view(), Qt.Key.Key_Return)
            self.settle()
            if within is None and not QApplication.activeModalWidget():
                self.activate()

    def pick(self, *path):
        """Click through the open pop-up menu, or else through the menu bar."""
        menu = QApplication.activePopupWidget() or self.window.menuBar()
        with self.one_frame():
            for text in path:
                entries = menu.actions()
                action = next(a for a in entries if a.text().replace("&", "").startswith(text))
                QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
                if submenu := self.submenu(action):
                    self.until(submenu.isVisible)
                    menu = submenu
            self.settle()
            if not QApplication.activeModalWidget():
                self.activate()

    def submenu(self, action):
        """PySide 6.10 deletes the menu that `action.menu()` gives."""
        return next(
            (m for m in self.window.findChildren(QMenu) if m.title() == action.text()), None
        )

    def cell(self, grid, row, column):
        index = grid.model().index(row, column)
        grid.scrollTo(index)
        return self.spot(grid.viewport(), grid.visualRect(index).center())

    def type_in_cell(self, grid, row, column, text):
        self.click(self.cell(grid, row, column))
        QTest.keyClick(grid, Qt.Key.Key_F2)
        self.type(text)

    def dialog(self):
        self.until(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def answer(self, text):
        self.press(text, self.dialog())
        self.qtbot.wait(10)
        self.settle()
        if self.window.isVisible() and not QApplication.activeModalWidget():
            self.activate()

    def name_file(self, path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.qtbot.wait(10)
        self.settle()
        if self.window.isVisible() and not QApplication.activeModalWidget():
            self.activate()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        at, rest = self.spot(self.view), (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        with warnings.catch_warnings(action="ignore"):  # The form that every PySide has is old.
            events = QDragEnterEvent(at, *rest), QDropEvent(QPointF(at), *rest)
        for event in events:
            QApplication.sendEvent(self.window.windowHandle(), event)
        self.settle()
