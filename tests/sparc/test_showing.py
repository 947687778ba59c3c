"""Frames, remarks, the rollout command and the language-model example."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gridrush
from gridrush import sparc
from gridrush.base.drawing.canvas import GOLD
from gridrush.cli import cli
from sparc.boards import SYMBOLS, corner_to_corner, puzzle_of

ID = "env-SPaRC-v0"


def test_every_symbol_looks_different_and_a_set_has_one_frame_size():
    symbols = {"N", "Y-K-16", *SYMBOLS, *(f"{k}-{c}" for k in "o*ABCD" for c in "RBYGKPOW")}
    puzzles = [corner_to_corner(1, [symbol]) for symbol in sorted(symbols)]
    puzzles.append(sparc.generate(1, seed=0, width=7, height=7)[0])
    batch = gridrush.make_vec(ID, len(puzzles), puzzles=puzzles, render_mode="rgb_array")
    batch.reset()
    frames = batch.render()
    assert len({frame.shape for frame in frames}) == 1
    assert len({frame.tobytes() for frame in frames}) == len(puzzles)


@pytest.mark.parametrize(
    ("actions", "remarks"),
    [
        ([0, 0, 3], []),
        ([0, 0, 3, 3], ["Dot missed: (0, 1)", "Wrong number of sides drawn: (1, 1)"]),
        ([0, 1, 1, 1, 1], ["The path stops short of the end: (1, 0)"]),
    ],
)
def test_a_failed_path_shows_what_it_broke(actions, remarks):
    puzzle = puzzle_of("S + +\n. A-R +\n+ + E")
    env = gridrush.make(ID, puzzles=puzzle, max_steps=5, render_mode="rgb_array")
    env.reset()
    for action in actions:
        env.step(action)
    assert env.game.remarks(env.game_states()[0]) == remarks
    assert (env.render() == GOLD).all(axis=2).any() == bool(remarks)


def test_ansi():
    env = gridrush.make(ID, puzzles=corner_to_corner(1, ["o-R"]), render_mode="ansi")
    env.reset()
    env.step(3)
    assert env.render() == "V +   +\nL o-R +\n+ +   E\n"


def rollout(*arguments):
    words = ["rollout", ID, *map(str, arguments), "--envs", "50", "--steps", "100", "--json"]
    result = CliRunner().invoke(cli, words)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("observation", ["dict", "tensor", "text"])
def test_rollout_saves_the_experts_episodes(tmp_path, observation):
    file, saved, gif = (tmp_path / name for name in ("few.jsonl", "run.npz", "run.gif"))
    sparc.save(sparc.generate(4, seed=0, width=2, height=2), file)
    options = f"puzzles={file}", f"observation={observation}", "--policy", "expert"
    assert rollout(*options, "--save", saved, "--gif", gif, "--gif-steps", 20)["success_rate"] == 1
    with np.load(saved) as run, Image.open(gif) as film:
        assert all(len(run[name]) == 100 for name in run if name.startswith("observations"))
        assert (run["rewards"][run["terminations"]] == 1).all()
        assert film.n_frames > 2


def test_rollout_counts_only_solved_episodes_as_successes(tmp_path):
    summary = rollout("--save", tmp_path / "run.npz")
    with np.load(tmp_path / "run.npz") as run:
        ended = run["terminations"] | run["truncations"]
        counted = ended.cumsum(axis=0) <= ended.sum(axis=0).min()
        wins = np.count_nonzero(run["rewards"][counted] == 1)
    assert 0 < summary["success_rate"] == wins / summary["episodes"] < 0.5


def test_the_example_scores_a_models_replies(capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "sparc_agent.py"))
    puzzles = [corner_to_corner(1, [symbol]) for symbol in ("P-R-16", "A-R", "N")]
    replies = iter([*["Not up. Right!", "right", "DOWN", "down"] * 2, "No idea"])
    prompts = []
    results = example["evaluate"](lambda text: prompts.append(text) or next(replies), puzzles)
    assert results == {"solved": 1, "triangle": 1, "end": 1}
    assert "Shape 16" in prompts[1]
    assert "The tip is at (1, 0).\nLegal moves: right\n" in prompts[1]
    example["main"]()
    assert " of 200" in capsys.readouterr().out
