"""The Descent view: the loss as a map over the weights, with the paths that training takes."""
