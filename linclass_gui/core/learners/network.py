"""A network: planes on features that hidden layers learn. Backpropagation is the planes' update,
made once more for each layer with that layer's own errors and inputs.
"""

from itertools import pairwise

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, operand, round_number, signed_sum
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.feature_map import FeatureMap
from linclass_gui.core.layers import (
    ACTIVATIONS,
    Activation,
    Curve,
    Layer,
    Layers,
    backward,
    forward,
)
from linclass_gui.core.learners.learner import Listing
from linclass_gui.core.learners.planes import Planes, moved
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Function
from linclass_gui.core.update import Parameters, Update
from linclass_gui.data.dataset import frozen
from linclass_gui.explain.network import NetworkExplanation

MOST_WEIGHTS = 1_000_000


def step(
    layers: Layers,  # the weights and biases of each hidden layer, and last those of the planes
    x: np.ndarray,
    target: np.ndarray,
    error_of: Function,
    f: Curve,  # the hidden units' activation
    slope: Curve,  # and its slope
    rate: float,
    l2: float,
    l1: float,
    has_bias: bool,
) -> tuple[Layers, np.ndarray, np.ndarray]:
    """The samples flow forward, the rule's error flows back, and every layer moves by its own."""
    *hidden, (w, b) = layers
    inputs = forward(hidden, x, f)
    score = inputs[-1] @ w.T + b
    errors = backward(layers, inputs, error_of(score, target), slope)
    new = [
        moved(w, b, inputs[i], errors[i], rate, l2, l1, has_bias) for i, (w, b) in enumerate(layers)
    ]
    return new, score, errors[-1]


class Network(Planes):
    # It cannot start from zeros: units that start alike get the same errors, and stay alike.
    ignores = frozenset({"slope", "target_offsets", "start"})

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[self.settings.activation]

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, of units in each hidden layer, and of planes."""
        return [self.expansion.width, *self.settings.hidden, self.plane_count]

    # Learning

    def first_model(self) -> Model:
        random = np.random.RandomState([self.settings.seed, 0])
        layers = [
            (random.normal(0, 1 / np.sqrt(inputs), (units, inputs)), np.zeros(units))
            for inputs, units in pairwise(self.sizes)
        ]
        layers[0] = self._trainable(layers[0][0]), layers[0][1]
        return self.model_of(Parameters.of(layers), self.scaling)

    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray, np.ndarray]:
        f, slope, settings = self.activation.function, self.activation.slope, self.settings
        penalties = settings.l2, settings.l1
        new, score, error = step(
            old.layers, x, target, self.rule.errors, f, slope, rate, *penalties, settings.bias
        )
        return Parameters.of(new).astype(x.dtype), score, error

    def pull(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return super().pull(old, forward(old.hidden, x, self.activation.function)[-1], errors)

    def seen(self, model: Model, X: np.ndarray) -> np.ndarray:
        return model.transform(X)

    def suitable_rate(self, usual: float) -> float:
        """The more values go into a layer, the further one step moves what comes out of it."""
        leverage = max(self._leverage().mean(), sum(self.settings.hidden))
        # How far a step may move it. Much more, and the spirals never settle.
        room = 0.05 if self.rule.unbounded else 0.45
        return round_number(min(usual, room / leverage) / self.activation.steepest)

    # Between parameters and models. Only the first layer sees the data, and so its scaling.

    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters:
        first, *later = model.layers
        return Parameters(model.weights, model.bias, (scaling.to_training_units(*first), *later))

    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model:
        first, *later = parameters.hidden
        layers = (scaling.to_data_units(*first), *later)
        layers = tuple(Layer(frozen(w, float), frozen(b, float)) for w, b in layers)
        feature_map = FeatureMap(self.expansion, layers, self.activation)
        return Model(parameters.weights, parameters.bias, feature_map=feature_map)

    def score_parts(
        self, model: Model, plane: int, x: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        weights = model.weights[plane]
        return weights, weights * model.transform(x)[0], model.bias[plane]

    # What it can do with these points

    def as_seen(self, model: Model) -> Examples:
        return self.examples.with_columns(model.transform(self.data.X), self.seen_names)

    def check_shape(self) -> None:
        super().check_shape()
        if (count := sum(inputs * units for inputs, units in pairwise(self.sizes))) > MOST_WEIGHTS:
            raise LinclassError(
                f"This network would have {count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
                "Use fewer units."
            )

    # In words

    @property
    def seen_symbols(self) -> list[str]:
        return list(self.seen_names)

    def explain(self, update: Update, confidence: str) -> NetworkExplanation:
        return NetworkExplanation(update, confidence)

    def summary(self, model: Model) -> list[str]:
        first, *later = self.settings.hidden
        if later or first > 4 or self.expansion.width > 4:
            units = " + ".join(map(str, self.settings.hidden))
            return [f"{units} {self.activation.title} units, {counted(model.size, 'weight')}"]
        lines = []
        for name, w, b in zip(self.seen_names, *model.layers[0], strict=True):
            terms = [f"{operand(a)} {x}" for a, x in zip(w, self.expansion.symbols, strict=True)]
            lines.append(f"{name} = {self.activation.title}({signed_sum([*terms, operand(b)])})")
        return [*lines, *super().summary(model)]

    def listing(self) -> Listing:
        planes, f, slope = super().listing(), self.activation.function, self.activation.slope
        hidden = "".join(f"(w{n}, b{n}), " for n in range(1, len(self.settings.hidden) + 1))
        return planes._replace(
            functions=[f, slope, step],
            set_up=[
                *planes.set_up,
                f"f, slope = {f.__name__}, {slope.__name__}",
                f"layers = [{hidden}(w, b)]  # the hidden layers, and then the planes",
            ],
            one_step=[
                *planes.one_step[:-1],
                "layers, score, error = step(layers, x, target, error_of, f, slope, rate, l2, l1, "
                "has_bias)",
            ],
            ending=[
                "*hidden, (w, b) = layers",
                "w1, b1 = hidden[0]",
                "hidden[0] = w1 / spread, b1 - (w1 / spread) @ mean  # back in the data's units",
                'hidden_lists = [{"weights": A.tolist(), "bias": a.tolist()} for A, a in hidden]',
            ],
            seen="forward(hidden, X, f)[-1]",
            further=', "layers": hidden_lists',
        )
