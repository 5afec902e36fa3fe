"""Choose what to learn from, in a gallery of thumbnails."""
