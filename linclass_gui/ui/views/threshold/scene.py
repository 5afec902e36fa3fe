"""What the threshold panel shows: the rows of two classes in order, and where they are cut."""

from dataclasses import dataclass

from linclass_gui.analysis.ranking import Ranking
from linclass_gui.core.model import Model
from linclass_gui.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    model: Model
    training: Ranking
    test: Ranking
    sampled: bool  # only some of the rows are ranked

    @property
    def sets(self) -> list[tuple[Ranking, bool]]:
        """The rankings that have any rows, each with whether it is of the test rows."""
        return [each for each in ((self.training, False), (self.test, True)) if each[0].size]
