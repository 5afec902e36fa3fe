"""The Sweep view: the form that plans a sweep, its picture and its conclusion."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.errors import LinclassError
from linclass_gui.session.run_names import VARIABLES, variables_of
from linclass_gui.session.session import Session
from linclass_gui.ui.views.sweep.picture import SweepPicture
from linclass_gui.ui.views.sweep.summary import conclusion
from linclass_gui.ui.widgets.basics import Choice, boxed, column, label, plain_button
from linclass_gui.ui.widgets.fields import TextField
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note

_RANGES = {
    "lr": "0.0001..10:11",
    "l2": "0.0001..1:9",
    "l1": "0.0001..1:9",
    "batch_size": "1..64:7",
    "epochs": "1..100:7",
}
# Each is so many repeats, and so many folds.
_TRIALS = {
    (1, 3): "3 folds",
    (1, 5): "5 folds",
    (1, 10): "10 folds",
    (3, 0): "3 repeats",
    (5, 0): "5 repeats",
    (10, 0): "10 repeats",
}
_RANGE_TIP = "A list, or a range such as 0.001..1:7 for seven values from 0.001 to 1"
_INVITATION = (
    "Press Sweep. Each value is trained several times, with the other settings as they are on "
    "the left."
)


class SweepView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.comparer.swept)
        self._names, self._trials = ["lr", ""], (1, 5)
        self.settings, self.values, form = list[Choice](), list[TextField](), QGridLayout()
        for line, (word, name) in enumerate((("Vary", "First"), ("and", "Second"))):
            self.settings.append(
                Choice(f"{name} setting", "A setting to sweep", partial(self._choose, line))
            )
            self.values.append(TextField(f"{name} values", _RANGE_TIP))
            self.values[line].entered.connect(self.values[line].present_words)
            for place, widget in enumerate((label(word), self.settings[line], self.values[line])):
                form.addWidget(widget, line, place)
        self.values[0].present_words(_RANGES["lr"])
        tip = "Folds hold out each part of the training points in turn. Repeats change the order."
        self.trials = Choice("Trials", tip, self._choose_trials)
        form.addWidget(self.trials, 0, 3)
        form.addWidget(plain_button("Sweep", "Train all these runs", self._start, "primary"), 1, 3)
        for place, share in enumerate((0, 3, 3, 2)):
            form.setColumnStretch(place, share)
        form.setContentsMargins(6, 0, 0, 0)
        self.scores, self.caption = SweepPicture(session), Note("What the sweep found")
        self.caption.set_lines(3.2)
        parts = column(self.scores, self.caption, margin=6)
        parts.setStretch(0, 1)
        self.picture, self._hint = boxed(parts), " Click a result to open its run."
        self.setLayout(column(form, self.picture))

    def prepare_for_export(self) -> None:
        self._hint = ""

    def refresh(self) -> None:
        run, sweep = self.document.run, self.comparer.sweep
        first, second = self._names
        self.settings[0].present(variables_of(run, also=first), first)
        self.settings[1].present({"": "nothing else"} | variables_of(run, also=second), second)
        self.values[1].setEnabled(bool(second))
        self.trials.present(_TRIALS, self._trials)
        if sweep is None:
            self.caption.present(_INVITATION, muted=True)
        elif sweep.plan.examples is not run.newest and self._hint:
            self.caption.present(f"The points have changed since. {conclusion(sweep)}")
        else:
            self.caption.present(conclusion(sweep) + self._hint)

    def _choose(self, line: int, name: str) -> None:
        self._names[line] = name
        self.values[line].present_words(
            name and (_RANGES.get(name) or typed(VARIABLES[name].usual))
        )
        self.refresh()

    def _choose_trials(self, trials: tuple[int, int]) -> None:
        self._trials = trials

    def _start(self) -> None:
        chosen = [
            (name, field.text())
            for name, field in zip(self._names, self.values, strict=True)
            if name
        ]
        try:
            vary = {name: parse_values(name, text) for name, text in chosen}
        except LinclassError as error:
            self.notices.tell(str(error))
            return
        if len(vary) < len(chosen):
            self.notices.tell("Choose two different settings, or “nothing else”.")
        else:
            self.comparer.start_sweep(vary, *self._trials)
