"""The rule and its settings."""

import math
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from linclass_gui.learning.rules import RULES
from linclass_gui.settings import CONFIDENCES, ORDERS, STARTS
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    Choice,
    NumberField,
    Slider,
    allow,
    boxed,
    check_box,
    column,
    label,
    plain_button,
    row,
)
from linclass_gui.ui.widgets.follower import SessionWidget

_NOTCHES = 10  # of the rate's slider, for each power of ten
_FIELDS = {
    "lr": ("Learning rate", "How far each update moves the weights"),
    "epochs": ("Epochs", "How many times Run goes through the training points"),
    "batch_size": ("Batch size", "How many samples are averaged into one step"),
    "l2": ("L2 penalty", "Each step first shrinks the weights by rate × L2"),
    "test_share": ("Test share", "The share of each class to hold out, such as 0.2. Restarts."),
    "seed": ("Seed", "Decides the order, the random start and the test split. Restarts."),
    "slope": ("First m", "The slope that the line starts with. Restarts."),
}
_CHOICES = {
    "rule": (
        "Rule",
        "How the weights learn. Restarts, with a rate that suits it.",
        {},
    ),
    "order": ("Order", "The order in which the samples come", ORDERS),
    "start": ("Start", "The weights at step 0. Restarts.", STARTS),
    "confidence": (
        "Confidence",
        "What the classes compete on: w·x + b, or that ÷ ‖w‖",
        CONFIDENCES,
    ),
}


class LearnerPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rules: dict[object, str] = {}
        self.fields = {
            name: NumberField(title, tip, whole=name in ("epochs", "batch_size", "seed"))
            for name, (title, tip) in _FIELDS.items()
        }
        self.choices = {
            name: Choice(title, tip, partial(self._set, name))
            for name, (title, tip, _) in _CHOICES.items()
        }
        tip = "Added to this class's y, so that the line aims just past its points"
        self.offsets = [NumberField(f"Offset of class {number}", tip) for number in (1, 2)]
        for name, field in self.fields.items():
            field.entered.connect(partial(self._set, name))
        for index, field in enumerate(self.offsets):
            field.entered.connect(partial(self._set_offset, index))
        for field in (*self.fields.values(), *self.offsets):
            field.refused.connect(self.notices.tell)
        self.rate = Slider("Learning rate slider", _FIELDS["lr"][1], -5 * _NOTCHES, _NOTCHES)
        self.rate.sliderPressed.connect(self.document.begin_gesture)
        self.rate.sliderReleased.connect(self.document.end_gesture)
        self.rate.valueChanged.connect(self._slide)
        self.standardize = check_box(
            "Standardise features",
            "Train on (x − mean) ÷ spread, so that one rate suits every feature",
            partial(self._set, "standardize"),
        )
        self.more = plain_button("▸ More settings", "Show the rarer settings", self._fold, "link")
        self._offset_names = [label(wrap=True) for _ in self.offsets]
        offsets = map(row, self._offset_names, self.offsets)
        self._slope_box = boxed(column(_titled(self.fields["slope"]), *offsets))
        self._more_box = boxed(
            column(
                self._slope_box,
                *(
                    _titled(self.fields[name])
                    for name in ("batch_size", "l2", "test_share", "seed")
                ),
                *(_titled(self.choices[name]) for name in ("order", "start", "confidence")),
            )
        )
        self._more_box.hide()
        self.setLayout(
            column(
                label("Learner", "heading"),
                self.choices["rule"],
                _titled(self.fields["lr"]),
                self.rate,
                _titled(self.fields["epochs"]),
                self.standardize,
                row(self.more, None),
                self._more_box,
            )
        )
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run = self.document.run
        settings, ignored = vars(run.settings), run.learner.ignores
        self._rules |= {name: rule.title for name, rule in RULES.items()}
        self._rules[run.settings.rule] = run.learner.rule.title  # One's own stays on offer.
        for name, field in self.fields.items():
            field.present(settings[name])
        for name, choice in self.choices.items():
            choice.present(_CHOICES[name][2] or self._rules, settings[name])
        for field, offset in zip(self.offsets, run.settings.offsets, strict=True):
            field.present(offset)
        for title, name in zip(self._offset_names, (*run.data.class_names, "…", "…"), strict=False):
            title.setText(f"Aim above {name} by")
        self.rate.present(round(_NOTCHES * math.log10(run.settings.lr)))
        self.standardize.setChecked(run.learner.is_scaled)
        self._slope_box.setVisible("slope" not in ignored)
        for name, control in (
            ("standardize", self.standardize),
            ("l2", self.fields["l2"]),
            ("start", self.choices["start"]),
        ):
            allow(control, "This rule has no use for it." if name in ignored else None)
        allow(self.offsets[1], None if run.learner.classifies else "There is no second class.")
        allow(
            self.fields["test_share"],
            "This data has its own test set." if run.data.own_test else None,
        )

    def _set(self, name: str, value: object) -> None:
        self.editor.change_settings(**{name: value})  # type: ignore[arg-type]

    def _set_offset(self, index: int, value: float) -> None:
        offsets = self.document.run.settings.offsets.tolist()
        offsets[index] = value
        self._set("target_offsets", offsets[: len(self.document.run.data.class_names)])

    def _slide(self, notch: int) -> None:
        self._set("lr", float(f"{10 ** (notch / _NOTCHES):.2g}"))

    def _fold(self) -> None:
        self._more_box.setVisible(self._more_box.isHidden())
        self.more.setText(f"{'▸' if self._more_box.isHidden() else '▾'} More settings")


def _titled(control: QWidget) -> QLayout:
    title = label(control.accessibleName())
    if isinstance(control, Choice):
        title.setMinimumWidth(3 * em())
        return row(title, control)
    return row(title, None, control)
