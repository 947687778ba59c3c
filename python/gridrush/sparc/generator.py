"""Fresh puzzles."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from gridrush._core import sparc as core
from gridrush.base import seeding
from gridrush.base.checks import integer
from gridrush.base.cores import MAX_THREADS, available_cores
from gridrush.base.progress import progress
from gridrush.sparc.puzzles import Puzzle, Source, load
from gridrush.sparc.puzzles.board import MAX_SIDE
from gridrush.sparc.puzzles.difficulty import LEVELS, difficulty_level, difficulty_score
from gridrush.sparc.puzzles.files import MAX_RECORDS
from gridrush.sparc.puzzles.puzzle import AllSolutions

# How often each rule is tried, in percent, set so that the outcome resembles the test split.
_PERCENT = {
    "dots": 54,
    "gaps": 58,
    "squares": 82,
    "stars": 53,
    "triangles": 53,
    "polys": 58,
    "ylops": 7,
}
RULES = tuple(_PERCENT)
_CHOSEN_PERCENT = 80

_MOST_FAILURES = 40
_WINDOW = 2000
_CANDIDATES_PER_PUZZLE = 3
_SPARE_CANDIDATES = 200_000

_Candidate = tuple[bytes, list[str]] | None


def generate(
    count: int,
    seed: int | None = None,
    width: int | None = None,
    height: int | None = None,
    level: int | None = None,
    rules: Iterable[str] | None = None,
    *,
    exclude: Source = None,
    num_threads: int | None = None,
) -> list[Puzzle]:
    """Make `count` distinct puzzles, each with all of its 1 to 50 solutions.

    Sizes are in cells, and `rules` names those of `RULES` that may occur. A seed gives the same
    puzzles on any number of threads, and a larger count only adds to them.

    No puzzle is another one turned, mirrored, recoloured or drawn backwards. Nor is it such a copy
    of one in `exclude`, which takes anything that `load` does.
    """
    count = integer("count", count, 0, MAX_RECORDS)
    seed = seeding.entropy() if seed is None else seeding.fold(integer("seed", seed, 0))
    threads = _optional("num_threads", num_threads, MAX_THREADS) or available_cores()
    recipe = core.Recipe(
        _optional("width", width, MAX_SIDE),
        _optional("height", height, MAX_SIDE),
        _optional("level", level, LEVELS),
        _percentages(rules),
        _level_table(),
    )
    seen = {
        core.canonical_form(puzzle.board) for puzzle in load(() if exclude is None else exclude)
    }
    fresh = _fresh(_candidates(recipe, seed, threads), seen, count)
    puzzles = []
    with progress(count, "generating", "puzzle") as bar:
        for puzzle in islice(fresh, count):
            puzzles.append(puzzle)
            bar.update()
    if len(puzzles) < count:
        raise ValueError(
            f"found only {len(puzzles)} of {count} puzzles with width={width}, height={height}, "
            f"level={level} and rules={rules}: a small board has few distinct puzzles, and the "
            "level grows with the board and its symbols, so allow other sizes, levels or rules"
        )
    return puzzles


def _fresh(candidates: Iterator[_Candidate], seen: set[bytes], wanted: int) -> Iterator[Puzzle]:
    """The candidates that are new. It stops once the number wanted is plainly out of reach."""
    found = failures = 0
    while True:
        before = found
        for candidate in islice(candidates, _WINDOW):
            failures = failures + 1 if candidate is None else 0
            if failures == _MOST_FAILURES:
                return
            if candidate is not None and (form := core.canonical_form(candidate[0])) not in seen:
                seen.add(form)
                found += 1
                yield Puzzle.from_board(candidate[0], AllSolutions(candidate[1]))
        # New puzzles only get rarer, so the rest would take at least this many windows.
        windows = (wanted - found) / (found - before) if found > before else math.inf
        if windows * _WINDOW > _SPARE_CANDIDATES + _CANDIDATES_PER_PUZZLE * wanted:
            return


def _candidates(recipe: core.Recipe, seed: int, threads: int) -> Iterator[_Candidate]:
    """Each depends only on the seed and its place in line, so the batches may have any size."""
    first = 0
    while True:
        batch = min(threads + first // 2, 128 * threads)
        yield from core.generate(recipe, seed, first, batch, threads)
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
