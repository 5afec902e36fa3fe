"""Lessons and practice, with no Qt."""
