"""Small image sets in each format, and a server for them on loopback."""

import gzip
import hashlib
import io
import struct
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from linclass_gui.data.downloads import DOWNLOADS, Download

GREY = np.random.default_rng(0).integers(0, 256, (30, 6, 5), np.uint8)
PLANES = np.random.default_rng(1).integers(0, 256, (12, 3, 32, 32), np.uint8)


def idx_files(packed=True):
    files = {}
    for part, rows in (("train", range(20)), ("t10k", range(20, 30))):
        head = struct.pack(">4i", 2051, len(rows), 6, 5)
        files[f"{part}-images-idx3-ubyte"] = head + GREY[rows].tobytes()
        labels = bytes(row % 3 for row in rows)
        files[f"{part}-labels-idx1-ubyte"] = struct.pack(">2i", 2049, len(rows)) + labels
    return {f"{n}.gz": gzip.compress(c) for n, c in files.items()} if packed else files


def cifar_files(hundred=False):
    records = [bytes([9] * hundred + [row % 2]) + PLANES[row].tobytes() for row in range(12)]
    names = ["train.bin", "test.bin", "fine_label_names.txt"]
    names = names if hundred else ["data_batch_1.bin", "test_batch.bin", "batches.meta.txt"]
    contents = b"".join(records[:8]), b"".join(records[8:]), b"cat\nship\n\n"
    return dict(zip(names, contents, strict=True))


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"cifar/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def write_all(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, name = self.server.fault, self.path.rpartition("/")[2]
        self.server.requests.append(name)
        if self.server.first_faults:
            fault = self.server.first_faults.pop(0)
        if fault == "silent":
            self.server.closing.wait()
            return
        content = self.server.files[name]
        moved = fault == "redirect" and "moved" not in self.path
        self.send_response(302 if moved else int(fault) if str(fault).isdigit() else 200)
        self.send_header("Location", f"/moved/{name}")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:9], "altered": content[::-1]}.get(fault, content))

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch, name, files, tls=None):
    """Have the set `name` come from these `files` on loopback, and from no mirror."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.fault, server.requests = files, None, []
        server.first_faults, server.closing = [], threading.Event()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        listed = {n: (len(c), hashlib.sha256(c).hexdigest()) for n, c in files.items()}
        scheme = "https" if tls else "http"
        server.address = address = f"{scheme}://127.0.0.1:{server.server_port}/"
        download = Download(DOWNLOADS[name].title, "us", address, listed, mirrors=())
        monkeypatch.setitem(DOWNLOADS, name, download)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
