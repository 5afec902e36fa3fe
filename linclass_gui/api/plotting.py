"""Figures and animations for scripts and notebooks. They are drawn when saved or shown."""

from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from linclass_gui.api import launch
from linclass_gui.base.checks import one_of, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.catalogue import figures, picture
from linclass_gui.files.figure_style import (
    ANIMATIONS,
    FigureStyle,
    check_ending,
    check_follows_training,
    why_not_drawn,
)
from linclass_gui.files.opening import Opened
from linclass_gui.files.slider_page import framed
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run

USUAL_WIDTH = 960


class _Drawing:
    """One of the catalogue's pictures of some runs, and the style to draw it in."""

    def __init__(self, opened: Opened, name: str, style: FigureStyle) -> None:
        self._opened, self._name, self._style = opened, name, style
        style.check_obeyed(name, opened.experiment)

    def __repr__(self) -> str:
        title, step = picture(self._name).title, self._opened.experiment.run.steps
        return f"<{type(self).__name__}: {title}, step {step:,}>"

    def _write(self, path: Path) -> None:
        launch.render(self._opened, self._name, path, self._style, may_show=True)

    def _content(self, ending: str) -> bytes:
        with TemporaryDirectory() as folder:
            self._write(path := Path(folder) / f"figure{ending}")
            return path.read_bytes()


class Figure(_Drawing):
    """A picture that shows itself in a notebook. It needs no display."""

    def save(self, path: FilePath) -> None:
        """Write a PNG, an SVG or a PDF, by the ending of its name. A GIF or HTML is animated."""
        self._write(Path(path))

    def _repr_png_(self) -> bytes:
        return self._content(".png")


class Animation(_Drawing):
    """A run from its start, which shows itself in a notebook with a slider."""

    def save(self, path: FilePath) -> None:
        """Write a web page or a GIF, by the ending of its name."""
        check_ending(Path(path), ANIMATIONS)
        self._write(Path(path))

    def _repr_html_(self) -> str:
        return framed(self._content(".html").decode())


def chosen_style(options: dict[str, Any]) -> FigureStyle:
    for name in options:
        one_of("figure's option", name, [field.name for field in fields(FigureStyle)])
    return FigureStyle(**options)


def subject(
    run: Run, view: str | None, step: int | None, options: dict[str, Any]
) -> tuple[Opened, str, FigureStyle]:
    """What a Figure or an Animation of one run is made from."""
    if not {"width", "height"} & set(options):
        options = {"width": USUAL_WIDTH, **options}
    style, suited = chosen_style(options), View.suited_to(run)
    if step is not None:
        run = run.at(whole_number("step", step, 0, run.reached))
    name = suited.name
    if view is not None:
        name = figures()[one_of("view", view, figures())]
    elif name == "plane" and len(run.examples.features) > 2 and run.learner.classifies:
        name = "inside"  # The plane alone is one slice, which may put right points on a wrong side.
    if step is not None:
        check_follows_training(name)
    opened = Opened.of(run, suited)
    if reason := why_not_drawn(name, opened.experiment):
        raise LinclassError(f"The {view} view cannot show this run. {reason}")
    _ = run.curve  # If that was put off, it is measured here, where Ctrl+C can stop it.
    return opened, name, style
