"""Sessions with no window, on an asyncio loop."""

import asyncio
import time

import numpy as np
import pytest

import linclass_gui as lc
from linclass_gui.files.opening import Opened, open_data
from linclass_gui.session.session import Session

PATIENCE = 60  # seconds


class Sitting(Session):
    """A session with the few helpers that its tests share."""

    @property
    def run(self):
        return self.document.run

    @property
    def notice(self):
        return self.notices.current.text if self.notices.current else ""

    @property
    def places(self):
        return {tuple(point) for point in self.document.table.X.tolist()}

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.loop.run_until_complete(asyncio.sleep(0.001))

    def settle(self):
        self.until(lambda: self.player.settled and not (self.player.running or self.jobs.visible))

    def do(self, action, *arguments, **options):
        action(*arguments, **options)
        self.settle()

    def change(self, **settings):
        self.do(self.editor.change_settings, **settings)

    def seek(self, step=None):
        """Go to a step, or to the end."""
        self.do(self.player.seek, self.run.planned_steps if step is None else step)

    def draw(self, label, *places):
        self.selection.choose_class(label)
        self.do(self.editor.add_points, np.array(places, float))

    def row_at(self, *place):
        return int(np.flatnonzero((place == self.run.data.X).all(axis=1))[0])


@pytest.fixture
def sit():
    """Opens sessions that share one store of preferences, as a user's windows do."""
    loop, store, sessions, errors = asyncio.new_event_loop(), {"motion": False}, [], []
    loop.set_exception_handler(lambda _, context: errors.append(context))

    def open_session(source="iris", **options):
        if not isinstance(source, Opened):
            source = open_data(lc.load(source) if isinstance(source, str) else source, options)
        sessions.append(session := Sitting(source, loop, store))
        session.start()
        session.settle()
        return session

    yield open_session
    for session in sessions:
        session.shut_down()
    loop.close()
    assert not errors
