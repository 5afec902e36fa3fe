"""The update as a typeset formula, and beneath it in numbers. Each term has its arrow's colour."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.learning.expressions import Call
from linclass_gui.ui.controls.step.scene import StepScene, colour_of
from linclass_gui.ui.drawing.typeset import typeset
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.beats import Beat
from linclass_gui.ui.state.selection import Selection, Term
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.sheet import draw_fitted

_GAP = 0.3  # between the pieces, in type sizes
_APPEARS: dict[Term, Beat] = {"old": Beat.PICK, "pull": Beat.PULL, "new": Beat.SWING}


class UpdateFormula(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__(mouseTracking=True, accessibleName="The update")
        self._selection = selection
        self._shown: object = None
        self._pieces: list[tuple[str, Term | None]] = []  # LaTeX
        self._numbers: dict[Term, str] = {}
        self.places: list[tuple[Term, QRectF]] = []

    def present(self, scene: StepScene, with_numbers: bool, has_room_for_numbers: bool) -> None:
        formula = scene.explanation.formula
        assert isinstance(formula.right, Call)
        kept, pull = formula.right.operands
        self._pieces = [
            (formula.left.latex(), "new"),
            (r"\leftarrow", None),
            (kept.latex(), "old"),
            ("+", None),
            (pull.latex(), "pull"),
        ]
        self._numbers = {}
        if with_numbers:
            old, change, new = scene.explanation.in_brief(scene.plane)
            lines: dict[Term, str] = {"old": f"  {old}", "pull": f"+ {change}", "new": new}
            self._numbers = {t: text for t, text in lines.items() if scene.time >= _APPEARS[t]}
        self.setFixedHeight(round((7.4 if has_room_for_numbers else 2.8) * em()))
        if self._shown != (shown := (self._pieces, self._numbers, scene.lit)):
            self._shown = shown
            self.setAccessibleDescription("\n".join([str(formula), *self._numbers.values()]))
            self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self.places = []
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_symbols(painter)
            for index, (term, text) in enumerate(self._numbers.items()):
                line = QRectF(em(), (2.8 + 1.5 * index) * em(), self.width() - em(), 1.5 * em())
                self._mark(painter, term, line)
                font = self.font()
                font.setBold(term == "new")
                painter.setPen(QColor(colour_of(term)))
                for part, left in ((text[0], 0), (text[2:], 1.3 * em())):
                    draw_fitted(painter, line.adjusted(left, 0, 0, 0), part, font)

    def _draw_symbols(self, painter: QPainter) -> None:
        pieces = [
            (typeset(latex, colour_of(term) if term else scheme().ink), term)
            for latex, term in self._pieces
        ]
        length = sum(piece.width + _GAP for piece, _ in pieces) or 1
        size, left = min(1.65 * em(), (self.width() - 4) / length), 3.0
        for piece, term in pieces:
            if term:
                self._mark(painter, term, QRectF(left - 2, 3, piece.width * size + 4, 2.3 * em()))
            piece.draw(painter, QPointF(left, 1.85 * em()), size)
            left += (piece.width + _GAP) * size

    def _mark(self, painter: QPainter, term: Term, place: QRectF) -> None:
        """Note where a term is, and light it if it is pointed at."""
        self.places.append((term, place))
        if term == self._selection.term:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour_of(term), 0.18))
            painter.drawRoundedRect(place, 4, 4)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (term for term, place in self.places if place.contains(event.position()))
        self._selection.light(next(under, None))

    def leaveEvent(self, event: QEvent) -> None:
        self._selection.light(None)
