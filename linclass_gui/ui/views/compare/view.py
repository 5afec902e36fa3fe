"""The Compare view: questions to choose from, and then the runs with the form that varies them."""

from linclass_gui.session.run_names import comparison_sentence
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.compare.form import Questions, VaryForm
from linclass_gui.ui.views.compare.images import Templates
from linclass_gui.ui.views.compare.planes import Planes
from linclass_gui.ui.widgets.basics import boxed, column, row
from linclass_gui.ui.widgets.chart import Chart
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.run_table import RunTable
from linclass_gui.ui.widgets.sheet import Note


class CompareView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.questions, self.form = Questions(session), VaryForm(session)
        self.planes, self.templates = Planes(session), Templates(session)
        self._parts = column(self.planes, self.templates)
        for index in (0, 1):
            self._parts.setStretch(index, 1)
        self.picture = boxed(self._parts)
        layout = column(self.questions, self.form, self.picture)
        layout.setStretch(2, 1)
        self.setLayout(layout)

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

    def prepare_for_export(self) -> None:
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
        for part in (self.planes, self.templates, chart):
            part.prepare_for_export()
