import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import gridrush
from games.pressureplate.cases import TINY
from gridrush import pressureplate
from gridrush.pressureplate import env, parallel_env
from harness import assert_same

zoo = pytest.importorskip("pettingzoo.test", reason="PettingZoo does not support Python 3.15")


@pytest.mark.filterwarnings("ignore")  # They send unknown options, and offer advice on style.
@pytest.mark.parametrize(
    "options", [{}, {"n_agents": 6, "max_episode_steps": 20}, {"layout": TINY}], ids=str
)
def test_pettingzoo_accepts_both_interfaces(options):
    zoo.parallel_api_test(parallel_env(**options), num_cycles=200)
    zoo.api_test(env(**options), num_cycles=200)
    zoo.parallel_seed_test(lambda: parallel_env(**options))
    zoo.seed_test(lambda: env(**options))
    zoo.state_test(env(**options), parallel_env(**options))


def test_an_episode_equals_the_gymnasium_one():
    team, plain = parallel_env(5), gridrush.make("pressureplate-linear-5p-v0")
    assert_same(tuple(team.reset(seed=3)[0].values()), plain.reset(seed=3)[0])
    team = pickle.loads(pickle.dumps(team))
    while team.agents:
        actions = plain.expert_action()
        results = team.step(dict(reversed(list(zip(team.agents, actions, strict=True)))))
        observations, rewards, *shared = plain.step(actions)
        expected = [list(observations), rewards, *([value] * 5 for value in shared)]
        assert_same([list(result.values()) for result in results], expected)
    assert team.state()[-4:].tolist() == [1, 1, 1, 1]
    with pytest.raises(ResetNeeded):
        team.step({})


def test_a_missing_action_is_refused():
    team = parallel_env(layout=TINY)
    team.reset(options={"agents": [[1, 0], [0, 1]]})
    with pytest.raises(ValueError, match="agent_0, agent_1"):
        team.step({"agent_0": 2})
    assert team.state().tolist() == [1, 0, 0, 1, 0]


@pytest.mark.parametrize("action", [7, -1, None, 1.5, [1, 2]])
def test_a_bad_action_is_refused_on_its_own_turn(action):
    turns = env(layout=TINY)
    turns.reset(options={"agents": [[1, 0], [0, 1]]})
    with pytest.raises(ValueError, match="action must be an integer from 0 to 4"):
        turns.step(action)
    assert turns.agent_selection == "agent_0"
    turns.step(np.array(2))
    turns.step(4)
    assert turns.state().tolist()[:4] == [0, 0, 0, 1]


def steps_until_the_end(team):
    steps = 0
    while team.agents:
        team.step(dict.fromkeys(team.agents, 4))
        steps += 1
    return steps


def test_max_cycles_is_the_time_limit():
    zoo.max_cycles_test(pressureplate)
    team = parallel_env(max_cycles=7)
    team.reset()
    assert steps_until_the_end(team) == team.max_cycles == 7
    team.reset()
    team.step(dict.fromkeys(team.agents, 4))
    team.max_cycles = 3
    assert steps_until_the_end(team) == 2
    for options in ({"max_cycles": 0}, {"max_cycles": 5, "max_episode_steps": 6}):
        with pytest.raises(ValueError, match="max_cycles"):
            env(**options)


def test_a_team_reward_goes_to_every_agent():
    team = parallel_env(layout=TINY, team_reward=True)
    team.reset(options={"agents": [[0, 0], [0, 1]]})
    assert team.step(dict.fromkeys(team.agents, 4))[1] == {"agent_0": -1.5, "agent_1": -1.5}


def test_assigning_an_option_later_works_or_raises():
    team = pressureplate.parallel_env()
    team.reset(seed=0)
    with pytest.raises(AttributeError, match="fixed"):
        team.max_episode_steps = 1
    team.render_mode = "ansi"
    assert "$" in team.render()
