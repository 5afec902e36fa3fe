"""Training and painting share a made-up clock, so nothing here depends on the machine's speed."""

import pytest

from linclass_gui.files.view import FULL_SPEED
from linclass_gui.session.worker import Pace


def play(speed, step_time, frame_time, seconds=20):
    """The step that each frame shows, and the longest that a pause would have had to wait."""
    pace, now, steps, frames, longest = Pace(frames_are_rare=False), 0.0, 0, [], 0.0
    while now < seconds:
        now += pace.wait(speed, now)
        count = pace.next_slice(speed, now)
        now, steps = now + count * step_time, steps + count
        longest = max(longest, count * step_time)
        pace.trained(count, count * step_time)
        if pace.is_frame_due(speed, now):
            frames.append(steps)
            pace.showed(now, now + frame_time)
            now += frame_time
    return frames, longest


@pytest.mark.parametrize("speed", [100, 1000, 5000])
@pytest.mark.parametrize("frame_time", [0.005, 0.08])
def test_the_chosen_speed_is_kept_however_slow_the_frames(speed, frame_time):
    frames, _ = play(speed, step_time=5e-5, frame_time=frame_time)
    assert frames[-1] == pytest.approx(20 * speed, rel=0.02)
    assert len(frames) > 0.6 * 20 / max(frame_time, 1 / 60)


@pytest.mark.parametrize("speed", [20_000, FULL_SPEED])
def test_training_that_cannot_keep_up_gets_half_of_the_time(speed):
    frames, longest = play(speed, step_time=1e-3, frame_time=0.08)
    assert frames[-1] * 1e-3 == pytest.approx(10, rel=0.15)
    assert longest <= 2 / 60


@pytest.mark.parametrize("speed", [0.3, 5, 50])
def test_a_low_speed_shows_every_step_though_frames_are_slow(speed):
    frames, _ = play(speed, step_time=1e-3, frame_time=0.08)
    assert frames == list(range(1, len(frames) + 1))
    assert len(frames) == pytest.approx(20 * min(speed, 1 / 0.081), abs=2)


def test_large_data_trains_alone_for_a_tenth_of_a_second_after_a_slow_frame():
    pace = Pace(frames_are_rare=True)
    pace.showed(0, 0.01)
    pace.still_painting(0.08)
    assert [pace.is_frame_due(FULL_SPEED, now) for now in (0.12, 0.17, 0.19)] == [0, 0, 1]


def test_a_frame_still_in_flight_does_not_hold_back_the_first_frame_of_small_data():
    pace = Pace(frames_are_rare=False)
    pace.still_painting(0.08)
    assert pace.is_frame_due(FULL_SPEED, 0.09)
