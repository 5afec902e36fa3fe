"""Read a MATLAB .mat file that holds the features as X and the labels as y."""

import io
import math
import re
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.limits import MAX_BYTES, check_bytes, check_size
from linclass_gui.data.names import quoted
from linclass_gui.data.tables.table import RawColumn, RawTable, table_from_arrays

_SAVE_AGAIN = "Save it again with: save('-v7', 'data.mat', 'X', 'y')"


def is_matlab(content: bytes, name: str) -> bool:
    """Whether a file is MATLAB's or Octave's. The oldest kind is known only by its name."""
    if content.startswith(b"MATLAB") and b"MAT-file" in content[:30]:
        return True
    if content.startswith(b"# Created by Octave") and b"# type:" in content[:500]:
        return True
    return name.lower().endswith(".mat") and b"\0" in content[:20]


def read_matlab(content: bytes, name: str, is_second_table: bool = False) -> RawTable:
    """The table in a .mat file, with any Xval and Xtest. In a second table, X alone will do."""
    if content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise LinclassError(f"It is a version 7.3 .mat file, which cannot be read. {_SAVE_AGAIN}")
    if content.startswith((b"# Created", b"Octave-")):
        raise LinclassError(f"It is in Octave's own format, which cannot be read. {_SAVE_AGAIN}")
    # The oldest files have no compression or nesting, so they are safe to read whole.
    is_oldest = b"\0" in content[:4]
    variables = _load(content) if is_oldest else _variables(content)
    pairs = {"training": _names_of_X_and_y(list(variables), not is_second_table)}
    if not is_second_table:
        pairs |= _held_out_pairs(list(variables), pairs["training"][0])
    wanted = [variable for pair in pairs.values() for variable in pair]
    others = [variable for variable in variables if variable not in wanted]
    if not is_oldest:
        for variable in wanted:
            _check_variable(variable, variables[variable], _byte_order(content))
        variables = _load(content, wanted)
    notes = [f"Read {quoted(wanted)}, and left out {quoted(others)}."] if others else []
    Xs, ys, each_notes = zip(*(_points(variables, *pair) for pair in pairs.values()), strict=True)
    if len({(X.shape[1], y is None or y.dtype) for X, y in zip(Xs, ys, strict=True)}) > 1:
        raise LinclassError(f"{quoted(wanted)} must have the same features, and one kind of label.")
    sizes = [len(X) for X in Xs]
    check_size(sum(sizes), Xs[0].shape[1])
    y = None if ys[0] is None else np.concatenate(ys)
    table = table_from_arrays(
        name, np.concatenate(Xs, dtype=float), y, [*chain(*each_notes), *notes]
    )
    sets = RawColumn("set", pd.Series(np.repeat(list(pairs), sizes), dtype="category"))
    return replace(table, columns=(*table.columns, sets)) if len(pairs) > 1 else table


def _points(
    variables: dict[str, Any], of_X: str, of_y: str = ""
) -> tuple[np.ndarray, np.ndarray | None, list[str]]:
    """X with a row for each point, any labels, and notes."""
    X = _dense(variables.get(of_X))
    if X.ndim != 2 or X.dtype.kind not in "biuf" or not X.size:
        raise LinclassError(f"“{of_X}” must be a matrix of real numbers, a row for each point.")
    if not of_y:
        return X, None, []
    y, notes = _labels(_dense(variables.get(of_y)), of_y, X.shape)
    if len(y) == len(X):
        return X, y, notes
    return X.T, y, [*notes, f"“{of_X}” has a column for each label, so its columns are the rows."]


def _held_out_pairs(variables: list[str], trained_on: str) -> dict[str, list[str]]:
    """Pairs of names such as Xval and yval, or X_test and y_test, by the name of their set."""
    endings = {"validation": "val|valid|validation|cv|dev", "test": "test"}
    if re.search("|".join(endings.values()), trained_on, re.IGNORECASE):
        return {}
    return {
        name: [of_X, of_y]
        for name, ending in endings.items()
        for of_X in variables
        if re.fullmatch(f"x_?({ending})", of_X, re.IGNORECASE)
        for of_y in variables
        if of_y.lower() == f"y{of_X[1:].lower()}"
    }


def _load(content: bytes, names: list[str] | None = None) -> dict[str, Any]:
    from scipy.io import loadmat  # SciPy takes a while to load.

    try:
        with warnings.catch_warnings(action="ignore"):
            return loadmat(io.BytesIO(content), variable_names=names)
    except Exception as error:  # SciPy, zlib and NumPy each have their own for damage.
        raise LinclassError(f"It is not a .mat file that can be read ({error}).") from None


def _names_of_X_and_y(variables: list[str], needs_labels: bool) -> list[str]:
    """The names X and y, or else a pair such as Xtrain and ytrain."""
    of_X = [variable for variable in variables if variable[:1] in ("X", "x")]
    of_X.sort(key=lambda name: (len(name) > 1, "train" not in name.lower(), name))
    for name in of_X:
        for partner in (f"y{name[1:]}", f"Y{name[1:]}"):
            if partner in variables:
                return [name, partner]
    if of_X and not needs_labels:
        return of_X[:1]
    raise LinclassError(
        "A .mat file needs its features as “X” and its labels as “y”. "
        f"This one holds {quoted(variables) or 'nothing'}."
    )


def _dense(variable: Any) -> np.ndarray:
    if not hasattr(variable, "toarray"):
        return np.asarray(variable)
    check_bytes(8 * math.prod(variable.shape))
    try:
        variable.check_format()  # Damaged indices would be followed out of the array.
    except AttributeError:  # The oldest files give a form that is checked as it is made.
        pass
    except ValueError as error:
        raise LinclassError(f"Its sparse matrix is damaged ({error}).") from None
    return variable.toarray()


def _labels(y: np.ndarray, name: str, shape: tuple[int, ...]) -> tuple[np.ndarray, list[str]]:
    """One label for each point of an X of this `shape`, from a row, a column or one-hot rows."""
    notes = []
    if y.dtype == object and all(np.size(cell) == 1 for cell in y.flat):  # a cell array
        y = np.array([str(np.ravel(cell)[0]) for cell in y.flat])
    if y.dtype.kind not in "biufU":
        raise LinclassError(f"“{name}” must hold numbers or text, one for each row.")
    if y.ndim == 2 and min(y.shape) > 1 and y.dtype.kind != "U" and np.isin(y, (0, 1)).all():
        for one_hot in (y, y.T):
            if len(one_hot) in shape and (one_hot.sum(axis=1) == 1).all():
                y = one_hot.argmax(axis=1) + 1
                notes.append(f"“{name}” is one-hot, so its classes are numbered from 1.")
                break
    if y.size != max(y.shape, default=0) or y.size not in shape:
        sizes = ["×".join(map(str, each)) for each in (shape, y.shape)]
        raise LinclassError(
            f"Its features are {sizes[0]}, but “{name}” is {sizes[1]}. Each row needs a label."
        )
    return y.ravel().astype(object if y.dtype.kind == "U" else float), notes


# Some damage makes SciPy's reader crash Python, so the file's structure is checked first.
# After a 128-byte header it is a series of elements, each a type, a size and its bytes.
# A variable is an element that holds others: its flags, shape and name, and then its values.

Elements = list[tuple[int, memoryview]]

_VARIABLE, _COMPRESSED = 14, 15  # types of element
_VALUES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # the types for numbers and letters
_CELLS, _TEXT, _SPARSE, _LAST_NUMERIC, _OBJECT = 1, 4, 5, 15, 17  # kinds of variable
_IS_COMPLEX = 0x800


_DAMAGE = (struct.error, zlib.error, IndexError, StopIteration, RecursionError)


def _byte_order(content: bytes) -> str:
    return "<" if content[126:128] == b"IM" else ">"


def _variables(content: bytes) -> dict[str, Elements]:
    """The elements of each variable, by its name."""
    variables, order, size = dict[str, Elements](), _byte_order(content), 0
    try:
        for kind, body in _elements(memoryview(content)[128:], order):
            if kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, MAX_BYTES + 1)
                check_bytes(size := size + len(unpacked))
                _, body = next(_elements(memoryview(unpacked), order))
            parts = list(_elements(body, order))
            # An object, such as a string or a table, has no shape before its name.
            is_object = struct.unpack_from(f"{order}I", parts[0][1])[0] & 0xFF == _OBJECT
            name = bytes(parts[1 if is_object else 2][1]).decode("latin-1")
            if name in variables:
                raise IndexError
            variables[name] = parts
    except _DAMAGE:
        raise LinclassError("It is not a .mat file that can be read: it is damaged.") from None
    return {name: parts for name, parts in variables.items() if name}


def _check_variable(name: str, parts: Elements, order: str) -> None:
    with suppress(*_DAMAGE):
        if _is_sound(parts, order):
            return
    raise LinclassError(
        f"Its “{name}” is damaged, or is no matrix of numbers or text. Convert a table with "
        "table2array, and strings or categories with cellstr."
    )


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and bytes of each element in `data`."""
    place = 0
    while place < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, place)
        if kind >> 16:  # A small element packs its size beside its type.
            yield kind & 0xFFFF, data[place + 4 : place + 4 + (kind >> 16)]
            place += 8
            continue
        if place + 8 + size > len(data):
            raise IndexError
        yield kind, data[place + 8 : place + 8 + size]
        place += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _is_sound(parts: Elements, order: str) -> bool:
    """Whether a variable has the number and types of elements that its flags promise."""
    flags, _ = struct.unpack(f"{order}II", parts[0][1])
    kind, values = flags & 0xFF, parts[3:]
    if kind == _OBJECT or len(parts[1][1]) < 8:  # A shape has at least two sizes.
        return False
    check_bytes(8 * abs(math.prod(struct.unpack(f"{order}{len(parts[1][1]) // 4}i", parts[1][1]))))
    if kind == _CELLS:
        sizes = struct.unpack(f"{order}II", parts[1][1])
        return len(values) == sizes[0] * sizes[1] and all(
            each == _VARIABLE and _is_sound(list(_elements(body, order)), order)
            for each, body in values
        )
    expected = (3 if kind == _SPARSE else 1) + bool(flags & _IS_COMPLEX)
    is_plain = _TEXT <= kind <= _LAST_NUMERIC
    return is_plain and len(values) == expected and all(each in _VALUES for each, _ in values)
