"""Check the structure of a .mat file, because some damage makes SciPy's reader crash Python.

After a 128-byte header the file is a series of elements, each a type, a size and its bytes.
A variable is an element that holds others: its flags, shape and name, and then its values.
"""

import struct
import zlib
from collections.abc import Iterator

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.limits import MAX_BYTES, check_bytes

_VARIABLE, _COMPRESSED = 14, 15  # types of element
_VALUES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # the types for numbers and letters
_CELLS, _TEXT, _SPARSE, _LAST_NUMERIC = 1, 4, 5, 15  # kinds of variable
_IS_COMPLEX = 0x800


def check_variables(content: bytes, names: list[str]) -> None:
    """Refuse a file unless the named variables are soundly built matrices, texts or cells."""
    if b"\0" in content[:4]:  # The oldest files have no elements, and are read safely.
        return
    order = "<" if content[126:128] == b"IM" else ">"
    try:
        for kind, body in _elements(memoryview(content)[128:], order):
            if kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, MAX_BYTES + 1)
                check_bytes(len(unpacked))
                _, body = next(_elements(memoryview(unpacked), order))
            parts = list(_elements(body, order))
            name = bytes(parts[2][1]).decode("latin-1")
            if name in names and not _is_sound(parts, order):
                raise LinclassError(f"Its “{name}” is damaged, or is no matrix of numbers or text.")
    except (struct.error, zlib.error, IndexError, StopIteration, RecursionError):
        raise LinclassError("It is not a .mat file that can be read: it is damaged.") from None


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


def _is_sound(parts: list[tuple[int, memoryview]], order: str) -> bool:
    """Whether a variable has the number and types of elements that its flags promise."""
    flags, _ = struct.unpack(f"{order}II", parts[0][1])
    kind, values = flags & 0xFF, parts[3:]
    if len(parts[1][1]) < 8:  # A shape has at least two sizes.
        return False
    if kind == _CELLS:
        sizes = struct.unpack(f"{order}II", parts[1][1])
        return len(values) == sizes[0] * sizes[1] and all(
            each == _VARIABLE and _is_sound(list(_elements(body, order)), order)
            for each, body in values
        )
    expected = (3 if kind == _SPARSE else 1) + bool(flags & _IS_COMPLEX)
    is_plain = _TEXT <= kind <= _LAST_NUMERIC
    return is_plain and len(values) == expected and all(each in _VALUES for each, _ in values)
