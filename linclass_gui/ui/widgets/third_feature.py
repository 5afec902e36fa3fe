"""A third feature to train on beside the two that are plotted, which Inside can show in 3-D."""

from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import DropDown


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
