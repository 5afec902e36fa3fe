"""The opening example, and what is said about a step."""

from dataclasses import replace

import numpy as np
import pytest

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.data.builtin import OPENING
from linclass_gui.explain.sentences import what_came_of_it


def outcome(session):
    document = session.document
    return what_came_of_it(document.explanation, *document.snapshot.wrong_before_and_after)


def test_each_of_the_first_five_steps_moves_the_line_and_leaves_fewer_wrong(sit):
    session = sit(OPENING)
    assert not session.run.segment.is_compiled
    X, targets = session.run.data.X, 2 * session.run.data.y - 1
    w, b, wrong = np.array([5.0, 6.0]), -35.0, 48
    for _ in range(5):
        session.do(session.player.step)
        (row,) = session.document.snapshot.update.rows
        crossing = -(b + w[1]) / w[0]  # the petal length on the line, at a width of 1 cm
        w, b = w + 0.1 * targets[row] * X[row], b + 0.1 * targets[row]
        assert session.run.model.weights[0] == pytest.approx(w)
        assert abs(crossing + (b + w[1]) / w[0]) > 0.2
        before, wrong = wrong, int(np.sum((X @ w + b) * targets <= 0))
        assert wrong < before and f"falls from {before} to {wrong}" in outcome(session)
    session.seek()
    assert "Converged" in session.notice


def test_a_step_that_changes_nothing_offers_the_next_mistake(sit):
    session = sit(OPENING)
    session.seek(6)
    assert [remedy.action for remedy in session.notices.current.remedies] == ["mistake"]
    session.do(session.player.next_mistake)
    assert session.document.snapshot.update.changed and not session.notice


def test_a_step_that_makes_things_worse_is_called_normal(sit):
    session = sit("iris")
    session.seek(1)
    assert "rises from 37 to 59" in outcome(session) and "normal" in outcome(session)


@pytest.mark.parametrize("options", [{"hidden": 2}, {"expand": ["product"]}, {"bias": False}])
def test_the_datasets_own_start_gives_way_to_another_model(sit, options):
    assert lc.train(lc.load(OPENING), epochs=1, **options).steps == 100
    session = sit(OPENING)
    session.change(**options)
    assert "starting weights" not in session.notice


def test_the_last_dataset_is_remembered_while_it_is_at_hand(sit, tmp_path):
    assert sit("wine").preferences.last_source == "wine"
    preferences = sit("empty").preferences
    assert preferences.last_source == "wine"
    (table := tmp_path / "mine.csv").touch()
    preferences.remember_file(table)
    assert sit(replace(lc.load("xor"), name=table.name)).preferences.last_source == table
    table.unlink()
    assert preferences.last_source is None


def test_validation_rows_from_a_file_bring_the_offer_to_hide_test_scores(sit):
    session = sit(lc.load("iris").with_own_sets(np.arange(150) % 3))
    (remedy,) = session.notices.current.remedies
    session.change(**remedy.settings)
    assert session.run.hide_test and "test scores" not in session.notice


def test_a_proof_is_drawn_on_made_up_points_but_not_on_a_real_table():
    flowers = lc.load("iris", features=[3, 4], classes=[2, 3])
    real, made_up = (
        diagnose(lc.train(data, rule="perceptron", epochs=5)) for data in (flowers, lc.load("xor"))
    )
    assert "No line can separate" in real.text and not len(real.rows) and not real.joins
    assert "purple" not in real.text and made_up.joins
