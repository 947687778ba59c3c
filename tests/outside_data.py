"""Recordings of the original packages and real SPaRC puzzles, which are not distributed."""

import gzip
import hashlib
import json
import os
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(os.environ.get("GRIDRUSH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def outside_path(name):
    path = FOLDER / name
    if not path.exists():
        stop = pytest.fail if os.environ.get("GRIDRUSH_TEST_DATA") else pytest.skip
        stop(f"{name} is not in {FOLDER}; set GRIDRUSH_TEST_DATA to its folder")
    return path


def recorded(name):
    with gzip.open(outside_path(f"{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def digest(array):
    return hashlib.sha1(np.ascontiguousarray(array).tobytes()).hexdigest()[:12]
