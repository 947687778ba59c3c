import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.sparc.boards import corner_to_corner, puzzle_of
from gridrush import sparc
from gridrush.sparc.answers import parse_move
from outside_data import recorded

PUZZLE = corner_to_corner(1)
RIGHT = "(0,0), (1, 0) -> (2,\n0) (2,1) (2,2)"


def test_real_answers_get_the_published_verdicts():
    puzzles = {puzzle.id: puzzle for puzzle in sparc.load(recorded("sparc_puzzles"))}
    for row in recorded("sparc_answers"):
        assert sparc.score(puzzles[row["id"]], row["answer"]).solved == row["solved"]


@pytest.mark.parametrize(
    ("answer", "solved"),
    [
        (RIGHT, True),
        (f"#### (0,1) #### {RIGHT} and then (9,9)", True),
        (f"{RIGHT} ####", False),
        (RIGHT.replace("(2,1)", "[2,1]"), False),
        (f"({'9' * 9000},0) {RIGHT}", False),
    ],
    ids=range(5),
)
def test_answers_are_read_as_the_benchmark_reads_them(answer, solved):
    assert sparc.score(PUZZLE, answer).solved == solved


@settings(max_examples=200)
@given(st.text() | st.text("(),012 #\n-٣"))
def test_any_text_gets_a_verdict_and_only_the_last_part_counts(text):
    assert not sparc.score(PUZZLE, f"####(1,1){text.replace('#', '')}").solved
    assert sparc.score(PUZZLE, f"{text}####{RIGHT}").solved


def spelt(form, path=((0, 0), (1, 0), (2, 0), (2, 1), (2, 2))):
    return ", ".join(form.replace("X", str(x)).replace("Y", str(y)) for x, y in path)


@pytest.mark.parametrize(
    "answer",
    [
        *(
            f"First (2, 2). #### {spelt(form)}"
            for form in (
                *("[X, Y]", "( X, Y )", r"(X,\,Y)", r"\left(X, Y\right)", r"\(X,\ Y\)"),
                *("(x=X, y=Y)", "\uff08X\uff0cY\uff09", "(X ,\nY)"),
            )
        ),
        f"From (0, 0) to (2, 2).\n#### {RIGHT} ####",
        f"{RIGHT} ####",
        f"#### The path: {RIGHT}\n#### Note\nIt starts at (0, 0) and ends at (2, 2).",
    ],
)
def test_other_spellings_count_only_when_lenient(answer):
    assert not sparc.score(PUZZLE, answer).solved
    assert sparc.score(PUZZLE, answer, lenient=True).solved


@pytest.mark.parametrize("last", ["(0,0) (0,1) (2,2)", "(2,2)", "Rather: (0,0) (0,1)"])
def test_a_lenient_reading_takes_the_last_answer_even_if_it_is_wrong(last):
    assert not sparc.score(PUZZLE, f"#### {RIGHT} #### {last}", lenient=True).solved


@pytest.mark.parametrize("minus", "-\N{MINUS SIGN}")
def test_a_lenient_reading_does_not_skip_a_negative_position(minus):
    answer = RIGHT.replace("->", f"(1, {minus}1)")
    assert sparc.score(PUZZLE, answer).solved
    assert sparc.score(PUZZLE, answer, lenient=True).rules["off_board"] == "failed"


def test_real_answers_read_alike_when_lenient():
    puzzles = {puzzle.id: puzzle for puzzle in sparc.load(recorded("sparc_puzzles"))}
    for row in recorded("sparc_answers"):
        assert sparc.score(puzzles[row["id"]], row["answer"], True).solved == row["solved"]


@settings(max_examples=200)
@given(st.text() | st.text("()[],012 #\n-\\xy="))
def test_any_text_gets_a_lenient_verdict(text):
    assert sparc.score(PUZZLE, f"{text} #### {RIGHT}", lenient=True).solved
    assert not sparc.score(PUZZLE, f"####(1,1){text.replace('#', '')}", lenient=True).solved


def test_passed_is_told_from_unjudged():
    puzzle = puzzle_of("S . +\n+ A-R +\n+ + E")
    line = dict.fromkeys(["start", "end", "jump", "off_board", "cell", "revisit"], "passed")
    assert sparc.score(puzzle, RIGHT).rules == line | {"dot": "passed", "triangle": "failed"}
    unjudged = {"dot": "unjudged", "triangle": "unjudged"}
    assert sparc.score(puzzle, "(0,0) (2,2)").rules == line | {"jump": "failed"} | unjudged
    silent = sparc.score(puzzle, "I give up.")
    assert [violation.rule for violation in silent.violations] == ["no_answer"]
    assert silent.rules == dict.fromkeys(line | unjudged, "unjudged")


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("Final: left. That should be right.", 2),
        ("#### up\nNo, wait.\n#### **Down**\n#### Note: all right", 3),
        ("**Final answer:** `right`", 0),
        ("#### Move: down. The other move: up", 3),
        (" Up.\n", 1),
        ("That should be right.", None),
        ("#### upwards or left", None),
        ("", None),
    ],
)
def test_a_move_is_read_only_where_it_is_marked(reply, action):
    assert parse_move(reply) == action
