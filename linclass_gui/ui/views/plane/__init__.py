"""Two features as a plane: its layers and its tools."""
