import runpy
from pathlib import Path

import pytest

# Run before any test module, because TorchRL imports Ray and that fixes Ray's address.
LOCAL_RAY = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "local_ray.py"))


@pytest.fixture(scope="module")
def cluster():
    with LOCAL_RAY["local_cluster"]():
        yield
