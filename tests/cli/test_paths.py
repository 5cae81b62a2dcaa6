"""Sobol points, the bridge and correlated factors, as the command line offers them."""

import os
import shlex
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import QuantLib
from scipy import special, stats

from harness import (
    ROOT,
    assert_resumes,
    execute,
    flip_bit,
    make_partial,
    messages,
    only_message,
    printed,
    report,
    run,
)

SOBOL = "--generator sobol --seed 1"
NORMAL = "--generator philox --seed 1 --distribution normal"
MATRIX = [[1, 0.5, -0.25], [0.5, 1, 0], [-0.25, 0, 1]]


def test_plain_points_are_scipys_in_every_dimension():
    theirs = stats.qmc.Sobol(21201, scramble=False, bits=32).random(256) * 2**32
    plain = "--generator sobol --scramble none --distribution bits"
    assert (printed(f"{plain} --shape 256,21201", np.uint32) == theirs.ravel()).all()
    later = printed(f"{plain} --shape 64,5 --offset 128 --first-dimension 21196", np.uint32)
    assert (later == theirs[128:192, -5:].ravel()).all()


def test_the_packed_direction_numbers_are_the_scripts():
    script = ROOT / "src/generators/pack_directions.py"
    made = execute([sys.executable, script]).stdout
    assert made == script.with_name("sobol_directions.inc").read_text()


def test_scrambled_points_are_still_a_net_and_normals_are_their_quantiles():
    u = printed(f"{SOBOL} --stream same --shape 2^10,40").reshape(-1, 40)
    assert (np.arange(1024) == np.sort((u * 1024).astype(int), axis=0).T).all()
    for bits in range(11):
        cells = (u[:, :2] * [2**bits, 2 ** (10 - bits)]).astype(int)
        assert len(np.unique(cells, axis=0)) == 1024
    z = printed(f"{SOBOL} --stream same --shape 2^10,40 --distribution normal")
    assert z == pytest.approx(special.ndtri(u.ravel()), abs=1e-9)


@pytest.mark.parametrize(
    "options, words",
    [
        (f"{SOBOL} --count 1024", "--shape PATHS,DIMENSIONS"),
        (f"{SOBOL} --shape 4,21202", "21201 dimensions"),
        (f"{SOBOL} --shape 4,2 --first-dimension 21200", "21201 dimensions"),
        (f"{SOBOL} --shape 4,2 --offset 0xfffffffd", "2^32 points"),
        (f"{SOBOL} --shape 4,2 --scramble owen --stream dW", "--first-dimension"),
        (f"{SOBOL} --shape 4,2 --resolution 53", "32 bits"),
        (f"{SOBOL} --shape 4,2 --scramble none", "--seed does not apply"),
        ("--generator sobol --shape 4,2", "--seed"),
        ("--generator sobol --shape 4,2 --scramble none --replicate 1", "--scramble shuffled"),
        (f"{NORMAL} --shape 4,2 --scramble none", "--scramble does not apply"),
        (f"{SOBOL} --shape 4,2 --bridge", "--bridge does not apply"),
        ("--seed 1 --distribution normal --shape 4,2 --bridge", "philox or sobol"),
        (f"{NORMAL} --shape 4,65537 --bridge", "at most 2^16 steps"),
        (f"{NORMAL} --shape 4,8 --factors 2", "only for --bridge or --correlation"),
        (f"{NORMAL} --shape 4,8 --bridge --factors 3", "not whole steps"),
        (f"{NORMAL} --shape 4,8,1025 --correlation 0.1", "at most 1024"),
        (f"{NORMAL} --nb 4 --np 8 --correlation 0.5", "two or more factors"),
        (f"{NORMAL} --shape 4,8,3 --correlation -0.6", "from -1/2 to 1"),
        (f"{NORMAL} --shape 4,8,3 --correlation absent.csv", "absent.csv"),
        (
            "--generator mt19937 --seed 1 --distribution normal --shape 4,8,3 --correlation 0.5",
            "mrg32k3a, philox or sobol",
        ),
        (
            "--seed 1 --distribution normal --shape 4,8,3 --correlation 0.5 --sequence-version 1",
            "needs --sequence-version 2",
        ),
    ],
)
def test_a_mistake_is_refused_with_what_to_do(options, words):
    assert words in only_message(run(f"print {options}", code=2))


def test_points_that_are_out_of_balance_get_a_note():
    assert "2^9 or 2^10" in only_message(run(f"print {SOBOL} --shape 1000,2"))
    assert messages(run(f"print {SOBOL} --shape 1024,2 --offset 2048")) == []
    assert "lose their balance" in only_message(run(f"print {SOBOL} --shape 1024,2 --offset 1"))


def test_the_bridge_sets_the_end_first_and_seven_steps_go_in_their_order():
    z = printed(f"{NORMAL} --shape 50,7").reshape(50, 7)
    levels = printed(f"{NORMAL} --shape 50,7 --bridge").reshape(50, 7).cumsum(axis=1)
    weights = np.linalg.lstsq(z, levels, rcond=None)[0]
    newest = [np.flatnonzero(abs(column) > 1e-9)[-1] for column in weights.T]
    assert (np.argsort(newest) + 1).tolist() == [7, 3, 1, 5, 2, 4, 6]
    times = np.arange(1, 8)
    assert weights.T @ weights == pytest.approx(np.minimum.outer(times, times))


@pytest.mark.parametrize(
    "text",
    [
        "1 0.5 -0.25\n0.5 1 0\n-0.25 0 1\n",
        ",S,v,r\nS,1.0,0.5,-0.25\nv,0.5,1.0,0.0\nr,-0.25,0.0,1.0\n",
        ",0,1,2\n0,1.0,0.5,-0.25\n1,0.5,1.0,0.0\n2,-0.25,0.0,1.0\n",
        "0,1,2\n1.0,0.5,-0.25\n0.5,1.0,0.0\n-0.25,0.0,1.0\n",
        "S,v,r\n1.0,0.5,-0.25\n0.5,1.0,0.0\n-0.25,0.0,1.0\n",
        '"","S","v","r"\n"S",1,0.5,-0.25\n"v",0.5,1,0\n"r",-0.25,0,1\n',
        '"V1" "V2" "V3"\n"1" 1 0.5 -0.25\n"2" 0.5 1 0\n"3" -0.25 0 1\n',
        '"";"S";"v";"r"\r\n"S";1;0,5;-0,25\r\n"v";0,5;1;0\r\n"r";-0,25;0;1\r\n',
        "3M,1Y,10Y\n1,0.5,-0.25\n0.5,1,0\n-0.25,0,1\n",
        "Correlations in 2024\n1 2 5\n1 0.5 -0.25\n0.5 1 0\n-0.25 0 1\n",
        "years,1,2,5\n1,1,0.5,-0.25\n2,0.5,1,0\n5,-0.25,0,1\n",
        ",S,v,r\nS,1,,\nv,0.5,1,\nr,-0.25,0,1\n",
        ",S,v,r\nS,1,0.5,-0.25\nv,,1,0\nr,,,1\n",
        "1\n0,5 1\n-0,25 0 1\n",
        "1 0.5 -0.25\n  1 0\n    1\n",
        "1;0,5;-0,25\n;1;0\n;;1\n",
        "0.99999988 0.50000006 -0.25\n0.5 1.0000001 0\n-0.25 0 1\n",
        "ticker,S,v,r\nS,1,0.5,-0.25\nv,0.5,1,0\nr,-0.25,0,1\n",
    ],
)
def test_a_matrix_as_people_save_it(text):
    Path("m").write_text(text)
    z = printed(f"{NORMAL} --shape 9,4,3").reshape(-1, 3)
    found = printed(f"{NORMAL} --shape 9,4,3 --correlation m").reshape(-1, 3)
    assert found == pytest.approx(z @ np.linalg.cholesky(MATRIX).T, abs=2**-40)


@pytest.mark.parametrize(
    "text, words",
    [
        ("1 0.5\n0.4 1\n", "not symmetric: row 1, column 2"),
        ("1 0.5\n0.5 4\n", "diagonal in row 2"),
        ("1 1.5\n1.5 1\n", "row 1, column 2"),
        ("1 .9 -.9 0\n.9 1 .9 0\n-.9 .9 1 0\n0 0 0 1\n", "first 3 rows"),
        ("1 1 0\n1 1 0.5\n0 0.5 1\n", "first 3 rows"),
        ("1 0.5 0\n0.5 1\n0 0 1\n", "line 2"),
        ("1 0.5 0\n0.5 1 0\n", "square"),
        ("1 nan\nnan 1\n", "line 1"),
        ("1 0.5\n0.5 1\n0.5 1\n", "square"),
        ("1\nsee note no 1\n", "line 2, 'see note no 1', is not a row"),
        ("l,0.5,0.2\n0.5,1,0\n0.2,0,1\n", "line 1: 'l' is not"),
        ("1,0.5,0\n0.5,1,0\n,0,1\n", "line 3: '' is not"),
        ("1;0,5\n#NV;1\n", "line 2: '#NV' is not"),
        (",a,b\nb,1,\na,0.5,1\n", "row 1 is named 'b', but column 1 is named 'a'"),
    ],
)
def test_a_bad_matrix_is_refused_saying_where(text, words):
    Path("m").write_text(text)
    assert words in messages(run(f"print {NORMAL} --nb 2 --np 12 --correlation m", code=2))[-1]


def of_rank(rank, size):
    return np.corrcoef(np.random.default_rng(rank).normal(size=(size, rank + 1)))


def smooth(size, width):
    return np.exp(-(np.subtract.outer(range(size), range(size)) ** 2) / width)


@pytest.mark.parametrize(
    "matrix, error",
    [
        *((of_rank(rank, 12), 1e-7) for rank in (1, 2, 5)),
        *((smooth(size, width), 1e-7) for size, width in [(24, 40), (60, 300), (256, 90)]),
        (of_rank(20, 100).astype(np.float32), 5e-6),
        (np.tril(smooth(70, 3)), 1e-12),
    ],
)
def test_a_matrix_that_is_singular_up_to_rounding_or_a_long_triangle_works(matrix, error):
    size = len(matrix)
    rows = [row if matrix[0, 1] else row[: k + 1] for k, row in enumerate(matrix.tolist())]
    Path("m").write_text("\n".join(",".join(map(repr, row)) for row in rows))
    z = printed(f"{NORMAL} --shape 400,{size}").reshape(-1, size)
    found = printed(f"{NORMAL} --shape 400,{size} --correlation m").reshape(-1, size)
    factor = np.linalg.lstsq(z, found, rcond=None)[0].T
    assert np.abs(np.tril(factor @ factor.T - matrix)).max() < error


@pytest.mark.parametrize("factors", [3, 70])
def test_the_file_holds_the_matrix_and_is_verified_and_mended_without_it(factors):
    matrix = np.corrcoef(np.random.default_rng(1).normal(size=(factors, 200)))
    np.savetxt("m", matrix)
    options = f"--distribution normal --shape path=256,step=30,f={factors} --bridge --correlation m"
    run(f"generate x.h5 {SOBOL} {options}", 3)
    Path("m").unlink()
    with h5py.File("x.h5") as file:
        kept = file["values"].attrs["correlation"]
        assert (np.ravel(file[kept] if factors > 64 else kept) == matrix.ravel()).all()
        path = file["values"][200].ravel()
    assert (printed("--like x.h5 --path 200") == path).all()
    flip_bit("x.h5", "values", 999)
    run("verify x.h5 --repair", 2, code=None)
    run("verify x.h5", 2)
    assert report(shlex.split(report("info x.h5")["command"])[1:])["status"] == "unchanged"


def test_a_stopped_job_resumes():
    recipe = f"{SOBOL} --distribution normal --shape 2^13,252,3 --bridge --correlation 0.3"
    make_partial(recipe)
    assert_resumes(recipe)


def test_overlap_knows_sobols_dimensions():
    run(f"generate a.h5 {SOBOL} --scramble owen --shape 64,10")
    run("generate next.h5 --like a.h5 --first-dimension 10")
    run("generate again.h5 --like a.h5 --replicate 1")
    run("overlap a.h5 next.h5 again.h5")
    run("generate some.h5 --like a.h5 --first-dimension 7 --seed 2")
    assert "192 draws" in run("overlap a.h5 some.h5", code=1).stdout


@pytest.mark.parametrize(
    "options",
    [
        f"{SOBOL} --shape 2^14,64",
        f"{SOBOL} --shape 2^14,64 --scramble owen",
        f"{SOBOL} --shape 2^14,1 --distribution exponential",
        f"{SOBOL} --shape path=2^7,step=2000 --distribution normal --first-dimension 9000",
        f"{SOBOL} --nb 64 --nt 256 --np 8 --distribution poisson --mean 3",
        f"{SOBOL} --shape 2^12,32,3 --distribution normal --bridge --correlation 0.9",
        "--generator sobol --scramble none --offset 0 --shape 2^12,50 --distribution normal",
        f"{NORMAL} --shape 500,252 --bridge",
        f"{NORMAL} --shape 500,20,50 --correlation 0.8",
        f"{NORMAL} --shape 500,20,50 --correlation 1",
        f"{NORMAL} --nb 20 --nt 32 --np 100 --factors 2 --correlation -1",
    ],
)
def test_stats_flags_nothing_that_was_asked_for(options):
    run(f"generate x.h5 {options}")
    run("stats x.h5")


DATES = [0.01, 0.25, 0.26, 0.5, 1, 2, 2 + 1 / 365, 10]
BRIDGED = "--generator philox --seed 1 --distribution normal"


@pytest.mark.parametrize("steps", [1, 2, 4, 8, 64])
def test_a_bridge_on_given_times_is_quantlibs(steps):
    """QuantLib splits at the same steps, and in the same order if their number is a power of 2."""
    times = DATES[:steps] if steps <= 8 else np.cumsum(1.2 ** np.arange(steps) % 3).tolist()
    recipe = f"{BRIDGED} --shape path=20,step={steps}"
    normals = printed(recipe).reshape(20, steps)
    found = printed(f"{recipe} --bridge --times {','.join(map(repr, times))}").reshape(20, steps)
    bridge = QuantLib.BrownianBridge(times)
    assert np.abs(found - [bridge.transform(list(path)) for path in normals]).max() < 1e-12


def test_times_come_from_a_list_or_a_file_and_follow_the_bridge():
    recipe = f"{BRIDGED} --shape path=4,step=8 --bridge"
    wanted = printed(f"{recipe} --times '{DATES}'")
    dated = "".join(f"2027-01-0{day + 1},{time!r}\n" for day, time in enumerate(DATES))
    for text in ("\n".join(map(repr, DATES)), ",".join(map(repr, DATES)), f"date,years\n{dated}"):
        Path("t.csv").write_text(text)
        assert np.array_equal(printed(f"{recipe} --times t.csv"), wanted)
    assert np.array_equal(printed(f"{recipe} --times 1,2,3,4,5,6,7,8"), printed(recipe))
    assert report(f"generate x.h5 {recipe} --times t.csv")["recipe"]["times"] == DATES
    assert np.array_equal(printed(f"{recipe} --times x.h5"), wanted)
    assert "times" not in report("digest --like x.h5 --bridge=no")["recipe"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--times 1,2,3", "only for --bridge"),
        ("--bridge --times 1,2", "has 2 times, but a path has 3 steps"),
        ("--bridge --times 0,1,2", "must be above 0"),
        ("--bridge --times 1,3,3", "not after the one before"),
    ],
)
def test_bad_times_are_refused(options, cause):
    assert cause in only_message(run(f"print {BRIDGED} --shape path=2,step=3 {options}", code=2))


def test_long_times_and_a_long_matrix_are_both_stored():
    np.savetxt("t.txt", np.arange(1, 4201) / 252)
    np.savetxt("m.txt", 0.3 + 0.7 * np.eye(65))
    options = "--bridge --times t.txt --correlation m.txt --shape path=2,step=4200,factor=65"
    made = report(f"generate x.h5 {BRIDGED} {options}")
    run("verify x.h5")
    again = shlex.split(report("info x.h5")["command"])[3:]
    assert report(["digest", *again])["digest"] == made["digest"]
    assert run("info x.h5 --cite").stdout.count("must be published too") == 2


@pytest.mark.parametrize(("factors", "days", "digits"), [(1024, 3000, 17), (500, 250, 6)])
def test_the_factors_of_an_equity_index(factors, days, digits):
    """With fewer days than factors the matrix is singular, and its rounding makes it indefinite."""
    dice = np.random.default_rng(1)
    matrix = np.corrcoef(dice.normal(size=(factors, days)) + dice.normal(size=days))
    np.savetxt("m.csv", matrix, f"%.{digits}f", ",")
    recipe = f"{BRIDGED} --shape path={factors + 100},factor={factors}"
    normals = printed(recipe).reshape(-1, factors)
    found = printed(f"{recipe} --correlation m.csv").reshape(-1, factors)
    upper = np.linalg.lstsq(normals, found, rcond=None)[0]
    assert np.abs(upper.T @ upper - matrix).max() < (1e-11 if digits == 17 else 4e-5)


def test_a_citation_needs_no_file():
    np.savetxt("m.txt", 0.25 + 0.75 * np.eye(20))
    made = report(f"generate x.h5 {BRIDGED} --correlation m.txt --shape path=9,factor=20")
    os.remove("m.txt")
    cited = run("info x.h5 --cite").stdout.split('"')[1]
    os.remove("x.h5")
    assert report(shlex.split(cited)[1:])["digest"] == made["digest"]


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [("[[1,0],[0]]", "row 2 has 1 number,"), ("[[1,0]]", "not square"), ("[[1,0],[0,1]", "rows")],
)
def test_a_typed_matrix_must_be_square_rows(matrix, cause):
    refused = run(f"print {BRIDGED} --shape 2,2 --correlation '{matrix}'", code=2)
    assert cause in only_message(refused)
