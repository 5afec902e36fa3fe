"""Fetch one file from whichever of its hosts will give it, and say why if none will."""

import hashlib
import io
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from urllib.parse import urlsplit

from linclass_gui.base.errors import LinclassError

TIMEOUT = 30  # seconds of silence
PAUSES = (0, 1, 3)  # seconds before each round of the hosts
_TICK = 0.1  # seconds between chances to cancel
_BUSY = (408, 429)  # the refusals below 500 that mean "try again later"

# Called with the number of bytes that have arrived. It may raise, to cancel.
Arrived = Callable[[int], None]


class _HostError(Exception):
    """One host failed to give the file. If the fault is `lasting`, asking again is useless."""

    def __init__(self, cause: str, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting


def fetch(
    addresses: Sequence[str], file: str, size: int, sha256: str, arrived: Arrived
) -> tuple[bytes, str]:
    """The checked content of `file`, and which of the folders at `addresses` gave it."""
    faults: dict[str, _HostError] = {}
    hopeful = list(addresses)
    for pause in PAUSES:
        for _ in range(round(pause / _TICK)):
            arrived(0)
            time.sleep(_TICK)
        for address in hopeful:
            try:
                return _fetch_once(address + file, size, sha256, arrived), address
            except _HostError as fault:
                faults[address] = fault
        hopeful = [address for address in hopeful if not faults[address].lasting]
        if not hopeful:
            break
    causes = [f"At {urlsplit(address).hostname}, {fault}." for address, fault in faults.items()]
    raise LinclassError(" ".join(causes))


def _fetch_once(url: str, size: int, sha256: str, arrived: Arrived) -> bytes:
    """Ask one host. Another thread waits on it, so that a silent host cannot hold up Cancel."""
    arrived(0)
    outcome = Future[None]()
    with io.BytesIO() as buffer:  # Closing it stops that thread at its next write.
        threading.Thread(target=_receive, args=(url, buffer, outcome), daemon=True).start()
        while wait([outcome], _TICK).not_done:
            if buffer.tell() > size:
                raise _HostError("the file is larger than it should be", lasting=True)
            arrived(buffer.tell())
        if error := outcome.exception():
            raise _explained(error)
        content = buffer.getvalue()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise _HostError("what arrived has the wrong checksum")
    arrived(size)
    return content


def _receive(url: str, buffer: io.BytesIO, outcome: Future[None]) -> None:
    """Copy `url` into `buffer`, hang up, and leave any error in `outcome`."""
    try:
        import pooch  # It takes a while to load.

        with ExitStack() as responses:
            hooks = {"response": lambda response, **_: responses.enter_context(response)}
            download = pooch.HTTPDownloader(chunk_size=2**16, timeout=TIMEOUT, hooks=hooks)
            download(url, buffer, None)
    except Exception as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


def _explained(error: BaseException) -> _HostError:
    """The fault in a user's words. The network libraries wrap its cause in errors of their own."""
    import ssl  # It takes a while to load.

    if status := getattr(getattr(error, "response", None), "status_code", 0):
        lasting = status < 500 and status not in _BUSY
        return _HostError(f"the server answered {status}", lasting)
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return _HostError(
                "the security certificate could not be verified. Check this computer's date; if "
                "your network has its own certificate, name its file in REQUESTS_CA_BUNDLE",
                lasting=True,
            )
        if isinstance(cause, TimeoutError):
            return _HostError(f"the server was silent for {TIMEOUT} seconds")
        cause = cause.__cause__ or cause.__context__
    return _HostError("the connection failed")
