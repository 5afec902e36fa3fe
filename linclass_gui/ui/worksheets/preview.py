"""Show the first version of some homework, from the very content that its format will hold."""

import re
from collections.abc import Mapping

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextEdit

from linclass_gui.teaching.worksheets import web
from linclass_gui.teaching.worksheets.hypertext import paragraph, picture
from linclass_gui.teaching.worksheets.moodle import with_gaps
from linclass_gui.teaching.worksheets.pages import sheet_page
from linclass_gui.teaching.worksheets.qti import single_numbers
from linclass_gui.teaching.worksheets.quiz import QuizItem
from linclass_gui.teaching.worksheets.saving import ON_PAPER
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.ui.theme import em
from linclass_gui.ui.worksheets.pdf import as_picture, as_png

_BOX = "[______]"
# What Qt's rich text cannot show, and what stands for it
_STAND_INS = {
    r"\{1:NUMERICAL:.*?\}|<input .*?>": _BOX,
    r"<svg .*?</svg>": picture("plot", ""),
    r"<details.*?<summary>(.*?)</summary>.*?</details>": r"<p>▸ \1</p>",
    r"<button>(.*?)</button>": r"<p>[ \1 ]</p>",
    r"(<table .*?>)<caption .*?>(.*?)</caption>": r"<p>\2</p>\1",
    r"text-align: center": "",  # Qt would centre the whole table.
    r"<img .*?>": r"<p>\g<0></p>",
}


class Preview(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Preview")

    @property
    def _room(self) -> int:
        """The most pixels that a picture can have across."""
        return round((self.width() - 3 * em()) * self.devicePixelRatioF())

    def show_sheet(self, sheet: Worksheet, ending: str) -> None:
        if ending in ON_PAPER:
            page = as_picture(sheet_page(sheet), self._room)
            page.setDevicePixelRatio(self.devicePixelRatioF())
            self._present(picture("page", ""), {"page": page})
        else:
            plot = as_png(sheet.screen_diagram)
            if ending == ".html":
                markup = paragraph(title=sheet.title()) + web.version_of(sheet)
                self._present(markup, {"plot": QImage.fromData(plot)})
            elif ending == ".xml":
                self.show_questions([with_gaps(sheet, plot)])
            else:
                self.show_questions(list(single_numbers(sheet, plot)))
        self.setAccessibleDescription(f"{sheet.title()}. {sheet.setting}")

    def show_questions(self, items: list[QuizItem]) -> None:
        questions, images = [], dict[str, QImage]()
        for number, item in enumerate(items, 1):
            choices = "".join(f"<li>{choice.text}</li>" for choice in item.choices)
            answer = paragraph(f"Answer: {_BOX}") if item.bands else f"<ul>{choices}</ul>"
            questions.append(f"<h3>Question {number}</h3>{item.text}{answer}")
            images |= {name: QImage.fromData(content) for name, content in item.pictures.items()}
        self._present("<hr>".join(questions), images)

    def _present(self, markup: str, images: Mapping[str, QImage]) -> None:
        for pattern, stand_in in _STAND_INS.items():
            markup = re.sub(pattern, stand_in, markup)
        self.clear()
        for name, image in images.items():
            if image.width() > self._room:
                image = image.scaledToWidth(self._room, Qt.TransformationMode.SmoothTransformation)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        self.setHtml(markup)
        self.verticalScrollBar().setValue(0)
        self.setAccessibleDescription("")
