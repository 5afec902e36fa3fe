"""Models and how they learn, with no windows and no files. Read `rules.py` first."""
