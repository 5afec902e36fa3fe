"""Nothing that a user made goes without a question, or without a way back."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.base.progress import unwatched
from linclass_gui.data.dataset import TEST
from linclass_gui.files.opening import Opened
from linclass_gui.session.saving import RecoveryCopies

FIRST = {0: [(-3, 3), (-2, 4), (-4, 1)], 1: [(3, -3), (2, -4), (4, -1)]}
LATER = {0: [(0, 4), (-4, -2)], 1: [(0, -4), (4, 2)]}
ALL = {place for group in (FIRST, LATER) for places in group.values() for place in places}


@pytest.fixture
def rewound(sit):
    """Six points, training, four more points, and then back to step 0."""
    app = sit("empty")
    for label, places in FIRST.items():
        app.draw(label, *places)
    app.do(app.player.finish_epoch)
    for label, places in LATER.items():
        app.draw(label, *places)
    app.seek(0)
    assert len(app.places) == 6
    return app


@pytest.mark.parametrize(
    "change",
    [
        lambda app: app.change(lr=0.5),
        lambda app: app.change(rule="hinge"),
        lambda app: app.change(seed=3),
        lambda app: app.editor.choose_axes((1, 1)),
        lambda app: app.editor.regenerate(0, 3, 0),
        lambda app: app.draw(0, (1, 1)),
        lambda app: app.editor.train_on(app.row_at(-3, 3)),
        lambda app: app.editor.move_to_set(app.row_at(-3, 3), TEST),
        lambda app: app.editor.make_positive(0),
    ],
)
def test_a_change_after_a_rewind_keeps_the_later_points(rewound, change):
    rewound.do(change, rewound)
    assert rewound.places >= ALL


def test_a_point_is_found_again_among_later_ones(rewound):
    app = rewound
    app.seek()
    app.do(app.editor.delete_points, app.row_at(-3, 3))
    app.seek(0)
    app.do(app.editor.drag_point, app.row_at(3, -3), np.array([5.0, -5.0]))
    assert app.places == ALL - {(-3, 3), (3, -3)} | {(5, -5)}


def test_a_new_recipe_replaces_only_the_generated_points(sit):
    app = sit("blobs")
    app.draw(1, (5.5, 5.5))
    app.do(app.editor.regenerate, 4500, *app.document.table.recipe[1:])
    assert_allclose(app.document.table.X, [*lc.load("blobs", size=4500).X, [5.5, 5.5]])


@pytest.mark.parametrize(
    "change",
    [
        lambda app: app.change(seed=3),
        lambda app: app.change(seed=3, rule="hinge", hidden=[2]),
        lambda app: app.editor.reset(),
        lambda app: app.editor.choose_axes((0, 1)),
        lambda app: app.comparer.vary("seed", [1, 2]),
        lambda app: (app.comparer.vary("lr", [0.1, 0.2]), app.change(seed=3)),
        lambda app: (app.comparer.pin(), app.change(seed=3)),
    ],
)
def test_test_points_chosen_by_hand_outlast_what_asks_for_no_new_split(sit, change):
    app = sit()
    app.do(app.editor.move_to_set, np.arange(10), TEST)
    chosen = app.document.table.is_test
    app.do(change, app)
    for run in app.document.experiment.runs:
        assert_array_equal(run.data.is_test, chosen)


def test_they_outlast_a_new_seed_after_saving_too(sit, tmp_path):
    app = sit()
    app.do(app.editor.move_to_set, np.arange(10), TEST)
    app.do(app.saver.write, tmp_path / "a.linclass")
    again = sit(Opened.saved_in(tmp_path / "a.linclass", unwatched))
    again.change(seed=3)
    assert_array_equal(again.run.data.is_test, app.run.data.is_test)
    again.change(test_share=0.5)
    assert again.run.data.is_test.sum() == 75


def test_a_new_seed_draws_an_untouched_split_again_as_train_does(sit):
    app = sit()
    app.change(seed=3)
    assert_array_equal(app.run.data.is_test, lc.train(lc.load("iris"), seed=3).data.is_test)


def test_a_pinned_run_is_unsaved_work_and_a_setting_is_not(sit):
    app = sit()
    app.change(lr=0.3)
    assert not app.document.unsaved
    app.do(app.comparer.pin)
    assert app.document.unsaved
    app.do(app.document.undo)
    assert not app.document.unsaved


def test_undoing_past_a_save_is_unsaved(sit, tmp_path):
    app = sit()
    app.change(lr=0.7)
    app.do(app.saver.write, tmp_path / "a.linclass")
    assert not app.document.unsaved
    app.do(app.document.undo)
    assert app.document.unsaved


def test_a_save_from_elsewhere_is_noticed_even_at_the_same_time_and_size(sit, tmp_path):
    lc.train(lc.load("fruit")).save(path := tmp_path / "a.linclass")
    first, second = (sit(Opened.saved_in(path, unwatched)) for _ in range(2))
    first.do(first.saver.write, path)
    second.do(second.saver.write, path)
    assert first.saver.file_has_changed and not second.saver.file_has_changed
    written = path.stat()
    first.do(first.saver.write, path)
    os.utime(path, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert second.saver.file_has_changed


@pytest.fixture
def drawn_on_pages(sit, tmp_path):
    """A lesson of three pages, with the point (n, n) added on page n."""
    pages = (f'[[page]]\ntitle = "{title}"\ntext = ""\nsource = "xor"\n' for title in "abc")
    (tmp_path / "a.toml").write_text("format = 3\n" + "".join(pages))
    app = sit()
    for number in (1, 2, 3):
        app.do(app.lesson_flow.begin, tmp_path / "a.toml", number)
        app.draw(0, (number, number))
    return app


def test_recovery_keeps_the_work_on_every_page(drawn_on_pages, sit, tmp_path):
    RecoveryCopies(tmp_path).write(drawn_on_pages.document.unsaved)
    (left,), app = RecoveryCopies.all_in(tmp_path), sit()
    *others, latest = left.read(unwatched)
    app.do(app.document.open, latest, *others)
    for number in (1, 2, 3):
        app.do(app.lesson_flow.begin, tmp_path / "a.toml", number)
        assert app.places & {(1, 1), (2, 2), (3, 3)} == {(number, number)}
    assert len(app.document.unsaved) == 3


def test_recovery_needs_no_lesson_and_drops_only_what_was_saved(drawn_on_pages, tmp_path):
    app, copies = drawn_on_pages, RecoveryCopies(tmp_path / "copies")
    copies.folder.mkdir()
    copies.write(app.document.unsaved)
    app.do(app.saver.write, tmp_path / "page 3.linclass")
    copies.write(app.document.unsaved)
    (tmp_path / "a.toml").unlink()
    versions = copies.read(unwatched)
    assert sorted(version.frame.run.data.X[-1, 0] for version in versions) == [1, 2]
    assert all(version.is_modified for version in versions)
    copies.discard()
    assert not list(copies.folder.iterdir())


def test_work_from_a_closed_lesson_is_still_unsaved_after_undoing_a_page_turn(drawn_on_pages):
    app = drawn_on_pages
    app.do(app.lesson_flow.turn, -1)
    app.lesson_flow.close()
    app.do(app.document.undo)
    assert (3, 3) in app.places and len(app.document.unsaved) == 3


@pytest.mark.parametrize(
    ("source", "options"),
    [("overlap", {}), ("overlap", {"rule": "softmax"}), ("moons", {"hidden": 3})],
)
def test_the_positive_class_is_chosen_undone_and_saved(sit, tmp_path, source, options):
    app = sit(source, epochs=2, **options)
    app.seek()
    before, X = app.run, app.run.data.X
    app.do(app.editor.make_positive, 0)
    app.do(app.saver.write, tmp_path / "a.linclass")
    for run in app.run, lc.open_run(tmp_path / "a.linclass"):
        assert run.data.class_names == before.data.class_names[::-1]
        assert_array_equal(run.data.y, 1 - before.data.y)
        assert_allclose(run.model.probabilities(X), before.model.probabilities(X)[:, ::-1])
    app.change(threshold=0.1)
    assert app.run.model.predict(X).sum() > (before.model.predict(X) == 0).sum()
    app.do(app.document.undo)
    app.do(app.document.undo)
    assert app.run.data.class_names == before.data.class_names


def test_target_offsets_stay_with_their_classes(sit):
    app = sit("fruit", target_offsets=(1, -2))
    app.seek()
    before = app.run.model.predict(app.run.data.X), abs(app.run.model.weights)
    app.do(app.editor.make_positive, 0)
    app.do(app.editor.reset)
    app.seek()
    assert_array_equal(app.run.model.predict(app.run.data.X), 1 - before[0])
    assert_allclose(abs(app.run.model.weights), before[1])
