"""A plain depth-first search for all solutions of a SPaRC puzzle. It suits small boards."""

from __future__ import annotations

from gridrush.sparc.puzzles import Kind, Puzzle
from gridrush.sparc.reference_rules import Position, is_cell, neighbours, symbol_faults

MAX_STEPS = 1_000_000


def solve(puzzle: Puzzle) -> list[list[Position]]:
    """The solutions in the dataset's order. Raises `ValueError` after `MAX_STEPS` moves."""
    board = {(x, y): token for y, row in enumerate(puzzle.tokens) for x, token in enumerate(row)}
    free = {at for at, token in board.items() if not is_cell(at) and token.kind is not Kind.GAP}
    end = puzzle.end
    solutions = []
    unfinished = [[puzzle.start]]
    for _ in range(MAX_STEPS):
        path = unfinished.pop()
        if path[-1] != end:
            onward = [at for at in neighbours(path[-1]) if at in free and at not in path]
            unfinished += [[*path, at] for at in reversed(onward)]
        elif next(symbol_faults(board, set(path)), None) is None:
            solutions.append(path)
        if not unfinished:
            return solutions
    raise ValueError(
        f"puzzle {puzzle.shown_id}: the reference gave up looking for solutions after "
        f"{MAX_STEPS:,} moves; give it puzzle.solved(), whose list is known to be complete"
    )
