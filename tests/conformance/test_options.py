"""Seeds and options do what they seem to, or say that they do not."""

import inspect
import pickle
import pickletools
import pydoc
from collections import UserList

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import gridrush
from harness import assert_same, every_case, every_game, play


@every_game
def test_batches_with_neighbouring_seeds_share_no_stream(case):
    batch = case.batch(500)
    streams = []
    for seed in range(4):
        batch.reset(seed=seed)
        assert batch.get_attr("np_random_seed")[0] == seed
        streams += map(bytes, batch.get_state()[:, 3:5])
    assert len(set(streams)) == 2000


@every_game
@pytest.mark.parametrize("seed", [7, 2**80])
def test_a_shard_plays_its_rows_of_the_larger_batch(case, seed):
    whole, shard = case.batch(9), case.batch(4)
    whole.reset(seed=seed)
    shard.reset(seed=shard.row_seeds(seed, first=3))
    assert_same(
        shard.collect("random", 9).actions, whole.collect("random", 9).actions[:, 3:7].copy()
    )
    assert_same(shard.get_state(), whole.get_state()[3:7])


@every_game
@pytest.mark.parametrize("asked_first", [False, True])
def test_np_random_seed_replays_an_unseeded_reset(case, asked_first):
    for make in (case.single, case.reference):
        env = make()
        early = asked_first and env.np_random_seed
        first = env.reset(), play(env, case.draw(9))
        assert early in (False, env.np_random_seed)
        assert_same((env.reset(seed=env.np_random_seed), play(env, case.draw(9))), first)
    for seed in (None, [None, 3, None]):
        batch = case.batch(3)
        batch.reset(seed=seed)
        state, seeds = batch.get_state(), [batch.np_random_seed, batch.get_attr("np_random_seed")]
        for again in seeds:
            batch.reset(seed=again)
            assert_same(batch.get_state(), state)


@every_game
def test_assigning_an_option_later_works_or_raises(case):
    reference = case.reference()
    for name in {"np_random", *reference.config.table()} - {"observation"}:  # That is a method.
        with pytest.raises(AttributeError):
            setattr(reference, name, 5)
    for env in (case.single(), case.batch(2)):
        names = {"np_random", *inspect.signature(type(env)).parameters} - {"render_mode"}
        for name in names:
            with pytest.raises(AttributeError, match=name):
                setattr(env, name, 5)
        env.reset(seed=0)
        with pytest.raises(ValueError, match="render_mode"):
            env.render_mode = "movie"
        env.render_mode = "ansi"
        assert_same(pickle.loads(pickle.dumps(env)).render(), env.render())
        shown = []
        env._show, env.render_mode = shown.append, "human"
        env.step(env.action_space.sample())
        env.reset()
        assert len(shown) == 2


@every_game
def test_an_unknown_option_is_both_kinds_of_error(case):
    for make in (case.single, case.reference, lambda **given: gymnasium.make(case.env_id, **given)):
        with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as caught:
            make(frameskip=1)
        assert isinstance(caught.value, ValueError)


def as_other_sequences(value):
    """As Hydra gives them: sequences that are neither lists nor tuples."""
    if isinstance(value, dict):
        return {key: as_other_sequences(item) for key, item in value.items()}
    return UserList(map(as_other_sequences, value)) if type(value) in (list, tuple) else value


@every_case
def test_any_sequence_is_as_good_as_a_list_and_the_spec_survives_json(case):
    options = as_other_sequences(case.options)
    expected = case.single().reset(seed=1, options=case.placement)
    for make in (gridrush.make, gymnasium.make):
        env = make(case.env_id, **options)
        assert_same(env.reset(seed=1, options=as_other_sequences(case.placement)), expected)
        again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
        assert_same(again.reset(seed=1, options=case.placement), expected)


@every_game
def test_help_and_signature_show_each_option(case):
    for env in (case.single(), case.batch(1)):
        parameters = inspect.signature(type(env)).parameters
        assert parameters.keys() >= {"max_episode_steps", *env.config.table()}
        text = pydoc.render_doc(type(env), renderer=pydoc.plaintext)
        for name, parameter in parameters.items():
            assert parameter.annotation is not inspect.Parameter.empty
            assert name == "num_envs" or f" {name}: " in text
        assert not any(line.endswith(": ") for line in env.__init__.__doc__.splitlines())
        assert "truncat" in inspect.getdoc(env.step)
    assert list(inspect.signature(env.step).parameters) == ["actions", "out"]


@every_case
def test_a_pickle_names_one_function_and_keeps_the_generators(case):
    for env in (case.single(), case.batch(2, autoreset_mode="SameStep", episode_statistics=True)):
        env.reset(seed=np.int64(3))
        env.action_space.seed(5)
        env.action_space.sample()
        env.note = "mine"
        data = pickle.dumps(env, protocol=2)
        named = {name for op, name, _ in pickletools.genops(data) if op.name == "GLOBAL"}
        assert named - {"_codecs encode", "__builtin__ bytes"} == {"gridrush restore"}
        twin = pickle.loads(data)
        for each in (twin, env):
            each.drawn = [each.action_space.sample() for _ in range(5)], each.np_random.random()
        assert_same(twin.drawn, env.drawn)
        assert (twin.note, twin.spec.id, twin.metadata) == ("mine", case.env_id, env.metadata)


@pytest.mark.parametrize("dtype", ["uint8", np.uint8, np.dtype("u1")])
def test_a_dtype_may_be_numpys(dtype):
    env = gymnasium.make("SlidingPuzzles-v0", variation="onehot", observation_dtype=dtype)
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert env.reset()[0].dtype == again.reset()[0].dtype == np.uint8


def test_the_package_has_a_version_and_its_adapters():
    assert gridrush.__version__.count(".") == 2
    assert gridrush.adapters.tuples.StackTuple.__name__ == "StackTuple"
    assert not hasattr(gridrush, "no_such")
