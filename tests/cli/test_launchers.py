"""What launchers do to a job, and what it does about them."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (
    BUILD,
    RECIPE,
    command,
    fault,
    finish,
    only_message,
    pause,
    paused,
    run,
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
