"""To and from HDF5, dask and xarray; and the manual's page."""

import doctest
import pickle
import shlex
import sys
import tracemalloc
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

import randgrid
from harness import ROOT, fixture, flip_bit, make_partial, report, run, run_on_a_small_disk

Z = randgrid.normal(generator="philox", seed=1, stream="é", shape=dict(path=2000, step=90, f=3))
DATA = ROOT / "tests/data"
WITH_SEVERAL_DATASETS = ("host", "study", "three-tiles")
FIXTURES = [
    each
    for each in sorted(DATA.glob("format-*/*.h5*"))
    if not each.name.startswith(WITH_SEVERAL_DATASETS)
]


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


def test_to_hdf5_on_a_disk_that_is_too_small_harms_nothing():
    Path("fill.py").write_text(
        """
import h5py, numpy as np, randgrid
for count in range(100_000, 135_000, 700):
    with h5py.File("disk/x.h5", "w") as file:
        file["mine"] = np.arange(9999)
        try:
            randgrid.normal(seed=1, count=count).to_hdf5(file, "z")
            print("written")
        except OSError as error:
            assert "not enough space" in str(error) and "z" not in file
            print("refused")
    with h5py.File("disk/x.h5") as file:
        assert np.array_equal(file["mine"], np.arange(9999))
        if "z" in file:
            randgrid.verify(file)
"""
    )
    result = run_on_a_small_disk(f"LD_PRELOAD= {sys.executable} fill.py", 1)
    assert set(result.stdout.split()) == {"written", "refused"}


def test_hundreds_of_datasets_share_one_axis_whose_list_stays_short():
    with h5py.File("x.h5", "w") as file:
        for number in range(300):
            Z.like(shape={"path": 2, f"own{number // 290}": 3}).to_hdf5(file, f"z{number}")
        assert len(file["path"].attrs["REFERENCE_LIST"]) == 256
    run("verify x.h5 --dataset z299")
    for engine in ("netcdf4", "h5netcdf"):
        with xarray.open_dataset("x.h5", engine=engine) as found:
            assert (found["z280"].dims, found["z299"].dims) == (("path", "own0"), ("path", "own1"))


@pytest.mark.parametrize(
    "damage, words",
    [
        (lambda: flip_bit("x.h5", "values", 8 * 2**19), "tile 1 is not"),
        (lambda: flip_bit("x.h5", "checksums", 9), "/checksums is damaged"),
        (lambda: flip_bit("x.h5", "done", 1), "/done is damaged"),
        (lambda: set_attribute("offset", 1), "attributes are damaged"),
        (lambda: set_attribute("digest", b"0" * 32), "digest is damaged"),
        (lambda: set_attribute("complete", 0), "not complete"),
    ],
)
def test_verify_passes_a_sound_file_and_finds_any_damage(damage, words):
    run(shlex.split(Z.command())[1:])
    with h5py.File("x.h5", "r+") as file:
        Z.like(shape=(2, 2)).to_hdf5(file, "added/z")
    randgrid.verify("x.h5")
    damage()
    randgrid.verify("x.h5", dataset="/added/z")
    with pytest.raises(randgrid.Mismatch, match=words):
        randgrid.verify("x.h5")


def set_attribute(name, value):
    with h5py.File("x.h5", "r+") as file:
        file["values"].attrs.modify(name, value)


def test_verify_covers_every_dataset_of_an_older_users_file():
    path = fixture("format-2/host.h5.gz")
    randgrid.verify(path)
    flip_bit(path, report(f"info {path}")["datasets"][-1]["dataset"], 0)
    with pytest.raises(randgrid.Mismatch):
        randgrid.verify(path)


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


def test_xarray_makes_only_the_points_that_are_picked():
    cube = Z.like(shape=dict(x=2**20, y=2**20, w=2, z=2**18))
    x, y, z = np.arange(30) * 33333, np.arange(30)[::-1] * 30011, np.arange(30) * 8191
    named = cube.to_xarray()
    points = {name: xarray.DataArray(at, dims="site") for name, at in dict(x=x, y=y, z=z).items()}
    assert np.array_equal(named.isel(points).transpose("site", "w"), cube[x, y, :, z])
    assert np.array_equal(named.isel(x=x, y=y, z=z), cube[np.ix_(x, y, [0, 1], z)])
    assert np.array_equal(named.isel(x=7, y=y, z=z), cube[np.ix_([7], y, [0, 1], z)][0])


@pytest.mark.parametrize(
    "stream, name", [("rates/dW", "rates_dW"), ("-x ", "_x_"), ("path", "path_"), (None, None)]
)
def test_any_stream_goes_through_netcdf(stream, name):
    z = Z.like(shape=dict(path=3), stream=stream, no_stream=stream is None)
    z.to_xarray().to_netcdf("x.nc")
    with xarray.open_dataarray("x.nc") as found:
        assert (found.name, found.attrs.get("stream")) == (name, stream) and np.array_equal(
            found, z
        )


@pytest.mark.parametrize(
    "module, call",
    [("h5py", lambda: randgrid.open("x.h5")), ("xxhash", Z.digest), ("dask.array", Z.to_dask)],
)
def test_a_missing_extra_is_named(monkeypatch, module, call):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"pip install {module.partition('.')[0]}"):
        call()


@pytest.mark.parametrize("page", ["python.md", "tasks.md"])
def test_the_manuals_examples(page):
    text = (ROOT / "docs" / page).read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted > 10 and result.failed == 0


def test_a_table_and_a_recipe_come_from_a_file_whole_or_partial_as_on_the_command_line():
    run("generate x.h5 --seed 1 --count 9 --distribution categorical --weights 1,0,3")
    from_file = randgrid.categorical(seed=1, count=9, table="x.h5")
    assert from_file.recipe["weights"].tolist() == [1, 0, 3]
    with pytest.raises(ValueError, match="its recipe has no table"):
        randgrid.tabulated(seed=1, count=9, table="x.h5")
    Path("x.h5").rename("x.h5.partial")
    digest = report("digest --like x.h5")["digest"]
    assert randgrid.open("x.h5").digest() == digest == from_file.digest()
