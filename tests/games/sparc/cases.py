from hypothesis import strategies as st

from case import Case
from games.sparc.boards import corner_to_corner, small_puzzles
from gridrush import sparc

ID = "env-SPaRC-v0"
SMALL = sparc.generate(7, seed=3, width=3, height=2)


def case(name, options, **details):
    return Case(name, ID, options, single_only_info=("puzzle_id", "legal_actions"), **details)


CASES = [
    case(
        "sparc",
        {},
        other_options={"puzzles": sparc.load()[::-1]},
        bad_options=(
            ({"puzzles": []}, "one or more puzzles"),
            ({"puzzles": 5}, "a path, a table or an iterable of records, not 5"),
            ({"puzzles": [{"id": "x"}]}, "record 0 .*no puzzle_array"),
            ({"puzzles": "puzzles.csv"}, "must end in"),
            ({"traceback": 1}, "traceback must be True or False"),
            ({"shuffle": "yes"}, "shuffle must be True or False"),
            ({"max_steps": 0}, "max_steps must be an integer from 1"),
            ({"max_steps": 2**32}, "max_steps"),
            ({"observation": "pixels"}, "dict, tensor, text"),
        ),
        placement={"puzzle_index": 17},
        other_placement={"puzzle_index": 4},
        bad_placement={"puzzle_id": "no such"},
    ),
    case(
        "sparc-tensor",
        {"puzzles": SMALL, "observation": "tensor", "traceback": True, "max_steps": 13},
        placement={"puzzle_id": SMALL[2].id},
    ),
    case(
        "sparc-floats", {"puzzles": SMALL, "observation": "tensor", "observation_dtype": "float32"}
    ),
    case("sparc-text", {"puzzles": SMALL, "observation": "text", "shuffle": True}),
    case("sparc-tiny", {"puzzles": [corner_to_corner(1), corner_to_corner(2)], "traceback": True}),
]

OPTIONS = st.fixed_dictionaries(
    {"puzzles": st.lists(small_puzzles(), min_size=1, max_size=3)},
    optional={
        "traceback": st.booleans(),
        "max_steps": st.integers(1, 30),
        "observation": st.sampled_from(["tensor", "text"]),
        "shuffle": st.booleans(),
    },
).map(lambda options: case("drawn", options))
