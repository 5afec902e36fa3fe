"""What a figure shows and how it looks, checked before anything is trained or drawn."""

from dataclasses import dataclass, replace
from pathlib import Path

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import number, one_of, whole_number
from linclass_gui.files.catalogue import picture
from linclass_gui.files.view import TRACKS, View
from linclass_gui.runs.experiment import Experiment

STILLS, FILMS = (".png", ".svg", ".pdf"), (".gif", ".html")
PIXELS_A_POINT = 96 / 72  # so that 1280 × 720 pixels is a slide of 13⅓ × 7½ inches
SIDES, FONT_SIZES = (100, 8000), (4, 200)
MOST_PIXELS = 8000 * 8000
MOST_IN_A_FRAME = 1920 * 1200  # A GIF holds all its frames in memory.
LEAST_ROOM = (20, 13)  # across and down, in heights of the type


@dataclass(frozen=True)
class FigureStyle:
    """A switch that is None stays as the view has it."""

    width: int | None = None  # pixels, legend included. One side alone gives 16:9.
    height: int | None = None
    font_size: float | None = None  # points; None grows with the figure
    scale: int = 1  # a PNG has this many times the pixels each way
    dark: bool = False
    equation: bool = False
    grid: bool | None = None
    marks: bool | None = None  # the step's sample, its error and the line before it
    track: str | None = None  # what the chart measures

    def __post_init__(self) -> None:
        for name, side in (("width", self.width), ("height", self.height)):
            if side is not None:
                whole_number(name, side, *SIDES)
        whole_number("scale", self.scale, 1, 4)
        if self.track is not None:
            one_of("track", self.track, TRACKS)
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
        return replace(view, overlays=frozenset(overlays), track=self.track or view.track)

    def check_suits(self, path: Path) -> None:
        check_ending(path, STILLS + FILMS)
        is_large = self.size and self.size[0] * self.size[1] > MOST_IN_A_FRAME
        if is_large and path.suffix.lower() in FILMS:
            raise LinclassError("An animation's frames can be 1920 × 1200 pixels at the most.")


def check_ending(path: Path, endings: tuple[str, ...]) -> None:
    if path.suffix.lower() not in endings:
        raise LinclassError(f"{path} must end in {', '.join(endings[:-1])} or {endings[-1]}.")


def why_not_drawn(name: str, experiment: Experiment) -> str | None:
    """Why a picture of the catalogue has nothing to show of these runs at their step, if so."""
    kind, run = picture(name), experiment.run
    lacks = {
        "a step": None if run.steps else "No step has been taken yet.",
        "classes": None if run.learner.classifies else "The rule has no classes to choose from.",
        "a loss": None if run.learner.rule.loss else "The rule has no loss to map.",
        "a network": None if run.settings.hidden else "The model has no hidden units.",
    }
    if kind.compares and not experiment.is_comparison:
        return "It needs a saved comparison. Use “linclass compare --out”."
    return kind.reason_disabled(run.data) or lacks.get(kind.needs)
