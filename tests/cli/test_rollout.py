import json
import os
import re
import subprocess
import sys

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


def test_no_mean_is_given_while_some_row_has_finished_no_episode(run):
    line = "rollout TornadoCliffWalking-v0 shape=12,16 --steps 500"
    summary = json.loads(run(f"{line} --json")[1])
    assert (summary["episodes"], summary["mean_return"], summary["success_rate"]) == (0, None, None)
    assert re.search(r"unknown: [\d,]+ of 1,024 rows finished no episode", run(line)[1])


def test_the_mean_return_is_the_exact_value(run):
    model = gridrush.make("TornadoCliffWalking-v0").transition_model()
    exact = model.evaluate(np.full((model.n_states, 4), 0.25))
    summary = json.loads(run("rollout TornadoCliffWalking-v0 --steps 12000 --json")[1])
    assert summary["mean_return"] == pytest.approx(exact, rel=0.03)
    summary = json.loads(run("evaluate TornadoCliffWalking-v0 --episodes 5000 --json")[1])
    assert summary["mean_return"] == pytest.approx(exact, abs=4 * summary["standard_error"])
    assert summary["episodes"] == 5000
    assert (
        "mean return     46.000\n"
        in run("evaluate IslandNavigation-v0 --policy expert --episodes 1")[1]
    )


@pytest.mark.filterwarnings("default")
def test_an_option_without_effect_gets_a_line(run):
    status, _, error = run("rollout SlidingPuzzles-v0 image_folder=photos --steps 1")
    assert (status, error) == (
        0,
        'gridrush: warning: image_folder has no effect without variation="image"\n',
    )


@pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and signals")
class TestOnPosix:
    @pytest.mark.parametrize("flag", ["--save", "--gif"])
    def test_a_pipe_and_a_loop_of_links_are_refused_and_stay(self, run, tmp_path, flag):
        os.mkfifo("pipe")
        (tmp_path / "loop").symlink_to("loop")
        for name in ("pipe", "loop"):
            status, _, error = run(f"rollout IslandNavigation-v0 {flag} {name}")
            assert (status, error.count("\n")) == (1, 1)
            assert f"cannot write {name}" in error
        assert (tmp_path / "pipe").is_fifo()
        assert len(list(tmp_path.iterdir())) == 2

    @pytest.mark.parametrize(
        "line",
        [
            "sparc generate 1000000 -o a.jsonl",
            "rollout TornadoCliffWalking-v0 --steps 999999999 --gif a",
        ],
    )
    def test_sigterm_leaves_nothing(self, tmp_path, line):
        words = [sys.executable, "-m", "gridrush", *line.split()]
        with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            while not list(tmp_path.iterdir()):
                assert process.poll() is None
            process.terminate()
            assert (process.wait(), process.stderr.read()) == (143, "gridrush: terminated\n")
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line", ["rollout IslandNavigation-v0 --steps 9", "rollout --help", "list"]
)
def test_it_prints_in_any_encoding(line):
    words = [sys.executable, "-m", "gridrush", *line.split()]
    done = subprocess.run(
        words, env=os.environ | {"PYTHONIOENCODING": "cp1251"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_error_shows_an_escape_as_text(run):
    assert "no\\x1b[2J/a" in run("rollout IslandNavigation-v0 --save no\x1b[2J/a")[2]
