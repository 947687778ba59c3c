"""`collect`, `evaluate` and episode statistics, against the reference."""

import copy
import dataclasses
import pickle

import gymnasium
import numpy as np
import pytest

import gridrush
from gridrush.base import nests
from harness import assert_same, every_case, every_game, every_mode, leaves
from judge import Judge


def at(nest, time):
    """One step of a trajectory's observations, as `step` gives them."""
    value = nests.mapped(lambda array: array[time], nest)
    return tuple(value) if getattr(value, "dtype", None) == np.dtype(object) else value


def started(case, rows, seed=1, **options):
    batch = case.batch(rows, **{"max_episode_steps": 7} | options)
    batch.reset(seed=seed)
    return batch


def fields(run):
    return vars(run) | {"info": run.info and run.info | {"episode": 0}}


@every_case
@every_mode
@pytest.mark.parametrize("policy", ["random", "expert"])
def test_collect_records_what_the_reference_does(case, mode, policy):
    batch, judge = started(case, 5, autoreset_mode=mode), Judge(case, 5, mode, max_episode_steps=7)
    run = batch.collect(policy, 7 if mode == "Disabled" else 25, epsilon=0.3, info=True)
    assert_same(at(run.observations, 0), judge.reset(seed=1)[0])
    ended = np.zeros(5, bool)
    for time, actions in enumerate(run.actions):
        if mode == "Disabled" and ended.any():
            break  # SyncVectorEnv refuses to go on.
        *expected, info = judge.step(actions)
        flags = run.terminations[time], run.truncations[time]
        assert_same([at(run.observations, time + 1), run.rewards[time], *flags], expected)
        assert_same(run.resets[time], ended & (mode == "NextStep"))
        ended = flags[0] | flags[1]
        finals, infos = (
            dict(nests.flattened(info.get("final_info", {}))),
            dict(nests.flattened(info)),
        )
        for name, values in nests.flattened(run.info):
            wanted = infos[name].copy()
            if finals:
                wanted[ended] = finals[name][ended]
            assert_same(values[time], wanted, name)
    assert run.info.keys() == {key for key in batch.reset()[1] if key[0] != "_"}


@every_game
@pytest.mark.parametrize("policy", ["random", "expert"])
def test_a_run_depends_on_neither_threads_nor_batch_size_nor_how_it_is_cut(case, policy):
    wide = started(case, 1500, num_threads=3).collect(policy, 40, 0.4, observations=False)
    assert wide.observations is wide.info is None
    replay = started(case, 1500, num_threads=1).rollout(wide.actions, observations=False)
    assert_same(tuple(replay[1:]), (wide.rewards, wide.terminations, wide.truncations))
    for rows in (1, 3, 70):
        batch = started(case, rows, num_threads=1)
        parts = [batch.collect(policy, steps, 0.4).actions for steps in (1, 0, 9)]
        batch = pickle.loads(pickle.dumps(batch))
        parts.append(copy.deepcopy(batch).collect(policy, 30, 0.4).actions)
        assert_same(np.concatenate(parts), wide.actions[:, :rows].copy())


@every_game
def test_the_seed_of_collect_starts_only_the_policys_streams(case):
    runs = [
        started(case, 20, seed).collect("random", 9, seed=own)
        for seed, own in ((1, 5), (1, 5), (1, 6))
    ]
    assert_same(fields(runs[0]), fields(runs[1]))
    assert_same(at(runs[0].observations, 0), at(runs[2].observations, 0))
    assert not np.array_equal(runs[0].actions, runs[2].actions)
    clones = case.batch(20)
    clones.set_state(started(case, 1).get_state())
    assert len(np.unique(clones.collect("random", 30).actions, axis=1)[0]) > 3


@every_case
@pytest.mark.parametrize("observations", [True, False])
def test_a_function_sees_what_is_recorded_and_equals_the_core(case, observations):
    batch, seen = started(case, 4), []

    def expert(shown, action_mask):
        assert_same(action_mask, batch.action_masks())
        seen.append(copy.deepcopy(shown))
        return batch.expert_actions()

    run = batch.collect(expert, 12, 0.3, observations=observations, info=True)
    native = started(case, 4).collect("expert", 12, 0.3, info=True)
    assert_same(seen, [at(native.observations, time) for time in range(12)])
    assert_same(fields(run), fields(native) | ({} if observations else {"observations": None}))


@every_game
def test_random_moves_are_uniform_among_the_legal_ones_and_epsilon_is_their_share(case):
    batch = started(case, 1)
    state, legal, best = batch.get_state(), batch.action_masks()[0], batch.expert_actions()[0]
    batch = case.batch(20_000)
    for policy, epsilon, share in (("random", 0, 1), ("expert", 0.25, 0.25), ("expert", 0, 0)):
        batch.set_state(state)
        actions = batch.collect(policy, 1, epsilon, seed=0, observations=False).actions[0]
        counts = np.bincount(actions.reshape(20_000, -1)[:, -1], minlength=case.actions) / 20_000
        expected = (
            share * legal / legal.sum() + (1 - share) * np.eye(case.actions)[np.ravel(best)[-1]]
        )
        assert counts == pytest.approx(expected, abs=0.012)
        assert not counts[expected == 0].any()


@every_case
def test_out_is_filled_again(case):
    batch, twin = (started(case, 3, episode_statistics=True) for _ in range(2))
    run = batch.collect("random", 9, info=True)
    twin.collect("random", 9)
    assert batch.collect("random", 9, info=True, out=run) is run
    assert_same(fields(run), fields(twin.collect("random", 9, info=True)))


@every_game
def test_a_refused_or_failed_collect_changes_nothing(case):
    batch, twin = (started(case, 3, episode_statistics=True) for _ in range(2))
    run = started(case, 3, episode_statistics=True).collect("random", 4)
    frozen = run.rewards.copy()
    frozen.flags.writeable = False
    calls = iter([case.draw(3), case.draw(3), case.draw(2)])
    for arguments, pattern in (
        ({"policy": "best"}, "policy must be"),
        ({"policy": np.ones((3, 3))}, "policy must be"),
        ({"policy": lambda _: next(calls), "epsilon": 0.5, "seed": 9}, "actions must have shape"),
        ({"policy": lambda _: 1 / 0}, "division"),
        ({"steps": -1}, "steps"),
        ({"steps": 10**10}, "limit is 8192 MiB"),
        ({"epsilon": 1.5}, "epsilon"),
        ({"epsilon": float("nan")}, "epsilon"),
        ({"seed": -1}, "seed"),
        ({"out": run.rewards}, "Trajectory"),
        ({"out": run, "steps": 5, "seed": 9}, "shape"),
        ({"out": run, "info": True}, "same observations, info"),
        ({"out": dataclasses.replace(run, rewards=frozen)}, "read-only"),
        ({"out": dataclasses.replace(run, resets=run.truncations)}, "overlaps"),
    ):
        with pytest.raises((ValueError, TypeError, ZeroDivisionError), match=pattern):
            batch.collect(**{"policy": "random", "steps": 4} | arguments)
    ours, theirs = (each.collect("random", 9) for each in (batch, twin))
    assert_same(
        (fields(ours), ours.info["episode"]["r"]), (fields(theirs), theirs.info["episode"]["r"])
    )
    with pytest.raises(gymnasium.error.ResetNeeded):
        case.batch(3).collect("random", 1)


@every_case
@every_mode
@pytest.mark.parametrize("rows", [1, 9])
def test_episode_statistics_are_the_sums_of_the_steps(case, mode, rows):
    batch = started(case, rows, autoreset_mode=mode, episode_statistics=True)
    returns, lengths = np.zeros((rows, *case.reward_shape())), np.zeros(rows, int)
    over, reports = np.zeros(rows, bool), 0
    for time, actions in enumerate(case.draw(45, rows)):
        if time % 5 == 0:  # A rollout reports nothing, but counts.
            info, (rewards, *flags) = None, (field[0] for field in batch.rollout(actions[None])[1:])
        elif time % 5 == 1:
            run = batch.collect("random", 1)
            info = nests.mapped(lambda array: array[0], run.info)
            rewards, flags = run.rewards[0], (run.terminations[0], run.truncations[0])
        else:
            _, rewards, *flags, info = batch.step(actions)
        returns += rewards
        lengths += ~over
        ended = (flags[0] | flags[1]) & ~over
        if info is not None and ended.any():
            assert_same(info["_episode"], ended)
            assert_same(info["episode"]["r"], (returns.T * ended).T + 0.0)
            assert_same(info["episode"]["l"], lengths * ended)
            assert np.array_equal(info["episode"]["t"] > 0, ended)
            reports += 1
        elif time % 5 > 1:
            assert "episode" not in info
        restarted = {"NextStep": over, "SameStep": ended, "Disabled": ended & False}[mode]
        if time % 11 == 10:
            restarted = restarted | (mask := np.arange(rows) % 2 == 0)
            batch.reset(options={"reset_mask": mask})
            batch = pickle.loads(pickle.dumps(batch))
        returns[restarted], lengths[restarted] = 0, 0
        over = (over | ended) & ~restarted
    assert reports > 0


@every_game
def test_episode_statistics_have_the_form_of_gymnasiums_wrapper(case):
    options = {"team_reward": True} if case.agents else {}
    ours = started(case, 6, episode_statistics=True, **options)
    theirs = gymnasium.wrappers.vector.RecordEpisodeStatistics(started(case, 6, **options))
    theirs.reset(seed=1)
    for actions in case.draw(20, 6):
        infos = [each.step(actions)[4] for each in (ours, theirs)]
        for info in infos:
            info.get("episode", {"t": np.zeros(1)})["t"][:] = 0
        assert_same(*infos)


@every_case
def test_evaluate_plays_the_first_episode_of_each_row(case):
    options = case.options | {"max_episode_steps": 12}
    result = gridrush.evaluate(
        case.env_id, "expert", 23, seed=4, epsilon=0.3, num_envs=5, **options
    )
    batch = case.batch(23, max_episode_steps=12)
    batch.reset(seed=4)
    actions = batch.collect("expert", 12, 0.3).actions
    reference = case.reference(max_episode_steps=12)
    for episode, seed in enumerate(batch.row_seeds(4)):
        reference.reset(seed=seed)
        steps = []
        while not steps or not any(steps[-1][2:4]):
            steps.append(reference.step(actions[len(steps), episode]))
        assert result.returns[episode] == pytest.approx(
            sum(leaves([step[1] for step in steps])), abs=1e-4
        )
        assert result.lengths[episode] == len(steps)
        assert result.successes[episode] == steps[-1][4]["is_success"]
        if "cost" in steps[0][4]:
            assert result.costs[episode] == sum(step[4]["cost"] for step in steps)
    assert (result.costs is None) == ("cost" not in steps[0][4])
    assert result.mean_return == result.returns.mean()
    assert result.standard_error == pytest.approx(result.returns.std(ddof=1) / 23**0.5)
    assert result.success_rate == result.successes.mean()
