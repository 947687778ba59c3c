"""SPaRC puzzles, their records and their files. Loading them does not import the core."""

from gridrush.config.sparc.loading import BUILT_IN, Source, load
from gridrush.config.sparc.puzzle import Puzzle
from gridrush.config.sparc.tokens import Kind, Token, parse_token
from gridrush.config.sparc.verdict import Verdict, Violation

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
