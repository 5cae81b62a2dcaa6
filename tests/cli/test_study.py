"""Several variables in one file."""

import os
import shlex
import shutil
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import xarray
import xxhash

from harness import (
    IO_LAYERS,
    PROGRAM,
    STANDIN,
    STUDY,
    TILE,
    assert_resumes,
    execute,
    fault,
    fingerprint,
    flip_bit,
    make_partial,
    messages,
    needs_standin,
    only_message,
    printed,
    report,
    run,
    run_in_little_memory,
    unbroken,
)

# What each variable of STUDY is, as a dataset of its own.
ALONE = {
    "dW": "--distribution normal --shape path=40000,step=64",
    "jumps": "--distribution poisson --mean 0.1 --type int32 --shape path=40000,event=70",
    "spot": "--distribution lognormal --sigma 0.2 --shape path=40000",
    "σ": "--type float32 --shape step=64",
}
SMALL = "--generator philox --seed 1 --shape path=8,step=4"


def digest_alone(name, more=""):
    recipe = f"--generator philox --seed 1 --stream {name} {ALONE[name]} {more}"
    return run(f"digest {recipe}").stdout.strip()


def by_name(found, key):
    return {each["dataset"][1:]: each[key] for each in found["datasets"]}


def recipes(arguments):
    return by_name(report(f"generate y.h5 --dry-run {arguments}"), "recipe")


def test_each_variable_is_its_recipe_alone_and_the_digest_is_as_defined():
    made = report(f"generate x.h5 {STUDY}", 3)
    alone = {name: digest_alone(name) for name in ALONE}
    assert by_name(made, "digest") == alone
    records = b"".join(name.encode() + b"\0" + alone[name].encode() for name in sorted(alone))
    assert made["digest"] == xxhash.xxh3_128_hexdigest(records)
    for other in (f"digest {STUDY}", "info x.h5", "verify x.h5", "verify x.h5 --quick"):
        found = report(other, 2 if other[0] != "i" else None)
        assert (found["digest"], by_name(found, "digest")) == (made["digest"], alone)
    assert (made["tiles"], made["tiles_done"]) == (13, 13)
    assert all(at % 2**16 == 0 for at in by_name(report("info x.h5"), "values_offset").values())
    assert report(f"generate x.h5 {STUDY}")["status"] == "unchanged"
    assert by_name(report("stats x.h5", 2), "ok") == dict.fromkeys(ALONE, True)
    assert report("overlap x.h5")["datasets"] == 4
    assert report("info x.h5 --variable spot")["digest"] == alone["spot"]
    with h5py.File("x.h5") as file:
        assert np.array_equal(printed("--like x.h5 --variable spot"), file["spot"])


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("ranks", [2, 5])
def test_the_file_is_the_same_on_any_ranks(ranks, layer):
    assert_resumes(f"{STUDY} --checkpoint-every 0", ranks, env=IO_LAYERS[layer])


@needs_standin
def test_a_gpu_writes_the_same_file():
    assert_resumes(STUDY, 2, program=STANDIN)


def test_readers_show_just_the_variables_on_their_axes():
    np.savetxt("long.txt", np.arange(1, 5001))
    run(f"generate x.h5 {STUDY} --variable kind --distribution categorical --table long.txt")
    axes = {"dW": ("path", "step"), "jumps": ("path", "event"), "spot": ("path",), "σ": ("step",)}
    axes["kind"] = ("path", "step")
    for engine in ("h5netcdf", "netcdf4"):
        with xarray.open_dataset("x.h5", engine=engine) as opened:
            assert {name: each.dims for name, each in opened.variables.items()} == axes
    with netCDF4.Dataset("x.h5") as opened:
        assert set(opened.dimensions) == {"path", "step", "event"}
    with h5py.File("x.h5") as file:
        datasets = [each for each in file.values() if isinstance(each, h5py.Dataset)]
        found = {each.name[1:]: each.dims for each in datasets if not each.is_scale}
        assert {name: tuple(axis.label for axis in dims) for name, dims in found.items()} == axes
    execute(["ncdump", "-h", "x.h5"])
    run("verify x.h5")


def test_own_options_override_common_ones_and_those_that_they_stand_in_for():
    Path("w.txt").write_text("1\n2\n")
    found = recipes(
        f"{SMALL} --distribution categorical --table w.txt --replicate 3 --variable a "
        "--variable b --weights 4,5,6 --count 7 --replicate 0 --variable c --no-stream"
    )
    assert [each["weights"] for each in found.values()] == [[1, 2], [4, 5, 6], [1, 2]]
    assert [each.get("stream") for each in found.values()] == ["a", "b", None]
    assert [each.get("replicate", 0) for each in found.values()] == [3, 0, 3]
    assert (found["b"]["count"], "shape" in found["b"], found["c"]["shape"]) == (7, False, [8, 4])


def test_a_common_table_may_come_through_a_pipe():
    options = f"{SMALL} --distribution categorical --variable a --variable b"
    piped = execute(["bash", "-c", f"{PROGRAM} digest --table <(echo 1; echo 2) {options}"])
    assert piped.stdout == run(f"digest --weights 1,2 {options}").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--variable a --variable b --variable a", "'a' is given twice"),
        ("--variable a/b", "slash"),
        ("--variable=-a", "netCDF cannot hold"),
        ("--variable ''", "is empty"),
        (f"--variable {'a' * 64}", "longer than 63"),
        ("--variable values", "is taken"),
        ("--variable randgrid", "is taken"),
        ("--variable a --shape randgrid=3", "cannot name both"),
        ("--variable path", "cannot name both an axis and a variable"),
        ("--variable a --variable b --shape a=3", "cannot name both an axis and a variable"),
        ("--variable a --variable b --shape path=9", "'path' has the length 8 in 'a' and 9 in 'b'"),
        ("--stream s --variable a --variable b", "'a' and 'b' would be made of the same draws"),
        ("--no-stream --variable a --variable b --no-stream", "same draws"),
        ("--variable a --variable b --stream a", "same draws"),
        ("--variable a --seed 2 --seed 3", "given twice"),
        ("--mean 1 --variable a --distribution normal --variable b", "variable 'b': --mean does"),
        (" ".join(f"--variable v{k}" for k in range(257)), "at most 256 variables"),
        ("--variable a --count 2^60 --variable b", "more than 2^60"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_study_is_refused_before_anything_is_made(options, cause):
    assert cause in only_message(run(f"generate x.h5 {SMALL} {options}", code=2))
    assert os.listdir() == []


def test_variables_share_draws_on_purpose_and_such_a_study_can_be_repeated():
    run(f"generate x.h5 {SMALL} --variable u --stream s --variable v --stream s --high 2")
    with h5py.File("x.h5") as file:
        assert np.array_equal(2 * file["u"][...], file["v"])
    run("overlap x.h5", code=1)
    run("generate again.h5 --like x.h5 --replicate 1")
    run([*shlex.split(report("info x.h5")["command"])[1:], "--dry-run"])


def test_unshuffled_sobol_variables_need_their_own_dimensions():
    study = "--generator sobol --scramble owen --seed 1 --shape path=8,step=4 --variable a"
    assert "--first-dimension" in only_message(run(f"digest {study} --variable b", code=2))
    run(f"digest {study} --variable b --first-dimension 4")


def test_like_repeats_changes_extends_and_gathers():
    run(f"generate x.h5 {STUDY}")
    again = report("digest --like x.h5 --replicate 2", 2)
    assert by_name(again, "digest") == {name: digest_alone(name, "--replicate 2") for name in ALONE}
    before = recipes("--like x.h5")
    found = recipes("--like x.h5 --variable jumps --mean 3 --variable new --shape path=40000")
    assert found.pop("new").items() >= dict(generator="philox", seed=1, stream="new").items()
    assert found == before | {"jumps": before["jumps"] | {"mean": 3}}
    assert "same draws" in only_message(run("digest --like x.h5 --stream s", code=2))
    assert "just one --variable" in only_message(run("print --like x.h5", code=2))

    alone = report("generate one.h5 --like x.h5 --dataset spot")
    assert alone["digest"] == digest_alone("spot")
    gathered = report("digest --variable renamed --like one.h5")
    assert by_name(gathered, "digest") == {"renamed": alone["digest"]}
    found = recipes("--like one.h5 --variable a --variable b --distribution normal")
    assert [each["stream"] for each in found.values()] == ["a", "b"]


def test_a_common_shape_changes_the_lengths_of_a_repeated_studys_axes():
    run(f"generate x.h5 {STUDY.replace('40000', '4')} --variable flat --count 7")
    for shape, step in (("path=9,step=5", 5), ("path=9", 64)):
        found = by_name(report(f"digest --like x.h5 --shape {shape}"), "shape")
        assert found == dict(dW=[9, step], jumps=[9, 70], spot=[9], σ=[step], flat=[7])
    for size in ("--shape path=9,factor=2", "--count 9"):
        assert "one size cannot suit" in only_message(run(f"digest --like x.h5 {size}", code=2))
    run(f"generate y.h5 {SMALL} --variable a --variable b")
    assert by_name(report("digest --like y.h5 --shape 2,3,4"), "shape")["b"] == [2, 3, 4]


def test_the_printed_and_the_cited_commands_make_the_same_file():
    np.savetxt("m.txt", 0.3 + 0.7 * np.eye(8))
    more = "--variable z --distribution normal --correlation m.txt --shape path=40000,factor=8"
    run(f"generate x.h5 {STUDY} {more}")
    os.remove("m.txt")
    run(["generate", "copy.h5", *shlex.split(report("info x.h5")["command"])[3:]])
    citation = run("info x.h5 --cite").stdout
    assert citation.count("Parallel random numbers") == 1
    os.remove("x.h5")
    run(shlex.split(citation.split('"')[1])[1:])
    assert fingerprint("x.h5") == fingerprint("copy.h5")


def test_the_ranks_share_the_tiles_of_all_the_variables():
    tiny = " ".join(f"--variable v{k}" for k in range(12))
    shares = report(f"generate x.h5 {SMALL} {tiny} --dry-run --ranks 4")["shares"]
    assert [each["tiles"] for each in shares] == [3] * 4
    shares = report(f"generate x.h5 {STUDY} --dry-run --ranks 2")["shares"]
    found = [[(part["dataset"], part["tiles"]) for part in each["parts"]] for each in shares]
    assert found == [[("/dW", 5), ("/jumps", 2)], [("/jumps", 4), ("/spot", 1), ("/σ", 1)]]
    make_partial(STUDY, 2, after=0)
    done = by_name(report("info x.h5"), "tiles_done")
    assert done["dW"] > 0 and done["jumps"] > 0


def test_a_stopped_study_is_described_and_resumes_past_damage():
    make_partial(STUDY, after=7)
    found = report("info x.h5")
    assert (found["complete"], found["digest"]) == (False, None) and 5 < found["tiles_done"] < 13
    assert "not complete" in only_message(run("verify x.h5", code=1))
    assert "--like x.h5.partial" in only_message(run(f"generate x.h5 {STUDY} --seed 2", code=2))
    flip_bit("x.h5.partial", "dW", 8 * TILE)
    flip_bit("x.h5.partial", "jumps", 0)
    result = run("generate x.h5 --like x.h5", 3)
    assert "making 2 damaged tiles" in messages(result)[-1]
    assert fingerprint("x.h5") == unbroken(STUDY)


@pytest.mark.parametrize("layer", IO_LAYERS)
def test_a_failed_write_is_reported_and_loses_nothing(layer):
    env = IO_LAYERS[layer] | fault("ENOSPC", "write", 2, rank=1)
    result = run(f"generate x.h5 {STUDY} --checkpoint-every 0", 3, env=env, code=1)
    assert "No space left" in result.stderr
    assert_resumes(STUDY)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("--variable a --variable b", "--variable a", "has 2 variables and not 1"),
        ("--variable a", "--variable b", "has no variable 'b'"),
        ("--variable a", "--variable a --high 2", "variable 'a' differs in --high"),
        ("--variable a", "", "holds a study"),
        ("", "--variable a", "is not a study"),
    ],
)
def test_another_study_is_replaced_only_by_force(first, second, cause):
    run(f"generate x.h5 {SMALL} {first}")
    assert cause in only_message(run(f"generate x.h5 {SMALL} {second}", code=2))
    run(f"generate x.h5 {SMALL} {second} --force")
    assert fingerprint("x.h5") == unbroken(f"{SMALL} {second}")


def test_a_study_replaces_itself_unless_a_user_has_added_to_it():
    run(f"generate x.h5 {SMALL} --variable a")
    run("generate x.h5 --like x.h5 --replicate 1 --force")
    with h5py.File("x.h5", "r+") as file:
        file["results"] = [1, 2]
    refused = run("generate x.h5 --like x.h5 --replicate 2 --force", code=2)
    assert "would be lost" in only_message(refused)


def test_damage_is_found_and_repaired():
    run(f"generate x.h5 {STUDY}")
    flip_bit("x.h5", "jumps", 4 * 3 * TILE)
    found = by_name(report("verify x.h5 --quick", code=1), "bad_tiles")
    assert {name: bad[0]["tile"] for name, bad in found.items() if bad} == {"jumps": 3}
    run("verify x.h5 --repair", 2)
    assert fingerprint("x.h5") == unbroken(STUDY)

    digest = report("info x.h5")["digest"].encode()
    Path("x.h5").write_bytes(Path("x.h5").read_bytes().replace(digest, b"0" * 32))
    assert not report("verify x.h5 --quick", 2, code=1)["digest_ok"]
    run("verify x.h5 --repair")
    assert fingerprint("x.h5") == unbroken(STUDY)

    for attribute in ([b"dW", b"dW"], [b"a/b"], 7):
        shutil.copy("x.h5", "y.h5")
        with h5py.File("y.h5", "r+") as file:
            file.attrs["randgrid_variables"] = np.array(attribute)
        assert "randgrid_variables" in only_message(run("verify y.h5", code=1))
    with h5py.File("x.h5", "r+") as file:
        del file["spot"]
    assert "no dataset '/spot'" in messages(run("verify x.h5", code=1))[0]


def test_ranks_with_different_variables_are_told_so():
    first = [PROGRAM, "digest", *SMALL.split(), "--variable", "a"]
    result = execute(["mpirun", "-n", "1", *first, ":", "-n", "1", *first[:-1], "b"], code=2)
    assert "given to some ranks and not to others" in only_message(result)


def test_a_hundred_variables_take_little_memory():
    variables = " ".join(f"--variable v{k} --alpha {1 + k}" for k in range(100))
    run_in_little_memory(f"generate x.h5 --seed 1 --count 2^19 --distribution gamma {variables}")
    assert len(report("verify x.h5 --quick")["datasets"]) == 100
