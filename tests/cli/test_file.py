"""The file that `generate` writes."""

import os

import h5py
import numpy as np
import pytest
import xxhash

from harness import (
    IO_LAYERS,
    RECIPE,
    TILE,
    TILES,
    fingerprint,
    printed,
    report,
    run,
    run_in_little_memory,
    unbroken,
)


def test_h5py_reads_the_values_the_recipe_and_the_records():
    summary = report(f"generate x.h5 {RECIPE}", 3)
    assert os.listdir() == ["x.h5"]
    with h5py.File("x.h5") as file:
        values = file["values"]
        assert (values.shape, values.dtype, values.chunks) == ((23, 2601, 100), "<f4", None)
        assert [axis.label for axis in values.dims] == ["block", "point", "thread"]
        path = 1234
        alone = f"--seed 1 --distribution exponential --type float --offset {path * 2601}"
        assert np.array_equal(
            values[path // 100, :, path % 100], printed(f"{alone} --count 2601", np.float32)
        )
        flat = values[:].ravel()
        assert np.array_equal(flat, printed(RECIPE, np.float32))
        checksums = [
            xxhash.xxh3_64_intdigest(flat[k : k + TILE]) for k in range(0, flat.size, TILE)
        ]
        assert file["checksums"][:].tolist() == checksums
        assert file["done"][:].tolist() == [1] * TILES
        digest = xxhash.xxh3_128_hexdigest(np.array(checksums, "<u8"))
        stored = {name: np.asarray(value).tolist() for name, value in values.attrs.items()}
    assert b"2^127" in stored.pop("draw_index") and stored.pop("recipe_checksum")
    assert stored.pop("working_seed") == summary["working_seed"]
    assert len(stored.pop("DIMENSION_LIST")) == 3
    assert stored == {
        "DIMENSION_LABELS": ["block", "point", "thread"],
        "generator": b"mrg32k3a",
        "distribution": b"exponential",
        "type": b"float32",
        "spacing": b"packed",
        "stream": b"exponential",
        "ordering": b"interleaved",
        "storage_index": b"i = t + nt*n + nt*np*b",
        "digest": digest.encode(),
        "state": [12345] * 6,
        **dict(mean=1, resolution=32, nb=23, nt=100, np=2601, seed=1, offset=0, substream=0),
        **dict(sequence_version=2, format_version=3, complete=1),
    }
    assert summary["digest"] == digest == run(f"digest {RECIPE}", 5).stdout.strip()
    assert set(summary["seconds"]) == {"generating", "writing", "syncing", "total"}


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
def test_the_file_is_the_same_on_any_ranks(ranks, layer):
    run(f"generate x.h5 {RECIPE} --threads {1 + ranks % 3}", ranks, env=IO_LAYERS[layer])
    assert fingerprint("x.h5") == unbroken()


@pytest.mark.parametrize("generator", ["mtgp32-11213", "mtgp32", "mtgp32-44497", "mt19937"])
def test_a_twisters_file_is_the_same_on_any_ranks(generator):
    recipe = f"--generator {generator} --seed 5 --distribution bits --nb 3 --nt 7 --np 200001"
    for ranks in (3, 7):
        run(f"generate {ranks}.h5 {recipe} --threads 2", ranks)
        assert fingerprint(f"{ranks}.h5") == unbroken(recipe)
    assert report(f"digest {recipe} --threads 3", 2)["digest"] == report("info 3.h5")["digest"]


@pytest.mark.parametrize(
    "shape",
    [
        "--count 1",
        "--count 1200001",
        "--nb 1 --nt 3 --np 500000",
        "--nb 600001 --nt 2 --np 1",
        "--nb 4000 --np 301",
        "--nb 2 --nt 65536 --np 9 --spacing substream --resolution 53",
    ],
)
def test_awkward_shapes_and_idle_ranks(shape):
    run(f"generate x.h5 --seed 2 {shape}", 4)
    with h5py.File("x.h5") as file:
        assert file["values"].ndim == (1 if "count" in shape else 3)
        assert np.array_equal(file["values"][:].ravel(), printed(f"--seed 2 {shape}"))


def test_the_file_records_its_sets():
    recipe = "--generator mtgp32 --seed 9 --distribution bits --first-set 120 --nt 10 --np 30000"
    assert report(f"generate x.h5 {recipe} --nb 7 --sets ranks", 3)["recipe"]["sets"] == 3
    with h5py.File("x.h5") as file:
        values = file["values"]
        assert values.attrs["set_numbers"].tolist() == [120, 121, 122]
        assert values.attrs["set_first_blocks"].tolist() == [0, 3, 5]
        alone = printed(f"{recipe.replace('120', '121')} --nb 2 --sets 1", np.uint32)
        assert np.array_equal(values[3:5].ravel(), alone)
    assert report(f"generate x.h5 {recipe} --nb 7 --sets ranks", 2)["status"] == "unchanged"


def test_a_large_file_is_aligned_and_memory_stays_bounded():
    arguments = "generate x.h5 --seed 1 --nb 1 --nt 65536 --np 800 --threads 64 --backend cpu"
    run_in_little_memory(arguments)
    assert report("info x.h5")["values_offset"] == 16 * 2**20


@pytest.mark.parametrize("count", [1, 5000, 2**20 + 1])
def test_the_values_of_any_file_start_on_a_page_and_come_last(count):
    weights = "1," * 5000 + "1"
    run(f"generate x.h5 --seed 1 --count {count} --distribution categorical --weights {weights}")
    start = report("info x.h5")["values_offset"]
    assert start % 2**16 == 0 and os.path.getsize("x.h5") == start + 8 * count


LONG_PATH = "/".join(["d" * 199] * 4) + "/" + "n" * 200


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("name", ["z", "a b", "ufs:a:b", "données-数", "-'\"$x\n", LONG_PATH])
def test_awkward_names(name, layer):
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    words = ["generate", "--seed", "1", "--count", "6e5", "--hint", "cb_nodes=1", "--", name]
    run(words, 3, env=IO_LAYERS[layer])
    assert fingerprint(name) == unbroken("--seed 1 --count 6e5")
    assert os.listdir(os.path.dirname(name) or ".") == [os.path.basename(name)]


def test_philox_paths_are_substreams_up_to_the_last():
    last = 2**64 - 1
    recipe = "--generator philox --seed 1 --distribution bits --nb 1 --np 6"
    both = printed(f"{recipe} --nt 2 --first-substream {last - 1}", np.uint32)
    assert np.array_equal(both[1::2], printed(f"{recipe} --first-substream {last}", np.uint32))
    assert "run out" in run(f"print {recipe} --nt 2 --first-substream {last}", code=2).stderr


@pytest.mark.parametrize(
    "recipe, authors",
    [
        ("--seed 1", ["L'Ecuyer", "Kelton"]),
        ("--generator mtgp32 --seed 1", ["Saito"]),
        ("--generator sobol --scramble none", ["Sobol", "Kuo"]),
        (
            "--generator sobol --seed 1 --distribution normal --bridge",
            ["Sobol", "Kuo", "Owen", "Vegdahl", "Burley", "Caflisch"],
        ),
    ],
)
def test_a_citation_has_the_command_the_digest_and_only_the_algorithms_used(recipe, authors):
    run(f"generate x.h5 {recipe} --shape 4,4")
    found, text = report("info x.h5"), run("info x.h5 --cite").stdout
    sentence, _, *references = text.splitlines()
    assert all(each in sentence for each in (found["command"], found["digest"], "randgrid 2."))
    assert all(name in line for name, line in zip(authors, references, strict=True))
    assert report("info x.h5 --cite")["citation"] == text
