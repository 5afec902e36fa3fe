"""Watch a linear classifier learn, one sample at a time. Importing this loads no Qt."""

from linclass_gui.base.loading import without_collecting_garbage as _quickly

with _quickly():
    from linclass_gui.api.comparison import Comparison, compare
    from linclass_gui.api.launch import show
    from linclass_gui.api.plotting import Animation, Figure
    from linclass_gui.api.training import TrainedRun as Run
    from linclass_gui.api.training import open_run, train
    from linclass_gui.base.errors import LinclassError
    from linclass_gui.base.version import VERSION
    from linclass_gui.core.model import Model, softmax
    from linclass_gui.core.rules import Rule
    from linclass_gui.data.dataset import Dataset
    from linclass_gui.data.sources import load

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
