"""`gridrush setup imagenet`, against small archives and a stand-in hub on the loopback address."""

import gzip
import hashlib
import http.server
import io
import lzma
import os
import subprocess
import sys
import tarfile
import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from gridrush import sliding_puzzles
from gridrush.sliding_puzzles import imagenet

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the data folder by XDG")


def jpeg():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(file, "JPEG")
    return file.getvalue()


@pytest.fixture(autouse=True)
def pictures(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data" / "gridrush" / "pictures"


def installed():
    return sliding_puzzles.make(w=2, variation="image", image_folder="imagenet-1k").images


def archive(path, *names):
    with tarfile.open(
        path, "w:gz" if path.suffix == ".gz" else "w", format=tarfile.GNU_FORMAT
    ) as tar:
        for name in names:
            member = tarfile.TarInfo(name)
            if name.startswith("link"):
                member.type, member.linkname = tarfile.SYMTYPE, "../.."
            else:
                member.size = len(jpeg())
            tar.addfile(member, io.BytesIO(jpeg()))
    return path


@pytest.mark.parametrize("name", ["val.tar", "val.tar.gz"])
def test_an_archive_installs_only_its_pictures(tmp_path, pictures, name):
    names = "./b.JPEG", "n01/a.JPEG", "._b.JPEG", "notes.txt", "link.JPEG", "link"
    assert imagenet.install(archive(tmp_path / name, *names)) == (pictures / "imagenet-1k", True)
    assert installed() == ["b.JPEG", "n01/a.JPEG"]
    assert len(list(pictures.rglob("*"))) == 4
    assert not imagenet.install(tmp_path / name)[1]


@pytest.mark.parametrize("name", ["../../../../out.JPEG", "{}/out.JPEG", "a\\..\\..\\out.JPEG"])
def test_no_member_escapes(tmp_path, name):
    with pytest.raises(ValueError, match="outside"):
        imagenet.install(archive(tmp_path / "val.tar", "a.JPEG", name.format(tmp_path)))
    assert not list(tmp_path.rglob("*.JPEG"))


@pytest.mark.parametrize("length", [0, 700, 1536, 1600])
def test_a_cut_archive_leaves_nothing(tmp_path, length):
    path = archive(tmp_path / "val.tar", "a.JPEG", "b.JPEG")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(ValueError, match="not a whole tar archive"):
        imagenet.install(path)
    with pytest.raises(ValueError, match="run gridrush setup imagenet"):
        installed()


@pytest.mark.parametrize(("compress", "at"), [(gzip.compress, -6), (lzma.compress, -60)])
def test_a_damaged_compressed_archive_is_refused(tmp_path, compress, at):
    path = archive(tmp_path / "val.tar", *(f"{number}.JPEG" for number in range(40)))
    damaged = bytearray(compress(path.read_bytes()))
    damaged[at] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match="not a whole tar archive"):
        imagenet.install(path)


class Hub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        shard = self.path.removeprefix(f"/datasets/{imagenet.DATASET}/resolve/{imagenet.REVISION}/")
        token = self.headers["Authorization"].removeprefix("Bearer ")
        status = {"accepted": 200, "new": 403, "narrow": 403}.get(token, 401)
        if token == "revoked":  # Between the first request and the download.
            status = 403 if self.server.asked else 200
        self.server.asked = True
        number = imagenet.SHARDS.index(shard) if shard in imagenet.SHARDS else 99
        status = 404 if status == 200 and number >= self.server.available else status
        file = io.BytesIO()
        pq.write_table(pa.table({"image": [{"bytes": jpeg(), "path": f"{number:02}.JPEG"}]}), file)
        self.send_response(status)
        if token in ("wrong", "new"):
            self.send_header("X-Error-Code", "GatedRepo")
        self.send_header("X-Repo-Commit", imagenet.REVISION)
        self.send_header("ETag", hashlib.sha256(file.getvalue()).hexdigest())
        self.send_header("Content-Length", str(file.tell()))
        self.end_headers()
        if self.command == "GET":
            self.server.served += [number] * (status == 200)
            content = file.getvalue()
            self.wfile.write(content.replace(b"JFIF", b"XXXX") if self.server.damages else content)

    do_GET = do_HEAD  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.available, server.served = 14, []
        server.asked = server.damages = False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def set_up(hub, home, token, **more):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING"))} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(home),
        "HF_TOKEN": token,
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "no_proxy": "127.0.0.1",
    }
    command = [sys.executable, "-m", "gridrush", "setup", "imagenet"]
    return subprocess.run(
        command, env=environment | more, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ("", "needs a Hugging Face token"),
        ("wrong", "refused the token"),
        ("new", "not accepted"),
        ("narrow", "permission to read gated repositories"),
        ("revoked", "permission to read gated repositories"),
    ],
)
def test_missing_access_is_explained_in_a_line(hub, tmp_path, token, cause):
    done = set_up(hub, tmp_path, token)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_a_broken_download_resumes(hub, tmp_path, pictures):
    hub.available = 5
    assert "again to resume" in set_up(hub, tmp_path, "accepted").stderr
    assert not (pictures / "imagenet-1k").exists()
    hub.available = 14
    assert set_up(hub, tmp_path, "accepted").returncode == 0
    assert hub.served == list(range(14))
    assert installed() == [f"{number:02}.JPEG" for number in range(14)]
    assert [path.name for path in pictures.iterdir()] == ["imagenet-1k"]


def test_being_offline_is_explained_in_a_line(hub, tmp_path):
    done = set_up(hub, tmp_path, "accepted", HF_HUB_OFFLINE="1")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "offline" in done.stderr


def test_a_corrupt_shard_is_fetched_again(hub, tmp_path, pictures):
    hub.damages = True  # Inside a picture, where Parquet sees nothing wrong.
    assert "arrived damaged" in set_up(hub, tmp_path, "accepted").stderr
    hub.damages = False
    assert set_up(hub, tmp_path, "accepted").returncode == 0
    assert hub.served == [0, 0, *range(14)]
    assert (pictures / "imagenet-1k" / "00.JPEG").read_bytes() == jpeg()
