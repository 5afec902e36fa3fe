"""The well-known image sets, fetched once into the user's cache and checked by their hashes."""

import hashlib
import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path

from platformdirs import user_cache_path

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.kinds import read_images
from linclass_gui.errors import LinclassError, NeedsDownloadError
from linclass_gui.progress import Progress

TIMEOUT = 10  # seconds of silence


@dataclass(frozen=True)
class Download:
    title: str
    credit: str
    address: str  # of the folder that holds the files
    files: dict[str, tuple[int, str]]  # each one's bytes and SHA-256
    mirrors: tuple[str, ...] = ()  # other folders that hold the same files

    @property
    def size(self) -> int:
        return sum(size for size, _ in self.files.values())

    @property
    def checksum(self) -> str:
        """Of the whole set: the SHA-256 of its files' own, joined in order of their names."""
        joined = "".join(self.files[name][1] for name in sorted(self.files))
        return hashlib.sha256(joined.encode()).hexdigest()


DOWNLOADS = {
    "mnist": Download(
        "MNIST",
        "LeCun, Cortes and Burges",
        "https://storage.googleapis.com/cvdf-datasets/mnist/",
        {
            "train-images-idx3-ubyte.gz": (
                9_912_422,
                "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
            ),
            "train-labels-idx1-ubyte.gz": (
                28_881,
                "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
            ),
            "t10k-images-idx3-ubyte.gz": (
                1_648_877,
                "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
            ),
            "t10k-labels-idx1-ubyte.gz": (
                4_542,
                "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
            ),
        },
    ),
    "fashion-mnist": Download(
        "Fashion-MNIST",
        "Zalando Research",
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
        {
            "train-images-idx3-ubyte.gz": (
                26_421_880,
                "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
            ),
            "train-labels-idx1-ubyte.gz": (
                29_515,
                "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
            ),
            "t10k-images-idx3-ubyte.gz": (
                4_422_102,
                "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
            ),
            "t10k-labels-idx1-ubyte.gz": (
                5_148,
                "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
            ),
        },
    ),
    "cifar10": Download(
        "CIFAR-10",
        "Alex Krizhevsky",
        "https://www.cs.toronto.edu/~kriz/",
        {
            "cifar-10-binary.tar.gz": (
                170_052_171,
                "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
            ),
        },
    ),
    "cifar100": Download(
        "CIFAR-100",
        "Alex Krizhevsky",
        "https://www.cs.toronto.edu/~kriz/",
        {
            "cifar-100-binary.tar.gz": (
                168_513_733,
                "58a81ae192c23a4be8b1804d68e518ed807d710a4eb253b1f2a199162a40d8ec",
            ),
        },
    ),
}


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("LINCLASS_CACHE") or user_cache_path("linclass")) / name


def is_cached(name: str) -> bool:
    return all((cache_folder(name) / file).is_file() for file in DOWNLOADS[name].files)


def check_agreed(name: str | None, agreed: str = "") -> None:
    """Raise NeedsDownloadError if loading `name` would fetch what the user has not agreed to."""
    if name is not None and name in DOWNLOADS and name != agreed and not is_cached(name):
        raise NeedsDownloadError(name)


def load_download(name: str, progress: Progress) -> Dataset:
    """It goes online only for a file that is missing from the cache, or damaged there."""
    download, paths = DOWNLOADS[name], list[Path]()
    for file in download.files:
        done = sum(download.files[path.name][0] for path in paths)
        paths.append(_fetch(name, file, _Meter(progress, done, download.size)))
    data = read_images(paths[0] if len(paths) == 1 else cache_folder(name), progress)
    description = f"{data.description} By {download.credit}."
    return replace(
        data, name=name, description=description, notes=(), download=(name, download.checksum)
    )


class _Meter:
    """The progress bar that pooch expects."""

    total = 0  # pooch sets it

    def __init__(self, progress: Progress, done: int, size: int) -> None:
        self._progress, self._done, self._size = progress, done, size

    def update(self, count: int) -> None:
        self._done += count
        self._progress(min(1, self._done / self._size))

    def reset(self) -> None:
        """pooch calls this at the end, and then counts the whole file again."""
        self._done -= self.total

    def close(self) -> None:
        pass


def _fetch(name: str, file: str, meter: _Meter) -> Path:
    import pooch  # It takes a while to load.

    pooch.get_logger().setLevel(logging.WARNING)
    url, folder = DOWNLOADS[name].address + file, cache_folder(name)
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=2**16, timeout=TIMEOUT)
    meter.update(0)
    try:
        checksum = f"sha256:{DOWNLOADS[name].files[file][1]}"
        return Path(pooch.retrieve(url, checksum, file, folder, downloader=downloader))
    except OSError as error:  # which the errors of requests are too
        status = getattr(getattr(error, "response", None), "status_code", 0)
        cause = (
            f"the server answered {status}"
            if status >= 400
            else error.strerror or "the connection failed"
        )
    except ValueError:
        cause = "what arrived has the wrong checksum"
    raise LinclassError(
        f"Could not download {file}: {cause}. Fetch {url} yourself and put it in {folder}, "
        "or open your copy with File ▸ Open."
    )
