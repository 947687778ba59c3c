"""Pictures that are given as arrays, in the place of file names."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""`(height, width, channels)`, with grey, grey and alpha, RGB or RGBA."""


def checked(name: str, picture: Any) -> Pixels:
    """From an array, a tensor, nested lists, a Pillow image, or what `for_json` gave."""
    if hasattr(picture, "getbands"):  # Its array may hold a palette's numbers, or CMYK.
        from gridrush.sliding_puzzles.decoding import as_seen

        picture = as_seen(picture)
    try:
        if isinstance(picture, Mapping):
            content = base64.b64decode(picture["base64"])
            picture = np.frombuffer(content, np.uint8).reshape(picture["shape"])
        levels = np.asarray(picture)
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{name} is neither a file name nor an array: {error}") from None
    pixels = levels[..., None] if levels.ndim == 2 else levels
    if pixels.ndim != 3 or not pixels.size or pixels.shape[2] > 4:
        raise ValueError(
            f"{name} must have the shape (height, width) or (height, width, 1 to 4 channels), not "
            f"{levels.shape}. File names and arrays cannot be mixed"
        )
    is_bytes = pixels.dtype == np.uint8
    if not is_bytes and (pixels.dtype.kind != "i" or pixels.min() < 0 or pixels.max() > 255):
        raise ValueError(f"{name} must hold uint8 levels from 0 to 255; these are {pixels.dtype}")
    return np.ascontiguousarray(pixels, np.uint8)


def name_of(pixels: Pixels) -> str:
    """It follows from the pixels, so a snapshot fits only the same pictures."""
    digest = hashlib.sha256(f"{pixels.shape}".encode())
    digest.update(pixels.data)
    return f"array-{digest.hexdigest()[:16]}"


def for_json(pixels: Pixels) -> dict[str, Any]:
    return {"shape": list(pixels.shape), "base64": base64.b64encode(pixels.data).decode()}
