"""A graph network over the nodes of SPaRC boards. JAX trains it, and NumPy plays it.

The nodes of all boards in a batch form one list, so no work goes to padding. Each node starts from
what lies around it, and then trades messages with its four neighbours and with its whole board.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridrush.sparc.options import ACTION_MOVES, CHANNELS
from gridrush.sparc.puzzles.moves import STEPS

Indices = NDArray[np.intp]

VISITED, GAPS, AGENT, TARGET, SQUARE, STAR = map(
    CHANNELS.index, ("visited", "gaps", "agent_location", "target_location", "square", "star")
)
COLOURS = slice(CHANNELS.index("red"), CHANNELS.index("count_1"))
BLOCKS = slice(CHANNELS.index("block_0_0"), None)
ILLEGAL = -1e4

_DX, _DY = np.array([STEPS[move] for move in ACTION_MOVES]).T
# A node scores each action from it, and the step onto it from a start that lies on an edge.
_OUTPUTS = len(ACTION_MOVES) + 1
_POOLED = 16
_TRAINED_SIDE = 13
_NAMED_COLOURS = 4


class Graph(NamedTuple):
    """Each array has one entry for each node."""

    features: NDArray[np.float32]
    links: Indices
    """The node itself, and then its neighbours. Beyond the border the node stands in."""
    boards: Indices


@dataclasses.dataclass(frozen=True)
class BoardGraph:
    width: int = 64
    hidden: int = 128
    layers: int = 8
    free_axes: ClassVar = 2

    def init(self, features: int, random: np.random.Generator) -> dict[str, Any]:
        shapes = {"first": (features, self.width, 2), "last": (self.width, _OUTPUTS, 0.3)}
        for layer in range(self.layers):
            shapes[f"gather{layer}"] = (5 * self.width + _POOLED, self.hidden, 1)
            shapes[f"update{layer}"] = (self.hidden, self.width, 0.3)
        weights = {}
        for name, (inputs, outputs, gain) in shapes.items():
            weights[name] = random.normal(0, gain / inputs**0.5, (inputs, outputs))
            weights[f"{name}_bias"] = np.zeros(outputs)
        return {name: array.astype(np.float32) for name, array in weights.items()}

    def features(self, weights: Any, observations: Any) -> Any:
        """The observations, padded with gaps to at least the size that they had in training."""
        *leading, rows, columns = observations.shape
        planes = np.zeros(
            (*leading, max(rows, _TRAINED_SIDE), max(columns, _TRAINED_SIDE)), np.uint8
        )
        planes[..., GAPS, :, :] = 1
        planes[..., :rows, :columns] = observations
        return planes

    def apply(self, weights: Any, observations: NDArray[np.uint8]) -> NDArray[np.float64]:
        """A score for each action. The layers run only for a board whose agent is at a fork."""
        planes = observations.reshape(-1, *observations.shape[-3:])
        boards, (y, x) = np.arange(len(planes)), _place_of(planes[:, AGENT])
        legal = around((planes[:, GAPS] | planes[:, VISITED]) == 0, boards, y, x)
        scores = np.zeros(legal.shape)
        if (forks := legal.sum(1) > 1).any():
            graph, numbers = graph_of(planes[forks])
            firsts = np.flatnonzero(np.diff(graph.boards, prepend=-1))
            outputs = self.outputs(weights, graph, np, lambda each: np.add.reduceat(each, firsts))
            scores[forks] = outputs[choices(numbers, boards[: len(numbers)], y[forks], x[forks])]
        return np.where(legal, scores, ILLEGAL).reshape(*observations.shape[:-3], len(ACTION_MOVES))

    def outputs(self, weights: Any, graph: Graph, xp: Any, by_board: Callable[[Any], Any]) -> Any:
        """Those of every node, in one row. `by_board` adds up the nodes of each board."""

        def dense(name: str, inputs: Any) -> Any:
            return inputs @ weights[name] + weights[f"{name}_bias"]

        def scaled(state: Any) -> Any:
            return state * ((state * state).mean(1, keepdims=True) + 1e-5) ** -0.5

        state = dense("first", graph.features)
        for layer in range(self.layers):
            own = scaled(state)
            near = own[graph.links].reshape(len(own), -1)
            whole = by_board(own[:, :_POOLED])[graph.boards] / 16
            heard = dense(f"gather{layer}", xp.concatenate([near, whole], 1))
            state = state + dense(f"update{layer}", xp.maximum(heard, 0))
        return dense("last", scaled(state)).reshape(-1)


def graph_of(planes: NDArray[np.uint8]) -> tuple[Graph, Indices]:
    """The graph of `tensor` observations, and each node's number by `[board, y // 2, x // 2]`."""
    is_node = planes[:, GAPS, ::2, ::2] == 0
    boards, rows, columns = np.nonzero(is_node)
    numbers = np.full(is_node.shape, -1)
    numbers[is_node] = own = np.arange(len(boards))
    near = around(numbers + 1, boards, rows, columns) - 1

    lines = planes[:, :SQUARE].transpose(0, 2, 3, 1)
    cells = _framed(_cell_features(planes))
    parts = [
        lines[boards, 2 * rows, 2 * columns],
        around(lines, boards, 2 * rows, 2 * columns),
        *(cells[boards, rows + dy, columns + dx] for dy in (0, 1) for dx in (0, 1)),
        near < 0,
    ]
    for plane in (AGENT, TARGET):
        y, x = _place_of(planes[:, plane])
        offsets = np.stack([x[boards] - 2 * columns, y[boards] - 2 * rows], 1)
        parts += [offsets / 6, np.sign(offsets)]
    features = np.concatenate([part.reshape(len(own), -1) for part in parts], 1, dtype=np.float32)
    links = np.column_stack([own, np.where(near < 0, own[:, None], near)])
    return Graph(features, links, boards), numbers


def choices(numbers: Indices, boards: Indices, y: Indices, x: Indices) -> Indices:
    """Where the four actions from each position are among the network's outputs."""
    board, y, x = boards[:, None], y[:, None], x[:, None]
    from_node = _OUTPUTS * numbers[board, y // 2, x // 2] + np.arange(len(ACTION_MOVES))
    ahead = _framed(numbers)[board, (y + _DY) // 2 + 1, (x + _DX) // 2 + 1]
    return np.where((x | y) % 2 == 0, from_node, _OUTPUTS * ahead + _OUTPUTS - 1)


def around(grids: NDArray[Any], boards: Indices, y: Indices, x: Indices) -> Any:
    """What each action from each position leads to. Off the grid it is zero."""
    return _framed(grids)[boards[:, None], y[:, None] + 1 + _DY, x[:, None] + 1 + _DX]


def _framed(grids: NDArray[Any]) -> NDArray[Any]:
    """Grids of `[board, y, x, ...]`, with zeros all round."""
    return np.pad(grids, [(0, 0), (1, 1), (1, 1), *[(0, 0)] * (grids.ndim - 3)])


def _place_of(plane: NDArray[np.uint8]) -> tuple[Indices, Indices]:
    boards, rows, columns = plane.shape
    return np.divmod(plane.reshape(boards, rows * columns).argmax(1), columns)


def _cell_features(planes: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Colours are renamed by their part in the puzzle, so that each rule is learnt only once."""
    cells = planes[:, :, 1::2, 1::2].astype(np.float32)
    colours = cells[:, COLOURS]
    squares, stars = (colours * cells[:, None, kind] for kind in (SQUARE, STAR))
    starred = colours * stars.any((2, 3), keepdims=True)
    clashing = squares * (squares.any((2, 3), keepdims=True).sum(1, keepdims=True) > 1)
    parts = [cells[:, SQUARE : COLOURS.start], cells[:, COLOURS.stop :]]
    for by_colour in (starred, clashing):
        commonest = np.argsort(-by_colour.sum((2, 3)), 1, kind="stable")[:, :_NAMED_COLOURS]
        parts.append(by_colour[np.arange(len(cells))[:, None], commonest])
    parts.append(cells[:, BLOCKS].sum(1, keepdims=True) / 4)
    return np.concatenate(parts, 1).transpose(0, 2, 3, 1)
