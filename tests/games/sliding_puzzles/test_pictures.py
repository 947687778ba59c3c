import pickle
import shutil
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from PIL import Image

import gridrush
from gridrush import sliding_puzzles
from stats import assert_follows

SOLVED = {"state": [[1, 2], [3, -1]]}
TEST_NAMES = ["1.png", "20.png", "21.png"]  # Of 0.png to 39.png.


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


def test_the_split_is_a_fixed_tenth(tmp_path):
    def split(name, **options):
        return make(tmp_path, image_split=name, image_size=2, **options).images

    Image.new("L", (2, 2)).save(tmp_path / "0.png")
    with pytest.raises(ValueError, match="'test' holds none of the 1 pictures"):
        split("test")
    for number in range(1, 40):
        shutil.copy(tmp_path / "0.png", tmp_path / f"{number}.png")
    assert split("test") == TEST_NAMES
    for number in range(40, 600):
        shutil.copy(tmp_path / "0.png", tmp_path / f"{number}.png")
    train, test = split("train"), split("test")
    assert sorted(train + test) == make(tmp_path, image_size=2).images
    assert set(TEST_NAMES) < set(test)
    assert_follows({"train": len(train), "test": len(test)}, {"train": 9, "test": 1})
    assert set(split("test", image_pool_size=20, seed=0)) < set(test)
    with pytest.raises(ValueError, match=f"at most the test split's {len(test)} pictures"):
        split("test", image_pool_size=100)


def test_a_reset_can_choose_each_rows_picture(folder):
    envs = gridrush.make_vec("SlidingPuzzles-v0", 3, w=2, variation="image", image_folder=folder)
    observations, info = envs.reset(options={"picture": [9, 0, 1], **SOLVED})
    assert info["picture"].tolist() == [9, 0, 1]
    assert observations[:, 0, 0, 0].tolist() == [19, 10, 12]
    assert envs.get_attr("current_image_name") == ("more/9.png", "0.png", "2.png")
    chosen, drawn = envs.reset(seed=0, options={"picture": 4})[1], envs.reset(seed=0)[1]
    assert chosen["picture"].tolist() == [4] * 3 != drawn["picture"].tolist()
    assert np.array_equal(chosen["state"], drawn["state"])
    with pytest.raises(ValueError, match="picture in row 2 must be an integer from 0 to 9, not 10"):
        envs.reset(options={"picture": [0, 0, 10]})
    with pytest.raises(ValueError, match='picture needs variation="image"'):
        sliding_puzzles.make().reset(options={"picture": 0})


def of_arrays(images):
    return sliding_puzzles.make(w=2, variation="image", images=images)


@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 1), (9, 4, 2), (30, 20, 3), (6, 6, 4)])
def test_an_array_gives_what_its_file_would(tmp_path, shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    picture = Image.fromarray(pixels.squeeze())
    picture.save(tmp_path / "a.png")
    expected = make(tmp_path).reset(seed=0)[0]
    for images in ([pixels], pixels[None], [pixels.tolist()], [picture], [pixels.T.copy().T]):
        assert np.array_equal(of_arrays(images).reset(seed=0)[0], expected)


def test_arrays_are_copied_and_travel_with_pickles_and_specs():
    images = [np.full((3, 3), 10, np.uint8), np.full((8, 5, 3), 20, np.uint8)]
    env = of_arrays(images)
    images[1][:] = 0
    twin = pickle.loads(pickle.dumps(env))
    remade = gymnasium.make(EnvSpec.from_json(twin.spec.to_json()))
    for each in (env, twin, remade):
        assert each.unwrapped.images == env.images
        assert each.reset(options={"picture": 1, **SOLVED})[0][0, 0, 0] == 20
    with pytest.raises(ValueError, match="snapshot"):
        of_arrays(images).set_state(env.get_state())


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        ([], "one or more"),
        (np.zeros((8, 8, 3), np.uint8), "put a single one in a list"),
        ([np.zeros((3, 8, 8), np.uint8)], r"images\[0\] must have the shape .* not \(3, 8, 8\)"),
        ([np.zeros((0, 8), np.uint8)], "must have the shape"),
        ([np.zeros((8, 8), np.uint8), "a.png"], "cannot be mixed"),
        ([np.ones((8, 8))], "uint8 levels .* float64"),
        ([np.ones((8, 8), np.uint16)], "uint16"),
        ([[[0, 256]]], "0 to 255"),
        ([[[0, 1], [2]]], "neither a file name nor an array"),
    ],
)
def test_bad_arrays_are_refused_with_the_cause(images, cause):
    with pytest.raises(ValueError, match=cause):
        of_arrays(images)
