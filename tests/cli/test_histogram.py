"""A user's bins and counts, and the ways in which people save them."""

import os
import shlex
from pathlib import Path

import numpy as np
import pytest
import scipy.stats

from harness import only_message, printed, report, run

EDGES, COUNTS = [0.5, 1, 2, 2.5, 10], [30, 50.5, 0, 20]
TABLE = [[0.5, 30], [1, 50.5], [2, 0], [2.5, 20], [10, 0]]
RECIPE = "--generator philox --seed 1 --stream s --count 100000"


def table_in(text, distribution="histogram"):
    Path("bins.csv").write_bytes(text.encode())
    return f"digest {RECIPE} --distribution {distribution} --table bins.csv"


@pytest.mark.parametrize(("precision", "limit"), [("float64", 1e-13), ("float32", 1e-6)])
def test_values_are_scipys_quantiles_of_the_same_draws(precision, limit):
    resolution = f"--resolution {53 if precision == 'float64' else 32}"
    u = printed(f"{RECIPE} {resolution}")
    found = printed(
        f"{RECIPE} {resolution} --type {precision} --distribution histogram --table '{TABLE}'",
        precision,
    )
    law = scipy.stats.rv_histogram((COUNTS, EDGES), density=False)
    assert np.abs(law.cdf(found) - u).max() < limit
    assert not np.any((found >= 2) & (found <= 2.5))


def test_stats_expects_the_mean_of_the_bins_and_the_command_repeats_them():
    run(f"generate x.h5 {RECIPE} --distribution histogram --table '{TABLE}'")
    law = scipy.stats.rv_histogram((COUNTS, EDGES), density=False)
    found = report("stats x.h5")
    assert found["mean"]["expected"] == pytest.approx(law.mean())
    assert found["stddev"]["expected"] == pytest.approx(law.std())
    described = report("info x.h5")
    os.remove("x.h5")
    assert report(shlex.split(described["command"])[1:])["digest"] == described["digest"]
    refused = run(f"digest {RECIPE} --distribution tabulated --table x.h5", code=2)
    assert "is for --distribution histogram" in only_message(refused)


@pytest.mark.parametrize(
    "text",
    [
        "0.5 30\n1 50.5\n2 0\n2.5 20\n10\n",
        "0.5,30\n1,50.5\n2,0\n2.5,20\n10,0",
        "\ufeffSpectrum\r\nedge;count\r\n0,5;30\r\n1;50,5\r\n2;0\r\n2,5;20\r\n10;\r\n",
        ",edge,count\n0,0.5,30\n1,1,50.5\n2,2,0\n3,2.5,20\n4,10,\n",
        "5e-1 30\n1 50.5\n2 0\n2.5 20\n10 nan\n",
        '"edge","count"\n0.5,30\n1,50.5\n2,0\n2.5,20\n10,NA\n',
        "low,high,count\n0.5,1,30\n1,2,50.5\n2,2.5,0\n2.5,10,20\n",
        "# with a gap\n0.5\t1.0000000001\t30\n1\t2\t50.5\n2.5\t10\t20\n",
        ",low,high,n\n0,0.5,1,30\n1,1,2,50.5\n2,2.5,10,20\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(text):
    assert report(table_in(text))["recipe"]["table"] == TABLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 5\n2 6\n3 7\n", "has no upper edge"),
        ("1 5\n2\n3 7\n4\n", "line 3: the row before has no count"),
        ("1 5\n1 6\n3\n", "line 2: the edge is not above"),
        ("1 -5\n2\n", "the count is negative"),
        ("1 0\n2\n", "a count above 0"),
        ("1 3 5\n2 4 5\n", "line 2: the bin starts below"),
        ("2 1 5\n", "upper edge"),
        ("0,1,2\n1,2,5\n", "the header that pandas gives"),
        ("1 5\ninf\n", "line 2"),
    ],
)
def test_a_bad_histogram_is_refused_with_its_cause(text, cause):
    assert cause in only_message(run(table_in(text), code=2))


@pytest.mark.parametrize("text", ["1 5\n2 6\n3\n", "1,5\n2,6\n3,nan\n", "1,2,5\n2,3,6\n"])
def test_tabulated_points_to_histogram(text):
    refused = run(table_in(text, "tabulated"), code=2)
    assert "use --distribution histogram" in only_message(refused)
