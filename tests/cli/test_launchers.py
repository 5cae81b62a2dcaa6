"""What launchers do to a job, and what it does about them."""

import ctypes
import fcntl
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (
    BUILD,
    IO_LAYERS,
    PROGRAM,
    RECIPE,
    assert_resumes,
    command,
    execute,
    fault,
    finish,
    make_partial,
    only_message,
    pause,
    paused,
    report,
    run,
    run_in_control_group,
    wait_until,
)


@pytest.mark.parametrize("variable", ["PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_separate_copies_are_noticed_under_any_launcher(variable):
    result = run(f"generate x.h5 {RECIPE}", env={variable: "3"}, code=1)
    assert "3 separate copies" in only_message(result) and variable in only_message(result)
    assert os.listdir() == []


def test_a_long_wait_is_reported_once_and_a_short_one_never():
    settings = {**pause("write", 2, rank=1), "RANDGRID_STALL_SECONDS": "0.05"}
    words = command(f"generate x.h5 {RECIPE}", 2)
    with open("log", "w") as log, paused(words, settings, stderr=log) as job:
        wait_until(lambda: re.search("rank 0 .*waited", Path("log").read_text()))
        assert finish(job) == 0
    assert len(re.findall("rank 0 .*waited", Path("log").read_text())) == 1
    assert "waited" not in run(f"generate y.h5 {RECIPE}", 2, env=fault("slow", "write", 4)).stderr


def test_a_signal_is_answered_between_jumps():
    """Each of the 128 sets takes a far jump, and all lie in the first tiles."""
    recipe = "--generator mtgp32-44497 --seed 1 --nb 2^20 --np 1 --resolution 32"
    recipe += f" --offset {2**64 - 1}"
    job = subprocess.Popen(command(f"generate x.h5 {recipe} --threads 64"), stderr=subprocess.PIPE)
    wait_until(lambda: os.path.exists("x.h5.partial") or job.poll() is not None)
    job.send_signal(signal.SIGUSR1)
    assert b"keeps 0 of 2 tiles" in job.communicate()[1] and job.returncode == 75


def test_the_jobs_run_as_a_library_on_halves_of_a_communicator():
    result = run("", 4, program=BUILD / "tests" / "jobs_as_library")
    assert result.stdout + result.stderr == ""
    for half in (0, 1):
        digest = run(f"digest --seed {half} --count 2e6").stdout.strip()
        assert digest in run(f"verify {half}.h5").stdout


def test_many_lone_jobs_at_once_do_not_disturb_each_other():
    os.mkdir("tmp")
    job = f"{PROGRAM} generate {{}}.h5 --seed 1 --replicate {{}} --count 1000 --quiet"
    script = f"unset OMPI_MCA_orte_tmpdir_base; seq 100 | xargs -P4 -I{{}} {job}"
    assert execute(["sh", "-c", script], env={"TMPDIR": os.path.abspath("tmp")}).stderr == ""
    assert len(os.listdir()) == 101 and os.listdir("tmp") == []


def test_a_semaphore_that_a_killed_job_left_taken_does_not_hang_the_next():
    name = f"taken-{os.getpid()}.h5"
    libc = ctypes.CDLL(None)
    libc.sem_open.restype = ctypes.c_void_p
    semaphore = f"OMPIO_{name}.partial".encode()
    assert libc.sem_open(semaphore, os.O_CREAT, 0o644, 0)
    try:
        run(f"generate {name} {RECIPE}", 2, env=IO_LAYERS["ompio"])
    finally:
        libc.sem_unlink(semaphore)


def test_hdf5s_settings_in_the_environment_change_nothing():
    make_partial()
    with open("x.h5.partial") as reader:  # which holds the lock that h5py would
        fcntl.flock(reader, fcntl.LOCK_SH)
        assert_resumes(env={"HDF5_USE_FILE_LOCKING": "TRUE", "HDF5_DRIVER": "split"})


@pytest.mark.parametrize(
    "membership, limits",
    [
        ("0::/job/step", {"job/cpu.max": "50000 100000", "job/step/cpu.max": "max 100000"}),
        (
            "4:cpu,cpuacct:/job",
            {
                "cpu,cpuacct/job/cpu.cfs_quota_us": 100000,
                "cpu,cpuacct/job/cpu.cfs_period_us": 100000,
            },
        ),
    ],
)
def test_threads_keep_to_a_control_groups_quota(membership, limits):
    if report("devices --backend cpu")["devices"][0]["threads"] < 2:
        pytest.skip("needs two cores")
    result = run_in_control_group(command("devices --backend cpu --json"), membership, limits)
    assert json.loads(result.stdout)["devices"][0]["threads"] == 1
