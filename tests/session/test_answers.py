"""Answers, practice and the record that is kept of them."""

import hashlib
import json
from datetime import date

import numpy as np
import pytest

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.session.record import CourseRecord
from linclass_gui.session.report import report
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from linclass_gui.teaching.worksheets.parts import Diagram, Label

PAGE = '[[page]]\ntitle = "{}"\ntext = ""\nsource = "fruit-pair"\ncontrols = ["transport"]\n{}\n'
PAGES = {
    "number": 'ask = { question = "How much?", number = 0.4 }',
    "choice": 'ask = { question = "Which?", choices = [{text = "a"}, {text = "b", right = true}] }',
    "point": 'ask = { question = "Where?", point = [5, 10] }',
    "goal": """ask = { question = "Step.", goal = { step = 2 }, slips = [
        { when = { step = [0, 1] }, says = "More." }] }""",
    "practice": "view = { practice = true }",
}


@pytest.fixture
def visit(sit, tmp_path):
    """Launch again, at one page of a lesson that has these `pages`."""

    def launch(title, pages=PAGES):
        path = tmp_path / "own.toml"
        path.write_text("format = 3\n" + "".join(PAGE.format(*each) for each in pages.items()))
        app = sit("xor")
        app.do(app.lesson_flow.begin, path, list(pages).index(title) + 1)
        return app

    return launch


@pytest.fixture(scope="module")
def course():
    return list(map(read_lesson, bundled_lessons()))


def test_pages_with_one_title_have_a_record_each(tmp_path):
    path, record = tmp_path / "own.toml", CourseRecord({})
    path.write_text("format = 3\n" + 2 * PAGE.format("Your turn", PAGES["number"]))
    pages = read_lesson(path).pages
    record.note_try(pages[0], "0.4", is_right=True)
    record.note_try(pages[1], "5", is_right=False)
    assert [record.is_done(page) for page in pages] == [True, False]
    assert [record.attempt(page).answer for page in pages] == ["0.4", "5"]


@pytest.mark.parametrize(
    ("title", "wrong", "right", "shown"),
    [
        ("number", "50%", "2/5", "2/5"),
        ("choice", 0, 1, "choice 2"),
        ("point", "1 1", "(5, 10)", "(5, 10)"),
    ],
)
def test_an_answer_outlasts_a_restart_and_a_new_page(visit, title, wrong, right, shown):
    quiz = visit(title).quiz
    quiz.answer("half")
    assert quiz.refusal and not quiz.tries
    quiz.answer(wrong)
    quiz = visit(title).quiz
    assert quiz.is_open and not quiz.reply.is_right
    quiz.answer(right)
    app = visit(title, {"new": PAGES[title]} | PAGES)
    assert (app.quiz.given, app.quiz.tries, app.quiz.is_open) == (shown, 2, False)
    app.quiz.start_again()
    app.quiz.answer(wrong)
    assert app.record.attempt(app.lesson_flow.page).answer == shown
    assert not visit("new", {"new": PAGES[title]} | PAGES).quiz.given


def test_an_answer_is_not_shown_under_another_question(visit):
    visit("number").quiz.answer("0.4")
    assert not visit("number", {"number": PAGES["number"].replace("much", "far")}).quiz.given


def test_a_goal_marks_itself_and_names_only_a_slip_that_was_made(visit):
    app = visit("goal")
    assert app.quiz.reply is None
    app.seek(1)
    assert app.quiz.reply.text == "More." and not app.record.is_done(app.lesson_flow.page)
    app.seek(2)
    assert app.record.is_done(app.lesson_flow.page)


def test_an_edit_on_a_guided_page_is_kept_but_needs_no_saving(visit):
    app = visit("number")
    app.draw(0, (1, 1))
    app.do(app.lesson_flow.turn, 1)
    assert not app.document.unsaved
    app.do(app.lesson_flow.turn, -1)
    app.lesson_flow.close()
    assert (1, 1) in app.places and not app.document.unsaved
    app.draw(0, (2, 2))
    assert app.document.unsaved


def test_points_drawn_for_no_task_are_the_students_own(course):
    free = [page for lesson in course for page in lesson.pages if not page.is_guided]
    assert [page.values["title"] for page in free] == ["Recap: the largest wins"]


def test_the_record_gives_a_choice_in_its_own_words(course):
    record = CourseRecord({})
    pages = (page for lesson in course for page in lesson.pages)
    page = next(each for each in pages if each.values["title"] == "Softmax regression")
    record.note_try(page, "choice 3", is_right=False)
    assert "All three" in [
        getattr(m, "text", "") for m in report(record, course, "A", date.min)[-1].marks
    ]


def test_a_practice_page_is_done_by_a_right_answer(visit):
    app = visit("practice")
    app.do(app.practice.give_up, app.practice.question(), [None] * 3)
    assert not app.record.is_done(app.lesson_flow.page)
    exercise = app.practice.question()
    app.do(app.practice.check, exercise, [asked.right[0] for asked in exercise.questions])
    assert app.record.is_done(app.lesson_flow.page)


def test_practice_asks_every_change_in_whole_numbers_and_then_gives_the_run_back(sit):
    app = sit("iris")
    app.do(app.practice.toggle)
    X, y, w, asked = app.run.data.X, app.run.data.y, np.array([1, -1, 0]), 0
    for step in range(30):
        x, target = np.append(X[step % 6], 1), 2 * int(y[step % 6]) - 1
        if target * (w @ x) <= 0:
            w, asked, exercise = w + target * x, asked + 1, app.practice.question()
            assert "whole number" in exercise.wanted and abs(w).max() < 10
            assert app.practice.check(exercise, [None, None, *(w[:2] + (asked == 1)), None])
            app.do(app.practice.check, exercise, [None, None, *w])
            assert app.run.steps == step + 1
    assert "No step changes" in app.practice.question()
    assert (app.record.practised("first"), app.record.practised("later")) == (asked - 1, 1)
    app.do(app.practice.toggle)
    assert app.run.data.name == "iris" and not app.document.view.practice


def test_progress_from_before_the_lessons_were_renumbered_is_kept(course):
    old = json.loads((RESOURCES / "old-course.json").read_text(encoding="utf-8"))
    names = [f"{file}\n{title}" for file, titles in old.items() for title in titles]
    store = {f"course/{hashlib.sha256(n.encode()).hexdigest()[:16]}": "answered" for n in names}
    record = CourseRecord(store | {"course/lesson": "05-margins.toml", "course/page": 2})
    pages = {page.place: page for lesson in course for page in lesson.pages}
    assert len({page.values["title"] for page in pages.values()}) == len(pages)
    assert sum(map(record.was_answered, pages.values())) == len(names)
    assert pages[record.last_place()].values["title"] == "The hinge rule"


def test_the_record_of_the_whole_course_is_one_table_with_every_answer(course):
    record = CourseRecord({})
    asking = [page for lesson in course for page in lesson.pages if page.question]
    for number, page in enumerate(asking):
        record.note_try(page, "0", is_right=False)
        record.note_try(page, f"{number}/7", is_right=True)
    (table,) = (part for part in report(record, course, "A", date.min) if isinstance(part, Diagram))
    texts = [mark.text for mark in table.marks if isinstance(mark, Label)]
    assert {f"{number}/7" for number in range(len(asking))} <= set(texts)
    assert texts.count("✓ 2 tries") == len(asking)
