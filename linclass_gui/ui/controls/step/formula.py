"""The update as a typeset formula and in numbers, and what the step's pictures share with it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.expressions import Call
from linclass_gui.base.notation import Notation
from linclass_gui.explain.blocks import Explanation, Move
from linclass_gui.explain.models import explain
from linclass_gui.runs.run import Run
from linclass_gui.session.selection import Selection, Term
from linclass_gui.session.step_animation import Phase, share_of
from linclass_gui.teaching.markup import formula_as_svg
from linclass_gui.ui.drawing.pictures import typeset
from linclass_gui.ui.drawing.text import TERMS, ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded, scheme


@dataclass(frozen=True, eq=False)
class StepScene:
    """The step on show, for one plane, at one instant of its animation."""

    explanation: Explanation
    plane: int
    time: float  # in phases of the animation
    lit: Term | None

    @property
    def move(self) -> Move:
        return self.explanation.move(self.plane)

    @property
    def class_id(self) -> int:
        """The id of the sample's class."""
        return self.explanation.data.class_ids[self.explanation.labels[0]]

    def share(self, phase: Phase) -> float:
        return share_of(phase, self.time)

    def width(self, term: Term) -> float:
        """How thick to draw a term's arrow or line."""
        return 3.8 if term == self.lit else 2.2


def colour_of(term: Term | None) -> str:
    if term is None:
        return scheme().ink
    return {"old": scheme().muted, "update": scheme().update, "new": scheme().accent}[term]


def draw_caption(painter: QPainter, area: QRectF, text: str) -> None:
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + em(), metrics.height() + 4)
    box.moveBottomLeft(area.bottomLeft())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scheme().chosen))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(scheme().ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


_GAP = 0.3  # between the pieces, in type sizes
_FORMULA, _NUMBERS = 2.3, 1.5  # the heights of their lines, in ems
_INDENT = 2.3  # of the numbers, in ems

Piece = tuple[str, Term | None]  # some text or LaTeX, and the term whose colour it has


class UpdateFormula(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__(mouseTracking=True, accessibleName="The update")
        self._selection = selection
        self._worked: object = None  # A step is worked out once, for all its animation's frames.
        self._shown: object = None
        self._formulas: list[list[Piece]] = []
        self._lines: list[tuple[Piece, Phase]] = []  # of numbers, each with when it appears
        self._numbers: list[Piece] = []  # those that have appeared
        self._least_lines = 0
        self.places: list[tuple[Term, QRectF]] = []

    def present(self, scene: StepScene, with_numbers: bool, has_room_for_numbers: bool) -> None:
        explanation = scene.explanation
        if self._worked != (worked := (explanation, scene.plane, with_numbers)):
            self._worked, self._formulas = worked, _in_symbols(explanation)
            self._lines = _in_numbers(explanation, scene.plane) if with_numbers else []
        self._numbers = [piece for piece, appears in self._lines if scene.time >= appears]
        room = 3 + (1 if explanation.settings.decay else 0) + (2 if explanation.shrink else 0)
        self._least_lines = room * has_room_for_numbers
        self._fit_height()
        if self._shown != (shown := (self._formulas, self._numbers, scene.lit)):
            self._shown = shown
            formulas = [str(each) for each in (explanation.formula, explanation.shrink) if each]
            numbers = [text for text, _ in self._numbers]
            self.setAccessibleDescription("\n".join([*formulas, *numbers]))
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        lines = max(self._least_lines, sum(len(self._wrapped(each)) for each, _ in self._lines))
        self.setFixedHeight(round((self._top_of_numbers + _NUMBERS * lines) * em()))

    def _wrapped(self, piece: Piece) -> list[str]:
        """The lines of a piece of the numbers, without the sign that stands before them."""
        text, term = piece
        return ruler(self.font(), term == "new").wrap(
            text[2:], self.width() - _INDENT * em(), TERMS
        )

    @property
    def _top_of_numbers(self) -> float:
        return 0.5 + _FORMULA * len(self._formulas)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self.places = []
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, formula in enumerate(self._formulas):
                self._draw_symbols(painter, formula, index * _FORMULA * em())
            top = self._top_of_numbers * em()
            for text, term in self._numbers:
                lines, measure = self._wrapped((text, term)), ruler(self.font(), term == "new")
                place = QRectF(em(), top, self.width() - em(), len(lines) * _NUMBERS * em())
                if term:
                    self._mark(painter, term, place)
                painter.setPen(QColor(colour_of(term)))
                top = place.center().y() - len(lines) * measure.line / 2
                measure.draw(painter, QPointF(em(), top), [text[0]])
                measure.draw(painter, QPointF(_INDENT * em(), top), lines)
                top = place.bottom()

    def _draw_symbols(self, painter: QPainter, formula: list[Piece], top: float) -> None:
        pieces = [(typeset(latex, colour_of(term)), term) for latex, term in formula]
        length = sum(piece.width + _GAP for piece, _ in pieces) or 1
        size, left = min(1.65 * em(), (self.width() - 4) / length), 3.0
        for piece, term in pieces:
            if term:
                place = QRectF(left - 2, top + 3, piece.width * size + 4, _FORMULA * em())
                self._mark(painter, term, place)
            piece.draw(painter, QPointF(left, top + 1.85 * em()), size)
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


def _in_symbols(explanation: Explanation) -> list[list[Piece]]:
    """The update's line, and then that of any L1 penalty."""
    left, _, right = explanation.formula
    assert isinstance(right, Call)
    kept, change = right.operands
    start: list[Piece] = [(left.latex(), "new"), (r"\leftarrow", None)]
    sign = "+" if right.name == "add" else "-"
    lines = [[*start, (kept.latex(), "old"), (sign, None), (change.latex(), "update")]]
    if explanation.shrink:
        lines.append([*start, (explanation.shrink.right.latex(), None)])
    return lines


def typeset_next_step(run: Run, notation: Notation, as_gradient: bool) -> None:
    """Have the typesetter loaded and, if the next step is quickly taken, its formula set."""
    formula_as_svg("w")
    if not (run.segment.is_compiled or run.learner.reason_disabled):
        with suppress(LinclassError):  # The step itself will say what is wrong.
            update = run.at(run.steps + 1).update_at(run.steps + 1)
            explanation = explain(update, "score", notation, as_gradient)
            for latex, term in chain.from_iterable(_in_symbols(explanation)):
                formula_as_svg(latex, colour_of(term))


def _in_numbers(explanation: Explanation, plane: int) -> list[tuple[Piece, Phase]]:
    """Each line, which starts with a sign or a space, and the phase in which it appears."""
    old, change, total = explanation.in_brief(plane)
    lines: list[tuple[Piece, Phase]] = []
    if rate := explanation.decayed_rate:
        lines.append(((f"  {rate}", None), Phase.PICK))
    lines += [((f"  {old}", "old"), Phase.PICK), ((change, "update"), Phase.UPDATE)]
    if shrink := explanation.shrink_in_brief(plane):
        lines += [((total, None), Phase.MOVE), ((f"  {shrink[0]}", None), Phase.MOVE)]
        total = shrink[1]
    lines.append(((total, "new"), Phase.MOVE))
    if bias := explanation.bias_in_brief():
        lines.append(((f"  {bias}", None), Phase.MOVE))
    return lines
