"""A data set and rewards for training a language model by reinforcement learning."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

from gridrush.sparc.answers import score
from gridrush.sparc.prompts import prompt
from gridrush.sparc.puzzles import Puzzle, Source, load


def dataset(puzzles: Source = None, chat: bool = False) -> list[dict[str, Any]]:
    """A row for each puzzle, with `prompt`, `id`, `puzzle_array` and `difficulty_level`.

    With `chat`, a prompt is a list of one user message, so that a trainer applies the model's
    chat template.
    """
    return [
        {
            "prompt": [{"role": "user", "content": prompt(puzzle)}] if chat else prompt(puzzle),
            "id": puzzle.id,
            "puzzle_array": puzzle.puzzle_array,
            "difficulty_level": puzzle.difficulty_level,
        }
        for puzzle in load(puzzles)
    ]


def reward(completions: Sequence[Any], puzzle_array: Sequence[Any], **rest: Any) -> list[float]:
    """1.0 for each completion that solves its puzzle, else 0.0. It is a reward function for TRL.

    A completion is text, or a list of messages of which the assistant's last one counts.
    """
    if isinstance(completions, str) or len(completions) != len(puzzle_array):
        raise ValueError("give a list of completions, and a list with one puzzle_array for each")
    return [
        float(score(_puzzle(board), _text(completion)).solved)
        for completion, board in zip(completions, puzzle_array, strict=True)
    ]


def compute_score(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **rest: Any
) -> float:
    """The same reward as verl calls it. `ground_truth` is a `puzzle_array`, or its JSON text."""
    return reward([solution_str], [ground_truth])[0]


def _puzzle(board: Any) -> Puzzle:
    try:
        board = json.loads(board) if isinstance(board, str) else board
    except json.JSONDecodeError:
        raise ValueError(f"{reprlib.repr(board)} is not a puzzle_array or its JSON") from None
    return Puzzle.from_record(board if isinstance(board, Mapping) else {"puzzle_array": board})


def _text(completion: Any) -> str:
    if isinstance(completion, str):
        return completion
    messages = [completion] if isinstance(completion, Mapping) else completion
    try:
        said = [item.get("content") for item in messages if item["role"] == "assistant"]
        content = (said[-1] if said else None) or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")
    except (AttributeError, LookupError, TypeError):
        raise TypeError(
            f"a completion must be text or a list of messages, not {reprlib.repr(completion)}"
        ) from None
