"""A PressurePlate map, checked for being playable."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property

from gridrush.base.maps import read_map

Cell = tuple[int, int]
# A set of cells as one bit each, in reading order, with a spare bit after each row. A search then
# takes a whole frontier a step further at once, which is what lets a pool hold thousands of maps.
Area = int

MAX_SIDE = 128
PLATES = "abcdefghijklmno"
DOORS = PLATES.upper()
FLOOR = ".@$" + PLATES
MAX_AGENTS = len(PLATES) + 1


def around(cell: Cell) -> Iterator[Cell]:
    x, y = cell
    yield from ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y))


class Layout:
    """Raises `ValueError` with the cause and the cell for a map that cannot be played."""

    def __init__(self, text: object) -> None:
        self.rows = read_map(text, f".#@${PLATES}{DOORS}", MAX_SIDE)
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self._text = "#".join(self.rows).encode()

        self.starts = self._find("@")
        self.agents = len(self.starts)
        if not 2 <= self.agents <= MAX_AGENTS:
            raise ValueError(
                f"layout needs 2 to {MAX_AGENTS} start cells (@) and has {self.agents}"
            )
        self.goal = self._only("$", "goal")
        self.plates = [self._only(letter, "plate") for letter in PLATES[: self.agents - 1]]
        self.doors = [self._find(letter) for letter in DOORS[: self.agents - 1]]
        self._check_letters()
        self._check_doorways()
        self._check_reach()
        if cut_off := self._area("@") & ~self._in_play:
            cell = self._cells(cut_off)[0]
            raise ValueError(f"layout has a start cell at {cell} with no way to the goal")

    def letter(self, cell: Cell) -> str:
        """Outside the grid is wall."""
        x, y = cell
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else "#"

    def is_floor(self, cell: Cell) -> bool:
        return self.letter(cell) in FLOOR

    def is_in_play(self, cell: Cell) -> bool:
        """Whether the cell is joined to the goal when all doors are open."""
        return self.letter(cell) != "#" and self._holds(self._in_play, cell)

    def rooms(self) -> list[set[Cell]]:
        """The connected floor areas, in reading order."""
        return [set(self._cells(room)) for room in self._pieces(self._area(FLOOR))]

    def doorways(self) -> list[set[Cell]]:
        """The connected pieces of every door."""
        return [set(self._cells(doorway)) for doorway in self._doorways()]

    def _only(self, letter: str, meaning: str) -> Cell:
        if len(cells := self._find(letter)) != 1:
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
        if spare := self._area(PLATES[len(self.plates) :] + DOORS[len(self.plates) :]):
            cell = self._cells(spare)[0]
            raise ValueError(
                f"layout has {self.letter(cell)!r} at {cell}, but with {self.agents} start cells "
                f"(@) its last plate is {PLATES[len(self.plates) - 1]!r}"
            )

    def _check_doorways(self) -> None:
        floor = self._area(FLOOR)
        rooms = list(self._pieces(floor))
        for doorway in self._doorways():
            sides = self._grown(doorway) & floor
            if not sides or any(sides & room == sides for room in rooms):
                cell = self._cells(doorway)[0]
                raise ValueError(
                    f"layout has a door {self.letter(cell)} at {cell} that separates nothing: "
                    "it must adjoin the floor of two rooms"
                )

    def _check_reach(self) -> None:
        """Walk from the start cells, opening each door whose plate has been reached."""
        reached, passable = self._area("@"), self._area(FLOOR)
        shut = dict(zip(self.plates, DOORS, strict=False))
        while True:
            reached = self._flood(reached, passable)
            if not (pressed := [plate for plate in shut if self._holds(reached, plate)]):
                break
            for plate in pressed:
                passable |= self._area(shut.pop(plate))
        for cell in (*shut, self.goal):
            if not self._holds(reached, cell):
                what = "goal" if cell == self.goal else f"plate {self.letter(cell)}"
                raise ValueError(f"layout has its {what} at {cell}, which cannot be reached")

    @cached_property
    def _in_play(self) -> Area:
        return self._flood(self._area("$"), self._area(FLOOR + DOORS))

    def _doorways(self) -> Iterator[Area]:
        for letter in DOORS[: len(self.doors)]:
            yield from self._pieces(self._area(letter))

    def _find(self, letter: str) -> list[Cell]:
        return self._cells(self._area(letter))

    def _area(self, letters: str) -> Area:
        return int(self._text.translate(_digits(letters))[::-1], 2)

    def _holds(self, area: Area, cell: Cell) -> bool:
        return bool(area >> cell[1] * (self.width + 1) + cell[0] & 1)

    def _cells(self, area: Area) -> list[Cell]:
        cells = []
        while area:
            y, x = divmod((area & -area).bit_length() - 1, self.width + 1)
            cells.append((x, y))
            area &= area - 1
        return cells

    def _grown(self, area: Area) -> Area:
        row = self.width + 1
        return area | area << 1 | area >> 1 | area << row | area >> row

    def _flood(self, seeds: Area, passable: Area) -> Area:
        while (grown := self._grown(seeds) & passable) != seeds:
            seeds = grown
        return seeds

    def _pieces(self, area: Area) -> Iterator[Area]:
        while area:
            piece = self._flood(area & -area, area)
            area ^= piece
            yield piece


@cache
def _digits(letters: str) -> bytes:
    """The table that turns these letters into "1" and all others into "0"."""
    return bytes(ord("1" if chr(code) in letters else "0") for code in range(256))
