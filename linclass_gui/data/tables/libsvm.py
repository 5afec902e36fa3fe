"""The LIBSVM or SVMlight format: on each line a label, then index:value for each non-zero."""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.data.limits import MAX_FEATURES, check_size
from linclass_gui.data.tables.frames import table_from_arrays
from linclass_gui.data.tables.table import Table

_FILLED_LINE = re.compile(r"^[ \t]*+([^#\n]+)", re.M)
_LINE_START = re.compile(r"[-+\d.,eE]+(?:\s+(?:qid|\d+):[-+\w.]+(?:\s|$)|\s*$)")


def is_libsvm(text: str) -> bool:
    """Whether the first lines are each a label, and some go on with index:value."""
    lines = [found[1] for found in islice(_FILLED_LINE.finditer(text), 50)]
    paired = [line.split()[1:9] for line in lines if ":" in line]
    return (
        bool(paired)
        and all(map(_LINE_START.match, lines[:3]))
        and all(pair.count(":") == 1 for pair in paired[0])
    )


def read_libsvm(text: str, name: str, progress: Progress) -> Table:
    check_size(rows=text.count("\n") - 100)
    labels, indices, values = array("d"), array("q"), array("d")
    line_numbers, lengths = array("q"), array("q")
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if number % 1000 == 0:
            progress(number / len(lines))
        if words := line.partition("#")[0].split():
            label, line_indices, line_values = _parse_line(words, number)
            labels.append(label)
            indices.extend(line_indices)
            values.extend(line_values)
            line_numbers.append(number)
            lengths.append(len(line_indices))
    if not indices:
        raise LinclassError("It begins as LIBSVM, but no line has an index:value pair.")

    columns = np.array(indices)
    first = min(1, int(columns.min()))  # Indices count from 1, unless the file uses 0.
    width = int(columns.max()) + 1 - first
    check_size(len(labels), width)
    X = np.zeros((len(labels), width), order="F")
    X[np.repeat(np.arange(len(labels)), lengths), columns - first] = values
    notes = [f"It is LIBSVM, with indices from {first}. A value that a line omits is 0."]
    if "qid:" in text:
        notes.append("Left out “qid”: it numbers the queries.")
    table = table_from_arrays(name, X, np.array(labels), notes, first)
    return replace(table, lines=np.array(line_numbers), line_word="line", is_sparse=True)


def _parse_line(words: list[str], number: int) -> tuple[float, list[int], list[float]]:
    """The label, indices and values on one line."""
    if "," in words[0]:
        raise LinclassError(f"Line {number:,} has several labels, {words[0]}. A row can have one.")
    indices: list[int] = []
    values: list[float] = []
    word = words[0]
    try:
        label = float(word)
        for word in words[1:]:
            index, _, value = word.partition(":")
            if index != "qid":
                indices.append(int(index))
                values.append(float(value))
    except ValueError:
        raise LinclassError(
            f"Line {number:,} has “{word[:40]}”. In LIBSVM a line is a number for the label, "
            "and then pairs such as 3:0.5."
        ) from None
    if indices and (min(indices) < 0 or len(set(indices)) < len(indices)):
        raise LinclassError(f"Line {number:,} has a negative index, or the same index twice.")
    if indices and max(indices) > MAX_FEATURES:
        raise LinclassError(
            f"Line {number:,} has the index {max(indices):,}; the limit is {MAX_FEATURES:,} "
            "features."
        )
    return label, indices, values
