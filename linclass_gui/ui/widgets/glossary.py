"""The glossary's dialog, and the ways to it from the terms in a window."""

from collections.abc import Iterable
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QTextBrowser,
    QWidget,
)

from linclass_gui.session.session import Session
from linclass_gui.teaching.glossary import Term, glossary, search, terms_in
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from linclass_gui.ui.dialogs import Dialog
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import column, described, plain_button, row, tooltip


class Glossary(Dialog):
    """It begins with the terms that the window shows, until something is searched for."""

    def __init__(self, window: QWidget, session: Session, words: str) -> None:
        super().__init__(window, "Glossary")
        self._session = session
        self._on_show = _terms_of(w for w in window.findChildren(QWidget) if w.isVisible())
        self._pages = {
            page.values["title"]: (number, page)
            for number, path in enumerate(bundled_lessons(), 1)
            for page in read_lesson(path).pages
        }
        self.field = described(QLineEdit(words, placeholderText="Find a term"), "Find a term", "")
        self.field.selectAll()
        self.field.textChanged.connect(self._list)
        self.entries = QTextBrowser(openLinks=False)
        self.entries.setAccessibleName("Terms and their meanings")
        self.entries.anchorClicked.connect(self._open_page)
        close = plain_button("Close", "Back to the window", self.reject)
        self.setLayout(column(self.field, self.entries, row(None, close), margin=12))
        self.resize(42 * em(), min(window.height(), 36 * em()))
        self._list(words)

    def _list(self, words: str) -> None:
        others = [term for term in glossary().values() if term not in self._on_show]
        groups = {"In the window now": self._on_show, "Other terms": others}
        if words.strip():
            groups = {"": search(words)}
        parts = [
            f"<h3>{heading}</h3>" * bool(heading) + "".join(map(self._entry, terms))
            for heading, terms in groups.items()
            if terms
        ]
        self.entries.setHtml("".join(parts) or "No term has those words.")

    def _entry(self, term: Term) -> str:
        number, _ = self._pages[term.page]
        link = f'<a href="#{term.name}" style="color: {scheme().accent}">Lesson&nbsp;{number}</a>'
        return f"<p><b>{escape(term.title)}.</b> {escape(term.meaning)} {link}</p>"

    def _open_page(self, link: QUrl) -> None:
        _, page = self._pages[glossary()[link.fragment()].page]
        self.accept()
        self._session.lesson_flow.begin(page.path, page.number)


class TermLabel(QLabel):
    """A title of one line. If it holds a term, that is underlined and a click looks it up."""

    def __init__(self, text: str) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self._term, self._span = next(iter(terms_in(text).items()), ("", (0, 0)))
        if self._term:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setToolTip(tooltip(glossary()[self._term].meaning))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._term and event.button() == Qt.MouseButton.LeftButton:
            look_up(self, self._term)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._term:
            metrics = self.fontMetrics()
            left, right = (metrics.horizontalAdvance(self.text()[:at]) for at in self._span)
            y = (self.height() + metrics.height()) // 2 - 1
            with QPainter(self) as painter:
                painter.setPen(QPen(QColor(scheme().accent), 1, Qt.PenStyle.DotLine))
                painter.drawLine(left, y, right, y)


def offer_terms(window: QWidget, at: QPoint) -> None:
    """Open a menu of the terms in the text at a place in the window, if it has any."""
    under = window.childAt(at)
    if not (terms := _terms_of([under] if under else [])):
        return
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for term in terms:
        menu.addAction(f"Look up “{term.name}”", partial(look_up, window, term.name))
    menu.popup(window.mapToGlobal(at))


def look_up(widget: QWidget, words: str = "") -> None:
    """Open the glossary over the main window that holds a `widget`."""
    window: Any = widget.window()
    Glossary(window, window.session, words).open()


def _terms_of(widgets: Iterable[QWidget]) -> list[Term]:
    names = terms_in(" | ".join(map(_words_of, widgets)))
    return [term for name, term in glossary().items() if name in names]


def _words_of(widget: QWidget) -> str:
    """What a widget says. One that paints its own text gives that as its description."""
    if isinstance(widget, QLabel | QAbstractButton):
        return widget.text()
    if isinstance(widget, QComboBox):
        return widget.currentText()
    return widget.accessibleDescription()
