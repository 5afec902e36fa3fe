"""The dialog that asks what a worksheet should hold."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from linclass_gui.base.settings import MAX_SEED
from linclass_gui.core.rules import PERCEPTRON, RULES
from linclass_gui.runs.run import Run
from linclass_gui.teaching.worksheets.problem import MOST_STEPS, MOST_VERSIONS, Problem
from linclass_gui.teaching.worksheets.versions import (
    FEWEST_UPDATES,
    invented,
    reason_disabled,
    sampled,
    uses_exp,
)
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, allow, column, described, label


class WorksheetDialog(QDialog):
    def __init__(self, parent: QWidget, run: Run) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make a worksheet")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._run, self._reason_disabled = run, reason_disabled(run)
        self.source = DropDown("Points", "Where the points come from", lambda _: self._refresh())
        sources = {"invented": "Invented whole numbers"}
        if not self._reason_disabled:
            sources["run"] = "From the open run"
        self.source.present(sources, "invented")
        self.rule = DropDown("Rule", "The rule to practise", lambda _: self._refresh())
        self.steps = _counter("Steps", "How many steps to work out", FEWEST_UPDATES, MOST_STEPS, 4)
        self.versions = _counter("Versions", "Each is different", 1, MOST_VERSIONS, 1)
        tip = "The same seed gives the same versions"
        self.seed = _counter("Seed", tip, 0, MAX_SEED, run.settings.seed)
        self.key = QCheckBox("Also write a key, with “-key” added to its name")
        self.key.setChecked(True)
        self.note = label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumSize(26 * em(), 4 * self.fontMetrics().height())
        form = QFormLayout()
        for field in (self.source, self.rule, self.steps, self.versions, self.seed):
            form.addRow(field.accessibleName(), field)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Save as…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, self.key, self.note, buttons, margin=14, spacing=10))
        self._present_rules(PERCEPTRON.name)
        self._refresh()

    def maker(self) -> Callable[[], list[Problem]]:
        """What makes the chosen problems. It may be called on any thread, after the dialog."""
        run, rule = self._run, self.rule.value
        steps, versions, seed = self.steps.value(), self.versions.value(), self.seed.value()
        if self.source.value == "run":
            return lambda: sampled(run, steps, versions, seed)
        return lambda: invented({"rule": rule, "seed": seed}, steps, versions)

    def _present_rules(self, chosen: str) -> None:
        rules = RULES | {self._run.learner.rule.name: self._run.learner.rule}
        offered = rules if self.source.value == "run" else RULES
        titles = {name: rule.title for name, rule in offered.items()}
        self.rule.present(titles, chosen if chosen in titles else PERCEPTRON.name)

    def _refresh(self) -> None:
        is_from_run = self.source.value == "run"
        self._present_rules(self._run.learner.rule.name if is_from_run else self.rule.value)
        allow(self.rule, "The open run has its own rule." if is_from_run else None)
        if is_from_run:
            text = "A few of the run's training points, with its rule, rate and starting weights."
        elif uses_exp(RULES[self.rule.value]):
            text = "This rule uses exp, so students will need a calculator."
        else:
            text = "Small numbers that need no calculator, with at least two real updates."
        if self._reason_disabled:
            text += f"\n\nOnly invented points are on offer for this run. {self._reason_disabled}"
        self.note.setText(text)


def _counter(name: str, tip: str, low: int, high: int, value: int) -> QSpinBox:
    box = described(QSpinBox(minimum=low, maximum=high), name, tip)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setValue(value)
    return box
