"""PressurePlate's rules, against recordings of the original and values worked out on paper."""

import numpy as np
import pytest

import gridrush
from games.pressureplate.cases import BRANCHING, ID, TINY
from harness import assert_same, sealed
from outside_data import digest, recorded

UP, DOWN, LEFT, RIGHT, STAY = range(5)
AGENTS, PLATES, DOORS, GOAL, WALLS = range(5)

both = pytest.mark.parametrize(
    "make", [gridrush.make, gridrush.reference.make], ids=["core", "reference"]
)


def placed(make, cells, **options):
    env = make(ID, **options)
    return env, env.reset(seed=0, options={"agents": cells})[0]


def positions(observations):
    return [observation[-2:].tolist() for observation in observations]


def window(observation, which):
    rows = observation[which * 25 : (which + 1) * 25].reshape(5, 5)
    return " ".join("".join(".X"[int(value)] for value in row) for row in rows)


@both
def test_the_published_variant_replays_the_original(make):
    episodes = recorded("pressureplate_episodes")
    assert len(episodes) == 18
    for episode in episodes:
        env_id = f"pressureplate-linear-{episode['n_agents']}p-v0"
        env = make(env_id, variant="published", sensor_range=episode["sensor_range"])
        observations, _ = env.reset(options={"agents": episode["agents"]})
        assert digest(np.stack(observations)) == episode["obs_sha1"]
        for step in episode["steps"]:
            observations, rewards, terminated, _, _ = env.step(step["actions"])
            assert positions(observations) == step["agents"]
            assert (rewards, terminated) == (step["rewards"], step["terminated"])
            assert digest(np.stack(observations)) == step["obs_sha1"]
        assert terminated


@both
def test_agents_see_each_other_move_and_doors_open(make):
    env, (first, *_) = placed(make, [[7, 12], [6, 12], [0, 14], [3, 2]])
    assert window(first, AGENTS) == "..... ..... .XX.. ..... ....."
    assert window(first, PLATES) == "..... ..... ..... ..X.. ....."
    assert window(first, DOORS) == "..... .XX.. ..... ..... ....."
    assert window(first, WALLS) == "....X X..XX ....X ....X ....X"
    _, second, _, last = env.step([DOWN, UP, STAY, STAY])[0]
    assert second[-2:].tolist() == [6, 12]  # The door was closed when the step began.
    assert window(second, AGENTS) == "..... ..... ..X.. ...X. ....."
    assert window(second, DOORS) == "..... ..... ..... ..... ....."
    assert window(last, GOAL) == "..... ..X.. ..... ..... ....."


@both
def test_an_agent_caught_in_a_door_can_only_step_out(make):
    env, _ = placed(make, [[7, 12], [6, 12], [0, 14], [1, 14]])
    for first, second, expected in (
        (DOWN, STAY, [6, 12]),
        (LEFT, UP, [6, 11]),
        (STAY, RIGHT, [6, 11]),
        (STAY, UP, [6, 10]),
        (STAY, DOWN, [6, 10]),
    ):
        assert positions(env.step([first, second, STAY, STAY])[0])[1] == expected


@both
def test_a_plate_answers_only_to_its_own_agent(make):
    env, _ = placed(make, [[6, 12], [7, 13], [0, 14], [1, 14]])
    env.step([STAY] * 4)
    assert positions(env.step([UP, STAY, STAY, STAY])[0])[0] == [6, 12]


@both
@pytest.mark.parametrize(
    ("cells", "documented", "published"),
    [
        ([[4, 13], [5, 13], [5, 12], [4, 12]], [-0.3, -1, -2, -3], [-0.3, -3, -3, -3]),
        ([[0, 0], [6, 11], [2, 7], [7, 3]], [-3, -0.6, -0.7, -0.6], [0, -0.6, -0.7, -0.6]),
        ([[7, 11], [2, 7], [7, 5], [7, 4]], [-1, -1, 0, -1], [-2, -1, 0, -1]),
    ],
)
def test_rewards(make, cells, documented, published):
    for variant, expected in (("documented", documented), ("published", published)):
        env, _ = placed(make, cells, variant=variant)
        assert env.step([STAY] * 4)[1] == expected


@both
def test_rewards_in_branching_rooms(make):
    # The widest room, at the bottom, spans 10. Doorway C belongs to it.
    env, _ = placed(make, [[4, 0], [9, 2], [3, 1], [5, 3]], layout=BRANCHING)
    assert env.step([STAY] * 4)[1] == [-0.2, -2, -2, -0.1]


@both
def test_any_agent_on_the_goal_ends_the_episode(make):
    env, _ = placed(make, [[3, 2], [0, 14], [1, 14], [2, 14]])
    assert env.step([STAY] * 4)[2:] == (False, False, {"is_success": False})
    assert env.step([UP, STAY, STAY, STAY])[2:] == (True, False, {"is_success": True})


@pytest.mark.parametrize("pair", [(0, 1), (0, 5), (3, 4)])
def test_two_agents_who_want_one_cell_each_win_half_the_time(pair):
    cells, actions = [[x, 0] for x in range(6)], [STAY] * 6
    for agent, x, action in zip(pair, (0, 2), (RIGHT, LEFT), strict=True):
        cells[agent], actions[agent] = [x, 5], action
    envs = gridrush.make_vec(ID, 40_000, n_agents=6, sensor_range=0)
    envs.reset(seed=0, options={"agents": cells})
    won = envs.step(np.tile(actions, (40_000, 1)))[0][:, pair, -2] == 1
    assert (won.sum(axis=1) == 1).all()
    assert won[:, 0].mean() == pytest.approx(0.5, abs=0.01)  # Four standard deviations.


def test_every_order_of_the_start_cells_is_as_likely():
    observations, _ = gridrush.make_vec(ID, 48_000, sensor_range=0).reset(seed=0)
    _, counts = np.unique(observations[..., -2:], axis=0, return_counts=True)
    assert counts == pytest.approx([2000] * 24, abs=180)  # Four standard deviations.


@pytest.mark.parametrize("variant", ["documented", "published"])
def test_every_sensor_range(variant):
    for reach in range(33):
        options = {"sensor_range": reach, "variant": variant}
        env, reference = gridrush.make(ID, **options), gridrush.reference.make(ID, **options)
        assert (env.sensor_range, env.n_agents) == (reach, 4)
        assert_same(env.reset(seed=reach), reference.reset(seed=reach))
        for _ in range(20):
            actions = env.expert_action()
            assert_same(env.step(actions), reference.step(actions))


@pytest.mark.parametrize(
    ("cells", "pattern"),
    [
        ([[0, 0]], "2 cells"),
        ([[0, 0], [4, 0]], "a cell of the map"),
        ([[0, 0], [2, 0]], "wall"),
        ([[0, 0], [0, 0]], "another agent"),
        ([[0, 0], [3, 1]], "goal"),
    ],
)
def test_bad_placements(cells, pattern):
    with pytest.raises(ValueError, match=pattern):
        placed(gridrush.make, cells, layout=TINY)


@pytest.mark.parametrize(
    "words",
    [
        [5, 0, 0, 1, 0],  # Outside the grid.
        [2, 0, 0, 1, 0],  # In a wall.
        [4, 2, 0, 1, 0],  # Walled off.
        [0, 1, 0, 1, 0],  # On one cell.
        [0, 0, 1, 0, 1],  # The door is open for the wrong agent.
        [1, 0, 0, 1, 3],  # A door that does not exist.
        [1, 0, 0, 1, 1 + 2**16],
        [1, 0, 3, 1, 0],  # Won, so past the first step, yet the door ignores its plate.
    ],
)
def test_an_impossible_state_is_refused(words):
    env = gridrush.make(ID, layout=["@a#.#", "@.A$#", "####."])
    env.reset(seed=0)
    head = env.get_state()[0, :-6].tolist()
    env.set_state(sealed([*head, 1, 0, 0, 1, 1, 0]))
    with pytest.raises(ValueError, match="impossible state"):
        env.set_state(sealed([*head, *words, 0]))


def test_drawings_show_who_is_where_and_which_doors_are_open():
    env, _ = placed(gridrush.make, [[1, 0], [0, 1]], layout=TINY, render_mode="ansi")
    assert env.render() == ". 0 # .\n1 . A $\n"
    env.step([STAY, STAY])
    assert env.render() == ". 0 # .\n1 . _ $\n"

    env, _ = placed(gridrush.make, [[1, 0], [0, 1]], layout=TINY, render_mode="rgb_array")
    closed = env.render()
    env.step([STAY, STAY])
    rows, columns = np.nonzero((env.render() != closed).any(axis=2))
    assert set(zip((columns - 8) // 40, (rows - 8) // 40, strict=True)) == {(2, 1)}
