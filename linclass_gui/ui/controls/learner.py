"""The rule, its rate and its epochs and, for the hinge rule, its margin."""

import math

from linclass_gui.analysis.margin import seeks_widest_margin, usual_settings
from linclass_gui.base.numerals import operand
from linclass_gui.core.rules import RULES, VARIANTS
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import (
    DropDown,
    LazyWidget,
    Slider,
    allow,
    column,
    label,
    switch,
    titled,
)
from linclass_gui.ui.widgets.glossary import TermLabel
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.setting_controls import setting_control, show_setting, tip_of
from linclass_gui.ui.widgets.shape import ShapeControls
from linclass_gui.ui.widgets.sheet import Sheet, TextRow

_NETWORK = object()  # It is listed with the rules, where a newcomer looks for it.
_MORE = object()  # It adds the variants to the list.
_NOTCHES = 10  # of the rate's slider, for each power of ten
_MARGIN = "The margins lie on each side of the line, at the scores ±1."
_JOINT_MARGIN = "A margin lies where its class outscores the best of the others by 1."
_RINGS = (
    "Bold rings mark the support vectors: the points on or inside their margin. They alone move "
    "the line."
)


class LearnerPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rules: dict[object, str] = {}
        self._wants_variants = False
        self.rule = DropDown("Rule", tip_of("rule"), self._choose_rule)
        self.fields = {
            name: setting_control(name, self.editor.change_setting, self.notices.tell)
            for name in ("lr", "epochs")
        }
        self.rate = Slider("Learning rate slider", tip_of("lr"), -5 * _NOTCHES, _NOTCHES)
        self.rate.sliderPressed.connect(self.document.begin_gesture)
        self.rate.sliderReleased.connect(self.document.end_gesture)
        self.rate.valueChanged.connect(self._slide)
        rate, epochs = (titled(field, TermLabel) for field in self.fields.values())
        self.shape = LazyWidget(lambda: ShapeControls(session))
        self._heading = label("Learner", "heading")
        layout = column(self._heading, self.rule, self.shape, rate, self.rate, epochs)
        self.widest, self.margin = switch(session.actions["widest margin"]), MarginNote(session)
        for part in (self.widest, self.margin):
            layout.addWidget(part)
        self.setLayout(layout)
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run = self.document.to_adjust.run
        wants_all = self._wants_variants or run.settings.is_given_problem
        self._rules |= {
            name: rule.title for name, rule in RULES.items() if wants_all or rule not in VARIANTS
        }
        self._rules[run.settings.rule] = run.learner.rule.title  # One's own stays on offer.
        offer = {} if run.settings.hidden else {_NETWORK: "A neural network…"}
        if not self._rules.keys() >= RULES.keys():
            offer[_MORE] = "Rules from other books…"
        self.rule.present(self._rules | offer, run.settings.rule)
        self._heading.setText("Network, ending in" if run.settings.hidden else "Learner")
        for name, field in self.fields.items():
            show_setting(self.document, name, field)
        self.rate.present(round(_NOTCHES * math.log10(run.settings.lr)))
        for name, control in (("rule", self.rule), ("lr", self.rate)):
            allow(control, self.document.why_fixed(name))
        self.shape.setVisible(self.selection.was_nonlinear)
        has_margin = run.learner.rule.margin > 0
        self.widest.setVisible(has_margin and not run.learner.rule.joint)
        self.margin.setVisible(has_margin and "margins" in self.document.view.overlays)

    def _choose_rule(self, rule: object) -> None:
        """The widest margin's settings leave with the hinge rule, as their tick box does."""
        run = self.document.to_adjust.run
        if rule is _MORE:
            self._wants_variants = True
            self._refresh()
            self.rule.showPopup()
            return
        if rule is _NETWORK:
            self.editor.change_setting("hidden", 32 if run.data.image_shape else 4)
            return
        if rule == run.settings.rule or not seeks_widest_margin(run.settings):
            self.editor.change_setting("rule", rule)
            return
        self.editor.change_settings(**usual_settings(run.newest, run.settings, rule))
        self.document.change_view(speed=View.suited_to(self.document.run).speed)
        self.document.show_overlay("margins", False)

    def _slide(self, notch: int) -> None:
        self.editor.change_setting("lr", float(f"{10 ** (notch / _NOTCHES):.2g}"))


class MarginNote(Observer):
    """How wide the margin is, and what its marks on the plot mean."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet("Margin")
        self.setLayout(column(self.sheet))

    def refresh(self) -> None:
        run, text, lines = self.document.run, _MARGIN, 3
        if run.learner.rule.joint:
            text, lines = _JOINT_MARGIN, 4
        elif self.document.view.name == "plane" and run.learner.plane_count == 1:
            text, lines = f"{_MARGIN} {_RINGS}", 7
        elif self.document.view.name == "plane":
            text, lines = f"{_MARGIN} Keep two classes to see the support vectors.", 4
        self.sheet.present(
            [
                TextRow(_width_in_words(run, self.document.notation.weights)),
                TextRow(text, lines, "muted"),
            ]
        )


def _width_in_words(run: Run, w: str) -> str:
    if run.model.is_blank:
        return "There is no margin yet."
    if run.learner.plane_count > 1:
        return "Each class has its own margin."
    return f"Width: 2 ÷ ‖{w}‖ ≈ {operand(2 / run.model.lengths[0])}"
