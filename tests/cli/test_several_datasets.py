"""A generated file with several datasets, each with its own checksums and progress."""

from pathlib import Path

import xarray

from harness import BUILD, TILE, fault, fingerprint, flip_bit, report, run

WRITER = BUILD / "tests" / "jobs_as_library"
RECIPES = {
    "dW": "--distribution normal --count 1500000",
    "jumps": "--distribution poisson --mean 2 --count 2500000",
}


def write(path, ranks=None, **more):
    """Gives the numbers of tiles kept and done."""
    return tuple(map(int, run(path, ranks, program=WRITER, **more).stdout.split()))


def test_each_dataset_is_what_its_recipe_gives_alone():
    assert write("x.h5", 2) == (0, 8)
    for name, recipe in RECIPES.items():
        alone = report(f"digest --generator philox --seed 0 {recipe}")["digest"]
        assert report(f"verify x.h5 --dataset {name}")["digest"] == alone
        assert report(f"info x.h5 --dataset {name}")["values_offset"] % 2**16 == 0
    with xarray.open_dataset("x.h5", engine="h5netcdf") as opened:
        assert set(opened.data_vars) == set(RECIPES)
    assert write("x.h5") == (8, 8)


def test_a_stopped_file_resumes_to_the_same_bytes_on_other_ranks():
    write("whole.h5")
    kept, done = write("x.h5", env=fault("SIGUSR1", "write", 4))
    assert kept == 0 and 3 < done < 8 and not Path("x.h5").exists()
    progress = [each["tiles_done"] for each in report("info x.h5.partial")["datasets"]]
    assert progress == [3, done - 3]
    assert write("x.h5", 3) == (done, 8)
    assert fingerprint("x.h5") == fingerprint("whole.h5")


def test_one_datasets_bad_tile_is_found_by_its_checksum_and_repaired():
    write("x.h5")
    sound = fingerprint("x.h5")
    flip_bit("x.h5", "jumps", 8 * 3 * TILE)
    found = report("verify x.h5 --quick", code=1)["datasets"]
    assert [[bad["tile"] for bad in each["bad_tiles"]] for each in found] == [[], [3]]
    run("verify x.h5 --repair", 2)
    assert fingerprint("x.h5") == sound
