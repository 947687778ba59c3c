from collections.abc import Sequence

from gridrush._core import Kernel
from gridrush.sparc.puzzles import Puzzle

class SearchLimitError(ValueError): ...

class Recipe:
    def __init__(
        self,
        width: int,
        height: int,
        level: int,
        percent: Sequence[int],
        levels: Sequence[Sequence[Sequence[int]]],
    ) -> None: ...

class Deck:
    def __init__(
        self, puzzles: Sequence[Puzzle], ids: Sequence[str], levels: Sequence[int], threads: int, /
    ) -> None: ...
    def solve_all(self, threads: int, /) -> None: ...

class Options:
    def __init__(self, traceback: bool, max_steps: int, shuffle: bool, /) -> None: ...

class Sparc(Kernel):
    @staticmethod
    def with_dict(deck: Deck, options: Options, /) -> Sparc: ...
    @staticmethod
    def with_tensor(deck: Deck, options: Options, floats: bool, /) -> Sparc: ...
    @staticmethod
    def with_text(deck: Deck, options: Options, texts: Sequence[str], /) -> Sparc: ...

def check(puzzle: Puzzle, path: Sequence[tuple[int, int]]) -> list[tuple[str, int, int]]: ...
def solve_moves(puzzles: Sequence[Puzzle], limit: int | None, threads: int) -> list[list[str]]: ...
def solve_paths(puzzle: Puzzle, limit: int | None) -> list[list[tuple[int, int]]]: ...
def generate(
    recipe: Recipe, seed: int, first: int, count: int, threads: int
) -> list[tuple[bytes, list[str]] | None]: ...
