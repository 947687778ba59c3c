"""The picture pools of Sliding Puzzles: which pictures a pool holds, and their tiles."""

from __future__ import annotations

import hashlib
import math
import os
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import PIL
import platformdirs
from numpy.typing import NDArray
from PIL import Image

from gridrush.base.checks import refuse
from gridrush.base.cores import available_cores
from gridrush.base.progress import progress
from gridrush.base.seeding import Stream, fold
from gridrush.sliding_puzzles import cache, decoding
from gridrush.sliding_puzzles.demo_picture import demo_picture

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.options import SlidingConfig

MAX_POOL_BYTES = 8 << 30
BUILT_IN = ("single", "demo")
IMAGENET = "imagenet-1k"
SUFFIXES = frozenset(
    ".avif .bmp .gif .jfif .jpe .jpeg .jpg .pbm .pgm .png .ppm .tif .tiff .webp".split()  # noqa: SIM905
).union(decoding.HEIF_SUFFIXES)
_LEFT_OUT = frozenset(
    ".arw .cr2 .cr3 .dng .exr .ico .j2k .jp2 .jxl .nef .pcx .pnm .psd .qoi .raf .svg .tga".split()  # noqa: SIM905
)


class Pool(NamedTuple):
    names: tuple[str, ...]
    tiles: NDArray[np.uint8]
    """Indexed `[picture, tile - 1, y, x, channel]`."""


def installed_set(name: str) -> Path:
    """Where `gridrush setup` keeps a picture set."""
    return platformdirs.user_data_path("gridrush", appauthor=False) / "pictures" / name


def is_picture(name: str, suffixes: frozenset[str] = SUFFIXES) -> bool:
    return not name.startswith(".") and name[name.rfind(".") :].lower() in suffixes


def load_pool(config: SlidingConfig) -> Pool:
    folder = None if config.arrays else _find_folder(config.image_folder)
    names = tuple(config.images) if config.arrays else _choose(config, folder)
    shape = _tiles_shape(config)
    if (size := len(names) * math.prod(shape)) > MAX_POOL_BYTES:
        raise ValueError(
            f"a pool of {len(names):,} pictures would take {size / 2**30:.1f} GiB; the limit is "
            f"{MAX_POOL_BYTES >> 30} GiB. Lower image_pool_size or image_size"
        )
    if folder is None:

        def read(name: str) -> Image.Image:
            return decoding.from_pixels(config.arrays[name]) if config.arrays else demo_picture()

        with _decoder(config, len(names), read) as decode:
            rows = decode(names)
    else:
        rows = _read_files(config, folder.resolve(), names)
    tiles = rows.reshape(-1, *shape)
    tiles.flags.writeable = False
    return Pool(names, tiles)


def _tiles_shape(config: SlidingConfig) -> tuple[int, ...]:
    return config.cells - 1, *config.tile_size[::-1], 3


def _read_files(config: SlidingConfig, folder: Path, names: tuple[str, ...]) -> cache.Rows:
    if any(name.lower().endswith(decoding.HEIF_SUFFIXES) for name in names):
        decoding.enable_heif()
    # A whole folder keeps its key as pictures come and go, so only the new ones are decoded.
    choice = names if config.images or config.image_pool_size else config.image_split
    cutting = config.w, config.h, config.image_size, decoding.VERSION, PIL.__version__
    paths = [os.path.join(folder, name) for name in names]  # noqa: PTH118 (a `Path` each is slow)
    with _decoder(config, len(names), decoding.read) as decode:
        key = str(folder), choice, cutting
        return cache.cached(key, paths, math.prod(_tiles_shape(config)), decode)


@contextmanager
def _decoder(
    config: SlidingConfig, total: int, read: Callable[[str], Image.Image]
) -> Iterator[cache.Decode]:
    """Gives a function that reads pictures and cuts them up, on all cores."""
    shape = _tiles_shape(config)

    def fill(source: str, tiles: NDArray[np.uint8]) -> None:
        decoding.cut(read(source).resize(config.image_size), config.w, tiles)

    def decode(sources: Sequence[str]) -> cache.Rows:
        tiles = np.empty((len(sources), *shape), np.uint8)
        for _ in threads.map(fill, sources, tiles):
            bar.update()
        return tiles.reshape(len(sources), math.prod(shape))

    with (
        ThreadPoolExecutor(available_cores()) as threads,
        progress(total, "Decoding pictures", " pictures") as bar,
    ):
        try:
            yield decode
        finally:
            threads.shutdown(cancel_futures=True)


def _find_folder(name: str) -> Path | None:
    """None stands for the built-in picture."""
    if name in BUILT_IN:
        if Path(name).is_dir():
            raise ValueError(
                f"image_folder {name!r} is both a folder here and the built-in picture; write "
                f"'./{name}' for the folder or {BUILT_IN[name == BUILT_IN[0]]!r} for the picture"
            )
        return None
    for folder in (Path(name).expanduser(), installed_set(name)):
        if name and folder.is_dir():
            return folder
    if name == IMAGENET:
        raise ValueError(f"image_folder {name!r} is not installed: run gridrush setup imagenet")
    raise ValueError(f"image_folder {name!r} is not a folder or an installed picture set")


def _list_pictures(folder: Path) -> list[str]:
    def fail(error: OSError) -> None:
        raise ValueError(f"cannot list {error.filename}: {error.strerror}")

    names: list[str] = []
    left_out: list[str] = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        place = Path(parent).resolve()
        if place in visited:  # Through a link.
            folders.clear()
            continue
        visited.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        inside = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        for name in files:
            if is_picture(name):
                names.append(inside + name)
            elif is_picture(name, _LEFT_OUT):
                left_out.append(inside + name)
    if left_out:
        warnings.warn(
            f"the pool leaves out {len(left_out):,} of the pictures in {str(folder)!r} for their "
            f"format, such as {min(left_out)!r}; save them as PNG or JPEG to use them",
            stacklevel=2,
        )
    return sorted(names)


def _split_of(name: str) -> str:
    """It must never change, or a later run would test on pictures that an earlier one learnt."""
    # macOS may spell an accent in another way.
    text = unicodedata.normalize("NFC", name).encode(errors="surrogateescape")
    return "train" if int.from_bytes(hashlib.sha256(text).digest()[:8], "big") % 10 else "test"


def _choose(config: SlidingConfig, folder: Path | None) -> tuple[str, ...]:
    if config.images is not None:
        if folder is None and set(config.images) != {"single"}:
            refuse("image_folder", config.image_folder, "a folder when images are named")
        return tuple(config.images)
    names = _list_pictures(folder) if folder else ["single"]
    if not names:
        raise ValueError(f"image_folder {config.image_folder!r} holds no pictures")
    place = "folder"
    if split := config.image_split:
        count, place = len(names), f"{split} split"
        if not (names := [name for name in names if _split_of(name) == split]):
            raise ValueError(
                f"image_split {split!r} holds none of the {count:,} pictures in "
                f"{config.image_folder!r}: about one name in ten is a test picture"
            )
    size = config.image_pool_size or len(names)
    if size > len(names):
        refuse("image_pool_size", size, f"at most the {place}'s {len(names):,} pictures")
    if size < len(names):
        seed = config.seed if config.image_pool_seed is None else config.image_pool_seed
        Stream(fold(seed)).shuffle(names)
    return tuple(sorted(names[:size]))
