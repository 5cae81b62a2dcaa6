"""The later distributions beside SciPy's, their refusals, and `stats` on them."""

import json
import os
import shlex
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy import stats

from harness import fingerprint, only_message, printed, report, run, unbroken

LAWS = {
    "lognormal --mu -1 --sigma 0.5": stats.lognorm(0.5, scale=np.exp(-1)),
    "gamma --alpha 2.5 --scale 3": stats.gamma(2.5, scale=3),
    "chi-square --dof 7": stats.chi2(7),
    "student-t --dof 9": stats.t(9),
    "beta --alpha 2 --beta 5": stats.beta(2, 5),
    "weibull --alpha 1.5 --scale 2": stats.weibull_min(1.5, scale=2),
    "truncated-normal --mean 1 --stddev 2 --low 0 --high 4": stats.truncnorm(-0.5, 1.5, 1, 2),
    "truncated-normal --high -2": stats.truncnorm(-np.inf, -2),
    "tabulated --table triangle.txt": stats.triang(0.25, 1, 4),
    "poisson --mean 30": stats.poisson(30),
    "binomial --trials 100 --probability 0.3": stats.binom(100, 0.3),
    "categorical --weights 1,0,3": stats.rv_discrete(values=([0, 2], [0.25, 0.75])),
    "integer --min -3 --max 1000": stats.randint(-3, 1001),
}


@pytest.fixture(autouse=True)
def triangle(in_empty_folder):
    Path("triangle.txt").write_text("1 0\n2 7\n5 0\n")


@pytest.mark.parametrize("law", LAWS)
def test_the_values_and_the_theory_are_scipys(law):
    draws = "--generator mtgp32 --seed 4 --shape 400,300 --stream same"
    run(f"generate x.h5 {draws} --distribution {law}", 2)
    with h5py.File("x.h5") as file:
        values = file["values"][:].ravel()
    is_discrete = hasattr(LAWS[law], "pmf")
    assert values.dtype == (np.int64 if is_discrete else np.float64)
    wanted = LAWS[law].ppf(printed(draws)[:3000])
    assert values[:3000] == pytest.approx(wanted, rel=1e-9, abs=1e-9)
    found = report("stats x.h5")
    mean, variance, *shape = LAWS[law].stats(moments="mvsk")
    keys = ["mean", "stddev", "skewness", "excess_kurtosis"]
    expected = [found[key]["expected"] for key in keys]
    assert expected == pytest.approx([mean, variance**0.5, *shape], rel=1e-7, abs=1e-9)
    starts = np.array([each["from"] for each in found["histogram"]][1:])
    shares = np.diff([0, *LAWS[law].cdf(starts - is_discrete), 1])
    assert [each["expected"] for each in found["histogram"]] == pytest.approx(
        shares * values.size, abs=1e-3
    )
    run("verify x.h5")
    assert report(shlex.split(report("info x.h5")["command"])[1:])["status"] == "unchanged"


@pytest.mark.parametrize(
    "law",
    [
        "student-t --dof 0.5",
        "student-t --dof 2",
        "student-t --dof 4.1 --type float32",
        "lognormal --sigma 5",
        "gamma --alpha 0.05 --type float32",
        "beta --alpha 0.05 --beta 0.05 --type float32",
        "weibull --alpha 0.2",
        "truncated-normal --low 30 --type float32",
        "poisson --mean 1e-6",
        "poisson --mean 0.02 --type int32",
        "poisson --mean 1e9",
        "binomial --trials 5 --probability 1",
        "binomial --trials 1 --probability 0.5",
        "categorical --weights 0,1000,0,1",
        "integer --max 1 --resolution 32",
        "integer --min -2^62 --max -4611686018427387000",
    ],
)
def test_stats_raises_no_false_alarm(law):
    run(f"generate x.h5 --generator philox --seed 1 --shape 60000,12 --distribution {law}")
    found = report("stats x.h5")
    assert found["ok"]
    assert (found["mean"]["expected"] is None) == ("dof 0.5" in law)
    assert "Nothing looks wrong" in run("stats x.h5").stdout


@pytest.mark.parametrize("law", ["poisson --mean 2", "student-t --dof 1"])
def test_stats_still_sees_damage(law):
    run(f"generate x.h5 --generator philox --seed 1 --shape 400,300 --distribution {law}")
    with h5py.File("x.h5", "r+") as file:
        file["values"][100:140] = 5
        file["values"][300] = file["values"][7]
    flags = " ".join(report("stats x.h5", code=1)["flags"])
    assert all(words in flags for words in ("in a row", "repeated", "histogram", "correlation"))


def test_integers_have_no_modulo_bias():
    """With 3 * 2^35 values, a remainder of 37 bits would make the first third twice as likely."""
    recipe = f"--seed 1 --count 90000 --distribution integer --max {3 * 2**35 - 1}"
    values = printed(recipe, np.int64)
    assert stats.chisquare(np.bincount(values >> 35)).pvalue > 1e-3
    assert stats.chisquare(np.bincount(values % 8)).pvalue > 1e-3
    ends = printed("--seed 1 --count 99 --distribution integer --min -1 --max 1 --type int32", "i4")
    assert set(ends) == {-1, 0, 1}


@pytest.mark.parametrize(
    "options, words",
    [
        ("gamma", "--alpha is missing"),
        ("gamma --alpha 0", "--alpha must be above 0"),
        ("gamma --alpha 1e-4", "--alpha would make a distribution too extreme"),
        ("gamma --alpha 1 --scale -1", "--scale must be above 0"),
        ("gamma --alpha 1 --scale 1e38 --type float32", "--scale could give values that are not"),
        ("gamma --alpha 1 --dof 2", "--dof does not apply to gamma"),
        ("gamma --alpha 1 --sequence-version 1", "does not have gamma"),
        ("gamma --alpha 1 --type int64", "use float64 or float32"),
        ("lognormal --sigma 20 --type float32", "--sigma could give values that are not finite"),
        ("lognormal --mu 800", "--mu"),
        ("student-t --dof 0.1 --type float32", "--dof could give"),
        ("beta --alpha 1", "--beta is missing"),
        ("truncated-normal", "--low, --high or both"),
        ("truncated-normal --low 2 --high 2", "--low must be below --high"),
        ("truncated-normal --low 1 --high 1.00000001 --type float32", "no value of the type"),
        ("truncated-normal --low inf", "--low must be finite"),
        ("poisson --mean 1e10", "--mean must be from 0 to 2e9"),
        ("poisson --mean 1 --type float64", "use int64 or int32"),
        ("binomial --probability 0.5", "--trials is missing"),
        ("binomial --trials 3 --probability 1.5", "--probability must be from 0 to 1"),
        ("categorical", "--weights is missing"),
        ("categorical --weights 0,0", "all zero"),
        ("categorical --weights 1,-2", "row 1 counting from 0: the weight is negative"),
        ("categorical --weights 1,,2", "--weights takes a number"),
        ("categorical --weights 1 --table triangle.txt", "one or the other"),
        ("tabulated", "--table is missing"),
        ("tabulated --table none.txt", "cannot open 'none.txt'"),
        ("normal --table triangle.txt", "--table does not apply to normal"),
        ("integer", "--max is missing"),
        ("integer --min 2 --max 1", "--max must be at least --min"),
        ("integer --max 2^37", "at most 2^37 values"),
        ("integer --max 2^16 --resolution 32", "at most 2^16 values"),
        ("integer --min -2^63 --max 9223372036854775807", "at most 2^37 values"),
        ("integer --max 2^31 --type int32", "do not fit"),
    ],
)
def test_bad_parameters_are_refused_by_name(options, words):
    result = run(f"generate x.h5 --seed 1 --count 5 --distribution {options}", code=2)
    assert words in only_message(result) and os.listdir() == ["triangle.txt"]


def test_an_open_bound_may_be_typed_and_is_null_in_json():
    recipe = "digest --seed 1 --count 5 --distribution truncated-normal --low 0"
    found = json.loads(run(f"{recipe} --high inf --json").stdout)
    assert found["digest"] == report(recipe)["digest"] and found["recipe"]["high"] is None


def test_like_gives_a_new_distribution_its_own_defaults():
    run("generate x.h5 --seed 1 --count 50 --type float32")
    assert fingerprint("x.h5") == unbroken("--seed 1 --count 50 --type float32")
    change = "--distribution integer --max 9"
    assert (
        report(f"digest --like x.h5 {change}")["recipe"]
        == (report(f"digest --seed 1 --count 50 {change}")["recipe"])
    )


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize(
    ("options", "constant"),
    [
        ("normal --stddev 0", 0),
        ("normal --stddev 0 --mean -2.5 --sequence-version 1", -2.5),
        ("normal --stddev 0 --mean 3 --bridge --correlation 0.5", 3),
        ("lognormal --sigma 0", 1),
        ("lognormal --sigma 0 --mu 0.3", np.exp(0.3)),
        ("truncated-normal --stddev 0 --mean 0.5 --low 0", 0.5),
    ],
)
def test_a_spread_of_zero_gives_the_constant(options, constant, precision):
    recipe = f"--generator philox --seed 1 --shape 3000,4,2 --type {precision}"
    run(f"generate x.h5 {recipe} --distribution {options}")
    (found,) = {each.tobytes() for each in printed("--like x.h5", precision)}
    found = np.frombuffer(found, precision)[0]
    assert found == pytest.approx(constant, rel=2 * float(np.finfo(precision).eps), abs=0)
    assert np.signbit(found) == (constant < 0)
    assert report("stats x.h5")["stddev"]["value"] == 0
