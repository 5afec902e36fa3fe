"""Sliders that set the values of the features which are not on the plot's axes."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLabel

from linclass_gui.base.numerals import short
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import (
    Slider,
    allow,
    boxed,
    column,
    label,
    plain_button,
    row,
    scrolling,
)
from linclass_gui.ui.widgets.observer import Observer

MOST_SLIDERS = 60
_NOTCHES = 200


def _caption(hidden_features: int) -> str:
    if not hidden_features:
        return "The model uses only the plotted features. Choose Train ▸ Train on all features."
    text = (
        "The plot's colours assume these values for the other features. A point has its own, "
        "so it can be right and yet lie on another class's colour."
    )
    if hidden_features > MOST_SLIDERS:
        text += f" Only the first {MOST_SLIDERS} features have sliders."
    return text


class SlicePane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.sliders: dict[int, tuple[Slider, QLabel]] = {}
        self._area, self._built_for = scrolling(label()), None
        self.caption = label(role="muted", wrap=True)
        means = plain_button("At the means", "Hold each at its mean", partial(self._hold, None))
        self.through = plain_button(
            "At the selected point", "Slice through the selected point", self._through_point
        )
        self.setLayout(column(self.caption, row(means, self.through, None), self._area))

    def refresh(self) -> None:
        document, examples = self.document, self.document.examples
        hidden = [feature for feature in examples.features if feature not in document.view.axes]
        if self._built_for != (key := (document.table.feature_names, hidden)):
            self._built_for = key  # type: ignore[assignment]
            self._build(hidden[:MOST_SLIDERS])
        self.caption.setText(_caption(len(hidden)))
        held = document.view.held_values(document.run)
        for feature, (slider, value) in self.sliders.items():
            low, high = self._range(feature)
            slider.present(
                round(np.clip((held[feature] - low) / (high - low or 1), 0, 1) * _NOTCHES)
            )
            value.setText(short(held[feature], 4))
        allow(self.through, None if len(self.selection.rows) == 1 else "Click one point first.")

    def _build(self, features: list[int]) -> None:
        self.sliders, parts = {}, []
        for feature in features:
            name = self.document.table.axis_title(feature)
            slider, value = Slider(name, f"Where {name} is held", 0, _NOTCHES), label()
            slider.valueChanged.connect(partial(self._slide, feature))
            self.sliders[feature] = slider, value
            parts.append(column(row(label(name, wrap=True), value), slider, spacing=0))
            parts[-1].itemAt(0).layout().setStretch(0, 1)  # type: ignore[union-attr]
        self._area.setWidget(boxed(column(*parts, None, margin=2)))

    def _range(self, feature: int) -> np.ndarray:
        examples = self.document.examples
        return examples.extremes[:, examples.features.index(feature)]

    def _slide(self, feature: int, notch: int) -> None:
        held = self.document.view.held_values(self.document.run).copy()
        held[feature] = np.interp(notch, [0, _NOTCHES], self._range(feature))
        self._hold(held)

    def _through_point(self) -> None:
        self._hold(self.document.examples.shown.X[self.selection.rows[0]])

    def _hold(self, values: np.ndarray | None) -> None:
        self.document.change_view(held=None if values is None else tuple(map(float, values)))
