"""The Compare view: questions to choose from, and then the runs with the form that varies them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import round_number
from linclass_gui.core.rules import SIGMOID_SQUARED
from linclass_gui.runs.run import Run
from linclass_gui.session.run_names import comparison_sentence, values_to_compare, variables_of
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em, is_figure
from linclass_gui.ui.views.compare.plots import ComparedPlanes, ComparedWeights
from linclass_gui.ui.widgets.basics import (
    DropDown,
    TextField,
    boxed,
    check_box,
    column,
    label,
    plain_button,
    row,
)
from linclass_gui.ui.widgets.chart import Chart, RunTable
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note

_QUESTIONS = {
    "lr": ("Three learning rates", "What does the learning rate do?"),
    "rule": ("Three rules", "How do the perceptron, hinge and logistic rules differ?"),
    "batch_size": (
        "Three batch sizes",
        "Is it better to learn from one sample, or from many at once?",
    ),
    "hidden": ("A line or a network", "What do hidden units add?"),
}
_VALUES_TIP = "Two to six values, such as 0.01, 0.1, 1"


def usual_values(name: str, run: Run) -> tuple[Any, ...]:
    if name == "targets" and run.learner.rule is not SIGMOID_SQUARED:  # which cannot reach −1
        return (0.0, 1.0), (-1.0, 1.0)
    if name == "bias" and run.settings.is_given_problem:
        return True, "fixed"
    if name != "lr":
        return values_to_compare(name)
    rate = run.settings.lr
    return round_number(rate / 10), rate, round_number(rate * 20)


class Questions(SessionWidget):
    """What the view offers while there is only one run."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        offers: list[tuple[str, str, Callable[[], object]]] = [
            (title, question, partial(self._ask, name))
            for name, (title, question) in _QUESTIONS.items()
        ]
        offers += [
            (
                "Pin this run",
                "Keep this run, change anything, and see both.",
                self.comparer.pin,
            ),
            (
                "Sweep a range…",
                "Which of many values does best?",
                partial(self.document.change_view, name="sweep"),
            ),
        ]
        lines = [
            (plain_button(title, question, do, "card"), question) for title, question, do in offers
        ]
        rows = [row(widget, label(question, wrap=True), spacing=14) for widget, question in lines]
        for each in rows:
            each.setStretch(1, 1)
        self.setLayout(column(*rows, None, margin=6, spacing=10))

    def _ask(self, name: str) -> None:
        self.comparer.vary(name, usual_values(name, self.document.run), then_run=True)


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
        layout = row(
            label("Vary"), self.setting, self.values, self._pin, self.overlaid, None, sweep, stop
        )
        layout.setContentsMargins(6, 0, 0, 0)
        for stretchy in (1, 2):
            layout.setStretch(stretchy, 3)
        self.setLayout(layout)
        self._shown: object = None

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
            self.values.present_words(
                typed([vars(run.settings)[varied] for run in experiment.runs])
            )
        self.overlaid.setVisible(not self.document.table.image_shape)
        self.overlaid.setChecked(view["overlaid"])

    def _choose(self, name: str) -> None:
        if name and name != self.document.experiment.varied:
            self.comparer.vary(name, usual_values(name, self.document.run))

    def _enter(self, text: str) -> None:
        name = self.document.experiment.varied
        try:
            self.comparer.vary(name, parse_values(name, text))
        except LinclassError as error:
            self.notices.tell(str(error))


class CompareView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.questions, self.form = Questions(session), VaryForm(session)
        self.planes, self.templates = ComparedPlanes(session), ComparedWeights(session)
        self._parts = column(self.planes, self.templates)
        for index in (0, 1):
            self._parts.setStretch(index, 1)
        self.picture = boxed(self._parts)
        layout = column(self.questions, self.form, self.picture)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        if is_figure():
            self._add_surroundings()

    def refresh(self) -> None:
        is_comparison, has_images = (
            self.document.experiment.is_comparison,
            bool(self.document.table.image_shape),
        )
        self.questions.setVisible(not is_comparison)
        self.form.setVisible(is_comparison and not self.selection.presenting)
        self.picture.setVisible(is_comparison)
        self.planes.setVisible(not has_images)
        self.templates.setVisible(has_images)

    def _add_surroundings(self) -> None:
        """A figure also holds what the window shows round the plots: sentence, chart and table."""
        title, chart = Note("Title", bold=True), Chart(self.session)
        title.set_lines(1.4)
        title.present(comparison_sentence(self.document.experiment))
        chart.setFixedHeight(14 * em())
        below = row(chart, RunTable(self.session), spacing=16)
        below.setStretch(0, 3)
        below.setStretch(1, 2)
        self._parts.insertWidget(0, title)
        self._parts.addLayout(below)
        self._parts.setContentsMargins(10, 4, 10, 4)
