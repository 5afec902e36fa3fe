"""How a run is looked at: the part of the window's state that is saved with it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.errors import LinclassError
from linclass_gui.learning.geometry import Box
from linclass_gui.learning.run import Run
from linclass_gui.numerals import short
from linclass_gui.settings import number, one_of, whole_number

VIEWS = {
    "plane": "Plane",
    "pairs": "Pairs",
    "images": "Images",
    "along": "Along w",
    "softmax": "Softmax",
}
PANES = {
    "points": "Table of points",
    "model": "Table of weights",
    "landscape": "Weight space",
    "bars": "Weights as bars",
    "slice": "Slice",
    "pad": "Try an image",
    "confusion": "Confusion matrix",
    "separability": "Can these be separated?",
}
OVERLAYS = {
    "regions": "Class regions",
    "mistakes": "Mistakes",
    "step": "The step's sample and old line",
    "hyperplanes": "Each class's own hyperplane",
    "normal": "The vector w",
    "origin": "Distance from the origin",
    "distances": "Distances of the pointer",
    "margins": "The hinge rule's margins",
}
GEOMETRY = frozenset({"normal", "origin", "distances", "margins"})  # these need equal axes
TRACKS = ("loss", "accuracy")
_FOR_IMAGES = {"images", "pad"}
_FOR_ALL = {"", "along", "softmax", "confusion", "separability"}
MOST_PAIRED = 6
SCORE_RANGE = (-3.0, 3.0)  # of the Softmax view
FULL_SPEED = 0
SPEEDS = (1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 5000, 20_000, FULL_SPEED)  # steps a second


def misfit(name: str, data: Dataset) -> str | None:
    """Why a view or a pane cannot show this data, if it cannot."""
    if name in _FOR_ALL or (name in _FOR_IMAGES) == bool(data.image_shape):
        return None
    return "This is for tables, not images." if data.image_shape else "This is for images."


@dataclass(frozen=True)
class View:
    name: str = "plane"
    pane: str = ""  # what stands beside the picture
    axes: tuple[int, int] = (0, 1)  # features of the table
    overlays: frozenset[str] = frozenset({"regions", "mistakes", "step"})
    box: Box | None = None  # None fits the points
    speed: int = 10
    track: str = "loss"
    snap: bool = False
    held: tuple[float, ...] | None = None  # a value for each feature; None holds the means
    paired: tuple[int, ...] = ()  # the features of the Pairs view; none shows the most telling
    parameters: tuple[int, int] = (0, 1)  # of weight space, numbered as a Landscape does
    scores: tuple[float, ...] = (2.1, 1.2, -1.5)  # of the Softmax view
    practice: bool = False

    @classmethod
    def suited_to(cls, run: Run) -> "View":
        """Slow enough to watch, yet through the planned steps within 15 seconds."""
        examples = run.segment.examples
        features = examples.features
        speed = next((speed for speed in SPEEDS if run.planned_steps <= 15 * speed), FULL_SPEED)
        return cls(
            name="images" if run.data.image_shape else "plane",
            axes=(features[0], features[-1]) if len(features) <= 2 else examples.table.axes,
            overlays=cls.overlays | ({"hyperplanes"} if run.confidence == "distance" else set()),
            speed=speed if len(examples.training_rows) else cls.speed,
        )

    def to_values(self) -> dict[str, Any]:
        return vars(self) | {"overlays": sorted(self.overlays)}

    @classmethod
    def from_values(cls, values: dict[str, Any], run: Run) -> "View":
        """The view that suits `run`, changed by any `values`, which come from a file."""
        view, last = (
            replace(cls.suited_to(run), **values),
            run.segment.examples.table.X.shape[1] - 1,
        )
        x, y = (whole_number("axis", axis, 0, last) for axis in view.axes)
        box = view.box and Box(*(number("edge", edge, -1e102, 1e102) for edge in view.box))
        if box and not (box.left < box.right and box.bottom < box.top):
            raise LinclassError("The view's edges must be left, right, bottom, top.")
        if view.speed not in SPEEDS:
            raise LinclassError(f"The speed must be one of {SPEEDS}, not {view.speed}.")
        one_of("view", view.name, VIEWS)
        one_of("pane", view.pane, ["", *PANES])
        for name in (view.name, view.pane):
            if reason := misfit(name, run.data):
                raise LinclassError(f"“{name}” cannot be shown. {reason}")
        one_of("track", view.track, TRACKS)
        overlays = frozenset(one_of("overlay", name, OVERLAYS) for name in view.overlays)
        held = tuple(number("held value", value) for value in view.held or ()) or None
        if held and len(held) != last + 1:
            raise LinclassError("The slice needs one held value for each feature.")
        paired = tuple(whole_number("feature", each, 0, last) for each in view.paired[:MOST_PAIRED])
        across, up = (whole_number("parameter", each, 0, 10**9) for each in view.parameters)
        scores = tuple(number("score", score, *SCORE_RANGE) for score in view.scores)
        if across == up or len(scores) != 3:
            raise LinclassError("A view needs two different parameters, and three scores.")
        return replace(
            view,
            axes=(x, y),
            overlays=overlays,
            box=box or None,
            snap=bool(view.snap),
            held=held,
            paired=paired,
            parameters=(across, up),
            scores=scores,
            practice=bool(view.practice),
        )

    def held_values(self, run: Run) -> np.ndarray:
        """Where the features that are not on the axes are held."""
        return run.segment.examples.shown.means if self.held is None else np.array(self.held)

    def slice_name(self, run: Run) -> str:
        """Empty unless the model has features that are not plotted."""
        hidden = [each for each in run.segment.examples.features if each not in self.axes]
        names, values = run.segment.examples.table.feature_names, self.held_values(run)
        parts = [f"{names[each]} = {short(values[each], 3)}" for each in hidden[:2]]
        where = "the means" if self.held is None else "chosen values"
        more = f" and {len(hidden) - 2:,} more" * (len(hidden) > 2)
        return f"Slice at {where}: {', '.join(parts)}{more}" if hidden else ""
