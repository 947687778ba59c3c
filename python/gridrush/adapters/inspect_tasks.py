"""SPaRC as two tasks for Inspect AI: `inspect eval gridrush/sparc` and `gridrush/sparc_moves`."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from typing import Any

import gridrush.sparc as library
from gridrush.base.checks import boolean
from gridrush.base.extras import import_extra
from gridrush.sparc.answers import no_answer, parse_move
from gridrush.sparc.prompts import move_prompt
from gridrush.sparc.puzzles import Puzzle, Source, Verdict
from gridrush.sparc.puzzles.moves import Position
from gridrush.sparc.report import by_id

import_extra("inspect_ai", "llm")

from inspect_ai import Task, task  # noqa: E402
from inspect_ai.dataset import Sample  # noqa: E402
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText, get_model  # noqa: E402
from inspect_ai.scorer import (  # noqa: E402
    CORRECT,
    INCORRECT,
    Score,
    Scorer,
    Target,
    accuracy,
    grouped,
    scorer,
    stderr,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver  # noqa: E402

# The puzzle is given up after this many replies in a row that name no legal move.
PATIENCE = 3
_METRICS = [accuracy(), stderr(), grouped(accuracy(), "level", all=False)]


@task
def sparc(
    puzzles: Source = None,
    seed: int | None = None,
    count: int | None = None,
    picture: bool = False,
    lenient: bool = False,
) -> Task:
    """The model gives the whole path in one reply.

    It plays `puzzles`, or else `count` (by default 500) that are generated from `seed`, or else the
    built-in set. `picture` adds a picture of the board to the question.
    """
    picture = boolean("picture", picture)
    samples = [
        _sample(puzzle, [_message(library.prompt(puzzle), puzzle, [], picture)])
        for puzzle in _choose(puzzles, seed, count)
    ]
    return Task(samples, scorer=written_path(boolean("lenient", lenient)))


@task
def sparc_moves(
    puzzles: Source = None,
    seed: int | None = None,
    count: int | None = None,
    picture: bool = False,
    traceback: bool = False,
    max_steps: int = 200,
) -> Task:
    """The model plays the environment, and is asked afresh for each move.

    `traceback` and `max_steps` are the environment's options, and the rest are as in `sparc`.
    """
    chosen = _choose(puzzles, seed, count)
    options: dict[str, Any] = {"traceback": traceback, "max_steps": max_steps}
    library.SparcEnv(puzzles=chosen, **options)  # Refuses bad input before any model is paid.
    samples = [_sample(puzzle, str(puzzle)) for puzzle in chosen]
    return Task(samples, solver=play(boolean("picture", picture), **options), scorer=played_path())


@solver
def play(picture: bool = False, **options: Any) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env = library.SparcEnv(puzzles=_puzzle_of(state), observation="text", **options)
        legal = env.reset()[1]["legal_actions"]
        state.messages = []
        wasted, over = 0, not legal
        while not over and wasted < PATIENCE:
            text = move_prompt(env.puzzle, env.path, legal)
            text += "\nYour last reply did not name a legal move in that form." if wasted else ""
            question = _message(text, env.puzzle, env.path, picture)
            state.output = await get_model().generate([question])
            state.messages += [question, state.output.message]
            action = parse_move(state.output.completion)
            wasted = 0 if action in legal else wasted + 1
            if action is not None:
                _, _, terminated, truncated, info = env.step(action)
                legal, over = info["legal_actions"], terminated or truncated
                state.store.set("path", env.path)
        return state

    return solve


@scorer(metrics=_METRICS)
def written_path(lenient: bool = False) -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        puzzle, reply = _puzzle_of(state), state.output.completion
        path = library.parse_answer(puzzle, reply, lenient)
        return _score(library.score(puzzle, reply, lenient), path)

    return score


@scorer(metrics=_METRICS)
def played_path() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        puzzle, path = _puzzle_of(state), state.store.get("path", [])
        return _score(library.check(puzzle, path) if path else no_answer(puzzle), path)

    return score


def _choose(puzzles: Source, seed: int | None, count: int | None) -> list[Puzzle]:
    if seed is not None and puzzles is None:
        chosen = library.generate(500 if count is None else count, seed)
    elif seed is not None:
        raise ValueError("give puzzles or a seed, not both")
    elif count is not None:
        raise ValueError("count needs a seed; to play a part of a set, use Inspect's --limit")
    else:
        chosen = list(by_id(library.load(puzzles)).values())
    if not chosen:
        raise ValueError("there are no puzzles to play")
    return chosen


def _sample(puzzle: Puzzle, question: Any) -> Sample:
    level = f"level {puzzle.difficulty_level}"
    metadata = {"puzzle_array": puzzle.puzzle_array, "level": level}
    return Sample(question, id=puzzle.shown_id, metadata=metadata)


def _puzzle_of(state: TaskState) -> Puzzle:
    return Puzzle.from_record(state.metadata | {"id": state.sample_id})


def _message(text: str, puzzle: Puzzle, path: Sequence[Position], picture: bool) -> ChatMessageUser:
    if not picture:
        return ChatMessageUser(content=text)
    file = io.BytesIO()
    library.picture(puzzle, path).save(file, "PNG")
    image = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return ChatMessageUser(content=[ContentImage(image=image), ContentText(text=text)])


def _score(verdict: Verdict, path: Sequence[Position]) -> Score:
    return Score(
        value=CORRECT if verdict.solved else INCORRECT,
        answer=", ".join(f"({x}, {y})" for x, y in path),
        explanation=str(verdict),
        metadata={"rules": verdict.rules},
    )
