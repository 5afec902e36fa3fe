"""Weights, steps and test images as pictures."""
