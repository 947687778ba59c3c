"""The rules of SPaRC in plain Python. Positions and cells are `(x, y)` on the lattice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from gridrush.sparc.puzzles import Kind, Puzzle, Token, Verdict, Violation

Position = tuple[int, int]
Board = dict[Position, Token]
Shape = tuple[Position, ...]


def check(puzzle: Puzzle, path: Sequence[Position]) -> Verdict:
    """Judge a path. It has no search budget, so a region crowded with shapes can take long."""
    board = {(x, y): token for y, row in enumerate(puzzle.tokens) for x, token in enumerate(row)}
    faults = tuple(path_faults(board, puzzle.start, puzzle.end, path))
    return Verdict(faults or tuple(symbol_faults(board, set(path))), puzzle.board)


def is_cell(position: Position) -> bool:
    return position[0] % 2 == 1 and position[1] % 2 == 1


def neighbours(position: Position) -> list[Position]:
    x, y = position
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


def path_faults(
    board: Board, start: Position, end: Position, path: Sequence[Position]
) -> Iterator[Violation]:
    if not path or path[0] != start:
        yield Violation("start", path[0] if path else start)
    seen = set()
    for index, position in enumerate(path):
        if index > 0 and position not in neighbours(path[index - 1]):
            yield Violation("jump", position)
        if position not in board:
            yield Violation("off_board", position)
        elif is_cell(position):
            yield Violation("cell", position)
        elif board[position].kind is Kind.GAP:
            yield Violation("gap", position)
        elif position in seen:
            yield Violation("revisit", position)
        seen.add(position)
    if not path or path[-1] != end:
        yield Violation("end", path[-1] if path else end)


def symbol_faults(board: Board, path: set[Position]) -> Iterator[Violation]:
    for position, token in board.items():
        if token.kind is Kind.DOT and position not in path:
            yield Violation("dot", position)
        if token.kind is Kind.TRIANGLE and len(path & set(neighbours(position))) != token.value:
            yield Violation("triangle", position)
    for region in regions(board, path):
        symbols = {cell: board[cell] for cell in sorted(region) if board[cell].is_symbol}
        colours = Counter(token.colour for token in symbols.values())
        square_colours = {token.colour for token in symbols.values() if token.kind is Kind.SQUARE}
        fits = shapes_fit(board, region)
        for cell, token in symbols.items():
            if token.kind is Kind.SQUARE and len(square_colours) > 1:
                yield Violation("square", cell)
            if token.kind is Kind.STAR and colours[token.colour] != 2:
                yield Violation("star", cell)
            if token.kind in (Kind.POLY, Kind.YLOP) and not fits:
                yield Violation(token.kind.name.lower(), cell)


def regions(board: Board, path: set[Position]) -> Iterator[set[Position]]:
    unassigned = set(filter(is_cell, board))
    while unassigned:
        region = [min(unassigned)]
        unassigned.remove(region[0])
        for x, y in region:
            for side in neighbours((x, y)):
                beyond = (2 * side[0] - x, 2 * side[1] - y)
                if side not in path and beyond in unassigned:
                    unassigned.remove(beyond)
                    region.append(beyond)
        yield set(region)


def shapes_fit(board: Board, region: set[Position]) -> bool:
    polys = [shape_of(board[cell]) for cell in region if board[cell].kind is Kind.POLY]
    ylops = [shape_of(board[cell]) for cell in region if board[cell].kind is Kind.YLOP]
    net = sum(map(len, polys)) - sum(map(len, ylops))
    if net not in (0, len(region)):
        return False
    cells = set(filter(is_cell, board))
    return can_lay(Counter(region if net else ()), polys, ylops, cells)


def shape_of(token: Token) -> Shape:
    """The lattice offsets of a shape's blocks from its least block."""
    first_column, first_row = min(token.blocks)
    return tuple(
        (2 * (column - first_column), 2 * (row - first_row)) for column, row in token.blocks
    )


def laid_at(shape: Shape, cell: Position) -> Counter[Position]:
    return Counter((cell[0] + dx, cell[1] + dy) for dx, dy in shape)


def can_lay(
    demand: Counter[Position], polys: list[Shape], ylops: list[Shape], cells: set[Position]
) -> bool:
    """Whether the polys can cover each cell as often as `demand` and the ylops ask."""
    if ylops:
        places = (laid_at(ylops[0], cell) for cell in cells)
        return any(
            can_lay(demand + place, polys, ylops[1:], cells)
            for place in places
            if place.keys() <= cells
        )
    if not demand:
        return True
    for poly in set(polys):
        place = laid_at(poly, min(demand))
        others = polys.copy()
        others.remove(poly)
        if place <= demand and can_lay(demand - place, others, [], cells):
            return True
    return False
