"""A one-node Ray cluster that talks to nothing but the loopback address."""

from __future__ import annotations

import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

# Ray reads the first when it is imported, so import this module before it.
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def local_cluster(cpus: int = 2) -> Iterator[None]:
    import ray

    if ray.util.get_node_ip_address() != "127.0.0.1":
        raise RuntimeError("Ray would listen on the network: import local_ray before it")
    with tempfile.TemporaryDirectory() as home:
        # Even with reporting off, Ray asks the clouds' metadata servers where it runs, unless a
        # file in the home folder says so.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        with mock.patch.dict(os.environ, HOME=home, PYTHONUSERBASE=site.getuserbase()):
            ray.init("local", num_cpus=cpus, include_dashboard=False, _node_ip_address="127.0.0.1")
        try:
            yield
        finally:
            ray.shutdown()
