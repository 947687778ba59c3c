import csv
import dataclasses
import json
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import gridrush
from gridrush.train import ppo
from gridrush.train.policy import TrainedPolicy
from gridrush.train.run import Run
from harness import run_python

SLIDING = "SlidingPuzzles-v0"


def command(*words):
    return [sys.executable, "-m", "gridrush", *map(str, words)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    line = command("train", SLIDING, "h=2", "w=3", "--steps", 400_000, "--out", folder)
    (folder / "printed").write_bytes(subprocess.run(line, capture_output=True, check=True).stdout)
    return folder


def test_a_run_writes_its_files_and_the_return_rises(folder):
    curve = [float(row["mean_return"]) for row in csv.DictReader((folder / "curve.csv").open())]
    assert curve[0] < -10 < 0 < curve[-1]
    with Image.open(folder / "policy.gif") as gif, Image.open(folder / "curve.png") as plot:
        assert gif.n_frames > 5 < plot.width
    assert "success rate" in (folder / "printed").read_text()
    policy = gridrush.load_policy(folder)
    first, second = (
        gridrush.evaluate(SLIDING, policy, 300, seed=9, max_episode_steps=100) for _ in "ab"
    )
    assert np.array_equal(first.lengths, second.lengths)
    assert first.success_rate > 0.95


def test_the_commands_play_the_file_without_jax(folder):
    for name, size in (("evaluate", "--episodes"), ("rollout", "--envs")):
        words = [name, SLIDING, "--policy", str(folder / "policy.npz"), size, "50", "--json"]
        code = f'sys.modules["jax"] = None\nfrom gridrush.cli import main\nmain({words})'
        assert json.loads(run_python(code))["success_rate"] > 0.9


@pytest.mark.parametrize(
    ("env_id", "options", "cause"),
    [
        ("IslandNavigation-v0", {}, "the game 'Sliding', not 'Island'"),
        (SLIDING, {"w": 2, "h": 3, "variation": "onehot"}, "w 3, not 2"),
        (SLIDING, {"w": 3, "h": 2, "variation": "raw"}, "variation 'onehot', not 'raw'"),
    ],
)
def test_a_policy_for_another_game_or_shape_is_refused(folder, env_id, options, cause):
    policy, envs = gridrush.load_policy(folder), gridrush.make_vec(env_id, 2, **options)
    envs.reset(seed=0)
    with pytest.raises(ValueError, match=cause):
        envs.collect(policy, 1)
    with pytest.raises(ValueError, match=cause):
        gridrush.evaluate(env_id, policy, **options)


def test_a_file_that_is_no_policy_is_refused(folder, tmp_path):
    good, path = dict(np.load(folder / "policy.npz")), tmp_path / "policy.npz"
    for change, cause in (
        ({"format_version": 2}, "upgrade gridrush"),
        ({"about": "{}"}, "not a policy file"),
        ({"weights/weight1": np.array([print], object)}, "pickle"),
        ({"weights/weight1": good["weights/weight1"] * np.nan}, "not finite"),
        ({"weights/weight1": np.zeros((3, 3))}, "policy.npz"),
    ):
        np.savez(path, **good | change)
        with pytest.raises(ValueError, match=cause):
            gridrush.load_policy(path)

    data = (folder / "policy.npz").read_bytes()
    expected = gridrush.load_policy(folder).weights

    @given(
        st.integers(0, len(data) - 1) | st.integers(-1500, 600), st.integers(1, 255), st.booleans()
    )
    @settings(max_examples=200)
    def damage(place, bits, cut):
        damaged = bytearray(data[:place] if cut else data)
        if not cut:
            damaged[place] ^= bits
        path.write_bytes(damaged)
        try:
            weights = gridrush.load_policy(path).weights
        except ValueError as error:
            assert "policy.npz" in str(error)
        else:
            assert all(np.array_equal(weights[name], expected[name]) for name in expected)

    damage()


def test_ctrl_c_keeps_the_policy_so_far(tmp_path):
    line = command("train", "IslandNavigation-v0", "--steps", 10**7, "--out", tmp_path)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while "steps" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    policy = gridrush.load_policy(tmp_path)
    assert policy.about["steps"] < 10**7
    assert gridrush.evaluate("IslandNavigation-v0", policy, 5).mean_return == 46


@pytest.mark.parametrize(
    ("env_id", "options", "changes"),
    [
        ("TornadoCliffWalking-v0", {}, {"steps": 300_000}),
        ("pressureplate-linear-4p-v0", {}, {"steps": 100_000}),
        ("pressureplate-linear-4p-v0", {"team_reward": True}, {"steps": 100_000}),
    ],
)
def test_the_return_rises_on_the_other_games(env_id, options, changes):
    run = Run(env_id, options, seed=0)
    learnt = list(ppo.learn(env_id, run.options, dataclasses.replace(run.settings, **changes), 0))
    about = run.about | {"temperature": 1}
    first, last = (run.evaluate(TrainedPolicy(about, learnt[at][1]), 200) for at in (0, -1))
    assert last.mean_return > first.mean_return + 3 * first.standard_error
