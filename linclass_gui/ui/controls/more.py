"""The rarer settings, which are folded away at first."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.learner import choices_of
from linclass_gui.data.builtin import GENERATORS
from linclass_gui.data.names import called
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import (
    LazyWidget,
    NumberField,
    allow,
    boxed,
    button,
    column,
    label,
    row,
    switch,
    titled,
)
from linclass_gui.ui.widgets.glossary import TermLabel
from linclass_gui.ui.widgets.observer import SessionWidget
from linclass_gui.ui.widgets.setting_controls import Conventions, setting_control, show_setting
from linclass_gui.ui.widgets.shape import ShapeControls, ThirdFeature

_RECIPE = {
    "Points": "How many points to generate. Those that you drew stay.",
    "Noise": "How widely the points scatter. Those that you drew stay.",
    "Seed": "Another seed gives other points. Those that you drew stay.",
}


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
        actions = session.actions
        self.by_hand = switch(actions["by hand"])
        self.all_features = switch(actions["all features"])
        self.controls = {
            name: setting_control(name, self.editor.change_setting, self.notices.tell)
            for name, setting in SETTINGS.items()
            if setting.group == "more" and len(choices_of(name)) != 1
        }
        self._slope_box, self._recipe_box = self._slope_settings(), self._recipe_settings()
        self.shape = ShapeControls(session)  # Once used, these stand beside the rule.
        self.third = ThirdFeature(session)
        self.conventions = Conventions(self.editor.change_setting, self.notices.tell)
        self.setLayout(
            column(
                self.conventions,
                self.shape,
                *(self.by_hand, self.all_features, self.third),
                *(each for each in self.controls.values() if isinstance(each, QCheckBox)),
                *(self._recipe_box, self._slope_box),
                *(
                    titled(control, TermLabel)
                    for name, control in self.controls.items()
                    if name != "slope" and not isinstance(control, QCheckBox)
                ),
            )
        )
        for field in (*self.offsets, *self.recipe):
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
            column(titled(self.controls["slope"]), *map(row, self._offset_names, self.offsets))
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
        self.shape.setVisible(not self.selection.was_nonlinear)
        self.third.setVisible(self.third.applies)
        if self.third.applies:
            self.third.refresh()
        self.all_features.setVisible(table.X.shape[1] > 2 and not table.image_shape)
        for name, control in self.controls.items():
            show_setting(self.document, name, control)
        self.conventions.present(run.learner, self.document.why_fixed)

        self._slope_box.setVisible(run.learner.rule.learns_slope)
        for field, offset in zip(self.offsets, run.settings.offsets, strict=True):
            field.present(offset)
        for title, name in zip(self._offset_names, (*run.data.class_names, "…", "…"), strict=False):
            title.setText(f"Aim above {called(name)} by")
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
