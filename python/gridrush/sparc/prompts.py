"""Puzzles as questions for a language model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from gridrush.sparc.answers import MARK, MOVE_WORDS
from gridrush.sparc.library import one_puzzle
from gridrush.sparc.puzzles import Kind, Puzzle, Token
from gridrush.sparc.puzzles.moves import Position
from gridrush.sparc.puzzles.puzzle import in_columns
from gridrush.sparc.puzzles.tokens import COLOUR_NAMES, SHAPES

_LINE = """\
Solve this puzzle by drawing a line from the start {start} to the end {end}.

A position is (x, y). x runs from 0 at the left to {right} at the right, and y from 0 at the top \
to {bottom} at the bottom. A position where x and y are both odd is a cell. The line runs between \
the cells and never enters one. Each step changes either x or y by 1. The line stays on the board, \
uses no position twice, and stops when it reaches the end."""

_REGIONS = (
    "The finished line cuts the cells into regions: two cells that share a side are in one region "
    "unless the line passes through the position between them. Gaps do not part cells."
)
_RULES = {
    Kind.GAP: "The line cannot enter a gap.",
    Kind.DOT: "The line must pass through every dot.",
    Kind.TRIANGLE: (
        "A triangle says how many of the four positions directly left of, right of, above and "
        "below its cell the line must use. The start and the end count as used."
    ),
    Kind.SQUARE: "Squares of different colours must be in different regions.",
    Kind.STAR: (
        "A star's region must hold exactly one other symbol of the star's colour. That symbol may "
        "be of any kind."
    ),
    Kind.POLY: (
        "If a region holds shapes, they must together fill it exactly. Each block of a shape "
        "covers one cell. A shape may be moved, but not turned or mirrored, and it need not cover "
        "the cell that it is shown in."
    ),
    Kind.YLOP: (
        "A negative shape takes its blocks away from the shapes of its region. All of them may "
        "then overlap and lie anywhere on the board, as long as shapes less negative shapes cover "
        "each cell of the region once and no other cell. If both kinds have equally many blocks, "
        "they must instead cancel out everywhere, and the region may have any outline."
    ),
}
_NAMES = {Kind.POLY: "shape", Kind.YLOP: "negative shape"}


def prompt(puzzle: Puzzle | Mapping[str, Any]) -> str:
    """The question that `score` marks. It states the rules that this puzzle needs."""
    request = (
        f"Think it through. Then write {MARK} and list every position of the line in order, from "
        f"the start to the end, in this form:\n{MARK} (x, y), (x, y), (x, y)"
    )
    return f"{_describe(one_puzzle(puzzle), {})}\n\n{request}"


def move_prompt(puzzle: Puzzle, path: Sequence[Position], legal_actions: Sequence[int]) -> str:
    """The question that `parse_move` reads the answer to."""
    marks = dict.fromkeys(path, "V") | {path[-1]: "L"}
    return (
        f"{_describe(puzzle, marks)}\n\n"
        "You draw the line one step at a time. On the board, L is its tip and V is the rest.\n"
        f"The line so far: {', '.join(map(str, path))}\n"
        "Going right adds 1 to x, and going down adds 1 to y.\n"
        f"Legal moves: {', '.join(MOVE_WORDS[action] for action in legal_actions)}\n"
        f"Think it through. Then write {MARK} followed by one of the legal moves."
    )


def _describe(puzzle: Puzzle, marks: Mapping[Position, str]) -> str:
    tokens = {(x, y): t for y, row in enumerate(puzzle.tokens) for x, t in enumerate(row)}
    clues = {at: token for at, token in tokens.items() if token.kind in _RULES}
    kinds = {token.kind for token in clues.values()}
    rules = [_REGIONS] if kinds & {Kind.SQUARE, Kind.STAR, *SHAPES} else []
    kinds |= {Kind.POLY} if Kind.YLOP in kinds else set()
    rules += [text for kind, text in _RULES.items() if kind in kinds]
    size = {"right": 2 * puzzle.width, "bottom": 2 * puzzle.height}
    parts = [
        _LINE.format(start=puzzle.start, end=puzzle.end, **size),
        "\n".join(f"- {rule}" for rule in rules),
        "The board follows. S is the start, E the end, + a free position and N an empty cell.",
        _grid(puzzle, marks),
        "\n".join(f"{token} at {at} is {_meaning(token)}" for at, token in clues.items()),
    ]
    return "\n\n".join(filter(None, parts))


def _grid(puzzle: Puzzle, marks: Mapping[Position, str]) -> str:
    rows = [["", *(f"x={x}" for x in range(2 * puzzle.width + 1))]]
    for y, row in enumerate(puzzle.puzzle_array):
        rows.append([f"y={y}", *(marks.get((x, y), token) for x, token in enumerate(row))])
    return in_columns(rows)


def _meaning(token: Token) -> str:
    name = _NAMES.get(token.kind, token.kind.name.lower())
    if not token.is_symbol:
        return f"a {name}."
    colour = COLOUR_NAMES[token.colour - 1]
    symbol = f"{'an' if colour == 'orange' else 'a'} {colour} {name}"
    if token.kind is Kind.TRIANGLE:
        return f"{symbol} that asks for exactly {token.value}."
    if token.kind not in SHAPES:
        return f"{symbol}."
    columns, rows = (range(min(side), max(side) + 1) for side in zip(*token.blocks, strict=True))
    drawing = ("".join("X" if (x, y) in token.blocks else "_" for x in columns) for y in rows)
    return "\n    ".join([f"{symbol}, drawn here with an X for each block:", *drawing])
