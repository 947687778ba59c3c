"""A PressurePlate map, checked for being playable."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from gridrush.base.maps import read_map

Cell = tuple[int, int]

MAX_SIDE = 128
PLATES = "abcdefghijklmno"
DOORS = PLATES.upper()
MAX_AGENTS = len(PLATES) + 1


def around(cell: Cell) -> Iterator[Cell]:
    x, y = cell
    yield from ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y))


def flood(seeds: Iterable[Cell], passable: Callable[[Cell], bool]) -> set[Cell]:
    """The seeds and every cell that passable cells join to them."""
    queue = list(seeds)
    found = set(queue)
    for cell in queue:
        for neighbour in around(cell):
            if neighbour not in found and passable(neighbour):
                found.add(neighbour)
                queue.append(neighbour)
    return found


class Layout:
    """Raises `ValueError` with the cause and the cell for a map that cannot be played."""

    def __init__(self, text: object) -> None:
        self.rows = read_map(text, f".#@${PLATES}{DOORS}", MAX_SIDE)
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self._letters = {
            (x, y): letter for y, row in enumerate(self.rows) for x, letter in enumerate(row)
        }
        self._cells: dict[str, list[Cell]] = defaultdict(list)
        for cell, letter in self._letters.items():
            self._cells[letter].append(cell)

        self.starts = self._cells["@"]
        self.agents = len(self.starts)
        if not 2 <= self.agents <= MAX_AGENTS:
            raise ValueError(
                f"layout needs 2 to {MAX_AGENTS} start cells (@) and has {self.agents}"
            )
        self.goal = self._only("$", "goal")
        self.plates = [self._only(letter, "plate") for letter in PLATES[: self.agents - 1]]
        self.doors = [self._cells[letter] for letter in DOORS[: self.agents - 1]]
        self._check_letters()
        self._check_doorways()
        self._check_reach()
        self.in_play = flood([self.goal], lambda cell: self.letter(cell) != "#")
        if cut_off := [cell for cell in self.starts if cell not in self.in_play]:
            raise ValueError(f"layout has a start cell at {cut_off[0]} with no way to the goal")

    def letter(self, cell: Cell) -> str:
        """Outside the grid is wall."""
        return self._letters.get(cell, "#")

    def is_floor(self, cell: Cell) -> bool:
        return self.letter(cell) not in "#" + DOORS

    def rooms(self) -> list[set[Cell]]:
        """The connected floor areas, in reading order."""
        return list(_areas(filter(self.is_floor, self._letters)))

    def doorways(self) -> list[set[Cell]]:
        """The connected pieces of every door."""
        return [doorway for door in self.doors for doorway in _areas(door)]

    def _only(self, letter: str, meaning: str) -> Cell:
        if len(cells := self._cells[letter]) != 1:
            found = f"{len(cells)}, at {cells[0]} and {cells[1]}" if cells else "none"
            raise ValueError(
                f"layout with {self.agents} agents needs exactly one {meaning} ({letter}) "
                f"and has {found}"
            )
        return cells[0]

    def _check_letters(self) -> None:
        for letter, plate, door in zip(DOORS, self.plates, self.doors, strict=False):
            if not door:
                raise ValueError(f"layout has no door {letter} for the plate at {plate}")
        for letter in PLATES[len(self.plates) :] + DOORS[len(self.plates) :]:
            if cells := self._cells[letter]:
                raise ValueError(
                    f"layout has {letter!r} at {cells[0]}, but with {self.agents} start cells (@) "
                    f"its last plate is {PLATES[len(self.plates) - 1]!r}"
                )

    def _check_doorways(self) -> None:
        room_of = {cell: number for number, room in enumerate(self.rooms()) for cell in room}
        for doorway in self.doorways():
            sides = {room_of[side] for cell in doorway for side in around(cell) if side in room_of}
            if len(sides) < 2:
                cell = min(doorway)
                raise ValueError(
                    f"layout has a door {self.letter(cell)} at {cell} that separates nothing: "
                    "it must adjoin the floor of two rooms"
                )

    def _check_reach(self) -> None:
        """Walk from the start cells, opening each door whose plate has been reached."""
        reached: set[Cell] = set()
        shut = {*DOORS, "#"}

        def is_new(cell: Cell) -> bool:
            return cell not in reached and self.letter(cell) not in shut

        frontier = self.starts
        while frontier:
            reached |= flood(frontier, is_new)
            opened = shut & {
                self.letter(plate).upper() for plate in self.plates if plate in reached
            }
            shut -= opened
            cells = (cell for letter in opened for cell in self._cells[letter])
            frontier = [cell for cell in cells if not reached.isdisjoint(around(cell))]
        for cell in (*self.plates, self.goal):
            if cell not in reached:
                what = "goal" if cell == self.goal else f"plate {self.letter(cell)}"
                raise ValueError(f"layout has its {what} at {cell}, which cannot be reached")


def _areas(cells: Iterable[Cell]) -> Iterator[set[Cell]]:
    ordered = list(cells)
    left = set(ordered)
    for cell in ordered:
        if cell in left:
            area = flood([cell], left.__contains__)
            left -= area
            yield area
