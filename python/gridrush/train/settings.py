"""How each game is trained."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gridrush.train.board_graph import BoardGraph
from gridrush.train.networks import Mlp, PictureMlp


@dataclass(frozen=True)
class Settings:
    options: Mapping[str, Any] = field(default_factory=dict)
    """Defaults for the game's options."""
    form: tuple[str, ...] = ()
    """The options that give an observation its meaning. A policy plays only where they agree."""
    learner: str = "ppo"
    """The module whose `learn` is used."""
    network: Any = Mlp()  # noqa: RUF009
    steps: int = 1_000_000
    rows: int = 512
    horizon: int = 16
    """Steps of each row between two updates."""
    minibatches: int = 8
    epochs: int = 1
    learning_rate: float = 6e-3
    """At the start. It falls to zero in a straight line."""
    gamma: float = 0.95
    gae_lambda: float = 0.8
    clip: float = 0.2
    entropy: float = 0.01
    reward_scale: float = 1.0
    temperature: float = 0.0
    """At 0 the finished policy takes its likeliest action, and at 1 it draws as in training."""
    episodes: int = 10_000
    """Of the final evaluation."""


_SLIDING = Settings(
    options={"variation": "onehot", "max_episode_steps": 100},
    form=("w", "h", "variation"),
    steps=1_800_000,
    learning_rate=1.2e-2,
    gamma=0.97,
    entropy=0.03,
    reward_scale=0.3,
    temperature=1,
    episodes=2000,
)

# By game: the first entry whose condition the user's options meet.
SETTINGS: dict[str, list[tuple[Mapping[str, Any], Settings]]] = {
    "Island": [
        ({}, Settings(steps=150_000, rows=128, reward_scale=0.05, entropy=0.03, episodes=1000))
    ],
    "Tornado": [
        (
            {},
            Settings(
                options={"observation": "multidiscrete", "max_episode_steps": 200},
                form=("shape", "observation"),
                steps=6_000_000,
                learning_rate=1e-2,
                gamma=0.98,
                gae_lambda=0.5,
                entropy=0.1,
                reward_scale=0.1,
                episodes=50_000,
            ),
        )
    ],
    "Sliding": [
        (
            {"variation": "image"},
            replace(
                _SLIDING,
                form=(*_SLIDING.form, "image_size", "channels_first", "observation_dtype"),
                network=PictureMlp((128, 128), stride=7),
                steps=1_500_000,
                rows=128,
                epochs=2,
                learning_rate=1.2e-3,
            ),
        ),
        ({}, _SLIDING),
    ],
    "PressurePlate": [
        (
            {},
            Settings(
                options={"max_episode_steps": 200, "observation_dtype": "uint8"},
                form=("n_agents", "sensor_range", "variant"),
                # Few rows and a long horizon: rows reach the time limit together, so a short
                # horizon shows an update only one part of an episode, and 6 agents often get stuck.
                rows=16,
                horizon=128,
                learning_rate=5e-3,
                gamma=0.97,
                gae_lambda=0.9,
                entropy=0.03,
                reward_scale=0.03,
                temperature=1,
                episodes=1000,
            ),
        )
    ],
    "Sparc": [
        (
            {},
            Settings(
                options={"observation": "tensor"},
                form=("observation",),
                learner="imitation",
                network=BoardGraph(),
                steps=16_000_000,
                learning_rate=6e-3,
                episodes=500,
            ),
        )
    ],
}


def settings_for(game: str, options: Mapping[str, Any]) -> Settings:
    for condition, settings in SETTINGS.get(game, []):
        if all(options.get(name) == value for name, value in condition.items()):
            return settings
    return Settings()
