"""Both tasks on Inspect's mock model, with players that see only the questions."""

import re
from importlib.metadata import entry_points

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from games.sparc.boards import corner_to_corner
from gridrush import sparc
from gridrush.adapters import inspect_tasks

PUZZLES = sparc.generate(4, seed=9)
WORDS = {(1, 0): "right", (0, -1): "up", (-1, 0): "left", (0, 1): "down"}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def run(task, player, **arguments):
        def reply(messages, *_):
            output = ModelOutput.from_content("mockllm", player(messages[-1].text))
            output.usage = ModelUsage()  # Otherwise the mock downloads a tokenizer to count with.
            return output

        model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
        settings = {"task_args": arguments, "log_dir": str(tmp_path), "display": "none"}
        (log,) = inspect_ai.eval(task, model, ctl_server=False, **settings)
        assert log.status == "success", log.error
        return log

    return run


def accuracy(log):
    return log.results.scores[0].metrics["accuracy"].value


def solution(question):
    (puzzle,) = (p for p in PUZZLES if question.startswith(sparc.prompt(p).split("\n")[0]))
    return sparc.solve(puzzle)[0]


def next_move(question):
    drawn = re.search("The line so far: (.*)", question)[1].count("(")
    (x, y), (to_x, to_y) = solution(question)[drawn - 1 : drawn + 1]
    return f"Not up or down. Final: {WORDS[to_x - x, to_y - y]}. That should be right."


def test_the_package_names_the_tasks_to_inspect():
    (entry,) = entry_points(group="inspect_ai", name="gridrush")
    assert entry.load() is inspect_tasks


@pytest.mark.parametrize("picture", [False, True])
def test_a_perfect_player_scores_100_percent(run, picture):
    log = run("gridrush/sparc", lambda q: f"#### {solution(q)}", seed=9, count=4, picture=picture)
    assert accuracy(log) == 1
    assert {sample.id for sample in log.samples} == {puzzle.id for puzzle in PUZZLES}
    assert isinstance(log.samples[0].messages[0].content, str) != picture


def test_a_perfect_player_scores_100_percent_move_by_move(run, tmp_path):
    sparc.save(PUZZLES[:2], tmp_path / "two.jsonl")
    log = run("gridrush/sparc_moves", next_move, puzzles=str(tmp_path / "two.jsonl"))
    assert accuracy(log) == 1
    assert log.results.completed_samples == 2


@pytest.mark.parametrize("lenient", [False, True])
def test_square_brackets_count_only_when_lenient(run, lenient):
    def player(question):
        return f"#### {[*map(list, solution(question))]}"

    assert accuracy(run("gridrush/sparc", player, seed=9, count=2, lenient=lenient)) == lenient


@pytest.mark.parametrize(
    ("reply", "questions", "verdict"),
    [("All right?", 3, "no_answer at (0, 0)"), ("#### right", 5, "end at (2, 0)")],
)
def test_a_player_that_is_stuck_gives_up(run, tmp_path, reply, questions, verdict):
    sparc.save(corner_to_corner(1), tmp_path / "one.json")
    log = run("gridrush/sparc_moves", lambda _: reply, puzzles=str(tmp_path / "one.json"))
    assert accuracy(log) == 0
    assert len(log.samples[0].messages) == 2 * questions
    assert log.samples[0].scores["played_path"].explanation == f"not solved: {verdict}"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"puzzles": "a.json", "seed": 1}, "not both"),
        ({"count": 5}, "count needs a seed"),
        ({"seed": 1, "count": 0}, "no puzzles"),
        ({"seed": 1, "count": 1, "max_steps": 0}, "max_steps must be"),
    ],
)
def test_bad_options_are_refused_before_the_model_is_asked(options, message):
    with pytest.raises(ValueError, match=message):
        inspect_tasks.sparc_moves(**options)
