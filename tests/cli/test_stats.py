"""`stats`, and quick seeded tests of the distributions."""

import math
from statistics import NormalDist

import h5py
import mpmath
import numpy as np
import pytest
import xxhash

from harness import TILE, only_message, printed, report, run

CDFS = {
    "uniform": lambda x: x,
    "exponential": lambda x: -np.expm1(-x),
    "normal": np.vectorize(NormalDist().cdf),
}


@pytest.mark.parametrize("generator", ["mrg32k3a", "mtgp32-11213", "mtgp32-44497", "mt19937"])
@pytest.mark.parametrize("distribution", CDFS)
def test_kolmogorov_smirnov(generator, distribution):
    for kind, dtype in (("--type float32", np.float32), ("--resolution 53", np.float64)):
        recipe = f"--generator {generator} --distribution {distribution} {kind}"
        values = printed(f"{recipe} --seed 8 --nb 20 --nt 50 --np 100", dtype).astype(float)
        places = CDFS[distribution](np.sort(values))
        distance = np.abs(places - (np.arange(values.size) + 0.5) / values.size).max()
        assert distance * math.sqrt(values.size) < 2.2  # p > 1e-4


@pytest.mark.parametrize(
    "shape", ["--nb 7 --nt 300 --np 701", "--nb 11 --np 100001", "--nb 4001 --np 301"]
)
def test_the_figures_are_numpys(shape):
    run(f"generate x.h5 --seed 1 --distribution normal --mean 5 --stddev 2 {shape}")
    found = report("stats x.h5", 3)
    with h5py.File("x.h5") as file:
        x = file["values"][:]
    z = (x - 5) / 2
    standard = (x - x.mean()) / x.std()
    neighbours = z[:, :, 1:] * z[:, :, :-1] if x.shape[2] > 1 else z[1:] * z[:-1]
    assert (found["ok"], found["count"]) == (True, x.size)
    assert (found["min"], found["max"]) == (x.min(), x.max())
    for name, wanted in {
        "mean": x.mean(),
        "stddev": x.std(),
        "skewness": (standard**3).mean(),
        "excess_kurtosis": (standard**4).mean() - 3,
        "path_correlation": (z[:, 1:] * z[:, :-1]).mean(),
        "thread_correlation": neighbours.mean(),
    }.items():
        assert found[name]["value"] == pytest.approx(wanted, abs=1e-10)
    edges = [-np.inf, *(each["from"] for each in found["histogram"][1:]), np.inf]
    assert [each["count"] for each in found["histogram"]] == np.histogram(x, edges)[0].tolist()
    fit = found["fit"]
    tail = mpmath.gammainc(fit["degrees_of_freedom"] / 2, fit["chi_square"] / 2, regularized=True)
    assert fit["p"] == pytest.approx(float(tail), rel=1e-9)


@pytest.mark.parametrize(
    "recipe",
    [
        "--count 1",
        "--count 30 --distribution exponential",
        "--count 1e6 --distribution bits",
        "--count 1e6 --distribution exponential --mean 1e-3 --type float32 --generator mt19937",
        *(
            f"--count 1e6 --distribution exponential --type float32 --mean {mean} "
            "--sequence-version 1"
            for mean in ("1e-37", "1e-40", "1e-42", "1e-45", "1e37")
        ),
        "--count 1e6 --distribution exponential --sequence-version 1 --mean 1e-320",
        "--count 1e6 --distribution normal --type float32 --stddev 1e-40",
        "--count 1e6 --type float32 --high 1e-40",
        "--nb 300000 --nt 2 --np 1 --low -1e300 --high 1e300",
        "--nb 1000 --np 100 --low 1 --high 1.000001 --type float32",
    ],
)
def test_sound_files_are_not_flagged(recipe):
    run(f"generate x.h5 --seed 3 {recipe}")
    assert "Nothing looks wrong" in run("stats x.h5", 2).stdout


def test_a_zero_is_impossible_only_where_no_value_rounds_to_it():
    for mean, impossible in (("1e-40", False), ("1", True)):
        recipe = f"--distribution exponential --type float --mean {mean} --sequence-version 1"
        run(f"generate {mean} --seed 1 --count 1e6 {recipe}")
        with h5py.File(mean, "r+") as file:
            file["values"][7] = 0
        flags = report(f"stats {mean}", code=1)["flags"]
        assert any("outside the distribution" in flag for flag in flags) == impossible


def zero_a_region(values):
    values[17, 5, 10:40] = 0


def repeat_a_block(values):
    values[38] = values[2]


def stretch(values):
    values[:] = values[:] * 1.01


def smear_along_paths(values):
    values[:, 1:] = math.sqrt(0.9999) * values[:, 1:] + 0.01 * values[:, :-1]


@pytest.mark.parametrize(
    "damage, words",
    [
        (zero_a_region, "zeroed region"),
        (repeat_a_block, "(block 38) starts as value 60000 (block 2)"),
        (stretch, "standard deviation"),
        (smear_along_paths, "along paths"),
    ],
)
def test_damage_is_flagged_even_under_matching_checksums(damage, words):
    run("generate x.h5 --seed 1 --distribution normal --nb 40 --nt 100 --np 300")
    with h5py.File("x.h5", "r+") as file:
        damage(file["values"])
    assert "checksum" in report("stats x.h5", code=1)["flags"][0]
    with h5py.File("x.h5", "r+") as file:
        flat = file["values"][:].ravel()
        for tile in range(3):
            file["checksums"][tile] = xxhash.xxh3_64_intdigest(flat[tile * TILE :][:TILE])
    result = run("stats x.h5", 3, code=1)
    assert words in result.stdout and "checksum" not in result.stdout
    assert "looks damaged" in only_message(result)
