"""librandgrid_hdf5 in another's program, and the commands on datasets in others' files."""

import shlex
import tempfile
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

from harness import (
    BUILD,
    GUEST,
    IO_LAYERS,
    TILE,
    execute,
    fault,
    messages,
    needs_standin,
    only_message,
    printed,
    report,
    run,
    run_on_a_small_disk,
)

PATHS = "--generator philox --seed 1 --distribution normal --type float32"
PATHS += " --shape path={},step=100,factor=3"


def write(ranks, env=None):
    """The one outcome that every rank has."""
    lines = run("write ./x.h5", ranks, program=GUEST, env=env).stdout.splitlines()
    assert lines == lines[:1] * ranks
    return lines[0]


def assert_only_the_hosts_own(path="x.h5"):
    with h5py.File(path) as file:
        assert file["own"][()] == 42 and list(file["inputs"]) == []


def copy(source, group, name, **storage):
    made = group.create_dataset(name, data=source[:], **storage)
    made.attrs.update({key: source.attrs[key] for key in source.attrs if "DIMENSION" not in key})
    return made


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("ranks", [1, 3])
def test_the_dataset_is_the_one_that_generate_makes(ranks, layer):
    assert write(ranks, IO_LAYERS[layer]) == "0 "
    run(f"generate own.h5 {PATHS.format(20000)}")
    with h5py.File("x.h5") as file, h5py.File("own.h5") as own:
        ours, theirs = file["inputs/dW"], own["values"]
        assert (ours[:] == theirs[:]).all() and set(ours.attrs) == set(theirs.attrs)
        for key in set(ours.attrs) - {"DIMENSION_LIST"}:
            assert np.array_equal(ours.attrs[key], theirs.attrs[key]), key
        scales = {name: each.id.get_storage_size() for name, each in file["inputs"].items()}
        assert scales == {"dW": ours.nbytes, "path": 0, "step": 0, "factor": 0}
    for engine in ("netcdf4", "h5netcdf"):
        with xarray.open_dataset("x.h5", group="inputs", engine=engine) as found:
            assert dict(found["dW"].sizes) == {"path": 20000, "step": 100, "factor": 3}
            assert (found["dW"][-1, -1] == printed("--like own.h5", np.float32)[-3:]).all()


def test_it_is_a_guest_on_each_half_of_a_split_communicator():
    result = run("manners ./even.h5 ./odd.h5", 4, program=GUEST)
    assert (result.stdout, result.stderr) == ("", "")
    found = report("verify odd.h5", 2, code=1)
    assert {each["dataset"]: each["ok"] for each in found["datasets"]} == {
        "/changed": False,
        "/inputs/again": True,
        "/inputs/dW": True,
        "/kind": True,
    }
    with h5py.File("even.h5") as file:
        assert [axis[0].name for axis in file["kind"].dims] == ["/path_", "/kind_", "/own_"]
        assert file["inputs/again"].dims[0][0] == file["inputs/dW"].dims[0][0]
    command = report("info odd.h5 --dataset kind")["command"]
    made = report(shlex.split(command)[1:])
    assert made["digest"] == found["datasets"][-1]["digest"]


@needs_standin
def test_ranks_take_their_own_gpus_and_go_back_to_the_callers():
    program = BUILD / "tests/gpu/standin_guest"
    run("manners ./x.h5", 2, program=program, env={"STANDIN_DEVICES": "3"})


def test_one_rank_needs_no_mpi_io():
    run("alone x.h5", program=GUEST)
    assert report("verify x.h5")["datasets"][0]["ok"]


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize(
    "what, call, after, rank, words",
    [
        ("ENOSPC", "write", 0, 0, "No space left"),
        ("ENOSPC", "write", 3, 2, "No space left"),
        ("EIO", "write", 1, 1, "Input/output error"),
        ("short", "write", 2, 1, "cannot write"),
        ("EDQUOT", "reserve", 0, 0, "quota"),
        ("EIO", "sync", 4, 1, "cannot sync"),
    ],
)
def test_a_fault_on_one_rank_reaches_all(what, call, after, rank, words, layer):
    once = {"FAULT_ONCE": "1"} if call == "sync" else {}
    outcome = write(3, {**IO_LAYERS[layer], **fault(what, call, after, rank), **once})
    if what == "short" and outcome == "0 ":
        run("verify x.h5")  # this MPI-IO wrote the rest itself
        return
    assert outcome.startswith("7 ") and words in outcome
    assert_only_the_hosts_own()


def test_a_failure_takes_a_long_table_away_too():
    assert "Input/output error" in write(3, {**fault("EIO", "write", 1, 1), "WEIGHTED": "1"})
    assert_only_the_hosts_own()


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("is_foreseen", [True, False])
def test_a_disk_that_really_fills_under_three_ranks(is_foreseen, layer):
    script = f"mpirun -n 3 {GUEST} write disk/x.h5; cp disk/x.h5 ."
    sizes = (20, 0) if is_foreseen else (30, 12)
    result = run_on_a_small_disk(script, *sizes, IO_LAYERS[layer])
    (outcome,) = set(result.stdout.splitlines())
    assert ("not enough space" if is_foreseen else "cannot write") in outcome
    assert_only_the_hosts_own()


@pytest.fixture
def copies(in_empty_folder):
    """A chunked and compressed copy, a plain copy of another input, and other things."""
    run(f"generate own.h5 {PATHS.format(4000)}")
    run("generate other.h5 --like own.h5 --stream jumps --shape 50,3")
    with h5py.File("own.h5") as own, h5py.File("other.h5") as other, h5py.File("x.h5", "w") as file:
        copy(own["values"], file, "in put/dW", chunks=(64, 30, 2), compression="gzip", shuffle=True)
        other.copy("values", file, "jumps")
        file["values"] = [1, 2]
        file["link"] = h5py.SoftLink("/jumps")
        file["far"] = h5py.ExternalLink("own.h5", "/values")


def test_the_commands_cover_every_dataset_or_the_one_named(copies):
    assert [each["dataset"] for each in report("info x.h5")["datasets"]] == ["/in put/dW", "/jumps"]
    assert run("verify x.h5", 2).stdout.count("is sound") == 2
    assert "x.h5:/jumps is complete" in run("info x.h5 --dataset jumps").stdout
    assert "No two of the 2" in run("overlap x.h5").stdout
    assert "x.h5:/in put/dW and own.h5 have" in run("overlap x.h5 own.h5", code=1).stdout
    one = "x.h5 --dataset '/in put/dW'"
    assert report(f"stats {one}", 2)["mean"] == pytest.approx(report("stats own.h5")["mean"])
    assert report(f"verify {one} --quick")["digest"] == report(f"digest --like {one}")["digest"]


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("stats x.h5", "one of /in put/dW, /jumps"),
        ("print --like x.h5", "give --dataset"),
        ("verify x.h5 --dataset values", "that have a recipe: /in put/dW, /jumps"),
        ("info own.h5 --dataset done", "that have a recipe: /values"),
        ("print --seed 1 --count 1 --dataset jumps", "only for the file that --like"),
        ("overlap x.h5 --dataset jumps", "at least two"),
    ],
)
def test_a_doubt_about_which_dataset_is_refused(copies, arguments, words):
    assert words in only_message(run(arguments, code=2))


def test_one_changed_value_is_found_and_not_repaired(copies):
    with h5py.File("x.h5", "r+") as file:
        file["in put/dW"][3000, 5, 1] += 1e-6
    before = Path("x.h5").read_bytes()
    bad, good = report("verify x.h5", 2, code=1)["datasets"]
    assert [each["tile"] for each in bad["bad_tiles"]] == [3000 * 300 // TILE] and good["ok"]
    assert "digest" in messages(run("verify x.h5 --quick", code=1))[0]
    assert "--repair changes only" in messages(run("verify x.h5 --repair", code=1))[0]
    assert Path("x.h5").read_bytes() == before


@pytest.mark.parametrize("key, value", [("seed", 2), ("complete", 0), ("digest", b"0" * 32)])
def test_a_changed_attribute_is_found(copies, key, value):
    with h5py.File("x.h5", "r+") as file:
        file["jumps"].attrs.modify(key, value)
    assert "/jumps" in messages(run("verify x.h5", code=1))[0]


def test_a_whole_file_that_was_repacked():
    run(f"generate own.h5 {PATHS.format(2000)}")
    execute(["h5repack", "-f", "GZIP=1", "own.h5", "x.h5"])
    assert report("verify x.h5")["datasets"][0]["digest"] == report("info own.h5")["digest"]
    run("stats x.h5")


def test_thousands_of_datasets_share_their_axes():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:  # Each dataset is synced.
        run(f"many {folder}/x.h5", 1, program=GUEST)
        run(f"verify {folder}/x.h5 --dataset z5499")
        with h5py.File(f"{folder}/x.h5") as file:
            assert file["z5499"].dims[1][0].name == "/step" and len(file) == 5500 + 3
