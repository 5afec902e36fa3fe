import subprocess
import sys

import pytest
from numpy.testing import assert_array_equal
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.ui.preflight import missing_libraries


def test_draw_xor_learn_why_mend_it_rewind_undo_save_and_reopen(start, tmp_path):
    app = start("empty").show_maths()
    app.keys("B", *["]"] * 6)
    for key, x, y in [("1", -3, 3), ("1", 3, -3), ("2", 3, 3), ("2", -3, -3)]:
        app.keys(key)
        app.drag(app.place(x, y), app.place(x + 0.5, y))
    app.keys("Space")
    app.until_notice("No line can separate class A from class B")
    assert 2 <= len(app.notices.diagnosis.rows) <= 4
    app.until_paused()
    app.session.actions["pane separability"].trigger()
    app.settle()
    assert app.pane.list.topLevelItem(0).text(1) == "no"
    app.press("Close")
    app.keys("X")
    count = len(app.document.table.y)
    app.drag(*(app.place(x, y) for y in (-3.4, -3, -2.6) for x in (-4, -2)))
    assert len(app.document.table.y) < count
    app.keys("Space")
    app.until_notice("Converged")
    app.keys("Left", "Left", "Ctrl+Z")
    assert len(app.document.table.y) == count
    app.keys("Ctrl+Shift+Z", "Ctrl+S")
    app.name_file(tmp_path / "xor")
    assert not app.window.isWindowModified()

    other = start("fruit")
    other.drop(tmp_path / "xor.linclass")
    assert other.worked == app.worked and other.score == app.score
    assert other.document.view == app.document.view
    assert_array_equal(other.document.run.model.weights, app.document.run.model.weights)
    other.open_dataset("Iris")
    other.pick("File", "Open recent", str(tmp_path))
    assert other.worked == app.worked


def test_quitting_waits_for_a_save_and_a_completed_name_asks_before_replacing(start, tmp_path):
    app, path = start(lc.load("overlap", size=50_000)), tmp_path / "rate 0.5.linclass"
    path.write_text("older work")
    app.keys("Ctrl+S")
    app.name_file(tmp_path / "rate 0.5")
    app.answer("Cancel")
    assert path.read_text() == "older work"
    path.unlink()
    app.document.origin.path = path
    app.session.actions["save"].trigger()
    app.window.close()
    app.until(lambda: not app.window.isVisible())
    assert len(lc.open_run(path).data.y) == 50_000


def test_only_edits_make_it_ask_first(start):
    app = start("fruit")
    app.keys("End")
    app.open_dataset("Iris")
    app.click(app.place(2, 2))
    app.open_dataset("Wine")
    app.answer("Cancel")
    assert (app.control("Dataset").text().strip(), len(app.document.table.y)) == ("Iris", 151)
    app.keys("Ctrl+Q")
    assert app.window.isVisible()
    app.answer("Discard")
    assert not app.window.isVisible()


def test_a_damaged_file_or_a_failed_save_leaves_the_work(start, tmp_path):
    app = start()
    app.click(app.place(2, 2))
    (tmp_path / "bad.linclass").write_bytes(b"PK\x03\x04")
    app.drop(tmp_path / "bad.linclass")
    assert "damaged" in app.notice and not QApplication.activeModalWidget()
    app.document.origin.path = tmp_path / "unplugged" / "run.linclass"
    app.keys("Ctrl+S")
    assert "Cannot write" in app.notice
    assert len(app.document.table.y) == 151 and app.window.isWindowModified()


def test_unsaved_work_is_offered_back_only_after_its_window_has_died(start, tmp_path, monkeypatch):
    monkeypatch.setattr("linclass_gui.ui.recovery.DELAY", 0)
    first = start()
    first.click(first.place(2, 2))
    first.until(lambda: list(tmp_path.glob("app/unsaved/*.linclass")))
    second = start("fruit")
    second.window.recovery.offer()
    assert not QApplication.activeModalWidget()
    (copy,) = tmp_path.glob("app/unsaved/*.linclass")
    (copy.parent / "dead.linclass").write_bytes(copy.read_bytes())
    second.window.recovery.offer()
    second.answer("Restore")
    assert len(second.document.table.y) == 151 and second.window.isWindowModified()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(("display", "words"), [("", "no display"), (":4321", "does not answer")])
def test_without_a_display_the_cause_is_named(monkeypatch, display, words):
    monkeypatch.setenv("DISPLAY", display)
    for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    result = subprocess.run([sys.executable, "-m", "linclass_gui"], capture_output=True, text=True)
    assert result.returncode == 2 and words in result.stderr


def test_missing_libraries_are_named_with_their_packages():
    listing = "libxcb-icccm.so.4 => not found\nlibm.so.6 => /lib\nlibdbus-1.so.3 => not found"
    assert missing_libraries(listing).endswith("apt-get install libdbus-1-3 libxcb-icccm4")
