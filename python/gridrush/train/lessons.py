"""What SPaRC's network learns from: generated puzzles, each with a part of its solution drawn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridrush import sparc
from gridrush.sparc.puzzles.moves import to_path
from gridrush.train import board_graph
from gridrush.train.board_graph import AGENT, BLOCKS, GAPS, TARGET, VISITED, Graph, Indices

NODES = 1536
"""In a lesson. Every array is padded to this length, so that JAX compiles its update once."""
BOARDS = NODES // 17

_POOL = 20_000
_SHOWINGS = 8  # Making a puzzle takes about as long as learning from it once.
_BLANK_SHARE = 0.4
_OFF_THE_PATH = 255


class Lesson(NamedTuple):
    """Some boards, and each fork that is still ahead on their solutions."""

    graph: Graph
    choices: Indices
    legal: NDArray[np.bool_]
    wanted: NDArray[np.float32]
    """Zero, but for the solution's action, where it is the fork's weight."""


def lessons(steps: int, held_out: Any, random: np.random.Generator) -> Iterator[tuple[int, Lesson]]:
    """Each lesson, after the number of moves in it. A run of few `steps` makes few puzzles."""
    count = min(_POOL, steps // (16 * _SHOWINGS) + BOARDS)
    while True:
        puzzles = sparc.generate(count, int(random.integers(2**63)), exclude=held_out)
        planes, orders = solved_planes(puzzles)
        for _ in range(count * _SHOWINGS // BOARDS):
            rows = random.integers(count, size=BOARDS)
            nodes = (planes[rows, GAPS, ::2, ::2] == 0).sum((1, 2))
            rows = rows[nodes.cumsum() <= NODES]
            yield lesson_of(*disguised(planes[rows], orders[rows], random), random)


def disguised(planes: Any, orders: Any, random: np.random.Generator) -> tuple[Any, Any]:
    """The boards turned and mirrored at random, with half of the solutions drawn backwards."""
    boards, _, rows, columns = planes.shape
    blocks = planes[:, BLOCKS, 1::2, 1::2].reshape(boards, 4, 4, rows // 2, columns // 2)
    # Each round may mirror left and right, and may then swap rows and columns.
    for mirror, swap in zip(random.random(2) < 0.5, (True, random.random() < 0.5), strict=True):
        if mirror:
            planes, orders, blocks = (
                planes[..., ::-1],
                orders[..., ::-1],
                blocks[:, ::-1, ..., ::-1],
            )
            for _ in range(3):  # A shape keeps to the left of its frame.
                at_left = blocks[:, :1].any(2, keepdims=True)
                blocks = np.where(at_left, blocks, np.roll(blocks, -1, 1))
        if swap:
            planes, orders = planes.swapaxes(2, 3), orders.swapaxes(1, 2)
            blocks = blocks.transpose(0, 2, 1, 4, 3)
    planes = planes.copy()
    planes[:, BLOCKS, 1::2, 1::2] = blocks.reshape(boards, 16, *blocks.shape[3:])
    last = orders.max((1, 2), keepdims=True)
    backwards = (random.random(last.shape) < 0.5) & (orders > 0)
    orders = np.where(backwards, last + 1 - orders, orders)
    planes[:, AGENT] = planes[:, VISITED] = orders == 1
    planes[:, TARGET] = orders == last
    return planes, orders


def lesson_of(planes: Any, orders: Any, random: np.random.Generator) -> tuple[int, Lesson]:
    """One pass of the network answers for all the forks ahead, so it learns from them all."""
    last = orders.max((1, 2), keepdims=True)
    head = np.where(random.random(last.shape) < _BLANK_SHARE, 1, random.integers(1, last))
    planes[:, VISITED], planes[:, AGENT] = (orders > 0) & (orders <= head), orders == head
    graph, numbers = board_graph.graph_of(planes)

    boards, y, x = np.nonzero((orders >= head) & (orders < last))
    now = orders[boards, y, x, None]
    free_until = np.where(planes[:, GAPS], 0, np.where(orders > 0, orders, _OFF_THE_PATH))
    ahead = board_graph.around(free_until, boards, y, x)
    legal = ahead > now
    forks = legal.sum(1) > 1
    # In play only the nearest fork is ever asked about.
    weights = 1 + 3 * 0.7 ** ((now - head[boards, 0]) / 2)
    wanted = ((ahead == now + 1) * weights).astype(np.float32)
    choices = board_graph.choices(numbers, boards, y, x)
    graph = Graph(_padded(graph.features), _padded(graph.links), _padded(graph.boards, BOARDS))
    return len(boards), Lesson(graph, *(_padded(part[forks]) for part in (choices, legal, wanted)))


def solved_planes(puzzles: list[sparc.Puzzle]) -> tuple[Any, Any]:
    """Each first observation, and its shortest solution as the numbers from 1 on the lattice."""
    planes = sparc.SparcVectorEnv(len(puzzles), puzzles=puzzles, observation="tensor").reset()[0]
    orders = np.zeros((len(puzzles), *planes.shape[2:]), np.int16)
    for order, puzzle in zip(orders, puzzles, strict=True):
        x, y = zip(*to_path(puzzle.start, min(puzzle.solutions, key=len)), strict=True)
        order[y, x] = range(1, len(x) + 1)
    return planes, orders


def _padded(array: NDArray[Any], fill: int = 0) -> NDArray[Any]:
    widths = [(0, NODES - len(array)), *[(0, 0)] * (array.ndim - 1)]
    return np.pad(array, widths, constant_values=fill)
