import re

import pytest

from manual import BLOCK, JAX, PAGES, TRAINERS, run_page, runnable_blocks


def over(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@over([page for page in PAGES if page not in (JAX, TRAINERS) and runnable_blocks(page)])
def test_the_code_blocks_run(page, tmp_path, monkeypatch):
    if any("parallel_env(" in code for _, code in runnable_blocks(page)):
        pytest.importorskip("pettingzoo", reason="PettingZoo does not support Python 3.15")
    run_page(page, tmp_path, monkeypatch)


@over(PAGES)
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
