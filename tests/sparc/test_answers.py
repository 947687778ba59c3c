import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridrush import sparc
from outside_data import recorded
from sparc.boards import corner_to_corner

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
