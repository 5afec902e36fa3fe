"""Pages as a whole LaTeX document, for plain pdflatex."""

import re
import unicodedata
from collections.abc import Iterable

from linclass_gui.base.expressions import GREEK
from linclass_gui.files.latex import escaped, inline
from linclass_gui.teaching.worksheets.parts import (
    MARGIN,
    WIDTH,
    Diagram,
    Grid,
    Heading,
    Label,
    Paragraph,
    Part,
    Place,
    PrintedPage,
    Shape,
    Stroke,
)

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\usepackage{lmodern,textcomp,amsmath,longtable,graphicx,tikz}
\usepackage[margin=MARGINmm]{geometry}
\pagestyle{empty}
\raggedright
\setlength{\parskip}{2mm}
\setlength{\tabcolsep}{0pt}
\setlength{\LTpre}{2mm}
\setlength{\LTpost}{2mm}
% \fit{width}{text} sets the text smaller if it is too wide.
\newsavebox{\fitted}
\newcommand{\fit}[2]{\sbox{\fitted}{\small #2}%
  \ifdim\wd\fitted>#1\resizebox{#1}{!}{\usebox{\fitted}}\else\usebox{\fitted}\fi}
\newcommand{\cell}[2]{\makebox[#1]{\fit{\dimexpr#1-2mm\relax}{#2}}}
""".replace("MARGIN", str(MARGIN))
_ANCHORS = {0: "west", 0.5: "center", 1: "east"}


def as_latex(pages: Iterable[PrintedPage]) -> str:
    body = "\n\n\\clearpage\n".join("\n\n".join(map(_part, page)) for page in pages)
    return f"{_PREAMBLE}{declarations(body)}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _text(text: str) -> str:
    """Escaped text, in which TeX will not join marks into dashes or quotes."""
    code = escaped(unicodedata.normalize("NFC", text)).replace("`", r"\textasciigrave{}")
    return re.sub(r"([-,'])(?=\1)", r"\1{}", code)


def _part(part: Part) -> str:
    if isinstance(part, Heading):
        return rf"{{\Large\bfseries {_text(part.text)}\par}}"
    if isinstance(part, Paragraph):
        lines = [_text(line) if isinstance(line, str) else inline(line) for line in part.lines]
        title = [rf"\textbf{{{_text(part.title)}}}"] if part.title else []
        text = "\\\\\n".join([*title, *lines])
        return f"\\begin{{minipage}}{{\\linewidth}}\\raggedright\n{text}\n\\end{{minipage}}"
    return _grid(part) if isinstance(part, Grid) else _diagram(part)


def _grid(grid: Grid) -> str:
    strut = rf"\rule[{1 - grid.row_height / 2:.2f}mm]{{0pt}}{{{grid.row_height - 0.15:.2f}mm}}"
    rows = []
    for row in grid.rows:
        cells = (
            rf"\cell{{{width - 0.2:.2f}mm}}{{{_text(text)}}}"
            for width, text in zip(grid.widths, row, strict=True)
        )
        rows.append(rf"{strut}{' & '.join(cells)} \\ \hline")
    start = rf"\begin{{longtable}}{{|{'c|' * len(grid.widths)}}} \hline"
    return "\n".join([start, rows[0], r"\endhead", *rows[1:], r"\end{longtable}"])


def _diagram(diagram: Diagram) -> str:
    return "\n".join(
        [
            r"\begin{tikzpicture}[x=1mm, y=1mm, inner sep=0pt]",
            rf"\useasboundingbox (0,0) rectangle ({WIDTH - 1},{diagram.height});",
            *map(_mark, diagram.marks),
            r"\end{tikzpicture}",
        ]
    )


def _mark(mark: Stroke | Shape | Label) -> str:
    if isinstance(mark, Label):
        style = f"anchor={_ANCHORS[mark.anchor]}{', rotate=90' if mark.is_upright else ''}"
        text = rf"\fit{{{mark.room}mm}}{{{_text(mark.text)}}}"
        return rf"\node[{style}] at {_place(mark.at)} {{{text}}};"
    red, green, blue = bytes.fromhex(mark.colour[1:])
    colour = f"color={{rgb,255:red,{red};green,{green};blue,{blue}}}"
    if isinstance(mark, Shape):
        return rf"\fill[{colour}] {' -- '.join(map(_place, mark.corners))} -- cycle;"
    style = f"{colour}, line width={mark.width}mm{', dashed' if mark.is_dashed else ''}"
    return rf"\draw[{style}] {_place(mark.start)} -- {_place(mark.end)};"


def _place(at: Place) -> str:
    return f"({at[0]:.2f},{at[1]:.2f})"


# Letters that pdflatex would otherwise stop at

_WESTERN = set(map(chr, range(0xA1, 0x180))) - set("ĦħĸĿŀŉŦŧſ") | set("‘’“”–—…€")
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
# Each letter's place in the AMS's Cyrillic font, which comes with every TeX.
_CYRILLIC = dict(
    zip(
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ",
        b"abvgde\x1b\x19zi\x1aklmnoprstufhcqxw\x7fy~\x0b\x18\x1f"
        b"ABVGDE\x13\x11ZI\x12KLMNOPRSTUFHCQXW_Y^\x03\x10\x17",
        strict=True,
    )
)


def declarations(text: str) -> str:
    """Preamble lines for the unusual letters of `text`. One with no font prints as its number."""
    return "".join(
        f"\\DeclareUnicodeCharacter{{{ord(letter):04X}}}"
        f"{{{_stand_in(letter) or f'{{[U+{ord(letter):04X}]}}'}}}\n"
        for letter in _foreign(text)
    )


def unprintable(text: str) -> list[str]:
    """The letters of `text` that pdflatex can show only by their numbers."""
    return [letter for letter in _foreign(text) if not _stand_in(letter)]


def _foreign(text: str) -> list[str]:
    return sorted(letter for letter in set(text) - _WESTERN if not letter.isascii())


def _stand_in(letter: str) -> str | None:
    """The letter itself from another font or, failing that, the letter without its accents."""
    for form in (letter, unicodedata.normalize("NFD", letter)[0]):
        if form in GREEK:
            return rf"\ensuremath{{\{GREEK[form]}}}"
        if form in _CYRILLIC:
            return rf"{{\font\cyrillic=wncyr10 \cyrillic\char{_CYRILLIC[form]}}}"
        if form in _LIKE_LATIN or (form.isascii() and form.isalpha()):
            return _LIKE_LATIN.get(form, form)
    return None
