import os
import shutil
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.base.progress import CancelledError
from linclass_gui.data import downloads
from linclass_gui.data.downloads import DOWNLOADS, cache_folder, is_cached
from tests.images import GREY, idx_files, serving

FILES = list(idx_files())
posix = pytest.mark.skipif(os.name != "posix", reason="It needs Unix's permissions.")


def assert_loads():
    assert_array_equal(lc.load("mnist").X, GREY.reshape(30, -1))


@contextmanager
def with_mirror(monkeypatch, server):
    with serving(monkeypatch, "mnist", server.files) as mirror:
        both = replace(DOWNLOADS["mnist"], address=server.address, mirrors=(mirror.address,))
        monkeypatch.setitem(DOWNLOADS, "mnist", both)
        yield mirror


@contextmanager
def read_only(folder):
    """Root may write anywhere, so it acts as an ordinary user meanwhile."""
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@pytest.fixture
def lab(monkeypatch):
    """A folder that all users can reach, for a shared cache and a user's own."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        monkeypatch.setenv("LINCLASS_CACHE", str(folder / "shared"))
        monkeypatch.setattr(downloads, "user_cache_path", lambda _: folder / "own")
        yield folder


@pytest.mark.parametrize("fault", ["503", "429", "cut", "altered"])
def test_a_passing_fault_is_retried(server, fault):
    server.first_faults = [fault, fault]
    assert_loads()
    assert server.requests == [FILES[0], FILES[0], *FILES]


@pytest.mark.parametrize(("fault", "tries"), [("503", 3), ("404", 1)])
def test_only_a_passing_fault_is_retried(server, fault, tries):
    server.fault = fault
    with pytest.raises(lc.LinclassError, match=f"answered {fault}"):
        lc.load("mnist")
    assert len(server.requests) == tries


@pytest.mark.parametrize("fault", ["403", "cut", "altered"])
def test_a_mirror_takes_over(monkeypatch, server, fault):
    server.fault = fault
    with with_mirror(monkeypatch, server) as mirror:
        assert_loads()
    assert (server.requests, mirror.requests) == (FILES[:1], FILES)


def test_each_hosts_fault_is_named(monkeypatch, server):
    monkeypatch.setattr(downloads, "TIMEOUT", 0.05)
    with with_mirror(monkeypatch, server) as mirror:
        server.fault = mirror.fault = "silent"
        with pytest.raises(lc.LinclassError, match=r"(At 127.0.0.1, the server was silent.*){2}"):
            lc.load("mnist")


@pytest.mark.parametrize("fault", ["silent", "503"])
def test_cancel_waits_for_neither_a_silent_host_nor_the_next_try(monkeypatch, server, fault):
    monkeypatch.setattr(downloads, "TIMEOUT", 3600)
    monkeypatch.setattr(downloads, "PAUSES", (0, 3600))
    server.fault = fault

    def cancel(_):
        if server.requests:
            raise CancelledError

    with pytest.raises(CancelledError):
        lc.load("mnist", progress=cancel)
    assert len(server.requests) == 1 and not list(cache_folder("mnist").iterdir())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate.")
def test_a_certificate_fault_is_named_and_its_remedy_works(monkeypatch, tmp_path):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem "
        "-out own.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -config own.cnf"
    )
    (tmp_path / "own.cnf").write_text("[req]\ndistinguished_name = req\n")
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    with serving(monkeypatch, "mnist", idx_files(), tls):
        with pytest.raises(lc.LinclassError, match=r"certificate could not be.*REQUESTS_CA_BUNDLE"):
            lc.load("mnist")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "own.pem"))
        assert_loads()


@posix
@pytest.mark.parametrize("umask", [0o022, 0o002, 0o077])
def test_the_cache_follows_the_umask(server, tmp_path, umask):
    before = os.umask(umask)
    try:
        assert_loads()
    finally:
        os.umask(before)
    folder = tmp_path / "cache/mnist"
    assert {path.stat().st_mode & 0o777 for path in (folder, folder.parent)} == {0o777 - umask}
    modes = {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}
    assert modes == dict.fromkeys(FILES, 0o666 & ~umask)


@posix
@pytest.mark.parametrize("state", ["whole", "lacking", "damaged", "private"])
def test_a_read_only_cache_is_used_or_else_the_users_own(server, lab, state):
    before = os.umask(0o022)
    assert_loads()
    os.umask(before)
    file = lab / "shared/mnist" / FILES[0]
    if state == "lacking":
        file.unlink()
    elif state == "damaged":
        file.write_bytes(b"damaged")
    elif state == "private":
        file.chmod(0)
    server.requests.clear()
    with read_only(file.parent):
        assert_loads()
        assert is_cached("mnist") and cache_folder("mnist") == lab / "own/mnist"
        assert_loads()
    assert server.requests == ([] if state == "whole" else FILES)


def test_a_cache_that_cannot_be_made_is_named_before_anything_is_fetched(
    monkeypatch, server, tmp_path
):
    monkeypatch.delenv("LINCLASS_CACHE")
    (tmp_path / "own-cache").touch()
    with pytest.raises(lc.LinclassError, match=r"Cannot keep.*own-cache.*LINCLASS_CACHE"):
        lc.load("mnist")
    assert not server.requests
