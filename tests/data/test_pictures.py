import struct
import zlib
from pathlib import PurePath

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import linclass_gui as lc
from linclass_gui.data.images.drawing import from_picture
from tests.images import write_all

UPRIGHT = np.kron(np.arange(12).reshape(4, 3) * 20 + 10, np.ones((8, 8))).astype(np.uint8)
# How a camera stores that picture under each EXIF orientation.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.T,
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].T,
    8: np.rot90(UPRIGHT, -1),
}
RAMP = np.arange(256).reshape(16, 16)
HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(40)


def save(path, values, orientation=None, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    if orientation:
        options["exif"] = Image.Exif()
        options["exif"][274] = orientation
    Image.fromarray(values).save(path, **options)
    return path


def save_deep_png(path, values):
    """Pillow cannot write 16 bits in several channels."""
    height, width, channels = values.shape
    chunks = {
        b"IHDR": struct.pack(">2I5B", width, height, 16, {2: 4, 3: 2, 4: 6}[channels], 0, 0, 0),
        b"IDAT": zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)),
        b"IEND": b"",
    }
    content = b"\x89PNG\r\n\x1a\n"
    for kind, body in chunks.items():
        content += struct.pack(">I", len(body)) + kind + body
        content += struct.pack(">I", zlib.crc32(kind + body))
    write_all(path.parent, {path.name: content})


def save_deep_tiff(path, values, order, packed):
    height, width, _ = values.shape
    strip = values.astype(f"{order}u2").tobytes()
    strip = zlib.compress(strip) if packed else strip
    tags = {256: width, 257: height, 258: 16, 259: 8 if packed else 1, 262: 2, 273: 110}
    tags |= {277: 3, 279: len(strip)}
    content = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(tags))
    for tag, value in tags.items():
        content += struct.pack(f"{order}HHIHH", tag, 3, 1, value, 0)
    write_all(path.parent, {path.name: content + bytes(4) + strip})


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", STORED)
def test_a_turned_photo_is_read_upright_and_whole(tmp_path, suffix, orientation):
    options = {"quality": 99} if suffix in ("jpg", "webp") else {}
    for name in "ab":
        photo = save(tmp_path / name / f"1.{suffix}", STORED[orientation], orientation, **options)
    data = lc.load(tmp_path)
    assert (data.image_shape[:2], data.notes) == ((32, 24), ())
    assert_allclose(data.X[0].reshape(data.image_shape)[:, :, 0], UPRIGHT, atol=4)
    on_the_pad = from_picture(photo, data)[:, :, 0]
    assert_allclose(on_the_pad, UPRIGHT * (data.brightest / 255), atol=5)


def test_a_heavy_crop_is_named(tmp_path):
    for name, values in {"a/1.png": UPRIGHT.T, "a/2.png": UPRIGHT.T, "b/tall.png": UPRIGHT}.items():
        save(tmp_path / name, values)
    note = "Cropping took up to 44% of 1 image of another shape: b/tall.png."
    assert note in lc.load(tmp_path).notes


@pytest.mark.parametrize(
    ("suffix", "dtype", "black", "white"),
    [
        *[("png", "u2", 0, white) for white in (255, 1023, 4095, 16383, 65535)],
        ("png", "u2", 29_000, 29_510),
        ("pgm", "u2", 0, 4095),
        ("tif", ">u2", 0, 4095),
        ("tif", "i4", -1000, 3000),
        ("tif", "i4", 0, 10**9),
        ("tif", "f4", 0, 1),
        ("tif", "f4", 0, 255),
        ("tif", "f4", -1, 1),
        ("pfm", "f4", 0, 0.001),
    ],
)
def test_deep_pictures_keep_their_shades_on_one_scale(tmp_path, suffix, dtype, black, white):
    for name, shades in {"bright": RAMP, "dim": RAMP // 4}.items():
        values = black + shades * (white - black) / 255
        values = values if dtype == "f4" else values.round()
        save(tmp_path / name / f"1.{suffix}", values.astype(dtype))
    data = lc.load(tmp_path)
    assert_array_equal(data.X, [RAMP.ravel(), RAMP.ravel() // 4])
    assert f"with {black:,g} as black and {white:,g} as white" in data.notes[0]


@pytest.mark.parametrize("kind", [2, 3, 4, ("<", False), (">", False), ("<", True), (">", True)])
def test_deep_colour_keeps_its_low_bytes(tmp_path, kind):
    shades = np.dstack([RAMP] if kind == 2 else [RAMP, RAMP.T, 255 - RAMP])
    values = (shades * 4095 / 255).round()
    if kind in (2, 4):
        values = np.dstack([values, np.full((16, 16), 65535)])
        values[0, 0, -1], shades[0, 0] = 0, 255
    for name in "ab":
        if kind in (2, 3, 4):
            save_deep_png(tmp_path / name / "1.png", values)
        else:
            save_deep_tiff(tmp_path / name / "1.tif", values, *kind)
    assert_array_equal(lc.load(tmp_path).X[0], shades.ravel())


def test_floats_and_integers_have_a_scale_each_and_gaps_are_black(tmp_path):
    save(tmp_path / "a/1.tif", np.array([[np.nan, 0.2, 1, np.inf]], "f4"))
    save(tmp_path / "b/1.png", np.array([[0, 819, 4095, 4095]], "u2"))
    assert lc.load(tmp_path).X.tolist() == [[0, 51, 255, 255]] * 2


def test_the_pad_reads_a_turned_deep_tiff_as_it_does_a_plain_png(tmp_path):
    ink = np.zeros((40, 30), np.uint8)
    ink[5:35, 5:10] = ink[30:35, 5:25] = 255
    digits = lc.load("digits")
    plain = from_picture(save(tmp_path / "plain.png", ink), digits)
    deep = save(tmp_path / "deep.tif", np.rot90(ink).astype("u2"), 6)
    assert plain.any()
    assert_array_equal(from_picture(deep, digits), plain)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("1.TIFF", "TIFF"),
        ("1.tga", "TGA"),
        ("1.pcx", "PCX"),
        ("1.jp2", "JPEG2000"),
        ("1.pnm", "PPM"),
        ("subject.happy", "PNG"),
        ("1", "BMP"),
        ("1.heic", "PNG"),
    ],
)
def test_a_picture_is_read_by_its_content(tmp_path, name, kind):
    save(tmp_path / "a/1.png", UPRIGHT)
    save(tmp_path / "b" / name, UPRIGHT, format=kind)
    data = lc.load(tmp_path)
    assert_array_equal(data.X, [UPRIGHT.ravel()] * 2)
    assert not data.notes


def test_nothing_is_left_out_without_a_note(tmp_path):
    for name in ("a/1.png", "a/more/2.png", "loose.png"):
        save(tmp_path / name, UPRIGHT)
    save(tmp_path / "b/pages.tif", UPRIGHT, save_all=True, append_images=[Image.new("L", (2, 2))])
    cut = (tmp_path / "a/1.png").read_bytes()[:60]
    write_all(tmp_path / "b", {"cut.png": cut, "x.odd": b"?", "Thumbs.db": b"", ".DS_Store": b""})
    write_all(tmp_path / "c", {"1.HEIC": HEIC, "2.heic": HEIC, "3.eps": b"%!PS-Adobe-3.0"})
    data = lc.load(tmp_path)
    advice = "That format cannot be read; convert it to PNG or JPEG."
    assert data.notes == (
        "Left out 1 unreadable file: b/cut.png.",
        f"Left out 1 EPS picture: c/3.eps. {advice}",
        f"Left out 2 HEIC pictures: c/1.HEIC, c/2.heic. {advice}",
        "Ignored 1 file of another kind: b/x.odd.",
        "Did not read the folders a/more.",
        "Left out 1 picture in no class's folder: loose.png.",
        "Read only the first page or frame of b/pages.tif.",
        "With no picture that can be read, these are not classes: c.",
    )
    assert (data.class_names, data.dropped_rows) == (("a", "b"), 4)


def test_a_raw_photos_thumbnail_is_not_taken_for_the_photo(tmp_path):
    save(tmp_path / "a/1.png", UPRIGHT)
    save(tmp_path / "b/1.png", UPRIGHT)
    save(tmp_path / "b/1.nef", UPRIGHT, format="TIFF")
    data = lc.load(tmp_path)
    assert len(data.X) == 2 and data.notes[0].startswith("Left out 1 NEF picture: b/1.nef.")


def test_a_refusal_names_the_format(tmp_path):
    for name in "ab":
        write_all(tmp_path / name, {"1.heic": HEIC})
    with pytest.raises(lc.LinclassError, match=r"no images.*2 HEIC pictures: a/1\.heic"):
        lc.load(tmp_path)
    with pytest.raises(lc.LinclassError, match="is one picture"):
        lc.load(tmp_path / "a/1.heic")
    with pytest.raises(lc.LinclassError, match=r"HEIC format.*PNG or JPEG"):
        from_picture(tmp_path / "a/1.heic", lc.load("digits"))


def test_test_pictures_choose_no_size_colour_or_scale(tmp_path):
    for name in ("dark", "light"):
        save(tmp_path / "train" / name / "a.png", (RAMP * 4).astype(np.uint16))
    alone = lc.load(tmp_path)
    for number in range(3):
        save(tmp_path / "test/dark" / f"{number}.png", np.zeros((9, 9, 3), np.uint8))
    save(tmp_path / "test/light/a.png", (RAMP * 250).astype(np.uint16))
    data = lc.load(tmp_path)
    assert (data.image_shape, data.suggested) == ((16, 16, 1), alone.suggested)
    assert_array_equal(data.X[~data.is_test], alone.X)
    assert_array_equal(data.means, alone.X.mean(axis=0))


def test_pictures_come_in_one_order_even_where_paths_sort_without_case(tmp_path, monkeypatch):
    for shade, name in enumerate(["Z/B.png", "Z/a.png", "a/B.png", "a/a.png"]):
        save(tmp_path / name, np.full((4, 4), shade, np.uint8))
    monkeypatch.setattr(PurePath, "__lt__", lambda a, b: str(a).lower() < str(b).lower())
    assert lc.load(tmp_path).X[:, 0].tolist() == [0, 1, 2, 3]
