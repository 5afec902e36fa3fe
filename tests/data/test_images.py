import shutil
import struct
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits

import linclass_gui as lc
from linclass_gui.base.progress import CancelledError
from linclass_gui.data.images.drawing import disturbed, from_picture, from_strokes
from tests.images import GREY, PLANES, cifar_files, idx_files, serving, tarred, write_all


def assert_grey(data):
    assert (data.X.dtype, data.image_shape) == (np.uint8, (6, 5, 1))
    assert_array_equal(data.X, GREY.reshape(30, -1))
    assert_array_equal(data.y, np.arange(30) % 3)
    assert_array_equal(data.is_test, np.arange(30) >= 20)


def assert_colour(data):
    assert_array_equal(data.X.reshape(12, 32, 32, 3), PLANES.transpose(0, 2, 3, 1))
    assert (data.class_names, data.y.tolist()) == (("cat", "ship"), [0, 1] * 6)
    assert data.is_test.tolist() == [False] * 8 + [True] * 4


def test_digits_are_scikit_learns_and_train_as_a_naive_loop_does():
    data, original = lc.load("digits"), load_digits()
    assert_array_equal(data.X, original.data)
    run = lc.train(data, order="listed", epochs=1)
    training = ~run.data.is_test
    Z, W, b = (original.data - original.data[training].mean(axis=0)) / 16, np.zeros((10, 64)), 0
    for x, label in zip(Z[training], original.target[training], strict=True):
        powers = np.exp(W @ x + b)
        error = np.eye(10)[label] - powers / powers.sum()
        W, b = W + 0.05 * np.outer(error, x), b + 0.05 * error
    assert_allclose(run.model.scores(data.X), Z @ W.T + b, atol=1e-4)
    stopped = run.restarted(run.examples, run.settings)
    for step in range(1, 200):
        stopped.at(step).update_at(step)
    assert_array_equal(stopped.at(199).model.weights, run.model_at(199).weights)


@pytest.mark.parametrize("packed", [True, False])
def test_idx_by_folder_or_by_either_file(tmp_path, packed):
    folder = write_all(tmp_path / "set", idx_files(packed) | {"readme.txt": b"hello"})
    assert_grey(lc.load(folder))
    for file in folder.glob("t10k*"):
        data = lc.load(file)
        assert_array_equal(data.X, GREY[20:].reshape(10, -1))
        assert not data.own_test


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("images-idx3", struct.pack(">4i", 2051, 2**31 - 1, 28, 28), "limit"),
        ("images-idx3", struct.pack(">4i", 2051, 20, 6, 5) + bytes(99), "cut short"),
        ("images-idx3", b"<html>403</html>", "does not begin as"),
        ("labels-idx1", struct.pack(">2i", 2049, 2) + bytes(2), "do not match"),
    ],
)
def test_bad_idx(tmp_path, name, content, words):
    folder = write_all(tmp_path / "set", idx_files(False) | {f"train-{name}-ubyte": content})
    with pytest.raises(lc.LinclassError, match=words):
        lc.load(folder)


@pytest.mark.parametrize("hundred", [False, True])
def test_cifar_as_a_folder_or_an_archive(tmp_path, hundred):
    assert_colour(lc.load(write_all(tmp_path / "cifar", cifar_files(hundred))))
    (tmp_path / "c.tar.gz").write_bytes(tarred(cifar_files(hundred)))
    assert_colour(lc.load(tmp_path / "c.tar.gz"))


def test_cifars_pickles_are_refused(tmp_path):
    pickles = {"data_batch_1": b"\x80\x02}", "batches.meta": b"\x80\x02}"}
    (tmp_path / "c.tar.gz").write_bytes(tarred(pickles))
    for path in (tmp_path / "c.tar.gz", write_all(tmp_path / "py", pickles)):
        with pytest.raises(lc.LinclassError, match="binary version"):
            lc.load(path)


def test_a_csv_of_label_and_pixels(tmp_path):
    digits = lc.load("digits")
    np.savetxt(tmp_path / "d.csv", np.column_stack([digits.y, digits.X])[:90], "%d", ",")
    data = lc.load(tmp_path / "d.csv", label=1)
    assert (data.image_shape, data.X.dtype) == ((8, 8, 1), np.uint8)
    assert_array_equal(data.X, digits.X[:90])


def test_folders_of_mixed_pictures(tmp_path):
    pictures = {
        "train/cat/1.png": Image.new("RGB", (8, 6), (9, 8, 7)),
        "train/cat/2.PGM": Image.new("L", (8, 6), 50),
        "train/dog/1.png": Image.new("RGBA", (16, 12), (0, 0, 0, 0)),
        "test/dog/1.png": Image.fromarray(np.full((6, 8), 100 * 257, np.uint16)),
    }
    for name, picture in pictures.items():
        (tmp_path / "pets" / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(tmp_path / "pets" / name)
    write_all(tmp_path / "pets/train/dog", {"bad.jpg": b"no", "Thumbs.db": b"", "._1.png": b""})
    data = lc.load(tmp_path)
    assert (data.image_shape, data.y.tolist()) == ((6, 8, 3), [0, 0, 1, 1])
    assert data.X[:, :3].tolist() == [[9, 8, 7], [50] * 3, [255] * 3, [100] * 3]
    assert (data.is_test.tolist(), data.dropped_rows) == ([False, False, False, True], 1)
    assert "train/dog/bad.jpg" in data.notes[0] and "1 image to 8×6" in data.notes[1]


def test_a_drawing_is_centred_and_scaled_as_mnists_are():
    corner = np.array([[0, 0], [8, 0], [2, 14.0]])
    image = from_strokes([corner + 300], (28, 28, 1), 255)[:, :, 0]
    assert_array_equal(image, from_strokes([corner * 16], (28, 28, 1), 255)[:, :, 0])
    assert np.count_nonzero(image.max(axis=1) > 127) == 20
    for axis in (0, 1):
        assert np.average(np.arange(28), weights=image.sum(axis)) == pytest.approx(14, abs=0.5)
    moved = disturbed(image[:, :, None], 2, -1, 0, 0.5)[:, :, 0]
    assert_allclose(moved, np.roll(image, (-1, 2), (0, 1)) / 2, atol=0.5)


def test_dark_ink_on_paper_is_recognised(tmp_path):
    paper = Image.new("RGB", (300, 200), (230, 225, 210))
    ImageDraw.Draw(paper).ellipse((20, 20, 70, 95), outline="navy", width=12)
    paper.save(tmp_path / "zero.jpg")
    data = lc.load("digits")
    assert lc.train(data).model.predict(from_picture(tmp_path / "zero.jpg", data).ravel()) == 0


@pytest.mark.parametrize("fault", [None, "redirect"])
def test_a_download_is_fetched_once(server, fault):
    server.fault, shares = fault, []
    assert_grey(lc.load("mnist", progress=shares.append))
    assert max(shares) == 1
    server.requests.clear()
    assert_grey(lc.load("mnist"))
    assert not server.requests


def test_an_archive_is_downloaded(monkeypatch):
    with serving(monkeypatch, "cifar10", {"cifar-10-binary.tar.gz": tarred(cifar_files())}):
        assert_colour(lc.load("cifar10"))


@pytest.mark.parametrize(
    ("fault", "words"),
    [("403", "answered 403"), ("cut", "connection failed"), ("altered", "checksum")],
)
def test_a_failed_download_says_what_to_fetch_and_keeps_nothing(server, tmp_path, fault, words):
    server.fault = fault
    with pytest.raises(
        lc.LinclassError, match=f"{words}.*Fetch http://127.*train-images.*put it in"
    ):
        lc.load("mnist")
    assert not list((tmp_path / "cache/mnist").iterdir())


def test_a_cancelled_download_keeps_nothing(server, tmp_path):
    def cancel(share):
        if share:
            raise CancelledError

    with pytest.raises(CancelledError):
        lc.load("mnist", progress=cancel)
    assert len(server.requests) == 1 and not list((tmp_path / "cache/mnist").iterdir())


def test_only_a_downloadable_set_is_saved_without_its_pixels(server, tmp_path):
    def holds_pixels(path):
        with zipfile.ZipFile(path) as archive:
            return any(GREY.tobytes() in archive.read(name) for name in archive.namelist())

    for source, name in (("mnist", "named"), (tmp_path / "cache/mnist", "whole")):
        run = lc.train(lc.load(source), epochs=4)
        run.save(path := tmp_path / f"{name}.linclass")
        assert holds_pixels(path) == (name == "whole")
        assert_grey(lc.open_run(path).data)
        assert_array_equal(lc.open_run(path).model_at(77).weights, run.model_at(77).weights)
    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(lc.LinclassError, match="linclass inspect mnist"):
        lc.open_run(tmp_path / "named.linclass")
