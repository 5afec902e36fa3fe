"""The control of any setting, made from its description in the table of settings."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from linclass_gui.base.checks import OnOff, WholeNumber
from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.learner import choices_of
from linclass_gui.session.document import Document
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import DropDown, NumberField, allow, check_box


def tip_of(name: str) -> str:
    setting = SETTINGS[name]
    return f"{setting.help}.{' Restarts.' if setting.effect == 'restart' else ''}"


def setting_control(session: Session, name: str) -> QWidget:
    """A tick box, a list or a field, which changes the setting."""
    setting, change = SETTINGS[name], partial(session.editor.change_setting, name)
    title = setting.label or setting.title[0].upper() + setting.title[1:]
    if isinstance(setting.kind, OnOff):
        return check_box(title, tip_of(name), change)
    if choices_of(name):
        return DropDown(title, tip_of(name), change)
    field = NumberField(title, tip_of(name), whole=isinstance(setting.kind, WholeNumber))
    field.entered.connect(change)
    field.refused.connect(session.notices.tell)
    return field


def show_setting(document: Document, name: str, control: QWidget) -> None:
    """Put the setting's value in its control, which is disabled if it cannot apply."""
    run = document.to_adjust.run
    value, unused = getattr(run.settings, name), run.learner.unused_settings.get(name)
    if isinstance(control, QCheckBox):
        control.setChecked(SETTINGS[name].off if unused else value)
    elif isinstance(control, DropDown):
        choices = choices_of(name)  # A start may also be weights that were typed or dragged.
        control.present({**choices, value: choices.get(value, "Your own")}, value)
    elif isinstance(control, NumberField):
        control.present(value)
        if document.differs_in(name):
            control.present_words("varied")
    allow(control, unused or document.why_fixed(name))
