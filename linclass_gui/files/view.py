"""How a run is looked at: the part of the window's state that is saved with it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linclass_gui.analysis.slices import Slice
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import number, one_of, whole_number
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import Model
from linclass_gui.files.catalogue import FORMER_NAMES, PANES, VIEWS, picture
from linclass_gui.runs.run import Run

OVERLAYS = {
    "grid": "A grid, with axes through the origin",
    "regions": "Class regions",
    "mistakes": "Mistakes",
    "step": "The step's sample and old line",
    "hyperplanes": "Each class's own line",
    "units": "Each hidden unit's line",
    "normal": "The vector w",
    "origin": "Distance from the origin",
    "distances": "Distances of the pointer",
    "margins": "The hinge rule's margins",
}
GEOMETRY = frozenset({"normal", "origin", "distances", "margins"})  # these need equal axes
TRACKS = ("loss", "loss-log-scale", "accuracy")
MOST_PAIRED = 6
SCORE_RANGE = (-3.0, 3.0)  # of the Softmax view
FULL_SPEED = 0
# Steps a second
SPEEDS = (0.3, 1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 5000, 20_000, FULL_SPEED)


@dataclass(frozen=True)
class View:
    name: str = "plane"
    pane: str = ""  # what stands beside the picture
    axes: tuple[int, int] = (0, 1)  # features of the table
    overlays: frozenset[str] = frozenset({"regions", "mistakes", "step"})
    box: Box | None = None  # None fits the points
    speed: float = 10
    track: str = "loss"
    snap: bool = False
    held: tuple[float, ...] | None = None  # a value for each feature; None holds the means
    paired: tuple[int, ...] = ()  # the features of the Pairs view; none shows the most telling
    parameters: tuple[int, int] = (0, 1)  # of weight space, numbered as a Landscape does
    scores: tuple[float, ...] = (2.1, 1.2, -1.5)  # of the Softmax view
    practice: bool = False
    overlaid: bool = False  # compared runs are lines on one plot, and not a plot each
    # The Inside view's scene in three dimensions
    turn: float = -35.0  # degrees round the upright axis
    tilt: float = 20.0  # degrees from which it is looked down on
    lift: float = 1.0  # how far the points have risen from the flat, from 0 to 1
    # The two derivations
    slope_step: tuple[float, ...] = (4.0, 5.0, 0.5)  # x, its target, and m
    projection: tuple[float, ...] = (1.5, 2.0, 1.0, 3.0, 6.0, 3.0)  # w, x₀ and x

    @classmethod
    def suited_to(cls, run: Run) -> "View":
        """Slow enough to watch, yet through the planned steps within 15 seconds."""
        examples = run.examples
        features = examples.features
        speed = next((each for each in SPEEDS if run.planned_steps <= 15 * each), FULL_SPEED)
        helpful = {"hyperplanes": run.confidence == "distance", "units": bool(run.settings.hidden)}
        return cls(
            name="images" if run.data.image_shape else "plane",
            axes=(features[0], features[-1]) if len(features) <= 2 else examples.table.axes,
            overlays=cls.overlays | {name for name in helpful if helpful[name]},
            speed=speed if len(examples.training_rows) else cls.speed,
        )

    def to_values(self) -> dict[str, Any]:
        return vars(self) | {"overlays": sorted(self.overlays)}

    def checked(self, run: Run) -> "View":
        """This view with its values, which came from a file, checked and of their proper types."""
        last = run.examples.table.X.shape[1] - 1
        x, y = (whole_number("axis", axis, 0, last) for axis in self.axes)
        box = self.box and Box(*(number("edge", edge, -1e102, 1e102) for edge in self.box))
        if box and not (box.left < box.right and box.bottom < box.top):
            raise LinclassError("The view's edges must be left, right, bottom, top.")
        if self.speed not in SPEEDS:
            raise LinclassError(f"The speed must be one of {SPEEDS}, not {self.speed}.")
        shown = one_of("view", FORMER_NAMES.get(self.name, self.name), VIEWS)
        one_of("pane", self.pane, ["", *PANES])
        for name in filter(None, (shown, self.pane)):
            if reason := picture(name).reason_unsuitable(run.data):
                raise LinclassError(f"“{name}” cannot be shown. {reason}")
        one_of("track", self.track, TRACKS)
        overlays = frozenset(one_of("overlay", name, OVERLAYS) for name in self.overlays)
        held = tuple(number("held value", value) for value in self.held or ()) or None
        if held and len(held) != last + 1:
            raise LinclassError("The slice needs one held value for each feature.")
        paired = tuple(whole_number("feature", each, 0, last) for each in self.paired[:MOST_PAIRED])
        across, up = (whole_number("parameter", each, 0, 10**9) for each in self.parameters)
        scores = tuple(number("score", score, *SCORE_RANGE) for score in self.scores)
        if across == up or len(scores) != 3:
            raise LinclassError("A view needs two different parameters, and three scores.")
        return replace(
            self,
            name=shown,
            axes=(x, y),
            overlays=overlays,
            box=box or None,
            snap=bool(self.snap),
            held=held,
            paired=paired,
            parameters=(across, up),
            scores=scores,
            practice=bool(self.practice),
            overlaid=bool(self.overlaid),
            turn=number("turn", self.turn, -360, 360),
            tilt=number("tilt", self.tilt, -90, 90),
            lift=number("lift", self.lift, 0, 1),
            slope_step=_places("slope_step", self.slope_step, 3),
            projection=_places("projection", self.projection, 6),
        )

    def turned(self, across: float, down: float) -> dict[str, float]:
        """The `turn` and `tilt` after the scene is turned by so many degrees."""
        return {"turn": (self.turn + across) % 360, "tilt": min(90, max(-90, self.tilt + down))}

    def held_values(self, run: Run) -> np.ndarray:
        """Where the features that are not on the axes are held."""
        return run.examples.shown.means if self.held is None else np.array(self.held)

    def slice_of(self, run: Run, model: Model) -> Slice:
        """One of the run's models, as it appears on this view's axes."""
        return Slice(model, run.examples.features, self.axes, self.held_values(run))

    def slice_name(self, run: Run) -> str:
        """Empty unless the model has features that are not plotted."""
        hidden = [each for each in run.examples.features if each not in self.axes]
        names, values = run.examples.table.feature_names, self.held_values(run)
        parts = [f"{names[each]} = {short(values[each], 3)}" for each in hidden[:2]]
        where = "the means" if self.held is None else "chosen values"
        more = f" and {len(hidden) - 2:,} more" if len(hidden) > 2 else ""
        return f"Slice at {where}: {', '.join(parts)}{more}" if hidden else ""


def _places(key: str, values: tuple[float, ...], count: int) -> tuple[float, ...]:
    if len(values) != count:
        raise LinclassError(f"“{key}” must be {count} numbers.")
    return tuple(number(f"value in “{key}”", value, -100, 100) for value in values)
