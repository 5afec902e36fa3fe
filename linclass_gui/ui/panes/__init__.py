"""What can stand beside the picture, one at a time."""
