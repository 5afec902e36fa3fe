"""The Backprop view: a network with all its numbers, and the chain rule for one weight."""
