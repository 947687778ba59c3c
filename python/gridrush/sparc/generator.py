"""Fresh puzzles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from gridrush._core import sparc as core
from gridrush.base import seeding
from gridrush.base.checks import integer
from gridrush.base.cores import MAX_THREADS, available_cores
from gridrush.base.progress import progress
from gridrush.sparc.puzzles import Puzzle
from gridrush.sparc.puzzles.board import MAX_SIDE
from gridrush.sparc.puzzles.difficulty import LEVELS, difficulty_level, difficulty_score
from gridrush.sparc.puzzles.puzzle import AllSolutions

# How often each rule is tried, in percent, set so that the outcome resembles the test split.
_PERCENT = {
    "dots": 60,
    "gaps": 60,
    "squares": 77,
    "stars": 50,
    "triangles": 54,
    "polys": 66,
    "ylops": 8,
}
RULES = tuple(_PERCENT)
_CHOSEN_PERCENT = 80

MAX_COUNT = 10**7
# The generator gives up after this many repeats in a row. A failure costs far more than a repeat.
_PATIENCE = 2000
_FAILURE_COST = 50


def generate(
    count: int,
    seed: int | None = None,
    width: int | None = None,
    height: int | None = None,
    level: int | None = None,
    rules: Iterable[str] | None = None,
    *,
    num_threads: int | None = None,
) -> list[Puzzle]:
    """Make `count` distinct puzzles, each with all of its 1 to 50 solutions.

    Sizes are in cells, and `rules` names those of `RULES` that may occur. A seed gives the same
    puzzles on any number of threads, and a larger count only adds to them.
    """
    count = integer("count", count, 0, MAX_COUNT)
    seed = seeding.entropy() if seed is None else seeding.fold(integer("seed", seed, 0))
    threads = _optional("num_threads", num_threads, MAX_THREADS) or available_cores()
    recipe = core.Recipe(
        _optional("width", width, MAX_SIDE),
        _optional("height", height, MAX_SIDE),
        _optional("level", level, LEVELS),
        _percentages(rules),
        _level_table(),
    )
    puzzles: dict[bytes, Puzzle] = {}
    candidates = _candidates(recipe, seed, threads)
    wasted = 0
    with progress(count, "generating", "puzzle") as bar:
        while len(puzzles) < count:
            puzzle = next(candidates)
            if puzzle is not None and puzzle.board not in puzzles:
                puzzles[puzzle.board] = puzzle
                wasted = 0
                bar.update()
                continue
            wasted += _FAILURE_COST if puzzle is None else 1
            if wasted >= _PATIENCE:
                raise ValueError(
                    f"found only {len(puzzles)} of {count} puzzles with width={width}, "
                    f"height={height}, level={level} and rules={rules}; the level grows with the "
                    "board and its symbols, so allow other sizes, levels or rules"
                )
    return list(puzzles.values())


def _candidates(recipe: core.Recipe, seed: int, threads: int) -> Iterator[Puzzle | None]:
    """Each depends only on the seed and its place in line, so the batches may have any size."""
    first = 0
    while True:
        batch = min(threads + first // 2, 128 * threads)
        for made in core.generate(recipe, seed, first, batch, threads):
            yield None if made is None else Puzzle.from_board(made[0], AllSolutions(made[1]))
        first += batch


def _optional(name: str, value: int | None, most: int) -> int:
    return 0 if value is None else integer(name, value, 1, most)


def _percentages(rules: Iterable[str] | None) -> list[int]:
    if rules is None:
        return list(_PERCENT.values())
    chosen = [rules] if isinstance(rules, str) else list(rules)
    if not chosen or any(rule not in RULES for rule in chosen):
        raise ValueError(f"rules must be one or more of {', '.join(RULES)}, not {chosen}")
    if "ylops" in chosen and "polys" not in chosen:
        raise ValueError("rules has ylops without polys, but a ylop needs a poly to cancel")
    if set(chosen) == set(RULES):
        return _percentages(None)
    return [_CHOSEN_PERCENT if rule in chosen else 0 for rule in RULES]


@cache
def _level_table() -> list[list[list[int]]]:
    """The level by cells, symbols and kinds of symbol, so that the core needs no formula."""
    return [
        [
            [difficulty_level(difficulty_score(cells, symbols, kinds)) for kinds in range(6)]
            for symbols in range(cells + 1 if cells else 0)
        ]
        for cells in range(MAX_SIDE**2 + 1)
    ]
