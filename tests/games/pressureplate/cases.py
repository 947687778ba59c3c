import random

from hypothesis import strategies as st

from case import Case
from gridrush.pressureplate import generate

ID = "pressureplate-v0"
TINY = ["@a#.", "@.A$"]
BRANCHING = """
    .b.#..a#.c.
    ...A.@.B...
    ...#@@@#...
    #####C#####
    .....$.....
"""
POOL = ["@@aA$", TINY, "$.\nA#\n.a\n@@", "@..#$\n.a.A.\n@..#."]
DICTIONARY = {
    "WALLS": [[2, 0]],
    "DOORS": [[[2], [1]]],
    "PLATES": [[1, 0]],
    "AGENTS": [[0, 0], [0, 1]],
    "GOAL": [[3, 1]],
}


def dictionary(**changes):
    return {"layout": DICTIONARY | changes, "width": 4, "height": 2}


def case(name, env_id, agents, options=None, **fields):
    return Case(name, env_id, options or {}, agents=agents, actions=5, **fields)


CASES = [
    case(
        "pressureplate",
        "pressureplate-linear-4p-v0",
        4,
        other_options={"variant": "published"},
        placement={"agents": [[7, 13], [6, 11], [2, 8], [3, 2]]},
        bad_placement={"agents": [[7, 13], [0, 11], [2, 8], [3, 2]]},
        bad_options=(
            ({"sensor_range": 33}, "sensor_range.*0 to 32"),
            ({"variant": "original"}, "documented, published"),
            ({"n_agents": 3}, "4, 5 or 6"),
            ({"layout": TINY}, "n_agents must be 2"),
            ({"width": 10}, "width must be 9"),
        ),
    ),
    case("pressureplate-5p", "pressureplate-linear-5p-v0", 5, {"variant": "published"}),
    case("pressureplate-5p-published", "pressureplate-linear-5p-published-v0", 5),
    case("pressureplate-6p", "pressureplate-linear-6p-v0", 6, {"sensor_range": 7}),
    case(
        "pressureplate-tiny",
        ID,
        2,
        {"layout": TINY, "sensor_range": 2},
        placement={"agents": [[1, 0], [2, 1]]},
        bad_options=(
            ({"layout": 7}, "layout must be the text of a map"),
            ({"layout": "@@aA$" + "." * 124}, "limit is 128"),
            ({"layout": "@@aA$z"}, r"'z' at \(5, 0\)"),
            ({"layout": "@aA$"}, "2 to 16 start cells"),
            ({"layout": "@" * 17 + "aA$"}, "has 17"),
            ({"layout": "@@aA."}, "one goal.*none"),
            ({"layout": "@@aaA$"}, r"one plate \(a\).*\(2, 0\) and \(3, 0\)"),
            ({"layout": "@@a.$"}, r"no door A for the plate at \(2, 0\)"),
            ({"layout": "@@aA.B$"}, r"'B' at \(5, 0\)"),
            ({"layout": "@@aA$\n....."}, r"door A at \(3, 0\) that separates nothing"),
            ({"layout": "@@.Aa$"}, r"plate a at \(4, 0\), which cannot be reached"),
            ({"layout": "@@@.AbB.a$"}, "plate a .* cannot be reached"),
            ({"layout": "@@aA.#$"}, r"goal at \(6, 0\), which cannot be reached"),
            ({"layout": "@#@aA$"}, r"start cell at \(0, 0\)"),
            ({"layout": DICTIONARY}, "width and height"),
            (dictionary(GOALS=[]), "keys of layout"),
            (dictionary(WALLS=[[4, 0]]), r"'WALLS'\]\[0\].*0 to 3, not 4"),
            (dictionary(PLATES=[[2, 0]]), r"'PLATES'\]\[0\] is at \(2, 0\).*'#'"),
            (dictionary(AGENTS=[[0, 0], [0, 0]]), "already holds '@'"),
            (dictionary(DOORS=[[[2, 2], [1]]]), r"'DOORS'\]\[0\] must be"),
        ),
    ),
    case(
        "pressureplate-bytes",
        "pressureplate-linear-4p-published-v0",
        4,
        {"observation_dtype": "uint8"},
    ),
    case("pressureplate-team", "pressureplate-linear-6p-published-v0", 6, {"team_reward": True}),
    case(
        "pressureplate-pool",
        ID,
        2,
        {"layouts": POOL},
        other_options={"layouts": POOL[::-1]},
        placement={"layout_index": 1, "agents": [[1, 0], [2, 1]]},
        bad_placement={"layout_index": 4},
        bad_options=(
            ({"layout": TINY}, "not both"),
            ({"layouts": []}, "1 to 100,000 maps"),
            ({"layouts": [TINY] * 100_001}, "1 to 100,000 maps"),
            ({"layouts": 7}, "a list of maps or the name of a file"),
            ({"layouts": BRANCHING}, "a list of maps or the name of a file"),
            ({"layouts": [TINY, "@@aA."]}, r"layouts\[1\]: .*one goal"),
            ({"layouts": [TINY, BRANCHING]}, r"layouts\[1\]: .* 4 agents.* 2"),
            ({"n_agents": 4}, "n_agents must be 2"),
        ),
    ),
]


def rooms_layout(seed, columns, rows, agents, sides=(1, 5), loops=0.2):
    """A grid of rooms and corridors joined in a random tree, with a few more doors for loops.

    Returns None if there are too few rooms or cells for the agents.
    """
    draw = random.Random(seed)
    spans = []
    for count in (columns, rows):
        spans.append([range(draw.randint(*sides))])
        for _ in range(count - 1):
            first = spans[-1][-1].stop + 1
            spans[-1].append(range(first, first + draw.randint(*sides)))
    xs, ys = spans
    grid = [["#"] * xs[-1].stop for _ in range(ys[-1].stop)]

    def put(letter, cells):
        for x, y in cells:
            grid[y][x] = letter

    def cells(room):
        return [(x, y) for x in xs[room[0]] for y in ys[room[1]]]

    def pierce(letter, pair):
        (column, row), (other, _) = sorted(pair)
        wall = [(xs[column].stop, y) for y in ys[row]]
        wall = wall if other != column else [(x, ys[row].stop) for x in xs[column]]
        put(letter, wall[draw.randrange(len(wall)) :][: draw.choice((1, 1, 2, 3))])

    rooms = [(column, row) for column in range(columns) for row in range(rows)]
    pairs = [(a, b) for a in rooms for b in rooms if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
    joined = [draw.choice(rooms)]
    put(".", cells(joined[0]))
    stops = [[joined[0]]]  # Rooms joined by gaps, with a door before each group.
    letters = "ABCDEFGHIJKLMNO"[: agents - 1]
    for left in range(len(rooms) - 1, 0, -1):
        old, new = draw.choice([(a, b) for a, b in pairs if a in joined and b not in joined])
        joined.append(new)
        put(".", cells(new))
        if draw.random() * left < agents - len(stops):
            pierce(letters[len(stops) - 1], (old, new))
            stops.append([new])
        else:
            pierce(".", (old, new))
            next(stop for stop in stops if old in stop).append(new)
    if len(stops) < agents:
        return None
    stop_of = {room: number for number, stop in enumerate(stops) for room in stop}
    for a, b in pairs:
        if stop_of[a] < stop_of[b] and draw.random() < loops / 2:
            pierce(letters[stop_of[b] - 1], (a, b))

    wanted = [("@", 0)] * agents + [("$", agents - 1)]
    wanted += [
        (door.lower(), draw.choice((i, draw.randint(0, i)))) for i, door in enumerate(letters)
    ]
    for letter, stop in wanted:
        free = [(x, y) for room in stops[stop] for x, y in cells(room) if grid[y][x] == "."]
        if not free:
            return None
        put(letter, [draw.choice(free)])
    return ["".join(row) for row in grid]


LAYOUTS = st.builds(
    rooms_layout, st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 4), st.integers(2, 6)
).filter(bool) | st.builds(
    rooms_layout, st.integers(0, 10**6), st.just(4), st.just(5), st.just(16), st.just((4, 6))
).filter(bool)


@st.composite
def options(draw):
    layout = draw(LAYOUTS)
    agents = "".join(layout).count("@")
    pool = [layout, *generate(2, agents, draw(st.integers(0, 10**6)))]
    chosen = {
        **draw(st.sampled_from([{"layout": layout}, {"layouts": pool}])),
        "observation_dtype": draw(st.sampled_from(["float32", "uint8"])),
        "team_reward": draw(st.booleans()),
        "sensor_range": draw(st.integers(0, 9) | st.just(32)),
        "variant": draw(st.sampled_from(["documented", "published"])),
    }
    return case("drawn", ID, agents, chosen)


OPTIONS = options()
