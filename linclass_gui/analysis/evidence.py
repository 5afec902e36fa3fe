"""The facts that a diagnosis rests on, and trials of remedies. Test rows have no part in them."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.analysis.folds import Fold, deal_folds
from linclass_gui.analysis.separability import Verdict, questions, verdicts
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import EVEN, Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.features import Expansion
from linclass_gui.core.model import Model
from linclass_gui.core.slope import learner_for
from linclass_gui.data.dataset import TEST, TRAINING, VALIDATION
from linclass_gui.engine.steps import can_compile
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.history import advance
from linclass_gui.runs.metrics import Predictions, measure, measured_rows, score
from linclass_gui.runs.preparing import changed_settings
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

PATIENCE = 2  # epochs that a run gets before it is diagnosed
GOOD_ENOUGH = 0.9  # training accuracy

Result = TypeVar("Result")


@dataclass(eq=False)
class Evidence:
    """A cache of the facts about some points that are slow to find out."""

    examples: Examples
    _found: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def twins(self) -> np.ndarray:
        """The training rows that share their place with a row of another class."""
        rows, data = self.examples.training_rows, self.examples.data
        if len(rows) * len(self.examples.features) > 100_000:
            return rows[:0]
        places = np.unique(data.X[rows], axis=0, return_inverse=True)[1].ravel()
        one_label = np.zeros(len(rows), int)
        one_label[places] = data.y[rows]
        return rows[np.isin(places, places[data.y[rows] != one_label[places]])]

    def once(self, find: Callable[..., Result], *arguments: Any, progress: Progress) -> Result:
        """What `find` gives for these points and `arguments`. It is worked out only once."""
        if (key := (find, *arguments)) not in self._found:
            self._found[key] = find(self.examples, *arguments, progress)
        return self._found[key]


@dataclass(frozen=True, eq=False)
class Case:
    """A run to be diagnosed, at its present step."""

    run: Run
    evidence: Evidence
    progress: Progress = unwatched

    @cached_property
    def rows(self) -> np.ndarray:
        return measured_rows(self.run.examples, quick=True)[0]

    @cached_property
    def accuracies(self) -> dict[str, float]:
        """The present training accuracy at an even threshold, for each kind of confidence."""
        model = self.run.model.with_threshold(EVEN)
        _, by_score, by_distance = measure(self.run.learner, model, self.rows, rough=True)
        return {"score": by_score, "distance": by_distance}

    @cached_property
    def one_sided(self) -> Predictions | None:
        """The training rows' predictions, if there are two classes and one is never predicted."""
        result = score(self.run.learner, self.run.model, self.run.steps, quick=True)
        if result is None or result.training.classes != 2:
            return None
        return None if result.training.confusion.any(axis=0).all() else result.training

    @cached_property
    def recent_accuracy(self) -> float:
        """The training accuracy averaged over the last epoch, which evens out a jumpy line."""
        run = self.run
        recent = run.curve_between(max(0, run.steps - run.segment.epoch_steps), run.steps)
        now = self.accuracies[run.confidence]
        return float(np.nanmean([now, *recent.values(run.confidence)[0]]))

    def has_had(self, epochs: int) -> bool:
        run, segment = self.run, self.run.segment
        return run.steps - segment.first_step >= min(epochs, run.epochs) * segment.epoch_steps

    @property
    def is_struggling(self) -> bool:
        if self.accuracies[self.run.confidence] == 1:
            return False
        # The perceptron never rests while it makes a mistake.
        restless = self.run.learner.rule.mistakes_only and self.has_had(5)
        return restless or self.recent_accuracy < GOOD_ENOUGH

    def verdict(self, against_rest: bool = False, through_origin: bool = False) -> Verdict:
        """Whether planes can part the training rows, given this run's extra features."""
        question = self.run.learner.expansion, against_rest, through_origin
        return self.evidence.once(_verdict, *question, progress=self.progress)

    def predicts_every_class(self, remedy: Remedy) -> bool:
        """Whether a fresh run with the remedy takes some training rows for each class."""
        settings = self.run.settings.changed(**remedy.settings)
        return self.evidence.once(_predicts_every_class, settings, progress=self.progress)

    def accuracy_after(self, remedy: Remedy) -> float:
        """The training accuracy that a fresh run reaches with the remedy."""
        return float(self._trial(remedy)[TRAINING])

    def _trial(self, remedy: Remedy) -> np.ndarray:
        try:
            settings = changed_settings(self.evidence.examples, self.run.settings, remedy.settings)
            all_features = remedy.action == "all features"
            return self.evidence.once(_accuracies, settings, all_features, progress=self.progress)
        except LinclassError:  # The remedy would pass a limit.
            return np.zeros(2)

    def _reaches(self, remedy: Remedy, accuracy: float) -> bool:
        """Whether its trial has this training `accuracy`, and does no harm in validation."""
        training, validation = self._trial(remedy)
        if training < accuracy or math.isnan(validation):
            return bool(training >= accuracy)
        return bool(validation >= self._trial(Remedy())[VALIDATION])

    def first_reaching(self, remedies: Iterable[Remedy], accuracy: float) -> tuple[Remedy, ...]:
        """The first of the `remedies` whose trial reaches this training `accuracy`, if any does."""
        return tuple(islice((each for each in remedies if self._reaches(each, accuracy)), 1))

    def working(self, *remedies: Remedy, at_least: float = 0.0) -> tuple[Remedy, ...]:
        """The remedies that cure a fifth of the mistakes in a trial, and reach `at_least`."""
        needed = max(at_least, 1 - 0.8 * (1 - self.recent_accuracy))
        return tuple(remedy for remedy in remedies if self._reaches(remedy, needed))

    def curve_with(self, **changes: float) -> Curve:
        """The training and validation curves of a trial with these changes of settings."""
        settings = self.run.settings.changed(**changes)
        return self.evidence.once(_validation_curve, settings, progress=self.progress)

    def validation_loss_with(self, **changes: float) -> float:
        """The validation loss at the end of such a trial; infinite if there can be no trial."""
        curve = self.curve_with(**changes)
        return curve.values("loss")[VALIDATION, -1] if len(curve.steps) else math.inf

    def blame(self, text: str, *remedies: Remedy) -> Finding | None:
        """A finding with this `text`, but only if one of the remedies works in a trial."""
        working = self.working(*remedies)
        return Finding(text, remedies=working) if working else None


MOST_SAMPLES = 100_000  # a trial of a linear model trains on no more samples than this
MOST_WORK = 2 * 10**8  # samples times weights
FEWEST_COMPILED_STEPS = 2000  # A trial of a small model takes the compiled loop if it is longer.
MOST_NUMPY_STEPS = 12_000
LOOKS = 8  # how often a trial is measured
FOLDS = 4
MOST_VALIDATED_ROWS = 2000


def _verdict(
    examples: Examples, expansion: Expansion, against_rest: bool, through_origin: bool, _: Progress
) -> Verdict:
    """The first verdict on the training rows that is not "separable", or else the last."""
    data, rows = examples.expanded(expansion).data, examples.training_rows
    verdict = Verdict(0, None, None)  # With one class there is no question.
    for verdict in verdicts(data, rows, questions(data, rows, against_rest), 2, through_origin):
        if not verdict.separable:
            break
    return verdict


def _predicts_every_class(examples: Examples, settings: Settings, progress: Progress) -> bool:
    run = Run.begin(examples, settings)
    rows = measured_rows(run.examples, quick=True)[0]
    try:
        predicted = next(_models(run, np.ones(1), progress)).predict(run.data.X[rows])
    except LinclassError:
        return False
    return bool(np.isin(run.data.y[rows], predicted).all())


def _accuracies(
    examples: Examples, settings: Settings, all_features: bool, progress: Progress
) -> np.ndarray:
    """A fresh run's training and validation accuracy over its last fifth; 0 if it fails."""
    run = Run.begin(Examples.of(examples.table) if all_features else examples, settings)
    try:
        models = list(_models(run, np.linspace(0.8, 1, LOOKS), progress))
    except LinclassError:
        return np.zeros(2)

    def accuracy(rows: np.ndarray) -> float:
        X, y = run.data.X[rows], run.data.y[rows]
        guesses = [model.with_confidence(settings.confidence).predict(X) for model in models]
        return float(np.mean(np.equal(guesses, y))) if len(rows) else math.nan

    return np.array([accuracy(rows) for rows in measured_rows(run.examples, quick=True)[:TEST]])


def _validation_curve(examples: Examples, settings: Settings, progress: Progress) -> Curve:
    """The curve of a fresh run or, with no validation rows, the mean curve of cross-validation.

    Its steps are shares of the whole run. It is empty if the rows are too many or too few, or if a
    run fails.
    """
    counts = examples.training_counts
    if counts.sum() > MOST_VALIDATED_ROWS or counts.min() < FOLDS:
        return Curve()
    trials = [Fold(examples, examples.validation_rows, examples)]
    if not len(examples.validation_rows):
        trials = deal_folds(examples, FOLDS, 0)
    shares, tables = np.geomspace(0.01, 1, LOOKS), []
    try:
        for fold in trials:
            run, whole = Run.begin(fold.rest, settings), learner_for(fold.whole, settings)
            rows = run.examples.training_rows
            tables.append(
                [
                    [*measure(run.learner, model, rows), *measure(whole, model, fold.rows)]
                    for model in _models(run, shares, progress)
                ]
            )
    except LinclassError:
        return Curve()
    return Curve(np.column_stack([shares, np.mean(tables, axis=0)]))


def _models(run: Run, shares: np.ndarray, progress: Progress) -> Iterator[Model]:
    """The models at these shares of a new run's steps. A long run is cut short."""
    settings, segment = run.settings, run.segment
    samples = min(MOST_SAMPLES * (1 if settings.is_linear else 2), MOST_WORK // run.model.size)
    last = min(run.planned_steps, samples // settings.batch_size + 1)
    if last > FEWEST_COMPILED_STEPS and can_compile(run.learner):
        segment = Segment(run.learner, segment.start, must_compile=True)
    last = last if segment.is_compiled else min(last, MOST_NUMPY_STEPS)
    state = segment.first_checkpoint()
    for share in shares:
        state = advance(segment, state, max(1, round(share * last)), progress)
        yield segment.model_at(state)
