"""The worked step: its formulas, its numbers and its words."""
