"""What the picture and the formula both need to know about the step on show."""

from dataclasses import dataclass

from linclass_gui.explain.blocks import Explanation, Move
from linclass_gui.session.selection import Term
from linclass_gui.session.step_animation import Phase, share_of
from linclass_gui.ui.theme import scheme


@dataclass(frozen=True, eq=False)
class StepScene:
    explanation: Explanation
    plane: int
    time: float  # in beats
    lit: Term | None

    @property
    def move(self) -> Move:
        return self.explanation.move(self.plane)

    @property
    def class_id(self) -> int:
        """The id of the sample's class."""
        return self.explanation.data.class_ids[self.explanation.labels[0]]

    def share(self, phase: Phase) -> float:
        return share_of(phase, self.time)

    def width(self, term: Term) -> float:
        """How thick to draw a term's arrow or line."""
        return 3.8 if term == self.lit else 2.2


def colour_of(term: Term) -> str:
    return {"old": scheme().muted, "pull": scheme().pull, "new": scheme().accent}[term]
