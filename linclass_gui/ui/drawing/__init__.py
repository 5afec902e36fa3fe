"""What the pictures have in common: axes, layers and the drawing of points and lines."""
