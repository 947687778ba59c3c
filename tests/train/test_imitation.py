"""SPaRC's lessons, its network and its learner."""

import dataclasses
import itertools

import numpy as np
import pytest

import gridrush
from games.sparc.boards import disguised
from gridrush import sparc
from gridrush.train import lessons
from gridrush.train.board_graph import ILLEGAL, BoardGraph, graph_of
from gridrush.train.run import Run
from gridrush.train.settings import SETTINGS, settings_for

ID = "env-SPaRC-v0"
TINY = BoardGraph(width=16, hidden=32, layers=2)


def started(puzzles):
    envs = gridrush.make_vec(ID, len(puzzles), puzzles=puzzles, observation="tensor")
    return envs, envs.reset()[0]


def test_a_disguised_board_is_what_the_environment_shows_of_that_puzzle():
    puzzles = sparc.generate(6, seed=0, width=3, height=4, rules=["polys", "stars", "dots"])
    random, seen = np.random.default_rng(0), set()
    ways = list(itertools.product(range(4), (False, True), (False, True)))
    copies = [sparc.load([disguised(puzzle, *way) for way in ways]) for puzzle in puzzles]
    shown = [{started([copy])[1][0].tobytes(): copy for copy in each} for each in copies]
    for _ in range(60):
        planes, orders = lessons.disguised(*lessons.solved_planes(puzzles), random)
        for board, order, known in zip(planes, orders, shown, strict=True):
            steps = np.argwhere(order)[order[order > 0].argsort()]
            assert sparc.check(known[board.tobytes()], steps[:, ::-1].tolist()).solved
            seen.add(board.tobytes())
    assert len(seen) > 0.9 * 16 * len(puzzles)


def test_a_lesson_wants_one_legal_action_at_each_fork():
    _, lesson = next(lessons.lessons(1, [], np.random.default_rng(0)))
    forks = lesson.legal.any(1)
    assert forks.sum() > lessons.BOARDS
    assert (lesson.legal[forks].sum(1) > 1).all()
    assert np.array_equal(np.count_nonzero(lesson.wanted * lesson.legal, axis=1), forks)


def test_no_lesson_shows_a_puzzle_that_is_held_out():
    def first_board(held_out):
        return next(lessons.lessons(1, held_out, np.random.default_rng(0)))[1].graph.features

    pool = sparc.generate(lessons.BOARDS, int(np.random.default_rng(0).integers(2**63)))
    assert np.array_equal(first_board([]), first_board(sparc.generate(3, 1, 7, 7)))
    assert not np.array_equal(first_board([]), first_board(pool))


def test_scores_follow_the_mask_and_ignore_padding_and_other_rows():
    puzzles = sparc.generate(30, seed=1)
    envs, planes = started(puzzles)
    weights = TINY.init(graph_of(planes)[0].features.shape[1], np.random.default_rng(0))
    scores = TINY.apply(weights, TINY.features(weights, planes))
    assert np.array_equal(scores > ILLEGAL / 2, envs.action_masks())
    for puzzle, together in zip(puzzles, scores, strict=True):
        alone = TINY.features(weights, started([puzzle])[1][0])
        assert TINY.apply(weights, alone) == pytest.approx(together, abs=2e-3)


def test_a_short_run_learns_and_its_policy_plays_any_size(tmp_path, monkeypatch):
    easy = sparc.generate(300, seed=2, width=2, height=2, rules=["dots"])
    quick = dataclasses.replace(settings_for("Sparc", {}), network=TINY, learning_rate=0.03)
    monkeypatch.setitem(SETTINGS, "Sparc", [({}, quick)])
    Run(ID, {"puzzles": easy}, seed=0, steps=400_000).train(tmp_path)
    policy = gridrush.load_policy(tmp_path)
    blind = gridrush.evaluate(ID, "random", 300, puzzles=easy).success_rate
    assert gridrush.evaluate(ID, policy, 300, puzzles=easy).success_rate > 2 * blind
    assert gridrush.evaluate(ID, policy, 2, puzzles=sparc.generate(2, 0, 7, 7)).lengths.all()
    with pytest.raises(ValueError, match="takes observations of shape"):
        policy(np.zeros((1, 37, 5, 5)))
    with pytest.raises(ValueError, match='observation must be "tensor"'):
        Run(ID, {"observation": "text"}, 0).train(tmp_path)
