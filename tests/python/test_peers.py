"""What docs/moving.md says matches a peer, and what only seems to."""

import random

import numpy as np
import pytest

import randgrid

OWN_SEQUENCE = dict(no_stream=True, resolution=32)


def test_numpys_random_state_has_our_words_and_nearly_our_doubles():
    recipe = dict(generator="mt19937", seed=5, count=10000)
    words = np.random.RandomState(5).randint(2**32, size=10000, dtype=np.uint32)
    assert np.array_equal(randgrid.bits(**recipe), words)
    gaps = randgrid.uniform(**recipe, no_stream=True)[:] - np.random.RandomState(5).rand(10000)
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
    ours = randgrid.uniform(
        seed=2**14, first_substream=2 * 2**18, offset=3 * 2**47, count=2, **OWN_SEQUENCE
    )[:]
    assert (abs(ours - theirs) <= np.spacing(ours)).all()


def test_rs_runif_is_ours_only_on_the_unit_interval():
    """Value 14 from R 4.2.2, after set.seed(42), of runif(14) and of runif(14, 2, 5)."""
    state = [10407, -2133391687, 507561766, 1260545903, 1362917092, -1772566379, -1344458670]
    assert randgrid.uniform(state=state, resolution=32, count=14)[13] == 0.36315480585587206
    scaled = randgrid.uniform(state=state, resolution=32, count=14, low=2, high=5)[13]
    assert abs(scaled - 3.0894644175676165) == np.spacing(scaled)


def test_the_automatic_streams_of_ns3():
    """From the first three UniformRandomVariables of ns-3.37, with RngSeed 7 and RngRun 3."""
    theirs = [0.42791072442322758, 0.6876620759800337, 0.74917286677005623]
    ours = [
        randgrid.uniform(state=[7] * 6, seed=k, first_substream=3, resolution=32, count=1)[0]
        for k in range(3)
    ]
    assert ours == theirs


def test_rngstreams():
    """From rlecuyer 0.3.8: its third stream's second substream, and its first at high precision."""
    theirs = [0.38963153679933393, 0.29683181847003715]
    assert (
        randgrid.uniform(seed=2, first_substream=1, count=2, **OWN_SEQUENCE)[:].tolist() == theirs
    )
    gaps = randgrid.uniform(seed=0, no_stream=True, count=2)[:] - [
        0.12701114103229952,
        0.30918606480757899,
    ]
    assert 1e-9 < abs(gaps).max() < 2**-24


def test_boosts_and_quantlibs_sobol_points_start_at_point_1():
    """From the 1000th point of Boost 1.74, and of QuantLib 1.29 with JoeKuoD6."""
    with pytest.warns(randgrid.RecipeNote):
        points = randgrid.bits(generator="sobol", scramble="none", offset=1, shape=(1000, 3000))
    assert points[-1, [0, 5, 2999]].tolist() == [943718400, 3896508416, 3183476736]
