"""Pools of maps: each episode is that of its map alone."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import gridrush
from games.pressureplate.cases import DICTIONARY, ID, POOL, TINY
from games.pressureplate.test_generator import run
from gridrush.pressureplate import generate, parallel_env, pool
from harness import assert_same, sealed

MAPS = generate(12, 3, seed=0)


def test_each_row_plays_the_map_that_it_is_given():
    envs = gridrush.make_vec(ID, 12, layouts=MAPS, autoreset_mode="Disabled", render_mode="ansi")
    order = np.arange(12)[::-1]
    observations, info = envs.reset(seed=list(range(12)), options={"layout_index": order})
    singles = [gridrush.make(ID, layout=MAPS[index], render_mode="ansi") for index in order]
    alone = [env.reset(seed=row)[0] for row, env in enumerate(singles)]
    playing = range(12)
    while playing:
        assert info["layout_index"].tolist() == order.tolist()
        actions, frames = envs.expert_actions(), envs.render()
        for row in playing:
            assert np.array_equal(observations[row], alone[row])
            assert tuple(actions[row]) == singles[row].expert_action()
            assert frames[row] == singles[row].render()
        observations, rewards, won, _, info = envs.step(actions)
        for row in playing:
            alone[row], expected, terminated, *_ = singles[row].step(actions[row])
            assert (rewards[row].tolist(), won[row]) == (np.float32(expected).tolist(), terminated)
        playing = np.flatnonzero(~won).tolist()


def test_every_reset_draws_each_map_alike():
    envs = gridrush.make_vec(ID, 16_000, layouts=POOL, max_episode_steps=1, sensor_range=0)
    first = envs.reset(seed=0)[1]["layout_index"]
    envs.step(np.zeros((16_000, 2), int))
    second = envs.step(np.zeros((16_000, 2), int))[4]["layout_index"]
    # Four standard deviations.
    assert np.bincount(4 * first + second) == pytest.approx([1000] * 16, abs=125)


def test_a_pool_of_one_plays_like_its_map():
    pooled, alone = gridrush.make(ID, layouts=MAPS[:1]), gridrush.make(ID, layout=MAPS[0])
    assert_same(pooled.reset(seed=5)[0], alone.reset(seed=5)[0])
    assert pooled.reset()[1] == {"layout_index": 0, "is_success": False}
    assert alone.reset()[1] == {"is_success": False}


def test_agents_are_placed_on_each_rows_own_map():
    envs = gridrush.make_vec(ID, 2, layouts=POOL)
    teams = [[[0, 0], [2, 0]], [[1, 3], [0, 1]]]
    envs.reset(options={"layout_index": [0, 2], "agents": teams})
    assert envs.state().tolist() == [[0, 0, 2, 0, 0], [1, 3, 0, 1, 0]]
    for options, pattern in (
        ({"agents": teams}, "agents needs layout_index"),
        ({"layout_index": [0, 1], "agents": teams[0]}, r"agents\[1\] in row 1 .*wall"),
        ({"layout_index": 0, "agents": teams}, r"agents\[0\] in row 1 .*of the map"),
        ({"layout_index": [0, -1]}, "layout_index in row 1 .*0 to 3"),
    ):
        with pytest.raises(ValueError, match=pattern):
            envs.reset(options=options)
    assert envs.state().tolist() == [[0, 0, 2, 0, 0], [1, 3, 0, 1, 0]]


@pytest.mark.parametrize("index", [1, 4, 2**32 - 1])
def test_a_snapshot_must_fit_the_map_that_it_names(index):
    env = gridrush.make(ID, layouts=POOL)
    env.reset(options={"layout_index": 0, "agents": [[0, 0], [2, 0]]})
    head = env.get_state()[0, :-2].tolist()
    env.set_state(sealed([*head, 0, 0]))
    with pytest.raises(ValueError, match="impossible state"):
        env.set_state(sealed([*head, index, 0]))


def test_spaces_and_frames_fit_the_largest_map():
    env = gridrush.make(ID, layouts=POOL, render_mode="rgb_array")
    assert env.observation_space[0].high[-2:].tolist() == [4, 3]
    env.reset(seed=0, options={"layout_index": 1})
    alone = gridrush.make(ID, layout=TINY, render_mode="rgb_array")
    alone.reset(seed=0)
    assert env.render().shape == (4 * 40 + 16, 5 * 40 + 16, 3)
    assert np.array_equal(env.render()[40:-40, 20:-20], alone.render())


def test_pettingzoo_tells_each_agent_the_map():
    pytest.importorskip("pettingzoo")
    team = parallel_env(layouts=MAPS)
    infos = team.reset(options={"layout_index": 7})[1]
    assert [info["layout_index"] for info in infos.values()] == [7, 7, 7]
    assert team.state() in team.state_space


def test_a_pool_may_hold_dictionaries():
    mixed = gridrush.make(ID, layouts=[DICTIONARY, TINY], width=4, height=2)
    assert mixed.config.layouts == ("\n".join(TINY),) * 2


@pytest.mark.parametrize(
    "text",
    [
        pool.file_text(MAPS),
        "\ufeff" + pool.file_text(MAPS).replace("\n", "\r\n"),
        "\n\n" + "\n \t\n\n".join(MAPS).replace("\n", " \n  "),
    ],
    ids=["clean", "windows", "spaced"],
)
def test_a_file_reads_like_its_list_and_is_not_needed_again(text, tmp_path):
    path = tmp_path / "maps.txt"
    path.write_bytes(text.encode())
    env = gridrush.make(ID, layouts=str(path))
    assert env.config == gridrush.make(ID, layouts=path).config
    path.unlink()
    assert env.config.layouts == tuple(MAPS)
    assert pickle.loads(pickle.dumps(env)).config == env.config
    assert gymnasium.make(EnvSpec.from_json(env.spec.to_json())).unwrapped.config == env.config


@pytest.mark.parametrize(
    ("data", "pattern"),
    [
        (b"@@aA$\n\n\n@@aA$\n..\n", r"maps.txt, line 4: layout row 1 has 2 cells"),
        ("@@aA$".encode("utf-16"), "maps.txt is not UTF-8"),
        (b"\n", "1 to 100,000 maps"),
        (b"@@aA$\n\n" * 30, "larger than the limit"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(data, pattern, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "MAX_FILE_BYTES", 200)
    (tmp_path / "maps.txt").write_bytes(data)
    with pytest.raises(ValueError, match=pattern):
        gridrush.make(ID, layouts=tmp_path / "maps.txt")


def test_a_pool_whose_tables_would_not_fit_is_refused():
    wide = ["@@aA$" + "." * 123] + ["#" * 128] * 127
    with pytest.raises(ValueError, match="more than 4 GiB"):
        gridrush.make(ID, layouts=[wide] * 400, sensor_range=32)


def test_the_commands_play_a_generated_file(tmp_path, capsys):
    path = tmp_path / "maps.txt"
    assert run("pressureplate", "generate", 20, "--agents", 7, "-o", path) == 0
    assert run("evaluate", ID, f"layouts={path}", "--policy", "expert", "--json") == 0
    assert '"success_rate": 1.0' in capsys.readouterr().out
