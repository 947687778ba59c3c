"""The dataset's difficulty, which depends only on a board's size and its symbols."""

from __future__ import annotations

from statistics import NormalDist

LEVELS = 5
_RAW_SCORES = NormalDist(12.06, 5.27)


def difficulty_score(cells: int, symbols: int, kinds: int) -> float:
    density = symbols / cells
    raw = (
        0.625 * (cells - 4)
        + 0.3 * symbols
        + 1.2 * kinds
        + 6 * density
        + 1.2 * max(kinds - 1, 0) * density
    )
    return LEVELS * _RAW_SCORES.cdf(raw)


def difficulty_level(score: float) -> int:
    return min(LEVELS, int(score) + 1)
