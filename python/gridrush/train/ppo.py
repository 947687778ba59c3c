"""Proximal policy optimisation (Schulman et al., 2017), with a separate actor and critic.

One compiled update plays `horizon` steps in every row, estimates each action's advantage, and takes
a gradient step on each minibatch. Its random numbers come from NumPy, because JAX's own take longer
to compile, and its shuffles longer to run, than the rest of a short training run.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gridrush import registry
from gridrush.adapters.jax import JaxEnv
from gridrush.train.networks import Weights
from gridrush.train.settings import Settings

ILLEGAL = -1e9


class Sample(NamedTuple):
    """One step of one row, or arrays of them. In a team, all but `legal` have an agent axis."""

    features: Any
    legal: Any
    action: Any
    log_chance: Any
    advantage: Any = None
    target: Any = None


def learn(
    env_id: str, options: dict[str, Any], settings: Settings, seed: int
) -> Iterator[tuple[int, Weights]]:
    """After each update, the steps played so far and the actor's weights."""
    env = JaxEnv(registry.make(env_id, **options))
    traits, network = env.game.native.traits, settings.network
    team = tuple(traits.action_shape)
    batch = settings.rows * settings.horizon
    updates = -(-settings.steps // batch)
    random = np.random.default_rng(seed)

    space, agents = env.observation_space, sum(team)
    actor = network.init(space, agents, traits.actions, 0.01, random)
    critic = network.init(space, agents, 1, 1, random)
    fixed = {name: actor.pop(name) for name in list(actor) if name.startswith("fixed")}
    weights = {"actor": actor, "critic": {name: critic[name] for name in actor}}

    def log_chances(weights: Any, features: Any, legal: Any) -> jax.Array:
        logits = network.apply(weights["actor"] | fixed, features, jnp)
        if traits.masked:
            logits = jnp.where(legal[..., None, :] if team else legal, logits, ILLEGAL)
        return jax.nn.log_softmax(logits)

    def value(weights: Any, features: Any) -> Any:
        return network.apply(weights["critic"] | fixed, features, jnp)[..., 0]

    def chosen(table: jax.Array, action: jax.Array) -> jax.Array:
        return (table * jax.nn.one_hot(action, traits.actions)).sum(axis=-1)

    def play(weights: Any, state: jax.Array, noise: jax.Array) -> tuple[jax.Array, Any]:
        """One step of every row. Adding Gumbel noise and taking the largest draws an action."""
        features = network.features(fixed, env.observe(state))
        legal = env.action_mask(state) if traits.masked else None
        logs = log_chances(weights, features, legal)
        action = jnp.argmax(logs + noise, axis=-1)
        state, _, reward, terminated, truncated, info = env.step(state, action)
        per_agent = (reward, terminated, terminated | truncated)
        reward, terminated, ended = (x.reshape(settings.rows, -1) if team else x for x in per_agent)
        following = network.features(fixed, info["final_obs"])
        sample = Sample(features, legal, action, chosen(logs, action))
        return state, (sample, reward * settings.reward_scale, following, terminated, ended)

    def estimate(weights: Any, sample: Sample, *outcome: Any) -> Sample:
        """Generalised advantage estimation. At a time limit, the last observation counts."""
        reward, following, terminated, ended = outcome
        values = value(weights, sample.features)
        errors = reward + settings.gamma * ~terminated * value(weights, following) - values
        decays = settings.gamma * settings.gae_lambda * ~ended

        def look_back(later: jax.Array, step: Any) -> tuple[jax.Array, jax.Array]:
            advantage = step[0] + step[1] * later
            return advantage, advantage

        _, advantages = jax.lax.scan(
            look_back, jnp.zeros_like(errors[0]), (errors, decays), reverse=True
        )
        normalised = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        return sample._replace(advantage=normalised, target=advantages + values)

    def loss(weights: Any, sample: Sample) -> jax.Array:
        logs = log_chances(weights, sample.features, sample.legal)
        ratio = jnp.exp(chosen(logs, sample.action) - sample.log_chance)
        clipped = ratio.clip(1 - settings.clip, 1 + settings.clip)
        gain = jnp.minimum(ratio * sample.advantage, clipped * sample.advantage)
        entropy = -(jnp.exp(logs) * logs).sum(axis=-1)
        error = value(weights, sample.features) - sample.target
        return jnp.mean(0.5 * error**2 - gain - settings.entropy * entropy)

    descents = settings.epochs * settings.minibatches
    rate = optax.linear_schedule(settings.learning_rate, 0, updates * descents)
    optimiser = optax.adam(rate, eps=1e-5)

    @jax.jit
    def update(carried: Any, noise: jax.Array, order: jax.Array) -> Any:
        weights, moments, state = carried
        state, played = jax.lax.scan(lambda s, n: play(weights, s, n), state, noise)
        samples = jax.tree.map(lambda x: x.reshape(batch, *x.shape[2:]), estimate(weights, *played))

        def descend(learnt: Any, picks: jax.Array) -> tuple[Any, None]:
            weights, moments = learnt
            gradient = jax.grad(loss)(weights, jax.tree.map(lambda x: x[picks], samples))
            change, moments = optimiser.update(gradient, moments)
            return (optax.apply_updates(weights, change), moments), None

        return *jax.lax.scan(descend, (weights, moments), order)[0], state

    @jax.jit
    def start(weights: Any, keys: jax.Array) -> Any:
        return weights, optimiser.init(weights), env.reset(keys)[0]

    carried = start(weights, random.integers(2**32, size=(settings.rows, 2), dtype=np.uint32))
    draws = settings.horizon, settings.rows, *team, traits.actions
    for done in range(1, updates + 1):
        noise = -np.log(random.standard_exponential(draws, np.float32) + 1e-30)
        order = [random.permutation(batch).astype(np.int32) for _ in range(settings.epochs)]
        previous = carried
        carried = update(carried, noise, np.concatenate(order).reshape(descents, -1))
        jax.block_until_ready(previous)  # One update runs while the next one's numbers are drawn.
        yield done * batch, carried[0]["actor"] | fixed
