"""The `linclass` command."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from linclass_gui.base.errors import DivergedError, LinclassError
from linclass_gui.cli.arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, or 1 when training diverges, or 2 for bad input."""
    # A program that Windows starts without a terminal has no streams.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A Windows pipe could not take "−" or "₁" otherwise.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            arguments = parse(sys.argv[1:] if argv is None else list(argv))
            arguments.perform(arguments)
        finally:
            sys.stdout.flush()
    except LinclassError as error:
        _complain(str(error))
        return 1 if isinstance(error, DivergedError) else 2
    except OSError as error:
        _silence(sys.stdout)
        if _is_closed_pipe(error):  # The reader, such as `head`, has seen enough.
            return 0
        _complain(f"Cannot write {error.filename or 'the output'}: {error.strerror or error}.")
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or on_windows


def _complain(message: str) -> None:
    try:
        print(f"linclass: {message}", file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Discard what is left to write, which Python would retry as it exits, and fail loudly."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())
