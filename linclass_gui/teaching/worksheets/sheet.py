"""All that one version of a worksheet says. Every format is written from this."""

from dataclasses import dataclass
from functools import cached_property

from linclass_gui.base.expressions import call
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.numerals import short, signed_sum, subscript
from linclass_gui.explain.backprop import stage_symbols
from linclass_gui.explain.blocks import DECAY, Formula
from linclass_gui.explain.formulas import ERROR, GRADIENT
from linclass_gui.explain.linear import LinearExplanation
from linclass_gui.explain.sentences import signed
from linclass_gui.teaching.givens import rule_lines
from linclass_gui.teaching.worksheets.parts import Diagram, Paragraph, TextLine, printable
from linclass_gui.teaching.worksheets.plot import network_diagram, plot
from linclass_gui.teaching.worksheets.problem import PLACES, Problem, is_plain
from linclass_gui.teaching.worksheets.stages import Stage, plain_explanation, stages_of


@dataclass(frozen=True, eq=False)
class Worksheet:
    problem: Problem
    notation: Notation = WORDS
    number: int = 0  # of the version, if there are several
    student: str = ""  # whose it is, if it was made for a name

    @property
    def topic(self) -> str:
        learner = self.problem.learner
        settings, rule = learner.settings, f"the {printable(learner.rule.name)} rule"
        if settings.hidden:
            return f"backpropagation with {rule}"
        if learner.optimizer.state:
            return f"momentum with {rule}"
        return f"a batch with {rule}" if settings.batch_size > 1 else rule

    def title(self, kind: str = "Worksheet") -> str:
        version = f", version {self.number}" if self.number else ""
        return f"{kind}{version}: {self.topic}"

    @cached_property
    def setting(self) -> str:
        return _setting(self.problem, self.notation)

    @cached_property
    def rules(self) -> list[Paragraph]:
        """The formulas, from a point to the new weights."""
        update = self.problem.updates[0]
        step = plain_explanation(update, 0, self.notation)
        if is_plain(update.learner.settings):
            return [Paragraph(rule_lines(step), "The rule, for one point")]
        if update.before.hidden:
            hidden, last = map(rule_lines, step.layers)
            return [Paragraph(hidden, "For a hidden unit"), Paragraph(last, "For the output")]
        lines = rule_lines(step)
        to_error = lines[: list(map(str, lines)).index(str(step.formula))]
        descent = LinearExplanation(update, "score", self.notation, as_gradient=True)
        return [Paragraph(to_error, "For a point"), Paragraph(_descent(descent), "For a step")]

    @cached_property
    def stages(self) -> list[Stage]:
        return stages_of(self.problem, self.notation)

    @property
    def axes(self) -> list[str]:
        is_slope = self.problem.learner.rule.learns_slope
        return ["x", "y"] if is_slope else self.notation.inputs(["x₁", "x₂"])

    @property
    def tools(self) -> str:
        """A sentence on what a student needs."""
        return "Use a calculator." if self.problem.needs_calculator else "You need no calculator."

    @cached_property
    def screen_diagram(self) -> Diagram:
        return self.diagram(is_narrow=True)

    def diagram(self, with_answer: bool = False, is_narrow: bool = False) -> Diagram:
        learner = self.problem.learner
        if not learner.settings.hidden:
            return plot(self.problem, self.axes, with_answer, is_narrow)
        inputs, units, outputs = stage_symbols(learner, self.notation)
        outputs = [printable(name) for name in outputs] if len(outputs) > 1 else ["output"]
        return network_diagram([inputs, units, outputs], self.notation.weights)


def _descent(step: LinearExplanation) -> list[TextLine]:
    """The formulas from the errors to the new weights, by way of the gradient."""
    settings, notation = step.settings, step.notation
    gradient = -(ERROR * step.x)
    if settings.batch_size > 1:
        gradient = call(settings.reduction, gradient)
    _, *formulas = step.update_formulas  # The first is the gradient by the chain rule.
    lines: list[TextLine] = [step.written(GRADIENT, "=", gradient)]
    lines += [each for each in formulas if isinstance(each, Formula)]
    if step.learner.optimizer.state:
        lines.append("Each weight has its own velocity v, which is 0 unless it is given.")
    if settings.learns_bias:
        constant = short(notation.bias_sign)
        penalty = ", with no penalty" if settings.l1 or settings.l2 else ""
        lines.append(f"{notation.bias} moves as the weight of an input of {constant}{penalty}.")
    return lines


def _setting(problem: Problem, notation: Notation) -> str:
    """What the letters mean, what the targets are, and the settings."""
    learner, names = problem.learner, [printable(name) for name in problem.learner.data.class_names]
    settings = learner.settings
    other, own = (signed(target, learner.low_and_high) for target in learner.low_and_high)
    if learner.rule.learns_slope:
        aims = [
            f"{signed_sum(['y', short(offset, PLACES)])} for “{name}”"
            for name, offset in zip(names, settings.offsets, strict=False)
        ]
        aim = " and ".join(aims) if settings.offsets.any() else "its height y"
        sentences = [f"The line y = m × x has the slope m. A point's target is {aim}."]
        if not learner.data.X[:, 0].all():
            sentences.append("A point at x = 0 is skipped.")
    else:
        x, w = (
            f"{each} = ({subscript(each, 1)}, {subscript(each, 2)})"
            for each in (notation.input, notation.weights)
        )
        letters = f"A point is {x} and the weights are {w}."
        if settings.hidden:
            letters = f"A point is {x}. Each unit has its own weights {notation.weights}."
        sentences = [letters, _about_bias(problem, notation)]
        target = "The target" if notation.target == "target" else f"The target {notation.target}"
        if learner.plane_count == 1:
            sentences.append(f"{target} is {own} for “{names[1]}” and {other} for “{names[0]}”.")
        else:
            sentences.append(
                f"Each class has its own weights, whose target is {own} for a point of that class "
                f"and {other} for any other."
            )
    known = {
        "first rate" if settings.decay else notation.rate: settings.lr,
        "decay": settings.decay,
    }
    known |= {
        name.upper(): vars(settings)[name]
        for name in sorted({"l1", "l2"} - learner.unused_settings.keys())
    }
    values = [f"{name} = {short(value, PLACES)}" for name, value in known.items() if value]
    if learner.optimizer.state:
        values.append(f"μ = {short(settings.momentum, PLACES)}")
    if settings.decay:
        values.append(str(DECAY.written_in(notation)))
    sentences.append(f"Use {', '.join(values)}.")
    return " ".join([*sentences, problem.remark]).strip()


def _about_bias(problem: Problem, notation: Notation) -> str:
    learner = problem.learner
    if learner.through_origin:
        return "There is no bias."
    start = f"The {notation.bias_noun} is {notation.bias}"
    if not learner.settings.learns_bias and learner.settings.hidden:
        return f"{start}, and it never changes."
    if not learner.settings.learns_bias:
        values = [short(notation.bias_sign * bias, PLACES) for bias in problem.start.bias]
        return f"{start}, fixed at {', '.join(values)}."
    if notation.bias_is == "weight 0":
        return f"{start}, the weight of {subscript(notation.input, 0)} = 1."
    return f"{start}."
