"""What the pictures of a network share: columns of units, links to click, and a step's flow."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from linclass_gui.session.descriptions import network_in_words
from linclass_gui.session.selection import Unit
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import DropDown, label, row
from linclass_gui.ui.widgets.observer import Observer, SessionWidget

NAME = 1.3  # the height of a name, in ems


Part = tuple[int, int, int | None]  # a unit's stage and place and, for a link into it, its source


@dataclass(frozen=True, eq=False)
class UnitColumn:
    """One stage: the inputs, a hidden layer or the scores."""

    count: int  # of its units, which may be more than are shown
    places: np.ndarray  # of those that are shown
    middles: np.ndarray  # of their tiles, (shown, 2)
    pitch: float  # from one middle to the next
    width: float  # of a tile
    height: float
    has_names: bool = False  # below the tiles

    @classmethod
    def of(cls, count: int, chosen: int, room: QRectF, least: float) -> "UnitColumn":
        """Share out the `room`. If a unit would get under `least`, show the `chosen` one's page."""
        height, shown = room.height(), count
        if count * least > height:
            height -= NAME * em()  # for the number of the rest
            shown = max(1, int(height / max(least, 1.8 * em())))
        first, pitch = min(chosen // shown * shown, count - shown), height / shown
        y = room.top() + (np.arange(shown) + 0.5) * pitch
        middles = np.column_stack([np.full(shown, room.center().x()), y])
        return cls(count, np.arange(first, first + shown), middles, pitch, room.width(), pitch)

    def squared(self) -> "UnitColumn":
        """With square tiles, and their names below them if there is room."""
        has_names = self.pitch >= (NAME + 1.6) * em()
        name = NAME * em() * has_names
        side, middles = min(self.width, self.pitch - name - 2), self.middles - [0, name / 2]
        return replace(self, middles=middles, width=side, height=side, has_names=has_names)

    def tile(self, row: int) -> QRectF:
        x, y = self.middles[row].tolist()
        return QRectF(x - self.width / 2, y - self.height / 2, self.width, self.height)


def links_between(source: UnitColumn, target: UnitColumn) -> np.ndarray:
    """The ends of every link, (target's rows, source's rows, 2, 2)."""
    starts = source.middles + np.array([source.width / 2, 0])
    ends = target.middles - np.array([target.width / 2, 0])
    return np.stack(np.broadcast_arrays(starts[None], ends[:, None]), axis=2)


def heights_at(links: np.ndarray, x: float) -> tuple[np.ndarray, np.ndarray]:
    """Where links (…, corners, 2) cross the upright line at `x`, and how steeply."""
    xs = links[0, 0, :, 0]  # which all of them share
    piece = int(np.clip(np.searchsorted(xs, x) - 1, 0, len(xs) - 2))
    start, end = links[..., piece, 1], links[..., piece + 1, 1]
    slopes = (end - start) / max(xs[piece + 1] - xs[piece], 1e-9)
    return start + slopes * (x - xs[piece]), slopes


NETWORK_CAPTIONS = (
    "1. Pick a sample",
    "2. Values flow forward",
    "3. Errors flow back",
    "4. All the weights move",
)
MOST_THICK = 24  # more links than this, between two stages, are all drawn thin


class NetworkWidget(SessionWidget):
    """Columns of units with links between them, which can be clicked, and a step flowing by."""

    reach = 0.6  # how near to a link a click must be, in ems

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setMouseTracking(True)
        Description(self, lambda: network_in_words(self.document, self.selection))
        self.columns: list[UnitColumn] = []
        # Into each stage but the first, as `links_between` gives them. A NaN height hides one.
        self.links: list[np.ndarray] = []

    @property
    def chosen(self) -> Part | None:
        """The unit or plane that is worked out, and any one link of it."""
        selection, explanation = self.selection, self.document.explanation
        if unit := selection.unit:
            return unit.layer + 1, unit.place, selection.link
        plane = selection.plane_to_explain(explanation) if explanation else selection.followed
        last = len(self.document.run.settings.hidden) + 1
        return None if plane is None else (last, plane, selection.link)

    def choose(self, part: Part | None) -> None:
        stage, place, link = part or (0, 0, None)
        if stage == 0:
            self.selection.follow(None)
        elif stage > len(self.document.run.settings.hidden):
            self.selection.follow(place, link)
        else:
            self.selection.follow(Unit(stage - 1, place), link)

    def places_to_show(self) -> list[int]:
        """For each stage, a unit that must be on its page."""
        places = [0] * len(self.document.run.learner.sizes)
        if chosen := self.chosen:
            stage, places[stage], link = chosen
            places[stage - 1] = link or 0
        return places

    def part_at(self, at: QPointF) -> Part | None:
        for stage, column in enumerate(self.columns):
            for index, place in enumerate(column.places.tolist()):
                if column.tile(index).adjusted(-1, -1, 1, 1).contains(at):
                    return stage, place, None
        for stage, links in enumerate(self.links, 1):
            if links[0, 0, 0, 0] < at.x() < links[0, 0, -1, 0]:
                heights, slopes = heights_at(links, at.x())
                gaps = np.nan_to_num(np.abs(heights - at.y()) / np.hypot(1, slopes), nan=np.inf)
                row, source_row = np.unravel_index(gaps.argmin(), gaps.shape)
                if gaps.min() < self.reach * em():
                    source, target = self.columns[stage - 1 : stage + 1]
                    return stage, int(target.places[row]), int(source.places[source_row])
        return None

    @property
    def front(self) -> float:
        """How far the flow has got, in stages from the inputs: out to the last, and back."""
        time = self.step_animation.time
        out, back = (min(max(time - phase, 0), 1) for phase in (Phase.SCORE, Phase.UPDATE))
        return (out - back) * (len(self.columns) - 1)

    def has_value(self, stage: int) -> bool:
        """Whether the sample has flowed forward as far as this stage."""
        return self.step_animation.time >= Phase.UPDATE or stage <= self.front

    def has_error(self, stage: float) -> bool:
        """Whether the errors have flowed back as far as this stage."""
        return self.step_animation.time >= Phase.UPDATE and stage >= self.front

    def draw_flow(self, painter: QPainter) -> None:
        """Dots travel along the links of one layer after another."""
        if (phase := self.step_animation.current) not in (Phase.SCORE, Phase.UPDATE):
            return
        stage = min(int(self.front), len(self.links) - 1)
        left, right = self.links[stage][0, 0, [0, -1], 0].tolist()
        x = left + (self.front - stage) * (right - left)
        heights, _ = heights_at(self.links[stage], x)
        heights = heights[~np.isnan(heights)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(scheme().accent if phase == Phase.SCORE else scheme().update))
        radius = em() / (3.5 if len(heights) <= MOST_THICK else 7)
        for y in heights.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


class UnitChooser(Observer):
    """Two lists that say which unit and which link of a network is worked out."""

    def __init__(self, session: Session, offers_links: bool = True) -> None:
        super().__init__(session)
        self.unit = DropDown("Unit", "Whose weights to work out", self.selection.follow)
        self.link = DropDown("Link", "Which of its weights to work out", self._choose_link)
        links = [label("from", "muted"), self.link] if offers_links else []
        self.setLayout(row(label("Into", "muted"), self.unit, *links))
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

    def _choose_link(self, link: int | None) -> None:
        self.selection.follow(self.unit.value, link)
