"""The state behind a window: the open document, its undo history, the player and the lesson.

Nothing here imports Qt, so a session also runs, and is tested, with no window.
"""
