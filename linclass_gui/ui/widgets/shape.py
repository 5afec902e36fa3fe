"""The controls for what comes before the planes: extra features and hidden units."""

from functools import partial

from linclass_gui.base.settings import MAX_LAYERS, MAX_UNITS
from linclass_gui.core.features import EXTRAS
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    DropDown,
    TextField,
    allow,
    boxed,
    column,
    label,
    menu_button,
    row,
    titled,
)
from linclass_gui.ui.widgets.glossary import TermLabel
from linclass_gui.ui.widgets.observer import SessionWidget

_FEATURES_TIP = "Formulas of the features, such as x₁·x₂, with which the boundary can curve"
_UNITS_TIP = (
    f"Units that learn features of their own. Type a number up to {MAX_UNITS}, or 8, 8 for two "
    f"layers, up to {MAX_LAYERS}; or 0 for none. Restarts."
)
_WIDTH = 7  # ems


class ShapeControls(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        change, actions = self.editor.change_setting, session.actions
        ticks = [actions[f"expand {name}"] for name, extra in EXTRAS.items() if not extra.degree]
        degrees = [actions[f"expand {name}"] for name, extra in EXTRAS.items() if extra.degree]
        self.features = menu_button("Extra features", _FEATURES_TIP, [*ticks, None, *degrees])
        self.units = TextField("Hidden units", _UNITS_TIP)
        self.units.setPlaceholderText("none")
        self.units.entered.connect(partial(change, "hidden"))
        tip = "The function that is applied to each unit's sum. Restarts."
        self.activation = DropDown("Activation", tip, partial(change, "activation"))
        for control in (self.features, self.units, self.activation):
            control.setFixedWidth(_WIDTH * em())
        self._features = boxed(titled(self.features, TermLabel))
        self._activation = boxed(row(label("Activation"), None, self.activation))
        self.setLayout(column(self._features, titled(self.units, TermLabel), self._activation))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document, settings = self.document, self.document.to_adjust.run.settings
        titles = [EXTRAS[name].title.lower() for name in settings.expand] or ["none"]
        words = titles[0] if len(titles) == 1 else f"{len(titles)} kinds"
        self.features.setText(f"{'varied' if document.differs_in('expand') else words} ▾")
        units = ", ".join(map(str, settings.hidden))
        self.units.present_words("varied" if document.differs_in("hidden") else units)
        titles_of = {name: each.title for name, each in ACTIVATIONS.items()}
        self.activation.present(titles_of, settings.activation)
        self._features.setVisible(not document.table.image_shape)
        self._activation.setVisible(bool(settings.hidden))
        controls = {"expand": self.features, "hidden": self.units, "activation": self.activation}
        for name, control in controls.items():
            allow(control, document.why_fixed(name))


class ThirdFeature(DropDown):
    def __init__(self, session: Session) -> None:
        tip = "Train on one more feature, and see the hyperplanes whole, in 3-D. Restarts."
        super().__init__("Third feature", tip, self._choose)
        self._session = session

    @property
    def applies(self) -> bool:
        document = self._session.document
        is_a_table = document.table.X.shape[1] > 2 and not document.table.image_shape
        return is_a_table and document.run.settings.is_linear

    def refresh(self) -> None:
        document = self._session.document
        names, features = document.table.feature_names, document.examples.features
        others = {each: name for each, name in enumerate(names) if each not in document.view.axes}
        third = next((each for each in features if each in others), None)
        none = "Add a third, for 3-D…" if len(features) <= 3 else "Keep three, for 3-D…"
        self.present({None: none} | others, third if len(features) == 3 else None)

    def _choose(self, third: int | None) -> None:
        document = self._session.document
        if third is None and len(document.examples.features) > 3:
            return
        others = () if third is None else (*document.view.axes, third)
        self._session.editor.choose_features(document.view.axes, others)
        if len(document.examples.features) == 3:
            document.change_view(name="inside")
