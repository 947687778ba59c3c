"""One training run, from its settings to its files."""

from __future__ import annotations

import csv
import dataclasses
import importlib
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridrush import registry
from gridrush.base.checks import plain
from gridrush.base.drawing.film import Film
from gridrush.base.extras import import_extra
from gridrush.base.files import whole_file
from gridrush.base.progress import progress
from gridrush.base.seeding import fold, scramble
from gridrush.evaluation import Evaluation, play_episodes
from gridrush.train.policy import TrainedPolicy, describe_network, describe_observations
from gridrush.train.settings import settings_for

POINTS = 12
POINT_EPISODES = 200
GIF_STEPS = 60


class Point(NamedTuple):
    """Of the learning curve."""

    steps: int
    seconds: float
    mean_return: float
    success_rate: float


class Run:
    """Checks everything on construction, so that a mistake costs no training and writes no file."""

    def __init__(
        self, env_id: str, options: dict[str, Any], seed: int, steps: int | None = None
    ) -> None:
        entry = registry.find(env_id)
        settings = settings_for(entry.name, options)
        self.settings = dataclasses.replace(settings, steps=steps or settings.steps)
        self.env_id, self.seed = env_id, seed
        seeded = entry.game_type().config_type.with_seed({**settings.options, **options}, seed)
        self._envs = registry.make_vec(env_id, 1, **seeded)
        self.options = seeded
        kept = (*settings.form, "max_episode_steps")
        given = {name: plain(value) for name, value in self.options.items() if name in kept}
        self.about = {
            "id": env_id,
            "options": given,
            "network": describe_network(settings.network),
            "temperature": settings.temperature,
            **describe_observations(self._envs, settings.form),
        }
        self.curve: list[Point] = []

    def train(self, folder: Path) -> TrainedPolicy:
        """Writes the policy and its curve, also when the run is interrupted."""
        for module in ("jax", "optax", "matplotlib"):
            import_extra(module, "train")
        learner = importlib.import_module(f"gridrush.train.{self.settings.learner}")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # Fails now if nothing can be written there.
        total, start = self.settings.steps, time.perf_counter()
        weights = None
        try:
            with progress(total, "Training", " steps") as bar:
                for steps, weights in learner.learn(
                    self.env_id, self.options, self.settings, self.seed
                ):
                    bar.update(min(steps, total) - bar.n)
                    if steps * POINTS >= total * (len(self.curve) + 1) or steps >= total:
                        result = self.evaluate(
                            TrainedPolicy(self.about, weights), POINT_EPISODES, 1
                        )
                        seconds = round(time.perf_counter() - start, 2)
                        self.curve.append(
                            Point(steps, seconds, result.mean_return, result.success_rate)
                        )
                        self.report(self.curve[-1], bar)
        finally:
            if weights is not None:
                policy = TrainedPolicy(self.about | {"seed": self.seed, "steps": steps}, weights)
                policy.save(folder / "policy.npz")
                (folder / "policy.gif").unlink(missing_ok=True)  # It shows the policy before.
                self._write_curve(folder)
        return policy

    @staticmethod
    def report(point: Point, bar: Any) -> None:
        line = "{:>11,} steps {:7.1f} s   return {:9.3f}   solved {:6.1%}".format(*point)
        bar.write(line, file=sys.stderr)

    def evaluate(self, policy: Any, episodes: int, purpose: int = 2) -> Evaluation:
        """Each purpose has episodes of its own, which training does not see."""
        seed = scramble(fold(self.seed)) >> 2 << 2 | purpose
        return play_episodes(self.env_id, policy, episodes, seed, 0, self.options)

    def film(self, policy: TrainedPolicy, path: Path) -> None:
        self._envs.reset(seed=self.seed)
        film = Film(self._envs, GIF_STEPS)
        while film.wants_more():
            film.add(self._envs.collect(policy, 1))
        with whole_file(path) as scratch:
            film.write(scratch)

    def _write_curve(self, folder: Path) -> None:
        from matplotlib.figure import Figure

        with whole_file(folder / "curve.csv") as scratch, scratch.open("w", newline="") as file:
            csv.writer(file).writerows([Point._fields, *self.curve])
        figure = Figure((5.5, 3.4))
        figure.subplots_adjust(0.14, 0.15, 0.96, 0.9)
        axes = figure.add_subplot(title=self.env_id, xlabel="steps", ylabel="mean return")
        steps, returns = (
            [getattr(p, name) for p in self.curve] for name in ("steps", "mean_return")
        )
        axes.plot(steps, returns, marker=".", label="trained policy")
        with suppress(ValueError):  # The expert does not take every size.
            level = self.evaluate("expert", 10 * POINT_EPISODES, 1).mean_return
            axes.axhline(level, color="black", linestyle="--", label=f"expert ({level:.4g})")
        axes.legend(loc="lower right")
        with whole_file(folder / "curve.png") as scratch:
            figure.savefig(scratch, format="png", dpi=100)
