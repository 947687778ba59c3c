import json
from dataclasses import replace

import pytest

from gridrush import sparc
from gridrush.cli import main
from sparc.boards import corner_to_corner, puzzle_of


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sparc.save([corner_to_corner(1, name="7"), puzzle_of("S . +\n+ N +\n+ + E", id="b")], "p.jsonl")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["sparc", *arguments])
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run


def test_generate(run):
    assert run("generate", "4", "--seed=3", "--rules=dots,stars", "-o", "g.json")[0] == 0
    assert sparc.load("g.json") == sparc.generate(4, seed=3, rules=["dots", "stars"])
    assert run("generate", "9999999", "-o", "no/g.json")[1].startswith("gridrush: cannot write")


def test_solve(run):
    assert run("solve", "p.jsonl") == (0, "7 RRDD\n7 DDRR\nb RRDD\n")
    assert run("solve", "p.jsonl", "--id=7", "--limit=1") == (0, "7 RRDD\n")


def test_check_finds_a_wrong_list_and_solve_mends_it(run):
    sparc.save([replace(sparc.load("p.jsonl")[1], solutions=("DDRR",))], "w.jsonl")
    status, output = run("check", "w.jsonl")
    assert status == 1
    assert "b: stored solution 0 is not solved: dot at (1, 0)\nb: it lacks 1 of its 1" in output
    run("solve", "w.jsonl", "-o", "w.jsonl")
    assert run("check", "w.jsonl") == (0, "1 of 1 puzzles store exactly their solutions\n")


def test_an_empty_file_does_not_pass_the_check(run):
    sparc.save([], "e.jsonl")
    assert run("check", "e.jsonl") == (1, "gridrush: e.jsonl: it holds no puzzles\n")


def test_check_one_path(run):
    path = "--path=(0,0) (0,1) (0,2) (1,2) (2,2)"
    assert run("check", "p.jsonl", "--id=7", path) == (0, "solved\n")
    assert run("check", "p.jsonl", "--id=b", path) == (1, "not solved: dot at (1, 0)\n")


def test_score(run, tmp_path):
    answers = tmp_path / "a.jsonl"
    text = "(0,0) (0,1) (0,2) (1,2) (2,2)"
    answers.write_text("\n".join(json.dumps({"id": id, "answer": text}) for id in (7, "b")))
    status, output = run("score", "p.jsonl", "a.jsonl", "-o", "v.json")
    lines = [line.split() for line in output.splitlines()]
    assert status == 0
    assert ["1", "2", "1", "50.0%"] in lines
    assert ["dot", "1"] in lines
    assert [row["solved"] for row in json.loads((tmp_path / "v.json").read_text())] == [True, False]
    assert "would overwrite" in run("score", "p.jsonl", "a.jsonl", "-o", "a.jsonl")[1]
    answers.write_text('{"id": "c", "answer": ""}')
    message = "gridrush: a.jsonl, line 1: no puzzle has the id 'c'\n"
    assert run("score", "p.jsonl", "a.jsonl") == (1, message)
