"""The questions, the data set and the rewards."""

import json
import re

import numpy as np
import pytest
from hypothesis import given

from games.sparc.boards import corner_to_corner, puzzle_of, small_puzzles
from gridrush import sparc
from gridrush.sparc.prompts import move_prompt

PUZZLES = sparc.generate(3, seed=1, level=3)
RIGHT = [f"So: #### {sparc.solve(puzzle)[0]}" for puzzle in PUZZLES]


def test_a_prompt_spells_out_each_clue_and_only_its_rules():
    text = sparc.prompt(puzzle_of("S . + + +\n+ P-O-304 G Y-K-18 +\n+ + + E +"))
    assert "from the start (0, 0) to the end (3, 2)" in text
    assert "x runs from 0 at the left to 4 at the right" in text
    assert ". at (1, 0) is a dot.\n" in text
    assert "G at (2, 1) is a gap.\n" in text
    assert re.search(r"\(1, 1\) is an orange shape, .*\n    XX\n    X_\n", text)
    assert re.search(r"\(3, 1\) is a black negative shape, .*\n    _X\n    X_\n", text)
    assert not re.search("star's|Squares|triangle", text)


@given(small_puzzles())
def test_a_prompt_holds_the_board_and_gives_no_answer_away(puzzle):
    text = sparc.prompt(puzzle)
    rows = [line.split()[1:] for line in text.splitlines() if line.startswith("y=")]
    assert rows == puzzle.puzzle_array
    assert not sparc.parse_answer(puzzle, text)


def test_a_move_prompt_shows_the_line():
    text = move_prompt(corner_to_corner(1), [(0, 0), (1, 0)], [0, 2])
    assert "y=0 V   L   +\n" in text
    assert "so far: (0, 0), (1, 0)\n" in text
    assert "Legal moves: right, left\n" in text


def test_the_data_set():
    rows = sparc.dataset(PUZZLES)
    assert list(rows[0]) == ["prompt", "id", "puzzle_array", "difficulty_level"]
    assert [row["prompt"] for row in rows] == [*map(sparc.prompt, PUZZLES)]
    assert [puzzle.solved() for puzzle in sparc.load(json.loads(json.dumps(rows)))] == PUZZLES
    (message,) = sparc.dataset(PUZZLES, chat=True)[0]["prompt"]
    assert message == {"role": "user", "content": rows[0]["prompt"]}


@pytest.mark.parametrize(
    "form",
    [
        str,
        lambda text: [{"role": "assistant", "content": text}],
        lambda text: [{"role": "assistant", "content": [{"type": "text", "text": text}]}],
        lambda text: [
            {"role": "assistant", "content": None},
            {"role": "assistant", "content": text},
            {"role": "tool", "content": RIGHT[1]},
        ],
    ],
)
def test_the_reward_takes_the_calls_that_trl_makes(form):
    rows = sparc.dataset(PUZZLES)
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    completions = [form(RIGHT[0]), form(""), form(RIGHT[0])]
    extras = {"prompts": columns.pop("prompt"), "completion_ids": [[1]] * 3, "trainer_state": None}
    rewards = sparc.reward(completions=completions, **extras, **columns)
    assert json.dumps(rewards) == "[1.0, 0.0, 0.0]"


@pytest.mark.parametrize("form", [list, json.dumps, np.array, lambda rows: {"puzzle_array": rows}])
def test_the_reward_takes_the_call_that_verl_makes(form):
    truth = {
        "data_source": "sparc",
        "ground_truth": form(PUZZLES[0].puzzle_array),
        "extra_info": {},
    }
    assert [sparc.compute_score(solution_str=text, **truth) for text in RIGHT] == [1.0, 0.0, 0.0]


def test_a_reward_is_never_guessed():
    board = PUZZLES[0].puzzle_array
    with pytest.raises(ValueError, match="one puzzle_array for each"):
        sparc.reward(RIGHT, [board])
    with pytest.raises(TypeError, match="text or a list of messages"):
        sparc.reward([[101, 7]], [board])
    with pytest.raises(ValueError, match="'RRDD' is not a puzzle_array"):
        sparc.compute_score("sparc", RIGHT[0], "RRDD")
