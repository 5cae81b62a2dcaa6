"""Each read, write and sync fails in turn. It is reported as what it is, and no work is lost."""

import itertools
import os
import shutil
from pathlib import Path

import pytest

from harness import (
    done_tiles,
    fault,
    fingerprint,
    flip_bit,
    make_partial,
    only_message,
    run,
    unbroken,
)

RECIPE = "--generator mtgp32 --seed 1 --distribution bits --nb 2 --np 280000"  # two tiles
GENERATE = f"generate x.h5 {RECIPE} --backend cpu --threads 1 --quiet"
EVERY_CALL = ["read", "write", "sync"]


def each_failure(arguments, call):
    """Runs the command from the same files each time, with one more of its calls passing."""
    start = Path(f"{os.getcwd()}-start")
    log = Path(f"{os.getcwd()}-struck")
    shutil.copytree(".", start)
    for after in itertools.count():
        for name in os.listdir():
            os.remove(name)
        shutil.copytree(start, ".", dirs_exist_ok=True)
        settings = {"FAULT_ONCE": "1", "FAULT_FOLDER": os.getcwd(), "FAULT_LOG": str(log)}
        result = run(arguments, code=None, env={**fault("EIO", call, after), **settings})
        if not log.exists():
            assert result.returncode == 0 and after > 0
            return
        log.unlink()
        if result.returncode == 0 and "mca_fbtl_posix_preadv" in result.stderr:
            # Open MPI 5 prints the error but does not return it, and HDF5 2 reads that part again.
            assert fingerprint("x.h5") == unbroken(RECIPE)
            continue
        assert result.returncode == 1, f"{call} {after}"
        assert "Input/output error" in only_message(result), f"{call} {after}"
        yield


def assert_finishes(arguments):
    run(arguments)
    assert fingerprint("x.h5") == unbroken(RECIPE) and os.listdir() == ["x.h5"]


@pytest.mark.parametrize("call", EVERY_CALL)
def test_a_new_file(call):
    for _ in each_failure(GENERATE, call):
        assert_finishes(GENERATE)


@pytest.mark.parametrize("call", EVERY_CALL)
def test_resuming_with_force(call):
    make_partial(RECIPE, after=0)
    for _ in each_failure(f"{GENERATE} --force", call):
        assert os.path.exists("x.h5") or 0 in done_tiles()
        assert_finishes(GENERATE)


def test_a_whole_file_is_not_taken_for_a_foreign_one():
    run(GENERATE)
    for _ in each_failure(f"{GENERATE} --force", "read"):
        assert fingerprint("x.h5") == unbroken(RECIPE) and os.listdir() == ["x.h5"]


@pytest.mark.parametrize("call", EVERY_CALL)
def test_repairing(call):
    run(GENERATE)
    flip_bit("x.h5", "values", 4 * 550000)
    repair = "verify x.h5 --repair --backend cpu --threads 1"
    for _ in each_failure(repair, call):
        assert_finishes(repair)


@pytest.mark.parametrize(
    "reader", ["info x.h5", "verify x.h5 --quick", "stats x.h5", "print --like x.h5 --limit 1"]
)
def test_reading(reader):
    run(GENERATE)
    assert len(list(each_failure(reader, "read"))) > 5
