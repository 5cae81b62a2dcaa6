"""Finding and mending damage, and refusing files that are not what they should be."""

import os
import random
from pathlib import Path

import h5py
import numpy as np
import pytest
import xxhash

from harness import RECIPE, TILE, fingerprint, flip_bit, only_message, report, run, unbroken

BLOCK = 100 * 2601
BYTES = 4 * 23 * BLOCK


@pytest.mark.parametrize("mode", ["", "--quick"])
def test_one_flipped_bit_anywhere_is_found_and_repaired(mode):
    run(f"generate x.h5 {RECIPE}")
    assert "is sound" in run(f"verify x.h5 {mode}", 3).stdout
    dice = random.Random(1)
    for byte in [
        0,
        4 * TILE - 1,
        4 * TILE,
        BYTES - 1,
        dice.randrange(BYTES),
        dice.randrange(BYTES),
    ]:
        flip_bit("x.h5", "values", byte, dice.randrange(8))
        result = run(f"verify x.h5 {mode}", dice.choice([None, 3]), code=1)
        tile = byte // 4 // TILE
        first, last = tile * TILE // BLOCK, min(22, ((tile + 1) * TILE - 1) // BLOCK)
        blocks = f"blocks {first} to {last}" if first < last else f"block {first}"
        assert result.stdout == f"bad: tile {tile}, {blocks}\n"
        assert "1 bad tile" in only_message(result)
        run(f"verify x.h5 {mode} --repair", dice.choice([None, 2]))
        assert fingerprint("x.h5") == unbroken() and os.listdir() == ["x.h5"]


def test_damage_to_the_records_is_found_and_repaired():
    recipe = f"{RECIPE} --generator mt19937"
    run(f"generate x.h5 {recipe}")
    flip_bit("x.h5", "checksums", 8 * 7)
    flip_bit("x.h5", "done", 2)
    flip_bit("x.h5", "values", 4 * TILE * 10)
    found = report("verify x.h5 --threads 3", 2, code=1)
    assert [each["tile"] for each in found["bad_tiles"]] == [2, 7, 10] and not found["digest_ok"]
    assert report("verify x.h5 --repair --threads 2")["repaired"]
    assert fingerprint("x.h5") == unbroken(recipe)


def test_a_wrong_digest_is_found_and_repaired():
    digest = report(f"generate x.h5 {RECIPE}")["digest"].encode()
    Path("x.h5").write_bytes(Path("x.h5").read_bytes().replace(digest, b"0" * 32))
    assert "digest" in only_message(run("verify x.h5 --quick", code=1))
    assert "without --quick" in only_message(run("verify x.h5 --quick --repair", code=1))
    run("verify x.h5 --repair", 2)
    assert fingerprint("x.h5") == unbroken()


def test_wrong_values_under_matching_checksums_need_the_full_check():
    run("generate x.h5 --seed 1 --count 6e5")
    with h5py.File("x.h5", "r+") as file:
        file["values"][-1] = 0.5
        file["checksums"][1] = xxhash.xxh3_64_intdigest(file["values"][TILE:])
        digest = xxhash.xxh3_128_hexdigest(file["checksums"][:])
        file["values"].attrs.modify("digest", np.bytes_(digest))
    run("verify x.h5 --quick")
    assert report("verify x.h5", code=1)["bad_tile_count"] == 1
    assert report("verify x.h5 --repair")["digest"] == report("digest --like x.h5")["digest"]


def test_repair_does_not_overwrite_good_data_from_a_damaged_recipe():
    run(f"generate x.h5 {RECIPE}")
    with h5py.File("x.h5", "r+") as file:
        file["values"].attrs.modify("seed", np.uint64(3))
    before = fingerprint("x.h5")
    assert "attributes" in only_message(run("verify x.h5 --repair", 2, code=1))
    assert fingerprint("x.h5") == before


def assert_refused(words):
    for reader in ("info", "verify", "stats"):
        assert words in only_message(run(f"{reader} x.h5", code=1))
    assert words in only_message(run("print --like x.h5", code=2))


@pytest.mark.parametrize(
    "name, value, words",
    [
        ("format_version", 4, "format_version is 4"),
        ("sequence_version", 3, "sequence_version is 3"),
        ("seed", None, "seed is missing"),
        ("seed", 1.5, "seed has the wrong type"),
        ("seed", -1, "seed has an impossible"),
        ("seed", np.arange(1000), "seed has the wrong type or size"),
        ("generator", 7, "generator has the wrong type"),
        ("generator", np.bytes_("x" * 9000), "generator has the wrong type"),
        ("generator", np.bytes_("xorwow"), "generator has a value"),
        ("state", np.zeros(6, np.uint32), "not a valid recipe"),
        ("resolution", 0, "not a valid recipe"),
        ("high", np.nan, "not a valid recipe"),
        ("nb", 2**62, "not a valid recipe"),
        ("nb", 2**40, "type and shape"),
        ("type", np.bytes_("float32"), "type and shape"),
        ("count", 7, "count does not agree"),
        ("complete", 9, "complete has an impossible"),
        ("digest", np.bytes_("oops"), "digest has an impossible"),
    ],
)
def test_bad_attributes_are_refused_by_name(name, value, words):
    run("generate x.h5 --seed 1 --nb 2 --nt 3 --np 4 --resolution 32")
    with h5py.File("x.h5", "r+") as file:
        if value is None:
            del file["values"].attrs[name]
        else:
            file["values"].attrs[name] = value
    assert_refused(words)


def test_other_files_are_refused():
    assert_refused("No such file")
    run(f"generate x.h5 {RECIPE}")
    os.truncate("x.h5", BYTES // 2)
    assert_refused("truncated")
    assert "truncated" in only_message(run("verify x.h5", 3, code=1))
    Path("x.h5").write_text("1,2,3\n")
    assert_refused("not an HDF5 file")
    with h5py.File("x.h5", "w") as file:
        file["temperature"] = [1.0]
    assert_refused("no dataset /values")
    with h5py.File("x.h5", "w") as file:
        file["values"] = [1.0]
    assert_refused("format_version is missing")


def test_records_that_were_moved_are_refused():
    run("generate x.h5 --seed 1 --count 9")
    with h5py.File("x.h5", "r+") as file:
        del file["done"]
        file.create_dataset("done", data=np.ones(1, np.uint8), compression="gzip")
    assert_refused("/done is not stored contiguously")
