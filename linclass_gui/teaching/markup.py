"""The formulas and pictures within a lesson's Markdown. Qt sets the rest of it."""

import re
import textwrap
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple
from urllib.parse import unquote

from linclass_gui.base.errors import LinclassError
from linclass_gui.teaching.live_numbers import State, with_numbers

LONGEST_TEXT, LONGEST_FORMULA = 20_000, 400  # characters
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
# What double quotes in TOML make of \beta, \frac, \rho, \theta, \times, \text, \nabla and \neq
_SWALLOWED = re.compile(r"[\x08\x0c\r]|\t(?:heta|imes|ext|anh|au\b|o\b|op\b)|\n(?:abla|eq\b|u\b)")
_ENVIRONMENTS = r"[pbBvV]?matrix|smallmatrix|array|cases|align\*?|aligned|split"


class Piece(NamedTuple):
    kind: Literal["text", "code", "formula", "display", "picture"]
    content: str  # Markdown, LaTeX, or a picture's path
    source: str  # as it was written


def pieces_of(text: str) -> Iterator[Piece]:
    """An indent that the whole text has is the file's layout, and not Markdown's mark of code."""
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
    """At a size of 100, with the baseline at y = 0. Any thread may call."""
    import ziamath  # It takes a while to load.

    ziamath.config.svg2 = False  # Qt would drop the glyphs.
    if r"\frac" in latex:  # Rows have no gap of their own, so a tall blank goes into each.
        latex = latex.replace("\\\\", r"\\ \vphantom{\frac{\frac{1}{1}}{1}}")
    return ziamath.Latex(latex, size=100, color=colour, inline=inline).svg().encode()


def check_formula(latex: str) -> None:
    """The typesetter passes over many slips in silence, so some are looked for here."""
    from latex2mathml.converter import convert

    if len(latex) > LONGEST_FORMULA:
        raise LinclassError(f"The formula “{latex[:30]}…” is over {LONGEST_FORMULA} characters.")
    bare, fault = re.sub(r"\\.", "", latex), ""
    try:
        if bare.count("{") != bare.count("}"):
            fault = ": its braces do not pair up"
        elif unknown := re.search(rf"\\begin\{{(?!(?:{_ENVIRONMENTS})\}})([^}}]*)", latex):
            fault = f": there is no environment {unknown[1]}"
        elif unknown := re.search(r">(\\[A-Za-z]+)<", convert(latex)):
            fault = f": there is no command {unknown[1]}"
        else:
            formula_as_svg(latex)
            return
    except Exception:  # Bad LaTeX can raise anything there.
        pass
    raise LinclassError(f"The formula “{latex}” cannot be typeset{fault}.")


def check_quoting(text: str) -> None:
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
