"""Animate a step in four phases. Every picture of the step follows this one clock."""

import math
import time
from enum import IntEnum

from linclass_gui.files.view import FULL_SPEED
from linclass_gui.session.document import Document
from linclass_gui.session.events import EventLoop, Signal, Timer
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.player import Player
from linclass_gui.session.preferences import Preferences

TICK_SECONDS = 1 / 60
STEP_SECONDS = 2.8
SWING_SECONDS = 0.25  # when the user is in a hurry, and only the last phase is played
FASTEST_ANIMATED = 2  # steps a second
FASTEST_SWING = 10


class Phase(IntEnum):
    PICK = 0
    SCORE = 1
    UPDATE = 2
    MOVE = 3


END = float(len(Phase))


def share_of(phase: Phase, clock: float) -> float:
    """How much of a phase has been played, from 0 to 1, starting and ending gently."""
    share = min(1.0, max(0.0, clock - phase))
    return share * share * (3 - 2 * share)


class StepAnimation:
    """Says how far the present step's animation has got."""

    def __init__(
        self, document: Document, player: Player, preferences: Preferences, loop: EventLoop
    ) -> None:
        self.changed = Signal()
        self._document, self._player, self._preferences = document, player, preferences
        self.time = END  # in phases since the step began
        self.is_on = False  # A figure shows each step as it ends.
        self._before = self._after = document.snapshot
        self._began = -math.inf
        self._first, self._seconds = Phase.PICK, 0.0  # of the animation that is playing
        self._timer = Timer(loop, self._tick)
        document.run_replaced.connect(lambda _: self._stop())
        document.opened.connect(self._stop)
        document.stepped.connect(self._follow)

    @property
    def current(self) -> Phase | None:
        """The phase that is playing, or None if the step is shown as it ended."""
        return Phase(int(self.time)) if self.time < END else None

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot whose score fits the line on screen: the old one until the line moves."""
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
        in_a_hurry = self.current is not None or time.perf_counter() - self._began < 1
        self._stop()
        is_next = new.run.segment is old.run.segment and new.run.steps == old.run.steps + 1
        if (
            not (is_next and new.update and self.is_on and self._preferences["motion"])
            or self._document.shows_all_runs
        ):
            return
        self._before, self._began = old, time.perf_counter()
        if self._player.is_single_stepping:
            self._play(*((Phase.MOVE, SWING_SECONDS) if in_a_hurry else (Phase.PICK, STEP_SECONDS)))
        elif 0 < self._speed <= FASTEST_SWING:
            self._play(
                Phase.PICK if self._speed <= FASTEST_ANIMATED else Phase.MOVE, 0.85 / self._speed
            )

    def _play(self, first: Phase, seconds: float) -> None:
        self.time, self._first, self._seconds = float(first), first, seconds
        self._timer.start(TICK_SECONDS)

    def _stop(self) -> None:
        self._timer.stop()
        self.time = END

    def _tick(self) -> None:
        share = (time.perf_counter() - self._began) / self._seconds
        self.time = min(END, self._first + share * (END - self._first))
        if self.time < END:
            self._timer.start(TICK_SECONDS)
        self.changed.emit()
