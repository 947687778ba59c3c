"""What a language model's reply says: a whole path, or one move."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from gridrush.base.checks import boolean
from gridrush.sparc.library import FARTHEST, check, one_puzzle
from gridrush.sparc.puzzles import Puzzle, Verdict, Violation
from gridrush.sparc.puzzles.moves import Position
from gridrush.sparc.puzzles.verdict import NO_ANSWER

MARK = "####"
MOVE_WORDS = ("right", "up", "left", "down")  # By action.

_POSITION = re.compile(r"\((\d+),\s*(\d+)\)")
_ANY_POSITION = re.compile(
    r"[(\[] ?(?:x ?[=:] ?)?(-?\d+) ?, ?(?:y ?[=:] ?)?(-?\d+) ?[)\]]", re.IGNORECASE
)
_SPACING = re.compile(r"(?:\s|~|\\(?:left|right|q?quad|[,;:! ]|(?=[()\[\]])))+")
_WORD = f"({'|'.join(MOVE_WORDS)})"
_MOVE_MARK = rf"{MARK}(?:[ *]*(?:answer|move)[ *]*:)?|\bfinal(?: answer| move)?[ *]*:"
_MARKED_MOVE = re.compile(rf"(?:{_MOVE_MARK})[\W_]{{0,20}}{_WORD}\b")
_BARE_MOVE = re.compile(rf"[\W_]*{_WORD}[\W_]*")


def parse_answer(
    puzzle: Puzzle | Mapping[str, Any], answer: str, lenient: bool = False
) -> list[Position]:
    """Each `(x, y)` after the last `####`, up to the first that is the puzzle's end.

    That is how the published benchmark reads a reply. `lenient` also reads other spellings of a
    position, and looks past a `####` that only closes the answer or heads a note.
    """
    if not isinstance(answer, str):
        raise TypeError(f"answer must be text, not {type(answer).__name__}")
    if boolean("lenient", lenient):
        matches = _ANY_POSITION.finditer(_answer_part(answer))
    else:
        matches = _POSITION.finditer(answer.rpartition(MARK)[2])
    end = one_puzzle(puzzle).end
    path = []
    for position in _positions(matches):
        path.append(position)
        if position == end:
            break
    return path


def score(puzzle: Puzzle | Mapping[str, Any], answer: str, lenient: bool = False) -> Verdict:
    """The verdict on the path that an answer's text gives. Without one it is `no_answer`."""
    puzzle = one_puzzle(puzzle)
    path = parse_answer(puzzle, answer, lenient)
    return check(puzzle, path) if path else no_answer(puzzle)


def no_answer(puzzle: Puzzle) -> Verdict:
    return Verdict((Violation(NO_ANSWER, puzzle.start),), puzzle.board)


def parse_move(reply: str) -> int | None:
    """The action named straight after the last `####` or `Final:` that names one.

    Prose is full of "right" and "left", so an unmarked word counts only if it is the whole reply.
    """
    reply = reply.lower()
    if marked := _MARKED_MOVE.findall(reply):
        return MOVE_WORDS.index(marked[-1])
    bare = _BARE_MOVE.fullmatch(reply)
    return MOVE_WORDS.index(bare[1]) if bare else None


def _positions(matches: Iterable[re.Match[str]]) -> Iterable[Position]:
    for match in matches:
        # `int` refuses a few thousand digits, which a model stuck in a loop can write.
        x, y = (int(max(-FARTHEST, min(float(digits), FARTHEST))) for digits in match.groups())
        yield x, y


def _answer_part(answer: str) -> str:
    """The last part between marks that lists a path, or else the last part."""
    plain = unicodedata.normalize("NFKC", answer).replace("\N{MINUS SIGN}", "-")
    parts = _SPACING.sub(" ", plain).split(MARK)
    return next(filter(_lists_a_path, reversed(parts)), parts[-1])


def _lists_a_path(part: str) -> bool:
    """Whether it opens with a position, or its first two are a step. A note only mentions some."""
    matches = list(islice(_ANY_POSITION.finditer(part), 2))
    if matches and not any(map(str.isalpha, part[: matches[0].start()])):
        return True
    if len(matches) < 2:
        return False
    (x, y), (next_x, next_y) = _positions(matches)
    return abs(next_x - x) + abs(next_y - y) == 1
