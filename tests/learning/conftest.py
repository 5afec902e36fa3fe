import pytest

from linclass_gui.engine import steps


@pytest.fixture
def compiled(monkeypatch):
    """Train small runs in the compiled loop too, for a test that is not about the step itself.

    `test_compiled.py` holds the loop equal to NumPy, which is far slower.
    """
    monkeypatch.setattr(steps, "MOST_SMALL_ROWS", 0)
