"""Figures made of the window's smaller parts: the chart, the step, the network and the bars."""

from linclass_gui.explain.blocks import and_more
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import END
from linclass_gui.ui.controls.step.formula import UpdateFormula
from linclass_gui.ui.controls.step.network.diagram import Diagram
from linclass_gui.ui.controls.step.picture import StepPicture
from linclass_gui.ui.controls.step.scene import StepScene
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.bars import BarsPane
from linclass_gui.ui.widgets.basics import boxed, column, row
from linclass_gui.ui.widgets.chart import Chart
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note, Paragraph, Row


class CurvesFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        chart = Chart(session)
        chart.prepare_for_export(stands_alone=True)
        self.setLayout(column(chart, margin=em() // 2))


class NetworkFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(Diagram(session), margin=em() // 2))


class StepFigure(Observer):
    """The step's sentence above its picture, and its formula beside that."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words, self._glossary = Note("What happened"), Note("What the letters mean")
        self._glossary.set_lines(8)
        self._drawing, self._formula = StepPicture(self.selection), UpdateFormula(self.selection)
        parts = row(self._drawing, column(None, self._formula, self._glossary, None), spacing=em())
        parts.setStretch(0, 5)
        parts.setStretch(1, 4)
        layout = column(self._words, parts, margin=em() // 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        explanation = self.document.snapshot.explanation
        for part in (self._drawing, self._formula, self._glossary):
            part.setVisible(explanation is not None)
        if explanation is None:
            self._words.present("No step has led to these weights.", muted=True)
            return
        explanation, plane = self.selection.explained(explanation)
        scene = StepScene(explanation, plane, END, None)
        sentences = explanation.sentence, explanation.scoring(plane)
        self._words.present(f"{explanation.title}. {' '.join(sentences)}")
        self._drawing.present(scene)
        self._formula.present(scene, True, has_room_for_numbers=True)
        if not explanation.settings.hidden:  # A network's glossary speaks of clicking.
            self._glossary.present(explanation.glossary(plane), muted=True)


class BarsFigure(BarsPane):
    """The pane's bars alone, as long and as many as there is room for."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = boxed(column(None, self.sheet, None, margin=em()))
        self.picture.setParent(self)

    def refresh(self) -> None:
        super().refresh()
        length = 0.28 * self.picture.width() / em()
        (heading, *rows), line = self.sheet.rows, 4 / 3 * self.fontMetrics().height()
        if isinstance(heading, Paragraph):
            return
        most = max(5, int((self.picture.height() - 2 * em()) / line) - 2)
        if len(rows) > most:
            rows[most - 3 : -2] = map(Paragraph, and_more(len(rows) - most + 1, "row"))
        titles = (cell._replace(width=length + 3.9) for cell in heading[1:])
        subject = Paragraph(self.selection.subject[0], style="muted")
        self.sheet.present([subject, [heading[0], *titles], *(_longer(r, length) for r in rows)])


def _longer(cells: Row, length: float) -> Row:
    if isinstance(cells, Paragraph):
        return cells
    return [cell if cell.bar is None else cell._replace(width=length) for cell in cells]
