"""`out=`, `observe(states)`, reset options per row, `info=False` and `call`."""

import itertools

import numpy as np
import pytest
from gymnasium import spaces

from gridrush.base import nests
from harness import CASES, assert_same, every_case, every_game, every_mode, leaves, over
from judge import Judge

with_arrays = over([c for c in CASES if not isinstance(c.single().observation_space, spaces.Text)])


def arrays_of(result):
    return [leaf for leaf in leaves(result) if isinstance(leaf, np.ndarray)]


@with_arrays
def test_step_writes_into_a_row_of_a_buffer(case):
    batch, judge = case.batch(4, max_episode_steps=3), Judge(case, 4, max_episode_steps=3)
    judge.reset(seed=0)
    buffer = nests.mapped(
        lambda array: np.full((9, *array.shape), 7, array.dtype), batch.reset(seed=0)[0]
    )
    for time, actions in enumerate(case.draw(8, 4)):
        row = nests.mapped(lambda array, time=time: array[time], buffer)
        result = batch.step(actions, out=row)
        assert result[0] is row
        assert_same(result, judge.step(actions))
    assert all((array[8] == 7).all() for array in leaves(buffer))


@with_arrays
def test_a_bad_out_is_refused_before_anything_changes(case):
    batch = case.batch(8)
    like, actions = batch.reset(seed=0)[0], case.draw(8)
    state = batch.get_state()

    def frozen(array):
        array.flags.writeable = False
        return array

    def over_the_actions(array):
        memory = np.zeros(array.nbytes + actions.nbytes, np.uint8)
        overlapping.append(memory[: actions.nbytes].view(actions.dtype).reshape(actions.shape))
        return memory[: array.nbytes].view(array.dtype).reshape(array.shape)

    for spoil, pattern in (
        (lambda array: array.astype(np.float16), "dtype"),
        (lambda array: array[1:], "shape"),
        (lambda array: array[None], "shape"),
        (lambda array: array[::-1], "contiguous"),
        (lambda array: array.tolist(), "NumPy array or a CPU tensor"),
        (frozen, "read-only"),
        (over_the_actions, "overlaps the actions"),
    ):
        overlapping = [actions]
        out = nests.mapped(lambda array, spoil=spoil: spoil(np.zeros_like(array)), like)
        with pytest.raises((ValueError, TypeError), match=pattern):
            batch.step(overlapping[-1], out=out)
        assert not any(np.any(leaf) for leaf in leaves(out))
    with pytest.raises((ValueError, TypeError), match="out"):
        batch.step(actions, out={})
    assert_same(batch.get_state(), state)


@every_case
def test_observe_takes_any_number_of_states(case):
    played, judge = case.batch(3, max_episode_steps=4), Judge(case, 3, max_episode_steps=4)
    played.reset(seed=0)
    judge.reset(seed=0)
    states, seen = [], []
    for actions in case.draw(50, 3):
        played.step(actions)
        states.append(played.get_state())
        seen.append(judge.step(actions)[0])
    if isinstance(seen[0], tuple) and isinstance(seen[0][0], str):
        expected = sum(seen, ())
    else:
        columns = zip(*(dict(nests.flattened(step)).items() for step in seen), strict=True)
        expected = nests.nested((c[0][0], np.concatenate([a for _, a in c])) for c in columns)
    states = np.concatenate(states)
    for env in (played, case.batch(1, num_threads=2), case.single()):
        assert_same(env.observe(states), expected)
    assert_same(played.get_state(), states[-3:])
    assert_same(played.observe(states.view(np.int32)), expected)
    assert all(len(array) == 0 for array in arrays_of(played.observe(states[:0])))
    states[140, 4] ^= 1
    with pytest.raises(ValueError, match=r"row 140 .*corrupt"):
        played.observe(states)


@over([case for case in CASES if case.placement])
def test_each_row_may_have_reset_options_of_its_own(case):
    batch, mask = case.batch(3), np.array([True, False, True])
    batch.reset(seed=0)
    kept = batch.get_state([1])
    placements = [case.placement, case.placement, case.other_placement or case.placement]
    per_row = {key: [placement[key] for placement in placements] for key in case.placement}
    batch.reset(seed=[1, 2, 3], options=per_row | {"reset_mask": mask})
    assert_same(batch.get_state([1]), kept)
    for row in (0, 2):
        single, reference = case.single(), case.reference()
        single.set_state(batch.get_state([row]))
        assert_same(single.observe(), reference.reset(seed=row + 1, options=placements[row])[0])
    state = batch.get_state()
    bad = [{key: values[:2] * 2 for key, values in per_row.items()}]
    if case.bad_placement and case.bad_placement.keys() == per_row.keys():
        bad.append({key: [*per_row[key][:2], item] for key, item in case.bad_placement.items()})
    for options in bad:
        with pytest.raises(ValueError, match="|".join(per_row)):
            batch.reset(seed=0, options=options)
    assert_same(batch.get_state(), state)


@every_game
@every_mode
def test_info_false_leaves_out_only_the_games_arrays(case, mode):
    bare, full = (
        case.batch(4, info=info, autoreset_mode=mode, max_episode_steps=2) for info in (False, True)
    )
    assert_same(bare.reset(seed=0), (full.reset(seed=0)[0], {}))
    for actions in case.draw(5, 4):
        *result, info = full.step(actions)
        kept = {key: {} if key == "final_info" else info[key] for key in info if "final" in key}
        assert_same(bare.step(actions), (*result, kept))


@every_case
@every_mode
def test_no_two_outputs_share_memory(case, mode):
    batch = case.batch(4, autoreset_mode=mode, max_episode_steps=1, episode_statistics=True)
    results = [batch.reset(seed=0), *map(batch.step, case.draw(2, 4))]
    results += [batch.reset(options={"reset_mask": np.arange(4) < 2})]
    results += [vars(batch.collect("random", 2, info=True))]
    arrays = arrays_of(results)
    assert all(array.flags.writeable for array in arrays)
    assert not any(itertools.starmap(np.may_share_memory, itertools.combinations(arrays, 2)))


@every_case
def test_reset_and_step_infos_have_the_same_keys(case):
    for env, action in ((case.single(), case.draw()), (case.batch(2), case.draw(2))):
        assert env.reset(seed=0)[1].keys() == env.step(action)[4].keys() >= {"is_success"}


@every_game
def test_call_answers_as_each_single_environment_would(case):
    batch = case.batch(3, render_mode="ansi")
    batch.reset(seed=[4, 5, 6])
    singles = [case.single(render_mode="ansi") for _ in range(3)]
    for seed, single in enumerate(singles, 4):
        single.reset(seed=seed)
    for name in ("render", "expert_action", "observe", "get_state", *["state"] * bool(case.agents)):
        assert_same(batch.call(name), tuple(getattr(single, name)() for single in singles))
    assert batch.call("np_random_seed") == (4, 5, 6)
    assert batch.call("max_episode_steps") == (singles[0].max_episode_steps,) * 3
    assert batch.call("get_wrapper_attr", "np_random_seed") == (4, 5, 6)
    assert batch.get_attr("unwrapped") == (batch,) * 3
    assert_same(np.array(batch.call("action_masks")), batch.action_masks())
    with pytest.raises(AttributeError, match="method of the batch"):
        batch.call("expert_actions")
    with pytest.raises(ValueError, match="own reset"):
        batch.call("reset")
    with pytest.raises(AttributeError, match="no_such"):
        batch.call("no_such")
