"""Estimates and their intervals, against the exact model."""

import numpy as np
import pytest
from scipy import stats

import gridrush

ID = "TornadoCliffWalking-v0"
MODEL = gridrush.make(ID).transition_model()
GREEDY = MODEL.optimal_action_values().argmax(axis=1)


def coverage_of_three_seeds(repeats):
    envs, covered = gridrush.make_vec(ID, 1024, autoreset_mode="Disabled"), 0
    for first in range(0, 3 * repeats, 3):
        means = []
        for seed in range(first, first + 3):
            envs.reset(seed=seed)
            means.append(envs.collect("expert", 80, observations=False).rewards.sum() / 1024)
        covered += abs(np.mean(means) - MODEL.optimal_return()) < stats.t.ppf(0.975, 2) * stats.sem(
            means
        )
    return covered


def coverage_of_evaluate(repeats):
    table = 0.8 * np.eye(4)[GREEDY] + 0.2 * np.random.default_rng(0).dirichlet([1] * 4, len(GREEDY))
    exact = MODEL.evaluate(table)
    results = (gridrush.evaluate(ID, table, seed=seed) for seed in range(repeats))
    return sum(abs(result.mean_return - exact) < 1.96 * result.standard_error for result in results)


@pytest.mark.parametrize("coverage", [coverage_of_three_seeds, coverage_of_evaluate])
def test_a_95_percent_interval_covers_the_exact_value_that_often(coverage):
    assert 181 <= coverage(200) <= 198


@pytest.mark.parametrize("observation", ["tuple", "discrete"])
def test_a_table_draws_its_chances_and_never_an_impossible_action(observation):
    table = np.random.default_rng(1).dirichlet([0.5] * 4, MODEL.n_states)
    table[::2] = np.eye(4)[GREEDY[::2]] * 0.7 + np.eye(4)[3] * 0.3
    table[MODEL.terminal] = np.nan
    envs = gridrush.make_vec(ID, 40_000, observation=observation)
    for elf, tornado in ((0, 2), (0, 3), (8, 47), (40, 11)):
        envs.reset(seed=elf, options={"elf": elf, "tornado": tornado})
        shares = np.bincount(envs.collect(table, 1).actions[0], minlength=4) / 40_000
        assert shares == pytest.approx(table[elf * 48 + tornado], abs=0.01)
        assert not shares[table[elf * 48 + tornado] == 0].any()
    table[3] = [0.5, 0.6, 0, -0.1]
    with pytest.raises(ValueError, match=r"policy\[3\]"):
        envs.collect(table, 1)


def test_epsilon_on_one_action_per_state_is_the_mixed_table():
    result = gridrush.evaluate(ID, GREEDY, 100_000, epsilon=0.1)
    exact = MODEL.evaluate(0.9 * np.eye(4)[GREEDY] + 0.1 / 4)
    assert result.mean_return == pytest.approx(exact, abs=4 * result.standard_error)


def test_long_episodes_count_like_short_ones_and_endless_ones_are_an_error():
    result = gridrush.evaluate(ID, "random", 20_000)
    exact = MODEL.evaluate(np.full((MODEL.n_states, 4), 0.25))
    assert result.mean_return == pytest.approx(exact, abs=4 * result.standard_error)
    stuck = np.zeros(MODEL.n_states, int)
    with pytest.raises(ValueError, match=r"100,000 steps.*max_episode_steps"):
        gridrush.evaluate(ID, stuck, 8, tornado_step_size=0)
