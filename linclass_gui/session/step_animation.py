"""Play a step in four beats that the eye can follow. Every picture of the step keeps this time."""

import math
import time
from enum import IntEnum

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from linclass_gui.files.view import FULL_SPEED
from linclass_gui.session.document import Document
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.player import Player
from linclass_gui.session.preferences import Preferences

STEP_SECONDS = 2.8
SWING_SECONDS = 0.25  # when the user is in a hurry, and only the last beat is played
FASTEST_ANIMATED = 2  # steps a second
FASTEST_SWING = 10


class Phase(IntEnum):
    PICK = 0
    SCORE = 1
    PULL = 2
    SWING = 3


END = float(len(Phase))


def share_of(phase: Phase, frame: float) -> float:
    """How much of a beat has been played, from 0 to 1, starting and ending gently."""
    share = min(1.0, max(0.0, frame - phase))
    return share * share * (3 - 2 * share)


class StepAnimation(QObject):
    changed = Signal()

    def __init__(self, document: Document, player: Player, preferences: Preferences) -> None:
        super().__init__(document)
        self._document, self._player, self._preferences = document, player, preferences
        self.time = END  # in beats since the step began
        self.is_on = False  # A figure shows each step as it ends.
        self._before = self._after = document.snapshot
        self._began = -math.inf
        self._animation = QVariantAnimation(self, endValue=END)
        self._animation.valueChanged.connect(self._tick)
        document.run_replaced.connect(self._stop)
        document.opened.connect(self._stop)
        document.stepped.connect(self._follow)

    @property
    def current(self) -> Phase | None:
        return Phase(int(self.time)) if self.time < END else None

    @property
    def snapshot(self) -> Snapshot:
        """The one whose score is true of the line on screen: the old one until that has swung."""
        return self._document.snapshot if self.current is None else self._before

    @property
    def is_too_fast_to_read(self) -> bool:
        return self._player.running and not 0 < self._speed <= FASTEST_SWING

    @property
    def _speed(self) -> float:
        return self._document.view.speed if self._player.is_playing else FULL_SPEED

    def _follow(self) -> None:
        old, new = self._after, self._document.snapshot
        self._after = new
        if (old.run.segment, old.run.steps) == (new.run.segment, new.run.steps):
            return
        in_a_hurry = self.current is not None or time.monotonic() - self._began < 1
        self._stop()
        is_next = new.run.segment is old.run.segment and new.run.steps == old.run.steps + 1
        if (
            not (is_next and new.update and self.is_on and self._preferences["motion"])
            or self._document.shows_all_runs
        ):
            return
        self._before, self._began = old, time.monotonic()
        if self._player.is_single_stepping:
            self._play(
                *((Phase.SWING, SWING_SECONDS) if in_a_hurry else (Phase.PICK, STEP_SECONDS))
            )
        elif 0 < self._speed <= FASTEST_SWING:
            self._play(
                Phase.PICK if self._speed <= FASTEST_ANIMATED else Phase.SWING, 0.85 / self._speed
            )

    def _play(self, first: Phase, seconds: float) -> None:
        self.time = float(first)
        self._animation.setStartValue(self.time)
        self._animation.setDuration(round(1000 * seconds))
        self._animation.blockSignals(True)  # The step's own signal is about to repaint it all.
        self._animation.start()
        self._animation.blockSignals(False)

    def _stop(self) -> None:
        self._animation.stop()
        self.time = END

    def _tick(self, frame: float) -> None:
        if self._animation.state() == QVariantAnimation.State.Running:
            self.time = frame
            self.changed.emit()
