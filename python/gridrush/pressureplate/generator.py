"""New maps: one room for each agent, with its plate or the goal, behind the door of the one before.

The expert solves them because of how they are built. No plate lies next to a doorway or can cut
its room in two, and every room has space for the whole team to pass each other.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Literal

from gridrush.base.checks import integer, one_of
from gridrush.base.seeding import Stream, entropy, fold
from gridrush.pressureplate.layouts import DOORS, MAX_AGENTS, PLATES, Cell, around
from gridrush.pressureplate.pool import MAX_LAYOUTS

SHAPES = ("mixed", "line", "branching")
WIDEST_DOOR = 3

Shape = Literal["mixed", "line", "branching"]
Site = tuple[int, int]  # A room's column and row among the rooms.
# Each room, in the order in which they open, and the room that it is entered from.
Plan = dict[Site, Site]


def generate(
    count: int, n_agents: int = 4, seed: int | None = None, *, shape: Shape = "mixed"
) -> list[str]:
    """Make `count` distinct text maps that the expert solves, for `layout` or `layouts`.

    With `shape="line"` the rooms are stacked from bottom to top, as in the built-in levels. With
    `"branching"` they form a tree, and `"mixed"` takes either with equal chance. A seed gives the
    same maps on every platform, and a larger `count` only adds maps at the end.
    """
    count = integer("count", count, 1, MAX_LAYOUTS)
    agents = integer("n_agents", n_agents, 2, MAX_AGENTS)
    stream = Stream(entropy() if seed is None else fold(integer("seed", seed, 0)))
    return list(islice(_distinct_maps(stream, agents, one_of("shape", shape, SHAPES)), count))


def _distinct_maps(stream: Stream, agents: int, shape: str) -> Iterator[str]:
    side = max(3, math.ceil(math.sqrt(2 * agents)))  # Of the least square with two cells an agent.
    seen = set()
    while True:
        if shape == "line" or (shape == "mixed" and stream.below(2)):
            plan, widths, heights = _line(agents), range(side + 3, side + 8), range(3, 6)
        else:
            plan, widths, heights = _tree(stream, agents), *[range(side, side + 4)] * 2
        columns, rows = zip(*plan, strict=True)
        text = _draw(stream, plan, _spans(stream, columns, widths), _spans(stream, rows, heights))
        if text not in seen:
            seen.add(text)
            yield text


def _line(rooms: int) -> Plan:
    return {(0, -room): (0, 1 - room) for room in range(rooms)}


def _tree(stream: Stream, rooms: int) -> Plan:
    """From three rooms up, some room leads to two others."""
    while True:
        plan = _line(1)
        while len(plan) < rooms:
            parent = list(plan)[stream.below(len(plan))]
            plan.setdefault(list(around(parent))[stream.below(4)], parent)
        if rooms == 2 or len(set(list(plan.values())[1:])) < rooms - 1:
            return plan


def _spans(stream: Stream, lines: tuple[int, ...], sizes: range) -> dict[int, range]:
    """The cells across each column, or each row, of rooms. A wall lies between two."""
    numbers = sorted(set(lines))
    ends = list(accumulate(stream.choice(sizes) + 1 for _ in numbers))
    return {
        number: range(first, end - 1)
        for number, first, end in zip(numbers, [0, *ends], ends, strict=False)
    }


def _draw(stream: Stream, plan: Plan, xs: dict[int, range], ys: dict[int, range]) -> str:
    grid = [["#"] * xs[max(xs)].stop for _ in range(ys[max(ys)].stop)]
    for column, row in plan:
        for y in ys[row]:
            grid[y][xs[column].start : xs[column].stop] = "." * len(xs[column])

    thresholds: set[Cell] = set()
    for letter, (site, parent) in zip(DOORS, list(plan.items())[1:], strict=False):
        column, row = min(site, parent)
        if site[0] == parent[0]:
            wall = [(x, ys[row].stop) for x in xs[column]]
        else:
            wall = [(xs[column].stop, y) for y in ys[row]]
        width = 1 + stream.below(WIDEST_DOOR)
        first = stream.below(len(wall) - width + 1)
        for x, y in wall[first : first + width]:
            grid[y][x] = letter
            thresholds.update(around((x, y)))

    def put(letter: str, site: Site, barred: set[Cell]) -> None:
        while True:
            x, y = stream.choice(xs[site[0]]), stream.choice(ys[site[1]])
            if grid[y][x] == "." and (x, y) not in barred:
                grid[y][x] = letter
                return

    # The middle of a room is never a threshold, so each of these finds a cell.
    for letter, site in zip(PLATES[: len(plan) - 1] + "$", plan, strict=True):
        put(letter, site, thresholds)
    for _ in plan:
        put("@", (0, 0), set())
    return "\n".join(map("".join, grid))
