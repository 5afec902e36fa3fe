"""Read exported homework back as Moodle, Canvas or a student would, with none of our own code."""

import json
import re
from html.parser import HTMLParser
from xml.dom import minidom
from zipfile import ZipFile

import numpy as np
from moodle_xml_parser.parser import parse_file

from linclass_gui.cli import main

ACTIVATIONS = {
    "relu": lambda z: max(z, 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
}
LOSSES = {
    "delta": lambda score, label: (2 * label - 1 - score) ** 2 / 2,
    "logistic": lambda score, label: np.log(1 + np.exp(score)) - label * score,
    "sigmoid-squared": lambda score, label: (label - ACTIVATIONS["sigmoid"](score)) ** 2 / 2,
}


def made(capsys, words):
    """The versions that a command prints as JSON."""
    assert main(["worksheet", *words.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)["versions"]


def flat(values):
    """Each unit's weights and then its bias, with the output's last."""
    layers = [*values.get("layers", []), values]
    return np.concatenate([np.c_[each["weights"], each["bias"]].ravel() for each in layers])


def gradient(version, numbers, rows):
    """The loss's gradient by central differences, so with no chain rule."""

    def loss(numbers):
        *hidden, output = numbers.reshape(-1, 3)
        losses = []
        for row in rows:
            x = [*version["points"][row], 1]
            if hidden:
                x = [*(ACTIVATIONS[version["activation"]](unit @ x) for unit in hidden), 1]
            losses.append(LOSSES[version["rule"]](output @ x, version["labels"][row]))
        return sum(losses) / (1 if version.get("reduction") == "sum" else len(rows))

    nudges = 1e-6 * np.eye(len(numbers))
    return np.array([(loss(numbers + each) - loss(numbers - each)) / 2e-6 for each in nudges])


class Html(HTMLParser):
    """The `words`, the `tags` with their attributes, and each table's caption and cells."""

    def __init__(self, markup):
        super().__init__()
        self.words, self.tags, self.tables, self._inside = "", [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._inside = tag

    def handle_data(self, data):
        self.words += data.replace("\N{WORD JOINER}", "") + " "
        if self._inside == "caption":
            self.tables.append((data, []))
        elif self._inside == "td":
            self.tables[-1][1].append(data)

    def numbers(self, caption):
        """Those of each table with this caption."""
        tables = (cells for title, cells in self.tables if title == caption)
        return [np.array([number(cell) for cell in cells]) for cells in tables]

    def attributes(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]


def number(text):
    return float(text.replace("−", "-"))


def text_in(node, tag):
    return [
        "".join(part.data for part in each.childNodes) for each in node.getElementsByTagName(tag)
    ]


# Moodle


def clozes(path):
    """Each question's HTML and its numerical gaps."""
    questions = parse_file(path)["cloze"]
    texts = minidom.parse(path).getElementsByTagName("questiontext")
    return [
        (text_in(text, "text")[0], [gap for gap in question.gaps if gap.sub_type == "NUMERICAL"])
        for text, question in zip(texts, questions, strict=True)
    ]


def moodle_mark(gap, answer):
    """The first option whose absolute tolerance holds the answer gives the mark and feedback."""
    for option in gap.options:
        assert re.fullmatch(r"-?\d+(\.\d+)?:\d+(\.\d+)?", option.answer)
        value, tolerance = map(float, option.answer.split(":"))
        if abs(answer - value) <= tolerance + 1e-14:
            return option.score, option.feedback
    return 0, ""


# Canvas


def groups(path):
    """The items of each group, found through the manifest, every one of whose files must exist."""
    with ZipFile(path) as package:
        manifest = minidom.parseString(package.read("imsmanifest.xml"))
        files = [each.getAttribute("href") for each in manifest.getElementsByTagName("file")]
        assert sorted([*files, "imsmanifest.xml"]) == sorted(package.namelist())
        code = package.read(files[0])
    assert {each.decode() for each in re.findall(rb'FILEBASE%24/(.*?)"', code)} == set(files[2:])
    _, *sections = minidom.parseString(code).getElementsByTagName("section")
    assert all(text_in(each, "selection_number") == ["1"] for each in sections)
    return [each.getElementsByTagName("item") for each in sections]


def canvas_mark(item, answer):
    """The mark and the feedback, from each condition in turn until one says to stop."""
    tests = {
        "other": lambda _: True,
        "varequal": lambda node: answer == node.firstChild.data,
        "vargte": lambda node: answer >= float(node.firstChild.data),
        "varlte": lambda node: answer <= float(node.firstChild.data),
    }
    feedback = {
        each.getAttribute("ident"): Html(text_in(each, "mattext")[0]).words
        for each in item.getElementsByTagName("itemfeedback")
    }
    said = ""
    for rule in item.getElementsByTagName("respcondition"):
        parts = rule.getElementsByTagName("conditionvar")[0].getElementsByTagName("*")
        if all(tests[part.tagName](part) for part in parts):
            for shown in rule.getElementsByTagName("displayfeedback"):
                said += feedback[shown.getAttribute("linkrefid")]
            if rule.getAttribute("continue") == "No":
                return float(text_in(rule, "setvar")[0]), said
    return 0, said
