"""Picture files as people save them."""

import io
import shutil
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from games.sliding_puzzles.test_pictures import SOLVED, make
from gridrush.sliding_puzzles import decoding

SAMPLES = Path(__file__).parent / "samples"


def first_pixel(folder):
    return make(folder).reset(options=SOLVED)[0][0, 0].tolist()


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("grey.png", Image.new("L", (8, 8), 128)),
        ("grey16.png", Image.fromarray(np.full((8, 8), 128 * 257, np.uint16))),
        ("grey16.tiff", Image.fromarray(np.full((8, 8), 128 * 257, np.uint16))),
        ("grey16-big-endian.tif", Image.fromarray(np.full((8, 8), 128 * 257, ">u2"))),
        ("cmyk.JPG", Image.new("CMYK", (8, 8), (127, 127, 127, 0))),
        ("palette.gif", Image.new("RGB", (8, 8), (128, 128, 128)).quantize()),
        ("photo é 1.webp", Image.new("RGB", (8, 8), (128, 128, 128))),
        ("plain.bmp", Image.new("RGB", (8, 8), (128, 128, 128))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_every_kind_of_picture_keeps_its_brightness(tmp_path, name, picture):
    picture.save(tmp_path / name)
    observation = make(tmp_path).reset(options=SOLVED)[0]
    assert np.abs(observation[:42].astype(int) - 128).max() <= 2


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.png", "a.tiff"])
def test_a_picture_is_turned_upright(tmp_path, orientation, name):
    stored = Image.fromarray(np.array([[10, 20], [30, 40]], np.uint8)).convert("RGB")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored.save(tmp_path / name, exif=exif)
    stored = Image.merge("RGB", stored.split())
    stored.info["exif"] = exif.tobytes()
    upright = np.array(ImageOps.exif_transpose(stored))
    upright[1, 1] = 0
    assert np.array_equal(make(tmp_path, image_size=2).reset(options=SOLVED)[0], upright)


def test_a_mistyped_exif_tag_does_no_harm(tmp_path):
    # An orientation, then a resolution that is text where it should be a fraction.
    tags = struct.pack("<HHHIIHHI4sI", 2, 274, 3, 1, 6, 282, 2, 3, b"72", 0)
    Image.new("L", (8, 8), 99).save(tmp_path / "a.jpg", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags)
    assert make(tmp_path).reset(options=SOLVED)[0][0, 0, 0] == 99


@pytest.mark.filterwarnings("ignore:Corrupt EXIF", "ignore:Truncated File", "ignore:Metadata")
@pytest.mark.filterwarnings("ignore:Possibly corrupt")
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
@given(start=st.sampled_from([b"", b"II*\0", b"MM\0*\0\0\0\x08"]), rest=st.binary(min_size=1))
def test_a_damaged_exif_block_leaves_the_picture_unturned(tmp_path, name, start, rest):
    Image.new("RGB", (8, 4), "white").save(tmp_path / name, exif=b"Exif\0\0" + start + rest)
    assert decoding.read(str(tmp_path / name)).size == (8, 4)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_an_exif_block_that_was_damaged_after_saving_does_too(tmp_path, name):
    exif, path = Image.Exif(), tmp_path / name
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (8, 4), "white").save(path, exif=exif)
    assert decoding.read(str(path)).size == (4, 8)
    path.write_bytes(path.read_bytes().replace(b"MM\0*", b"junk"))
    assert decoding.read(str(path)).size == (8, 4)


def palette(colour):
    picture = Image.new("P", (8, 8), 1)
    picture.putpalette([9, 9, 9, *colour])
    return picture


@pytest.mark.parametrize(
    ("name", "picture", "options", "seen"),
    [
        ("clear.png", Image.new("RGBA", (8, 8), (255, 0, 0, 0)), {}, [255, 255, 255]),
        ("ink.png", Image.new("RGBA", (8, 8), (0, 0, 0, 255)), {}, [0, 0, 0]),
        ("half.png", Image.new("RGBA", (8, 8), (0, 0, 255, 128)), {}, [127, 127, 255]),
        ("half.tif", Image.new("RGBA", (8, 8), (0, 0, 255, 128)), {}, [127, 127, 255]),
        ("clear.webp", Image.new("RGBA", (8, 8)), {}, [255, 255, 255]),
        ("grey.png", Image.new("LA", (8, 8), (0, 128)), {}, [127, 127, 127]),
        ("palette.png", palette((0, 0, 0)), {"transparency": b"\xff\x80"}, [127, 127, 127]),
        ("palette.gif", palette((0, 99, 0)), {"transparency": 1}, [255, 255, 255]),
        ("opaque.png", palette((0, 99, 0)), {"transparency": 0}, [0, 99, 0]),
        ("key.png", Image.new("RGB", (8, 8), (1, 2, 3)), {"transparency": (1, 2, 3)}, [255] * 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_transparency_is_laid_on_white(tmp_path, name, picture, options, seen):
    picture.save(tmp_path / name, **options)
    assert first_pixel(tmp_path) == seen


@pytest.mark.parametrize(
    ("bits", "key", "pixel"),
    [
        (1, [0], b"\0"),
        (2, [1], b"\x40"),
        (4, [3], b"\x30"),
        (8, [7], b"\x07"),
        (16, [0x1234], b"\x12\x34"),
        (16, [0x1234] * 3, b"\x12\x34" * 3),
    ],
)
def test_a_colour_key_is_white_at_every_depth(tmp_path, bits, key, pixel):
    chunks = [
        b"IHDR" + struct.pack(">IIBBxxx", 1, 1, bits, len(key) - 1),
        b"tRNS" + struct.pack(f">{len(key)}H", *key),
        b"IDAT" + zlib.compress(b"\0" + pixel),
        b"IEND",
    ]
    body = b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    assert first_pixel(tmp_path) == [255, 255, 255]


def tiff(pixel, bits, **tags):
    """A file of one pixel, in forms that Pillow cannot write."""
    tags = {"ImageWidth": 1, "ImageLength": 1, "PhotometricInterpretation": 1} | tags
    tags |= {"BitsPerSample": bits, "StripOffsets": 8, "StripByteCounts": len(pixel)}
    file = io.BytesIO()
    file.write(struct.pack("<4sI8sH", b"II*\0", 16, pixel, len(tags)))
    for tag, value in sorted((ExifTags.Base[name], value) for name, value in tags.items()):
        kind, form = (11, "f") if isinstance(value, float) else (3, "Hxx")
        file.write(struct.pack(f"<HHI{form}", tag, kind, 1, value))
    return file.getvalue() + bytes(4)


def floats(level, **tags):
    return tiff(struct.pack("<f", level), 32, SampleFormat=3, **tags)


COLOUR = {"PhotometricInterpretation": 2, "SamplesPerPixel": 3}


@pytest.mark.parametrize(
    ("content", "grey"),
    [
        (tiff(b"\xff\xf0", 12), 255),
        (tiff(b"\x80\x00", 12), 128),
        (tiff(b"\xff\x0f", 16), 16),
        (tiff(b"\xff\x0f", 16, MaxSampleValue=4095), 255),
        (tiff(b"\xff\x0f" * 3, 16, MaxSampleValue=4095, **COLOUR), 255),
        (tiff(b"\x80\x80" * 3, 16, **COLOUR), 128),
        (tiff(b"\0\0", 16, PhotometricInterpretation=0), 255),
        (tiff(b"\xc0" * 4, 32), 192),
        (tiff(b"\xf4\x01", 16, SampleFormat=2, SMaxSampleValue=1000), 128),
        (floats(1.02, SMaxSampleValue=1.0), 255),
        (floats(51, SMaxSampleValue=255.0), 51),
        (floats(-0.6, SMinSampleValue=-1.0, SMaxSampleValue=1.0), 51),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_white_is_what_a_tiff_declares(tmp_path, content, grey):
    (tmp_path / "a.tif").write_bytes(content)
    assert first_pixel(tmp_path) == [grey] * 3


def test_a_deep_netpbm_file_declares_its_white(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 1 1 4095 \x08\x00")
    assert first_pixel(tmp_path) == [128] * 3


@pytest.mark.parametrize("content", [floats(1.02), floats(0.5), tiff(bytes(4), 32, SampleFormat=2)])
def test_an_undeclared_white_is_not_guessed(tmp_path, content):
    (tmp_path / "a.tif").write_bytes(content)
    with pytest.raises(ValueError, match=r"a\.tif.* no SMaxSampleValue tag says"):
        make(tmp_path)


def test_a_phones_photo_is_read_and_turned_once(tmp_path):
    # Stored 32 wide and 16 high with its left half red, and marked as turned a quarter clockwise.
    shutil.copy(SAMPLES / "turned.heic", tmp_path / "IMG_1.HEIC")
    Image.new("L", (8, 8)).save(tmp_path / "z.png")
    assert make(tmp_path).images == ["IMG_1.HEIC", "z.png"]
    pixels = np.asarray(decoding.read(str(tmp_path / "IMG_1.HEIC")))
    assert pixels.shape == (32, 16, 3)
    assert pixels[[4, 28], 8].argmax(axis=1).tolist() == [0, 2]


def test_heic_without_the_extra_names_it(tmp_path, monkeypatch):
    shutil.copy(SAMPLES / "turned.heic", tmp_path)
    monkeypatch.setitem(sys.modules, decoding.HEIF_READER, None)
    decoding.enable_heif.cache_clear()
    with pytest.raises(ImportError, match=r"_heif is missing.*\[data\]"):
        make(tmp_path)
