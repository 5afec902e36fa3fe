"""Print the time at which a window's plot has first been painted."""

import os
import sys
import time


def report_first_paint():
    import pyqtgraph as pg

    paint = pg.GraphicsView.paintEvent

    def painted(view, event):
        paint(view, event)
        print(time.time(), flush=True)
        os._exit(0)

    pg.GraphicsView.paintEvent = painted
    return pg


if sys.argv[1] == "bare":
    pg = report_first_paint()
    pg.plot([1, 2, 3])
    pg.exec()
else:
    from linclass_gui.cli import main

    report_first_paint()
    main([])
