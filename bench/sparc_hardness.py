"""How hard generated puzzles are: python bench/sparc_hardness.py [PUZZLES] [--count N] [--seed S]

It prints a Markdown table. With a file of puzzles, each entry is "that file / generated".
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from statistics import fmean

from gridrush import sparc
from gridrush.sparc import baselines
from gridrush.sparc.puzzles import Kind, Puzzle, Token

# A measure gives any number of values for a puzzle, and a table shows the mean of them all.
Measure = Callable[[Puzzle], list[float]]


def fewest_moves(puzzle: Puzzle) -> int:
    return min(map(len, sparc.solve(puzzle))) - 1


def tokens(puzzle: Puzzle, kind: Kind) -> list[Token]:
    return [token for row in puzzle.tokens for token in row if token.kind is kind]


def has(kind: Kind) -> Measure:
    return lambda puzzle: [100 * bool(tokens(puzzle, kind))]


HARDNESS: dict[str, Measure] = {
    "Solved by a shortest path, %": lambda p: [100 * baselines.shortest_path(p)],
    "Solved by following the border, %": lambda p: [100 * baselines.border(p)],
    "Solved by a random walk, %": lambda p: [100 * baselines.random_walk(p)],
    "Moves in the shortest solution": lambda p: [fewest_moves(p)],
    "Solved in four moves or fewer, %": lambda p: [100 * (fewest_moves(p) <= 4)],
    "Solutions": lambda p: [len(sparc.solve(p))],
    "With one solution, %": lambda p: [100 * (len(sparc.solve(p)) == 1)],
    "Polys of one block, %": lambda p: [100 * (len(t.blocks) == 1) for t in tokens(p, Kind.POLY)],
    "Cells": lambda p: [p.width * p.height],
}
RULE_MIX = {f"With {rule}, %": has(Kind[rule[:-1].upper()]) for rule in sparc.RULES}


def means(measure: Measure, puzzles: list[Puzzle]) -> list[str]:
    """Over all the puzzles, and then over each level."""
    levels: dict[int, list[float]] = {level: [] for level in range(6)}
    for puzzle in puzzles:
        values = measure(puzzle)
        levels[0] += values
        levels[puzzle.difficulty_level] += values
    return [f"{fmean(values):.1f}" if values else "none" for values in levels.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="?")
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    sets = [sparc.load(arguments.puzzles)] if arguments.puzzles else []
    sets.append(sparc.generate(arguments.count, arguments.seed))
    print("| | All | Level 1 | 2 | 3 | 4 | 5 |\n|---|--:|--:|--:|--:|--:|--:|")
    for name, measure in (HARDNESS | RULE_MIX).items():
        columns = zip(*(means(measure, puzzles) for puzzles in sets), strict=True)
        print(f"| {name} | {' | '.join(map(' / '.join, columns))} |")


if __name__ == "__main__":
    main()
