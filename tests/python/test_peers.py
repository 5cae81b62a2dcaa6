"""What docs/moving.md says matches a peer, and what only seems to."""

import random

import numpy as np
import pytest

import randgrid


def test_numpys_random_state_has_our_words_and_nearly_our_doubles():
    recipe = dict(generator="mt19937", seed=5, count=10000)
    words = np.random.RandomState(5).randint(2**32, size=10000, dtype=np.uint32)
    assert np.array_equal(randgrid.bits(**recipe), words)
    gaps = randgrid.uniform(**recipe, resolution=53)[:] - np.random.RandomState(5).rand(10000)
    assert 1e-9 < abs(gaps).max() < 2**-27
    assert words[0] not in (random.Random(5).getrandbits(32), np.random.MT19937(5).random_raw())


@pytest.mark.parametrize(
    "recipe, words",
    [
        (dict(state=[7, 1, 1, 1, 1, 1]), [4291561192, 2387489380, 1529039440]),
        (dict(generator="philox", seed=7), [4099963437, 3221879260, 490388034]),
    ],
)
def test_mkls_words(recipe, words):
    """From viRngUniformBits of MKL 2020.0, with seed 7."""
    assert randgrid.bits(**recipe, count=3)[:].tolist() == words


def test_the_draw_that_the_cpp_standard_requires_of_philox4x32():
    assert randgrid.bits(generator="philox", seed=20111115, count=10000)[-1] == 1955073260


def test_the_python_package_mrg32k3a():
    """From MRG32k3a(s_ss_sss_index=[1, 2, 3]).random()."""
    theirs = [float.fromhex("0x1.f8e317fa38838p-1"), float.fromhex("0x1.dc07f74ec678fp-2")]
    ours = randgrid.uniform(seed=2**14, substream=2 * 2**18, offset=3 * 2**47, count=2)[:]
    assert (abs(ours - theirs) <= np.spacing(ours)).all()
