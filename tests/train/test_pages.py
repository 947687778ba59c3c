import pytest

from manual import JAX, run_page


@pytest.mark.parametrize("name", ["jax.md", "training.md", "tutorial.md"])
def test_the_code_blocks_run(name, tmp_path, monkeypatch):
    run_page(JAX.with_name(name), tmp_path, monkeypatch, given="the extra train")
