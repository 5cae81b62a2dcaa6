"""What launchers do to a job, and what it does about them."""

import os
import signal
import subprocess
import time

import pytest

from harness import BUILD, RECIPE, assert_resumes, command, fault, messages, only_message, run


@pytest.mark.parametrize("variable", ["PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"])
def test_separate_copies_are_noticed_under_any_launcher(variable):
    result = run(f"generate x.h5 {RECIPE}", env={variable: "3"}, code=1)
    assert "3 separate copies" in only_message(result) and variable in only_message(result)
    assert os.listdir() == []


def test_a_long_wait_is_reported_once_and_a_short_one_never():
    slow = fault("slow", "write", 2, rank=1)
    result = assert_resumes(env={**slow, "RANDGRID_STALL_SECONDS": "0.05"})
    assert len([line for line in messages(result) if "rank 0 " in line and "waited" in line]) == 1
    os.remove("x.h5")
    assert "waited" not in assert_resumes(env=slow).stderr


def test_a_signal_is_answered_between_jumps():
    """Each of the 128 sets takes a far jump, and all lie in the first tiles."""
    recipe = "--generator mtgp32-44497 --seed 1 --nb 2^20 --np 1 --offset 18446744073709551615"
    job = subprocess.Popen(command(f"generate x.h5 {recipe} --threads 64"), stderr=subprocess.PIPE)
    while not os.path.exists("x.h5.partial"):
        assert job.poll() is None
        time.sleep(0.01)
    job.send_signal(signal.SIGUSR1)
    assert b"keeps 0 of 2 tiles" in job.communicate()[1] and job.returncode == 75


def test_the_jobs_run_as_a_library_on_halves_of_a_communicator():
    result = run("", 4, program=BUILD / "tests" / "jobs_as_library")
    assert result.stdout + result.stderr == ""
    for half in (0, 1):
        digest = run(f"digest --seed {half} --count 2e6").stdout.strip()
        assert digest in run(f"verify {half}.h5").stdout
