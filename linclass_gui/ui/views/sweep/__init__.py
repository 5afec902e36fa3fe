"""A setting over a range: the score against one setting, or a heat map over two."""
