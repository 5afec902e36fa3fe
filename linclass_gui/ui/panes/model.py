"""A table of the weights, or the slope, to set the model by hand."""

from linclass_gui.errors import LinclassError
from linclass_gui.learning.starts import slope_of
from linclass_gui.numerals import parse, short, subscript
from linclass_gui.ui.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.controls import column, label
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.grid import Grid, GridModel


class WeightsModel(GridModel):
    """A column for each plane; a row for each weight, then the bias."""

    editable = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.state, self.editor = session.state, session.editor

    def size(self) -> tuple[int, int]:
        run = self.state.run
        planes, features = run.model.weights.shape
        if run.segment.is_slope:
            return (1, 1) if features == 2 else (0, 0)
        return (features + 1, planes) if run.segment.classifies else (0, 0)

    def title(self, section: int, is_column: bool) -> str:
        segment = self.state.run.segment
        if segment.is_slope:
            return "y = m·x" if is_column else "m"
        if is_column:
            return segment.data.class_names[segment.plane_classes[section]]
        if section == self.shape[0] - 1:
            return "b"
        return f"{subscript('w', section + 1)} {segment.data.feature_names[section]}"

    def text(self, row: int, column: int) -> str:
        model = self.state.run.model
        if self.state.run.segment.is_slope:
            return short(slope_of(model))
        return short(
            model.bias[column] if row == self.shape[0] - 1 else model.weights[column, row], 4
        )

    def enter(self, row: int, column: int, text: str) -> None:
        try:
            value = parse(text)
        except LinclassError as error:
            self.state.tell(str(error))
            return
        if self.state.run.segment.is_slope:
            self.editor.set_slope(value)
            return
        weights, bias = self.state.run.model.weights.copy(), self.state.run.model.bias.copy()
        if row == self.shape[0] - 1:
            bias[column] = value
        else:
            weights[column, row] = value
        self.editor.set_model(weights, bias)


class ModelPane(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = WeightsModel(session)
        self.grid = Grid("Weights", self.model, 5.3)
        hint = (
            "In the data's own units. Double-click a cell to type in it, or drag a line on the "
            "plot: its middle slides it and its ends turn it."
        )
        self.setLayout(column(self.grid, label(hint, "muted", wrap=True)))

    def refresh(self) -> None:
        self.model.refresh()
        wide = (
            self.model.shape[0]
            and max(map(len, (self.model.text(r, 0) for r in range(min(9, self.model.shape[0])))))
            > 8
        )
        self.grid.horizontalHeader().setDefaultSectionSize(round((7.6 if wide else 5.5) * em()))
        self.grid.horizontalHeader().setStretchLastSection(True)
