"""A folder of images for each class, with or without train/ and test/ above them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset, image_dataset
from linclass_gui.data.images.formats import FOREIGN, PICTURES, entries, is_picture, subfolders
from linclass_gui.data.images.pictures import (
    Outline,
    Shape,
    Span,
    common_scale,
    fitted,
    open_picture,
    outline_of,
)
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded, listed

MOST_VALUES = 3 * 64 * 64  # in one image; larger ones are scaled down
_TRAINING, _TEST = ("train", "training"), ("test", "testing", "val", "valid", "validation")
_LITTER = ("thumbs.db", "desktop.ini", "icon")  # what file managers leave in a folder
_NOTABLE_CROP = 0.1  # the share of a picture


def read_folders(root: Path, progress: Progress) -> Dataset:
    """The pictures under `root`, with a note of whatever was changed or left out."""
    files, layout_notes = _find_files(root)
    check_size(rows=len(files))
    outlines = {}
    for done, file in enumerate(files):
        progress(0.2 * done / len(files))
        with suppress(LinclassError):
            outlines[file] = outline_of(file)
    if not outlines:
        raise _refusal([*_omissions(root, list(files)), *layout_notes])

    # Test pictures are made to fit the training pictures, and never the other way round.
    training = [outlines[file] for file in outlines if not files[file]] or list(outlines.values())
    shape, scales = _common_shape(training), _scales(outlines, training)
    check_size(len(outlines), math.prod(shape), value_bytes=1)
    images, read = np.empty((len(outlines), *shape), np.uint8), dict[Path, Outline]()
    for done, (file, outline) in enumerate(outlines.items()):
        progress(0.2 + 0.8 * done / len(outlines))
        with suppress(LinclassError):
            images[len(read)] = fitted(open_picture(file, shape, scales.get(file)), shape)
            read[file] = outline
    unread = [file for file in files if file not in read]
    if not read:
        raise _refusal([*_omissions(root, unread), *layout_notes])

    labels = [file.parent.name for file in read]
    notes = [*_omissions(root, unread), *layout_notes, *_changes(root, read, shape, scales)]
    if emptied := sorted({file.parent.name for file in unread} - set(labels)):
        notes.append(f"With no picture that can be read, these are not classes: {listed(emptied)}.")
    is_test = np.array([files[file] for file in read], bool)
    data = image_dataset(root.resolve().name, images[: len(read)], np.array(labels), is_test, notes)
    return replace(data, dropped_rows=sum(file.suffix.lower() in PICTURES for file in unread))


def _find_files(root: Path) -> tuple[dict[Path, bool], list[str]]:
    """Whether each file of a class is for testing, and notes on what lies elsewhere."""
    named = {folded(folder.name): folder for folder in subfolders(root)}
    training, test = ([named[n] for n in names if n in named][:1] for names in (_TRAINING, _TEST))
    if training and subfolders(training[0]):
        parts = training + test
        unused = [folder for folder in subfolders(root) if folder not in parts]
    else:  # Then "train" is a class, as of vehicles.
        parts, test, unused = [root], [], []
    files: dict[Path, bool] = {}
    for part in parts:
        for folder in subfolders(part):
            unused += subfolders(folder)
            files |= {file: part in test for file in entries(folder) if _is_users(file)}
    notes = []
    if unused:
        notes.append(f"Did not read the folders {_named(root, unused)}.")
    if loose := [
        f for each in dict.fromkeys([root, *parts]) for f in entries(each) if is_picture(f)
    ]:
        pictures = counted(len(loose), "picture")
        notes.append(f"Left out {pictures} in no class's folder: {_named(root, loose)}.")
    return files, notes


def _is_users(file: Path) -> bool:
    """Whether this is a file that the user put there, and not the operating system."""
    return not file.name.startswith(".") and folded(file.name) not in _LITTER and file.is_file()


def _common_shape(outlines: list[Outline]) -> Shape:
    """The commonest upright size, shrunk to fit MOST_VALUES, and in colour if any picture is."""
    width, height = Counter(outline.size for outline in outlines).most_common(1)[0][0]
    channels = 1 if all(outline.grey for outline in outlines) else 3
    shrink = min(1, math.sqrt(MOST_VALUES / (width * height * channels)))
    return max(1, int(height * shrink)), max(1, int(width * shrink)), channels


def _scales(outlines: dict[Path, Outline], training: list[Outline]) -> dict[Path, Span]:
    """The black and white of each deep picture. Floats share one scale, and integers another."""
    spans = {file: outline.span for file, outline in outlines.items() if outline.span}
    scales: dict[Path, Span] = {}
    for floats in (False, True):
        if alike := {file: span for file, span in spans.items() if span.floats == floats}:
            known = [each.span for each in training if each.span and each.span.floats == floats]
            scales |= dict.fromkeys(alike, common_scale(known or list(alike.values())))
    return scales


def _omissions(root: Path, unread: list[Path]) -> Iterator[str]:
    """The notes that name the files which were not read."""
    suffixes = {file: file.suffix.lower() for file in unread}
    if damaged := [f for f in unread if suffixes[f] in PICTURES and suffixes[f] not in FOREIGN]:
        yield f"Left out {counted(len(damaged), 'unreadable file')}: {_named(root, damaged)}."
    for suffix in sorted(FOREIGN.intersection(suffixes.values())):
        foreign = [file for file in unread if suffixes[file] == suffix]
        pictures = counted(len(foreign), f"{suffix[1:].upper()} picture")
        yield (
            f"Left out {pictures}: {_named(root, foreign)}. "
            "That format cannot be read; convert it to PNG or JPEG."
        )
    if others := [file for file in unread if suffixes[file] not in PICTURES]:
        yield f"Ignored {counted(len(others), 'file')} of another kind: {_named(root, others)}."


def _changes(
    root: Path, read: dict[Path, Outline], shape: Shape, scales: dict[Path, Span]
) -> Iterator[str]:
    """The notes that say how the pictures were made alike."""
    height, width, channels = shape
    if resized := [file for file in read if read[file].size != (width, height)]:
        yield f"Cropped and scaled {counted(len(resized), 'image')} to {width}×{height}."
    losses = {file: _share_cropped(read[file].size, shape) for file in resized}
    if cropped := [file for file in resized if losses[file] > _NOTABLE_CROP]:
        yield (
            f"Cropping took up to {max(losses.values()):.0%} of {counted(len(cropped), 'image')} "
            f"of another shape: {_named(root, cropped)}."
        )
    if odd := sum(outline.grey == (channels == 3) for outline in read.values()):
        was, now = ("grey", "colour") if channels == 3 else ("colour", "grey")
        yield f"Read {counted(odd, f'{was} image')} as {now}, like the others."
    for scale, count in Counter(scales[file] for file in read if file in scales).items():
        yield (
            f"Reduced {counted(count, 'image')} to 8 bits, with {scale.low:,g} as black "
            f"and {scale.high:,g} as white."
        )
    if stacks := [file for file in read if read[file].has_frames]:
        yield f"Read only the first page or frame of {_named(root, stacks)}."


def _share_cropped(size: tuple[int, int], shape: Shape) -> float:
    """The share of a picture of this width and height that is cut off to fit `shape`."""
    stretch = (size[0] / size[1]) / (shape[1] / shape[0])
    return 1 - min(stretch, 1 / stretch)


def _refusal(notes: list[str]) -> LinclassError:
    advice = "Put the pictures of each class in a folder named after the class."
    return LinclassError(" ".join(["It has no images that can be read.", *notes, advice]))


def _named(root: Path, paths: Iterable[Path]) -> str:
    return listed([path.relative_to(root).as_posix() for path in paths], 5)
