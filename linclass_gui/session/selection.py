"""What the user is pointing at or has chosen. None of it is saved or undone."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from linclass_gui.explain.blocks import Explanation
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment
from linclass_gui.session.document import Document
from linclass_gui.session.events import Signal

NO_ROWS = np.empty(0, int)
Cell = tuple[str, int, int]  # of a confusion matrix: the name of its set, truth, guess
Term = Literal["old", "update", "new"]  # old weights + update = new weights


@dataclass(frozen=True, eq=False)
class Pointer:
    """The place that the mouse is over."""

    point: np.ndarray  # a value for each feature of the table
    row: int | None = None  # of `run.data`, when a data point is pointed at


class Unit(NamedTuple):
    """One of a network's hidden units. Both numbers count from 0."""

    layer: int
    place: int  # within its layer


class Selection:
    """The chosen points, tool, class and plane, which all the panels share."""

    def __init__(self, document: Document) -> None:
        self.pointed = Signal()  # the pointer, the chosen rows or the user's own image
        self.term_changed = Signal()
        self.tool_changed = Signal()  # the tool, or the class that it draws
        self.mode_changed = Signal()  # the followed plane, a practice question, or what is unfolded
        self.picture_dropped = Signal()  # a Path
        self._document = document
        self.presenting = self.more_settings = self.checks_gradient = False
        self.enlarged = ""  # the panel that fills the screen in presenter mode, if one does
        self._clear()
        document.opened.connect(self._clear)
        document.run_replaced.connect(self._forget_what_has_gone)

    def _clear(self) -> None:
        self.tool = "add"
        self.chosen_class = 0  # the class of the table that a click adds
        self.pointer: Pointer | None = None
        self.probe: np.ndarray | None = None  # the user's own image
        self.term: Term | None = None  # the one that is pointed at, and lit wherever it is drawn
        self.rows = NO_ROWS
        self.cell: Cell | None = None
        self.followed: int | None = None  # the plane to explain; None lets each point choose
        self.unit: Unit | None = None  # a hidden unit to explain, in place of a plane
        self.link: int | None = None  # the one input of that unit or plane to explain
        self.was_nonlinear = not self._document.run.settings.is_linear  # at any time since opening
        self._revealed: tuple[Segment, int] | None = None

    def _forget_what_has_gone(self, old: Run) -> None:
        new = self._document.run
        if (self.followed or 0) >= len(new.learner.plane_classes):
            self.followed = None
        if (old.settings.shape, old.examples.features) != (
            new.settings.shape,
            new.examples.features,
        ):
            self.unit = self.link = None
        self.was_nonlinear |= not new.settings.is_linear
        if old.examples is new.examples:
            return
        self.chosen_class = min(self.chosen_class, len(new.examples.table.class_names) - 1)
        if old.data.class_ids != new.data.class_ids or len(old.data.y) != len(new.data.y):
            self.rows, self.cell = NO_ROWS, None
        if self.pointer:
            self.pointer = Pointer(self.pointer.point)

    # Points

    def point_at(self, pointer: Pointer | None) -> None:
        self.pointer = pointer
        self.pointed.emit()

    def select(self, rows: np.ndarray = NO_ROWS, cell: Cell | None = None) -> None:
        self.rows, self.cell = rows, cell
        self.pointed.emit()

    def select_next(self, way: int) -> None:
        """Select the point to the right of the selected one or, with a `way` of −1, to its left."""
        across, up = self._document.examples.shown.X[:, list(self._document.view.axes)].T
        if len(order := np.lexsort((up, across))):
            index = order.tolist().index(self.rows[0]) + way if len(self.rows) else min(0, way)
            self.select(order[[index % len(order)]])

    def light(self, term: Term | None) -> None:
        """Highlight one term of the update wherever it is drawn."""
        if term != self.term:
            self.term = term
            self.term_changed.emit()

    def try_image(self, pixels: np.ndarray | None) -> None:
        self.probe = pixels
        self.pointed.emit()

    @property
    def highlighted(self) -> np.ndarray:
        """The selected rows, or those that are in the chosen cell of the confusion matrix now."""
        score = self._document.snapshot.score
        if self.cell is None or score is None or score.examples is not self._document.examples:
            return self.rows
        name, truth, guess = self.cell
        predictions = getattr(score, name)
        return predictions.rows[(predictions.truth == truth) & (predictions.predicted == guess)]

    @property
    def has_subject(self) -> bool:
        """Whether the `subject` was chosen or learnt from, and is not just a typical point."""
        is_chosen = self.pointer or self.probe is not None or len(self.rows) == 1
        is_the_only_one = len(self._document.run.data.y) == 1
        return bool(is_chosen) or is_the_only_one or self.stepped_row is not None

    @property
    def stepped_row(self) -> int | None:
        """The first row that the present step learnt from, unless the points have changed since."""
        update = self._document.snapshot.update
        is_current = update and update.learner.examples is self._document.examples
        return int(update.rows[0]) if update and is_current else None

    @property
    def subject(self) -> tuple[str, Pointer]:
        """The point whose class probabilities are shown, and a title for it."""
        document = self._document
        X = document.examples.shown.X
        if self.pointer:
            return "Under the pointer", self.pointer
        if self.probe is not None:
            return "Your image", Pointer(self.probe)
        if len(self.rows) == 1:
            return "Selected point", Pointer(X[self.rows[0]], int(self.rows[0]))
        if (row := self.stepped_row) is not None:
            return "This image" if document.table.image_shape else "This point", Pointer(
                X[row], row
            )
        title = "The average image" if document.table.image_shape else "At a typical point"
        return title, Pointer(document.view.held_values(document.run))

    # Planes

    def follow(self, chosen: Unit | int | None, link: int | None = None) -> None:
        """Explain each step for this unit or plane or, with a `link`, for one weight of it."""
        if isinstance(chosen, Unit):
            self.unit = chosen
        else:
            self.followed, self.unit = chosen, None
        self.link = link
        self.mode_changed.emit()

    def follow_all_links(self) -> None:
        self.link = None
        self.mode_changed.emit()

    def explained(self, explanation: Explanation) -> tuple[Explanation, int]:
        """The layer of a step that is followed, and the unit or plane within it."""
        if self.unit:
            return explanation.layers[self.unit.layer].about(self.link), self.unit.place
        return explanation.about(self.link), self.plane_to_explain(explanation)

    def plane_for(self, x: np.ndarray) -> int:
        """The plane that is followed, or else the one that wins at `x`."""
        if self.followed is None:
            return int(self._document.run.model.deciding.plane_scores(x).argmax())
        return self.followed

    def plane_to_explain(self, explanation: Explanation) -> int:
        """The plane that is followed, or else the one that matters most in this step."""
        if self.followed is None or self.followed >= len(explanation.update.learner.plane_classes):
            return explanation.focus
        return self.followed

    # Tools and modes

    def choose_class(self, label: int) -> None:
        if 0 <= label < len(self._document.table.class_names):
            self.chosen_class = label
            self.tool_changed.emit()

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        self.tool_changed.emit()

    def set_presenting(self, on: bool, enlarged: str = "") -> None:
        self.presenting, self.enlarged = on, enlarged
        self.choose_tool("add")
        self.mode_changed.emit()

    def toggle_more_settings(self) -> None:
        self.more_settings = not self.more_settings
        self.mode_changed.emit()

    def toggle_gradient_check(self) -> None:
        self.checks_gradient = not self.checks_gradient
        self.mode_changed.emit()

    @property
    def is_asking(self) -> bool:
        """In practice, the next step is a question until the student has had it checked."""
        run = self._document.run
        return self._document.view.practice and self._revealed != (run.segment, run.steps)

    def reveal(self, step: tuple[Segment, int] | None) -> None:
        """Stop asking at this step, so that its answer shows. None asks again."""
        self._revealed = step
        self.mode_changed.emit()
