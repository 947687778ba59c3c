"""Helpers that the tests share."""

import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

MODES = ["NextStep", "SameStep", "Disabled"]


GAMES = [
    importlib.import_module(f"games.{path.parent.name}.cases")
    for path in sorted(Path(__file__).parent.glob("games/*/cases.py"))
]
CASES = [case for game in GAMES for case in game.CASES]


def over(selection):
    return pytest.mark.parametrize("case", selection, ids=lambda case: case.name)


every_case = over(CASES)
every_game = over([game.CASES[0] for game in GAMES])
every_mode = pytest.mark.parametrize("mode", MODES)


def assert_same(actual, expected, where="result"):
    """Equal in structure, type, dtype and value."""
    assert type(actual) is type(expected), f"{where}: {type(actual)} is not {type(expected)}"
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys(), where
        for key in expected:
            assert_same(actual[key], expected[key], f"{where}[{key!r}]")
    elif isinstance(expected, np.ndarray) and expected.dtype != object:
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), where
        assert np.array_equal(actual, expected), f"{where}: {actual} != {expected}"
    elif isinstance(expected, tuple | list | np.ndarray):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_same(*pair, f"{where}[{index}]")
    else:
        assert actual == expected, f"{where}: {actual!r} != {expected!r}"


def leaves(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list) or getattr(value, "dtype", None) == np.dtype(object):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def play(env, actions):
    """Each result of a single environment's steps, and of the resets between its episodes."""
    results = []
    for action in actions:
        results.append(env.step(action))
        if results[-1][2] or results[-1][3]:
            results.append(env.reset())
    return results


def sealed(record):
    """The record with the checksum that its words should have."""
    total = 0x9E3779B9
    for word in record[:-1]:
        total ^= word
        total = ((total << 13 | total >> 19) * 0x85EBCA6B) & 0xFFFFFFFF
    return [*record[:-1], total]


def run_python(code, env=None, timeout=120):
    prelude = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    done = subprocess.run(
        [sys.executable, "-c", prelude + code],
        env=env,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
