"""A lesson's Markdown and LaTeX as plain text, which a screen reader can say."""

import re
import unicodedata
from functools import lru_cache
from xml.etree import ElementTree

from linclass_gui.base.errors import LinclassError
from linclass_gui.teaching.markup import Piece, formula_as_mathml, pieces_of

_LINK = re.compile(r"!?\[([^\]]*)\]\([^)]*\)")
_EMPHASIS = re.compile(r"\*+|`+")
_FORMS = {
    "mfrac": "{} ÷ {}",
    "msup": "{}^{}",
    "msub": "{} {} ",
    "msubsup": "{} {}^{}",
}


def spoken(markdown: str) -> str:
    return "".join(map(_said, pieces_of(markdown)))


def _said(piece: Piece) -> str:
    if piece.kind in ("formula", "display"):
        return _formula(piece.content)
    return _EMPHASIS.sub("", _LINK.sub(r"\1", piece.source))


@lru_cache(maxsize=512)
def _formula(latex: str) -> str:
    try:
        text = _element(formula_as_mathml(latex))
    except LinclassError:
        return latex
    return " ".join(unicodedata.normalize("NFKC", text).split())  # with plain letters for italics


def _element(element: ElementTree.Element) -> str:
    tag, parts = element.tag.rpartition("}")[2], list(map(_element, element))
    if tag in _FORMS and len(parts) == _FORMS[tag].count("{}"):
        return _FORMS[tag].format(*map(_bracketed, parts))
    text = (element.text or "") + "".join(parts)
    if tag == "msqrt":
        return f"√{_bracketed(text)}"
    return (
        f" {text} " if tag in ("mo", "mtd", "mtext", "mspace") and text not in set("(),") else text
    )


def _bracketed(text: str) -> str:
    return f"({text.strip()})" if " " in text.strip() else text.strip()
