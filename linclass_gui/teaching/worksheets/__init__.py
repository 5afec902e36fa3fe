"""Exercises to print.

`versions` makes each Problem, `pages` lays it out as `parts`, and `saving` picks a writer.
"""
