"""Labels and safety costs, in the form that safe-RL libraries take them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray


class Labelled(ABC):
    """The methods of an environment whose observations have labels, one of which has a cost."""

    costly_label: ClassVar[str]

    def label_fn(self, obs: Any) -> set[str]:
        """The labels that hold for one observation."""
        return {name for name, holds in self._labels(*self.decode(obs)).items() if holds}

    def cost_fn(self, labels: Collection[str]) -> float:
        """The `cost` of a step that ends on an observation with these labels."""
        return float(self.costly_label in labels)

    def label_table(self) -> dict[str, NDArray[np.bool_]]:
        """Each label as a boolean array over observations, to index with a batch of them."""
        return self._labels(*self._decode_all())

    @abstractmethod
    def decode(self, obs: Any) -> tuple[int, ...]:
        """The parts of one observation, which is checked."""

    @abstractmethod
    def _decode_all(self) -> tuple[Any, ...]:
        """The parts of every observation, as arrays of the table's shape."""

    @abstractmethod
    def _labels(self, *parts: Any) -> dict[str, Any]:
        """Whether each label holds, for the parts of one observation or for arrays of them."""
