"""From a picture file to upright 8-bit RGB on white, and from that to tiles."""

from __future__ import annotations

import io
import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile
from PIL.TiffImagePlugin import TiffImageFile

from gridrush.base.extras import import_extra

VERSION = 1
"""Raise it when a file would give other pixels, so that cached pools are decoded again."""

HEIF_SUFFIXES = (".heic", ".heif", ".hif")
_Tag = ExifTags.Base
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Pillow brings these PNG pixels to eight bits, but not the colour that the file calls transparent.
_KEY_SCALES = {"L;2": 85, "L;4": 17, "RGB;16B": 1 / 256}


def unreadable(path: str, cause: object) -> ValueError:
    return ValueError(
        f"cannot read the picture {path!r}: {cause}. Move it out of the folder, or choose pictures "
        "with images=[...]"
    )


HEIF_READER = "pi_heif" if sys.version_info < (3, 15) else "pillow_heif"
"""The smaller of two builds of one library, where it has wheels."""


@cache
def enable_heif() -> None:
    import_extra(HEIF_READER, "data").register_heif_opener()


def read(path: str) -> Image.Image:
    try:
        with _open(path) as file:
            _scale_colour_key(file)
            file.load()
            return as_seen(file)
    except MemoryError:
        raise
    except UnidentifiedImageError as error:
        raise unreadable(path, "Pillow does not know its format") from error
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise unreadable(path, error) from error


def _open(path: str) -> ImageFile:
    try:
        return Image.open(path)
    except UnidentifiedImageError:
        # Pillow refuses a whole PNG if its EXIF chunk fails its checksum, so cut the chunk out.
        head, found, rest = Path(path).read_bytes().partition(b"eXIf")
        if not found or not head.startswith(b"\x89PNG"):
            raise
        length = int.from_bytes(head[-4:], "big")
        return Image.open(io.BytesIO(head[:-4] + rest[length + 4 :]))


def as_seen(file: Image.Image) -> Image.Image:
    picture, turn = _on_white(_eight_bit(file)), _upright_turn(file)
    return picture if turn is None else picture.transpose(turn)


def from_pixels(pixels: NDArray[np.uint8]) -> Image.Image:
    return _on_white(Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels))


def _on_white(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")


def cut(picture: Image.Image, columns: int, tiles: NDArray[np.uint8]) -> None:
    """Fill `tiles` in reading order. One that the picture's edge cuts short is stretched."""
    height, width = tiles.shape[1:3]
    pixels = np.asarray(picture)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        part = pixels[row * height : (row + 1) * height, column * width : (column + 1) * width]
        whole = part.shape == tile.shape
        tile[:] = part if whole else np.asarray(Image.fromarray(part).resize((width, height)))


def _upright_turn(file: Image.Image) -> Image.Transpose | None:
    # Pillow's `exif_transpose` also rewrites the other tags, and fails on odd ones.
    try:
        return _UPRIGHT.get(file.getexif().get(_Tag.Orientation, 1))
    except Exception:  # A damaged block raises many kinds, and says nothing against the pixels.
        return None


def _scale_colour_key(file: ImageFile) -> None:
    if file.format == "PNG" and (scale := _KEY_SCALES.get(str(file.tile[0][3]))):
        if isinstance(key := file.info.get("transparency"), tuple):
            file.info["transparency"] = tuple(int(level * scale) for level in key)
        elif key is not None and key * scale <= 255:
            file.info["transparency"] = key * scale


def _eight_bit(file: Image.Image) -> Image.Image:
    """Pillow would clip deep greys at 255, and pays no heed to the white that a TIFF declares."""
    tags = _first_values(file) if isinstance(file, TiffImageFile) else {}
    if file.mode[0] not in "IF":
        if tags.get(_Tag.BitsPerSample) != 16 or file.mode != "RGB":
            return file
        # Of 16-bit colours Pillow has kept the high bytes.
        high_byte = max(_black_and_white(tags)[1] // 256, 1)
        return file.point(lambda level: min(round(level * 255 / high_byte), 255))
    if file.mode == "F" and not tags:
        raise ValueError("its levels are floating-point, and it does not say which one is white")
    black, white = _black_and_white(tags) if tags else (0, 65535)
    levels = np.asarray(file)
    if file.mode == "I" and tags.get(_Tag.SampleFormat, 1) == 1:
        levels = levels.view(np.uint32)
    if not np.isfinite(levels).all():
        raise ValueError("it holds values that are not finite")
    shares = ((levels.astype(float) - black) / (white - black)).clip(0, 1)
    if "transparency" in file.info:
        shares[levels == file.info["transparency"]] = 1
    return Image.fromarray(np.rint(shares * 255).astype(np.uint8))


def _first_values(file: TiffImageFile) -> dict[int, float]:
    """The tags that say what a level means, for the first channel."""
    wanted = _Tag.BitsPerSample, _Tag.SampleFormat, _Tag.PhotometricInterpretation
    bounds = _Tag.MaxSampleValue, _Tag.SMinSampleValue, _Tag.SMaxSampleValue
    tags = file.tag_v2
    return {tag: float(np.ravel(tags[tag])[0]) for tag in wanted + bounds if tag in tags}


def _black_and_white(tags: dict[int, float]) -> tuple[float, float]:
    is_unsigned = tags.get(_Tag.SampleFormat, 1) == 1
    full = 2 ** tags[_Tag.BitsPerSample] - 1 if is_unsigned else None
    low = tags.get(_Tag.SMinSampleValue, 0)
    high = tags.get(_Tag.SMaxSampleValue, tags.get(_Tag.MaxSampleValue, full))
    if high is None or not low < high < np.inf:
        raise ValueError(
            "its levels are floating-point or signed, and no SMaxSampleValue tag says which one is "
            "white; save it with 8 or 16 unsigned bits"
        )
    return (high, low) if tags.get(_Tag.PhotometricInterpretation) == 0 else (low, high)
