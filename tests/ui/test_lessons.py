"""The course, taken with the mouse and the keys, and lessons of a lecturer's own."""

import shutil
import subprocess

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from tests.ui.driver import RIGHT


def at_page(app, title):
    app.until(
        lambda: app.ui.lesson.part.title.text() == title and not app.session.jobs.is_busy("open")
    )
    app.settle()


def reply(app):
    return app.ui.lesson.part.question.reply.text()


def drag(app, *places, plot=None):
    app.drag(*(app.place(*place, plot) for place in places))


def drag_the_line(app, place):
    ends = app.plane.scene_shown.boundaries(app.plane.coordinates.box)[0]
    drag(app, ends.mean(axis=0), place)


def open_page(app, title):
    pages = (page for path in bundled_lessons() for page in read_lesson(path).pages)
    app.session.lesson_flow.begin(*next(p for p in pages if p.values["title"] == title).place)
    at_page(app, title)


DEEDS = {
    "How far off is it?": lambda app: drag(app, (4, 5), (4, 1), plot=app.view.plot),
    "The same line can sort fruit": lambda app: drag_the_line(app, (5, 10)),
    "The test": lambda app: app.click(app.control("Choice 3")),
    "A line that can go anywhere": lambda app: drag_the_line(app, (2.4, 0.8)),
    "A score is a distance in disguise": lambda app: drag(app, (3, 6), (1, 1), plot=app.view.plot),
    "Some lines are safer than others": lambda app: drag(app, (4, 4), (4, 4)) or app.press("Check"),
    "From scores to probabilities": lambda app: drag(app, (1.2, 3.3), (-2, 1), plot=app.view.plot),
}


def test_the_mouse_does_each_kind_of_task_and_the_last_page_leads_to_the_ending(start):
    app = start()
    for title, deed in DEEDS.items():
        open_page(app, title)
        deed(app)
        assert reply(app).startswith(("Right", "Done")), title
    open_page(app, "Recap: the whole course")
    app.keys("PgDown")
    assert f"answered {len(DEEDS)} of" in app.dialog().summary.text()
    app.answer("Close")


def test_a_weight_is_nudged_and_its_derivative_answered_by_keys_alone(start):
    app = start()
    open_page(app, "Nudge a weight")
    for _ in range(20):
        if not app.pane.grid.hasFocus():
            app.keys("Tab")
    app.keys("F2")
    app.type("1.01")
    assert "loss is 8.12" in app.ui.lesson.part.prose.text()
    app.keys("Q")
    app.type("0.12/0.01")
    assert reply(app).startswith("Right")


def test_a_term_in_a_lesson_leads_to_its_meaning_and_on_to_its_page(start):
    app = start()
    open_page(app, "Recap: small steps, fair tests")
    prose = app.ui.lesson.part.prose
    places = (QPoint(x, y) for y in range(4, prose.height(), 8) for x in range(0, prose.width(), 8))
    link = next(at for at in places if (term := prose.term_at(at)) and term.name == "epoch")
    app.click(app.spot(prose, link))
    entries = app.dialog().entries
    assert entries.toPlainText().startswith("Epoch. One pass")
    entries.setFocus()
    QTest.keyClick(entries, Qt.Key.Key_Tab)
    QTest.keyClick(entries, Qt.Key.Key_Return)
    at_page(app, "Six fruit, small steps")


def test_the_glossary_knows_the_terms_in_the_window(start):
    app = start()
    app.keys("Ctrl+G")
    on_show, others = app.dialog().entries.toPlainText().split("Other terms")
    assert "Learning rate." in on_show and "Chain rule." in others
    app.answer("Close")
    titles = {label.text(): label for label in app.ui.learner.findChildren(QLabel)}
    app.click(titles["Learning rate"])
    assert app.dialog().entries.toPlainText().startswith("Learning rate.")
    app.answer("Close")
    app.click(titles["Epochs"], RIGHT)
    app.pick("Look up “epoch”")
    assert app.dialog().entries.toPlainText().startswith("Epoch.")
    app.answer("Close")


def test_a_wrong_answer_gets_its_own_reply_a_hint_and_another_try(start):
    app = start()
    app.press("Start the course")
    at_page(app, "Guess the conversion")
    assert "0.62" not in app.ui.lesson.part.prose.text() + app.ui.lesson.part.question.text.text()
    app.type("1,6", "Your answer")
    assert "kilometres ÷ miles" in reply(app) and "Hint" in reply(app)
    app.qtbot.wait(100)  # The reply is scrolled into view.
    app.type("0.9", "Your answer")
    assert reply(app).startswith("That is too high")
    app.press("Tell me")
    assert reply(app).startswith("The answer is 0.62")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_questions_are_answered_from_the_keys_and_go_into_the_record(start, tmp_path):
    app = start()
    open_page(app, "The test")
    app.keys("Q", "Return", "Tab", "Tab", "Space")
    assert reply(app).startswith("Right")
    open_page(app, "Guess the conversion")
    app.keys("Q", "X", "Return")
    panel = app.ui.lesson.part.question
    assert (
        panel.refusal.isVisible() and 0 < panel.refusal.y() - panel.field.geometry().bottom() < 15
    )
    app.keys(*"5/8", "Return")
    app.pick("Lessons", "Export my record")
    QTest.keyClicks(app.dialog().name, "<b>Ann</b> & Co")
    app.press("Save as", app.dialog())
    app.name_file(tmp_path / "record.pdf")
    app.until_notice("Exported record.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "record.pdf", "-"], encoding="utf-8")
    assert text.count("\f") == 1
    assert all(each in text for each in ("<b>Ann</b> & Co", "self-reported", "5/8", "2 tries"))


def test_a_drawn_line_is_judged_and_then_played_out(start):
    app = start()
    app.pick("Lessons", "2")
    app.keys("PgDown")
    at_page(app, "At rate 0.5 it remembers")
    for slope, words in (
        (0.63, "where the line is now"),
        (0.1, "other way"),
        (1.5, "further"),
        (9, "Too far"),
    ):
        drag(app, (0, 0), (min(10, 18 / slope), min(10 * slope, 18)))
        app.press("Check")
        assert words in reply(app)
    assert (app.document.run.steps, len(app.document.table.y)) == (1, 2)
    drag(app, (0, 0), (5, 16))
    app.press("Check")
    app.until(lambda: app.document.run.steps == 2)


def test_progress_is_remembered_and_the_map_leads_to_any_page(start):
    first = start()
    first.pick("Lessons", "2")
    first.type("5", "Your answer")
    first.keys("PgDown")
    at_page(first, "At rate 0.5 it remembers")
    app = start()
    app.press("Go on with the course")
    at_page(app, "At rate 0.5 it remembers")
    app.press("Map")
    assert "answered 1 of" in app.dialog().summary.text()
    app.control("XOR", app.dialog()).click()
    at_page(app, "XOR")


def test_a_pages_numbers_are_live_and_it_can_be_restored(start):
    app = start()
    app.pick("Lessons", "2")
    app.keys("Right")
    assert "is 0.85714." in app.ui.lesson.part.prose.text()
    app.click(app.place(5, 5))
    assert len(app.document.table.y) == 2  # On this page a stray click adds no point.
    app.press("Restore")
    assert "is 0.5." in app.ui.lesson.part.prose.text()


def own_lesson(folder, text, top=""):
    path = folder / "mine.toml"
    path.write_text(
        f"{top}\n[[page]]\ntitle = \"Mine\"\nsource = \"xor\"\ntext = '''{text}'''", "utf-8"
    )
    return path


def test_format_1_keeps_dollars_and_stars_as_text(start, tmp_path):
    paragraphs = [
        "It costs $5, or $x$ *more* <b>or less</b> &amp; `so` ~~on~~ a_b_c __d__.",
        r"# \(x\) \[y\] ![a](b.png) [c](d) [e]: f | g \\",
        *("1. one", "- two", "> three", "+ four", "---", "```", "{step}) five"),
    ]
    app = start()
    app.drop(own_lesson(tmp_path, "\n\n".join(paragraphs)))
    at_page(app, "Mine")
    assert app.ui.lesson.part.prose.text() == "\n".join(paragraphs).replace("{step}", "0")
    assert app.session.shows_maths


def test_format_2_shows_its_own_picture_and_no_html(start, tmp_path):
    (folder := tmp_path / "lesson").mkdir()
    Image.new("RGB", (40, 40), "#00ff00").save(folder / "own one.png")
    Image.new("RGB", (40, 40), "#ff0000").save(tmp_path / "secret.png")
    text = rf'**Bold** $5 or $6 ![a](own%20one.png) <img src="{tmp_path}/secret.png"> $m^{{2}}$'
    app = start()
    app.drop(own_lesson(folder, text, "format = 2"))
    at_page(app, "Mine")
    prose = app.ui.lesson.part.prose
    assert prose.text().startswith("Bold $5 or $6 \ufffc <img src=")
    image = prose.grab().toImage()
    colours = {
        image.pixel(QPoint(x, y)) for x in range(image.width()) for y in range(image.height())
    }
    assert QColor("#00ff00").rgb() in colours and QColor("#ff0000").rgb() not in colours


def test_sliding_x0_along_the_plane_changes_neither_distance(start):
    app = start()
    app.pick("View", "A plane and its distances")
    before = app.view.sheet.text().splitlines()
    assert before[2].endswith("7.5 ÷ 2.5 = 3")
    drag(app, (1, 3), (3, 1.5), plot=app.view.plot)
    after = app.view.sheet.text().splitlines()
    assert "x₀ = (3, 1.5)" in after[0] and after[1:] == before[1:]


def test_a_descent_that_ends_on_a_level_valley_floor_is_not_told_it_fell_short(start):
    app = start()
    open_page(app, "The gradient points uphill")
    app.until(lambda: "Distance from the optimum" in app.view.captions[0].text())
    app.keys("End")
    app.until(lambda: "more than one optimum" in app.view.captions[0].text())


def test_presenter_mode_keeps_the_settings_that_a_task_asks_for(start):
    app = start()
    open_page(app, "How many units?")
    app.keys("F5")
    app.activate()
    assert app.window.isFullScreen() and app.ui.learner.isVisible()
    app.keys("Esc")
