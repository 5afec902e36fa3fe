"""What must be true of the window after any action."""

import re

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QWidget

from linclass_gui.core.parameters import Parameters
from linclass_gui.files.saved_run import read_experiment, save_experiment
from linclass_gui.runs.history import History
from linclass_gui.session.step_animation import END
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.theme import class_colour, scheme


class Invariants:
    def __init__(self, app, folder, errors):
        self.app, self.file, self.errors = app, folder / "check.linclass", errors
        self.saved = None

    def visible(self, kind):
        return [w for w in self.app.ui.findChildren(kind) if w.isVisible() and w.isEnabled()]

    def check(self):
        app = self.app
        run, score = app.document.run, app.document.snapshot.score
        assert not self.errors, self.errors[0][1]
        assert app.ui.minimumSizeHint().width() <= 1024
        for part in self.visible(Plot):
            corner = app.spot(part, part.rect().bottomRight())
            assert corner.x() < app.window.width(), (part, corner)
        texts = [w.accessibleDescription() for w in self.visible(QWidget)]
        texts += [w.text() for w in self.visible(QLabel)]
        assert not re.search(r"\b(nan|inf)\b|−0\.0+\b(?!e)", " ".join(texts), re.I), texts
        if run.steps - run.segment.first_step in range(1, 3000):  # the same from a cold start
            replayed = run.segment.model_at(History().reach(run.segment, run.steps))
            assert_array_equal(numbers_of(run.model), numbers_of(replayed))
        if score and not score.sampled and app.session.player.settled and len(run.data.y):
            wrong = np.flatnonzero(run.model.predict(run.data.X) != run.data.y)
            if run.hide_test:
                wrong = np.setdiff1d(wrong, run.examples.test_rows)
            assert sorted(score.mistakes) == wrong.tolist()
        if app.shows_the_plane and run.learner.classifies and len(run.data.y):
            self.check_shading(app.window.grab().toImage())
        for snapshot in app.document.frame.snapshots:
            self.check_step(snapshot)
        self.check_saving()

    def check_step(self, snapshot):
        """The model on show is what the NumPy step makes of the one before, whoever trained it."""
        run, update = snapshot.run, snapshot.update
        if update is None:
            return
        learner = run.segment_at(run.steps - 1).learner
        before, rows = update.before.astype(float), update.rows
        with np.errstate(all="ignore"):
            after, scores = learner.step(
                before, learner.inputs(rows), learner.targets(rows), update.rate
            )
            errors = learner.errors(scores, learner.targets(rows))
        size = max(1, np.abs(before.flat()).max(), np.abs(after.flat()).max())
        tolerance = 1e-3 if run.data.image_shape else 1e-7
        is_sensitive = max(size, np.abs(scores).max()) > 1e4
        could_tie = learner.rule.mistakes_only or learner.rule.margin
        if is_sensitive or (
            could_tie and (errors != update.errors).any()
        ):  # The last digit decides.
            assert (
                is_sensitive
                or np.abs(np.abs(scores) - learner.rule.margin).min() < tolerance * size
            )
            return
        assert_allclose(update.after.flat(), after.flat(), atol=tolerance * size)
        assert_allclose(update.scores, scores, atol=tolerance * size * max(1, np.abs(scores).max()))
        if run.steps > run.segment.first_step:
            shown = learner.model_of(update.after, learner.scaling)
            assert_array_equal(numbers_of(run.model), numbers_of(shown))

    def check_saving(self):
        document = self.app.document
        experiment, view = document.experiment, document.view
        if self.saved == (experiment.runs, view) or not self.app.session.player.settled:
            return
        self.saved = experiment.runs, view
        save_experiment(self.file, experiment, view)
        again, view_again = read_experiment(self.file)
        assert (view_again, again.focus, again.varied) == (
            view,
            experiment.focus,
            experiment.varied,
        )
        for old, new in zip(experiment.runs, again.runs, strict=True):
            assert (new.steps, new.reached, new.settings) == (old.steps, old.reached, old.settings)
            assert_array_equal(numbers_of(new.model), numbers_of(old.model))
            for part in ("X", "y", "is_test", "class_names"):
                assert_array_equal(getattr(new.newest.table, part), getattr(old.newest.table, part))

    def check_shading(self, picture):
        """Where one class wins clearly all round a place, the picture has its colour there."""
        app, run = self.app, self.app.document.run
        scene, coordinates = app.plane.scene_shown, app.plane.coordinates
        assert scene.snapshot is app.document.snapshot
        if (
            scene.time < END
            or "regions" not in scene.view.overlays
            or coordinates.area.width() < 60
        ):
            return
        size = np.array(coordinates.area.size().toTuple())
        found, wanted = [], []
        for share in np.linspace(0.15, 0.85, 7):
            places = coordinates.to_data(
                size * [share, 0.1 + 5 * share % 0.8] + [[0, 0], [-9, -9], [9, 9], [9, -9], [-9, 9]]
            )
            X = np.tile(scene.view.held_values(run), (5, 1))
            X[:, list(scene.view.axes[::-1])] = places[:, ::-1]
            chances = run.model.probabilities(X[:, list(scene.examples.features)])
            if chances[:, winner := chances[0].argmax()].min() > 0.999:
                colours = class_colour(run.data.class_ids[winner]), QColor(scheme().paper)
                wanted.append(np.dot([0.3, 0.7], [colour.getRgb()[:3] for colour in colours]))
                found.append(picture.pixelColor(app.place(*places[0])).getRgb()[:3])
        if len(found) >= 5:  # A marker, a line or a label may cover some.
            assert_allclose(np.abs(np.subtract(found, wanted)).max(axis=1).min(), 0, atol=3)


def numbers_of(model):
    return Parameters.of(model.all_layers).flat()
