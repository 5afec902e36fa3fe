"""The table of compared runs, which is also their legend. It shows their bars under the pointer."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from linclass_gui.base.numerals import operand, percent
from linclass_gui.core.geometry import Box
from linclass_gui.runs.run import Run
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.run_names import run_names
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.chart import draw_run_name
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import class_colour, em
from linclass_gui.ui.widgets.observer import Observer

_COLUMN = 5.2  # ems
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RunTable(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.setAccessibleName("Compared runs")
        self.setToolTip("Double-click a run to step through it alone.")
        self._header: list[str] = []
        self._rows: list[tuple[str, list[str], np.ndarray | None]] = []  # name, cells and bars

    def refresh(self) -> None:
        snapshots, pointer = self.document.frame.snapshots, self.selection.pointer
        # Two rules' losses cannot be compared.
        has_loss = len({each.run.learner.rule for each in snapshots}) == 1
        self._header = ["loss", "accuracy", "on test"][0 if has_loss else 1 :]
        self._rows = []
        for name, snapshot in zip(run_names(self.document.experiment), snapshots, strict=True):
            if pointer and snapshot.run.learner.classifies:
                self._header = ["under the pointer"]
                self._rows.append((name, *_verdict(snapshot.run, pointer.point)))
            else:
                self._rows.append((name, _figures(snapshot, has_loss), None))
        lines = [self._header, *([name, *cells] for name, cells, _ in self._rows)]
        self.setAccessibleDescription("\n".join(map(" ".join, lines)))
        self.update()

    def line(self, index: int) -> QRectF:
        """The place of a run's row. The header is row −1."""
        height = min(2.2 * em(), self.height() / (len(self._rows) + 1))
        return QRectF(0, (index + 1) * height, self.width() - 4, height)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, Coordinates(Box(0, 1, 0, 1), QRectF(self.rect())))
            painter.setPen(QColor(canvas.colours.muted))
            _draw_cells(painter, self.line(-1), self._header)
            width = 2 if len(self._header) == 2 else 3
            for index, (name, cells, chances) in enumerate(self._rows):
                line = self.line(index)
                figures = QRectF(line)
                figures.setLeft(line.right() - width * _COLUMN * em())
                draw_run_name(canvas, index, name, line.adjusted(0, 0, -figures.width(), 0))
                if chances is not None:
                    self._draw_bars(painter, figures, chances)
                painter.setPen(QColor(canvas.colours.ink))
                _draw_cells(painter, line, cells)

    def _draw_bars(self, painter: QPainter, area: QRectF, chances: np.ndarray) -> None:
        """End to end, as they add up to 1."""
        whole = area.width() - 7.5 * em()
        bar = QRectF(area.left(), area.center().y() - 0.45 * em(), 0, 0.9 * em())
        for class_id, chance in zip(
            self.document.run.data.class_ids, chances.tolist(), strict=False
        ):
            bar = QRectF(bar.right(), bar.top(), chance * whole, bar.height())
            painter.fillRect(bar, class_colour(class_id))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index in range(len(self._rows)):
            if self.line(index).contains(event.position()):
                self.comparer.look_at(index)
                return


def _figures(snapshot: Snapshot, has_loss: bool) -> list[str]:
    run, score = snapshot.run, snapshot.score
    if snapshot.stop == "diverged":
        return ["diverged"]
    if run.learner.reason_disabled:
        return ["cannot train"]
    now = snapshot.curve.between(run.steps, run.steps + 1).values("loss")[0]
    loss = [operand(now[0]) if len(now) else "–"] if has_loss else []
    shares = (score.training.accuracy, score.test.accuracy) if score else (None, None)
    return [*loss, *("–" if share is None else percent(share) for share in shares)]


def _verdict(run: Run, point: np.ndarray) -> tuple[list[str], np.ndarray]:
    x = point[list(run.examples.features)]
    chances, guess = run.model.probabilities(x)[0], run.model.predict(x)[0]
    name = run.data.class_names[guess]
    return [f"{name if len(name) <= 7 else name[:6] + '…'} {chances[guess]:.0%}"], chances


def _draw_cells(painter: QPainter, line: QRectF, cells: list[str]) -> None:
    for place, text in enumerate(reversed(cells)):
        painter.drawText(line.adjusted(0, 0, -place * _COLUMN * em(), 0), _RIGHT, text)
