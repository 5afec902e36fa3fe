"""Typeset maths. Each piece is set once, which takes milliseconds, and then drawn as outlines."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from linclass_gui.teaching.markup import formula_as_svg


class Typeset:
    def __init__(self, latex: str, colour: str) -> None:
        self._drawing = QSvgRenderer(formula_as_svg(latex, colour))
        self.width = self._drawing.viewBoxF().width() / 100  # for a type size of 1

    def draw(self, painter: QPainter, start: QPointF, size: float) -> None:
        """`start` is the left end of the baseline, and `size` the type size in pixels."""
        box, scale = self._drawing.viewBoxF(), size / 100
        place = QRectF(start + QPointF(0, box.top() * scale), box.size() * scale)
        self._drawing.render(painter, place)


@lru_cache(maxsize=256)
def typeset(latex: str, colour: str) -> Typeset:
    return Typeset(latex, colour)
