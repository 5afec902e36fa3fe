"""Exercises to print: their problems, their pages, and those pages as LaTeX."""
