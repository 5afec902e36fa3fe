"""Linear models and how they learn. Nothing here knows about windows or files."""
