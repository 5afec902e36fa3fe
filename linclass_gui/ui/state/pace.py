"""How training shares its time with the frames that show it. It is told the time, in seconds."""

import math

from linclass_gui.files.view import FULL_SPEED

FRAME = 1 / 60
LARGE_FRAME = 1 / 10  # for data whose snapshots would otherwise slow training down
LONGEST_TURN = 1 / 5  # of training between two frames


def shows_every_sample(speed: float) -> bool:
    return speed != FULL_SPEED and speed * FRAME <= 1


class Pace:
    """Training and painting take turns. When training falls behind, its turn is as long as theirs.

    Otherwise a model that is slow to draw would be left almost no time in which to learn.
    """

    def __init__(self, is_large: bool) -> None:
        self._is_large = is_large
        self._slice = 1  # the most steps to take at once
        self._stepped = -math.inf  # when the last step was due
        self._is_behind = False
        self._turn = 0.0
        self._earliest_frame = self._latest_frame = -math.inf

    def wait(self, speed: float, now: float) -> float:
        """The time until the next step is due."""
        return 0 if speed == FULL_SPEED else max(0, self._stepped + 1 / speed - now)

    def next_slice(self, speed: float, now: float) -> int:
        """How many steps to take now. Only those missed since the last frame began are made up."""
        if speed == FULL_SPEED:
            self._is_behind = True
            return self._slice
        backlog = FRAME if shows_every_sample(speed) else FRAME + 2 * self._turn
        self._stepped = max(self._stepped, now - backlog - 1 / speed)
        owed = max(1, int((now - self._stepped) * speed))
        count = min(owed, self._slice)
        self._stepped += count / speed
        self._is_behind = count < owed
        return count

    def trained(self, count: int, seconds: float) -> None:
        """Slices grow and shrink to about a frame, so that a pause is never kept waiting."""
        if seconds > FRAME:
            self._slice = max(1, count // 2)
        elif count == self._slice:
            self._slice *= 2

    def is_frame_due(self, speed: float, now: float) -> bool:
        due = self._latest_frame if self._is_behind else self._earliest_frame
        return shows_every_sample(speed) or now >= due

    def showed(self, began: float, now: float) -> None:
        """A frame has held training up since `began`."""
        self._turn = min(now - began, LONGEST_TURN)
        self._earliest_frame = now + LARGE_FRAME if self._is_large else began + FRAME
        self._latest_frame = max(self._earliest_frame, now + self._turn)

    def still_painting(self, now: float) -> None:
        """Training has gone on beside a frame. The gap before the next counts from its end."""
        if self._is_large:
            self._earliest_frame = self._latest_frame = now + LARGE_FRAME
