"""The controls and figures round the picture."""
