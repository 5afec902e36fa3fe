"""Text that is too long for its place is broken into lines. It is never set smaller."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

# Where a line may break, from the best places to the worst
WORDS = (re.compile("(?<![+−×÷=≈])(?= )"), re.compile("(?= )"), re.compile("(?=.)"))
TERMS = (re.compile("(?= [-+−=≈] )"), re.compile("(?= [×÷] )"), *WORDS)


class Ruler(dict[str, float]):
    """Measures text in one font. It keeps each character's width, as asking Qt is slow."""

    def __init__(self, font: QFont) -> None:
        self.font, self._metrics = QFont(font), QFontMetricsF(font)
        self.line, self.ascent = round(self._metrics.height()), self._metrics.ascent()

    def __missing__(self, character: str) -> float:
        self[character] = self._metrics.horizontalAdvance(character, -1)
        return self[character]

    def width(self, text: str) -> float:
        return sum(map(self.__getitem__, text))

    def wrap(self, text: str, width: float, breaks: Sequence[re.Pattern[str]] = WORDS) -> list[str]:
        """The lines of `text`, each at most `width` pixels long."""
        lines = []
        for paragraph in text.split("\n"):
            lines.append("")
            room = width
            for piece in self._pieces(paragraph, width, breaks):
                if self.width(piece) > room and lines[-1]:
                    lines.append("")
                    piece, room = piece.lstrip(), width
                lines[-1] += piece
                room -= self.width(piece)
        return lines

    def _pieces(self, text: str, width: float, breaks: Sequence[re.Pattern[str]]) -> Iterator[str]:
        """The parts of `text` that are kept whole, as each fits on a line."""
        if not breaks or self.width(text.lstrip()) <= width:
            yield text
            return
        for part in breaks[0].split(text):
            yield from self._pieces(part, width, breaks[1:])

    def draw(self, painter: QPainter, corner: QPointF, lines: Sequence[str]) -> None:
        """Write `lines` one below another, from their top left `corner`."""
        painter.setFont(self.font)
        for index, text in enumerate(lines):
            painter.drawText(corner + QPointF(0, self.ascent + index * self.line), text)


@cache
def _ruler(font: QFont, is_bold: bool) -> Ruler:
    font = QFont(font)
    font.setBold(is_bold or font.bold())
    return Ruler(font)


def ruler(font: QFont, is_bold: bool = False) -> Ruler:
    return _ruler(QFont(font), is_bold)  # The cache needs a copy that nobody changes.


def draw_wrapped(painter: QPainter, area: QRectF, text: str, is_centred: bool = False) -> None:
    """Write `text` in the painter's font, on as many lines as it needs, halfway down `area`."""
    lines = ruler(painter.font()).wrap(text, area.width())
    across = Qt.AlignmentFlag.AlignHCenter if is_centred else Qt.AlignmentFlag.AlignLeft
    painter.drawText(area, across | Qt.AlignmentFlag.AlignVCenter, "\n".join(lines))
