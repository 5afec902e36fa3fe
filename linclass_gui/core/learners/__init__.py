"""The learners. Each owns its parameters, its step and the working of that step."""

from linclass_gui.base.settings import Settings, one_of
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.learners.network import Network
from linclass_gui.core.learners.planes import Planes
from linclass_gui.core.learners.slope import Slope
from linclass_gui.core.rules import find_rule

LEARNERS: dict[str, type[Learner]] = {"planes": Planes, "slope": Slope}


def learner_for(examples: Examples, settings: Settings) -> Learner:
    """The rule's learner. Planes with hidden units before them are a network."""
    rule = find_rule(settings.rule)
    kind = LEARNERS[one_of("learner", rule.learner, LEARNERS)]
    one_of("activation", settings.activation, ACTIVATIONS)
    learner = (Network if kind is Planes and settings.hidden else kind)(examples, settings, rule)
    learner.check_shape()
    return learner
