"""Markdown with formulas, pictures and glossary links. It holds no HTML, and follows no URL."""

import math
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QImage,
    QImageReader,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolTip, QWidget

from linclass_gui.base.errors import LinclassError
from linclass_gui.teaching.glossary import Term, glossary, terms_in
from linclass_gui.teaching.markup import Piece, formula_as_svg, picture_path, pieces_of
from linclass_gui.teaching.spoken import spoken
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, is_figure, scheme
from linclass_gui.ui.widgets.basics import tooltip
from linclass_gui.ui.widgets.glossary import look_up

FORMULA_SIZE = 1.2  # times the text's, as the maths font is the smaller
_IGNORES_MOUSE = Qt.WidgetAttribute.WA_TransparentForMouseEvents
_FEATURES = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class _ProseDocument(QTextDocument):
    """It shows only the `images` that it is given."""

    images: dict[str, QImage]

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        # Given nothing, Qt would look on the disk.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return self.images.get(QUrl(name).toString(), blank)


class Prose(QWidget):
    def __init__(self, name: str, sharpness: float = 0) -> None:
        super().__init__(accessibleName=name, mouseTracking=True)
        self._is_figure = is_figure()
        self._sharpness = (
            sharpness  # pixels of a formula for each of the widget's; 0 follows the screen
        )
        self._text, self._folder = "", Path()
        self._document = _ProseDocument(self)
        self._document.images = {}
        self._document.setDocumentMargin(0)
        self.setFixedHeight(0)

    def present(self, text: str, folder: Path, keeps_height: bool = False) -> None:
        """With `keeps_height` it never shrinks, so that live numbers move nothing below it."""
        if (text, folder) != (self._text, self._folder):
            self._text, self._folder = text, folder
            self.setAccessibleDescription(spoken(text))
            self._set(self.height() if keeps_height else 0)

    def text(self) -> str:
        """What can be read, with a mark where each formula or picture is."""
        return self._document.toPlainText()

    def term_at(self, place: QPoint) -> Term | None:
        """The term of the glossary that is linked at a place, if any is."""
        return glossary().get(self._document.documentLayout().anchorAt(place))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (term := self.term_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(term.meaning), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link, shapes = self.term_at(event.position().toPoint()), Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if is_link else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        term = self.term_at(event.position().toPoint())
        if term and event.button() == Qt.MouseButton.LeftButton:
            look_up(self, term.name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._set()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange) and self._text:
            self._set()

    def _set(self, least_height: int = 0) -> None:
        document, parts = self._document, []
        document.clear()  # which also forgets the images that it has loaded
        document.images = {}
        for piece in pieces_of(self._text):
            if piece.kind in ("text", "code"):
                parts.append(piece.source)
                continue
            name = f"piece:{len(document.images)}"
            document.images[name] = self._image_of(piece)
            gap = _paragraph_break("".join(parts)) if piece.kind == "display" else ""
            parts.append(f"{gap}![.]({name}){gap}")
        document.setDefaultFont(self.font())
        document.setIndentWidth(1.5 * em())
        document.setMarkdown("".join(parts), _FEATURES)
        self._align_images()
        if not (self._is_figure or self.testAttribute(_IGNORES_MOUSE)):
            self._link_terms()
        document.setTextWidth(max(self.width(), 4 * em()))
        self.setFixedHeight(
            max(least_height, math.ceil(document.size().height()) if self._text else 0)
        )
        self.update()

    def _link_terms(self) -> None:
        """Underline the first mention of each term."""
        text, cursor, link = self.text(), QTextCursor(self._document), QTextCharFormat()
        link.setAnchor(True)
        link.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        link.setUnderlineColor(QColor(scheme().accent))
        for name, span in terms_in(text).items():
            start, end = (len(text[:at].encode("utf-16-le")) // 2 for at in span)  # as Qt counts
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            link.setAnchorHref(name)
            cursor.mergeCharFormat(link)

    def _align_images(self) -> None:
        middle, centred = QTextCharFormat(), QTextBlockFormat()
        centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        middle.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor = QTextCursor(self._document)
        while not (cursor := self._document.find("\ufffc", cursor)).isNull():
            cursor.mergeCharFormat(middle)
            is_alone_in_paragraph = cursor.block().length() == 2
            if is_alone_in_paragraph and self._document.blockCount() > 1:
                cursor.mergeBlockFormat(centred)

    def _image_of(self, piece: Piece) -> QImage:
        ratio, room = self._sharpness or self.devicePixelRatioF(), max(self.width(), 4 * em())
        if piece.kind == "picture":
            try:
                return _picture(picture_path(piece.content, self._folder), room, ratio)
            except LinclassError:  # It has gone since the page was opened.
                return _formula(r"\square", True, scheme().muted, em(), 0, room, ratio)
        size = FORMULA_SIZE * self.fontInfo().pixelSize()
        rise = QFontMetricsF(self.font()).xHeight() / 4 + 0.5
        inline = piece.kind == "formula"
        try:
            return _formula(piece.content, inline, scheme().ink, size, rise, room, ratio)
        except LinclassError:  # Two texts that were joined each had a stray dollar sign.
            return _formula(r"\square", True, scheme().muted, em(), 0, room, ratio)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette(self.palette())
        palette.setColor(QPalette.ColorRole.Text, QColor(scheme().ink))
        context.palette = palette
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._document.documentLayout().draw(painter, context)


def _paragraph_break(before: str) -> str:
    """A paragraph break that stays within any list or quotation that the text `before` ends in."""
    prefix = re.findall(r"^[ >]*(?:[-*+] +|\d+\. +)?", before.rpartition("\n")[2])[0]
    return 2 * ("\n" + re.sub("[^>]", " ", prefix))


@lru_cache(maxsize=8)
def _picture(path: Path, room: int, ratio: float) -> QImage:
    """The picture in a file, scaled down to at most `room` pixels wide."""
    for kind in (b"png", b"jpeg", b"gif"):  # Named, so that Qt does not take it for a drawing.
        reader = QImageReader(str(path), kind)
        reader.setAutoDetectImageFormat(False)
        reader.setAutoTransform(True)  # A phone's photo says which way up it is.
        if not (image := reader.read()).isNull():
            break
    width = round(min(image.width(), room) * ratio)
    image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return image


@lru_cache(maxsize=256)
def _formula(
    latex: str, inline: bool, colour: str, size: float, rise: float, room: int, ratio: float
) -> QImage:
    """A formula as an image, padded so that Qt, which centres it, puts it on the baseline."""
    drawing = QSvgRenderer(formula_as_svg(latex, colour, inline))
    box = drawing.viewBoxF()
    scale = min(size / 100, (room - 2) / max(box.width(), 1))
    half = math.ceil(max(-box.top() * scale - rise, box.bottom() * scale + rise))
    width = math.ceil(box.width() * scale) + 1
    image = QImage(QSize(width, 2 * half) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        top = half + rise + box.top() * scale
        drawing.render(painter, QRectF(0.5, top, box.width() * scale, box.height() * scale))
    return image
