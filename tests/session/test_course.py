"""The course: its answers, its tasks and its order of ideas."""

import re
from dataclasses import replace
from functools import cache
from math import atan2, cos, exp, hypot, log, tanh

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.runs import metrics
from linclass_gui.teaching.glossary import glossary, search, terms_in
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.questions import ChoiceQuestion

LESSONS = [read_lesson(path) for path in bundled_lessons()]
PAGES = {page.values["title"]: page for lesson in LESSONS for page in lesson.pages}


@cache
def opened_at(title):
    return PAGES[title].set_up()


def run_of(title):
    return opened_at(title).experiment.run


def words_of(page):
    texts = page.question.texts if page.question else []
    return " | ".join([page.values["title"], page.values["text"], *texts])


# The answers, worked out from each page's own points and weights with none of linclass's sums


def score(run, *point):
    assert list(point) in run.data.X.tolist()
    return run.model.weights[0] @ point + run.model.bias[0]


def chances_of_the_truth(run):
    signs = 2 * run.data.y - 1
    return [1 / (1 + exp(-s * score(run, *x))) for x, s in zip(run.data.X, signs, strict=True)]


def squared_loss(X, y, w):
    return np.mean((2 * y - 1 - X @ w) ** 2) / 2


def nudged(loss, w):
    """The gradient of a function, by nudging each of its arguments."""
    return np.array([(loss(w + d) - loss(w - d)) / 2e-6 for d in 1e-6 * np.eye(len(w))])


def gradient(run):
    return nudged(lambda w: squared_loss(run.data.X, run.data.y, w), run.model.weights[0])


def after_descent(run):
    return (run.model.weights[0] - run.settings.lr * gradient(run))[0]


def steps_down_the_valley(run, keeps=0.0):
    rows = run.examples.training_rows
    X, y, w, move = run.data.X[rows], run.data.y[rows], run.model.weights[0], 0
    if run.settings.standardize:
        X, w = X / X.std(axis=0), w * X.std(axis=0)
    for step in range(100):
        if squared_loss(X, y, w) < 0.2:
            return step
        move = keeps * move - run.settings.lr * nudged(lambda at: squared_loss(X, y, at), w)
        w = w + move
    return None


def network_gradient(run):
    """By each hidden unit's two weights and bias, for the first point, which is a B."""
    (hidden, bias), (last, offset) = run.trained_to(0).model.all_layers

    def loss(values):
        outputs = np.tanh(values.reshape(-1, 3) @ [*run.data.X[0], 1])
        return log(1 + exp(-last[0] @ outputs - offset[0]))

    return nudged(loss, np.column_stack([hidden, bias]).ravel()).reshape(-1, 3)


def most_corners_right(_):
    corners, signs = np.array([(1, 1, 1), (-1, -1, 1), (1, -1, 1), (-1, 1, 1)]), [1, 1, -1, -1]
    lines = np.random.default_rng(0).normal(size=(2000, 3))
    return (np.sign(lines @ corners.T) == signs).sum(axis=1).max()


NUMBERS = {
    "Guess the conversion": lambda run: 1 / 1.609344,
    "Errors steer the slope": lambda run: 0.2 + 0.5 * (run.data.X[0, 1] - 20) / 100,
    "At rate 1, only the last point counts": lambda run: (run.data.X[1, 1] - 2) / run.data.X[1, 0],
    "A line that leaves the origin": lambda run: -run.model.bias[0] / run.model.weights[0, 1],
    "Which side is it on?": lambda run: score(run, 3, 2),
    "Weights and the dot product": lambda run: score(run, 4, 3) - run.model.bias[0],
    "The weights are an arrow": lambda run: hypot(*run.model.weights[0]),
    "Up, down or leave it": lambda run: float(score(run, -1, 3) < 0),
    "Which weight has more say?": lambda run: np.dot([2, 0], [-1, 3]) - score(run, -1, 3),
    "Why the update multiplies by x": lambda run: run.trained_to(1).model.weights[0, 1],
    "One number for how wrong": lambda run: (1 - score(run, 3, 1)) ** 2 / 2,
    "Nudge a weight": lambda run: gradient(run)[0],
    "There is x again": lambda run: gradient(run)[1],
    "The gradient points uphill": after_descent,
    "A batch takes the mean": after_descent,
    "A long valley": steps_down_the_valley,
    "Momentum": lambda run: steps_down_the_valley(run, keeps=0.5),
    "Make the bowl rounder": steps_down_the_valley,
    "From a score to a probability": lambda run: 1 / (1 + exp(0)),
    "Every point pulls": lambda run: 0 - 1 / (1 + exp(-score(run, -2, 1))),
    "How likely is what we saw?": lambda run: np.prod(chances_of_the_truth(run)),
    "Log loss": lambda run: -np.log(chances_of_the_truth(run)).mean(),
    "From one point to another": lambda run: score(run, 5, 0) - score(run, 1, 3),
    "The shadow of an arrow": lambda run: hypot(3, 1) * cos(atan2(4, 3) - atan2(1, 3)),
    "A plane from a direction and a point": lambda run: -np.dot([1.5, 2], [2, 1]),
    "The hinge rule": lambda run: 2 / hypot(*run.model.weights[0] / 2),
    "Three features, and a plane": lambda run: run.model.weights.shape[1] + 1,
    "Seen by its scores": lambda run: run.model.weights.size + run.model.bias.size,
    "XOR": most_corners_right,
    "A line with a soft edge": lambda run: tanh(run.model.layers[0].weights[0] @ [-3, 1]),
    "How steep is the bend?": lambda run: nudged(
        lambda at: tanh(at[0]), run.model.layers[0].weights @ [2, 1]
    )[0],
    "The chain rule": lambda run: network_gradient(run)[0, 0],
    "The error flows back": lambda run: -network_gradient(run)[0, 2],
}


def train_to(step):
    return lambda app: app.seek(step)


def set_line(weights, bias):
    return lambda app: app.do(app.editor.set_model, lc.Model([weights], [bias]))


def set_view(**values):
    return lambda app: app.do(app.document.change_view, **values)


def train_with(steps, **settings):
    return lambda app: app.change(restart=True, **settings) or app.seek(steps)


def type_in(text):
    return lambda app: app.do(app.quiz.answer, text)


def take_the_remedy(app):
    app.until(lambda: "Overfitting" in app.notice)
    train_with(app.run.planned_steps, **app.notices.current.remedies[0].settings)(app)


DEEDS = {
    "How far off is it?": set_view(slope_step=(4, 1, 0.5)),
    "The same line can sort fruit": set_line([-2, 1], 0),
    "Aim just past each fruit": train_to(2),
    "At rate 0.5 it remembers": lambda app: app.quiz.answer(np.array([[0, 0], [4, 12.6]])),
    "The bias moves it": set_line([2, 1], -11),
    "A line that can go anywhere": set_line([1, 1], -3.2),
    "A score is a distance in disguise": set_view(projection=(1.5, 2, 3, 1.5, 1, 1)),
    "Some lines are safer than others": type_in("4, 4"),
    "A line for each class": train_to(96),
    "From scores to probabilities": set_view(scores=(2.1, -2, -1.5)),
    "An image is a point": train_to(10),
    "XOR, solved": train_to(160),
    "Rein it in": take_the_remedy,
    "When accuracy misleads": lambda app: app.change(threshold=0.05),
    "Features that are learnt": train_to(640),
    "How many units?": train_with(960, hidden=3),
    "The same step, all the way up": train_to(53_333),
}


@pytest.mark.parametrize("title", DEEDS)
def test_each_task_can_be_done(sit, title):
    app = sit("and")
    app.do(app.lesson_flow.begin, *PAGES[title].place)
    assert app.quiz.is_open and "…" not in PAGES[title].text_at(app.quiz.state)
    DEEDS[title](app)
    assert app.record.was_answered(PAGES[title])


@pytest.mark.parametrize("title", [title for title in PAGES if title not in DEEDS])
def test_each_other_page_opens_and_any_number_that_it_asks_for_is_right(title):
    page, opened = PAGES[title], opened_at(title)
    run = opened.experiment.run
    state = State(run, metrics.score(run.learner, run.model, run.steps), opened.view)
    assert "…" not in page.text_at(state)
    if page.question and not isinstance(page.question, ChoiceQuestion):
        answer = NUMBERS[title](run)
        assert page.question.number == pytest.approx(answer, rel=0.01)
        assert page.question.mark(answer).is_right


def test_a_lesson_leads_on_to_the_next(sit):
    app = sit("and")
    app.do(app.lesson_flow.begin, *LESSONS[1].pages[-1].place)
    app.do(app.lesson_flow.turn, 1)
    app.until(lambda: app.lesson_flow.page.place == LESSONS[2].pages[0].place)


def test_each_lesson_is_short_and_mostly_asks_and_ends_with_a_recap():
    assert len(PAGES) == sum(len(lesson.pages) for lesson in LESSONS)  # No title is used twice.
    for lesson in LESSONS:
        assert lesson.pages[-1].values["title"].startswith("Recap: ") and len(lesson.pages) <= 9
        assert sum(not page.question for page in lesson.pages) <= 2
        assert max(len(page.values["text"].split()) for page in lesson.pages) <= 90


def test_no_page_uses_a_term_before_the_one_that_introduces_it():
    met = set()
    for title, page in PAGES.items():
        new = {name for name, term in glossary().items() if term.page == title}
        bold = " | ".join(re.findall(r"\*\*(.+?)\*\*", words_of(page), re.DOTALL))
        assert new <= terms_in(bold).keys(), title
        met |= new
        assert terms_in(words_of(page)).keys() <= met, title
    assert met == glossary().keys()


def test_terms_are_found_whole_and_by_their_longest_name():
    text = "Log\nloss, two Epochs and a classy epoch; ſcore"
    assert terms_in(text) == {"log loss": (0, 8), "epoch": (14, 20)}
    assert [term.name for term in search("gradient")][:2] == ["gradient", "gradient descent"]
    assert search("cross-entropy")[0].name == "log loss" and not search("zebra")


def test_pages_with_the_same_points_hold_out_the_same_ones():
    for lesson in LESSONS:
        held_out = {}
        for page in lesson.pages:
            at_the_start = replace(page, values=page.values | {"step": 0})
            at_the_start.values.pop("ask", None)
            table = at_the_start.run_and_view().experiment.run.examples.table
            assert_array_equal(held_out.setdefault(table.X.tobytes(), table.sets), table.sets)


def test_a_point_that_a_question_names_is_in_its_picture():
    named = 0
    for title, page in PAGES.items():
        for name, x, y in re.findall(r"\b([AB]) (?:is )?at \$\((.+?), (.+?)\)", words_of(page)):
            data, point = run_of(title).data, [float(each.strip("{}")) for each in (x, y)]
            assert data.class_names[data.y[data.X.tolist().index(point)]] == name
            named += 1
    assert named > 10


def test_the_widest_margin_is_the_one_found_by_eye_and_wider_than_the_page_before():
    run = run_of("The widest margin")
    before, after = run_of("The hinge rule").model, run.trained_to(run.planned_steps).model
    gaps = run.data.X[run.data.y == 0, None] - run.data.X[run.data.y == 1]
    widest = np.linalg.norm(gaps, axis=2).min()
    assert 2 / before.lengths[0] < 2 / after.lengths[0] == pytest.approx(widest, rel=0.03)


def test_what_the_pages_say_will_happen_does():
    run = run_of("So why did the slope rule divide?")
    assert score(run, -1, 3) == 6 and score(run, 0, 1) > 0
    assert run.trained_to(2).model.weights[0, 0] == run.model.weights[0, 0]

    model = run_of("Distance as confidence").model
    distances = (model.weights @ [1, 1] + model.bias) / np.linalg.norm(model.weights, axis=1)
    assert_allclose(distances, [-1.9, -0.6, -1.9, -3.5], atol=0.05)

    run = run_of("Take the bend away")
    places = np.array([[-3.0, 1], [0, 2], [3, 3]])
    first, middle, last = run.trained_to(200).model.plane_scores(places)
    assert_allclose(middle, (first + last) / 2)

    assert_allclose(*run_of("Where to start").trained_to(200).model.layers[0].weights)
