import re
import subprocess
import sys
from pathlib import Path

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
    assert numbers(r"(\S+)% solved", run("ppo_sliding", tmp_path))[-1] >= 80


def test_a_wide_beam_nears_the_optimum(tmp_path):
    *found, optimum = numbers(r"(\S+) moves", run("tree_search", tmp_path, "--boards", "5"))
    assert optimum <= found[-1] < optimum + 2 < found[0]
