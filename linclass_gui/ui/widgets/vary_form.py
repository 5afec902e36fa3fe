"""The row above compared runs that chooses the setting and the values in which they differ."""

import re
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.errors import LinclassError
from linclass_gui.session.run_names import value_name, variables_of
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, TextField, check_box, label, plain_button, row
from linclass_gui.ui.widgets.observer import Observer

_VALUES_TIP = "Two to six values, such as 0.01, 0.1, 1"


class VaryForm(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setting = DropDown("Vary", "The setting in which the runs differ", self._choose)
        self.values = TextField("Values", _VALUES_TIP)
        self.values.entered.connect(self._enter)
        self.overlaid = check_box(
            "One plot",
            "Draw all their lines on one plot",
            lambda on: self.document.change_view(overlaid=on),
        )
        self._pin = plain_button(
            "Pin this one too", "Keep it as it is, and try another", self.comparer.pin
        )
        sweep = plain_button(
            "Sweep…",
            "Train at many values of a setting",
            partial(self.document.change_view, name="sweep"),
        )
        stop = plain_button(
            "Stop comparing", "Keep one run, and drop the others", self.comparer.stop
        )
        choices = row(label("Vary"), self.setting, self.values, self._pin, shares=(0, 1, 1))
        self._layout = row(choices, row(self.overlaid, None, sweep, stop), shares=(1,))
        self._layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(self._layout)
        self._shown: object = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where it is narrow, the buttons go on a second line."""
        is_narrow, way = self.width() < 56 * em(), QBoxLayout.Direction
        self._layout.setDirection(way.TopToBottom if is_narrow else way.LeftToRight)

    def refresh(self) -> None:
        experiment, view = self.document.experiment, self.document.view
        if self._shown == (
            shown := ([run.settings for run in experiment.runs], experiment.varied, view)
        ):
            return
        self._shown, varied = shown, experiment.varied
        titles = variables_of(experiment.run, also=varied) | (
            {} if varied else {"": "anything, on the left"}
        )
        self.setting.present(titles, varied)
        self.values.setVisible(bool(varied))
        self._pin.setVisible(not varied)
        if varied:
            values = [vars(run.settings)[varied] for run in experiment.runs]
            if varied == "optimizer":
                values = [value_name(varied, value).lower() for value in values]
            self.values.present_words(typed(values))
        self.overlaid.setVisible(view.name == "compare" and not self.document.table.image_shape)
        self.overlaid.setChecked(view["overlaid"])

    def _choose(self, name: str) -> None:
        if name and name != self.document.experiment.varied:
            self.comparer.vary(name)

    def _enter(self, text: str) -> None:
        name = self.document.experiment.varied
        if name == "optimizer":
            text = re.sub(r"gradient\s+descent", "sgd", text.lower())
        try:
            self.comparer.vary(name, parse_values(name, text))
        except LinclassError as error:
            self.notices.tell(str(error))
