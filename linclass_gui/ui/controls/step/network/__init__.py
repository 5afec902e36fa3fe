"""A network's step: a diagram of its units and links, and a choice of which one to work out."""
