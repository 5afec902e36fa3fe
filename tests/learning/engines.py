"""Train a segment with the engine of a test's choice, or by its exported script."""

import io
import json
import runpy
from contextlib import redirect_stdout
from dataclasses import replace

from linclass_gui.runs.history import advance


def trained(segment, step, compiled, start=None):
    segment = replace(segment, must_compile=compiled)
    return advance(segment, start or segment.first_checkpoint(), step)


def by_both_engines(segment, step):
    return [trained(segment, step, compiled) for compiled in (False, True)]


def printed_by(script):
    """What an exported script prints. `tests/files` shows that one also runs on its own."""
    with redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(script))
    return json.loads(printed.getvalue())
