import numpy as np
import pytest

import gridrush
from gridrush.train.networks import PictureMlp

NETWORK = PictureMlp(stride=7)


def features(**options):
    envs = gridrush.make_vec("SlidingPuzzles-v0", 5, variation="image", **options)
    weights = NETWORK.init(envs.single_observation_space, 0, 4, 1, np.random.default_rng(0))
    return NETWORK.features(weights, envs.reset(seed=0)[0])


def test_each_colour_is_standardised_in_every_form_of_image():
    colours = features().reshape(5, 144, 3)
    assert np.allclose(colours.mean(axis=1), 0, atol=1e-4)
    assert np.allclose(colours.std(axis=1), 0.95, atol=0.05)
    planes = features(channels_first=True, observation_dtype="float32").reshape(5, 3, 144)
    assert np.allclose(planes.swapaxes(1, 2), colours, atol=1e-4)


def test_a_plain_image_gives_zeros():
    assert not features(images=[np.zeros((8, 8), np.uint8)]).any()


def test_an_image_too_small_to_sample_is_refused():
    with pytest.raises(ValueError, match="over 3 pixels a side"):
        features(image_size=3)
