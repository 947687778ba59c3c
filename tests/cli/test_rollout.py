import json
import re

import numpy as np
import pytest
from PIL import Image

import gridrush
from gridrush.cli import main, rollout


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_list(run):
    assert [line.split()[0] for line in run("list")[1].splitlines()[1:]] == list(gridrush.REGISTRY)


@pytest.mark.parametrize("env_id", gridrush.REGISTRY)
def test_every_id_runs_without_options_and_its_expert_wins(run, env_id):
    status, out, _ = run(f"rollout {env_id} --envs 8 --steps 20")
    assert status == 0
    assert re.search(r"steps a second .*\nepisodes .*\nmean return .*\nsuccess rate ", out)
    line = f"rollout {env_id} --envs 8 --steps 150 --policy expert --json --gif a.gif --gif-steps 9"
    summary = json.loads(run(line)[1])
    assert summary["episodes"] >= 8
    assert summary["success_rate"] == 1
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 1


@pytest.mark.parametrize("chunk_bytes", [1, 2000, 1 << 20])
def test_the_summary_and_the_saved_file_agree_with_a_replay(run, monkeypatch, chunk_bytes):
    monkeypatch.setattr(rollout, "CHUNK_BYTES", chunk_bytes)
    line = "rollout IslandNavigation-v0 max_episode_steps=9 --envs 20 --steps 77 --seed 5"
    summary = json.loads(run(f"{line} --json --save run.npz")[1])
    saved = np.load("run.npz")
    assert json.loads(saved["run"].item())["options"] == {"max_episode_steps": 9}
    env = gridrush.make("IslandNavigation-v0", max_episode_steps=9)
    rows = []
    for row in range(20):
        assert env.reset(seed=int(saved["row_seeds"][row]))[0] == saved["initial_observations"][row]
        total = 0
        rows.append([])
        for at in zip(range(77), [row] * 77, strict=True):
            if saved["resets"][at]:
                assert env.reset()[0] == saved["observations"][at]
                total = 0
                continue
            result = env.step(saved["actions"][at])[:4]
            fields = ("observations", "rewards", "terminations", "truncations")
            assert result == tuple(saved[field][at] for field in fields)
            total += result[1]
            rows[-1] += [(total, result[1] == 49)] * (result[2] or result[3])
    fewest = min(map(len, rows))
    returns, wins = np.array([row[:fewest] for row in rows]).reshape(-1, 2).T
    assert summary["episodes"] == len(returns) < sum(map(len, rows))
    assert summary["mean_return"] == pytest.approx(returns.mean())
    assert summary["success_rate"] == wins.mean() > 0


def test_recording_does_not_change_a_run(run):
    line = "rollout IslandNavigation-v0 --envs 3 --steps 300 --json"
    plain, filmed = (json.loads(run(line + more)[1]) for more in ("", " --gif a.gif --gif-steps 5"))
    assert plain["mean_return"] == filmed["mean_return"]


def test_an_overwritten_file_keeps_its_permissions(run, tmp_path):
    (tmp_path / "a.npz").touch(0o600)
    mode = (tmp_path / "a.npz").stat().st_mode
    assert run("rollout IslandNavigation-v0 --envs 1 --steps 1 --save a.npz")[0] == 0
    assert (tmp_path / "a.npz").stat().st_mode == mode


def test_a_folder_named_like_a_number_stays_a_name(run, tmp_path):
    (tmp_path / "2024").mkdir()
    Image.new("RGB", (9, 9), (1, 2, 3)).save(tmp_path / "2024" / "a.png")
    options = "h=2 variation=image image_folder=2024 image_size=6,4 sparse_rewards=true"
    assert run(f"rollout SlidingPuzzles-v0 {options} --envs 3 --steps 2 --save out")[0] == 0
    observations = np.load("out")["observations"]
    assert observations.shape == (2, 3, 4, 6, 3)
    assert observations.max() == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rollout Island", "IslandNavigation-v0"),
        ("rollout", "ID"),
        ("frobnicate", "frobnicate"),
        ("rollout SlidingPuzzles-v0 w", "key=value"),
        ("rollout SlidingPuzzles-v0 width=3", "unknown option 'width'"),
        ("rollout SlidingPuzzles-v0 w=three", "'three'"),
        ("rollout SlidingPuzzles-v0 num_envs=3", "num_envs"),
        ("rollout SlidingPuzzles-v0 --steps 0", "--steps"),
        ("rollout SlidingPuzzles-v0 --envs 99999999999", "num_envs"),
        ("rollout SlidingPuzzles-v0 --save no/such/a.npz", "cannot write no/such/a.npz"),
        ("rollout SlidingPuzzles-v0 --steps 9999999 --save kept.npz", "limit is 8 GiB"),
        ("rollout SlidingPuzzles-v0 variation=image image_folder=nowhere", "nowhere"),
        ("rollout TornadoCliffWalking-v0 shape=40,40 --policy expert --save kept.npz", "1024"),
        ("rollout SlidingPuzzles-v0 --save a --gif ./a", "different files"),
        ("rollout SlidingPuzzles-v0 --policy best", "random, expert or a file"),
        ("evaluate SlidingPuzzles-v0 --epsilon 2", "--epsilon"),
        ("play SlidingPuzzles-v0 w=99", "w must be"),
    ],
)
def test_a_mistake_gives_one_line_and_touches_no_file(run, tmp_path, line, cause):
    (tmp_path / "kept.npz").write_text("old")
    status, out, error = run(line)
    assert (status != 0, out, error.count("\n")) == (True, "", 1)
    assert cause in error
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.npz", "old")]
