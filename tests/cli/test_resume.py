"""Stopping, being killed, and going on."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
import xxhash

from harness import (
    IO_LAYERS,
    RECIPE,
    STUDY,
    TILE,
    TILES,
    assert_resumes,
    command,
    done_tiles,
    fault,
    fingerprint,
    finish,
    flip_bit,
    make_partial,
    needs_open_mpi,
    only_message,
    pause,
    paused,
    report,
    run,
    unbroken,
)

KILLS = int(os.environ.get("RANDGRID_SOAK_KILLS", 12))


@pytest.mark.parametrize("rank, name", [(0, "SIGUSR1"), (1, "SIGTERM"), (2, "SIGINT")])
def test_a_signal_to_one_rank_stops_all_at_a_checkpoint(rank, name):
    result = run(f"generate x.h5 {RECIPE}", 3, code=75, env=fault(name, "write", 1, rank))
    assert "6 of 12 tiles" in only_message(result)
    assert os.listdir() == ["x.h5.partial"] and done_tiles() == [0, 1, 4, 5, 8, 9]
    assert "kept 6 of 12 tiles" in assert_resumes(ranks=rank + 1).stderr


def test_a_partial_file_never_passes_for_whole():
    make_partial()
    for name in ("x.h5", "x.h5.partial"):
        assert "NOT complete: 3 of 12" in run(f"info {name}").stdout
    facts = report("info x.h5")
    assert (facts["complete"], facts["digest"], facts["tiles_done"]) == (False, None, 3)
    assert facts["command"].startswith("randgrid generate x.h5 --")
    os.rename("x.h5.partial", "x.h5")
    for check in ("verify x.h5", "verify x.h5 --quick --repair", "stats x.h5"):
        assert "not complete" in only_message(run(check, 2, code=1))
    assert "unfinished" in only_message(run(f"generate x.h5 {RECIPE}", code=2))


def test_the_remaining_tiles_are_shared_evenly():
    make_partial(after=5)
    make_partial(ranks=3, after=0)
    assert done_tiles() == [0, 1, 2, 3, 4, 5, 6, 8, 10]
    assert_resumes(ranks=7)


def zero_4_kib(file):
    file["values"][2, 100:111] = 0


def mark_falsely(file):
    file["done"][7] = 1


def spoil_a_checksum(file):
    file["checksums"][0] ^= 1


def forge_a_tile(file):
    file["values"][0, 0, 0] = 1
    file["checksums"][0] = xxhash.xxh3_64_intdigest(file["values"][:3].ravel()[:TILE])


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("damage", [zero_4_kib, mark_falsely, spoil_a_checksum, forge_a_tile])
def test_a_damaged_kept_tile_is_made_again(damage, ranks):
    make_partial()
    with h5py.File("x.h5.partial", "r+") as file:
        damage(file)
    assert report(f"generate x.h5 {RECIPE}", ranks)["tiles_remade"] == 1
    assert fingerprint("x.h5") == unbroken()


def test_a_checksum_that_changes_under_the_job_is_not_sealed():
    words = command(f"generate x.h5 {RECIPE} --checkpoint-every 0")
    with paused(words, pause("write", 8)) as job:
        flip_bit("x.h5.partial", "checksums", 0)
        assert finish(job) == 1
    assert_resumes()


@pytest.mark.parametrize("signal_name, code", [("SIGUSR1", 75), ("SIGKILL", -signal.SIGKILL)])
def test_a_job_that_never_has_time_to_read_all_its_kept_tiles_still_finishes(signal_name, code):
    """The first run fails at its very end. Each later one can read about 25 of the 60 tiles."""
    recipe = RECIPE.replace("--nb 23", "--nb 120")
    run(f"generate x.h5 {recipe}", code=1, env=fault("EIO", "rename", 1))
    flip_bit("x.h5.partial", "values", 0)
    arguments = f"generate x.h5 {recipe} --threads 1"
    arguments += " --checkpoint-every 0" if signal_name == "SIGKILL" else ""
    codes = []
    while 0 not in codes:
        assert len(codes) < 6
        codes.append(run(arguments, code=None, env=fault(signal_name, "read", 450)).returncode)
    assert codes[:2] == [code, code] and fingerprint("x.h5") == unbroken(recipe)


def test_sets_ranks_takes_tiles_by_set_and_resumes_on_other_ranks():
    recipe = "--generator mtgp32 --seed 1 --distribution bits --nb 4 --np 1400000"
    make_partial(f"{recipe} --sets ranks", ranks=3, after=0)
    assert done_tiles() == [0, 6, 9]
    run(f"generate x.h5 {recipe} --sets ranks --threads 2", 5)
    assert fingerprint("x.h5") == unbroken(f"{recipe} --sets 3")


def test_a_kill_loses_only_the_work_since_the_last_checkpoint():
    arguments = f"generate x.h5 {RECIPE} --checkpoint-every 0"
    run(arguments, code=-signal.SIGKILL, env=fault("SIGKILL", "write", 5))
    assert done_tiles() == [0, 1, 2, 3, 4]
    assert_resumes()


@pytest.mark.parametrize(
    "call, after", [("rename", 0), ("reserve", 0), *(("sync", k) for k in range(6)), ("rename", 1)]
)
def test_a_kill_at_each_step_of_a_files_life(call, after):
    run(f"generate x.h5 {RECIPE}", code=-signal.SIGKILL, env=fault("SIGKILL", call, after))
    assert not os.path.exists("x.h5")
    assert_resumes(ranks=None)


def is_locked(path):
    try:
        return f":{os.stat(path).st_ino} " in Path("/proc/locks").read_text()
    except FileNotFoundError:
        return False


def kill_some(job, dice):
    children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    ranks = [int(pid) for pid in children]
    for pid in dice.choice([ranks, dice.sample(ranks, min(1, len(ranks))), [job.pid, *ranks]]):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def datasets_in(path):
    """Gives the name, the values and the marks of /values, or of each variable."""
    with h5py.File(path) as file:
        for name in file.get("randgrid", ["values"]):
            done = file["done" if name == "values" else f"randgrid/{name}/done"]
            yield name, file[name][:].ravel(), done[:]


def count_right_done_tiles(wanted):
    count = 0
    for name, found, done in datasets_in("x.h5.partial"):
        for tile in np.flatnonzero(done):
            part = slice(tile * TILE, (tile + 1) * TILE)
            assert np.array_equal(found[part], wanted[name][part])
            count += 1
    return count


@needs_open_mpi  # MPICH's can wait for ever after a kill
@pytest.mark.parametrize("is_study", [False, True])
def test_a_soak_of_random_kills(is_study):
    single = RECIPE.replace("--nb 23", f"--nb {6 * TILES}")
    recipe = STUDY.replace("40000", "120000") if is_study else single
    run(f"generate whole.h5 {recipe}")
    wanted = {name: values for name, values, _ in datasets_in("whole.h5")}
    os.remove("whole.h5")
    dice = random.Random(2026)
    kills = 0
    work_was_kept = False
    while kills < KILLS or not work_was_kept:
        assert kills < 10 * KILLS, "no kill came after a checkpoint"
        job = subprocess.Popen(
            command(f"generate x.h5 {recipe} --checkpoint-every 0.005 --quiet", dice.randint(1, 5)),
            env={**os.environ, **IO_LAYERS[dice.choice(list(IO_LAYERS))]},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        while job.poll() is None and not is_locked("x.h5.lock"):
            time.sleep(0.001)
        time.sleep(dice.uniform(0, 0.12))
        if job.poll() is None:
            kill_some(job, dice)
        job.communicate(timeout=60)
        if os.path.exists("x.h5"):
            assert fingerprint("x.h5") == unbroken(recipe)
            os.remove("x.h5")
            continue
        assert job.returncode != 0
        kills += 1
        if os.path.exists("x.h5.partial"):
            work_was_kept |= count_right_done_tiles(wanted) > 0
    assert_resumes(recipe)
