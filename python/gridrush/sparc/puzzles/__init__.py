"""SPaRC puzzles, their records and their files. Loading them does not import the core."""

from gridrush.sparc.puzzles.loading import BUILT_IN, Source, load
from gridrush.sparc.puzzles.puzzle import Puzzle
from gridrush.sparc.puzzles.tokens import Kind, Token, parse_token
from gridrush.sparc.puzzles.verdict import Verdict, Violation

__all__ = [
    "BUILT_IN",
    "Kind",
    "Puzzle",
    "Source",
    "Token",
    "Verdict",
    "Violation",
    "load",
    "parse_token",
]
