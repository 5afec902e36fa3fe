"""The Images view: the weights, the step and the gallery, one above the other."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.images.gallery import ORDERS, Gallery
from linclass_gui.ui.views.images.templates import StepInPictures, Templates, Votes
from linclass_gui.ui.widgets.basics import Choice, boxed, column, divider, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note


class ImagesView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.templates, self.step, self.votes = (
            Templates(session),
            StepInPictures(session),
            Votes(session),
        )
        self.gallery = Gallery(session)
        self.order = Choice("Order of the gallery", "How to sort the images", self._fill_gallery)
        self.order.present(ORDERS, "listed")
        self.order.setMinimumWidth(7 * em())
        self.order.setMaximumWidth(14 * em())
        self.legend, self.caption = label(role="muted"), Note("What the gallery holds")
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading = row(self.caption, self.order)
        heading.setStretch(0, 3)
        heading.setStretch(1, 2)
        lower = row(column(heading, self.gallery, spacing=3), self.votes)
        upper = column(self.legend, self.templates, divider(), self.step, spacing=3)
        upper.setStretch(1, 1)
        self.picture = boxed(upper)
        self._layout = column(self.picture, divider(), lower, spacing=3)
        self.setLayout(self._layout)
        self._shown: object = None
        # Images that changed places at every step could not be looked at.
        self._later = QTimer(self, singleShot=True, interval=600)
        self._later.timeout.connect(self._fill_gallery)
        self.selection.pointed.connect(self._follow_pointer)

    def refresh(self) -> None:
        data, score = self.document.run.data, self.document.snapshot.score
        if not data.image_shape:
            return
        self.step.top = self.votes.top = self.gallery.top = data.brightest
        grey = data.image_shape[2] == 1
        whose, total = (
            ("hidden unit", "sum") if self.document.run.settings.hidden else ("class", "score")
        )
        scale = (
            f"red raises its {total}, blue lowers it" if grey else f"colours that raise its {total}"
        )
        self.legend.setText(f"Each {whose}'s weights: {scale}.")
        many = len(self.document.run.learner.stage_names[1]) > 20
        self._layout.setStretch(0, 2 if many else 1)
        self._layout.setStretch(2, 1)
        self.step.setFixedHeight(max(6 * em(), self.height() // (7 if many else 5)))
        for picture in (self.templates, self.step, self.votes):
            picture.update()
        stale = (
            self.gallery.score is None or self.gallery.score.examples is not self.document.examples
        )
        if stale or not self.session.player.running:
            self._fill_gallery()
        elif score and not score.sampled and not self._later.isActive():
            self._later.start()

    def _follow_pointer(self) -> None:
        self.votes.update()
        self.gallery.viewport().update()
        if self.isVisible():
            self._fill_gallery(keep_score=True)

    def _fill_gallery(self, _: object = None, keep_score: bool = False) -> None:
        """Show the newest score of all the rows. A score of a sample would hold other images."""
        score, old = self.document.snapshot.score, self.gallery.score
        if (
            old
            and old.examples is self.document.examples
            and (keep_score or not score or score.sampled)
        ):
            score = old
        if not self.document.run.data.image_shape or (
            score and score.examples is not self.document.examples
        ):
            score = None
        if self._shown != (shown := (score, self.order.value, self.selection.cell)):
            self._shown = shown
            self.caption.present(self.gallery.present(score, self.order.value), muted=True)
