"""Fetching, from a server on this machine."""

import gzip
import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import FIXTURES, TSPLIB, cli, cli_json, needs_tsplib, refusal

import acotui
from acotui.problems import fetching, optima
from acotui.tui import picker

KITE = (FIXTURES / "kite.tsp").read_bytes()
PACKED, KITE_AT = gzip.compress(KITE), "/tsp/Kite4.tsp.gz"


class Library(BaseHTTPRequestHandler):
    def do_GET(self):
        body, headers = self.server.files.get(self.path, (b"", None))
        self.send_response(404 if headers is None else 200)
        for header in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Library) as server:
        server.files, server.address = {}, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ACOTUI_TSPLIB_MIRROR", server.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"


@pytest.fixture
def kite(monkeypatch):
    checksum = hashlib.sha256(b" ".join(KITE.split())).hexdigest()
    instance = optima.Instance("Kite4", "tsp", 4, 6600, checksum)
    monkeypatch.setitem(optima.instances(), "kite4", instance)
    return instance


@pytest.mark.parametrize(
    "reply",
    [(PACKED, {}), (PACKED, {"Content-Encoding": "gzip"}), (KITE.replace(b"\n", b"\r\n"), {})],
    ids=["packed", "encoded", "plain"],
)
def test_a_fetched_name_is_an_input(server, kite, reply):
    with pytest.raises(acotui.InputError, match="run acotui fetch Kite4"):
        acotui.length("kite4")
    server.files[KITE_AT], seen = reply, []
    assert fetching.fetch(kite, lambda *progress: seen.append(progress))
    assert seen[-1] == (len(reply[0]), len(reply[0]))
    server.files.clear()
    assert acotui.fetch("KITE4.tsp").read_bytes().split() == KITE.split()
    assert acotui.length("kite4") == 7800
    assert list(picker._built_in("ki")) == [("Kite4", "Kite4", "fetched")]


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ((gzip.compress(KITE.replace(b"2100", b"2101")), {}), "fails its checksum"),
        ((PACKED[:-20], {}), "fails its checksum"),
        ((gzip.compress(bytes(2**20)) * 2000, {}), "fails its checksum"),
        ((gzip.compress(bytes(2**25), 1), {"Content-Encoding": "gzip"}), "fails its checksum"),
        ((PACKED[:-20], {"Content-Length": len(PACKED)}), "broke off"),
        ((b"", None), "answered 404"),
    ],
    ids=range(6),
)
def test_a_bad_download_leaves_nothing(server, kite, reply, complaint):
    server.files[KITE_AT] = reply
    with pytest.raises(acotui.DownloadError, match=complaint):
        acotui.fetch("kite4")
    assert list(kite.path.parent.iterdir()) == []


def test_a_damaged_copy_is_refused_and_then_replaced(server, kite):
    server.files[KITE_AT] = PACKED, {}
    acotui.fetch("kite4").write_bytes(KITE.replace(b"2100", b"2101"))
    with pytest.raises(acotui.InputError, match="has changed"):
        acotui.length("kite4")
    assert acotui.fetch("kite4").read_bytes() == KITE


def test_the_second_source_stands_in(server, kite, closed_port, monkeypatch):
    monkeypatch.setattr(fetching, "_SOURCES", (closed_port, server.address + "/{file}"))
    monkeypatch.delenv("ACOTUI_TSPLIB_MIRROR")
    server.files["/Kite4.tsp"] = KITE, {}
    assert acotui.fetch("kite4").read_bytes() == KITE


def test_a_cache_that_cannot_be_written(kite, tmp_path):
    (tmp_path / "acotui").touch()
    with pytest.raises(acotui.DownloadError, match="cannot write to"):
        acotui.fetch("kite4")


def test_offline_and_misspelt(closed_port):
    done = cli("fetch", "berlin52", env={"ACOTUI_TSPLIB_MIRROR": closed_port})
    [line] = done.stderr.splitlines()
    assert (done.returncode, "offline" in line) == (1, True)
    assert "did you mean berlin52" in refusal(cli("fetch", "berlin25"))


@needs_tsplib
def test_published_instances(server):
    for file in ("tsp/kroA100.tsp", "atsp/br17.atsp"):
        server.files[f"/{file}.gz"] = gzip.compress((TSPLIB / file.split("/")[1]).read_bytes()), {}
    fetched = cli_json("fetch", "kroa100", "br17")["instances"]
    assert [(each["name"], each["optimum"]) for each in fetched] == [
        ("kroA100", 21282),
        ("br17", 39),
    ]
    assert acotui.length("kroA100", TSPLIB / "kroA100.opt.tour") == 21282
    assert cli("fetch").stdout.count("fetched") == 2
