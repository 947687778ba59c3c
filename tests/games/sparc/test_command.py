import json

import pytest

from games.sparc.boards import corner_to_corner, puzzle_of
from gridrush import sparc
from gridrush.cli import main
from gridrush.sparc.puzzles.fields import write_solutions
from gridrush.sparc.puzzles.files import read_records, write_records
from gridrush.sparc.puzzles.moves import to_path


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sparc.save([corner_to_corner(1, name="7"), puzzle_of("S . +\n+ N +\n+ + E", id="b")], "p.jsonl")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["sparc", *arguments])
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run


def squeezed(output):
    return " ".join(output.split())


def test_generate(run):
    assert run("generate", "4", "--seed=3", "--rules=dots,stars", "-o", "g.json")[0] == 0
    assert sparc.load("g.json") == sparc.generate(4, seed=3, rules=["dots", "stars"])
    run("generate", "2", "--seed=3", "--rules=dots,stars", "--exclude=g.json", "-o", "h.json")
    assert sparc.load("h.json") == sparc.generate(6, seed=3, rules=["dots", "stars"])[4:]
    assert "would overwrite" in run("generate", "2", "--exclude=g.json", "-o", "g.json")[1]
    assert run("generate", "9999999", "-o", "no/g.json")[1].startswith("gridrush: cannot write")


def test_solve(run):
    first = sparc.load("builtin-0.1")[0]
    assert first.solutions[0] in run("solve", "builtin-0.1", "--id", first.id)[1]
    assert run("solve", "p.jsonl") == (0, "7 RRDD\n7 DDRR\nb RRDD\n")
    assert run("solve", "p.jsonl", "--id=7", "--limit=1") == (0, "7 RRDD\n")


def write_claims(name, *claims):
    records = [
        {"id": p.id, "puzzle_array": p.puzzle_array}
        | {"solutions": list(write_solutions([to_path(p.start, moves)]))}
        for p, moves in claims
    ]
    write_records(records, name)


def test_check_finds_a_wrong_list_and_solve_mends_it(run):
    write_claims("w.jsonl", (sparc.load("p.jsonl")[1], "DDRR"))
    status, output = run("check", "w.jsonl")
    assert status == 1
    assert "b: stored solution 0 is not solved: dot at (1, 0)\nb: it lacks 1 of its 1" in output
    run("solve", "w.jsonl", "-o", "m.jsonl")
    assert run("check", "m.jsonl") == (0, "1 of 1 puzzles store exactly their solutions\n")


def test_check_goes_on_after_a_puzzle_past_the_search_limit(run):
    vast = corner_to_corner(6, name="vast"), "R" * 12 + "D" * 12
    write_claims("w.jsonl", vast, (sparc.load("p.jsonl")[1], "RRDD"))
    status, output = run("check", "w.jsonl")
    assert status == 1
    assert output.startswith("vast: it cannot be checked: it has more than")
    assert "1 of 2 puzzles" in output
    assert run("solve", "w.jsonl")[1].startswith("gridrush: puzzle vast")


@pytest.mark.parametrize("output", ["p.jsonl", "./p.jsonl", "~/p.jsonl"])
@pytest.mark.parametrize(
    "command", [["solve", "p.jsonl", "--id=7"], ["score", "p.jsonl", "a.jsonl"]]
)
def test_an_output_never_replaces_an_input(run, tmp_path, monkeypatch, command, output):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "a.jsonl").write_text('{"id": 7, "answer": ""}')
    assert "would overwrite" in run(*command, "-o", output)[1]
    assert len(sparc.load("p.jsonl")) == 2


def test_an_empty_file_does_not_pass_the_check(run):
    sparc.save([], "e.jsonl")
    assert run("check", "e.jsonl") == (1, "gridrush: e.jsonl: it holds no puzzles\n")


@pytest.mark.parametrize(
    "path",
    [
        "(0,0) (0,1) (0,2) (1,2) (2,2)",
        "[[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]]",
        "( 0, 0 ) -> (0,1) -> (0,2) -> (1,2) -> (2,2)",
        "DDRR",
        "d, d, r, r",
    ],
)
def test_check_one_path(run, path):
    assert run("check", "p.jsonl", "--id=7", "--path", path) == (0, "solved\n")
    assert run("check", "p.jsonl", "--id=b", "--path", path) == (1, "not solved: dot at (1, 0)\n")


def test_check_skips_no_part_of_a_path(run):
    stray = "(0,0) (0,1) (-1,1) (0,2) (1,2) (2,2)"
    assert "off_board at (-1, 1)" in run("check", "p.jsonl", "--id=7", "--path", stray)[1]
    for path in ("", "(0,0) (0,1) (0.5,1)", "(0,0) (0)", "DDRX"):
        assert "a path is positions" in run("check", "p.jsonl", "--id=7", "--path", path)[1]


@pytest.mark.parametrize("nothing", [None, float("nan")])
def test_a_missing_answer_is_a_wrong_one(run, nothing):
    write_records([{"id": 7, "answer": nothing}], "a.jsonl")
    status, output = run("score", "p.jsonl", "a.jsonl")
    assert status == 0
    assert "all 1 0 0.0% 0.0% to 79.3%" in squeezed(output)
    assert "replies with no path: 1 (1 if lenient)" in output


def test_score(run, tmp_path):
    answers = tmp_path / "a.jsonl"
    text = "(0,0) (0,1) (0,2) (1,2) (2,2)"
    answers.write_text("\n".join(json.dumps({"id": id, "answer": text}) for id in (7, "b")))
    status, output = run("score", "p.jsonl", "a.jsonl", "-o", "v.json")
    assert status == 0
    assert "1 2 1 50.0% 9.5% to 90.5%" in squeezed(output)
    assert "dot 1 1 100.0% 0" in squeezed(output)
    assert "shortest path 50.0% border 100.0% random walk 75.0%" in squeezed(output)
    assert [row["solved"] for row in json.loads((tmp_path / "v.json").read_text())] == [True, False]
    assert "would overwrite" in run("score", "p.jsonl", "a.jsonl", "-o", "a.jsonl")[1]
    answers.write_text('{"id": "c", "answer": ""}')
    message = "gridrush: a.jsonl, line 1: no puzzle has the id 'c'\n"
    assert run("score", "p.jsonl", "a.jsonl") == (1, message)


@pytest.mark.parametrize("output", ["v.jsonl", "v.parquet"])
def test_score_reads_the_authors_result_files(run, output):
    replies = ["#### (0,0) (1,0) (2,0) (2,1) (2,2)", "#### [0,0] [1,0] [2,0] [2,1] [2,2]", "(0,0)"]
    record = sparc.load("p.jsonl")[1].to_record()
    records = [record | {"result": {"message": reply, "seconds": 2}} for reply in replies]
    records[2]["model"] = "m"
    write_records(records, "r.jsonl")
    status, printed = run("score", "r.jsonl", "-o", output)
    assert status == 0
    # Three answers to one puzzle are worth no more than one trial.
    assert "all 3 1 33.3% 2.5% to 90.6% 66.7% 9.4% to 97.5%" in squeezed(printed)
    assert "end 1 2 50.0% 1" in squeezed(printed)
    assert "dot 0 1 0.0% 2" in squeezed(printed)
    assert "replies with no path: 1 (0 if lenient)" in printed
    saved = [record for _, record in read_records(output)]
    assert all(new.items() >= old.items() for new, old in zip(saved, records, strict=True))
    assert [(row["solved"], row["solved_leniently"]) for row in saved] == [(1, 1), (0, 1), (0, 0)]
    assert "dot 0 2 0.0% 1" in squeezed(run("score", "p.jsonl", "r.jsonl", "--lenient")[1])

    write_records([records[0] | {"id": 7}], "r.jsonl")
    assert "is not that of the puzzle '7'" in run("score", "p.jsonl", "r.jsonl")[1]
    write_records([{"id": 7, "answer": ""}], "r.jsonl")
    assert "name the file of puzzles" in run("score", "r.jsonl")[1]


def test_an_id_is_shown_escaped_everywhere(run):
    name, shown = "a\x1b[2J\nb\u202e\x9b", r"a\x1b[2J\nb\u202e\x9b"
    small, vast = corner_to_corner(1, name=name), corner_to_corner(6, name=name)
    write_claims("small.json", (small, "RRDD"))
    write_claims("vast.json", (vast, "R" * 12 + "D" * 12))
    write_claims("both.json", (small, "RRDD"), (vast, "R"))
    write_records([{"id": name}], "bad.json")
    write_records([{"id": name, "answer": ""}], "a.json")
    for line in (
        *("solve small.json", "check small.json", "solve vast.json", "solve bad.json"),
        *("score both.json a.json", "score p.jsonl a.json", "score vast.json a.json"),
    ):
        output = run(*line.split())[1]
        assert shown in output, line
        assert all(part.isprintable() for part in output.split("\n")), line
