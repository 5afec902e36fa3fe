"""What the keyboard can take hold of in the plane: lines, the selected point and the pointer."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from linclass_gui.session.descriptions import point_in_words
from linclass_gui.session.editor import Editor
from linclass_gui.ui.drawing.canvas import Coordinates
from linclass_gui.ui.views.plane import gestures
from linclass_gui.ui.views.plane.scene import PlaneScene
from linclass_gui.ui.widgets.handles import Handle

SELECTED, POINTER = "The selected point", "The pointer"


def line_handles(editor: Editor, scene: PlaneScene, coordinates: Coordinates) -> Iterator[Handle]:
    lines = gestures.draggable_lines(scene, coordinates)[: gestures.MOST_WITH_HANDLES]
    shown = [index for index, ends in enumerate(lines) if not np.isnan(ends).any()]
    for number, index in enumerate(shown, 1):
        start, end = ends = lines[index]
        line = f"line {number}" if len(shown) > 1 else "the line"
        shares = gestures.handle_shares(scene, ends)
        names = ["The middle of {}", "One end of {}", "The other end of {}"]
        for name, along in zip(
            names if len(shares) > 1 else ["The end of {}"], shares, strict=True
        ):
            grip, place = gestures.Grip(index, along), start + along * (end - start)
            move = gestures.move_line(editor, scene, ends, grip, place)
            note = "It slides the line." if grip.slides else "It turns the line."
            yield Handle(name.format(line), place, move, note=note)


def point_handles(editor: Editor, scene: PlaneScene) -> Iterator[Handle]:
    if len(rows := editor.selection.rows) == 1:
        row = int(rows[0])
        note = point_in_words(editor.document.run, row)
        move = partial(editor.drag_point, row)
        step = 1 if scene.view.snap else None
        yield Handle(SELECTED, scene.places[row], move, note=note, step=step, key="J")
