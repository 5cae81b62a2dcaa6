"""Disks that fill or fail. There is a message and no hang, and never exit 0 with wrong data."""

import os
import resource

import pytest

from harness import (
    IO_LAYERS,
    PROGRAM,
    RECIPE,
    assert_resumes,
    done_tiles,
    execute,
    fault,
    fingerprint,
    messages,
    only_message,
    run,
    run_on_a_small_disk,
    unbroken,
)

GENERATE = f"generate x.h5 {RECIPE} --checkpoint-every 0"
CAUSES = {"ENOSPC": "No space left", "EIO": "Input/output error", "EDQUOT": "quota"}


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize("rank", range(3))
@pytest.mark.parametrize("error", ["short", "ENOSPC", "EIO"])
def test_a_failed_write_on_one_rank(error, rank, layer):
    result = run(GENERATE, 3, code=None, env={**IO_LAYERS[layer], **fault(error, "write", 2, rank)})
    if error == "short" and result.returncode == 0:
        assert fingerprint("x.h5") == unbroken()  # this MPI-IO wrote the rest itself
        return
    assert result.returncode == 1 and not os.path.exists("x.h5")
    assert f"rank {rank} " in only_message(result)
    assert CAUSES.get(error, "cannot write") in only_message(result)
    assert done_tiles() == [0, 1, 4, 5, 8, 9]
    assert_resumes()


def test_a_quota_met_by_every_rank_is_reported_once():
    result = run(GENERATE, 4, code=1, env=fault("EDQUOT", "write", 1))
    assert CAUSES["EDQUOT"] in only_message(result)
    assert_resumes()


def test_the_message_outlives_the_abort_under_a_slow_launcher():
    slowly = "while sleep 1.5; do dd bs=64k count=1 status=none; done"
    rank = f"exec {PROGRAM} {GENERATE} --quiet 2> >({slowly} >&2)"
    failing = fault("ENOSPC", "write", 0, 1)
    result = execute(["mpirun", "-n", "2", "bash", "-c", rank], code=1, env=failing)
    assert CAUSES["ENOSPC"] in only_message(result)


@pytest.mark.parametrize("component", ["vulcan", "dynamic_gen2"])
def test_a_write_lost_by_the_users_own_choice_of_component_is_caught(component):
    chosen = {"OMPI_MCA_fcoll": component, **IO_LAYERS["ompio"]}
    result = run(GENERATE, 3, code=1, env={**chosen, **fault("ENOSPC", "write", 2)})
    assert messages(result) and not os.path.exists("x.h5")
    assert_resumes(ranks=3, env=chosen)


@pytest.mark.parametrize("rank", range(3))
def test_no_tile_is_marked_done_until_every_rank_has_synced(rank):
    result = run(GENERATE, 3, code=1, env=fault("EIO", "sync", 0, rank))
    assert f"rank {rank} " in only_message(result) and "cannot sync" in only_message(result)
    assert done_tiles() == []
    assert_resumes()


def test_a_failed_reservation_is_given_back():
    result = run(GENERATE, 2, code=1, env=fault("EDQUOT", "reserve"))
    assert CAUSES["EDQUOT"] in only_message(result) and os.listdir() == []


@pytest.mark.parametrize("error", ["ENOSYS", "524", "EPROTO", "EINVAL"])
def test_a_file_system_that_cannot_reserve_is_no_obstacle(error):
    assert_resumes(env=fault(error, "reserve"))


def test_a_file_larger_than_the_disk_is_refused_at_once():
    result = run("generate x.h5 --seed 1 --count 2^58 --quiet", 3, code=1)
    assert "not enough space" in only_message(result) and os.listdir() == []


def test_a_file_size_limit_is_seen_beforehand():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, 2**24))

    assert "ulimit -f" in only_message(run(GENERATE, code=1, preexec_fn=limit))
    assert os.listdir() == []


@pytest.mark.parametrize("layer", IO_LAYERS)
def test_a_disk_that_really_fills_under_three_ranks(layer):
    job = f"mpirun -n 3 {PROGRAM} generate disk/x.h5 {RECIPE} --checkpoint-every 0"
    script = f"""{job} || echo "exit $?"
        rm disk/hog; LD_PRELOAD= {job} --quiet; cp disk/x.h5 ."""
    result = run_on_a_small_disk(script, 30, 15, IO_LAYERS[layer])
    assert "exit 1" in result.stdout and "randgrid: " in result.stderr
    assert fingerprint("x.h5") == unbroken()


def test_a_full_standard_output_is_an_error():
    result = execute(["sh", "-c", f"{PROGRAM} print --seed 1 --count 5 >/dev/full"], code=1)
    assert "No space left" in only_message(result)
