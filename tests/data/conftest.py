import pytest

import linclass_gui as lc


@pytest.fixture
def read(tmp_path):
    """Write some text or bytes to a file, and load it."""

    def write_and_load(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return lc.load(tmp_path / name, **options)

    return write_and_load
