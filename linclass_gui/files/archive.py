"""A zip of one JSON document and the `.npy` arrays that it names. Nothing is ever unpickled."""

import json
import zipfile
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.data.limits import MAX_BYTES
from linclass_gui.files.atomic import FilePath, writing

DOCUMENT = "run.json"
MAX_UNPACKED = 2 * MAX_BYTES
MAX_DOCUMENT = 64 * 2**20


def write_archive(path: FilePath, document: dict[str, Any], progress: Progress) -> None:
    """Each array in `document` becomes a member, once, and its name stands in its place."""
    members: dict[int, tuple[str, np.ndarray]] = {}

    def name_of(array: np.ndarray) -> str:
        return members.setdefault(id(array), (f"arrays/{len(members)}.npy", array))[0]

    text = json.dumps(document, default=name_of, indent=1, allow_nan=False)
    size = sum(array.nbytes + 256 for _, array in members.values()) + len(text)
    if size > MAX_UNPACKED or len(text) > MAX_DOCUMENT:
        raise LinclassError("This run and its edits are too large to save. Reset it, then save.")
    # Compressing a large set would take many seconds and save little.
    packing = zipfile.ZIP_DEFLATED if size < 2**24 else zipfile.ZIP_STORED
    with writing(path) as file, zipfile.ZipFile(file, "w", packing) as archive:
        archive.writestr(DOCUMENT, text)
        for done, (name, array) in enumerate(members.values()):
            progress(done / len(members))
            with archive.open(name, "w") as member:
                np.save(member, array, allow_pickle=False)


class ArchiveReader:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._arrays: dict[str, np.ndarray] = {}
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED or archive.getinfo(DOCUMENT).file_size > MAX_DOCUMENT:
            raise LinclassError(f"It unpacks to more than the limit of {MAX_UNPACKED >> 20:,} MB.")
        self.document = json.loads(archive.read(DOCUMENT))

    def array(self, name: str, kinds: str, *shape: int | None) -> np.ndarray:
        """A member of one of NumPy's `kinds` and of this `shape`, in which None is any length."""
        if name not in self._arrays:
            self._progress(len(self._arrays) / len(self._archive.filelist))
            with self._archive.open(name) as member:
                self._arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                member.read()  # The checksum is compared at the end.
        array = self._arrays[name]
        lengths = zip(array.shape, shape, strict=True)
        if array.dtype.kind not in kinds or any(want not in (None, got) for got, want in lengths):
            raise ValueError(f"{name} has the wrong type or shape")
        return array
