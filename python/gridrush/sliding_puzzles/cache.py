"""Decoded pools in the user's cache folder, which every process maps into memory.

A pool's file holds each picture's tiles, then an index with a stamp and a checksum for each. The
stamp changes with the picture's file, and the checksum with damage to ours. Both are checked at
every start, and the pictures that fail are decoded again. A file is replaced whole and never
changed, so a process that has mapped it is not disturbed.
"""

from __future__ import annotations

import hashlib
import math
import mmap
import os
import secrets
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakValueDictionary

import numpy as np
import platformdirs
from numpy.typing import NDArray

from gridrush.sliding_puzzles.decoding import unreadable

MAX_BYTES = 10 << 30
MAX_FILES = 1000
_INDEX = np.dtype([("stamp", "V16"), ("checksum", "<u8")])
_READ_BYTES = 1 << 19
_BUILD_BYTES = 1 << 22
_CLOCK_TICK_NS = 20_000_000
_SLOW_POOL = 1000

Rows = NDArray[np.uint8]
"""A row of bytes for each picture."""
Decode = Callable[[Sequence[str]], Rows]

# A map keeps a file descriptor, so the environments of one process share theirs.
_maps: WeakValueDictionary[tuple[int, int], mmap.mmap] = WeakValueDictionary()


def folder() -> Path:
    default = platformdirs.user_cache_path("gridrush", appauthor=False)
    return Path(os.environ.get("GRIDRUSH_CACHE") or default).expanduser() / "pools"


def files() -> dict[Path, os.stat_result]:
    """The pools, and what interrupted builds left, from the most recently used."""
    found = {}
    for path in folder().glob("?" * 32 + ".*"):
        if path.suffix in (".pool", ".part", ".lock"):
            with suppress(FileNotFoundError):
                found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda item: -item[1].st_mtime_ns))


def cached(key: object, paths: Sequence[str], row_bytes: int, decode: Decode) -> Rows:
    """What `decode(paths)` gives. A pool takes the place of the last one with the same `key`."""
    pool = _Pool(key, paths, row_bytes)
    try:
        if (rows := pool.open()) is not None:
            return rows
        pool.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with _turn(pool.path.with_suffix(".lock")):
            if (rows := pool.open()) is None:  # Whoever had the turn before may have built it.
                pool.make_room()
                rows = pool.build(decode)
                pool.make_room()  # Other pools may have been built meanwhile.
            return rows
    except OSError as error:
        if len(paths) >= _SLOW_POOL:
            warnings.warn(
                f"every start decodes these pictures again, since they cannot be cached: {error}. "
                "Set GRIDRUSH_CACHE to a folder with room",
                stacklevel=2,
            )
    return decode(paths)


class _Pool:
    def __init__(self, key: object, paths: Sequence[str], row_bytes: int) -> None:
        self.path = folder() / f"{_digest(ascii(key)).hex()}.pool"
        self.paths, self.row_bytes = paths, row_bytes
        self.stamps = _stamps(paths)

    def open(self) -> Rows | None:
        """The rows, unless the file is absent, out of date or damaged."""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            index = self._index(file)
            if file.read(1) or index["stamp"].tolist() != self.stamps:
                return None
            file.seek(0)
            for part in self._parts(_READ_BYTES):
                rows = self._read(file, len(index[part]))
                if not np.array_equal(_checksums(rows), index["checksum"][part]):
                    return None
            with suppress(OSError):  # A cache that is only readable still serves.
                os.utime(self.path)
            return self._map(file)
        return None

    def make_room(self) -> None:
        """Remove the least recently used files until this pool fits within the caps."""
        size = len(self.paths) * (self.row_bytes + _INDEX.itemsize)
        others = [item for item in files().items() if not item[0].name.startswith(self.path.stem)]
        for count, (path, status) in enumerate(others, 2):
            size += status.st_size
            if size > MAX_BYTES or count > MAX_FILES:
                with suppress(OSError):  # Gone already, or mapped on Windows.
                    path.unlink()

    def build(self, decode: Decode) -> Rows:
        for leftover in self.path.parent.glob(f"{self.path.stem}.*.part"):
            leftover.unlink(missing_ok=True)
        scratch = self.path.with_suffix(f".{secrets.token_hex(4)}.part")
        try:
            with scratch.open("x+b") as file:
                self._write(file, decode)
                file.flush()
                if sys.platform != "win32":  # There an open file cannot be renamed.
                    with suppress(FileNotFoundError):  # The cache was cleared meanwhile.
                        scratch.replace(self.path)
                    return self._map(file)
            scratch.replace(self.path)
        finally:
            scratch.unlink(missing_ok=True)
        with self.path.open("rb") as file:
            return self._map(file)

    def _write(self, file: BinaryIO, decode: Decode) -> None:
        index = np.zeros(len(self.paths), _INDEX)
        index["stamp"] = self.stamps
        with self._earlier_rows() as earlier:
            for part in self._parts(_BUILD_BYTES):
                kept, paths = [earlier(stamp) for stamp in self.stamps[part]], self.paths[part]
                new = iter(decode([p for p, row in zip(paths, kept, strict=True) if row is None]))
                rows = np.stack([next(new) if row is None else row for row in kept])
                index["checksum"][part] = _checksums(rows)
                file.write(rows.data)
        file.write(index.tobytes())

    @contextmanager
    def _earlier_rows(self) -> Iterator[Callable[[bytes], Rows | None]]:
        """Finds a stamp's row in the file that is being replaced, if it is there and sound."""
        with ExitStack() as stack:
            index = np.zeros(0, _INDEX)
            with suppress(FileNotFoundError):
                file = stack.enter_context(self.path.open("rb"))
                index = self._index(file)
            places = {stamp: place for place, stamp in enumerate(index["stamp"].tolist())}

            def find(stamp: bytes) -> Rows | None:
                if (place := places.get(stamp)) is None:
                    return None
                file.seek(place * self.row_bytes)
                rows = self._read(file, 1)
                return rows[0] if _checksums(rows)[0] == index["checksum"][place] else None

            yield find

    def _parts(self, size: int) -> Iterator[slice]:
        step = max(size // self.row_bytes, 1)
        return (slice(first, first + step) for first in range(0, len(self.paths), step))

    def _index(self, file: BinaryIO) -> NDArray[np.void]:
        count = file.seek(0, os.SEEK_END) // (self.row_bytes + _INDEX.itemsize)
        file.seek(count * self.row_bytes)
        return np.frombuffer(file.read(count * _INDEX.itemsize), _INDEX)

    def _read(self, file: BinaryIO, count: int) -> Rows:
        return np.frombuffer(file.read(count * self.row_bytes), np.uint8).reshape(count, -1)

    def _map(self, file: BinaryIO) -> Rows:
        shape = len(self.paths), self.row_bytes
        if math.prod(shape) <= _READ_BYTES:  # Not worth a file descriptor.
            file.seek(0)
            return self._read(file, shape[0])
        status = os.fstat(file.fileno())
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        mapped = _maps.setdefault((status.st_dev, status.st_ino), mapped)
        return np.frombuffer(mapped, np.uint8, math.prod(shape)).reshape(shape)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(os.fsencode(text), digest_size=16).digest()


def _stamps(paths: Sequence[str]) -> list[bytes]:
    stamps, newest = [], 0
    for path in paths:
        try:
            status = os.stat(path)  # noqa: PTH116 (a `Path` each would double a second start)
        except OSError as error:
            raise unreadable(path, error.strerror) from error
        version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        stamps.append(_digest(f"{path} {version}"))
        newest = max(newest, status.st_ctime_ns)
    # Two writes in one tick of the file system's clock leave one stamp, so let the tick pass.
    if abs(time.time_ns() - newest) < _CLOCK_TICK_NS:
        time.sleep(_CLOCK_TICK_NS / 1e9)
    return stamps


def _checksums(rows: Rows) -> NDArray[np.uint64]:
    """Sums of words, since a CRC of a gigabyte would take most of a second."""
    words, rest = np.hsplit(rows, [rows.shape[1] // 8 * 8])
    sums: NDArray[np.uint64] = words.view("<u8").sum(axis=1) + rest.sum(axis=1, dtype=np.uint64)
    return sums


@contextmanager
def _turn(lock: Path) -> Iterator[None]:
    """Lets one process decode while the others wait. It only saves work: no result rests on it."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with lock.open("ab") as file:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
