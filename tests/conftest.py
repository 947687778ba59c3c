import os
import signal

import pytest
from hypothesis import HealthCheck, settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
pytest.register_assert_rewrite("harness")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A run started in the background inherits an ignored Ctrl-C, which several tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _own_picture_cache(tmp_path_factory):
    """No test, nor a process that it starts, touches the user's cache."""
    os.environ["GRIDRUSH_CACHE"] = str(tmp_path_factory.mktemp("cache"))
