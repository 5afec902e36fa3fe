"""Write a figure to a file with no window: as a still, a GIF, or a web page with a slider."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.files.atomic import write_text, writing
from linclass_gui.files.figure_style import STILLS, FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.files.slider_page import Slide, slider_page
from linclass_gui.runs.experiment import Experiment
from linclass_gui.session.frames import Frame
from linclass_gui.ui.figures.figure import FigureWidget

MOST_FRAMES = 100


def animation_steps(experiment: Experiment, last: int) -> list[int]:
    """The steps that get a frame: all if they fit, else those with an update, else an even choice.

    Evenly spaced steps of a perceptron would show hardly any of its updates.
    """
    run, rule = experiment.run, experiment.run.learner.rule
    if last >= MOST_FRAMES and (rule.mistakes_only or rule.margin) and not experiment.is_comparison:
        changes, step = {0, last}, last
        while step > 0 and len(changes) <= MOST_FRAMES:
            step = run.history.reach(run.segment_at(step - 1), step).last_change
            changes.add(step)
            step -= 1
        if len(changes) <= MOST_FRAMES:
            return sorted(changes)
    return sorted(set(np.linspace(0, last, MOST_FRAMES).round().astype(int).tolist()))


class AnimationWriter:
    """Collects the frames of a GIF or a web page. Only `draw` needs the GUI's thread."""

    def __init__(self, figure: FigureWidget, experiment: Experiment, last: int, path: Path) -> None:
        self.figure, self._experiment, self._path = figure, experiment, path
        self._is_gif = path.suffix.lower() == ".gif"
        self._steps = animation_steps(experiment, last)
        self._frames: list[Any] = []  # QImages for a GIF, and Slides for a page

    @property
    def is_whole(self) -> bool:
        return len(self._frames) == len(self._steps)

    def replay(self, progress: Progress) -> Frame:
        """Train or rewind to the step of the next frame."""
        progress(len(self._frames) / len(self._steps))
        return Frame.of(self._experiment.at(self._steps[len(self._frames)]), quick=True)

    def draw(self, frame: Frame) -> None:
        figure = self.figure
        figure.present(frame)
        if self._is_gif:
            self._frames.append(figure.image(figure.look.scale))
        else:
            explanation = figure.session.document.explanation
            self._frames.append(Slide(frame.run.steps, figure.drawing(), explanation))

    def write(self, progress: Progress) -> None:
        if self._is_gif:
            _write_gif(self._path, self._frames, progress)
            return
        run = self._experiment.run
        title = f"{run.learner.rule.title} on {run.data.name}"
        write_text(self._path, slider_page(title, self._frames, self.figure.look.dark, progress))


def _pixels(image: QImage) -> np.ndarray:
    """(rows, columns, 3) of red, green and blue."""
    blue_first = np.frombuffer(image.constBits(), np.uint8)
    return blue_first.reshape(image.height(), image.width(), 4)[:, :, 2::-1].copy()


def _write_gif(path: Path, frames: list[QImage], progress: Progress) -> None:
    from PIL import Image  # It takes a while to load.

    # One palette for all the frames, so that what stands still does not flicker.
    sample = np.vstack([_pixels(f) for f in frames[:: len(frames) // 4 + 1] + frames[-1:]])
    palette = Image.fromarray(sample).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    images = []
    for done, frame in enumerate(frames):
        progress(done / len(frames))
        picture = Image.fromarray(_pixels(frame))
        images.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
    pause = int(np.clip(10_000 // len(frames), 100, 700))
    content = io.BytesIO()
    durations = [pause] * (len(frames) - 1) + [2000]
    images[0].save(
        content, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
    )
    with writing(path) as file:
        file.write(content.getvalue())


def write_figure(opened: Opened, name: str, path: Path, style: FigureStyle) -> None:
    """A figure of the runs at their step or, as a GIF or a web page, of the way there."""
    frame = Frame.of(opened.experiment)  # in which a run that diverges stands where it stopped
    experiment = frame.experiment
    with FigureWidget(Opened(experiment, opened.view), name, style=style) as figure:
        if path.suffix.lower() in STILLS:
            figure.present(frame)
            figure.save(path)
            return
        writer = AnimationWriter(figure, experiment, experiment.run.steps, path)
        while not writer.is_whole:
            writer.draw(writer.replay(unwatched))
        writer.write(unwatched)
