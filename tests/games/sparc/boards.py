"""Boards for the SPaRC tests, and a search that knows no rules."""

import numpy as np
from hypothesis import strategies as st

from gridrush import sparc
from gridrush.sparc.puzzles import Kind
from gridrush.sparc.reference_rules import is_cell, neighbours


def rows_of(text):
    return [line.split() for line in text.strip().splitlines()]


def puzzle_of(text, **fields):
    return sparc.Puzzle.from_record({"puzzle_array": rows_of(text), **fields})


def blank_rows(width, height):
    return [
        ["N" if is_cell((x, y)) else "+" for x in range(2 * width + 1)]
        for y in range(2 * height + 1)
    ]


def corner_to_corner(side, symbols=(), name="blank"):
    rows = blank_rows(side, side)
    rows[0][0], rows[-1][-1] = "S", "E"
    for index, symbol in enumerate(symbols):
        rows[2 * (index // side) + 1][2 * (index % side) + 1] = symbol
    return sparc.Puzzle.from_record({"id": name, "puzzle_array": rows})


def complete_paths(puzzle, rng=None):
    """Every well-formed path in the dataset's order, or in a random order."""
    rows, end = puzzle.puzzle_array, puzzle.end
    free = {(x, y) for y, row in enumerate(rows) for x, token in enumerate(row) if token != "G"}
    free = {position for position in free if not is_cell(position)}

    def extend(path):
        if path[-1] == end:
            yield path
            return
        options = [step for step in neighbours(path[-1]) if step in free and step not in path]
        if rng is not None:
            rng.shuffle(options)
        for step in options:
            if rng is not None:
                free.discard(step)  # Never coming back makes the first path quick to find.
            yield from extend([*path, step])

    return extend([puzzle.start])


def disguised(puzzle, turns, mirror, backwards, colours=range(1, 9)):
    """The record of the puzzle turned, mirrored, with its ends swapped and in other colours."""

    def move(grid):
        return np.rot90(grid[::-1] if mirror else grid, turns)

    def change(token):
        if token.kind in (Kind.START, Kind.END):
            return "SE"[(token.kind is Kind.END) != backwards]
        if token.kind in (Kind.POLY, Kind.YLOP):
            frame = (token.value >> np.arange(16) & 1).reshape(4, 4).T
            token = token._replace(value=int(move(frame).T.flatten() @ 2 ** np.arange(16)))
        return str(token._replace(colour=colours[token.colour - 1]) if token.is_symbol else token)

    return {"puzzle_array": move(np.array([[*map(change, row)] for row in puzzle.tokens]))}


def plays_to_success(env, moves):
    _, info = env.reset()
    for move in moves:
        info = env.step("RULD".index(move))[4]
    return info["is_success"]


SYMBOLS = [
    *("o-R", "o-B", "*-R", "*-B", "A-R", "B-B", "C-R", "D-K"),
    *("P-R-1", "P-K-16", "P-B-17", "P-K-48", "P-K-304", "P-K-816", "P-K-18", "P-K-69904"),
    *("Y-R-16", "Y-K-18", "Y-K-3"),
]


@st.composite
def small_puzzles(draw):
    rng = draw(st.randoms(use_true_random=True))
    width, height = rng.choice([(1, 1), (1, 4), (7, 1), (1, 7), (2, 2), (3, 2), (2, 3), (3, 3)])
    rows = blank_rows(width, height)
    symbols, density = rng.sample(SYMBOLS, rng.randint(1, 4)), rng.random() * 0.7
    border = []
    for y, row in enumerate(rows):
        for x in range(len(row)):
            if is_cell((x, y)):
                row[x] = rng.choice(symbols) if rng.random() < density else "N"
            elif rng.random() < 0.06:
                row[x] = rng.choice(".G" if (x + y) % 2 else ".")
            if x in (0, 2 * width) or y in (0, 2 * height):
                border.append((x, y))
    for tip, (x, y) in zip("SE", rng.sample(border, 2), strict=True):
        rows[y][x] = tip
    return sparc.Puzzle.from_record({"puzzle_array": rows})


# On a chequered board each ylop covers both colours and each poly one, so they can never cancel.
CROWD = [f"Y-R-{id}" for id in (17, 3, 4097, 9, 513)] + [f"P-R-{id}" for id in (18, 33, 257, 5, 5)]
