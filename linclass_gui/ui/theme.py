"""Colours and type, in a light and a dark scheme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.base.bundled import RESOURCES


@dataclass(frozen=True)
class Scheme:
    paper: str  # behind pictures and in fields
    panel: str
    ink: str
    muted: str
    rule: str
    chosen: str
    accent: str
    update: str  # a step's sample, and what it adds to the weights
    unit: str  # a hidden unit's line
    wrong: str
    good: str  # behind notices
    warning: str


LIGHT = Scheme(
    paper="#ffffff",
    panel="#f4f5f7",
    ink="#1f2430",
    muted="#5f6775",
    rule="#d5d9e0",
    chosen="#dde5f5",
    accent="#2456c7",
    update="#b0309b",
    unit="#0b7a7a",
    wrong="#d12f2f",
    good="#e0f3e6",
    warning="#fdf0d2",
)
DARK = Scheme(
    paper="#16191f",
    panel="#20242c",
    ink="#e8eaee",
    muted="#a0a8b6",
    rule="#3b414d",
    chosen="#313d57",
    accent="#5b8af5",
    update="#f07ede",
    unit="#4fd1c5",
    wrong="#ff6b6b",
    good="#1d3a2a",
    warning="#473a17",
)
# Okabe and Ito's colours for colour-blind readers come first.
_CLASS_COLOURS = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#c9bb12", "#7f7f7f", "#8358c9", "#8c5a3c"),
]


# Compared runs differ from each other, and from the first few classes, in colour and in dash.
_RUN_COLOURS = ("#7a4fa3", "#2456c7", "#cf3f4f", "#0b8585", "#8c5a3c", "#5f6775")
RUN_DASHES = ((), (5, 2.5), (1.5, 1.8), (7, 2, 1.5, 2), (10, 3), (3, 3))
DOTS = (1, 2)  # the dashes of a curve of held-out rows


def run_colour(index: int) -> QColor:
    return QColor(_RUN_COLOURS[index]).lighter(150 if scheme() is DARK else 100)


_figure_schemes: list[Scheme] = []  # of the figures that are being drawn, innermost last


def scheme() -> Scheme:
    return _figure_schemes[-1] if _figure_schemes else _window_scheme()


@contextmanager
def figure_context(colours: Scheme) -> Iterator[None]:
    """Build or paint a figure in `colours`. The window's own events must wait until it ends."""
    _figure_schemes.append(colours)
    try:
        yield
    finally:
        _figure_schemes.pop()


def is_figure() -> bool:
    """Whether what is being built or painted is for a file, and not for the window."""
    return bool(_figure_schemes)


@cache
def _window_scheme() -> Scheme:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def class_colour(class_id: int) -> QColor:
    colour = _class_colour(class_id)
    return colour.lighter(135) if scheme() is DARK and colour.lightness() < 100 else colour


@cache
def _class_colour(class_id: int) -> QColor:
    if class_id < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[class_id])
    return QColor.fromHsvF(class_id * 0.618034 % 1, 0.55 + class_id % 3 * 0.15, 0.8)


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def em() -> int:
    """The unit of all sizes, so that they follow the font: 12 pixels for the usual one."""
    return round(QFontMetrics(QApplication.font()).horizontalAdvance("0" * 16) / 10.2)


def enlarge_type(pixels: float | None) -> None:
    """Set type of at least this size, or the usual. Panels, lines and markers grow with it."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    font = app.font()
    app.setProperty("point size", usual := app.property("point size") or font.pointSizeF())
    points = (pixels or 0) * 72 / app.primaryScreen().logicalDotsPerInchY()
    font.setPointSizeF(max(1.15 * usual, points) if pixels else usual)
    if font == app.font():  # Restyling a window takes most of a second.
        return
    app.setFont(font)
    em.cache_clear()
    app.setStyleSheet(app.styleSheet())  # Styled widgets take a new font only with their style.


def apply(name: str) -> None:
    """Style the whole application: "light", "dark", or as the "system" is styled."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = system_is_dark if name == "system" else name == "dark"
    colours, font = DARK if is_dark else LIGHT, app.font()
    font.setFeature(QFont.Tag("tnum"), 1)  # Digits of one width, so that numbers hold still.
    app.setFont(font)
    app.setPalette(_palette(colours))
    em.cache_clear()
    _window_scheme.cache_clear()
    app.setStyleSheet(_style_sheet(colours))


def style_widget(widget: QWidget, colours: Scheme) -> None:
    """Style one widget and its children, whatever the application's style is."""
    widget.setPalette(_palette(colours))
    labels = f"QLabel {{ color: {colours.ink}; background: transparent; }}"
    widget.setStyleSheet(labels + _style_sheet(colours))


def _palette(colours: Scheme) -> QPalette:
    palette, role = QPalette(QColor(colours.panel)), QPalette.ColorRole
    for colour, roles in (
        (colours.paper, [role.Base, role.Button, role.ToolTipBase]),
        (colours.panel, [role.Window, role.AlternateBase]),
        (colours.ink, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (colours.muted, [role.PlaceholderText]),
        (colours.accent, [role.Highlight, role.Accent, role.Link]),
        ("#ffffff", [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(colours.ink, 0.4))
    return palette


def _style_sheet(colours: Scheme) -> str:
    sheet = (RESOURCES / "style.qss").read_text(encoding="utf-8")
    faint = faded(colours.ink, 0.4).name(QColor.NameFormat.HexArgb)
    names = vars(colours) | {"icons": (RESOURCES / "icons").as_posix(), "faint": faint}
    for key, value in names.items():
        sheet = sheet.replace(f"@{key}", value)
    return sheet
