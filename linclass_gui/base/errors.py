"""The errors that linclass reports to its users."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


class LinclassError(ValueError):
    """Bad input or a failed run. The message names the cause and the remedy."""


class DivergedError(LinclassError):
    """The numbers ran away during `step`, so `step - 1` is the last one that can be shown."""

    def __init__(self, step: int) -> None:
        super().__init__(
            f"Training diverged at step {step:,}: each update overshot by more than the last. "
            "Lower the learning rate, or standardise the features."
        )
        self.step = step


class EncodingError(LinclassError):
    """Naming the text's encoding might help."""


class UnknownLabelError(LinclassError):
    """The user must say which column is the label."""


class NoLabelsError(LinclassError):
    """A table lacks the label, so its rows can be predicted but not scored."""


class NeedsDownloadError(LinclassError):
    """The user has not yet agreed to download the set `name`."""

    def __init__(self, name: str) -> None:
        super().__init__(f"This needs {name}. Download it first with: linclass inspect {name}")
        self.name = name


@contextmanager
def about(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name the file in any error that reading it causes."""
    try:
        yield
    except LinclassError as error:
        error.args = (f"{os.fspath(path)}: {error}",)
        raise
    except OSError as error:
        raise LinclassError(f"Cannot read {os.fspath(path)}: {error.strerror or error}.") from None
