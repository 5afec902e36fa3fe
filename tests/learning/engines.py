"""Train a segment with the engine of a test's choice."""

from dataclasses import replace

from linclass_gui.runs.history import advance


def trained(segment, step, compiled, start=None):
    segment = replace(segment, is_compiled=compiled)
    return advance(segment, start or segment.first_checkpoint(), step)


def by_both_engines(segment, step):
    return [trained(segment, step, compiled) for compiled in (False, True)]
