"""What a batch must equal: Gymnasium's own `SyncVectorEnv` over single environments."""

import copy

import gymnasium
import numpy as np
from gymnasium.vector import SyncVectorEnv


class _Row(gymnasium.Wrapper):
    """Fits an environment into `SyncVectorEnv`, which has room for one reward per row."""

    def __init__(self, env, case):
        super().__init__(env)
        self.case = case
        self.reward = None
        if case.agents:
            one = env.observation_space[0]
            self.observation_space = gymnasium.vector.utils.batch_space(one, case.agents)
            self.action_space = gymnasium.spaces.MultiDiscrete([case.actions] * case.agents)

    def _shared(self, info):
        return {key: item for key, item in info.items() if key not in self.case.single_only_info}

    def _stacked(self, observation):
        return np.stack(observation) if self.case.agents else observation

    def reset(self, **kwargs):
        observation, info = self.env.reset(**kwargs)
        return self._stacked(observation), self._shared(info)

    def step(self, action):
        observation, self.reward, terminated, truncated, info = self.env.step(action)
        return self._stacked(observation), 0, terminated, truncated, self._shared(info)


class Judge:
    def __init__(self, case, rows, mode="NextStep", make=None, **options):
        make = make or case.reference
        self.case = case
        self.sync = SyncVectorEnv([lambda: _Row(make(**options), case)] * rows, autoreset_mode=mode)

    def reset(self, seed=None, options=None):
        if isinstance(seed, int):
            seed = self.case.batch(self.sync.num_envs).row_seeds(seed)
        return self.sync.reset(seed=seed, options=copy.copy(options))

    def step(self, actions):
        for row in self.sync.envs:
            row.reward = np.zeros(self.case.reward_shape())
        observations, _, terminations, truncations, info = self.sync.step(actions)
        rewards = np.array([row.reward for row in self.sync.envs], np.float32)
        return observations, rewards, terminations, truncations, info
