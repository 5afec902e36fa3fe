"""The rarer settings, which are folded away at first."""

from functools import partial

from PySide6.QtWidgets import QWidget

from linclass_gui.base.settings import CONFIDENCES, ORDERS, STARTS
from linclass_gui.data.builtin import GENERATORS
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import (
    DropDown,
    LazyWidget,
    NumberField,
    allow,
    boxed,
    button,
    check_box,
    column,
    label,
    row,
    switch,
    titled,
)
from linclass_gui.ui.widgets.observer import SessionWidget
from linclass_gui.ui.widgets.shape import ShapeControls
from linclass_gui.ui.widgets.third_feature import ThirdFeature

_FIELDS = {
    "batch_size": ("Batch size", "How many samples are averaged into one step"),
    "l2": ("L2 penalty", "Each step first shrinks the weights by rate × L2"),
    "l1": (
        "L1 penalty",
        "Each step ends by moving every weight towards 0 by rate × L1. With large batches, weights "
        "that help little rest at exactly 0. At batch size 1 few do, as each sample jolts them.",
    ),
    "decay": (
        "Rate decay",
        "The rate falls as training goes on: step t uses rate ÷ t^decay. 0 keeps it. Try 0.5.",
    ),
    "test_share": ("Test share", "The share of each class to hold out, such as 0.2. Restarts."),
    "seed": ("Training seed", "Decides the order, the random start and the test split. Restarts."),
    "slope": ("First m", "The slope that the line starts with. Restarts."),
}
_CHOICES = {
    "order": ("Order", "The order in which the samples come", ORDERS),
    "start": ("Start", "The weights at step 0. Restarts.", STARTS),
    "confidence": (
        "Confidence",
        "What the classes compete on: w·x + b, or that ÷ ‖w‖",
        CONFIDENCES,
    ),
}
_RECIPE = {
    "Points": "How many points to generate. Those that you drew stay.",
    "Noise": "How widely the points scatter. Those that you drew stay.",
    "Seed": "Another seed gives other points. Those that you drew stay.",
}
_UNUSED = "This learner has no use for it."


class MoreSettings(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.link = button(session.actions["more settings"], "link")
        self._box = LazyWidget(lambda: RarerSettings(session))
        self.setLayout(column(row(self.link, None), self._box))
        self.selection.mode_changed.connect(self._fold)
        self._fold()

    def _fold(self) -> None:
        is_open = self.selection.more_settings
        self.link.defaultAction().setIconText(f"{'▾' if is_open else '▸'} More settings")
        self._box.setVisible(is_open)


class RarerSettings(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        actions, change = session.actions, self.editor.change_setting
        self.by_hand, self.all_features = (
            switch(actions["by hand"]),
            switch(actions["all features"]),
        )
        self.standardize = check_box(
            "Standardise features",
            "Train on (x − mean) ÷ spread, so that one rate suits every feature",
            partial(change, "standardize"),
        )
        self.bias = check_box(
            "Learn a bias",
            "The bias b lets a line leave the origin. Without it the score is w·x, and "
            "standardising takes away no mean. Restarts.",
            partial(change, "bias"),
        )
        self.fields = {
            name: NumberField(title, tip, whole=name in ("batch_size", "seed"))
            for name, (title, tip) in _FIELDS.items()
        }
        self.choices = {
            name: DropDown(title, tip, partial(change, name))
            for name, (title, tip, _) in _CHOICES.items()
        }
        for name, field in self.fields.items():
            field.entered.connect(partial(change, name))
        self._slope_box, self._recipe_box = self._slope_settings(), self._recipe_settings()
        self.shape = ShapeControls(session)  # Once used, these stand beside the rule.
        self.third = ThirdFeature(session)
        self.setLayout(
            column(
                self.shape,
                *(self.by_hand, self.all_features, self.third, self.standardize, self.bias),
                *(self._recipe_box, self._slope_box),
                *(titled(field) for name, field in self.fields.items() if name != "slope"),
                *map(titled, self.choices.values()),
            )
        )
        for field in self.findChildren(NumberField):
            field.refused.connect(self.notices.tell)
        self.document.setup_changed.connect(self._refresh)
        self.selection.mode_changed.connect(self._refresh)
        self._refresh()

    def _slope_settings(self) -> QWidget:
        tip = "Added to this class's y, so that the line aims just past its points"
        self.offsets = [NumberField(f"Offset of class {number}", tip) for number in (1, 2)]
        self._offset_names = [label(wrap=True) for _ in self.offsets]
        for index, field in enumerate(self.offsets):
            field.entered.connect(partial(self._set_offset, index))
        return boxed(
            column(titled(self.fields["slope"]), *map(row, self._offset_names, self.offsets))
        )

    def _recipe_settings(self) -> QWidget:
        self.recipe = [
            NumberField(name, tip, whole=name != "Noise") for name, tip in _RECIPE.items()
        ]
        for place, field in enumerate(self.recipe):
            field.entered.connect(partial(self._regenerate, place))
            field.setMinimumWidth(1)
        return boxed(
            row(
                *(
                    column(label(name, "muted"), field, spacing=2)
                    for name, field in zip(_RECIPE, self.recipe, strict=True)
                )
            )
        )

    def _refresh(self) -> None:
        run, table = self.document.to_adjust.run, self.document.table
        if not self.selection.more_settings:
            return
        settings, ignored = vars(run.settings), run.learner.ignores
        self.shape.setVisible(not self.selection.was_nonlinear)
        self.third.setVisible(self.third.applies)
        if self.third.applies:
            self.third.refresh()
        self.all_features.setVisible(table.X.shape[1] > 2 and not table.image_shape)
        self.standardize.setChecked(run.learner.is_scaled)
        self.bias.setChecked(not run.learner.through_origin)
        for name, field in self.fields.items():
            field.present(settings[name])
            if self.document.differs_in(name):
                field.present_words("varied")
        for name, choice in self.choices.items():
            choice.present(_CHOICES[name][2], settings[name])
        for name, control in (
            self.fields | self.choices | {"standardize": self.standardize, "bias": self.bias}
        ).items():
            allow(control, _UNUSED if name in ignored else self.document.why_fixed(name))
        if run.data.own_test:
            allow(self.fields["test_share"], "This data has its own test set.")

        self._slope_box.setVisible("slope" not in ignored)
        for field, offset in zip(self.offsets, run.settings.offsets, strict=True):
            field.present(offset)
        for title, name in zip(self._offset_names, (*run.data.class_names, "…", "…"), strict=False):
            title.setText(f"Aim above {name} by")
        allow(self.offsets[1], None if run.learner.classifies else "There is no second class.")

        self._recipe_box.setVisible(table.recipe is not None and table.name in GENERATORS)
        for field, value in zip(self.recipe, table.recipe or (), strict=False):
            field.present(value)

    def _set_offset(self, index: int, value: float) -> None:
        run = self.document.to_adjust.run
        offsets = run.settings.offsets.tolist()
        offsets[index] = value
        self.editor.change_setting("target_offsets", offsets[: len(run.data.class_names)])

    def _regenerate(self, place: int, value: float) -> None:
        recipe: list = list(self.document.table.recipe or ())
        recipe[place] = value
        self.editor.regenerate(*recipe)
