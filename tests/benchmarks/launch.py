"""Print the time at which a window's plot is first painted, or how long its first Step takes."""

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


def time_first_step():
    """From a key press one second after launch, to the repaint."""
    from PySide6.QtCore import QEventLoop

    import linclass_gui as lc
    from linclass_gui.files.opening import open_data
    from linclass_gui.ui.app import application
    from linclass_gui.ui.window import Window

    app, window = application(), Window(open_data(lc.load("iris-pair"), {}))
    window.show()
    for _ in range(100):
        app.processEvents()
        time.sleep(0.01)
    began = time.perf_counter()
    window.session.actions["step"].trigger()
    while not window.session.player.settled:
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):
        app.sendPostedEvents()
    print(time.perf_counter() - began)
    window.close_without_asking()


if sys.argv[1] == "first step":
    time_first_step()
elif sys.argv[1] == "bare":
    pg = report_first_paint()
    pg.plot([1, 2, 3])
    pg.exec()
else:
    from linclass_gui.cli import main
    from linclass_gui.ui import preflight

    # The hook goes in just before linclass would load pyqtgraph, so that nothing is loaded early.
    check_display = preflight.check_display
    preflight.check_display = lambda: (check_display(), report_first_paint())
    main([])
