"""The Compare view: questions to choose from, and then the runs with the form that varies them."""

from collections.abc import Callable
from functools import partial

from linclass_gui.session.run_names import comparison_sentence
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em, is_figure
from linclass_gui.ui.views.compare.plots import ComparedPlanes, ComparedWeights
from linclass_gui.ui.widgets.basics import boxed, column, label, plain_button, row
from linclass_gui.ui.widgets.chart import Chart, RunTable
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note
from linclass_gui.ui.widgets.vary_form import VaryForm

_QUESTIONS = {
    "lr": ("Three learning rates", "What does the learning rate do?"),
    "rule": ("Three rules", "How do the perceptron, hinge and logistic rules differ?"),
    "batch_size": (
        "Three batch sizes",
        "Is it better to learn from one sample, or from many at once?",
    ),
    "optimizer": ("Three optimisers", "What do momentum and Adam add to gradient descent?"),
    "hidden": ("A line or a network", "What do hidden units add?"),
}


class Questions(SessionWidget):
    """What the view offers while there is only one run."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        offers: list[tuple[str, str, Callable[[], object]]] = [
            (title, question, partial(self.comparer.ask, name))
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
        rows = []
        for title, question, do in offers:
            card = plain_button(title, question, do, "card")
            rows.append(row(card, label(question, wrap=True), spacing=14, shares=(0, 1)))
        self.setLayout(column(*rows, None, margin=6, spacing=10))


class CompareView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.questions, self.form = Questions(session), VaryForm(session)
        self.planes, self.templates = ComparedPlanes(session), ComparedWeights(session)
        self._parts = column(self.planes, self.templates, shares=(1, 1))
        self.picture = boxed(self._parts)
        self.setLayout(column(self.questions, self.form, self.picture, shares=(0, 0, 1)))
        if is_figure():
            self._add_surroundings()

    def refresh(self) -> None:
        is_comparison = self.document.experiment.is_comparison
        has_images = bool(self.document.table.image_shape)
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
        below = row(chart, RunTable(self.session), spacing=16, shares=(3, 2))
        self._parts.insertWidget(0, title)
        self._parts.addLayout(below)
        self._parts.setContentsMargins(10, 4, 10, 4)
