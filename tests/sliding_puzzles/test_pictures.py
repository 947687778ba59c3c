import pickle
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridrush
from gridrush import sliding_puzzles
from stats import assert_follows

SOLVED = {"state": [[1, 2], [3, -1]]}


def make(folder, **options):
    return sliding_puzzles.make(w=2, variation="image", image_folder=folder, **options)


@pytest.fixture
def folder(tmp_path):
    """Ten pictures of one grey each, among files that are none."""
    (tmp_path / "more" / ".thumbnails").mkdir(parents=True)
    for index in range(10):
        place = tmp_path / "more" if index % 2 else tmp_path
        Image.new("L", (9, 9), 10 + index).save(place / f"{index}.png")
    for name in ("._0.png", "notes.txt", "png", "more/.thumbnails/1.png"):
        (tmp_path / name).write_text("no picture")
    (tmp_path / "more" / "loop").symlink_to(tmp_path)
    (tmp_path / "the latest").symlink_to(tmp_path / "more")
    return tmp_path


def test_the_pool_is_the_sorted_pictures(folder):
    assert make(folder).images == [f"{i}.png" for i in range(0, 10, 2)] + [
        f"more/{i}.png" for i in range(1, 10, 2)
    ]
    assert make(str(folder), images=["more/3.png"]).reset(options=SOLVED)[0][0, 0, 0] == 13


def test_a_sampled_pool_follows_its_seed(folder):
    def pool(**seeds):
        return tuple(make(folder, image_pool_size=3, **seeds).images)

    assert (
        pool(image_pool_seed=0) == pool(seed=0) == pool(image_pool_seed=0, seed=1) != pool(seed=1)
    )
    assert len(set(pool(seed=0))) == 3
    assert len({pool() for _ in range(10)}) > 1


def test_each_reset_draws_a_picture_uniformly(folder):
    envs = gridrush.make_vec(
        "SlidingPuzzles-v0", 5000, w=2, variation="image", image_folder=folder, image_size=2
    )
    greys = envs.reset(seed=0, options=SOLVED)[0][:, 0, 0, 0]
    assert_follows(Counter(greys.tolist()), dict.fromkeys(range(10, 20), 1))


def test_a_folder_called_demo_is_never_taken_for_the_built_in_picture(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "more" / "loop").unlink()
    (folder / "more").rename("demo")
    assert make(Path("demo")).images == make("./demo").images != ["single"]
    assert make("single").images == ["single"]
    with pytest.raises(ValueError, match=r"'\./demo' for the folder or 'single' for the picture"):
        make("demo")


def test_bad_pools_are_refused_with_the_cause(folder, tmp_path_factory):
    for options, pattern in (
        ({"image_pool_size": 11}, "at most the folder's 10 pictures"),
        ({"images": ["absent.png"]}, "absent.png"),
        ({"images": "0.png"}, "list"),
        ({"images": ["0.png"] * 300, "image_size": 4096}, "limit is 8 GiB"),
    ):
        with pytest.raises(ValueError, match=pattern):
            make(folder, **options)
    with pytest.raises(ValueError, match="holds no pictures"):
        make(tmp_path_factory.mktemp("empty"))
    for content in (b"", b"no picture", (folder / "0.png").read_bytes()[:45]):
        (folder / "broken.png").write_bytes(content)
        with pytest.raises(ValueError, match=r"cannot read the picture .*broken\.png"):
            make(folder)


def test_a_pickle_carries_its_pool(folder):
    env = make(folder, image_pool_size=4)
    env.reset(seed=0)
    stored = pickle.dumps(env)
    shutil.rmtree(folder)
    twin = pickle.loads(stored)
    assert twin.images == env.images
    for _ in range(9):
        assert np.array_equal(twin.reset()[0], env.reset()[0])


def test_pictures_that_are_left_out_for_their_format_are_counted(folder):
    for name in ("a.jxl", "more/b.DNG"):
        (folder / name).touch()
    with pytest.warns(UserWarning, match=r"leaves out 2 of the pictures .* 'a\.jxl'"):
        assert len(make(folder).images) == 10
