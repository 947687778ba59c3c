from hypothesis import strategies as st

from case import Case

ID = "TornadoCliffWalking-v0"

CASES = [
    Case(
        "tornado",
        ID,
        other_options={"tornado_step_size": 2},
        bad_options=(
            ({"shape": (2, 8)}, r"shape\[0\].*3 to 256.*not 2"),
            ({"shape": (6, 257)}, r"shape\[1\]"),
            ({"shape": (0, 0)}, "shape"),
            ({"shape": 6}, "shape must be 2 integers"),
            ({"shape": (6.5, 8)}, "6.5"),
            ({"tornado_step_size": 9}, "tornado_step_size.*0 to 8"),
            ({"tornado_stepsize": 1}, "did you mean 'tornado_step_size'"),
        ),
        placement={"elf": 46, "tornado": 3},
        other_placement={"elf": 8, "tornado": 40},
        bad_placement={"elf": 1, "tornado": 17},
    ),
    Case("tornado-small", ID, {"shape": (3, 4), "tornado_step_size": 2}),
    Case("tornado-discrete", ID, {"shape": (4, 5), "observation": "discrete"}),
    Case("tornado-array", ID, {"shape": (4, 5), "observation": "multidiscrete"}),
]

OPTIONS = st.fixed_dictionaries(
    {
        "shape": st.tuples(st.integers(3, 9) | st.just(256), st.integers(4, 24)),
        "tornado_step_size": st.integers(0, 8),
    }
).map(lambda options: Case("drawn", ID, options))
