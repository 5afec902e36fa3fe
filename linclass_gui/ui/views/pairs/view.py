"""The Pairs view: choose some features, and have each pair of them rated and drawn."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QWidgetAction,
)

from linclass_gui.analysis.projections import (
    rate_pairs,
    telling_features,
)
from linclass_gui.files.catalogue import MOST_PAIRED
from linclass_gui.session.session import Session
from linclass_gui.ui.views.pairs.picture import MOST_POINTS, PairsPicture
from linclass_gui.ui.widgets.basics import column, described, label, row
from linclass_gui.ui.widgets.observer import Observer


class PairsView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = PairsPicture(session)
        self.caption = label(role="muted", wrap=True)
        self.choices = QListWidget()
        self.choices.itemChanged.connect(self._choose)
        self.chooser = described(QToolButton(), "Features", f"Choose up to {MOST_PAIRED} to show")
        self.chooser.setText("Features ▾")
        self.chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.chooser)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.choices)
        menu.addAction(holder)
        menu.aboutToShow.connect(self._list_features)
        self.chooser.setMenu(menu)
        below = row(self.caption, self.chooser)
        below.setStretch(0, 1)
        layout = column(self.picture, below)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._shown: object = None

    def refresh(self) -> None:
        data, chosen = self.document.examples.shown, self.document.view["paired"]
        if self._shown == (data, chosen):
            return
        self._shown, features = (data, chosen), chosen or telling_features(data, 4)
        self.picture.present(data, features)
        text = "On the training points, lines do best on the framed pair. Click any to open it."
        if len(data.y) > MOST_POINTS:
            text += f" {MOST_POINTS:,} points are drawn."
        self.caption.setText(text)
        work, done = partial(rate_pairs, data, features), partial(self.picture.rate, data)
        self.session.jobs.start("pairs", work, done, "Rating the pairs of features…")

    def _list_features(self) -> None:
        self.choices.blockSignals(True)
        self.choices.clear()
        for index, name in enumerate(self.document.table.feature_names):
            shown = index in self.picture.features
            item = QListWidgetItem(name, self.choices)
            item.setCheckState(Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
        self.choices.blockSignals(False)
        self.choices.setFocus()

    def _choose(self, item: QListWidgetItem) -> None:
        chosen = set(self.picture.features) ^ {self.choices.row(item)}
        if 2 <= len(chosen) <= MOST_PAIRED:
            self.document.change_view(paired=tuple(sorted(chosen)))
            return
        self.notices.tell(f"The Pairs view shows from 2 to {MOST_PAIRED} features.")
        self.choices.blockSignals(True)
        item.setCheckState(Qt.CheckState.Checked if len(chosen) < 2 else Qt.CheckState.Unchecked)
        self.choices.blockSignals(False)
