from collections import Counter

import numpy as np
import pytest

import gridrush
from outside_data import recorded
from stats import assert_alike, assert_follows

ID = "TornadoCliffWalking-v0"


@pytest.fixture(params=[0, 1])
def recording(request):
    record = recorded("tornado_dynamics")[request.param]
    return record, {key: record[key] for key in ("shape", "tornado_step_size")}


def sample_step(rows, elf, tornado, action=0, **options):
    envs = gridrush.make_vec(ID, rows, **options)
    envs.reset(seed=rows * tornado, options={"elf": elf, "tornado": tornado})
    (elves, tornadoes), rewards, terminations, _, _ = envs.step(np.full(rows, action))
    return elves.tolist(), tornadoes.tolist(), rewards.tolist(), terminations.tolist()


@pytest.mark.parametrize("make", [gridrush.make, gridrush.reference.make])
def test_recorded_moves(recording, make):
    record, options = recording
    env = make(ID, **options)
    for elf, action, following, reward, terminated in record["moves"]:
        env.reset(options={"elf": elf, "tornado": 1 if elf == 0 else 0})
        observation, *outcome, _ = env.step(action)
        assert (observation[0], *outcome) == (following, reward, terminated, False)
    for square in record["cliff"]:
        with pytest.raises(ValueError, match=f"elf .* not on the cliff, not {square}"):
            env.reset(options={"elf": square})


def test_the_tornado_walks_as_recorded(recording):
    record, options = recording
    for square, counts in record["tornado_next_counts"].items():
        tornadoes = sample_step(20_000, 0, int(square), **options)[1]
        assert_alike(Counter(map(str, tornadoes)), counts)


def test_the_elf_is_blown_as_recorded(recording):
    record, options = recording
    elves, _, rewards, terminations = sample_step(100_000, 3, 3, **options)
    expected = {tuple(outcome): count for *outcome, count in record["blown_counts"]}
    assert_alike(Counter(zip(elves, rewards, terminations, strict=True)), expected)


def test_clamping_makes_the_corner_likelier_and_the_cliff_is_drawn_again():
    assert_follows(Counter(sample_step(50_000, 5, 0)[1]), {0: 4, 1: 2, 8: 2, 9: 1})
    assert_follows(Counter(sample_step(50_000, 5, 8)[1]), {0: 2, 1: 1, 8: 2, 9: 1, 16: 2})


def test_the_tornado_starts_anywhere_but_on_the_cliff():
    (elves, tornadoes), _ = gridrush.make_vec(ID, 100_000).reset(seed=0)
    cliff = {*range(17, 22), *range(25, 30)}
    assert not elves.any()
    assert_follows(Counter(tornadoes.tolist()), dict.fromkeys(set(range(48)) - cliff, 1))


def test_the_largest_grid_reaches_its_last_square():
    elves, tornadoes, _, terminations = sample_step(
        1000, 65_534, 65_535, action=1, shape=(256, 256), tornado_step_size=8
    )
    assert set(elves) == {65_535}
    assert all(terminations)
    assert (min(tornadoes), max(tornadoes)) == (65_535 - 8 * 257, 65_535)


def test_ansi():
    env = gridrush.make(ID, shape=(4, 5), render_mode="ansi")
    env.reset(options={"elf": 1, "tornado": 13})
    assert env.render() == "SE...\n.CC..\n.CCT.\n....G\n"


def test_the_optimal_return():
    assert gridrush.make(ID).transition_model().optimal_return() == pytest.approx(-14.056, abs=5e-4)


@pytest.mark.parametrize(("shape", "pace"), [((6, 8), 1), ((3, 4), 0), ((5, 7), 8), ((9, 10), 1)])
def test_the_expert_is_optimal(shape, pace):
    env = gridrush.make(ID, shape=shape, tornado_step_size=pace)
    model = env.transition_model()
    policy = np.zeros(model.n_states, int)
    for state in np.flatnonzero(~model.terminal).tolist():
        elf, tornado = divmod(state, env.config.squares)
        env.reset(options={"elf": elf, "tornado": tornado})
        policy[state] = env.expert_action()
    assert model.evaluate(policy) == pytest.approx(model.optimal_return(), abs=1e-5)


@pytest.mark.parametrize(("elf", "tornado", "action"), [(9, 10, 2), (46, 7, 1), (8, 8, 3)])
def test_sampled_steps_agree_with_the_model(elf, tornado, action):
    model = gridrush.make(ID).transition_model()
    row = (elf * 48 + tornado) * 4 + action
    entries = slice(*model.offsets[row : row + 2])
    outcomes = zip(model.next_states[entries], model.rewards[entries], strict=True)
    elves, tornadoes, rewards, terminations = sample_step(100_000, elf, tornado, action)
    states = np.array(elves) * 48 + tornadoes
    weights = dict(zip(outcomes, model.probabilities[entries], strict=True))
    assert_follows(Counter(zip(states.tolist(), rewards, strict=True)), weights)
    assert model.terminal[states].tolist() == terminations


def test_evaluate_agrees_with_a_sampled_random_policy():
    envs = gridrush.make_vec(ID, 4000, shape=(3, 4), autoreset_mode="Disabled")
    envs.reset(seed=0)
    rollout = envs.rollout(np.random.default_rng(0).integers(4, size=(2500, 4000), dtype="u1"))
    assert rollout.terminations[-1].all()
    returns = rollout.rewards.sum(axis=0, dtype=float)
    exact = envs.transition_model().evaluate(np.full((144, 4), 0.25))
    assert abs(returns.mean() - exact) < 4 * returns.std() / 4000**0.5


def test_what_is_too_large_is_refused():
    env = gridrush.make(ID, shape=(32, 33), tornado_step_size=2)
    env.reset(seed=0)
    with pytest.raises(ValueError, match="up to 1024 squares, not 1056"):
        env.expert_action()
    with pytest.raises(ValueError, match="limit is 50000000"):
        env.transition_model()
    with pytest.raises(ValueError, match="dense matrix"):
        gridrush.make(ID, shape=(10, 10)).get_transition_matrix()
