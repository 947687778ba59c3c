"""SPaRC's learner: it imitates the solver's shortest solutions of generated puzzles."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gridrush import registry
from gridrush.base.checks import refuse
from gridrush.train.board_graph import ILLEGAL
from gridrush.train.lessons import BOARDS, Lesson, lessons
from gridrush.train.networks import Weights
from gridrush.train.settings import Settings

WARM_UP = 30
WEIGHT_DECAY = 0.03
COOLING_SHARE = 0.7


def learn(
    env_id: str, options: dict[str, Any], settings: Settings, seed: int
) -> Iterator[tuple[int, Weights]]:
    """After each update, the moves imitated so far and the weights.

    The environment's own puzzles are held out, so that a score on them is fair.
    """
    config = registry.make(env_id, **options).config
    if config.observation != "tensor":
        refuse("observation", config.observation, '"tensor" for training')
    random = np.random.default_rng(seed)
    course = lessons(settings.steps, config.puzzles, random)
    first = next(course)
    network, rate = settings.network, settings.learning_rate
    weights = network.init(first[1].graph.features.shape[1], random)
    optimiser = optax.contrib.muon(rate, weight_decay=WEIGHT_DECAY, adam_learning_rate=0.3 * rate)

    def loss(weights: Weights, lesson: Lesson) -> Any:
        def by_board(nodes: Any) -> Any:
            boards = lesson.graph.boards
            return jax.ops.segment_sum(nodes, boards, BOARDS + 1, indices_are_sorted=True)

        scores = network.outputs(weights, lesson.graph, jnp, by_board)[lesson.choices]
        log_chances = jax.nn.log_softmax(jnp.where(lesson.legal, scores, ILLEGAL))
        return -(log_chances * lesson.wanted).sum() / lesson.wanted.sum()

    @jax.jit
    def update(weights: Weights, state: Any, lesson: Lesson, pace: float) -> tuple[Weights, Any]:
        changes, state = optimiser.update(jax.grad(loss)(weights, lesson), state, weights)
        return jax.tree.map(lambda old, change: old + pace * change, weights, changes), state

    state, steps = optimiser.init(weights), 0
    for number, (moves, lesson) in enumerate(itertools.chain([first], course), start=1):
        pace = min(number / WARM_UP, 1.0, (1 - steps / settings.steps) / COOLING_SHARE)
        weights, state = update(weights, state, lesson, pace)
        steps += moves
        yield steps, weights
        if steps >= settings.steps:
            return
