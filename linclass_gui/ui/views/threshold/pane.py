"""The threshold as a number to type, above the picture in which it can be dragged."""

from dataclasses import replace
from functools import partial

from linclass_gui.analysis.ranking import Ranking
from linclass_gui.core.metrics import Score
from linclass_gui.files.catalogue import PANES
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.threshold.picture import ThresholdPicture
from linclass_gui.ui.views.threshold.scene import Scene
from linclass_gui.ui.widgets.basics import allow, column, label, row
from linclass_gui.ui.widgets.fields import NumberField
from linclass_gui.ui.widgets.observer import Observer


class ThresholdPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.picture = ThresholdPicture(session)
        tip = "The probability above which the second class wins. It changes no weight."
        self.field = NumberField("Threshold", tip)
        self.field.entered.connect(partial(self.editor.change_setting, "threshold"))
        self.field.refused.connect(self.notices.tell)
        self.field.setFixedWidth(7 * em())
        hint = label("or drag a dot below", "muted")
        hint.setMinimumWidth(1)
        layout = column(row(label("Threshold"), self.field, hint, None), self.picture, spacing=3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._ranked: Score | None = None  # from which the picture's rankings were made

    def refresh(self) -> None:
        run = self.document.run
        reason_disabled = PANES["threshold"].reason_disabled(run.data)
        if not reason_disabled and not run.learner.classifies:
            reason_disabled = "This rule cannot choose between these classes."
        allow(self.field, reason_disabled)
        self.field.present(run.model.threshold)
        self.picture.present(
            None if reason_disabled else self._scene(), reason_disabled or "Working it out…"
        )

    def _scene(self) -> Scene | None:
        """A threshold changes no ranking, so they are kept while it moves, and nothing is late."""
        run, score, old = self.document.run, self.document.snapshot.score, self.picture.scene
        if score is None or score.training.leads is None:
            return None
        if old and self._ranked and not _says_more(score, self._ranked):
            return replace(old, data=run.data, model=run.model)
        self._ranked = score
        rankings = Ranking.of(score.training), Ranking.of(score.test)
        return Scene(run.data, run.model, *rankings, score.sampled)


def _says_more(new: Score, old: Score) -> bool:
    """Whether the `new` score ranks other rows than the `old`, or ranks them otherwise."""
    is_alike = new.examples is old.examples and new.model.scores_like(old.model)
    return not is_alike or (old.sampled and not new.sampled)
