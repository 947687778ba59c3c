"""SPaRC path puzzles: play, load, check, solve, generate and score them."""

from typing import TYPE_CHECKING

from gridrush.base.extras import on_first_use

if TYPE_CHECKING:
    from gridrush.sparc.answers import parse_answer, score
    from gridrush.sparc.artwork import picture
    from gridrush.sparc.envs import SparcEnv, SparcVectorEnv
    from gridrush.sparc.generator import RULES, generate
    from gridrush.sparc.library import SearchLimitError, check, save, solve
    from gridrush.sparc.options import Action, SparcOptions
    from gridrush.sparc.prompts import prompt
    from gridrush.sparc.puzzles import Puzzle, Verdict, Violation, load
    from gridrush.sparc.rewards import compute_score, dataset, reward

__all__ = [
    "RULES",
    "Action",
    "Puzzle",
    "SearchLimitError",
    "SparcEnv",
    "SparcOptions",
    "SparcVectorEnv",
    "Verdict",
    "Violation",
    "check",
    "compute_score",
    "dataset",
    "generate",
    "load",
    "parse_answer",
    "picture",
    "prompt",
    "reward",
    "save",
    "score",
    "solve",
]
__getattr__ = on_first_use(
    globals(),
    *("options", "puzzles", "library", "answers", "prompts", "rewards", "generator"),
    *("envs", "artwork"),
)
