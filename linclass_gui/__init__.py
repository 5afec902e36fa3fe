"""Watch a linear classifier learn, one sample at a time. Importing this loads no Qt."""

from linclass_gui.base.loading import without_collecting_garbage as _quickly

with _quickly():
    from linclass_gui.api import Run, open_run, train
    from linclass_gui.base.errors import LinclassError
    from linclass_gui.base.version import VERSION
    from linclass_gui.comparison import Comparison, compare
    from linclass_gui.data.dataset import Dataset
    from linclass_gui.data.sources import load
    from linclass_gui.launch import show
    from linclass_gui.learning.model import Model, softmax
    from linclass_gui.learning.rules import Rule
    from linclass_gui.plotting import Animation, Figure

__version__ = VERSION
__all__ = [
    "Animation",
    "Comparison",
    "Dataset",
    "Figure",
    "LinclassError",
    "Model",
    "Rule",
    "Run",
    "compare",
    "load",
    "open_run",
    "show",
    "softmax",
    "train",
]
