"""Players that ignore every symbol. A score means little until it is well above theirs."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable

from gridrush.sparc.library import SearchLimitError, check, solve
from gridrush.sparc.puzzles import Puzzle
from gridrush.sparc.puzzles.moves import STEPS, Position

MOST_SOLUTIONS = 10_000


def shortest_path(puzzle: Puzzle) -> bool:
    """Whether the path that A* finds is a solution. Ties break as in the benchmark's baseline."""
    onward, start, end = _onward(puzzle), puzzle.start, puzzle.end
    paths = {start: [start]}
    frontier = [(0, 0, start)]
    while frontier and (here := heapq.heappop(frontier)[2]) != end:
        length = len(paths[here])
        for x, y in onward[here]:
            if (x, y) not in paths or length + 1 < len(paths[x, y]):
                paths[x, y] = [*paths[here], (x, y)]
                estimate = length + abs(x - end[0]) + abs(y - end[1])
                heapq.heappush(frontier, (estimate, length, (x, y)))
    return check(puzzle, paths.get(end, [])).solved


def border(puzzle: Puzzle) -> bool:
    """Whether following the border is a solution, one way round or the other."""
    right, bottom = 2 * puzzle.width, 2 * puzzle.height
    ring = [(x, 0) for x in range(right)] + [(right, y) for y in range(bottom)]
    ring += [(right - x, bottom - y) for x, y in ring]
    first = ring.index(puzzle.start)
    ring = ring[first:] + ring[: first + 1]
    last = ring.index(puzzle.end)
    return check(puzzle, ring[: last + 1]).solved or check(puzzle, ring[last:][::-1]).solved


def random_walk(puzzle: Puzzle) -> float:
    """The exact chance that uniformly random legal moves draw a solution."""
    solutions = solve(puzzle, MOST_SOLUTIONS + 1)
    if len(solutions) > MOST_SOLUTIONS:
        raise SearchLimitError(f"puzzle {puzzle.shown_id}: it has over {MOST_SOLUTIONS} solutions")
    onward = _onward(puzzle)
    return sum(
        math.prod(1 / len(onward[here].difference(path[:i])) for i, here in enumerate(path[:-1]))
        for path in solutions
    )


BASELINES: dict[str, Callable[[Puzzle], float]] = {
    "shortest path": shortest_path,
    "border": border,
    "random walk": random_walk,
}


def _onward(puzzle: Puzzle) -> dict[Position, set[Position]]:
    """Where the line may go next from each position."""
    free = {
        (x, y)
        for y, row in enumerate(puzzle.puzzle_array)
        for x, token in enumerate(row)
        if token != "G" and not (x % 2 and y % 2)
    }
    return {(x, y): free & {(x + dx, y + dy) for dx, dy in STEPS.values()} for x, y in free}
