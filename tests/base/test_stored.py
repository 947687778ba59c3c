"""What users stored must open in every release, and a seed must keep its results.

`python tests/base/test_stored.py` writes the samples that are missing. Samples of a released format
are never rewritten; a playthrough is deleted and written again when a change to it is meant.
"""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import gridrush
from gridrush.cli import cli
from harness import leaves
from outside_data import digest

FOLDER = Path(__file__).parents[1] / "stored"
SMALL_PUZZLES = [
    {"id": "plain", "puzzle_array": [["S", "+", "+"], ["+", "N", "+"], ["+", "+", "E"]]},
    {"id": "dot", "puzzle_array": [["+", ".", "E"], ["+", "B-R", "+"], ["S", "+", "+"]]},
]
GAMES = {
    "tornado": ("TornadoCliffWalking-v0", {"shape": (4, 5)}),
    "island": ("IslandNavigation-v0", {}),
    "sliding": ("SlidingPuzzles-v0", {"w": 3, "h": 2}),
    "sliding-serial": ("SlidingPuzzles-v0", {"w": 3, "shuffle_mode": "serial", "shuffle_steps": 6}),
    "sliding-image": ("SlidingPuzzles-v0", {"w": 2, "variation": "image", "image_size": 6}),
    "pressureplate": ("pressureplate-linear-4p-v0", {"sensor_range": 2}),
    "sparc": ("env-SPaRC-v0", {"puzzles": SMALL_PUZZLES, "traceback": True, "shuffle": True}),
}
# Its pixels depend on Pillow's resampling, so only its pickle, which carries them, is pinned.
PLAYED = [name for name in GAMES if name != "sliding-image"]


def moves(env, steps, *rows):
    """Actions from arithmetic, since NumPy's generators may change."""
    shape = (steps, *rows, *np.shape(env.action_space.sample())[len(rows) :])
    return (np.arange(np.prod(shape)) ** 2 * 7 // 5 % 11 % 4).reshape(shape)


def playthrough(name):
    env_id, options = GAMES[name]
    env = gridrush.make(env_id, render_mode="ansi", max_episode_steps=8, **options)
    env.reset(seed=1)
    parts = [f"reset(seed=1)\n{env.render()}"]
    for action in moves(env, 12).tolist():
        _, reward, terminated, truncated, _ = env.step(action)
        parts += [f"step({action}): {reward=} {terminated=} {truncated=}\n{env.render()}"]
        if terminated or truncated:
            env.reset()
            parts += [f"reset()\n{env.render()}"]
    return "\n".join(parts)


def batch(name):
    env_id, options = GAMES[name]
    return gridrush.make_vec(env_id, 2, max_episode_steps=5, **options)


def future(envs):
    return [digest(leaf) for leaf in leaves(tuple(envs.rollout(moves(envs, 12, 2))))]


@pytest.mark.parametrize("name", PLAYED)
def test_a_seed_keeps_its_playthrough(name):
    assert playthrough(name) == (FOLDER / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", GAMES)
def test_snapshots_and_pickles_continue_as_they_did(name, version):
    if version == 1 and np.__version__ < "2":
        pytest.skip("these hold generators of NumPy 2, which NumPy 1 cannot read")
    stored = json.loads((FOLDER / f"{name}.{version}.json").read_text())
    single, unpickled = pickle.loads((FOLDER / f"{name}.{version}.pickle").read_bytes())
    assert single.get_state().tolist() == stored["snapshot"][:1]
    assert future(unpickled) == stored["future"]
    for env in (single, unpickled):
        assert env.observe() in env.observation_space
    assert unpickled.get_attr("np_random_seed") == (
        (2, 3) if version == 1 else tuple(unpickled.row_seeds(2))
    )
    envs = batch(name)
    envs.set_state(stored["snapshot"])
    assert future(envs)[-3:] == stored["future"][-3:]


def save_rollout(path):
    line = "rollout TornadoCliffWalking-v0 max_episode_steps=4 --envs 2 --steps 9 --policy expert"
    cli.main([*line.split(), "--save", str(path)], standalone_mode=False)


def test_a_format_1_rollout_replays_and_has_todays_form(tmp_path):
    save_rollout(tmp_path / "new.npz")
    with np.load(FOLDER / "rollout.1.npz") as old, np.load(tmp_path / "new.npz") as new:
        assert old["format_version"] == new["format_version"] == 1
        envs = gridrush.make_vec("TornadoCliffWalking-v0", 2, max_episode_steps=4)
        envs.reset(seed=[0, 1])
        assert np.array_equal(envs.rollout(old["actions"])[0][1], old["observations/1"])
        for name in old:
            assert (old[name].dtype, old[name].shape) == (new[name].dtype, new[name].shape)
            first_rows = [
                file[name][..., 0] if old[name].ndim else file[name] for file in (old, new)
            ]
            assert np.array_equal(*first_rows), name


def test_a_format_1_policy_still_crosses_the_island():
    """From `gridrush train IslandNavigation-v0`."""
    policy = gridrush.load_policy(FOLDER / "policy.1.npz")
    assert gridrush.evaluate("IslandNavigation-v0", policy, 4).returns.tolist() == [46] * 4


def write_missing():
    for name in PLAYED:
        if not (path := FOLDER / f"{name}.txt").exists():
            path.write_text(playthrough(name), encoding="utf-8")
    for name, (env_id, options) in GAMES.items():
        if not (path := FOLDER / f"{name}.2.json").exists():
            envs, single = batch(name), gridrush.make(env_id, **options)
            envs.reset(seed=2)
            envs.rollout(moves(envs, 3, 2))
            single.set_state(envs.get_state([0]))
            path.with_suffix(".pickle").write_bytes(pickle.dumps((single, envs), protocol=4))
            snapshot = envs.get_state().tolist()
            path.write_text(json.dumps({"snapshot": snapshot, "future": future(envs)}) + "\n")
    if not (path := FOLDER / "rollout.1.npz").exists():
        save_rollout(path)


if __name__ == "__main__":
    write_missing()
