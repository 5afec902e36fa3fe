"""The Train menu: running, stepping, presets, comparisons and the shape of the model."""

from collections.abc import Iterator
from functools import partial

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.numerals import round_number
from linclass_gui.core.features import EXTRAS
from linclass_gui.files.catalogue import picture
from linclass_gui.files.view import SPEEDS
from linclass_gui.runs.epochs import NO_VALIDATION, best_epoch
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command

USUAL_UNITS = (0, 2, 4, 8, 16, 64)


def training_commands(session: Session) -> Iterator[Command]:
    document, player, editor = session.document, session.player, session.editor

    def blocked() -> str | None:
        return document.run.learner.reason_disabled

    def hidden() -> str | None:
        """A lesson's page that hides the ways to train does not train by their keys."""
        can_train = session.lesson_flow.controls & {"transport", "timeline"}
        return None if can_train or document.view.practice else "This page does not train."

    def cannot_step() -> str | None:
        return hidden() or blocked()

    def unused(setting: str) -> str | None:
        return blocked() or document.run.learner.unused_settings.get(setting)

    def every_feature() -> range:
        return range(len(document.table.feature_names))

    def has_all() -> bool:
        return len(document.examples.features) == len(every_feature()) > 2

    def no_classes() -> str | None:
        return (
            None if document.run.learner.classifies else "It takes two classes to choose between."
        )

    def many_runs() -> str | None:
        return "Double-click one run first." if document.shows_all_runs else None

    def step() -> None:
        if document.view.practice and not session.selection.is_asking:
            session.selection.reveal(None)  # The next step is asked before it is taken.
        else:
            player.step()

    def compare_rates() -> None:
        rate = document.run.settings.lr
        rates = round_number(rate / 100), round_number(rate / 10), rate
        session.comparer.vary("lr", rates, then_run=True)

    def go_to_best() -> None:
        run = document.run

        def go(epoch: int) -> None:
            if document.run.segments == run.segments:
                player.seek(run.step_after(epoch))
                text = f"Epoch {epoch:,} had the least validation loss. This is early stopping."
                session.notices.tell(Finding(text, "good"))

        player.pause()
        session.jobs.start("best epoch", partial(best_epoch, run), go, "Finding the best epoch…")

    def change_speed(notches: int) -> None:
        notch = SPEEDS.index(document.view.speed) + notches
        document.change_view(speed=SPEEDS[min(len(SPEEDS) - 1, max(0, notch))])

    def use_distance(on: bool) -> None:
        editor.change_settings(confidence="distance" if on else "score")

    yield Command(
        "run",
        "Run or pause",
        "Train at the chosen speed",
        player.toggle,
        "Space",
        reason_disabled=cannot_step,
    )
    yield Command(
        "step", "Step", "Learn from the next sample", step, "Right", reason_disabled=cannot_step
    )
    yield Command(
        "back",
        "Back",
        "Go back one step",
        player.back,
        "Left",
        reason_disabled=lambda: hidden() if document.run.steps else "This is the start.",
    )
    yield Command(
        "mistake",
        "Next mistake",
        "Go on to the next sample that the model gets wrong",
        player.next_mistake,
        "M",
        reason_disabled=lambda: cannot_step() or no_classes() or many_runs(),
    )
    yield Command(
        "epoch",
        "End of the epoch",
        "Go to the end of this pass through the points",
        player.finish_epoch,
        "Shift+Right",
        reason_disabled=cannot_step,
    )
    yield Command(
        "by hand",
        "By hand",
        "Start again as on paper: no scaling, the listed order, rate 1 and no test points",
        lambda: editor.set_by_hand(not editor.is_by_hand),
        checked=lambda: editor.is_by_hand,
    )
    yield Command(
        "widest margin",
        "Widest margin",
        "Start again with hinge settings that leave the widest gap between the classes",
        lambda: editor.set_widest_margin(not editor.seeks_widest_margin),
        checked=lambda: editor.seeks_widest_margin,
    )
    yield Command(
        "all features",
        "Train on all features",
        "Not only the two that are plotted",
        lambda: editor.choose_features(document.view.axes, () if has_all() else every_feature()),
        reason_disabled=lambda: (
            picture("plane").reason_unsuitable(document.table)
            or (None if document.table.X.shape[1] > 2 else "There are no others.")
        ),
        checked=has_all,
    )
    yield Command(
        "reset",
        "Reset",
        "Start again at step 0, with the same points",
        editor.reset,
        "R",
        reason_disabled=hidden,
    )
    yield Command(
        "first",
        "The start",
        "Rewind to step 0",
        partial(player.seek, 0),
        "Home",
        reason_disabled=hidden,
    )
    yield Command(
        "last",
        "The end",
        "Go to the last planned step",
        lambda: player.seek(document.run.planned_steps),
        "End",
        reason_disabled=hidden,
    )
    yield Command(
        "best epoch",
        "Go to the best epoch",
        "Rewind to the epoch of least validation loss",
        go_to_best,
        reason_disabled=lambda: None if len(document.examples.validation_rows) else NO_VALIDATION,
    )
    yield Command("faster", "Faster", "Run faster", partial(change_speed, 1), "]")
    yield Command("slower", "Slower", "Run more slowly", partial(change_speed, -1), "[")
    yield Command(
        "distance",
        "Distance as confidence",
        "Classes compete on signed distance, not on score",
        lambda: use_distance(document.run.confidence == "score"),
        "D",
        reason_disabled=no_classes,
        checked=lambda: document.run.confidence == "distance",
    )
    for name, title, tip in (
        ("lr", "Rates", "Run three learning rates: too small, about right and too large"),
        ("optimizer", "Optimisers", "Run gradient descent beside momentum and Adam"),
        ("standardize", "Scaling", "Run with and without standardised features"),
    ):
        ask = partial(session.comparer.ask, name)
        yield Command(f"compare {name}", title, tip, ask, reason_disabled=partial(unused, name))
    yield Command(
        "compare rates",
        "Lower rates",
        "Run this rate beside a tenth and a hundredth of it",
        compare_rates,
        reason_disabled=blocked,
    )
    yield Command(
        "pin",
        "Pin this run",
        "Keep it as it is, to compare with what you change next",
        session.comparer.pin,
        reason_disabled=blocked,
    )
    yield Command(
        "stop comparing",
        "Stop comparing",
        "Keep one run, and drop the others",
        session.comparer.stop,
        reason_disabled=lambda: (
            None if document.experiment.is_comparison else "There is only one run."
        ),
    )
    yield Command(
        "train on point",
        "Train on this point",
        "Take one step on the selected point",
        lambda: editor.train_on(int(session.selection.rows[0])),
        "T",
        reason_disabled=lambda: blocked() or _one_training_point(session),
    )


def _one_training_point(session: Session) -> str | None:
    rows = session.selection.rows
    if len(rows) != 1:
        return "Click one point first."
    return (
        "A held-out point is never trained on."
        if session.document.run.data.is_held_out[rows[0]]
        else None
    )


def shaping_commands(session: Session) -> Iterator[Command]:
    """The commands that add extra features or hidden units."""
    document, change = session.document, session.editor.change_setting

    def is_on(name: str) -> bool:
        return name in document.to_adjust.run.settings.expand

    def toggle(name: str) -> None:
        """Switch one kind of extra features. A polynomial replaces any other polynomial."""
        others = [each for each in document.to_adjust.run.settings.expand if each != name]
        others = [each for each in others if not (EXTRAS[each].degree and EXTRAS[name].degree)]
        change("expand", others if is_on(name) else [*others, name])

    def for_tables() -> str | None:
        reason = "Extra features are for tables." if document.table.image_shape else None
        return reason or document.why_fixed("expand")

    def has(units: int) -> bool:
        return document.to_adjust.run.settings.hidden == ((units,) if units else ())

    for name, extra in EXTRAS.items():
        yield Command(
            f"expand {name}",
            f"{extra.title}:  {extra.example}",
            "Let the planes see these terms too, so that the boundary can curve. Restarts.",
            partial(toggle, name),
            reason_disabled=for_tables,
            checked=partial(is_on, name),
        )
    for units in USUAL_UNITS:
        yield Command(
            f"hidden {units}",
            str(units or "None"),
            "Put so many units before the planes, to learn features for them. Restarts.",
            partial(change, "hidden", units),
            reason_disabled=partial(document.why_fixed, "hidden"),
            checked=partial(has, units),
        )
