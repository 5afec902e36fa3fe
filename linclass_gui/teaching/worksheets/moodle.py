"""Questions as Moodle XML. A version of a worksheet is one question, with a gap for each blank."""

from base64 import b64encode
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from linclass_gui.teaching.practice import PracticeQuestion
from linclass_gui.teaching.worksheets import hypertext
from linclass_gui.teaching.worksheets.hypertext import paragraph, tables
from linclass_gui.teaching.worksheets.quiz import QuizItem, as_xml, bands_of, child, numeral
from linclass_gui.teaching.worksheets.sheet import Worksheet

_SEPARATE = "The parts are separate problems, and each is marked on its own."
_AFRESH = "Start afresh: these weights are not those of the part before, nor its answers."


def with_gaps(sheet: Worksheet, plot: bytes) -> QuizItem:
    """A whole version, whose `plot` is a PNG."""
    parts = [
        hypertext.setting_and_rules(sheet),
        hypertext.picture("plot.png", sheet.screen_diagram.description),
        paragraph(_SEPARATE) if len(sheet.stages) > 1 else "",
    ]
    for stage in sheet.stages:
        afresh = "" if stage is sheet.stages[0] else _AFRESH
        parts.append(paragraph(afresh, f"{stage.sample} {stage.rounding}", title=stage.title))
        parts += [tables(stage.givens), tables(stage.asked, _gap)]
    working = "".join(hypertext.working(stage, stage.title) for stage in sheet.stages)
    return QuizItem(sheet.title("Quiz"), "".join(parts), {"plot.png": plot}, working)


def _gap(question: PracticeQuestion, _: str) -> str:
    """Such as {1:NUMERICAL:=-0.4:0.005#Right.~0.4:0.005#Check its sign.}."""
    answers = (
        f"{'=' * is_right}{numeral(value)}:{numeral(within)}#{'Right.' if is_right else says}"
        for value, within, is_right, says in bands_of(question)
    )
    return f"{{1:NUMERICAL:{'~'.join(answers)}}}"


def as_moodle(title: str, items: Iterable[QuizItem]) -> bytes:
    """The questions, in a category of their own."""
    quiz = Element("quiz")
    category = title.replace("/", "//")  # One slash would begin a subcategory.
    child(child(quiz, "question", type="category"), "category/text", f"$course$/{category}")
    for item in items:
        kind = "multichoice" if item.choices else "numerical" if item.bands else "cloze"
        question = child(quiz, "question", type=kind)
        child(question, "name/text", item.name)
        _add_html(question, "questiontext", item.text, item)
        _add_html(question, "generalfeedback", item.working, item)
        if item.choices:
            child(question, "single", "true")
            child(question, "shuffleanswers", "true")
        for choice in item.choices:
            answer = _add_html(question, "answer", choice.text, item)
            answer.set("fraction", str(100 * choice.is_right))
            _add_html(answer, "feedback", choice.says, item)
        for band in item.bands:
            answer = child(question, "answer", fraction=str(100 * band.is_right))
            child(answer, "text", numeral(band.value))
            child(answer, "tolerance", numeral(band.within))
            _add_html(answer, "feedback", band.says, item)
    return as_xml(quiz)


def _add_html(parent: Element, tag: str, markup: str, item: QuizItem) -> Element:
    """Each piece of HTML carries the pictures that it shows."""
    element = child(parent, tag, format="html")
    child(element, "text", hypertext.with_folder(markup, "@@PLUGINFILE@@"))
    for name, content in item.pictures.items():
        if f'"{name}"' in markup:
            code = b64encode(content).decode()
            child(element, "file", code, name=name, path="/", encoding="base64")
    return element
