"""The cache of decoded pictures never changes a result, and saves the decoding that it can."""

import errno
import mmap
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from games.sliding_puzzles.test_pictures import make
from gridrush.cli import cli
from gridrush.sliding_puzzles import cache, decoding

GREYS = list(range(10, 50))


def save(path, grey):
    Image.new("L", (4, 4), grey).save(path)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDRUSH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "pictures").mkdir()
    for grey in GREYS:
        save(tmp_path / "pictures" / f"{grey}.bmp", grey)
    return tmp_path / "pictures"


@pytest.fixture
def start(folder, monkeypatch):
    """Makes an environment, and gives its pictures' greys and the files that it decoded."""
    decoded, read = [], decoding.read
    monkeypatch.setattr(
        decoding, "read", lambda path: decoded.append(Path(path).stem) or read(path)
    )

    def start(**options):
        decoded.clear()
        tiles = make(folder, **options).config.pool.tiles
        rows = tiles.reshape(len(tiles), -1)
        assert (rows == rows[:, :1]).all()
        return rows[:, 0].tolist(), sorted(decoded)

    return start


def test_a_second_start_decodes_nothing(start):
    assert start() == (GREYS, [str(grey) for grey in GREYS])
    assert start() == (GREYS, [])


def test_other_sizes_and_choices_are_other_pools(start):
    pools = [{}, {"image_size": 7}, {"h": 3}, {"images": ["12.bmp", "11.bmp"]}]
    assert [len(start(**options)[1]) for options in pools] == [40, 40, 40, 2]
    assert [start(**options) for options in pools] == [(GREYS, [])] * 3 + [([12, 11], [])]


def test_only_changed_and_added_pictures_are_decoded(start, folder):
    start()
    before = (folder / "11.bmp").stat()
    save(folder / "11.bmp", 111)
    if sys.platform != "win32":  # Nothing there records a change that hides its time.
        os.utime(folder / "11.bmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    save(folder / "99.bmp", 99)
    (folder / "10.bmp").unlink()
    assert start() == ([111, *GREYS[2:], 99], ["11", "99"])
    assert len(cache.files()) == 1


def test_a_running_environment_keeps_its_pictures(folder):
    tiles = make(folder).config.pool.tiles
    save(folder / "10.bmp", 200)
    assert make(folder).config.pool.tiles[0].max() == 200
    assert tiles[0].max() == 10


def test_environments_share_one_mapped_copy(folder):
    first, second = (make(folder).config.pool.tiles for _ in range(2))
    assert np.shares_memory(first, second)
    while isinstance(first, np.ndarray):
        first = first.base
    assert isinstance(first.obj, mmap.mmap)


@given(where=st.floats(0, 1), patch=st.binary(min_size=1, max_size=9), cut=st.booleans())
def test_a_damaged_cache_is_rebuilt(start, where, patch, cut):
    start(image_size=6)
    (path,) = cache.files()
    sound = path.read_bytes()
    at = int(where * len(sound))
    path.write_bytes(sound[:at] + (b"" if cut else patch + sound[at + len(patch) :]))
    assert start(image_size=6)[0] == GREYS
    assert path.read_bytes() == sound


def test_an_unreadable_picture_leaves_nothing_behind(start, folder):
    (folder / "30.bmp").write_text("no picture")
    with pytest.raises(ValueError, match=r"30\.bmp"):
        start()
    assert not cache.files()


def test_an_unwritable_folder_still_works(start, folder, monkeypatch):
    monkeypatch.setenv("GRIDRUSH_CACHE", str(folder / "10.bmp"))
    assert start()[0] == GREYS
    monkeypatch.setattr(cache, "_SLOW_POOL", 40)
    with pytest.warns(UserWarning, match="cannot be cached.*GRIDRUSH_CACHE"):
        start()


def test_a_full_disk_still_works(start, monkeypatch):
    def write(pool, file, decode):
        file.write(b"some")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(cache._Pool, "_write", write)
    assert start()[0] == GREYS
    assert not cache.files()


@pytest.mark.parametrize(("cap", "value"), [("MAX_FILES", 2), ("MAX_BYTES", 40_000)])
def test_the_least_recently_used_pool_goes_first(start, monkeypatch, cap, value):
    monkeypatch.setattr(cache, cap, value)
    for name in ("10.bmp", "11.bmp"):
        start(images=[name])
        for path, status in cache.files().items():
            os.utime(path, (status.st_mtime - 60,) * 2)
    decoded = [start(images=[f"{grey}.bmp"])[1] for grey in (10, 12, 10, 11)]
    assert decoded == [[], ["12"], [], ["11"]]
    assert len(cache.files()) == 2


WORKER = """
import os, sys
from gridrush import sliding_puzzles
from gridrush.sliding_puzzles import decoding
read = decoding.read
def announced(path):
    os.write(1, b"decoding\\n")
    os.read(0, 1)
    return read(path)
decoding.read = announced
os.write(1, b"ready\\n")
env = sliding_puzzles.make(w=2, variation="image", image_folder=sys.argv[1])
print(env.config.pool.tiles[:, 0, 0, 0, 0].tolist())
"""


def worker(folder, until):
    """A process that holds its first picture until its input closes."""
    command = [sys.executable, "-c", WORKER, folder]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert f"{until}\n" in iter(process.stdout.readline, "")
    return process


@pytest.mark.skipif(sys.platform == "win32", reason="each process decodes there")
def test_of_two_processes_that_start_at_once_one_decodes(folder):
    first, second = worker(folder, "decoding"), worker(folder, "ready")
    assert first.communicate(timeout=60)[0].endswith(f"{GREYS}\n")
    assert second.communicate(timeout=60)[0] == f"{GREYS}\n"
    assert len(cache.files()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed there")
def test_clearing_does_not_disturb_a_build(folder):
    process = worker(folder, "decoding")
    cli.main(["cache", "--clear"], standalone_mode=False)
    assert process.communicate(timeout=60)[0].endswith(f"{GREYS}\n")


def test_a_killed_build_is_cleared_away(start, folder):
    with worker(folder, "decoding") as process:
        process.send_signal(signal.SIGTERM)
        process.wait()
    assert ".part" in {path.suffix for path in cache.files()}
    assert start()[0] == GREYS
    assert [path.suffix for path in cache.files()] == [".pool"]


def test_the_command_shows_and_clears_the_cache(start, capsys):
    def run(*flags):
        cli.main(["cache", *flags], standalone_mode=False)
        return capsys.readouterr().out

    assert "holds 0 pools" in run()
    start()
    (cache.folder() / "notes.pool").write_text("not ours")
    assert run() == f"{cache.folder()} holds 1 pool (0.6 MiB). The cap is 10 GiB and 1,000 pools.\n"
    assert run("--clear").startswith("Removed 1 pool")
    assert [path.name for path in cache.folder().iterdir()] == ["notes.pool"]
