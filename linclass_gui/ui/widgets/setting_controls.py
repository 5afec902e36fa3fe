"""The control of any setting, and the group of conventions, made from the table of settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from linclass_gui.base.checks import LowAndHigh, OnOff, WholeNumber
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import SETTINGS, Settings
from linclass_gui.core.learner import Learner, choices_of
from linclass_gui.session.document import Document
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    DropDown,
    NumberField,
    TextField,
    allow,
    boxed,
    check_box,
    column,
    plain_button,
    row,
    titled,
)
from linclass_gui.ui.widgets.glossary import TermLabel

Change = Callable[[str, Any], object]  # takes a setting's name and its new value


def tip_of(name: str) -> str:
    setting = SETTINGS[name]
    return f"{setting.help}.{' Restarts.' if setting.effect == 'restart' else ''}"


def setting_control(name: str, change: Change, refuse: Callable[[str], object]) -> QWidget:
    """A tick box, a list or a field, which changes the setting or says why it cannot."""
    setting, chosen = SETTINGS[name], partial(change, name)
    title = setting.label or setting.title[0].upper() + setting.title[1:]
    if isinstance(setting.kind, OnOff):
        return check_box(title, tip_of(name), chosen)
    if choices_of(name):
        return DropDown(title, tip_of(name), chosen)
    if isinstance(setting.kind, LowAndHigh):
        field = TextField(title, tip_of(name))
        field.setFixedWidth(8 * em())
    else:
        field = NumberField(title, tip_of(name), whole=isinstance(setting.kind, WholeNumber))
        field.refused.connect(refuse)
    field.entered.connect(chosen)
    return field


def show_setting(document: Document, name: str, control: QWidget) -> None:
    """Put the setting's value in its control, which is disabled if it cannot apply."""
    run = document.to_adjust.run
    runs = (
        document.experiment.runs
        if document.shows_all_runs and document.experiment.varied
        else [run]
    )
    is_used = any(name not in each.learner.unused_settings for each in runs)
    unused = None if is_used else run.learner.unused_settings[name]
    is_idle_tick = unused and isinstance(control, QCheckBox)
    _present(name, control, SETTINGS[name].off if is_idle_tick else vars(run.settings)[name])
    if isinstance(control, TextField) and document.differs_in(name):
        control.present_words("varied")
    elif isinstance(control, TextField) and unused and name.endswith("_share"):
        control.present_words("given")  # The data comes with that set.
    allow(control, unused or document.why_fixed(name))


def _present(name: str, control: QWidget, value: Any) -> None:
    if isinstance(control, QCheckBox):
        control.setChecked(value is True)
    elif isinstance(control, DropDown):
        titles: dict[Any, str] = choices_of(name)
        control.present(titles | {value: titles.get(value, str(value).capitalize())}, value)
    elif isinstance(control, NumberField):
        control.present(value)
    elif isinstance(control, TextField):
        control.present_words(", ".join(short(each, 10) for each in value))


class Conventions(QWidget):
    """The small ways in which books differ, folded away. It shows those that suit the rule."""

    def __init__(self, change: Change, refuse: Callable[[str], object]) -> None:
        super().__init__()
        tip = "Every bias, or threshold, keeps its starting value. Restarts."
        self.fixed = check_box(
            "Keep the bias fixed", tip, lambda on: change("bias", "fixed" if on else True)
        )
        self.controls: dict[str, Any] = {
            name: setting_control(name, change, refuse)
            for name, setting in SETTINGS.items()
            if setting.group == "conventions"
        }
        self._lines = {
            name: control if isinstance(control, QCheckBox) else boxed(titled(control, TermLabel))
            for name, control in self.controls.items()
        }
        self._box = boxed(column(self.fixed, *self._lines.values()))
        tip = "The small ways in which books differ, which change the numbers"
        self._link = plain_button(
            "Conventions", tip, lambda: self.fold(self._box.isVisible()), "link"
        )
        self.setLayout(column(row(self._link, None), self._box))
        self.fold(True)

    def fold(self, is_folded: bool) -> None:
        self._link.setText(f"{'▸' if is_folded else '▾'} Conventions")
        self._box.setVisible(not is_folded)

    def present(self, learner: Learner, why_fixed: Callable[[str], str | None]) -> None:
        settings, unused = learner.settings, learner.unused_settings
        in_force = vars(settings) | {
            "targets": learner.low_and_high,
            "tie": learner.conventions["tie"],
        }
        for name, control in self.controls.items():
            _present(name, control, in_force[name])
            allow(control, why_fixed(name))
            is_idle = (
                name == "reduction"
                and settings.batch_size == 1
                and settings.reduction == Settings.reduction
            )
            self._lines[name].setVisible(name not in unused and not is_idle)
        self.fixed.setChecked(settings.bias == "fixed" and "bias" not in unused)
        allow(self.fixed, unused.get("bias") or why_fixed("bias"))
