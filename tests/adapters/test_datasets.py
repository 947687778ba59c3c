import datasets
import gymnasium
import pytest

from gridrush import sparc


def test_sparc_plays_a_hugging_face_dataset():
    puzzles = sparc.generate(12, seed=2)
    split = datasets.Dataset.from_list([puzzle.to_record() for puzzle in puzzles])
    for source in (split, split.with_format("numpy"), split.to_iterable_dataset()):
        env = gymnasium.make("gridrush:env-SPaRC-v0", puzzles=source)
        assert env.spec.kwargs["puzzles"] == tuple(puzzles)
        assert env.reset(seed=5)[1]["puzzle_id"] == puzzles[5].id
    with pytest.raises(ValueError, match="splits, choose one"):
        gymnasium.make("gridrush:env-SPaRC-v0", puzzles=datasets.DatasetDict(test=split))
