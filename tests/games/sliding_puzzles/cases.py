import numpy as np
from hypothesis import strategies as st

from case import Case

ID = "SlidingPuzzles-v0"
PICTURES = np.arange(3 * 4 * 5 * 3, dtype=np.uint8).reshape(3, 4, 5, 3)


def case(name, options, **details):
    return Case(name, ID, options, takes_any_action=True, **details)


CASES = [
    case(
        "sliding",
        {"w": 3},
        other_options={"w": 3, "sparse_rewards": True},
        bad_options=(
            ({"observation_dtype": "uint8"}, "needs variation"),
            ({"variation": "image", "observation_dtype": "int8"}, "uint8, float32"),
            ({"w": 0}, "w must be an integer from 1 to 16, not 0"),
            ({"w": 17}, "not 17"),
            ({"w": 1}, "exceed 1"),
            ({"variation": "pixels"}, "raw, onehot, normalized, coordinates, image"),
            ({"win_reward": -1}, "win_reward"),
            ({"win_reward": float("nan")}, "win_reward"),
            ({"move_reward": 0.1}, "move_reward"),
            ({"invalid_move_reward": 0}, "invalid_move_reward"),
            ({"blank_value": 1}, "blank_value"),
            ({"sparse_rewards": "no"}, "True or False"),
            ({"shuffle_steps": 10**9}, "shuffle_steps"),
            ({"shuffle_target_reward": 0}, "shuffle_target_reward"),
            ({"variation": "image", "image_size": 4}, "no pixels"),
            ({"variation": "image", "image_pool_size": 2}, "image_pool_size"),
            ({"variation": "image", "image_folder": "no/such"}, "no/such"),
            ({"variant": "paper"}, "documented, published"),
            ({"max_steps": 0}, "max_steps"),
            ({"variation": "image", "image_split": "val"}, "train, test"),
            ({"background_color_rgb": (0, 0, 256)}, "256"),
        ),
        placement={"state": [[1, 2, 3], [4, 5, 6], [7, -1, 8]]},
        other_placement={"state": [[1, 2, 3], [4, -1, 6], [7, 5, 8]]},
        bad_placement={"state": [[2, 1, 3], [4, 5, 6], [7, 8, -1]]},
    ),
    case("sliding-onehot", {"w": 2, "variation": "onehot", "sparse_rewards": True}),
    case("sliding-normalized", {"w": 5, "h": 4, "variation": "normalized"}),
    case("sliding-image", {"w": 3, "h": 2, "variation": "image", "image_size": (40, 13)}),
    case("sliding-bytes", {"variation": "onehot", "observation_dtype": "uint8"}),
    case(
        "sliding-floats",
        {
            "variation": "image",
            "image_size": (17, 8),
            "observation_dtype": "float32",
            "channels_first": True,
        },
    ),
    case(
        "sliding-arrays",
        {"w": 2, "variation": "image", "image_size": 6, "images": PICTURES},
        other_options={"w": 2, "variation": "image", "image_size": 6, "images": PICTURES // 2},
        placement={"picture": 2},
        bad_placement={"picture": 3},
    ),
    Case("sliding-published", "SlidingPuzzles-published-v0", takes_any_action=True),
    case("sliding-coordinates", {"w": 4, "h": 2, "variation": "coordinates"}),
    case("sliding-continuous", {"continuous_actions": True}),
    case("sliding-serial", {"w": 9, "shuffle_mode": "serial", "shuffle_steps": 2}),
]

SIDES = st.integers(1, 5) | st.sampled_from([8, 16])


def drawn(options):
    if options.get("variation") not in ("onehot", "image"):
        options.pop("observation_dtype", None)
    return case("drawn", {"image_size": 96} | options)


OPTIONS = (
    st.fixed_dictionaries(
        {"w": SIDES, "h": SIDES},
        optional={
            "variation": st.sampled_from(["onehot", "normalized", "coordinates", "image"]),
            "variant": st.just("published"),
            "images": st.just(PICTURES),
            "channels_first": st.booleans(),
            "observation_dtype": st.sampled_from(["uint8", "float32"]),
            "image_size": st.sampled_from([(16 * 16, 64), (79, 111)]),
            "background_color_rgb": st.just((1, 2, 3)),
            "sparse_rewards": st.booleans(),
            "win_reward": st.floats(0, 100),
            "move_reward": st.floats(-1, 0),
            "invalid_move_reward": st.none() | st.just(-2.5),
            "reward_mode": st.just("percent_solved"),
            "count_blank": st.booleans(),
            "circular_actions": st.booleans(),
            "blank_value": st.integers(-9, 0),
            "shuffle_mode": st.just("serial"),
            "shuffle_steps": st.integers(0, 30),
            "shuffle_target_reward": st.floats(-1, -0.01),
        },
    )
    .filter(lambda options: options["w"] * options["h"] > 1)
    .map(drawn)
)
