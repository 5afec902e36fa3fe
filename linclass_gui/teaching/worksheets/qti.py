"""Questions as a QTI 1.2 package, for Canvas. There a question takes one number."""

import io
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from linclass_gui.teaching.worksheets import hypertext
from linclass_gui.teaching.worksheets.hypertext import paragraph, tables, text
from linclass_gui.teaching.worksheets.problem import is_plain
from linclass_gui.teaching.worksheets.quiz import QuizItem, as_xml, bands_of, child, numeral
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.stages import blanks, written

FINEST = 1e-4  # Canvas keeps four decimals of an answer.
_PICTURES = "%24IMS-CC-FILEBASE%24/images"


def single_numbers(sheet: Worksheet, plot: bytes) -> Iterator[QuizItem]:
    """A question for each unit, class or point in each table of a version, with all its givens."""
    name = f"plot-{sha256(plot).hexdigest()[:16]}.png"
    opening = hypertext.setting_and_rules(sheet)
    opening += hypertext.picture(name, sheet.screen_diagram.description)
    stages = sheet.stages
    if is_plain(sheet.problem.learner.settings):  # So that every student meets as many updates
        stages = sorted(stages, key=lambda stage: not stage.update.errors.any())
    for number, stage in enumerate(stages, sheet.number):
        givens = opening + paragraph(stage.sample) + tables(stage.givens)
        for table in stage.asked:
            for owner, cells in zip(table.owners, table.cells, strict=True):
                weights = [each for each in blanks(cells) if each.is_weight]
                question = weights[number % len(weights)] if weights else blanks(cells)[-1]
                wanted = hypertext.name_of(question, table, owner)
                yield QuizItem(
                    sheet.title("Quiz"),
                    givens + paragraph(stage.rounding, title=f"Work out {wanted}."),
                    {name: plot},
                    hypertext.working(stage),
                    [band._replace(says=text(band.says)) for band in bands_of(question)],
                )


def as_qti(title: str, versions: Iterable[Sequence[QuizItem]]) -> bytes:
    """A quiz whose nth question is drawn from the nth questions of all the `versions`."""
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = child(root, "assessment", title=title)
    section, groups = child(assessment, "section", ident="root_section"), list[Element]()
    pictures: dict[str, bytes] = {}
    for items in versions:
        groups = groups or [_group(section, number) for number in range(1, len(items) + 1)]
        for group, item in zip(groups, items, strict=True):
            _add_item(group, item)
            pictures |= {f"images/{name}": content for name, content in item.pictures.items()}
    # Canvas takes two imports with one name for the same quiz.
    name = f"linclass_{sha256(title.encode() + as_xml(groups[0])).hexdigest()[:24]}"
    assessment.set("ident", name)
    files = {
        "imsmanifest.xml": as_xml(_manifest(name, pictures)),
        f"{name}/assessment_meta.xml": as_xml(_description(name, title, len(groups))),
        f"{name}/{name}.xml": as_xml(root),
    }
    package = io.BytesIO()
    with ZipFile(package, "w") as archive:
        for path, content in (files | pictures).items():
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return package.getvalue()


def _group(section: Element, number: int) -> Element:
    group = child(section, "section", ident=f"group_{number}", title=f"Question {number}")
    selection = child(group, "selection_ordering/selection")
    child(selection, "selection_number", 1)
    child(selection, "selection_extension/points_per_item", 1)
    return group


def _add_item(group: Element, item: QuizItem) -> None:
    name = (
        f"question_{sha256(item.text.encode()).hexdigest()[:16]}_{group.get('ident')}_{len(group)}"
    )
    element = child(group, "item", ident=name, title=item.name)
    metadata = child(element, "itemmetadata/qtimetadata")
    kind = "multiple_choice_question" if item.choices else "numerical_question"
    for label, entry in {"question_type": kind, "points_possible": 1}.items():
        field = child(metadata, "qtimetadatafield")
        child(field, "fieldlabel", label)
        child(field, "fieldentry", entry)
    presentation = child(element, "presentation")
    _add_html(presentation, item.text)
    marking = child(element, "resprocessing")
    child(
        marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
    )
    child(_feedback(element, marking, "general_fb", item.working), "other")
    add_answers = _add_choices if item.choices else _add_number
    add_answers(element, presentation, marking, item)


def _add_number(element: Element, presentation: Element, marking: Element, item: QuizItem) -> None:
    response = child(presentation, "response_str", ident="response1", rcardinality="Single")
    child(child(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    for band in (each for each in item.bands if each.is_right):
        condition, within = _full_marks(marking), max(band.within, FINEST)
        child(condition, "vargte", numeral(band.value - within), respident="response1")
        child(condition, "varlte", numeral(band.value + within), respident="response1")
    # Canvas takes every range for a right answer, so the slips are listed after any wrong one.
    slips = [band for band in item.bands if band.is_slip]
    if lines := [paragraph(title=f"If you got {written(s.value)}") + s.says for s in slips]:
        child(_feedback(element, marking, "general_incorrect_fb", "".join(lines)), "other")


def _add_choices(element: Element, presentation: Element, marking: Element, item: QuizItem) -> None:
    response = child(presentation, "response_lid", ident="response1", rcardinality="Single")
    offered = child(response, "render_choice")
    choices = {f"{element.get('ident')}_{n}": each for n, each in enumerate(item.choices, 1)}
    for name, choice in choices.items():
        _add_html(child(offered, "response_label", ident=name), choice.text)
        condition = _feedback(element, marking, f"{name}_fb", choice.says)
        child(condition, "varequal", name, respident="response1")
    for name in (name for name, choice in choices.items() if choice.is_right):
        child(_full_marks(marking), "varequal", name, respident="response1")


def _full_marks(marking: Element) -> Element:
    """Add a rule that gives full marks, and return its condition, which is still empty."""
    rule = child(marking, "respcondition", **{"continue": "No"})
    condition = child(rule, "conditionvar")
    child(rule, "setvar", 100, action="Set", varname="SCORE")
    return condition


def _feedback(element: Element, marking: Element, name: str, markup: str) -> Element:
    """Add a rule that shows some HTML, and return its condition, which is still empty."""
    rule = child(marking, "respcondition", **{"continue": "Yes"})
    condition = child(rule, "conditionvar")
    child(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
    _add_html(child(child(element, "itemfeedback", ident=name), "flow_mat"), markup)
    return condition


def _add_html(parent: Element, markup: str) -> None:
    child(
        parent, "material/mattext", hypertext.with_folder(markup, _PICTURES), texttype="text/html"
    )


def _description(name: str, title: str, points: int) -> Element:
    quiz = Element("quiz", identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    values = {
        "title": title,
        "shuffle_answers": "true",
        "quiz_type": "assignment",
        "points_possible": points,
        "allowed_attempts": 1,
        "available": "false",  # until the lecturer publishes it
    }
    for tag, value in values.items():
        child(quiz, tag, value)
    return quiz


def _manifest(name: str, pictures: Iterable[str]) -> Element:
    space = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=space)
    metadata = child(manifest, "metadata")
    child(metadata, "schema", "IMS Content")
    child(metadata, "schemaversion", "1.1.3")
    child(manifest, "organizations")
    resources = child(manifest, "resources")
    quiz = child(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    child(quiz, "file", href=f"{name}/{name}.xml")
    child(quiz, "dependency", identifierref=f"{name}_0")
    about_quiz = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    kinds = {f"{name}/assessment_meta.xml": about_quiz} | dict.fromkeys(pictures, "webcontent")
    for number, (path, kind) in enumerate(kinds.items()):
        resource = child(resources, "resource", identifier=f"{name}_{number}", type=kind, href=path)
        child(resource, "file", href=path)
    return manifest
