"""The `linclass` command."""

import os
import sys
from collections.abc import Sequence

from linclass_gui.cli.arguments import parse
from linclass_gui.cli.commands import COMMANDS
from linclass_gui.errors import DivergedError, LinclassError


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0, or 1 when training diverges, or 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # A Windows pipe could not take "−" or "₁" otherwise.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        command, arguments = parse(sys.argv[1:] if argv is None else list(argv))
        COMMANDS[command](arguments)
        sys.stdout.flush()
    except LinclassError as error:
        print(f"linclass: {error}", file=sys.stderr)
        return 1 if isinstance(error, DivergedError) else 2
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
