"""Runs: which step uses which rows, and how any step can be reached again."""
