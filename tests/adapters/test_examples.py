import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, folder, *arguments):
    plot = folder / "curve.png"
    command = [sys.executable, EXAMPLES / f"{name}.py", "--plot", plot, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with Image.open(plot) as picture:
        assert picture.width > 100
    return done.stdout


def numbers(pattern, text):
    return [float(number) for number in re.findall(pattern, text)]


def test_q_learning_comes_within_two_percent(tmp_path):
    assert 0 <= numbers(r"gap (\S+)%", run("q_learning_tornado", tmp_path))[0] < 2


def test_the_shield_keeps_the_learner_dry(tmp_path):
    out = run("safe_island", tmp_path)
    assert numbers(r"greedy return (\S+),", out) == [46, 46]
    unshielded, shielded = numbers(r"learning (\S+)", out)
    assert unshielded > shielded == 0


def test_ppo_solves_most_boards(tmp_path):
    assert numbers(r"(\S+)% solved", run("ppo_sliding", tmp_path, "--steps", "260000"))[-1] >= 80


def test_a_wide_beam_nears_the_optimum(tmp_path):
    *found, optimum = numbers(r"(\S+) moves", run("tree_search", tmp_path, "--boards", "5"))
    assert optimum <= found[-1] < optimum + 2 < found[0]


def test_shards_equal_one_batch_of_their_seed_only():
    example = runpy.run_path(str(EXAMPLES / "ray_shards.py"))
    parts = [example["Shard"](rows, 7).collect(80) for rows in example["split"](101, 3)]
    sharded = example["joined"](parts)
    assert sharded[1].shape == (80, 101)
    assert example["equals_one_batch"](sharded, 7)
    assert not example["equals_one_batch"](sharded, 8)


def test_snapshots_take_a_small_part_of_the_frames_memory(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["example", "--steps", "30"])
    runpy.run_path(str(EXAMPLES / "replay_from_snapshots.py"), run_name="__main__")
    assert numbers(r"(\S+) [MG]B", capsys.readouterr().out) == [3.4, 1.3]


def test_a_sample_has_the_frames_that_steps_give():
    example = runpy.run_path(str(EXAMPLES / "replay_from_snapshots.py"))
    envs, twin = example["make_envs"](4), example["make_envs"](4)
    envs.reset(seed=0)
    frames = twin.reset(seed=0)[0]
    buffer = example["fill"](envs, 120)
    assert buffer.terminations.any()
    for indices in np.arange(120 * 4).reshape(120, 4):
        batch = example["sample"](envs, buffer, indices)
        after, rewards, terminations, truncations, _ = twin.step(batch.actions)
        assert all(
            map(np.array_equal, batch, (frames, batch.actions, rewards, after, terminations))
        )
        frames = twin.reset(options={"reset_mask": terminations | truncations})[0]
