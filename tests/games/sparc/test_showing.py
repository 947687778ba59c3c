"""Frames, pictures, remarks and the rollout command."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gridrush
from games.sparc.boards import SYMBOLS, corner_to_corner, puzzle_of
from gridrush import sparc
from gridrush.base.drawing.canvas import GOLD, NIGHT
from gridrush.cli import cli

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


def test_a_picture_has_coordinates_and_fills_its_frame():
    for side in (3, 7):
        image = np.asarray(sparc.picture(corner_to_corner(side)))
        assert 690 < image.shape[0] == image.shape[1] < 710
        for view in (image, image.swapaxes(0, 1)):
            inked = np.flatnonzero((view[:38, 44:] != NIGHT).any((0, 2)))
            assert np.count_nonzero(np.diff(inked) > 10) + 1 == 2 * side + 1
    puzzle = corner_to_corner(1)
    assert sparc.picture(puzzle, [(0, 0), (1, 0)]) != sparc.picture(puzzle.to_record())
    with pytest.raises(ValueError, match=r"\(3, 0\) is off the board"):
        sparc.picture(puzzle, [(3, 0)])


def test_each_board_fills_the_frame_of_its_set():
    puzzles = [sparc.generate(1, 0, side, side)[0] for side in (2, 6)]
    batch = gridrush.make_vec(ID, 2, puzzles=puzzles, render_mode="rgb_array")
    batch.reset()
    for frame in batch.render():
        assert (frame != NIGHT).any((0, 2)).mean() > 0.9
