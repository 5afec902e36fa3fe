"""Every picture that the window can show. To add one, write its widget and list it here.

There is no Qt here, so that files and the command line can check a name without loading it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from linclass_gui.base.checks import number, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.data.dataset import Dataset

MOST_PAIRED = 6  # features in the Pairs view
SCORE_RANGE = (-3.0, 3.0)  # of the Softmax view
# When a view has a tab above the picture
Tab = Literal[
    "always",
    "if nonlinear",
    "if a network",
    "if there is room",
    "if given",
    "with maths or runs",
    "only while shown",
]


class Stored(NamedTuple):
    """A value that one picture keeps in the saved view."""

    default: Any
    # It takes the key, a value from a file and the run's table, and gives the value to use.
    check: Callable[[str, Any, Dataset], Any]


_SWITCH = Stored(False, lambda _, value, __: bool(value))


def _number(default: float, low: float, high: float) -> Stored:
    return Stored(default, lambda key, value, _: number(key, value, low, high))


def _numbers(default: tuple[float, ...], low: float, high: float) -> Stored:
    def check(key: str, values: Any, _: Dataset) -> tuple[float, ...]:
        if len(values) != len(default):
            raise LinclassError(f"“{key}” must be {len(default)} numbers.")
        return tuple(number(f"value in “{key}”", value, low, high) for value in values)

    return Stored(default, check)


def _checked_features(_: str, values: Any, table: Dataset) -> tuple[int, ...]:
    last = table.X.shape[1] - 1
    return tuple(whole_number("feature", each, 0, last) for each in values[:MOST_PAIRED])


def _checked_parameters(key: str, values: Any, _: Dataset) -> tuple[int, ...]:
    chosen = tuple(whole_number("parameter", each, 0, 10**9) for each in values)
    if len(chosen) != 2 or chosen[0] == chosen[1]:
        raise LinclassError(f"“{key}” must be two different parameters.")
    return chosen


@dataclass(frozen=True)
class Picture:
    title: str
    widget: str  # "module:Class", which is imported when it is first shown
    tip: str
    shows: Literal["tables", "images", "anything"] = "tables"
    goal: str = ""  # the sentence above it, if that is not about training
    hint: str = ""  # what to try there
    hides: frozenset[str] = frozenset()  # the controls that it has no use for
    tab: Tab = "always"
    compares: bool = False  # it shows every run of a comparison, and not only the one in focus
    needs_two_classes: bool = False
    is_wide: bool = False  # it has two plots side by side, for which the step may fold away
    has_plane: bool = False  # it holds the plot in which points are added and dragged
    state: Mapping[str, Stored] = field(default_factory=dict)  # its own part of the saved view
    # How it is exported
    figure: str = ""  # its name for `linclass render --view`, if that can draw it
    figure_size: tuple[int, int] | None = None  # if not that of the view on screen
    figure_room: tuple[int, int] = (60, 33)  # the ems across and down that it needs to look right
    needs: Literal["", "a comparison", "a step", "classes", "a loss", "a network"] = ""
    has_chart: bool = False  # of loss or accuracy
    has_points: bool = False  # so its legend names the classes
    uses_run: bool = True  # so it must say if the run leaves out some features
    has_model: bool = True  # so its legend gives the step and the accuracy

    @property
    def follows_training(self) -> bool:
        """Whether it changes from step to step."""
        return "transport" not in self.hides

    def reason_unsuitable(self, data: Dataset) -> str | None:
        """Why it cannot show this data, if it cannot."""
        if self.shows in ("anything", "images" if data.image_shape else "tables"):
            return None
        return "This is for tables, not images." if data.image_shape else "This is for images."

    def reason_disabled(self, data: Dataset) -> str | None:
        """Why it cannot be used with this data, or with the classes that the data has now."""
        if self.needs_two_classes and (count := len(data.class_names)) != 2:
            return f"It takes exactly two classes, not {count:,}."
        return self.reason_unsuitable(data)


def _in_views(widget: str) -> str:
    return f"linclass_gui.ui.views.{widget}"


def _in_figures(widget: str) -> str:
    return f"linclass_gui.ui.figures.{widget}"


_ABOUT_TRAINING = frozenset({"transport", "timeline", "bars", "worked", "score"})

# The main picture
VIEWS = {
    "plane": Picture(
        "Plane",
        _in_views("plane.view:PlaneView"),
        "Two features, and the lines between the classes",
        has_plane=True,
        figure="plane",
        has_points=True,
    ),
    "pairs": Picture(
        "Pairs",
        _in_views("pairs:PairsView"),
        "Every pair of features, to find the best two",
        goal="Find the two features that separate the classes best.",
        hides=_ABOUT_TRAINING,
        state={"paired": Stored((), _checked_features)},  # With none, the view chooses them.
        figure="pairs",
        uses_run=False,
        figure_room=(70, 44),
        has_points=True,
        has_model=False,
    ),
    "images": Picture(
        "Images",
        _in_views("images:ImagesView"),
        "The weights as pictures, and the test images",
        "images",
        figure="images",
        figure_room=(70, 39),
    ),
    "inside": Picture(
        "Inside",
        _in_views("inside.view:InsideView"),
        "The points as the model's last planes see them, where the boundary is flat",
        "anything",
        tab="if nonlinear",
        is_wide=True,
        has_plane=True,
        state={
            "turn": _number(-35.0, -360, 360),  # degrees round the upright axis
            "tilt": _number(20.0, -90, 90),  # degrees above the floor
            "lift": _number(1.0, 0, 1),  # how far the points have risen from the floor
        },
        figure="inside",
        figure_room=(68, 36),
        has_points=True,
    ),
    "softmax": Picture(
        "Softmax",
        _in_views("softmax:SoftmaxView"),
        "How scores become probabilities",
        "anything",
        goal="Softmax turns scores into probabilities that add up to 1.",
        tab="if there is room",
        hides=_ABOUT_TRAINING,
        state={"scores": _numbers((2.1, 1.2, -1.5), *SCORE_RANGE)},
        figure="softmax",
        uses_run=False,
        has_model=False,
    ),
    "compare": Picture(
        "Compare",
        _in_views("compare.view:CompareView"),
        "Several runs side by side, such as three learning rates",
        "anything",
        goal="See what a setting does: train several runs side by side.",
        hides=frozenset({"bars", "worked", "score"}),
        hint="Point to see what each run says. Double-click a run to step through it alone.",
        compares=True,
        state={"overlaid": _SWITCH},  # all on one plot
        figure="compare",
        figure_size=(1100, 620),
        figure_room=(88, 49),
        needs="a comparison",
        has_chart=True,
        has_points=True,
        has_model=False,
    ),
    "sweep": Picture(
        "Sweep",
        _in_views("sweep:SweepView"),
        "Train at many values of a setting, to find the best",
        "anything",
        goal="Try a whole range of a setting, and find the value that does best.",
        hides=_ABOUT_TRAINING,
        hint="Type a list, or a range: 0.001..1:7 is seven values that grow by equal factors.",
        tab="only while shown",
        state={"swept_weights": _SWITCH},  # or else scores
        figure_size=(900, 520),
        figure_room=(70, 39),
        has_model=False,
    ),
    "descent": Picture(
        "Descent",
        _in_views("descent.view:DescentView"),
        "Weight space: the loss as a map, and training's path down it",
        goal="Go down the loss. The gradient points uphill.",
        hint="Click the map to start from there, or press K and move the start with the arrows.",
        tab="with maths or runs",
        compares=True,
        state={"parameters": Stored((0, 1), _checked_parameters)},  # numbered as in a Landscape
        figure="weights",
        figure_room=(68, 38),
        needs="a loss",
        has_model=False,
    ),
    "backprop": Picture(
        "Backprop",
        _in_views("backprop.view:BackpropView"),
        "A network's values going forward, and the loss's derivatives coming back",
        "anything",
        goal="Values flow forward, and the loss's derivatives flow back.",
        hint="Click a weight or a unit, or press ↑ and ↓, to see its chain rule.",
        hides=frozenset({"timeline", "bars", "worked", "score"}),
        tab="if a network",
        figure="backprop",
        figure_room=(56, 31),
        needs="a network",
        has_model=False,
    ),
    "slope-step": Picture(
        "Where Δm comes from",
        _in_views("derivations:SlopeStepView"),
        "The slope rule, derived in a picture to handle",
        "anything",
        goal="Find the change of slope that would remove the error.",
        hint="Drag the target or the line's handle, or press K to hold one.",
        state={"slope_step": _numbers((4.0, 5.0, 0.5), -100, 100)},  # x, its target, and m
        uses_run=False,
        hides=_ABOUT_TRAINING,
        tab="only while shown",
        has_model=False,
    ),
    "projection": Picture(
        "A plane and its distances",
        _in_views("derivations:ProjectionView"),
        "A plane from w and a point on it, and both distances as projections",
        "anything",
        goal="A plane is a direction w and one point x₀. Distances are projections on w.",
        hint="Drag x₀, x or the tip of w, or press K to hold one.",
        state={"projection": _numbers((1.5, 2.0, 1.0, 3.0, 6.0, 3.0), -100, 100)},  # w, x₀ and x
        uses_run=False,
        hides=_ABOUT_TRAINING,
        tab="only while shown",
        has_model=False,
    ),
    "trace": Picture(
        "Steps",
        _in_views("trace:TraceView"),
        "A table with a row for each step, as exams ask for",
        hides=frozenset({"bars", "worked", "score", "timeline"}),
        tab="if given",
    ),
}

# What the side panel can hold
PANES = {
    "points": Picture(
        "Table of points", _in_views("tables:PointsPane"), "Read or type their values"
    ),
    "model": Picture(
        "Table of weights", _in_views("tables:WeightsPane"), "Read or type the weights"
    ),
    "bars": Picture(
        "Weights as bars",
        _in_views("bars:BarsPane"),
        "What each feature adds to a score",
        figure="bars",
        figure_room=(48, 27),
        needs="classes",
    ),
    "slice": Picture(
        "Other features",
        _in_views("slice:SlicePane"),
        "Where the features that are not plotted are held",
    ),
    "pad": Picture(
        "Try an image",
        _in_views("pad:PadPane"),
        "Draw or drop one, and see what the model says",
        "images",
    ),
    "confusion": Picture(
        "Confusion matrix",
        _in_views("confusion:ConfusionPane"),
        "Which classes are taken for which",
        "anything",
        figure="confusion",
        needs="classes",
    ),
    "threshold": Picture(
        "Threshold and ROC curve",
        _in_views("threshold:ThresholdPane"),
        "Choose how sure the model must be, and trade false negatives against false positives",
        "anything",
        needs_two_classes=True,
        state={"curves": _SWITCH},  # or else the counts
        figure="roc",
        figure_room=(70, 44),
        needs="classes",
    ),
    "separability": Picture(
        "Can these be separated?",
        _in_views("separability:SeparabilityPane"),
        "Whether any line could part each pair of classes",
        "anything",
    ),
}

# What is drawn only as a figure
FIGURES = {
    "before-after": Picture(
        "Before and after the step",
        _in_figures("parts:BeforeAndAfter"),
        "The plane as the step found it, and as it left it",
        has_plane=True,
        figure="before-after",
        figure_room=(68, 36),
        needs="a step",
        has_points=True,
    ),
    "step": Picture(
        "The step in a picture",
        _in_figures("parts:StepFigure"),
        "The update that is added to the weights",
        "anything",
        figure="step",
        figure_room=(56, 30),
        needs="a step",
        has_model=False,
    ),
    "network": Picture(
        "Network diagram",
        _in_figures("parts:NetworkFigure"),
        "The hidden units and their links",
        "anything",
        figure="network",
        needs="a network",
    ),
    "curves": Picture(
        "Chart of loss, mistakes or accuracy",
        _in_figures("parts:CurvesFigure"),
        "How training has gone, epoch by epoch",
        "anything",
        figure="curves",
        has_chart=True,
        has_model=False,
    ),
}


def picture(name: str) -> Picture:
    return (VIEWS | PANES | FIGURES)[name]


def figures() -> dict[str, str]:
    """For each name that `linclass render --view` takes, the picture's own name."""
    return {each.figure: name for name, each in (VIEWS | FIGURES | PANES).items() if each.figure}


def own_state() -> dict[str, Stored]:
    """The values that single pictures keep in the saved view, by key."""
    return {key: kept for each in (VIEWS | PANES).values() for key, kept in each.state.items()}
