"""The side panel that ties the sigmoid, two curves and the 2×2 matrix to one threshold."""
