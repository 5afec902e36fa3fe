"""Compile the loop into numba's cache, so that no run has to wait for it."""

from linclass_gui.engine.loading import compile_everything

compile_everything()
