"""Save a run and its view as a `.linclass` file, and open one of any version."""

import zipfile
from pathlib import Path

from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.progress import CancelledError, Progress, unwatched
from linclass_gui.files.archive import ArchiveReader, write_archive
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.formats import version1, version2
from linclass_gui.files.formats.writer import VERSION, document_of
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run

SUFFIX = ".linclass"
READERS = {1: version1.read, 2: version2.read}


def is_saved_run(source: FilePath) -> bool:
    return Path(source).suffix.lower() == SUFFIX


def with_suffix(path: Path) -> Path:
    """The path ending in ".linclass". A name such as "rate 0.5" keeps its ".5"."""
    return path if is_saved_run(path) else Path(f"{path}{SUFFIX}")


def save_run(
    path: FilePath, run: Run, view: View | None = None, progress: Progress = unwatched
) -> None:
    save_experiment(path, Experiment.of(run), view or View.suited_to(run), progress)


def save_experiment(
    path: FilePath, experiment: Experiment, view: View, progress: Progress = unwatched
) -> None:
    write_archive(path, document_of(experiment, view), progress)


def read_run(path: FilePath, progress: Progress = unwatched) -> tuple[Run, View]:
    """Of a comparison, this is the run in focus."""
    experiment, view = read_experiment(path, progress)
    return experiment.run, view


def read_experiment(path: FilePath, progress: Progress = unwatched) -> tuple[Experiment, View]:
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            return _read(ArchiveReader(archive, progress))
    except (NeedsDownloadError, CancelledError):
        raise
    except LinclassError as error:
        raise LinclassError(f"Cannot open {path}. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise LinclassError(f"Cannot open {path}: {error.strerror}.") from None
    except Exception as error:  # zipfile, zlib, json and NumPy each have their own for damage.
        message = f"{path} is damaged, or is not a saved run ({error}). Try another copy."
        raise LinclassError(message) from error


def _read(reader: ArchiveReader) -> tuple[Experiment, View]:
    document = reader.document
    if document["format"] != "linclass":
        raise ValueError("it is of another format")
    if document["version"] > VERSION:
        raise LinclassError(
            f"It was saved by a newer linclass, in format {document['version']}; "
            f"this one reads up to format {VERSION}. Update linclass."
        )
    return READERS[document["version"]](reader)
