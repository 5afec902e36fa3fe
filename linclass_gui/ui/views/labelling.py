"""Make users' names fit on the axes and in the captions of a picture."""

from linclass_gui.ui.drawing.plot import Plot


def shortened(name: str, most: int = 12) -> str:
    """A name in at most `most` characters. Both ends stay, as similar names differ at either."""
    if len(name) <= most:
        return name
    tail = most // 3
    return f"{name[: most - tail - 1].rstrip()}…{name[-tail:].lstrip()}"


def set_centred_titles(plot: Plot, x: str, y: str) -> None:
    """Give a plot its axis titles, which pyqtgraph would centre only at the next resize."""
    if (x, y) != plot.titles:
        plot.set_titles(x, y)
        for axis in plot.axes.values():
            axis.resizeEvent()
