"""Two lists that say which unit and link of a network is worked out. They reach every one."""

from linclass_gui.session.selection import Unit
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import Choice, label, row
from linclass_gui.ui.widgets.observer import Observer


class UnitChooser(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.unit = Choice("Unit", "Whose weights to work out", self._choose)
        self.link = Choice("Link", "Which of its weights to work out", self._choose_link)
        self.setLayout(row(label("Into", "muted"), self.unit, label("from", "muted"), self.link))
        self._shown: object = None

    def refresh(self) -> None:
        selection, learner = self.selection, self.document.run.learner
        chosen = selection.unit or selection.followed
        if not learner.settings.hidden or self._shown == (learner, chosen, selection.link):
            return
        self._shown = learner, chosen, selection.link
        *_, planes = names = learner.stage_names
        units: dict[object, str] = {None: "the score"}
        if len(planes) > 1:
            units |= dict(enumerate(planes))
        for layer, layer_names in enumerate(names[1:-1]):
            units |= {Unit(layer, place): name for place, name in enumerate(layer_names)}
        self.unit.present(units, chosen if chosen in units else None)
        sources = names[selection.unit.layer if selection.unit else -2]
        self.link.present({None: "all"} | dict(enumerate(sources)), selection.link)

    def _choose(self, chosen: Unit | int | None, link: int | None = None) -> None:
        if isinstance(chosen, Unit):
            self.selection.follow_unit(chosen, link)
        else:
            self.selection.follow(chosen, link)

    def _choose_link(self, link: int | None) -> None:
        self._choose(self.unit.value, link)
