"""A worked step as LaTeX. It needs the amsmath package."""

import re
import unicodedata

from linclass_gui.learning.explanation import Explanation, Sum, Table

_SYMBOLS = {
    "−": "-",
    "×": r"\times ",
    "÷": r"\div ",
    "≈": r"\approx ",
    "←": r"\leftarrow ",
    "≤": r"\le ",
    "′": "'",
    "Δ": r"\Delta ",
}
_RESERVED = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
}
_TEXT = str.maketrans(
    _RESERVED | {symbol: f"${code.strip()}$" for symbol, code in _SYMBOLS.items()}
)


def as_latex(explanation: Explanation) -> str:
    parts, sums = [], list[str]()
    for block in [*explanation.blocks(), ""]:
        if isinstance(block, Sum):
            sums.append(f"  {_maths(block.name)} &= {_maths(block.working)} {_maths(block.result)}")
            continue
        if sums:
            parts.append("\\begin{align*}\n" + " \\\\\n".join(sums) + "\n\\end{align*}")
            sums = []
        parts.append(
            _table(explanation, block) if isinstance(block, Table) else block.translate(_TEXT)
        )
    return "\n\n".join(parts).strip() + "\n"


def _maths(text: str) -> str:
    text = re.sub(r"[a-z]{2,}", r"\\text{\g<0>}", text)
    text = re.sub(r"(?<=[×÷] )−[\d.]+(e−?\d+)?", r"(\g<0>)", text)
    text = re.sub(r"(?<=\d)e(−?\d+)", r" \\cdot 10^{\1}", text)
    text = re.sub("[₀-₉]+", lambda digits: f"_{{{unicodedata.normalize('NFKC', digits[0])}}}", text)
    return text.translate(str.maketrans(_SYMBOLS))


def _table(explanation: Explanation, table: Table) -> str:
    lines = [["", *(title.translate(_TEXT) for title in table.header)]]
    for index, cells in zip(table.classes, table.rows, strict=True):
        name = explanation.data.class_names[index].translate(_TEXT)
        lines.append([name, *(f"${_maths(cell)}$" for cell in cells)])
    body = " \\\\\n".join("  " + " & ".join(line) for line in lines)
    return f"\\begin{{tabular}}{{l{'r' * len(table.header)}}}\n{body}\n\\end{{tabular}}"
