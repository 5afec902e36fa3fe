"""Practice questions and worksheets, in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

import linclass_gui as lc
from tests.teaching.homework import clozes, groups


def practising(start):
    data = lc.Dataset.from_arrays([[1, 2], [3, -1]], [0, 1])
    app = start(data, rule="perceptron", lr=0.5, standardize=False, order="listed")
    app.keys("P")
    return app, app.ui.practice.part


def answer(app, *texts):
    for field in app.ui.practice.part.fields:
        field.clear()
    for name, text in zip(("new w₁", "new w₂", "new b"), texts, strict=True):
        app.type(text, name)


def test_practice_names_a_slip_and_allows_another_try(start):
    app, panel = practising(start)
    assert "x = (1, 2)" in panel.givens.text() and "3 decimal places" in panel.wanted.text()
    answer(app, "-1", "-2", "-1")
    assert "multiply by the rate" in panel.verdict.text() and panel.verdict.isVisible()
    assert app.document.run.steps == 0 and not app.ui.step.isVisible()
    answer(app, "-0,5", "-1.002", "-0.5")
    assert panel.verdict.text() == "Right." and app.ui.step.isVisible()
    app.press("Next question")
    app.type("0", "error")
    app.press("Show the answer")
    assert "at error" in panel.verdict.text() and "as 0" in panel.verdict.text()
    assert app.document.run.steps == 2 and panel.verdict.isVisible()


def test_stepping_never_shows_an_answer_that_was_not_asked_for(start):
    app, panel = practising(start)
    app.keys("Right", "PgDown", "M")
    app.press("Step")
    assert app.document.run.steps == 0 and "would show the answer" in app.notice
    app.press("Show the answer")
    app.keys("Right", "Right")
    assert app.document.run.steps == 1 and panel.title.text().endswith("step 2")
    app.keys("P", "Right")
    assert app.document.run.steps == 2


def test_practice_from_the_keys_alone(start):
    app = start()
    app.keys("P", "Q", "Return", *"1/0", "Return")
    panel = app.ui.practice.part
    below = panel.refusal.y() - panel.fields[1].geometry().bottom()
    assert "1/0" in panel.refusal.text() and 0 < below < 15 and not app.ui.probabilities.isVisible()
    # w = (1, −1) gains the point (2, 3), and b gains 1.
    app.keys("1", "Return", *"6/2", "Return", "2", "Return", *"100%", "Return")
    assert panel.verdict.text() == "Right." and app.document.run.steps == 1
    app.keys("Right", "Q")
    assert app.window.focusWidget().accessibleName() == "score"


def save_worksheet(app, dialog, path):
    app.press("Save as", dialog)
    app.until(lambda: isinstance(app.dialog(), QFileDialog))
    app.name_file(path)
    app.until_notice(f"Wrote {path.name} and")


def test_the_menu_makes_a_worksheet_and_its_key(start, tmp_path):
    app = start("fruit")
    app.pick("Lessons", "Make a worksheet")
    app.choose("Problem", "The open run", app.dialog())
    app.choose("Format", "LaTeX, to edit", app.dialog())
    save_worksheet(app, app.dialog(), tmp_path / "fruit.tex")
    assert "Worksheet: the slope rule" in (tmp_path / "fruit.tex").read_text(encoding="utf-8")
    assert "The line is y =" in (tmp_path / "fruit-key.tex").read_text(encoding="utf-8")
    app.pick("Lessons", "Make a worksheet")
    save_worksheet(app, app.dialog(), tmp_path / "new.pdf")
    assert (tmp_path / "new-key.pdf").read_bytes().startswith(b"%PDF")


def test_the_dialog_previews_and_writes_a_quiz_and_a_file_for_each_name(start, tmp_path):
    app = start("wine")
    app.pick("File", "Export", "Make a worksheet")
    dialog = app.dialog()
    app.choose("Problem", "Backpropagation", dialog)
    app.choose("Format", "Moodle", dialog)
    dialog.versions.selectAll()
    QTest.keyClicks(dialog.versions, "3")
    app.until(lambda: "version 1: backprop" in dialog.preview.accessibleDescription())
    assert "question bank" in dialog.note.text()
    app.until(lambda: "Part 2: a backward pass" in dialog.preview.toPlainText())
    assert "NUMERICAL" not in dialog.preview.toPlainText()
    app.choose("Format", "Canvas", dialog)
    app.until(lambda: "Work out the output of h₁" in dialog.preview.toPlainText())
    app.choose("Format", "Web page", dialog)
    app.until(lambda: "Check" in dialog.preview.toPlainText())
    app.choose("Format", "Moodle", dialog)
    save_worksheet(app, dialog, tmp_path / "week.xml")
    assert len(clozes(str(tmp_path / "week.xml"))) == 3

    (tmp_path / "names.csv").write_text("name\nAnn\nBo\n", encoding="utf-8")
    (tmp_path / "all").mkdir()
    app.pick("Lessons", "Make a worksheet")
    dialog = app.dialog()
    QTest.mouseClick(dialog.roster, Qt.MouseButton.LeftButton)
    app.until(lambda: isinstance(app.dialog(), QFileDialog))
    app.name_file(tmp_path / "names.csv")
    app.until(lambda: "2 names" in dialog.note.text())
    save_worksheet(app, dialog, tmp_path / "all")
    written = {path.name for path in (tmp_path / "all").iterdir()}
    assert written == {"worksheet-Ann.pdf", "worksheet-Bo.pdf"}
    assert (tmp_path / "all-key.pdf").exists()


def test_the_dialog_writes_the_open_lessons_questions(start, tmp_path):
    page = 'title = "a"\ntext = "b"\nsource = "and"\nask = { question = "How many?", number = 4 }'
    (tmp_path / "mine.toml").write_text(f"format = 3\n[[page]]\n{page}", encoding="utf-8")
    app = start("fruit")
    app.session.lesson_flow.begin(tmp_path / "mine.toml")
    app.until(lambda: app.session.lesson_flow.lesson)
    app.pick("Lessons", "Make a worksheet")
    dialog = app.dialog()
    app.choose("Problem", "The lesson", dialog)
    app.choose("Format", "Canvas", dialog)
    app.until(lambda: "How many?" in dialog.preview.toPlainText())
    app.press("Save as", dialog)
    app.until(lambda: isinstance(app.dialog(), QFileDialog))
    app.name_file(tmp_path / "quiz.zip")
    app.until_notice("Wrote quiz.zip")
    assert len(groups(tmp_path / "quiz.zip")) == 1
