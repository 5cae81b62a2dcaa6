"""`randgrid.quantile` against SciPy, and paths by id against slices."""

import sys

import numpy as np
import pytest
from scipy import stats

import randgrid
from harness import ROOT, execute
from randgrid import quantile

U = randgrid.uniform(generator="philox", seed=1, shape=(200, 30))
SHAPES = np.geomspace(0.1, 1000, 30)


def test_the_arguments_are_broadcast_and_give_scipys_quantiles():
    u, trials = U[...], np.arange(200, dtype=np.int32)[:, None]
    assert np.array_equal(quantile.poisson(U, mean=SHAPES), stats.poisson.ppf(u, SHAPES))
    assert np.array_equal(quantile.binomial(u, trials, 0.7), stats.binom.ppf(u, trials, 0.7))
    np.testing.assert_allclose(quantile.normal(u.T), stats.norm.ppf(u.T), 1e-13)
    np.testing.assert_allclose(quantile.gamma(u, SHAPES), stats.gamma.ppf(u, SHAPES), 1e-10)
    np.testing.assert_allclose(quantile.beta(u, 2, SHAPES), stats.beta.ppf(u, 2, SHAPES), 1e-10)


def test_the_result_has_the_arguments_shape():
    assert type(quantile.poisson(0.5, 3)) is np.int64 and quantile.poisson(0.5, 3) == 3
    assert quantile.gamma([], 1).shape == (0,)
    assert quantile.gamma(np.float32([[0.5]]), np.float32(0.01)).dtype == np.float64


def test_threads_change_no_value():
    u = randgrid.uniform(seed=1, count=100_001)
    assert np.array_equal(quantile.gamma(u, 3, threads=3), quantile.gamma(u, 3))


@pytest.mark.parametrize(
    "call, error, words",
    [
        (
            lambda: quantile.poisson([0.5] * 3, [1, -2, -3]),
            ValueError,
            "^element 1: mean .* not -2",
        ),
        (lambda: quantile.beta([[0.5], [1]], 1, [1, 2]), ValueError, r"^element \(1, 0\): u must"),
        (lambda: quantile.gamma(0.5, np.nan), ValueError, "^alpha must be from 0.01"),
        (lambda: quantile.binomial(0.5, 2.5, 0.5), TypeError, "trials must be of an integer type"),
        (lambda: quantile.binomial(0.5, np.uint64(2**63), 0.5), ValueError, "trials must be from"),
        (lambda: quantile.poisson(0.5, "3"), TypeError, "mean must hold real numbers"),
        (lambda: quantile.poisson([0.5] * 3, [1, 2]), ValueError, "broadcast"),
        (lambda: quantile.normal(0.5, threads=0), ValueError, "threads"),
    ],
)
def test_a_bad_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("generator", ["philox", "mrg32k3a"])
def test_paths_by_id_are_the_arrays_rows(generator):
    z = randgrid.normal(generator=generator, seed=1, shape=(1000, 5, 3))
    whole, ids = z[...], np.random.default_rng(1).integers(-1000, 1000, 700)
    for rest in [(), (2,), (slice(1, 3),), (4, slice(1, 3)), (slice(None), 1), (ids % 2,), (1, 2)]:
        assert np.array_equal(z[(ids, *rest)], whole[(ids, *rest)])


def test_the_cir_example_prices_its_bond():
    lines = execute([sys.executable, ROOT / "examples/cir.py"]).stdout.splitlines()
    found = {name: float(value) for name, value in map(str.split, lines)}
    assert abs(found["price"] - found["closed_form"]) < 3 * found["standard_error"] < 1e-3
