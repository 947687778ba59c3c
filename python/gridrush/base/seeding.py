"""From the seeds that users give to the 64-bit keys that start a row's random stream."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.base.checks import integer, is_integer, refuse
from gridrush.base.options import Config

_MASK32 = (1 << 32) - 1
_MASK64 = (1 << 64) - 1


def fold(seed: int, cycle: int = 1) -> int:
    """The key for a seed of any size. It keeps the seed's remainder modulo `cycle`."""
    if seed <= _MASK64:
        return seed
    digest = hashlib.sha256(f"{seed:x}".encode()).digest()
    return (int.from_bytes(digest[:8], "little") >> 1) // cycle * cycle + seed % cycle


def entropy(cycle: int = 1) -> int:
    """A new key from the operating system that is a multiple of `cycle`."""
    return (int.from_bytes(os.urandom(8), "little") >> 1) // cycle * cycle


def first_seed(config: Config) -> int:
    """The seed of a first reset that was given none. Row `i` adds `i`, as to any seed."""
    return entropy(config.seed_cycle) if config.first_seed is None else config.first_seed


def single_key(seed: Any, config: Config, started: bool) -> int | None:
    """None leaves the stream running."""
    if seed is None and started:
        return None
    number = first_seed(config) if seed is None else integer("seed", seed, 0)
    return fold(number, config.seed_cycle)


def row_keys(
    seed: Any, rows: int, config: Config, started: bool
) -> tuple[NDArray[np.uint64] | None, NDArray[np.bool_] | None]:
    """A key for each row, and which rows take theirs (None for all)."""
    if seed is None and started:
        return None, None
    if seed is None or is_integer(seed):
        first = first_seed(config) if seed is None else integer("seed", seed, 0)
        if first + rows <= _MASK64:
            return np.arange(rows, dtype=np.uint64) + np.uint64(first), None
        seed = range(first, first + rows)
    if isinstance(seed, np.ndarray):
        seed = seed.tolist()
    if not isinstance(seed, Sequence) or isinstance(seed, str | bytes) or len(seed) != rows:
        refuse("seed", seed, f"an integer, None, or a list of {rows:,} of those")
    if not started:
        first = first_seed(config)
        seed = [first + row if item is None else item for row, item in enumerate(seed)]
    keys = [single_key(item, config, started=True) for item in seed]
    given = np.array([key is not None for key in keys])
    return np.array([key or 0 for key in keys], np.uint64), given


def _rotate(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _MASK32


class Stream:
    """The core's random stream in Python: xoroshiro64**, seeded by SplitMix64."""

    def __init__(self, key: int) -> None:
        bits = (key + 0x9E3779B97F4A7C15) & _MASK64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK64
        self.high, self.low = divmod(bits ^ bits >> 31 or 1, 1 << 32)

    def below(self, bound: int) -> int:
        output = _rotate(self.low * 0x9E3779BB & _MASK32, 5) * 5 & _MASK32
        mixed = self.low ^ self.high
        self.low = _rotate(self.low, 26) ^ mixed ^ (mixed << 9 & _MASK32)
        self.high = _rotate(mixed, 13)
        return output * bound >> 32

    def choice(self, items: Sequence[int]) -> int:
        return items[self.below(len(items))]

    def shuffle(self, items: list[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            pick = self.below(last + 1)
            items[last], items[pick] = items[pick], items[last]
