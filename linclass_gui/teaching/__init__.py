"""Lessons, questions, practice and worksheets. Nothing here imports Qt."""
