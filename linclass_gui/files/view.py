"""How a run is looked at: the part of the window's state that is saved with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from linclass_gui.analysis.slices import Slice, describe_values, opening_axes, typical_values
from linclass_gui.analysis.sweep import Sweep
from linclass_gui.base.checks import number, one_of, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import Model
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.catalogue import PANES, VIEWS, own_state, picture
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.run import Run

OVERLAYS = {
    "grid": "A grid, with axes through the origin",
    "regions": "Class regions",
    "mistakes": "Mistakes",
    "step": "The step's sample and old line",
    "hyperplanes": "Each class's own line",
    "units": "Each hidden unit's line",
    "normal": "The weight vector",
    "origin": "Distance from the origin",
    "distances": "Distances of the pointer",
    "margins": "The hinge rule's margins",
    "bound": "The perceptron's R and γ",
    "probabilities": "Probabilities, whatever the rule",
}
GEOMETRY = frozenset({"normal", "origin", "distances", "margins", "bound"})  # these need equal axes
TRACKS = ("loss", "loss-log-scale", "accuracy")
FULL_SPEED = 0
# Steps a second
SPEEDS = (0.3, 1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 5000, 20_000, FULL_SPEED)


def _own_defaults() -> dict[str, Any]:
    return {key: stored.default for key, stored in own_state().items()}


@dataclass(frozen=True)
class View:
    """The fields are shared by all pictures. `view["tilt"]` reads a value that belongs to one.

    Each picture declares its own values in the catalogue.
    """

    name: str = "plane"
    pane: str = ""  # what stands beside the picture
    axes: tuple[int, int] = (0, 1)  # features of the table
    overlays: frozenset[str] = frozenset({"regions", "mistakes", "step"})
    box: Box | None = None  # None fits the points
    speed: float = 10
    track: str = "loss"
    snap: bool = False
    held: tuple[float, ...] | None = None  # a value for each feature; None holds typical values
    practice: bool = False
    sweep: Sweep | None = None  # the last one that was trained
    own: Mapping[str, Any] = field(default_factory=_own_defaults)

    def __getitem__(self, key: str) -> Any:
        return self.own[key]

    def changed(self, **changes: Any) -> "View":
        """A copy with some fields, or some of the pictures' own values, replaced."""
        own = {key: changes.pop(key, value) for key, value in self.own.items()}
        return replace(self, own=own, **changes)

    @classmethod
    def suited_to(cls, run: Run) -> "View":
        """The view to open a run in, at a speed that plays its planned steps within 15 seconds."""
        examples = run.examples
        features = examples.features
        speed = next((each for each in SPEEDS if run.planned_steps <= 15 * each), FULL_SPEED)
        helpful = {"hyperplanes": run.confidence == "distance", "units": bool(run.settings.hidden)}
        is_plane = len(features) <= 2
        return cls(
            name="images" if run.data.image_shape else "plane",
            axes=(features[0], features[-1]) if is_plane else opening_axes(examples),
            overlays=cls.overlays | {name for name in helpful if helpful[name]},
            speed=speed if len(examples.training_rows) else cls.speed,
        )

    # As plain data, for saved runs and lessons

    def to_values(self) -> dict[str, Any]:
        shared = {
            each.name: vars(self)[each.name]
            for each in fields(self)
            if each.name not in ("own", "sweep")
        }
        return shared | {"overlays": sorted(self.overlays)} | dict(self.own)

    @classmethod
    def from_values(cls, values: Mapping[str, Any], run: Run) -> "View":
        """Check the `values` of a file's view of `run`. A key that is left out has its default."""
        defaults, table = cls().to_values(), run.examples.table
        values = defaults | {one_of("key", key, defaults): values[key] for key in values}
        if values["pane"] == "landscape":  # Weight space was a side panel up to format 3.
            values |= {"name": "descent", "pane": ""}
        name = "inside" if values["name"] == "along" else values["name"]  # its name in format 1
        pane = one_of("pane", values["pane"], ["", *PANES])
        for shown in filter(None, (one_of("view", name, VIEWS), pane)):
            if reason := picture(shown).reason_unsuitable(run.data):
                raise LinclassError(f"“{shown}” cannot be shown. {reason}")
        if values["speed"] not in SPEEDS:
            raise LinclassError(f"The speed must be one of {SPEEDS}, not {values['speed']}.")
        x, y = (whole_number("axis", axis, 0, table.X.shape[1] - 1) for axis in values["axes"])
        return cls(
            name=name,
            pane=pane,
            axes=(x, y),
            overlays=frozenset(one_of("overlay", each, OVERLAYS) for each in values["overlays"]),
            box=_checked_box(values["box"]),
            speed=values["speed"],
            track=one_of("track", values["track"], TRACKS),
            snap=bool(values["snap"]),
            held=_checked_held(values["held"], table),
            practice=bool(values["practice"]),
            own={key: stored.check(key, values[key], table) for key, stored in own_state().items()},
        )

    # The slice that the plane shows

    def held_values(self, run: Run) -> np.ndarray:
        """A value for each feature of the table. Those that are not on the axes are held there."""
        return typical_values(run.examples) if self.held is None else np.array(self.held)

    def slice_of(self, run: Run, model: Model) -> Slice:
        """One of the run's models, as it appears on this view's axes."""
        return Slice(model, run.examples.features, self.axes, self.held_values(run))

    def slice_name(self, run: Run) -> str:
        """Where the slice lies, in words; empty if all the model's features are plotted."""
        hidden = [each for each in run.examples.features if each not in self.axes]
        if not hidden:
            return ""
        parts = describe_values(run.examples, hidden, self.held_values(run))
        more = f" and {len(parts) - 2:,} more" if len(parts) > 2 else ""
        where = "typical values" if self.held is None else "chosen values"
        return f"Slice at {where}: {', '.join(parts[:2])}{more}"


def features_used(run: Run) -> str:
    """Such as "2 of 30 features"; empty if the run trains on all of the table's."""
    used, count = len(run.examples.features), run.examples.table.X.shape[1]
    return f"{used:,} of {count:,} features" if used < count else ""


def _checked_box(edges: Any) -> Box | None:
    if not edges:
        return None
    box = Box(*(number("edge", edge, -1e102, 1e102) for edge in edges))
    if not (box.left < box.right and box.bottom < box.top):
        raise LinclassError("The view's edges must be left, right, bottom, top.")
    return box


def _checked_held(values: Any, table: Dataset) -> tuple[float, ...] | None:
    held = tuple(number("held value", value) for value in values or ())
    if held and len(held) != table.X.shape[1]:
        raise LinclassError("The slice needs one held value for each feature.")
    return held or None


# What the chart shows of a view's `track`


def measure_name(runs: Sequence[Run], track: str) -> str:
    """The measure that the chart of these runs shows: "loss", "mistakes" or "accuracy"."""
    if not any(run.learner.classifies for run in runs):
        return "loss"
    if track == "accuracy":
        return "accuracy"
    # Two rules' losses cannot be compared, and the perceptron's is smallest at w = 0.
    rule, *others = {run.learner.rule for run in runs}
    return "loss" if rule.loss and not rule.mistakes_only and not others else "mistakes"


def track_titles(runs: Sequence[Run]) -> dict[str, str]:
    """The tracks that these runs have, each with the title of its axis."""
    name = measure_name(runs, "loss")
    titles = {"loss": name, "loss-log-scale": f"{name}, log scale"}
    has_accuracy = measure_name(runs, "accuracy") == "accuracy"
    return titles | {"accuracy": "accuracy"} if has_accuracy else titles


def measures(curve: Curve, name: str, confidence: str) -> np.ndarray:
    """A measure's values in training, in validation and in test, (3, steps)."""
    values = curve.values("loss" if name == "loss" else confidence)
    return 1 - values if name == "mistakes" else values
