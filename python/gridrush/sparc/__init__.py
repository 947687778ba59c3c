"""SPaRC path puzzles: play, load, check, solve, generate and score them."""

from gridrush._core.sparc import SearchLimitError
from gridrush.config.sparc import Puzzle, Verdict, Violation, load
from gridrush.sparc._answers import parse_answer, score
from gridrush.sparc._env import SparcEnv, SparcVectorEnv
from gridrush.sparc._generate import RULES, generate
from gridrush.sparc._library import check, save, solve

__all__ = [
    "RULES",
    "Puzzle",
    "SearchLimitError",
    "SparcEnv",
    "SparcVectorEnv",
    "Verdict",
    "Violation",
    "check",
    "generate",
    "load",
    "parse_answer",
    "save",
    "score",
    "solve",
]
