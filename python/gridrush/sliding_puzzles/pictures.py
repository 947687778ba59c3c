"""The picture pools of Sliding Puzzles: finding the files, decoding them and cutting tiles."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import platformdirs
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from gridrush.base.checks import refuse
from gridrush.base.cores import available_cores
from gridrush.base.progress import progress
from gridrush.base.seeding import Stream, entropy, fold
from gridrush.sliding_puzzles.demo_picture import demo_picture

if TYPE_CHECKING:
    from gridrush.sliding_puzzles.options import SlidingConfig

MAX_POOL_BYTES = 8 << 30
BUILT_IN = ("single", "demo")
IMAGENET = "imagenet-1k"
SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in "avif bmp gif jfif jpe jpeg jpg pbm pgm png ppm tif tiff webp".split()  # noqa: SIM905
)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Pool(NamedTuple):
    names: tuple[str, ...]
    tiles: NDArray[np.uint8]
    """Indexed `[picture, tile - 1, y, x, channel]`."""


def installed_set(name: str) -> Path:
    """Where `gridrush setup` keeps a picture set."""
    return platformdirs.user_data_path("gridrush", appauthor=False) / "pictures" / name


def is_picture(name: str) -> bool:
    return not name.startswith(".") and name[name.rfind(".") :].lower() in SUFFIXES


def load_pool(config: SlidingConfig) -> Pool:
    folder = _find_folder(config.image_folder)
    names = _choose(config, folder)
    width, height = config.tile_size
    shape = (len(names), config.cells - 1, height, width, 3)
    if (size := int(np.prod(shape, dtype=float))) > MAX_POOL_BYTES:
        raise ValueError(
            f"a pool of {len(names):,} pictures would take {size / 2**30:.1f} GiB; the limit is "
            f"{MAX_POOL_BYTES >> 30} GiB. Lower image_pool_size or image_size"
        )
    tiles = np.empty(shape, np.uint8)

    def decode(index: int) -> None:
        picture = _read(folder / names[index]) if folder else demo_picture()
        _cut(picture.resize(config.image_size), config.w, tiles[index])

    with (
        ThreadPoolExecutor(available_cores()) as threads,
        progress(len(names), "Decoding pictures", " pictures") as bar,
    ):
        try:
            for _ in threads.map(decode, range(len(names))):
                bar.update()
        finally:
            threads.shutdown(cancel_futures=True)
    tiles.flags.writeable = False
    return Pool(names, tiles)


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

    names = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        place = Path(parent).resolve()
        if place in visited:  # Through a link.
            folders.clear()
            continue
        visited.add(place)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        inside = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        names += [inside + name for name in files if is_picture(name)]
    return sorted(names)


def _choose(config: SlidingConfig, folder: Path | None) -> tuple[str, ...]:
    if config.images is not None:
        if folder is None and set(config.images) != {"single"}:
            refuse("image_folder", config.image_folder, "a folder when images are named")
        return config.images
    names = _list_pictures(folder) if folder else ["single"]
    if not names:
        raise ValueError(f"image_folder {config.image_folder!r} holds no pictures")
    size = config.image_pool_size or len(names)
    if size > len(names):
        refuse("image_pool_size", size, f"at most the folder's {len(names):,} pictures")
    if size < len(names):
        seed = config.seed if config.image_pool_seed is None else config.image_pool_seed
        Stream(entropy() if seed is None else fold(seed)).shuffle(names)
    return tuple(sorted(names[:size]))


def _read(path: Path) -> Image.Image:
    try:
        with Image.open(path) as file:
            file.load()
            # Pillow's `exif_transpose` also rewrites the other tags, and fails on odd ones.
            turn = _UPRIGHT.get(file.getexif().get(ExifTags.Base.Orientation, 1))
            picture = _eight_bit(file) if file.mode[0] in "IF" else file
            picture = (picture.convert("RGBA") if picture.mode == "P" else picture).convert("RGB")
            return picture if turn is None else picture.transpose(turn)
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds.
        cause = (
            "Pillow does not know its format"
            if isinstance(error, UnidentifiedImageError)
            else error
        )
        raise ValueError(
            f"cannot read the picture {path}: {cause}. Move it out of the folder, or choose "
            "pictures with images=[...]"
        ) from error


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would clip deep greys at 255, and give a white picture."""
    levels = np.asarray(picture, float)
    if not np.isfinite(levels).all():
        raise ValueError("it holds values that are not finite")
    # 32-bit files do not say what white is, so it is the smallest usual white that fits.
    whites = [65535] if picture.mode.startswith("I;16") else [1, 255, 65535, levels.max()]
    white = next(white for white in whites if white >= levels.max())
    return Image.fromarray(np.rint(levels.clip(0) / white * 255).astype(np.uint8))


def _cut(picture: Image.Image, columns: int, tiles: NDArray[np.uint8]) -> None:
    height, width = tiles.shape[1:3]
    pixels = np.asarray(picture)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        part = pixels[row * height : (row + 1) * height, column * width : (column + 1) * width]
        whole = part.shape == tile.shape
        tile[:] = part if whole else np.asarray(Image.fromarray(part).resize((width, height)))
