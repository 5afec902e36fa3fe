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


class ArchiveWriter:
    def __init__(self) -> None:
        self._members: dict[int, tuple[str, np.ndarray]] = {}

    def add(self, value: np.ndarray | np.generic) -> Any:
        """What stands for a NumPy value in the document. An array becomes a member, once."""
        if isinstance(value, np.generic):
            return value.item()
        return self._members.setdefault(id(value), (f"arrays/{len(self._members)}.npy", value))[0]

    def write(self, path: FilePath, document: dict[str, Any], progress: Progress) -> None:
        text, members = json.dumps(document, indent=1, allow_nan=False), self._members.values()
        size = sum(array.nbytes + 256 for _, array in members) + len(text)
        if size > MAX_UNPACKED or len(text) > MAX_DOCUMENT:
            raise LinclassError(
                "This run and its edits are too large to save. Reset it, then save."
            )
        # Compressing a large set would take many seconds and save little.
        packing = zipfile.ZIP_DEFLATED if size < 2**24 else zipfile.ZIP_STORED
        with writing(path) as file, zipfile.ZipFile(file, "w", packing) as archive:
            archive.writestr(DOCUMENT, text)
            for done, (name, array) in enumerate(members):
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

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._progress(len(self._arrays) / len(self._archive.filelist))
            with self._archive.open(name) as member:
                self._arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
                member.read()  # The checksum is compared at the end.
        return self._arrays[name]
