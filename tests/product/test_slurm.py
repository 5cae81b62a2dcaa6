"""The shipped job scripts, unedited, under a real one-node Slurm."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from harness import (
    BUILD,
    PROGRAM,
    RECIPE,
    ROOT,
    STANDIN,
    execute,
    fault,
    fingerprint,
    needs_root,
    needs_standin,
    only_message,
    run,
    unbroken,
    wait_until,
)

JOBS = ROOT / "jobs"
GPUS = {"RANDGRID": str(STANDIN), "STANDIN_DEVICES": "4"}
pytestmark = needs_root


@pytest.fixture(scope="module")
def slurm():
    """Runs a command in the cluster's private network."""
    if not all(map(shutil.which, ["slurmctld", "slurmd", "munged", "ip"])):
        pytest.skip("needs slurm-wlm, munge and iproute2")
    if execute(["unshare", "--net", "true"], code=None).returncode:
        pytest.skip("cannot make a network namespace")
    with tempfile.TemporaryDirectory() as folder:
        start = ["unshare", "--net", ROOT / "tests/support/slurm.sh", folder]
        with subprocess.Popen(start, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as cluster:
            assert cluster.stdout.readline() == b"idle\n", Path(folder, "slurmd.log").read_text()

            def inside(*words, env=None, **more):
                settings = {"SLURM_CONF": f"{folder}/slurm.conf", "RANDGRID": str(PROGRAM)}
                entered = ["nsenter", f"--net=/proc/{cluster.pid}/ns/net", *words]
                return execute(entered, env={**settings, **(env or {})}, **more)

            yield inside


def submit(slurm, *words, env=None):
    options = ["--parsable", "--nodes=1", "--output=log", "--open-mode=append"]
    return slurm("sbatch", *options, *words, env=env).stdout.strip()


def finish(slurm, job):
    wait_until(lambda: not slurm("squeue", "--noheader").stdout)
    log = Path("log").read_text()
    assert set(re.findall(r"JobState=(\w+)", slurm("scontrol", "show", "job", job).stdout)) == {
        "COMPLETED"
    }, log
    return log


@needs_standin
def test_the_gpu_script_gives_each_rank_its_own_gpu(slurm):
    log = finish(slurm, submit(slurm, JOBS / "gpu.sbatch", "x.h5", *RECIPE.split(), env=GPUS))
    assert len(set(re.findall(r"GPU-[-0-9a-f]+", log))) == 4 and "share a GPU" not in log
    assert fingerprint("x.h5") == unbroken()


@needs_standin
@pytest.mark.parametrize(
    "launch, ordinals, gpus",
    [
        ("srun -n 3 --gpus-per-task=1", [0, 0, 0], [0, 1, 2]),
        ("srun -n 3 --gres=gpu:2", [0, 1, 0], [0, 1, 0]),
        ("srun -n 3 --gpus-per-task=1 env CUDA_VISIBLE_DEVICES=0", [0, 0, 0], [0, 0, 0]),
    ],
)
def test_binding_under_srun(slurm, launch, ordinals, gpus):
    result = slurm(*launch.split(), STANDIN, "devices", "--json", env=GPUS)
    devices = json.loads(result.stdout)["devices"]
    assert [each["device"] for each in devices] == ordinals
    assert [int(each["uuid"][-2:]) for each in devices] == gpus
    assert ("share a GPU" in result.stderr) == (len(set(gpus)) < 3)


@needs_standin
def test_binding_under_mpirun_in_a_batch_job(slurm):
    wrapped = f"--wrap=mpirun --mca oob_tcp_if_include lo -n 3 {STANDIN} devices"
    log = finish(slurm, submit(slurm, "--ntasks=3", "--gpus-per-task=1", wrapped, env=GPUS))
    assert re.findall(r"GPU (\d): ", log) == ["0", "1", "2"]


def test_the_cpu_script(slurm):
    log = finish(slurm, submit(slurm, JOBS / "cpu.sbatch", "x.h5", *RECIPE.split()))
    assert "on 4 ranks" in log and fingerprint("x.h5") == unbroken()


def test_the_array_script_keeps_an_inherited_seed(slurm):
    run("generate first.h5 --seed 9 --count 999")
    finish(slurm, submit(slurm, "--array=4-5", JOBS / "array.sbatch", "run", "--like", "first.h5"))
    for task in (4, 5):
        assert fingerprint(f"run-{task}.h5") == unbroken(f"--seed 9 --count 999 --replicate {task}")


def test_the_array_script_makes_replicates_of_a_recipe_that_has_a_seed(slurm):
    recipe = "--seed 1 --stream dW --shape 9,9"
    finish(slurm, submit(slurm, "--array=0-1", JOBS / "array.sbatch", "run", *recipe.split()))
    for task in (0, 1):
        assert fingerprint(f"run-{task}.h5") == unbroken(f"{recipe} --replicate {task}")


@pytest.mark.parametrize("launcher", ["", "mpirun --mca oob_tcp_if_include lo -n 2"])
def test_the_long_job_stops_requeues_and_resumes(slurm, launcher):
    recipe = RECIPE.replace("--nb 23", "--nb 120")
    words = [JOBS / "requeue.sbatch", "x.h5", *recipe.split()]
    waiting = {**fault("await-SIGUSR1", "write"), "FAULT_LOG": os.path.abspath("waiting")}
    job = submit(slurm, *words, env={**waiting, "RANDGRID_LAUNCHER": launcher})
    wait_until(lambda: os.path.exists("waiting"))
    slurm("scancel", "--signal=USR1", *(["--batch"] if launcher else []), job)
    log = finish(slurm, job)
    assert re.search(r"stopped at a checkpoint.*kept [1-9]\d* of 60 tiles.*is complete", log, re.S)
    assert fingerprint("x.h5") == unbroken(recipe)


def test_the_script_for_a_new_cluster(slurm):
    bench = [sys.executable, ROOT / "bench/run.py", BUILD, "--only", "opening", "--repeats", "1"]
    words = [JOBS / "new-cluster.sbatch", ".", *bench]
    log = finish(slurm, submit(slurm, *words, env={"MIB_PER_RANK": "8"}))
    assert all(words in log for words in ("checks passed", "is sound", "mtgp32-23209"))
    assert os.listdir() == ["log"]


def test_separate_copies_under_srun_are_detected(slurm):
    # Open MPI 5 does this by itself without PMIx. Open MPI 4 must be kept from seeing Slurm.
    blind = ["env", "-u", "SLURM_NODELIST", "-u", "SLURM_JOBID", "-u", "SLURM_STEP_ID"]
    words = ["srun", "--mpi=none", "-n", "3", *blind, PROGRAM, "generate", "x.h5", *RECIPE.split()]
    result = slurm(*words, env={"OMPI_MCA_ess_singleton_isolated": "1"}, code=1)
    assert "3 separate copies" in only_message(result)
    assert os.listdir() == []


@pytest.mark.parametrize("mpi", ["pmix", "none"])
@pytest.mark.parametrize("tasks", [1, 3])
def test_commands_typed_in_an_interactive_shell(slurm, mpi, tasks):
    """Each runs alone, however many there are, and an srun typed there still makes one job."""
    Path("typed").write_text(
        f"""[ $SLURM_PROCID = 0 ] || exit 0
        for turn in 1 2; do {PROGRAM} digest --seed 1 --count 9 >>digests; done
        srun --overlap --mpi=pmix -n {tasks} sh -c '{PROGRAM} devices --json; true' >devices"""
    )
    line = f"srun --mpi={mpi} -n {tasks} --pty bash typed"
    slurm("script", "--quiet", "--return", "--command", line, os.devnull)
    assert (
        Path("digests").read_text().split() == run("digest --seed 1 --count 9").stdout.split() * 2
    )
    assert len(json.loads(Path("devices").read_text())["devices"]) == tasks


def test_the_hostfile_example():
    words = ["--hostfile", JOBS / "hostfile.example", PROGRAM, "devices", "--json"]
    assert len(json.loads(execute(["mpirun", *words]).stdout)["devices"]) == 2
