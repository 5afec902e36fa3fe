"""What a figure shows and how it looks, checked before anything is trained or drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from linclass_gui.analysis.landscape import reason_not_mapped
from linclass_gui.base.checks import number, one_of, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import WORDS, Notation, find_notation
from linclass_gui.files.catalogue import picture
from linclass_gui.files.view import View, track_titles
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run

STILLS, ANIMATIONS = (".png", ".svg", ".pdf"), (".gif", ".html")
PIXELS_A_POINT = 96 / 72  # so that 1280 × 720 pixels is a slide of 13⅓ × 7½ inches
USUAL_SIZE = 900, 560  # of the picture, without its legend
SIDES, FONT_SIZES = (100, 8000), (4, 200)
MOST_PIXELS = 8000 * 8000
MOST_IN_A_FRAME = 1920 * 1200  # A GIF holds all its frames in memory.
TRACK_NAMES = ("loss", "loss-log-scale", "mistakes", "mistakes-log-scale", "accuracy")
LEAST_ROOM = (20, 13)  # across and down, in heights of the type


@dataclass(frozen=True)
class FigureStyle:
    """The options of a figure. One that is None stays as the view has it."""

    width: int | None = None  # pixels, legend included. One side alone gives 16:9.
    height: int | None = None
    font_size: float | None = None  # points; None grows with the figure
    scale: int = 1  # pixels are multiplied by this each way
    dark: bool = False
    equation: bool = False
    grid: bool | None = None
    marks: bool | None = None  # the step's sample, its error and the line before it
    track: str | None = None  # what the chart measures
    notation: Notation = WORDS  # It may be given as anything that `find_notation` takes.

    def __post_init__(self) -> None:
        vars(self)["notation"] = find_notation(self.notation)
        for name, side in (("width", self.width), ("height", self.height)):
            if side is not None:
                whole_number(name, side, *SIDES)
        whole_number("scale", self.scale, 1, 4)
        if self.track is not None:
            one_of("track", self.track, TRACK_NAMES)
        for name in ("dark", "equation", "grid", "marks"):
            if vars(self)[name] not in (True, False, None):
                raise LinclassError(f"“{name}” must be True or False, not “{vars(self)[name]}”.")
        if self.font_size is not None:
            number("font size", self.font_size, *FONT_SIZES)
            self._check_room(self.font_size)
        if self.size and self.size[0] * self.size[1] * self.scale**2 > MOST_PIXELS:
            raise LinclassError("That is over 64 million pixels. Choose a smaller size or scale.")

    def _check_room(self, font_size: float) -> None:
        width, height = (round(ems * font_size * PIXELS_A_POINT) for ems in LEAST_ROOM)
        if self.size and (self.size[0] < width or self.size[1] < height):
            raise LinclassError(
                f"Type of {font_size:g} points needs a figure of at least {width:,} × {height:,} "
                "pixels. Choose smaller type or a larger figure."
            )

    @property
    def size(self) -> tuple[int, int] | None:
        """The width and the height, or None where the picture is to have its usual size."""
        if self.width and self.height:
            return self.width, self.height
        if self.width:
            return self.width, round(self.width * 9 / 16)
        if self.height:
            return round(self.height * 16 / 9), self.height
        return (1280, 720) if self.font_size else None

    def applied_to(self, view: View) -> View:
        switches = {"grid": self.grid, "step": self.marks}
        kept = {name for name in view.overlays if switches.get(name) is None}
        overlays = kept | {name for name, is_on in switches.items() if is_on}
        # A view's "loss" stands for the mistakes of a rule whose loss says nothing.
        track = (self.track or view.track).replace("mistakes", "loss")
        return replace(view, overlays=frozenset(overlays), track=track)

    def check_suits(self, path: Path) -> None:
        """Refuse a file whose format cannot have this size or scale."""
        check_ending(path, STILLS + ANIMATIONS)
        ending, (width, height) = path.suffix.lower(), self.size or USUAL_SIZE
        if ending in (".svg", ".pdf", ".html") and self.scale != 1:
            raise LinclassError(f"A {ending} file is sharp at any size, so it takes no scale.")
        if ending == ".gif" and width * height * self.scale**2 > MOST_IN_A_FRAME:
            raise LinclassError("A GIF's frames can be 1920 × 1200 pixels at the most.")

    def check_obeyed(self, name: str, experiment: Experiment) -> None:
        """Refuse an option that the picture `name` of these runs would not follow."""
        kind, offered = picture(name), options_of(name, experiment)
        given = {"equation": self.equation or None, "grid": self.grid, "marks": self.marks}
        for option, value in (given | {"track": self.track}).items():
            if value is not None and option not in offered:
                raise LinclassError(f"The figure “{kind.figure or name}” has no {option} option.")
        if self.track and self.track not in (tracks := tracks_of(name, experiment)):
            raise LinclassError(
                f"This chart cannot show “{self.track}”. Choose from {', '.join(tracks)}."
            )


def options_of(name: str, experiment: Experiment) -> set[str]:
    """The options that a picture of these runs follows, beyond those of size and colour."""
    kind, is_table = picture(name), not experiment.run.data.image_shape
    applies = {
        "equation": kind.has_plane and is_table,
        "grid": kind.has_plane and is_table,
        "marks": kind.has_plane,
        "track": kind.has_chart,
    }
    return {option for option in applies if applies[option]}


def tracks_of(name: str, experiment: Experiment) -> list[str]:
    """The values of `track` that a picture's chart can show."""
    titles = track_titles(runs_in(name, experiment))
    return [track.replace("loss", titles["loss"]) for track in titles]


def runs_in(name: str, experiment: Experiment) -> Sequence[Run]:
    """The runs that a picture shows."""
    return experiment.runs if picture(name).compares else [experiment.run]


def check_follows_training(name: str) -> None:
    """Refuse to choose a step of, or to animate, a picture that is the same at every step."""
    if not (kind := picture(name)).follows_training:
        raise LinclassError(
            f"The figure “{kind.figure or name}” is the same at every step, so it takes no step "
            "and cannot be animated."
        )


def check_ending(path: Path, endings: tuple[str, ...]) -> None:
    if path.suffix.lower() not in endings:
        raise LinclassError(f"{path} must end in {', '.join(endings[:-1])} or {endings[-1]}.")


def why_not_drawn(name: str, experiment: Experiment) -> str | None:
    """Why a picture of the catalogue has nothing to show of these runs at their step, if so."""
    kind, run = picture(name), experiment.run
    lacks = {
        "a step": None if run.steps else "No step has been taken yet.",
        "classes": None if run.learner.classifies else "The rule has no classes to choose from.",
        "a loss": reason_not_mapped(run),
        "a network": None if run.settings.hidden else "The model has no hidden units.",
    }
    if kind.needs == "a comparison" and not experiment.is_comparison:
        return "It needs a saved comparison. Use “linclass compare --out”."
    return kind.reason_disabled(run.data) or lacks.get(kind.needs)
