"""A part of a run with fixed points and settings, and which rows each of its steps uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from threading import local
from typing import Any

import numpy as np

from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Checkpoint, Parameters
from linclass_gui.data.dataset import Dataset
from linclass_gui.engine.steps import MOST_SMALL_ROWS, is_worth_compiling

ClassPlanes = dict[int, np.ndarray]  # for each class id, its weights and then its bias


class _Shuffler(local):
    """Holds a random generator for each thread. Seeding one is much quicker than making one."""

    def __init__(self) -> None:
        self.generator = np.random.RandomState(0)


_shuffler = _Shuffler()


def sample_order(order: str, seed: int, epoch: int, count: int) -> np.ndarray:
    """The order of `count` training rows in an epoch, counted from 0.

    Saved runs replay it, so it must never change. NumPy guarantees that of RandomState alone.
    """
    if order == "listed":
        return np.arange(count)
    _shuffler.generator.seed([seed, epoch + 1 if order == "shuffle" else 1])
    return _shuffler.generator.permutation(count)


# All runs share the orders of small tables, which sweeps, trials and rewinds ask for over and over.
_small_orders = lru_cache(4096)(sample_order)


@dataclass(frozen=True, eq=False)
class Segment:
    """Training from `start`, which is the model after `first_step` steps."""

    learner: Learner
    start: Model
    must_compile: bool | None = None  # False is never; None takes the engine that suits the learner
    first_step: int = 0
    epoch: int = 0  # epochs finished before it
    place: int = 0  # samples of the present epoch that were used before it
    forced_row: int | None = None  # it gets one extra step of its own, before the epoch goes on
    by_hand: bool = False  # `start` was set by the user, not reached by the step before
    kept_planes: ClassPlanes = field(default_factory=dict)  # while some classes are switched off
    optimizer_state: Sequence[Any] = ()  # as the segment before left it
    state_steps: int = 0  # the steps that went into that state
    inexact_until: int = 0  # An old saved run took its steps up to this one without exact ties.
    # Shuffling many rows is slow, so the segments of one run share the last few orders.
    orders: Callable[..., np.ndarray] = field(default_factory=lambda: lru_cache(2)(sample_order))

    @cached_property
    def is_compiled(self) -> bool:
        """Whether the compiled loop takes its steps, or else NumPy."""
        return is_worth_compiling(self.learner) if self.must_compile is None else self.must_compile

    def first_checkpoint(self) -> Checkpoint:
        layers = self.learner.start_from(self.start).layers
        parameters = Parameters.of(layers, self.optimizer_state, self.state_steps)
        return Checkpoint(self.first_step, parameters, self.first_step)

    def model_at(self, state: Checkpoint) -> Model:
        """The model of one of its checkpoints, in the data's units."""
        if state.step == self.first_step:
            return self.start
        return self.learner_of(state.step).model_of(state.parameters, self.learner.scaling)

    def learner_of(self, step: int) -> Learner:
        """The learner that takes this step."""
        return self.learner if step > self.inexact_until else self._inexact_learner

    @cached_property
    def _inexact_learner(self) -> Learner:
        return replace(self.learner, exact_ties=False)

    @cached_property
    def checkpoint_bytes(self) -> int:
        copies = 1 + len(self.learner.optimizer.state)
        return copies * self.first_checkpoint().parameters.flat().nbytes

    @property
    def examples(self) -> Examples:
        return self.learner.examples

    @property
    def settings(self) -> Settings:
        return self.learner.settings

    @property
    def data(self) -> Dataset:
        return self.examples.data

    # The schedule. An epoch's last batch may be short, and a forced row's step belongs to no epoch.

    @cached_property
    def epoch_steps(self) -> int:
        return max(1, self._batches(len(self.examples.training_rows)))

    def position(self, step: int) -> tuple[int, int]:
        """After `step` steps: the epochs finished, and the samples used of the next one."""
        taken = max(0, step - self._first_ordinary_step)
        if taken < self._opening_steps:
            return self.epoch, self.place + taken * self.settings.batch_size
        epochs, batches = divmod(taken - self._opening_steps, self.epoch_steps)
        return self.epoch + 1 + epochs, batches * self.settings.batch_size

    def step_after(self, epochs: int) -> int:
        """The step at which `epochs` epochs are finished, or its own first if they already are."""
        if epochs <= self.epoch:
            return self._first_ordinary_step
        later = (epochs - self.epoch - 1) * self.epoch_steps
        return self._first_ordinary_step + self._opening_steps + later

    def batches(self, step: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the `count` steps after `step`, and where each step's batch ends in them."""
        training, settings = self.examples.training_rows, self.settings
        size, rows, ends, used = settings.batch_size, [], [], 0
        orders = _small_orders if len(training) <= MOST_SMALL_ROWS else self.orders
        while count:  # an epoch at a time
            if self.forced_row is not None and step == self.first_step:
                taken = np.array([self.forced_row])
            else:
                epoch, place = self.position(step)
                epoch = epoch if settings.order == "shuffle" else 0
                order = orders(settings.order, settings.seed, epoch, len(training))
                taken = training.take(order[place : place + count * size])
            rows.append(taken)
            ends.append(np.arange(used + size, used + len(taken) + size, size))
            ends[-1][-1] = used + len(taken)
            step, count, used = step + len(ends[-1]), count - len(ends[-1]), used + len(taken)
        return np.concatenate(rows), np.concatenate(ends)

    def samples_by(self, step: int) -> int:
        """How many samples this segment has used by `step`."""
        epoch, place = self.position(step)
        forced = 1 if self.forced_row is not None and step > self.first_step else 0
        return (epoch - self.epoch) * len(self.examples.training_rows) + place - self.place + forced

    def whole_epoch_after(self, step: int) -> int:
        """The end of the first whole epoch that begins at or after `step`."""
        epoch, place = self.position(step)
        return self.step_after(epoch + (2 if place else 1))

    @property
    def _first_ordinary_step(self) -> int:
        return self.first_step if self.forced_row is None else self.first_step + 1

    @cached_property
    def _opening_steps(self) -> int:
        return max(1, self._batches(len(self.examples.training_rows) - self.place))

    def _batches(self, samples: int) -> int:
        return -(-samples // self.settings.batch_size)
