"""Studies, histograms and times in Python, beside the program."""

import pickle
import shlex
import sys

import h5py
import numpy as np
import pytest
import xarray

import randgrid
from harness import ROOT, STUDY, execute, flip_bit, make_partial, report, run


def study_of_the_harness():
    study = randgrid.Study(generator="philox", seed=1, shape=dict(path=40000, step=64))
    study.normal("dW")
    study.poisson("jumps", mean=0.1, type="int32", shape=dict(path=40000, event=70))
    study.lognormal("spot", sigma=0.2, shape=dict(path=40000))
    study.array("σ", type=np.float32, shape=dict(step=64))
    return study


def test_a_study_has_the_programs_digest_however_it_is_written():
    study = study_of_the_harness()
    wanted = report(f"generate x.h5 {STUDY}")["digest"]
    assert study.digest() == study.to_hdf5("mine.h5") == wanted
    assert report("verify mine.h5")["digest"] == report("digest --like mine.h5")["digest"] == wanted
    assert report(shlex.split(study.command("again.h5"))[1:])["digest"] == wanted
    assert study.like(replicate=2).digest() == report("digest --like x.h5 --replicate 2")["digest"]
    for path in ("x.h5", "mine.h5"):
        randgrid.verify(path)
        assert randgrid.open_study(path) == study == pickle.loads(pickle.dumps(study))
        with xarray.open_dataset(path, engine="h5netcdf") as opened:
            xarray.testing.assert_equal(opened, study.to_xarray())
    assert list(study) == ["dW", "jumps", "spot", "σ"] and study != study.like(seed=2)
    assert study.to_xarray(dict(path=10000))["dW"].chunks == ((10000,) * 4, (64,))
    with pytest.raises(FileExistsError):
        study.to_hdf5("x.h5")


def test_like_changes_the_lengths_of_the_axes_as_the_program_does():
    study = study_of_the_harness().like(shape=dict(path=4))
    study.to_hdf5("x.h5")
    longer = study.like(shape="path=9,step=5")
    assert [each.shape for each in longer.values()] == [(9, 5), (9, 70), (9,), (5,)]
    assert longer.digest() == report("digest --like x.h5 --shape path=9,step=5")["digest"]
    with pytest.raises(ValueError, match="one size cannot suit"):
        study.like(count=9)


def test_a_study_goes_into_a_group_with_its_long_table_out_of_sight():
    study = randgrid.Study(seed=1, count=10)
    kind = study.categorical("kind", weights=np.arange(5000.0))
    with h5py.File("x.h5", "w") as file:
        study.to_hdf5(file.create_group("inputs"))
        assert set(file["inputs"]) == {"kind", "point", "randgrid"}
        assert np.array_equal(randgrid.open_study(file["inputs"])["kind"], kind)
        with pytest.raises(ValueError, match="already exists"):
            study.to_hdf5(file["inputs"])
    run("verify x.h5")
    with pytest.raises(ValueError, match="must read its weights from a file"):
        study.command()


def test_a_partial_study_opens_and_takes_a_new_variable():
    make_partial(STUDY)
    study = randgrid.open_study("x.h5")
    study.exponential("waits", shape=dict(path=40000))
    added = "--variable waits --distribution exponential --shape path=40000"
    assert study.digest() == report(f"digest --like x.h5 {added}")["digest"]
    with pytest.raises(ValueError, match="open_study"):
        randgrid.open("x.h5")


def test_verify_finds_damage_to_a_studys_records():
    run("generate x.h5 --seed 1 --count 9 --variable a --variable b")
    flip_bit("x.h5", "randgrid/b/checksums", 0)
    with pytest.raises(randgrid.Mismatch, match="/randgrid/b/checksums"):
        randgrid.verify("x.h5")
    flip_bit("x.h5", "randgrid/b/checksums", 0)
    with h5py.File("x.h5", "r+") as file:
        file.attrs.modify("randgrid_digest", b"0" * 32)
    with pytest.raises(randgrid.Mismatch, match="digest of the study"):
        randgrid.verify("x.h5")


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        ("a", {}, "already has a variable"),
        ("a/b", {}, "slash"),
        ("path", {}, "both an axis and a variable"),
        ("b", dict(shape=dict(path=5)), "has the length 4 in 'a' and 5 in 'b'"),
        ("b", dict(stream="a"), "same draws"),
    ],
)
def test_a_refused_variable_is_not_added(name, keywords, cause):
    study = randgrid.Study(seed=1, shape=dict(path=4))
    study.normal("a")
    with pytest.raises(ValueError, match=cause):
        study.normal(name, **keywords)
    assert list(study) == ["a"]


def test_own_keywords_override_and_may_share_a_stream():
    study = randgrid.Study(seed=1, shape=(3, 4), no_stream=True)
    u = study.uniform("u", stream="s", count=5)
    assert np.array_equal(2 * u, study.uniform("v", stream="s", count=5, high=2))
    assert list(study.like(replicate=1)) == ["u", "v"]


def test_a_histogram_takes_numpys_result_or_rows():
    counts, edges = np.histogram([0.1, 0.2, 1.5, 3.5, 3.6, 3.7], [0, 1, 2, 3, 4])
    rows = [[0, 2], [1, 1], [2, 0], [3, 3], [4, 0]]
    bins = [[0, 1, 2], [1, 2, 1], [3, 4, 3]]
    np.savetxt("bins.txt", bins)
    for table in ((counts, edges), (edges, counts), rows, [*rows[:-1], [4]], bins, "bins.txt"):
        assert randgrid.histogram(seed=1, count=5, table=table).recipe["table"].tolist() == rows
    for table in ((counts, edges), bins):
        with pytest.raises(ValueError, match=r"use randgrid\.histogram"):
            randgrid.tabulated(seed=1, count=5, table=table)


def test_a_command_spells_out_times_and_a_matrix():
    shape = dict(path=4, step=40, factor=2)
    np.savetxt("m.txt", [[1, 0.5], [0.5, 1]])
    for matrix in ("m.txt", [[1, 0.5], [0.5, 1]]):
        paths = dict(bridge=True, times=np.geomspace(1, 9, 40), correlation=matrix)
        z = randgrid.normal(generator="philox", seed=1, shape=shape, **paths)
        assert report(["digest", *shlex.split(z.command())[3:]])["digest"] == z.digest()


@pytest.mark.parametrize(
    ("distribution", "theirs", "ours"),
    [
        ("normal", "size", "shape"),
        ("normal", "loc", "mean"),
        ("normal", "scale", "stddev"),
        ("exponential", "scale", "mean"),
        ("poisson", "lam", "mean"),
        ("student_t", "df", "dof"),
        ("binomial", "n", "trials"),
        ("binomial", "p", "probability"),
        ("categorical", "p", "weights"),
    ],
)
def test_numpys_keywords_are_answered_with_ours(distribution, theirs, ours):
    with pytest.raises((TypeError, ValueError), match=f"{theirs}.*: give {ours}"):
        getattr(randgrid, distribution)(seed=1, count=3, **{theirs: 1})


def test_the_jump_diffusion_is_priced_within_its_error_bar():
    """Lewis's Fourier integral, taken with mpmath, gives 12.761288594 for these parameters."""
    options = "--generator philox --seed 1 --shape path=2^16,step=64 --variable dW"
    options += " --distribution normal --variable jumps --distribution poisson --mean 0.015625"
    run(f"generate study.h5 {options} --variable sizes --distribution normal")
    lines = execute([sys.executable, ROOT / "examples/jump_diffusion.py", "study.h5"]).stdout
    found = {name: float(value) for name, value in map(str.split, lines.splitlines())}
    assert found["closed_form"] == pytest.approx(12.761288594, abs=1e-8)
    assert abs(found["price"] - found["closed_form"]) < 2 * found["standard_error"] < 0.2
