"""Runs randgrid as a user would."""

import contextlib
import functools
import gzip
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RANDGRID_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "randgrid"
STANDIN = BUILD / "standin" / "randgrid"
GUEST = BUILD / "tests" / "guest"
TILE = 2**19

# Twelve tiles, the last one short, whose borders fall inside rows and blocks.
RECIPE = "--seed 1 --distribution exponential --type float32 --nb 23 --nt 100 --np 2601"
TILES = 12

# Thirteen tiles in variables of three types. The last two variables have one short tile each.
STUDY = """--generator philox --seed 1 --shape path=40000,step=64
    --variable dW --distribution normal
    --variable jumps --distribution poisson --mean 0.1 --type int32 --shape path=40000,event=70
    --variable spot --distribution lognormal --sigma 0.2 --shape path=40000
    --variable σ --type float32 --shape step=64"""

IO_LAYERS = {"ompio": {"OMPI_MCA_io": "ompio"}, "romio": {"OMPI_MCA_io": "^ompio"}}

needs_standin = pytest.mark.skipif(not STANDIN.exists(), reason="built without the CUDA Toolkit")
IS_MPICH = "HYDRA" in subprocess.getoutput("mpirun --version")
needs_open_mpi = pytest.mark.skipif(IS_MPICH, reason="needs Open MPI's launcher")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def words_of(arguments):
    return shlex.split(arguments) if isinstance(arguments, str) else list(arguments)


def command(arguments, ranks=None, program=PROGRAM):
    return [*(["mpirun", "-n", str(ranks)] if ranks else []), program, *words_of(arguments)]


def execute(words, *, code=0, env=None, text=True, timeout=300, **more):
    """Runs any command. `code` is the exit code expected, or None for any."""
    result = subprocess.run(
        words,
        capture_output=True,
        stdin=subprocess.DEVNULL,
        env={**os.environ, **(env or {})},
        timeout=timeout,
        **({"errors": "surrogateescape"} if text else {}),
        **more,
    )
    assert code is None or result.returncode == code, f"{words}\n{result.stdout}\n{result.stderr}"
    return result


def run(arguments, ranks=None, *, program=PROGRAM, **more):
    return execute(command(arguments, ranks, program), timeout=120, **more)


def run_in_little_memory(arguments, before="", **more):
    """Linux counts a parent's peak as its child's too, so a small process is the parent here."""
    script = f"{before} {shlex.join(map(str, command(arguments)))} >/dev/null"
    parent = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[1], shell=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(code)"
    )
    result = execute([sys.executable, "-c", parent, script], **more)
    assert int(result.stdout) < 256 * 1024 or b"__asan_init" in PROGRAM.read_bytes()
    return result


def report(arguments, ranks=None, **more):
    return json.loads(run([*words_of(arguments), "--json"], ranks, **more).stdout)


def messages(result):
    """The program's own lines on standard error, less its note of the back end."""
    lines = [line for line in result.stderr.splitlines() if line.startswith("randgrid: ")]
    return [line for line in lines if not line.startswith("randgrid: using ")]


def only_message(result):
    (line,) = messages(result)
    return line


def printed(arguments, dtype=np.float64, **more):
    return np.frombuffer(run(f"print {arguments} --format raw", text=False, **more).stdout, dtype)


def fixture(name):
    """Copies a file of tests/data into the test's folder, and unpacks it if it is compressed."""
    source = ROOT / "tests" / "data" / name
    is_packed = source.suffix == ".gz"
    copy = Path(source.stem if is_packed else source.name)
    copy.write_bytes(gzip.decompress(source.read_bytes()) if is_packed else source.read_bytes())
    return copy


def fingerprint(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@functools.cache
def unbroken(recipe=RECIPE):
    """The fingerprint of the file that one undisturbed process makes on the CPU."""
    with tempfile.TemporaryDirectory() as folder:
        run(f"generate {folder}/x.h5 {recipe} --backend cpu --threads 1")
        return fingerprint(f"{folder}/x.h5")


def assert_resumes(recipe=RECIPE, ranks=2, **more):
    result = run(f"generate x.h5 {recipe}", ranks, **more)
    assert fingerprint("x.h5") == unbroken(recipe)
    assert os.listdir() == ["x.h5"]
    return result


def assert_runs_the_main_job(prefix):
    run("selftest", program=prefix / "bin" / "randgrid")
    run(f"generate x.h5 {RECIPE}", 2, program=prefix / "bin" / "randgrid")
    assert fingerprint("x.h5") == unbroken()


def fault(what, call, after=0, rank=None):
    """The environment in which tests/support/faults.c strikes."""
    settings = {"FAULT": what, "FAULT_CALL": call, "FAULT_AFTER": str(after)}
    chosen = {} if rank is None else {"FAULT_RANK": str(rank)}
    return {"LD_PRELOAD": str(BUILD / "tests" / "libfaults.so"), **settings, **chosen}


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def pause(call, after=0, rank=None):
    """The environment in which a job stops at one call, until `pause_file()` is removed."""
    return {**fault("pause", call, after, rank), "FAULT_LOG": str(pause_file())}


def pause_file():
    """It lies beside the test's folder, whose listing many tests check."""
    return Path(f"{os.getcwd()}-paused")


@contextlib.contextmanager
def paused(words, env, **more):
    """Starts a command whose environment has `pause(...)`, and gives its process once it waits."""
    settings = {**os.environ, **env}
    job = subprocess.Popen(words, env=settings, stdin=subprocess.DEVNULL, **more)
    try:
        wait_until(lambda: pause_file().exists() or job.poll() is not None)
        assert job.poll() is None
        yield job
    finally:
        job.terminate()
        pause_file().unlink(missing_ok=True)
        job.wait()


def finish(job):
    """Lets a paused job go on, and returns its exit code."""
    pause_file().unlink()
    return job.wait(120)


def run_with_own_mounts(script, **more):
    if os.geteuid() != 0 or execute(["unshare", "--mount", "true"], code=None).returncode:
        pytest.skip("cannot make a mount namespace")
    return execute(["unshare", "--mount", "sh", "-ec", script], **more)


def run_in_control_group(words, membership, limits, **more):
    """Runs a command that sees `membership` in /proc/self/cgroup and `limits` in /sys/fs/cgroup."""
    Path("membership").write_text(f"{membership}\n")
    for name, text in limits.items():
        Path("groups", name).parent.mkdir(parents=True, exist_ok=True)
        Path("groups", name).write_text(f"{text}\n")
    mounts = "mount --bind groups /sys/fs/cgroup; mount --bind membership /proc/$$/cgroup"
    return run_with_own_mounts(f"{mounts}; exec {shlex.join(map(str, words))}", **more)


def run_on_a_small_disk(script, megabytes, fill_megabytes=0, env=None):
    """Runs a shell script that has a file system of its own in the folder `disk`.

    The disk takes no reservations. With `fill_megabytes`, another program takes that much space
    just before the first values are written.
    """
    os.mkdir("disk")
    fill = f"""(until [ -e $FAULT_LOG ]; do sleep 0.01; done
        LD_PRELOAD= fallocate -l {fill_megabytes}m disk/hog; rm $FAULT_LOG) &"""
    lines = [
        f"mount -t tmpfs -o size={megabytes}m none disk",
        fill if fill_megabytes else "",
        script,
    ]
    waiting = pause("write", rank=0) if fill_megabytes else fault("none", "none")
    settings = {**waiting, "FAULT_NO_RESERVATIONS": "1", **(env or {})}
    return run_with_own_mounts("\n".join(lines), env=settings)


def make_partial(recipe=RECIPE, ranks=None, after=2):
    run(f"generate x.h5 {recipe}", ranks, code=75, env=fault("SIGUSR1", "write", after))


def done_tiles(path="x.h5.partial"):
    with h5py.File(path) as file:
        return np.flatnonzero(file["done"][:]).tolist()


def flip_bit(path, dataset, byte, bit=0):
    with h5py.File(path) as file:
        at = file[dataset].id.get_offset() + byte
    with open(path, "r+b") as file:
        os.pwrite(file.fileno(), bytes([os.pread(file.fileno(), 1, at)[0] ^ 1 << bit]), at)
