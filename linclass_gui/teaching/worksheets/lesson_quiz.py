"""A lesson's choice and number questions, as the items of a quiz."""

import html
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.data.names import listed
from linclass_gui.files.catalogue import picture
from linclass_gui.files.opening import Opened
from linclass_gui.runs.metrics import score
from linclass_gui.teaching import markup
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.page import Page
from linclass_gui.teaching.questions import ChoiceQuestion, NumberQuestion
from linclass_gui.teaching.worksheets import hypertext
from linclass_gui.teaching.worksheets.quiz import Band, QuizChoice, QuizItem

_HELD = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for a formula or a picture in the Markdown
# A sentence that names one of the window's buttons, as in "Press **Step** to see."
_PRESSING = re.compile(
    r"(?:^|(?<=[.?!]\s)|(?<=\n\n))(?:[^.?!\n]|\.\d|\n(?!\s*[\n-]))*?"
    r"\b[Pp]ress\s+(?:\*\*|Run\b|Step\b)(?:[^.?!\n]|\.\d|\n(?!\n))*[.?!]? ?"
)


class AskedPage(NamedTuple):
    page: Page
    opened: Opened

    @property
    def state(self) -> State:
        run = self.opened.experiment.run
        return State(run, score(run.learner, run.model, run.steps), self.opened.view)


class PageFigure(NamedTuple):
    png: bytes
    description: str  # as a screen reader is given it in the window


def can_be_asked(page: Page) -> bool:
    """Whether it has a choice or a number to give, and needs no button except "to see"."""
    if not isinstance(page.question, ChoiceQuestion | NumberQuestion):
        return False
    texts = page.values["text"], page.question.text, page.question.hint
    return all("to see" in sentence for text in texts for sentence in _PRESSING.findall(text))


def asked_pages(lesson: Lesson, progress: Progress) -> Iterator[AskedPage]:
    """Set up each page whose question needs no window."""
    pages = list(filter(can_be_asked, lesson.pages))
    if not pages:
        raise LinclassError(
            f"{lesson.path.name} has no choice or number question that needs no window."
        )
    for done, page in enumerate(pages):
        progress(done / len(pages))
        yield AskedPage(page, page.set_up(lambda _: progress(None)))


def notes_on(lesson: Lesson) -> list[str]:
    """How many questions the quiz has, and which pages it leaves out."""
    left = [page for page in lesson.pages if not can_be_asked(page)]
    notes = [f"It has {counted(len(lesson.pages) - len(left), 'question')}."]
    if tasks := [f"page {page.number}" for page in left if page.question]:
        notes.append(f"It leaves out what needs the window: {listed(tasks)}.")
    if others := [f"page {page.number}" for page in left if not page.question]:
        notes.append(f"It leaves out what asks no question: {listed(others)}.")
    return notes


def item_of(asked: AskedPage, figure: PageFigure) -> QuizItem:
    """A page's text, its `figure`, and its question."""
    page, state, question = asked.page, asked.state, asked.page.question
    assert question
    pictures: dict[str, bytes] = {}

    def shown(content: bytes, ending: str, description: str) -> str:
        name = f"picture-{sha256(content).hexdigest()[:16]}{ending}"
        pictures[name] = content
        return hypertext.picture(name, description)

    def piece_as_html(piece: markup.Piece) -> str:
        if piece.kind != "picture":  # Moodle and Canvas both typeset these.
            form = r"\[{}\]" if piece.kind == "display" else r"\({}\)"
            return form.format(html.escape(piece.content))
        path = markup.picture_path(piece.content, page.path.parent)
        description = piece.source[2 : piece.source.rindex("](")]
        return shown(path.read_bytes(), re.sub(r"[^.a-z]", "", path.suffix.lower()), description)

    def as_html(markdown: str) -> str:
        markdown = _PRESSING.sub("", markdown.replace(_HELD, ""))
        pieces = list(markup.pieces_of(markup.filled(markdown, state)))
        held = (piece_as_html(each) for each in pieces if each.kind not in ("text", "code"))
        rest = "".join(each.source if each.kind in ("text", "code") else _HELD for each in pieces)
        return re.sub(_HELD, lambda _: next(held, ""), _rendered(rest))

    title = page.title_at(state)
    about = " ".join([f"The {picture(state.view.name).title} view.", *figure.description.split()])
    text = as_html(page.values["text"]) + shown(figure.png, ".png", about) + as_html(question.text)
    item = QuizItem(f"Page {page.number}: {title}", text, pictures, as_html(question.right))
    if isinstance(question, ChoiceQuestion):
        pairs = enumerate(zip(question.choices, question.replies, strict=True))
        choices = [
            QuizChoice(as_html(choice), index in question.rights, as_html(reply))
            for index, (choice, reply) in pairs
        ]
        return item._replace(choices=choices)
    assert isinstance(question, NumberQuestion)
    bands = [Band(question.number, question.within, True)]
    for value in dict.fromkeys([*question.slips, -question.number]):
        if not (reply := question.mark(value)).is_right:
            bands.append(Band(value, question.within, False, as_html(reply.text)))
    return item._replace(bands=bands)


def _rendered(markdown: str) -> str:
    """As in the window, HTML stays text, and a picture comes only from the lesson's folder."""
    from markdown_it import MarkdownIt  # It takes a while to load.

    return MarkdownIt("js-default").disable("image").render(markdown)
