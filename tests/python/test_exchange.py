"""To and from HDF5, dask and xarray; and the manual's page."""

import doctest
import pickle
import shlex
import sys
import tracemalloc

import h5py
import numpy as np
import pytest
import xarray

import randgrid
from harness import ROOT, fixture, make_partial, report, run

Z = randgrid.normal(generator="philox", seed=1, stream="é", shape=dict(path=2000, step=90, f=3))
DATA = ROOT / "tests/data"
FIXTURES = [each for each in sorted(DATA.glob("format-*/*.h5*")) if "host" not in each.name]


@pytest.mark.parametrize(
    "z",
    [
        Z,
        randgrid.bits(generator="mtgp32", seed=1, nb=5, nt=7, np=11),
        randgrid.categorical(seed=1, count=99, weights=np.arange(5000)),
        randgrid.normal(seed=1, shape=(3, 2), correlation=[[1, 0.5], [0.5, 1]]),
    ],
    ids=repr,
)
def test_to_hdf5_writes_what_the_program_would(z):
    with h5py.File("x.h5", "w") as file:
        file["in/path"] = 1
        assert np.array_equal(z.to_hdf5(file, "in/z"), z)
        with pytest.raises(ValueError, match="already exists"):
            z.to_hdf5(file["in"], "z")
    run("verify x.h5")
    run(shlex.split(randgrid.open("x.h5").command("own.h5"))[1:])
    with h5py.File("x.h5") as file, h5py.File("own.h5") as own:
        ours, theirs = file["in/z"].attrs, own["values"].attrs
        assert set(ours) == set(theirs)
        for key in set(ours) - {"DIMENSION_LIST", "weights"}:
            assert np.array_equal(ours[key], theirs[key]), key
    with xarray.open_dataset("x.h5", group="in", engine="h5netcdf") as found:
        assert [name.rstrip("_") for name in found["z"].dims] == list(z.dims)


def test_to_hdf5_holds_only_a_tile_and_leaves_nothing_if_it_is_stopped(monkeypatch):
    with h5py.File("x.h5", "w") as file:
        tracemalloc.start()
        randgrid.bits(seed=1, shape=(2, 2**23)).to_hdf5(file, "long")
        assert tracemalloc.get_traced_memory()[1] < 2**23
        tracemalloc.stop()

        def interrupt(*_):
            raise KeyboardInterrupt

        monkeypatch.setattr(h5py.Dataset, "__setitem__", interrupt)
        for z in (Z, Z.like(distribution="categorical", weights=np.arange(5000), stream="k")):
            with pytest.raises(KeyboardInterrupt):
                z.to_hdf5(file, "stopped")
        assert set(file) == {"long", "axis_0", "axis_1"}


@pytest.mark.parametrize("path", [each.relative_to(DATA) for each in FIXTURES], ids=str)
def test_open_reads_the_files_of_every_format(path):
    z = randgrid.open(fixture(path))
    again = [z, z.like(), randgrid.array(**z.recipe), pickle.loads(pickle.dumps(z))]
    assert {each.digest() for each in again} == {
        report(["digest", "--like", fixture(path)])["digest"]
    }


def test_a_pickle_of_release_1_1_0_keeps_its_values():
    z = pickle.loads((DATA / "format-2/array.pickle").read_bytes())
    assert z.digest() == "3fb266a94a1582d77d24ffc59fed9df2"


def test_open_takes_a_partial_file_and_a_choice_of_dataset():
    make_partial()
    assert randgrid.open("x.h5.partial").shape == (23, 2601, 100)
    with h5py.File("two.h5", "w") as file:
        for k in range(2):
            Z.like(shape=(2, 2), replicate=k + 1).to_hdf5(file, f"runs/{k}")
        assert randgrid.open(file["runs/0"]).recipe["replicate"] == 1
    assert randgrid.open("two.h5", "/runs/1").recipe["replicate"] == 2
    with pytest.raises(ValueError, match="one of .'runs/0', 'runs/1'"):
        randgrid.open("two.h5")


@pytest.mark.parametrize(
    "key, value, words",
    [
        ("offset", 2, "recipe_checksum"),
        ("format_version", 9, "newer randgrid"),
        ("np", 3, "does not agree with np"),
        ("generator", None, "generator"),
    ],
)
def test_open_refuses_damaged_attributes(key, value, words):
    run("generate x.h5 --seed 1 --shape 3,4")
    with h5py.File("x.h5", "r+") as file:
        attributes = file["values"].attrs
        attributes.modify(key, value) if value else attributes.pop(key)
    with pytest.raises(ValueError, match=words):
        randgrid.open("x.h5")


@pytest.mark.parametrize("chunks", ["auto", (700, 31, 2), (999, -1, 1)])
def test_dask_gives_the_same_values_for_any_chunks(chunks):
    lazy = Z.to_dask(chunks)
    assert np.array_equal(lazy.compute(), Z)
    assert np.array_equal(lazy[::7, [5, 1]].compute(), Z[::7, [5, 1]])
    assert lazy.name == Z.like().to_dask(chunks).name != Z.like(seed=2).to_dask(chunks).name


def test_dasks_workers_in_other_processes_make_their_own_parts():
    lazy = Z.to_dask((1000, -1, -1))
    assert np.array_equal(lazy.compute(scheduler="processes", num_workers=2), Z)


@pytest.mark.parametrize("chunks", [None, (2**37, 90, 1)])
def test_xarray_has_the_axes_and_the_recipe_and_stays_lazy(chunks):
    z = Z.like(shape=dict(path=2**40, step=90, f=3))
    named = z.to_xarray(chunks)
    assert named.dims == ("path", "step", "f") and named.attrs["seed"] == 1 and named.name == "é"
    assert "path: 1099511627776" in repr(named)
    if chunks is None:
        assert np.array_equal(named.isel(path=-1, f=[2, 0]), z[-1][:, [2, 0]])
        assert np.array_equal(named[[9, 2], [4, 1], 0], z[np.ix_([9, 2], [4, 1], [0])][..., 0])
        named[:2].to_netcdf("x.nc")


@pytest.mark.parametrize(
    "module, call",
    [("h5py", lambda: randgrid.open("x.h5")), ("xxhash", Z.digest), ("dask.array", Z.to_dask)],
)
def test_a_missing_extra_is_named(monkeypatch, module, call):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"pip install {module.partition('.')[0]}"):
        call()


def test_the_manuals_examples():
    text = (ROOT / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted > 10 and result.failed == 0
