"""Rules, models and the step that learns. Start reading at `rules.py`."""
