"""The compiled loop: the same steps as `core/step.py` takes, for networks and large data.

It is only an accelerator, and no part of the learning. Nothing loads numba until it is needed.
"""
