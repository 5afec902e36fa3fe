"""The formulas and pictures within a lesson's Markdown. Qt sets the rest of it."""

import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from threading import Lock
from typing import Literal, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from linclass_gui.base.errors import LinclassError
from linclass_gui.teaching.live_numbers import PLACEHOLDER, State, with_numbers

LONGEST_TEXT, LONGEST_FORMULA = 20_000, 400  # characters
MOST_FORMULAS = 100  # in a page, with its question
DEEPEST_NESTING = 8  # groups within groups
MOST_SYMBOLS = 5_000  # in a page's formulas, as `_typesetting_work` counts them
PICTURE_FORMATS = ("PNG", "JPEG", "GIF")
MOST_PIXELS = 16_000_000

# As in Pandoc, "$5 or $6" is no formula: a closing $ follows no space and comes before no digit.
_SPECIAL = re.compile(
    r"""
      \\\[(?P<display2>.{1,2000}?)\\\]
    | \\\((?P<formula2>.{1,2000}?)\\\)
    | (?P<code>
          \\.
        | ^[ ]{0,9}(?P<fence>```|~~~).*?(?:^[ ]{0,9}(?P=fence)|\Z)
        | (?P<ticks>`{1,3}+)[^`]{1,2000}(?P=ticks)
      )
    | \$\$(?P<display>.{1,2000}?)\$\$
    | \$(?P<formula>(?!\s)(?:\\.|[^$\\]){1,2000}(?<!\s))\$(?!\d)
    | !\[(?:[^\[\]]|\[[^\[\]]{0,99}\]){0,500}\]
      \([ ]{0,9}<?(?P<picture>(?:[^()<>"]|\([^()]{0,99}\)){1,300}?)>?[ ]{0,9}(?:"[^"]{0,500}")?\)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# What Markdown or a formula would act on: anywhere, and at the start of a paragraph
_OBEYED = re.compile(r"[\\`*_$<&~#\]]|!(?=\[)|^[-+>]")
_LIST_NUMBER = re.compile(r"^(\d+|\{\w+\})([.)])(?= |$)")
# What double quotes in TOML make of \beta, \frac, \rho, \theta, \times, \text, \nabla and \neq
_SWALLOWED = re.compile(r"[\x08\x0c\r]|\t(?:heta|imes|ext|anh|au\b|o\b|op\b)|\n(?:abla|eq\b|u\b)")
_ENVIRONMENTS = r"[pbBvV]?matrix|smallmatrix|array|cases|align\*?|aligned|split"
# The MathML elements whose contents the typesetter sets twice: to measure them, and for real
_GROUPS = {"mrow", "mstyle", "mtd", "mpadded", "mphantom", "menclose"}
_ONE_AT_A_TIME = Lock()  # Two threads that read the typesetter's font at once garble its letters.


class Piece(NamedTuple):
    kind: Literal["text", "code", "formula", "display", "picture"]
    content: str  # Markdown, LaTeX, or a picture's path
    source: str  # as it was written


def pieces_of(text: str) -> Iterator[Piece]:
    """Split Markdown into plain text, code, formulas and pictures. A common indent is removed."""
    text, done = textwrap.dedent(text).strip(), 0
    for found in _SPECIAL.finditer(text):
        yield Piece("text", text[done : found.start()], text[done : found.start()])
        done = found.end()
        for kind in ("code", "display", "formula", "picture"):
            if content := found[kind] or found.groupdict().get(f"{kind}2"):
                yield Piece(kind, content.strip(), found[0])
    yield Piece("text", text[done:], text[done:])


def filled(text: str, state: State) -> str:
    """The Markdown with its live numbers. Braces within a formula or code are left alone."""
    return "".join(
        with_numbers(piece.source, state) if piece.kind == "text" else piece.source
        for piece in pieces_of(text)
    )


def as_markdown(text: str) -> str:
    """Markdown that shows plain `text` as it is, and keeps its live numbers."""
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip()))
    return "\n\n".join(_LIST_NUMBER.sub(r"\1\\\2", _escaped(each)) for each in paragraphs)


def _escaped(paragraph: str) -> str:
    live_or_obeyed = f"{PLACEHOLDER.pattern}|{_OBEYED.pattern}"
    return re.sub(
        live_or_obeyed, lambda found: found[0] if found[1] else f"\\{found[0]}", paragraph
    )


def picture_path(name: str, folder: Path) -> Path:
    """The file of a picture, which must lie in the lesson's `folder` even after following links."""
    name, folder = unquote(name), folder.resolve()
    is_elsewhere = PureWindowsPath(name).anchor or re.match(r"\w+:", name)
    if is_elsewhere or not (path := (folder / name).resolve()).is_relative_to(folder):
        raise LinclassError(f"The picture “{name}” must be a file in the lesson's own folder.")
    if not path.is_file():
        raise LinclassError(f"There is no picture “{name}” in the lesson's folder.")
    return path


def check_picture(path: Path) -> None:
    from PIL import Image  # It takes a while to load.

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=PICTURE_FORMATS) as image,
        ):
            if image.width * image.height <= MOST_PIXELS:
                image.load()
                return
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError):
        raise LinclassError(f"“{path.name}” is damaged, or is not a PNG, JPEG or GIF.") from None
    raise LinclassError(f"“{path.name}” has more than the limit of {MOST_PIXELS:,} pixels.")


@lru_cache(maxsize=512)
def formula_as_svg(latex: str, colour: str = "black", inline: bool = True) -> bytes:
    """The formula at a size of 100, with its baseline at y = 0. Any thread may call.

    Raises a LinclassError at once for a formula that is beyond the limits.
    """
    import ziamath  # It takes a while to load.

    ziamath.config.svg2 = False  # Qt would drop the glyphs.
    with _ONE_AT_A_TIME, _typesetting(latex):
        _check_work(_typesetting_work(latex))
        return ziamath.Latex(_spaced(latex), size=100, color=colour, inline=inline).svg().encode()


def _spaced(latex: str) -> str:
    """Rows of fractions have no gap of their own, so a tall blank goes into each."""
    if r"\frac" not in latex:
        return latex
    return latex.replace("\\\\", r"\\ \vphantom{\frac{\frac{1}{1}}{1}}")


@contextmanager
def _typesetting(latex: str) -> Iterator[None]:
    """Name the formula in any error. Bad LaTeX can make the typesetter raise anything."""
    try:
        yield
    except Exception as error:
        reason = f" {error}" if isinstance(error, LinclassError) else ""
        shown = latex if len(latex) <= 60 else f"{latex[:60]}…"
        raise LinclassError(f"The formula “{shown}” cannot be typeset.{reason}") from None


def _typesetting_work(latex: str) -> int:
    """A formula's symbols, each counted double for every group that it lies in.

    The typesetter's time grows in the same way, so deep nesting would never finish.
    """
    from ziamath.tex import tex2mml

    def work(element: ElementTree.Element, depth: int) -> int:
        if depth > DEEPEST_NESTING:
            raise LinclassError(f"It nests groups more than {DEEPEST_NESTING} deep.")
        is_group = element.tag.rpartition("}")[2] in _GROUPS
        return sum(work(child, depth + is_group) for child in element) or 2**depth

    if len(latex) > LONGEST_FORMULA:
        raise LinclassError(f"It is over {LONGEST_FORMULA} characters.")
    if re.search(r"\\(newcommand|newenvironment|def)(?![A-Za-z])", latex):
        raise LinclassError("A formula cannot define commands, as those can grow without limit.")
    whole_formula = ElementTree.fromstring(tex2mml(_spaced(latex)))[0]
    return sum(work(element, 0) for element in whole_formula)


def formula_as_mathml(latex: str) -> ElementTree.Element:
    """The formula's tree. Raises a LinclassError for one that is beyond the limits."""
    from ziamath.tex import tex2mml

    with _typesetting(latex):
        _check_work(_typesetting_work(latex))
        return ElementTree.fromstring(tex2mml(latex))


def _check_work(work: int) -> None:
    if work > MOST_SYMBOLS:
        raise LinclassError(
            f"A page's formulas may hold {MOST_SYMBOLS:,} symbols, and each level of nesting "
            f"doubles a symbol's count. Here they come to {work:,}."
        )


def check_formula(latex: str) -> None:
    """Typeset a formula, and look for the mistakes that the typesetter passes over in silence."""
    from latex2mathml.converter import convert

    with _typesetting(latex):
        bare = re.sub(r"\\.", "", latex)
        if bare.count("{") != bare.count("}"):
            raise LinclassError("Its braces do not pair up.")
        if unknown := re.search(rf"\\begin\{{(?!(?:{_ENVIRONMENTS})\}})([^}}]*)", latex):
            raise LinclassError(f"There is no environment {unknown[1]}.")
    formula_as_svg(latex)
    with _typesetting(latex):
        if unknown := re.search(r">(\\[A-Za-z]+)<", convert(latex)):
            raise LinclassError(f"There is no command {unknown[1]}.")


def check_page(pieces: list[Piece]) -> None:
    """Refuse a page whose formulas are together too many or too large, before any is typeset."""
    formulas = [piece.content for piece in pieces if piece.kind in ("formula", "display")]
    if len(formulas) > MOST_FORMULAS:
        raise LinclassError(
            f"A page may have {MOST_FORMULAS} formulas, and this one has {len(formulas):,}."
        )
    work = 0
    for latex in formulas:
        with suppress(LinclassError), _typesetting(latex):  # `check_formula` names its own fault.
            work += _typesetting_work(latex)
    _check_work(work)


def check_quoting(text: str) -> None:
    """Refuse a text that is too long, or whose backslashes TOML has turned into other things."""
    if len(text) > LONGEST_TEXT:
        raise LinclassError(f"It is over {LONGEST_TEXT:,} characters. Spread it over more pages.")
    if "$" in text and _SWALLOWED.search(text):
        raise LinclassError(
            "Double quotes have swallowed a formula's backslash. Put the text in single quotes."
        )


def check_piece(piece: Piece, folder: Path) -> None:
    """Raise a LinclassError for a formula or a picture that cannot be shown."""
    if piece.kind == "picture":
        check_picture(picture_path(piece.content, folder))
    elif piece.kind in ("formula", "display"):
        check_formula(piece.content)
    elif piece.kind == "text" and "![" in piece.content:
        raise LinclassError("Write a picture as ![what it shows](name.png).")
