"""Rounds of several tiles, which a job chooses when each write has a delay."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (
    IO_LAYERS,
    IS_MPICH,
    PROGRAM,
    STANDIN,
    TILE,
    fault,
    fingerprint,
    needs_standin,
    run,
    unbroken,
)

# 103 tiles of 2 MiB, whose borders fall inside rows and blocks.
WORDS = "--seed 1 --distribution bits --nb 207 --nt 100 --np 2601"
LAGGING = fault("lag", "write") | {"FAULT_SIZES": "sizes"}

# MPICH writes a run of two tiles in several calls, the longest of which is more than one tile.
LONGEST_WRITE_OF_PAIRS = 1.25 if IS_MPICH else 2


def tiles_in_each_write():
    return [int(line) / (4 * TILE) for line in Path("sizes").read_text().split()]


@pytest.mark.parametrize(
    "layer, ranks, program",
    [
        ("ompio", 3, PROGRAM),
        ("romio", 3, PROGRAM),
        pytest.param("ompio", 2, STANDIN, marks=needs_standin),
    ],
)
def test_large_rounds_give_the_same_file(layer, ranks, program):
    run(f"generate x.h5 {WORDS}", ranks, program=program, env=LAGGING | IO_LAYERS[layer])
    assert max(tiles_in_each_write()) >= 8
    assert fingerprint("x.h5") == unbroken(WORDS)


def test_a_twisters_threads_write_separate_runs_in_one_round():
    recipe = f"--generator mt19937 {WORDS}"
    run(f"generate x.h5 {recipe} --threads 3", env=LAGGING)
    assert max(tiles_in_each_write()) >= LONGEST_WRITE_OF_PAIRS
    assert fingerprint("x.h5") == unbroken(recipe)


def test_a_repair_of_scattered_tiles_changes_only_those():
    run(f"generate x.h5 {WORDS}")
    with h5py.File("x.h5", "r+") as file:
        for tile in np.flatnonzero(np.arange(103) % 3 != 2):
            file["values"][np.unravel_index(tile * TILE + 5, file["values"].shape)] ^= 1
    run("verify x.h5 --repair", 2, env=LAGGING)
    assert LONGEST_WRITE_OF_PAIRS <= max(tiles_in_each_write()) <= 2
    assert fingerprint("x.h5") == unbroken(WORDS)
