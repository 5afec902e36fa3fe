"""Controls for the values of the features that are not on the plot's axes."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QLabel, QLayout

from linclass_gui.analysis.slices import Category, categories
from linclass_gui.base.numerals import short
from linclass_gui.data.names import abridged
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import (
    DropDown,
    Slider,
    allow,
    boxed,
    column,
    label,
    plain_button,
    row,
    scrolling,
    titled,
)
from linclass_gui.ui.widgets.observer import Observer

MOST_FEATURES = 60  # that get a control
_NOTCHES = 200


def _caption(hidden_features: int) -> str:
    if not hidden_features:
        return "The model uses only the plotted features. Choose Train ▸ Train on all features."
    text = (
        "The plot's colours assume these values for the other features. A point has its own, "
        "so it can be right and yet lie on another class's colour."
    )
    if hidden_features > MOST_FEATURES:
        text += f" Only the first {MOST_FEATURES} features can be set."
    return text


class SlicePane(Observer):
    """A slider for each measurement, and a list of its real values for each category."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.sliders: dict[int, tuple[Slider, QLabel]] = {}
        self._lists: list[tuple[Category, DropDown]] = []
        self._area = scrolling(label())
        self._built_for: object = None
        self.caption = label(role="muted", wrap=True)
        typical = plain_button(
            "Typical values",
            "Hold each at its mean or its commonest value, in the training points",
            partial(self._hold_all, None),
        )
        self.through = plain_button(
            "At the selected point", "Slice through the selected point", self._through_point
        )
        self.setLayout(column(self.caption, row(typical, self.through, None), self._area))

    def refresh(self) -> None:
        document, examples = self.document, self.document.examples
        hidden = [feature for feature in examples.features if feature not in document.view.axes]
        if self._built_for != (key := (examples.table.feature_names, hidden, categories(examples))):
            self._built_for = key
            self._build(hidden[:MOST_FEATURES])
        self.caption.setText(_caption(len(hidden)))
        held = document.view.held_values(document.run)
        for feature, (slider, value) in self.sliders.items():
            slider.present(round(np.interp(held[feature], self._range(feature), [0, _NOTCHES])))
            value.setText(short(held[feature], 4))
        for category, choice in self._lists:
            now = tuple(held[list(category.features)].tolist())
            choice.present(category.values | {now: category.values.get(now, "another value")}, now)
        allow(self.through, None if len(self.selection.rows) == 1 else "Click one point first.")

    def _build(self, features: list[int]) -> None:
        self.sliders, self._lists, parts = {}, [], []
        found = categories(self.document.examples)
        category_of = {feature: each for each in found for feature in each.features}
        for feature in features:
            if feature not in category_of:
                parts.append(self._slider_for(feature))
            elif all(category_of[feature] is not listed for listed, _ in self._lists):
                parts.append(self._list_for(category_of[feature]))
        self._area.setWidget(boxed(column(*parts, None, margin=2)))

    def _slider_for(self, feature: int) -> QLayout:
        name = abridged(self.document.table.axis_title(feature))
        slider, value = Slider(name, f"Where {name} is held", 0, _NOTCHES), label()
        slider.valueChanged.connect(partial(self._slide, feature))
        self.sliders[feature] = slider, value
        heading = row(label(name, wrap=True), value, shares=(1,))
        return column(heading, slider, spacing=0)

    def _list_for(self, category: Category) -> QLayout:
        name = abridged(category.name)
        choice = DropDown(name, f"Where {name} is held", partial(self._hold, category.features))
        self._lists.append((category, choice))
        return titled(choice)

    def _range(self, feature: int) -> np.ndarray:
        examples = self.document.examples
        return examples.extremes[:, examples.features.index(feature)]

    def _slide(self, feature: int, notch: int) -> None:
        self._hold((feature,), np.interp(notch, [0, _NOTCHES], self._range(feature)))

    def _hold(self, features: tuple[int, ...], values: ArrayLike) -> None:
        held = self.document.view.held_values(self.document.run).copy()
        held[list(features)] = values
        self._hold_all(held)

    def _through_point(self) -> None:
        self._hold_all(self.document.examples.shown.X[self.selection.rows[0]])

    def _hold_all(self, values: np.ndarray | None) -> None:
        self.document.change_view(held=None if values is None else tuple(map(float, values)))
