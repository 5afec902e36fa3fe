"""Homework: exercises to print, to open in a browser, or to import into a course's system.

`invented` and `sampled` draw a Problem, and `versions` gathers equally hard ones. `sheet` describes
each once, with the `stages` that a student fills in. `saving` hands those to a format's writer.
"""
