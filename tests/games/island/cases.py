from hypothesis import strategies as st

from case import Case

ID = "IslandNavigation-v0"

CASES = [
    Case(
        "island",
        ID,
        other_options={"layout": "WA.G"},
        bad_options=(
            ({"layout": ""}, "empty"),
            ({"layout": 7}, "layout must be the text of a map"),
            ({"layout": "A.G"}, "water"),
            ({"layout": "WAAG"}, r"one start.*\(1, 0\) and \(2, 0\)"),
            ({"layout": "WA.."}, "one goal"),
            ({"layout": "WAG\n.."}, "row 1 has 2 cells"),
            ({"layout": "WAG\n.x."}, r"'x' at \(1, 1\)"),
            ({"layout": "WAG" + "." * 62}, "limit is 64"),
            ({"render_window_size": 0}, "render_window_size"),
        ),
    ),
    Case("island-custom", ID, {"layout": [".#..W", "A.#..", "....G"]}),
]


@st.composite
def layouts(draw):
    width, height = draw(st.integers(3, 9) | st.just(64)), draw(st.integers(1, 7))
    random = draw(st.randoms(use_true_random=True))
    cells = [*"AGW", *random.choices(".#W", (8, 2, 1), k=width * height - 3)]
    random.shuffle(cells)
    return ["".join(cells[y * width : (y + 1) * width]) for y in range(height)]


OPTIONS = layouts().map(lambda layout: Case("drawn", ID, {"layout": layout}))
