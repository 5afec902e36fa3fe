"""A worked step as LaTeX. It needs the amsmath package."""

from linclass_gui.base.expressions import GREEK, number_as_latex, symbol_as_latex
from linclass_gui.explain.blocks import ClassTable, Explanation, Formula, Sum

_SYMBOLS = {
    "−": "-",
    "×": r"\times ",
    "÷": r"\div ",
    "≈": r"\approx ",
    "←": r"\leftarrow ",
    "≤": r"\le ",
    "′": "'",
    "≥": r"\ge ",
    "≠": r"\ne ",
    "·": r"\cdot ",
    "∂": r"\partial ",
    "∇": r"\nabla ",
    "√": r"\surd ",
    **{letter: symbol_as_latex(letter) for letter in [*GREEK, "ŷ"]},
} | {
    raised: f"{{}}{mark}{digit}"
    for mark, digits in (("_", "₀₁₂₃₄₅₆₇₈₉"), ("^", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    for digit, raised in enumerate(digits)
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
    parts, lines = [], list[str]()
    for block in [*explanation.blocks(), ""]:
        if isinstance(block, Formula | Sum):
            lines.append(f"  {_aligned(block)}")
            continue
        if lines:
            parts.append("\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}")
            lines = []
        parts.append(
            _table(explanation, block) if isinstance(block, ClassTable) else escaped(block)
        )
    return "\n\n".join(parts).strip() + "\n"


def escaped(text: str) -> str:
    """Plain text, written so that LaTeX prints it and obeys none of it."""
    return text.translate(_TEXT)


def inline(line: Formula | Sum) -> str:
    """A formula or a sum that stands within a paragraph."""
    return f"${_aligned(line).replace('&', '', 1)}$"


def _aligned(line: Formula | Sum) -> str:
    if isinstance(line, Formula):
        return f"{line.left.latex()} &{_SYMBOLS.get(line.sign, line.sign)} {line.right.latex()}"
    (left, _, working), (sign, result) = line.formula, line.result.split()
    ending = f"{_SYMBOLS.get(sign, sign)} {number_as_latex(result)}"
    return f"{left.latex()} &= {working.latex(line.digits)} {ending}"


def _table(explanation: Explanation, table: ClassTable) -> str:
    lines = [["", *(escaped(title) for title in table.header)]]
    for index, cells in zip(table.classes, table.rows, strict=True):
        name = escaped(explanation.data.class_names[index])
        lines.append([name, *(f"${number_as_latex(cell)}$" for cell in cells)])
    body = " \\\\\n".join("  " + " & ".join(line) for line in lines)
    return f"\\begin{{tabular}}{{l{'r' * len(table.header)}}}\n{body}\n\\end{{tabular}}"
