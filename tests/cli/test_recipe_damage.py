"""A damaged recipe is told from damaged values, and never makes a repair destroy sound ones."""

import struct

import h5py
import numpy as np
import pytest
import xxhash

from harness import RECIPE, TILE, fingerprint, flip_bit, only_message, printed, report, run

MTGP = "--generator mtgp32-11213 --seed 1 --distribution bits --nb 6 --np 524288 --sets 3"
ORDER = """generator distribution low high mean stddev type resolution nb nt np seed offset state
    substream spacing sets first_set sequence_version stream replicate count epoch"""


def edit(path="x.h5", **attributes):
    """None deletes an attribute."""
    with h5py.File(path, "r+") as file:
        stored = file["values"].attrs
        for name, value in attributes.items():
            if value is None:
                del stored[name]
            else:
                stored[name] = np.array(value, stored[name].dtype)


def make_as_release_1_did(recipe):
    run(f"generate x.h5 {recipe} --no-stream --sequence-version 1")
    edit(recipe_checksum=None, format_version=1)


def drop_a_set():
    edit(sets=2, set_numbers=[0, 1], set_first_blocks=[0, 3])


@pytest.mark.parametrize("recipe", [RECIPE, MTGP, "--seed 7 --count 9 --low -1 --epoch 3"])
def test_the_checksum_is_the_one_that_the_manual_defines(recipe):
    run(f"generate x.h5 {recipe}")
    with h5py.File("x.h5") as file:
        stored = dict(file["values"].attrs)
    values = {name: stored[name].tobytes() for name in ORDER.split() if name in stored}
    records = [f"{name}\0".encode() + struct.pack("<Q", len(v)) + v for name, v in values.items()]
    assert stored["recipe_checksum"] == xxhash.xxh3_64_intdigest(b"".join(records))


@pytest.mark.parametrize(
    "change",
    [
        dict(seed=6),
        dict(offset=1),
        dict(high=1.0000000000000002),
        dict(resolution=32),
        dict(substream=1),
        dict(state=[12345] * 5 + [12344]),
        dict(recipe_checksum=1),
        dict(storage_index=b"i = t + nt*n + nt*nb*b"),
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_changed_attribute_is_noticed_by_every_reader(change):
    run("generate x.h5 --seed 7 --count 1000")
    edit(**change)
    before = fingerprint("x.h5")
    for reader in ("info", "stats", "verify --quick", "verify --repair --force"):
        assert "attributes are damaged" in only_message(run(f"{reader} x.h5", code=1))
    assert fingerprint("x.h5") == before


@pytest.mark.parametrize("recipe, damage", [(RECIPE, lambda: edit(seed=6)), (MTGP, drop_a_set)])
def test_an_older_files_recipe_is_tried_on_a_sample(recipe, damage):
    make_as_release_1_did(recipe)
    assert report("verify x.h5 --quick", 2)["recipe_ok"]
    damage()
    assert not report("verify x.h5 --quick", 2, code=1)["recipe_ok"]


def test_an_older_files_list_of_sets_guards_their_number():
    make_as_release_1_did(MTGP)
    edit(sets=2)
    assert "set_numbers" in only_message(run("info x.h5", code=1))


@pytest.mark.parametrize("mode", ["", "--quick", "--quick --force"])
@pytest.mark.parametrize("more", [None, ("values", 4 * TILE * 4), ("checksums", 0)])
def test_an_older_files_sound_tiles_are_not_rewritten(mode, more):
    make_as_release_1_did(MTGP)
    drop_a_set()
    if more:
        flip_bit("x.h5", *more)
    before = fingerprint("x.h5")
    assert "attributes may be" in only_message(run(f"verify x.h5 --repair {mode}", 2, code=1))
    assert fingerprint("x.h5") == before


def test_force_makes_the_values_follow_the_recipe():
    make_as_release_1_did(MTGP)
    drop_a_set()
    assert report("verify x.h5 --repair --force", 2)["repaired"]
    with h5py.File("x.h5") as file:
        wanted = printed(MTGP.replace("--sets 3", "--sets 2"), np.uint32)
        assert np.array_equal(file["values"][:].ravel(), wanted)
    assert "--repair" in only_message(run("verify x.h5 --force", code=2))


@pytest.mark.parametrize("mode", ["", "--quick"])
def test_an_older_files_damaged_values_need_no_force(mode):
    make_as_release_1_did(MTGP)
    sound = fingerprint("x.h5")
    flip_bit("x.h5", "values", 0)
    flip_bit("x.h5", "checksums", 8 * 5)
    run(f"verify x.h5 --repair {mode}", 2)
    assert fingerprint("x.h5") == sound
