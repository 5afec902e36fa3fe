"""The main window, which only assembles the parts."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from linclass_gui.base.notation import NOTATIONS
from linclass_gui.core.features import EXTRAS
from linclass_gui.data.sources import TITLES
from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import OVERLAYS
from linclass_gui.session.preferences import SCHEMES
from linclass_gui.teaching.lessons import bundled_lessons
from linclass_gui.ui.actions import Actions, Menus
from linclass_gui.ui.commands import Command, Key
from linclass_gui.ui.commands.access import access_commands, announce_training
from linclass_gui.ui.commands.editing import editing_commands
from linclass_gui.ui.commands.exporting import EXPORTS, Exporter
from linclass_gui.ui.commands.help import help_commands
from linclass_gui.ui.commands.teaching import Teaching
from linclass_gui.ui.commands.training import USUAL_UNITS, shaping_commands, training_commands
from linclass_gui.ui.commands.viewing import notation_commands, viewing_commands
from linclass_gui.ui.layout import PANELS, Workspace
from linclass_gui.ui.opener import Opener, local_files
from linclass_gui.ui.problems import problem_commands
from linclass_gui.ui.qt_session import qt_session
from linclass_gui.ui.reading_order import focus_next
from linclass_gui.ui.recovery import Recovery
from linclass_gui.ui.speech import Narrator
from linclass_gui.ui.widgets.glossary import offer_terms


def menus() -> Menus:
    notations = [f"notation {name}" for name in NOTATIONS]
    return {
        "&File": [
            *("new problem", "open", "open folder", {"Open recent": []}),
            {"Open a dataset": [f"dataset {name}" for name in TITLES]},
            *("second table", "", "save", "save as"),
            {"Export": [*(name and f"export {name}" for name in EXPORTS), "", "worksheet"]},
            *("", "quit"),
        ],
        "&Edit": [
            *("undo", "redo", "", "copy picture", "copy step", "copy latex", "paste", ""),
            *("tool add", "tool brush", "tool erase", "snap", ""),
            {
                "Move with the keys": [
                    "next handle",
                    "previous handle",
                    "next point",
                    "previous point",
                ]
            },
            *("new point", "delete", "hold out", "clear", "", "add class", "rename class"),
            *("switch class", "positive class", "remove class"),
            {"Class to draw": [f"class {number}" for number in range(1, 10)]},
        ],
        "&View": [
            *(f"view {name}" for name in VIEWS),
            {"Side panel": [f"pane {name}" for name in PANES]},
            {"Show": [f"overlay {name}" for name in OVERLAYS]},
            {"Turn the scene": [f"turn {way}" for way in ("left", "right", "up", "down")]},
            *("fit", "in words", "", "maths"),
            {"Notation": [*notations, "notation file", "", "gradient", "check gradient"]},
            *("more settings", "track", "log scale", "motion", ""),
            *(f"scheme {name}" for name in SCHEMES),
            *("", "present"),
            {"Fill the screen with": [*(f"enlarge {name}" for name in PANELS), "", "enlarge next"]},
        ],
        "&Train": [
            *("run", "step", "back", {"Skip to": ["mistake", "epoch", "first", "last"]}),
            *("best epoch", "reset"),
            *("", "faster", "slower", "", "by hand", "widest margin"),
            *("all features", "distance", ""),
            {"Extra features": [f"expand {name}" for name in EXTRAS]},
            *({"Hidden units": [f"hidden {units}" for units in USUAL_UNITS]}, ""),
            {
                "Compare runs": [
                    f"compare {name}" for name in ("lr", "rates", "optimizer", "standardize")
                ]
            },
            *("pin", "stop comparing", "", "train on point", "pane separability"),
            "check answer",
        ],
        "&Lessons": [
            *("course", "course map", "record", ""),
            *(f"lesson {number}" for number in range(1, len(bundled_lessons()) + 1)),
            *("open lesson", "", "next page", "previous page", "restore page", "close lesson"),
            *("", "practice", "answer", "worksheet", "copy page"),
        ],
        "&Help": ["glossary", "keys", "about"],
    }


class Window(QMainWindow):
    def __init__(self, opened: Opened) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = qt_session(self, opened)
        self.opener, self.recovery = Opener(self, session), Recovery(self, session)
        self.teaching = Teaching(self, session, self.opener)
        self.exporter = Exporter(self, session, lambda: self.workspace.views.size())
        self._may_close = self._closing = False
        session.jobs.changed.connect(self._close_once_written)
        session.jobs.refused.connect(self._stay_open)
        self._actions = Actions(self, session, self._commands())
        self._actions.fill(menus())
        self._actions.menus["Open recent"].aboutToShow.connect(self._list_recent)
        self.workspace = Workspace(session, self.opener.open)
        self.setCentralWidget(self.workspace)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(partial(offer_terms, self))
        self.workspace.setFocus()
        announce_training(self, self.workspace.goal.text, session)
        Narrator(self, session.player)
        session.notices.changed.connect(self._show_title)
        session.document.stepped.connect(self._show_title)
        self._show_title()
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 740)))
        session.start()

    def _commands(self) -> Iterator[Command]:
        for group in (training_commands, shaping_commands, viewing_commands):
            yield from group(self.session)
        for in_window in (editing_commands, access_commands, notation_commands):
            yield from in_window(self, self.session)
        opener = self.opener
        yield from self.exporter.commands()
        yield from self.teaching.commands()
        yield from problem_commands(self, self.session, opener)
        yield from help_commands(self, self.session.actions)
        yield Command(
            "open", "Open…", "Open a table, images or a saved run", opener.choose, Key.Open
        )
        for name, title in TITLES.items():
            yield Command(f"dataset {name}", title, "Open this dataset", partial(opener.open, name))
        yield Command(
            "open folder",
            "Open a folder…",
            "With a folder of images for each class, IDX or CIFAR files, or train.csv and test.csv",
            opener.choose_folder,
        )
        yield Command(
            "second table",
            "Test on a table…",
            "Take another table as the test or validation set, or score and predict its rows",
            opener.choose_second_table,
        )
        yield Command(
            "paste",
            "Paste a table",
            "Import cells copied from a spreadsheet",
            opener.paste,
            Key.Paste,
        )
        yield Command(
            "save", "Save", "Save the points, the run and the view", opener.save, Key.Save
        )
        yield Command(
            "save as", "Save as…", "Save under a new name", opener.save_as, "Ctrl+Shift+S"
        )
        yield Command("quit", "Quit", "Close linclass", self.close, "Ctrl+Q")

    def _show_title(self) -> None:
        document = self.session.document
        name = document.origin.path.name if document.origin.path else document.table.name
        if (title := f"{name.replace('[*]', '')}[*] – linclass") != self.windowTitle():
            self.setWindowTitle(title)
        if document.is_modified != self.isWindowModified():
            self.setWindowModified(document.is_modified)

    def _list_recent(self) -> None:
        menu = self._actions.menus["Open recent"]
        menu.clear()
        for path in self.session.preferences.recent_files:
            menu.addAction(path.replace("&", "&&"), partial(self.opener.open, Path(path)))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        focus_next(self, forwards)
        return True

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.drop(local_files(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._closing = self.session.jobs.is_writing
        if self._closing:
            event.ignore()
            return
        if self.session.document.unsaved and not self._may_close:
            event.ignore()
            self.opener.when_safe(self.close_without_asking)
            return
        if self.session.selection.presenting:
            self.session.actions["present"].trigger()
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()  # A thread may need a moment to stop.
        self.session.shut_down()
        self.recovery.discard()

    def _close_once_written(self) -> None:
        if self._closing and not self.session.jobs.is_writing:
            self.close()

    def _stay_open(self, refusal: str) -> None:
        """Call off a pending close, as the user must see that a file was not written."""
        self._closing = False

    def interrupt(self) -> None:
        """Close at once, for Ctrl+C in a terminal. The next launch offers unsaved work back."""
        self.session.jobs.wait_for_writes()
        self.recovery.leave_behind()
        self.close_without_asking()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
