"""Choose the dataset and the two features to plot."""

from linclass_gui.data.generated import GENERATORS
from linclass_gui.data.sources import TITLES
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import (
    Choice,
    NumberField,
    boxed,
    check_box,
    column,
    label,
    row,
    tooltip,
)
from linclass_gui.ui.widgets.follower import SessionWidget

_RECIPE = {
    "Points": "How many points to generate. Those that you drew stay.",
    "Noise": "How widely the points scatter. Those that you drew stay.",
    "Seed": "Another seed gives other points. Those that you drew stay.",
}


class DataPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._open = session.actions["open"]
        self.dataset = Choice("Dataset", "The points to learn from", self._choose_dataset)
        self.axes = [
            Choice(f"{name} axis", f"The feature on the {name} axis", self._choose_features)
            for name in "xy"
        ]
        self.all_features = check_box(
            "Train on all features",
            "Learn from every feature, and show a slice through the result",
            self._choose_features,
        )
        axes = column(*(row(label(n), choice) for n, choice in zip("xy", self.axes, strict=True)))
        self.recipe = [
            NumberField(name, tip, whole=name != "Noise") for name, tip in _RECIPE.items()
        ]
        for place, field in enumerate(self.recipe):
            field.setMinimumWidth(1)
            field.entered.connect(lambda value, place=place: self._regenerate(place, value))
            field.refused.connect(self.notices.tell)
        fields = (column(label(f.accessibleName(), "muted"), f, spacing=1) for f in self.recipe)
        self._recipe_box, self._axes_box = (
            boxed(row(*fields)),
            boxed(column(axes, self.all_features)),
        )
        heading = label("Data", "heading")
        self.setLayout(column(heading, self.dataset, self._axes_box, self._recipe_box))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        table, features = self.document.table, len(self.document.table.feature_names)
        sources = TITLES | {table.name: TITLES.get(table.name, table.name), None: "Open a file…"}
        self.dataset.present(sources, table.name)
        self.dataset.setToolTip(tooltip(" ".join([table.description, *table.notes])))
        self._axes_box.setVisible(not table.image_shape)
        listed = self.document.view.axes if table.image_shape else range(features)
        titles = {feature: table.axis_title(feature) for feature in listed}
        for choice, feature in zip(self.axes, self.document.view.axes, strict=True):
            choice.present(titles, feature)
        self.all_features.setVisible(features > 2)
        self.all_features.setText(f"Train on all {features:,} features")
        self.all_features.setChecked(len(self.document.examples.features) > 2)
        self._recipe_box.setVisible(table.recipe is not None and table.name in GENERATORS)
        for field, value in zip(self.recipe, table.recipe or (), strict=False):
            field.present(value)

    def _choose_dataset(self, name: str | None) -> None:
        self._refresh()  # The choice counts only once it has opened.
        if name is None:
            self._open.trigger()
        elif name in TITLES:
            self.session.actions[f"dataset {name}"].trigger()

    def _choose_features(self, _: object) -> None:
        x, y = (choice.value for choice in self.axes)
        self.editor.choose_features((x, y), self.all_features.isChecked())

    def _regenerate(self, place: int, value: float) -> None:
        recipe: list = list(self.document.table.recipe or ())
        recipe[place] = value
        self.editor.regenerate(*recipe)
