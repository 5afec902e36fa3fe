"""The rule, its rate and its epochs."""

import math
from functools import partial

from linclass_gui.learning.rules import RULES
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import Choice, Slider, allow, column, label, titled
from linclass_gui.ui.widgets.fields import NumberField
from linclass_gui.ui.widgets.follower import SessionWidget

_NOTCHES = 10  # of the rate's slider, for each power of ten
_RATE_TIP = "How far each step moves the weights"


class LearnerPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rules: dict[object, str] = {}
        tip = "How the weights learn. Starts again, with a rate that suits it."
        self.rule = Choice("Rule", tip, partial(self.editor.change_setting, "rule"))
        self.fields = {
            "lr": NumberField("Learning rate", _RATE_TIP),
            "epochs": NumberField(
                "Epochs", "How many times Run goes through the points", whole=True
            ),
        }
        for name, field in self.fields.items():
            field.entered.connect(partial(self.editor.change_setting, name))
            field.refused.connect(self.notices.tell)
        self.rate = Slider("Learning rate slider", _RATE_TIP, -5 * _NOTCHES, _NOTCHES)
        self.rate.sliderPressed.connect(self.document.begin_gesture)
        self.rate.sliderReleased.connect(self.document.end_gesture)
        self.rate.valueChanged.connect(self._slide)
        rate, epochs = map(titled, self.fields.values())
        self.setLayout(column(label("Learner", "heading"), self.rule, rate, self.rate, epochs))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run = self.document.to_adjust.run
        self._rules |= {name: rule.title for name, rule in RULES.items()}
        self._rules[run.settings.rule] = run.learner.rule.title  # One's own stays on offer.
        self.rule.present(self._rules, run.settings.rule)
        for name, field in self.fields.items():
            field.present(vars(run.settings)[name])
        self.rate.present(round(_NOTCHES * math.log10(run.settings.lr)))
        varied = self.document.experiment.varied if self.document.shows_all_runs else ""
        for name, control in (("rule", self.rule), ("lr", self.rate), *self.fields.items()):
            allow(control, "It differs between the compared runs." if name == varied else None)
        for name, field in self.fields.items():
            if (
                len({vars(each.settings)[name] for each in self.document.experiment.runs}) > 1
                and varied
            ):
                field.present_words("varied")

    def _slide(self, notch: int) -> None:
        self.editor.change_setting("lr", float(f"{10 ** (notch / _NOTCHES):.2g}"))
