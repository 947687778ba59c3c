"""Every game as pure functions for `jit`, `scan` and `vmap`. The rules stay those of the core."""

from gridrush.base.extras import import_extra

import_extra("jax", "jax")

from gridrush.adapters.jax.env import JaxEnv, make  # noqa: E402

__all__ = ["JaxEnv", "make"]
