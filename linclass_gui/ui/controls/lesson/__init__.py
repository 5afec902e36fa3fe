"""The open lesson: its page, its question, its legend, and the map of the course."""
