"""From the seeds that users give to the 64-bit keys that start a row's random stream."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridrush.base.checks import integer, listed, refuse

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


def scramble(value: Any) -> Any:
    """The SplitMix64 output function, of an integer or of an array of uint64."""
    value = (value + 0x9E3779B97F4A7C15) & _MASK64
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _MASK64
    value = (value ^ value >> 27) * 0x94D049BB133111EB & _MASK64
    return value ^ value >> 31


def row_keys(seed: int, rows: NDArray[np.integer], cycle: int = 1) -> NDArray[np.uint64]:
    """The keys of these rows of a batch with one seed.

    Row 0 has the seed's own key. The others have a hash of the seed and their number, so batches
    with neighbouring seeds share nothing. Modulo `cycle`, row `i` is `i` further on.
    """
    key, numbers = fold(seed, cycle), rows.astype(np.uint64)
    keys: NDArray[np.uint64] = scramble(numbers + np.uint64(scramble(key))) >> 2
    if cycle > 1:
        keys += (numbers + key % cycle) % cycle - keys % cycle
    keys[numbers == 0] = key
    return keys


def seed_list(seed: Any, rows: int) -> NDArray[np.object_]:
    """A seed or None for each row, checked."""
    items = listed(seed)
    if items is None or len(items) != rows:
        refuse("seed", seed, f"an integer, None, or a list of {rows:,} of those")
    if not all(type(item) is int and item >= 0 for item in items):
        items = [None if item is None else integer("seed", item, 0) for item in items]
    return np.array(items, object)


class Seeded:
    """Gymnasium's `np_random` and `np_random_seed`, tied to the seed that the game really has."""

    config: Any
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    def _last_seed(self) -> int:
        """The last seed that was given, or else the one for a first reset without any."""
        if self._np_random_seed is None:
            first = self.config.first_seed
            self._np_random_seed = entropy(self.config.seed_cycle) if first is None else first
        return self._np_random_seed

    @property
    def np_random_seed(self) -> Any:
        """The seed that plays the episodes since the last seeded reset, or the first one, again."""
        return self._last_seed()

    @property
    def np_random(self) -> np.random.Generator:
        """A generator with that seed, for wrappers. The game draws from a stream of its own."""
        if self._np_random is None:
            self._np_random = np.random.default_rng(self._last_seed())
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        raise AttributeError("the game does not draw from np_random: use reset(seed=...)")

    def _key(self, seed: Any, started: bool) -> int | None:
        """Of one environment's reset. None leaves the stream running."""
        if seed is None and started:
            return None
        number = self._last_seed() if seed is None else integer("seed", seed, 0)
        return fold(number, self.config.seed_cycle)


def _rotate(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & _MASK32


class Stream:
    """The core's random stream in Python: xoroshiro64**, seeded by SplitMix64."""

    def __init__(self, key: int) -> None:
        self.high, self.low = divmod(int(scramble(key)) or 1, 1 << 32)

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
