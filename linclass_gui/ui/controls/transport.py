"""Run, step and rewind, and how fast."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.files.view import FULL_SPEED, SPEEDS
from linclass_gui.numerals import counted
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import Slider, button, label, row


class TransportPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document = session.document
        run = button(session.actions["run"], "primary")
        run.setMinimumWidth(7 * em())
        others = (button(session.actions[n]) for n in ("back", "step", "mistake", "epoch", "reset"))
        self.speed = Slider("Speed", "How many steps Run takes each second", 0, len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.setMinimumWidth(5 * em())
        self.speed.setMaximumWidth(9 * em())
        self.speed.valueChanged.connect(
            lambda notch: self.document.change_view(speed=SPEEDS[notch])
        )
        self._title, self.readout = label("Speed", "muted"), label()
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(run, *others, None, self._title, self.speed, self.readout, spacing=4))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where it is narrow, the buttons come first."""
        for part, ems in ((self._title, 55), (self.readout, 51), (self.speed, 43)):
            part.setVisible(self.width() >= ems * em())

    def _refresh(self) -> None:
        speed = self.document.view.speed
        self.speed.present(SPEEDS.index(speed))
        self.readout.setFixedWidth(round(7.8 * em()))
        self.readout.setText("full speed" if speed == FULL_SPEED else f"{counted(speed, 'step')}/s")
