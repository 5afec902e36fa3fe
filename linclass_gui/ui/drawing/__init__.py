"""What the pictures have in common: the plot, its ticks and legend, and a canvas to draw on."""
