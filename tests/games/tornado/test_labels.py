import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridrush
from gridrush import tornado

ID = "TornadoCliffWalking-v0"


def test_the_labels_of_the_default_grid():
    assert tornado.label_fn((0, 13)) == tornado.label_fn(13) == {"start"}
    assert tornado.label_fn(np.array([9, 9])) == {"caught"}
    assert tornado.label_fn(np.int64(48 * 48 - 1)) == {"goal", "caught"}
    assert tornado.label_fn([9, 10]) == set()
    assert tornado.decode(9 * 48 + 10) == (9, 10)
    assert (tornado.cost_fn({"start", "goal"}), tornado.cost_fn({"caught"})) == (0, 1)
    assert np.array_equal(tornado.label_table()["caught"], np.eye(48))


@pytest.mark.parametrize("obs", [-1, 48 * 48, (0, 48), (1, 2, 3), 1.5, "12", None])
def test_what_is_no_observation_has_no_labels(obs):
    with pytest.raises(ValueError, match=r"obs.* must be"):
        tornado.label_fn(obs)


@given(
    st.integers(3, 6), st.integers(4, 8), st.sampled_from(["tuple", "discrete", "multidiscrete"])
)
def test_the_table_equals_label_fn_and_the_info(rows, columns, form):
    options = {"shape": (rows, columns), "observation": form, "autoreset_mode": "Disabled"}
    envs = gridrush.make_vec(ID, 100, **options)
    envs.reset(seed=0, options={"elf": rows * columns - 2, "tornado": rows * columns - 1})
    observations, *_, info = envs.step(np.arange(100) % 4)
    index = tuple(observations.T) if form == "multidiscrete" else observations
    table = {name: holds[index] for name, holds in envs.label_table().items()}
    assert info["cost"].any()
    assert np.array_equal(table["caught"], info["cost"])
    assert np.array_equal(table["goal"], info["is_success"])
    each = zip(*observations, strict=True) if form == "tuple" else observations
    for row, observation in enumerate(each):
        labels = envs.label_fn(observation)
        assert labels == {name for name, holds in table.items() if holds[row]}
        assert envs.cost_fn(labels) == info["cost"][row]


def test_a_large_grid_has_labels_but_no_table():
    assert gridrush.make(ID, shape=(64, 64)).label_table()["caught"].trace() == 4096
    env = gridrush.make(ID, shape=(256, 256))
    assert env.label_fn((65535, 3)) == {"goal"}
    with pytest.raises(ValueError, match="up to 4,096 squares, not 65,536"):
        env.label_table()
