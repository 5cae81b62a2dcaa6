"""Three nodes that share a GlusterFS, each with its own cache, under mpirun and Slurm."""

import contextlib
import json
import os
import random
import re
import shutil
import tempfile
import warnings
from pathlib import Path

import h5py
import pytest

from cluster import LOCAL, NODES, SHARED, WRITE_BACK, Cluster, why_there_can_be_no_cluster
from harness import (
    GUEST,
    IO_LAYERS,
    PROGRAM,
    RECIPE,
    ROOT,
    STUDY,
    TILE,
    fault,
    fingerprint,
    finish,
    fixture,
    flip_bit,
    make_partial,
    only_message,
    pause,
    paused,
    run,
    unbroken,
    wait_until,
)

FILE = f"{SHARED}/x.h5"
LONGER = RECIPE.replace("--nb 23", "--nb 120")


@pytest.fixture(scope="module")
def three_nodes():
    if reason := why_there_can_be_no_cluster():
        pytest.skip(reason)
    with tempfile.TemporaryDirectory() as folder:
        nodes = Cluster(folder)
        try:
            nodes.start()
            yield nodes
        finally:
            nodes.stop()


@pytest.fixture
def cluster(three_nodes):
    three_nodes.on("n1", "find", SHARED, "-mindepth", "1", "-delete")
    for node in NODES:
        three_nodes.on(node, "find", LOCAL, "-mindepth", "1", "-delete")
    return three_nodes


def on_server(cluster, name="x.h5"):
    """The file as the server holds it, behind every cache."""
    return cluster.folder / "brick" / name


def listing(cluster):
    return cluster.on("n2", "ls", "-A", SHARED).stdout.split()


@contextlib.contextmanager
def in_background(cluster, arguments, nodes=NODES, env=None):
    """Gives a job whose last rank waits before it writes its third tile."""
    words = cluster.mpirun(arguments, nodes, {**pause("write", 2, len(nodes) - 1), **(env or {})})
    with open("log", "w") as log, paused(words, cluster.settings, stdout=log, stderr=log) as job:
        yield job


def test_the_main_job(cluster):
    recipe = "--seed 1 --count 2^28 --type float32"
    digest = run(f"digest {recipe}").stdout.strip()
    assert digest in cluster.run(f"generate {FILE} {recipe}").stdout
    found = json.loads(cluster.alone("n3", f"verify {FILE} --json").stdout)
    assert (found["ok"], found["digest"]) == (True, digest)


@pytest.mark.parametrize("layer", IO_LAYERS)
@pytest.mark.parametrize(
    "recipe", ["--seed 1 --count 3000001", "--seed 1 --count 9", RECIPE, STUDY]
)
def test_the_file_is_the_one_that_a_single_process_makes(cluster, recipe, layer):
    cluster.run(f"generate {FILE} {recipe} --checkpoint-every 0", env=IO_LAYERS[layer])
    assert fingerprint(on_server(cluster)) == unbroken(recipe)
    assert listing(cluster) == ["x.h5"]


@pytest.mark.parametrize("layer", IO_LAYERS)
def test_a_program_writes_into_its_own_file_or_is_told_why_not(cluster, layer):
    def outcomes(path, env):
        result = cluster.run(f"write {path}", env={**IO_LAYERS[layer], **env}, program=GUEST)
        return set(result.stdout.splitlines())

    whole, full = f"whole-{layer}.h5", f"full-{layer}.h5"
    assert outcomes(f"{SHARED}/{whole}", {}) == {"0 "}
    run(f"verify {on_server(cluster, whole)}")
    cluster.run(f"verify {SHARED}/{whole}")
    (failure,) = outcomes(f"{SHARED}/{full}", fault("ENOSPC", "write", 1, 2))
    assert "rank 2 on n3" in failure and "No space left" in failure
    assert "no dataset" in only_message(run(f"info {on_server(cluster, full)}", code=1))


def test_resuming_on_other_nodes_whose_caches_are_stale(cluster):
    stop = fault("SIGUSR1", "write", 0)
    for nodes in (NODES, NODES[::-1]):
        cluster.run(f"generate {FILE} {RECIPE}", nodes, env=stop, code=75)
        for node in NODES:
            cluster.on(node, "cksum", f"{FILE}.partial")
    result = cluster.run(f"generate {FILE} {RECIPE}", ["n2", "n1"])
    assert "kept 6 of 12" in only_message(result)
    assert fingerprint(on_server(cluster)) == unbroken()


def test_a_study_that_is_killed_at_random_resumes_on_other_nodes(cluster):
    study = STUDY.replace("40000", "120000")
    dice = random.Random(29)
    for nodes in (NODES, ["n3", "n1"], NODES[::-1]):
        kill = fault("SIGKILL", "write", dice.randint(1, 3), dice.randrange(len(nodes)))
        killed = cluster.run(
            f"generate {FILE} {study} --checkpoint-every 0", nodes, env=kill, code=None
        )
        assert killed.returncode != 0
    assert "kept 0" not in only_message(cluster.run(f"generate {FILE} {study}", ["n2", "n3"]))
    assert fingerprint(on_server(cluster)) == unbroken(study)
    cluster.run(f"verify {FILE}")


def test_damage_is_seen_through_warm_caches_and_repaired(cluster):
    cluster.run(f"generate {FILE} {RECIPE}")
    for node in NODES:
        cluster.alone(node, f"verify {FILE}")
    before = os.stat(on_server(cluster))
    for tile in (1, 6, 11):
        flip_bit(on_server(cluster), "values", 4 * TILE * tile)
    flip_bit(on_server(cluster), "checksums", 8 * 9)
    os.utime(on_server(cluster), ns=(before.st_atime_ns, before.st_mtime_ns))
    found = json.loads(cluster.run(f"verify {FILE} --quick --json", code=1).stdout)
    assert [each["tile"] for each in found["bad_tiles"]] == [1, 6, 9, 11]
    cluster.run(f"stats {FILE}", code=1)
    cluster.run(f"verify {FILE} --repair")
    assert fingerprint(on_server(cluster)) == unbroken()
    cluster.run(f"verify {FILE}", NODES[::-1])


@pytest.mark.parametrize("layer", IO_LAYERS)
def test_nodes_that_write_back_whole_pages_make_resume_and_repair_a_file(cluster, layer):
    recipe, name = "--seed 1 --count 1500000", f"pages-{layer}.h5"
    settings = IO_LAYERS[layer]
    cluster.run(f"generate {WRITE_BACK}/{name} {recipe}", env=settings)
    assert fingerprint(on_server(cluster, name)) == unbroken(recipe)
    for tile in range(3):
        flip_bit(on_server(cluster, name), "values", 8 * TILE * tile)
    cluster.run(f"verify {WRITE_BACK}/{name} --repair", env=settings)
    assert fingerprint(on_server(cluster, name)) == unbroken(recipe)
    resumed = f"generate {WRITE_BACK}/resumed-{name} {RECIPE}"
    cluster.run(resumed, env={**settings, **fault("SIGUSR1", "write", 0)}, code=75)
    cluster.run(resumed, NODES[::-1], env=settings)
    assert fingerprint(on_server(cluster, f"resumed-{name}")) == unbroken()


def test_nodes_that_write_back_pages_resume_and_repair_an_older_file_whose_tiles_share_pages(
    cluster,
):
    partial = fixture("format-2/two-tiles.h5.partial.gz")
    with h5py.File(partial, "r+") as file:
        file["done"][:] = 0
        file["values"][...] = 0
        tile_bytes = TILE * file["values"].dtype.itemsize
        assert file["values"].id.get_offset() % 4096
    cluster.on("n1", "cp", partial.resolve(), f"{WRITE_BACK}/old.h5.partial")
    cluster.run(f"generate {WRITE_BACK}/old.h5 --like {WRITE_BACK}/old.h5.partial")
    run(f"verify {on_server(cluster, 'old.h5')}")
    for byte in (tile_bytes - 1, tile_bytes):
        flip_bit(on_server(cluster, "old.h5"), "values", byte)
    cluster.run(f"verify {WRITE_BACK}/old.h5 --repair")
    run(f"verify {on_server(cluster, 'old.h5')}")


def test_the_library_refuses_nodes_that_write_back_pages_but_writes_from_one(cluster):
    result = cluster.run(f"write {WRITE_BACK}/three.h5", program=GUEST)
    (outcome,) = set(result.stdout.splitlines())
    assert "loses data" in outcome and "from one node, or use 'randgrid generate'" in outcome
    assert on_server(cluster, "three.h5").stat().st_size < 2**16
    result = cluster.run(f"write {WRITE_BACK}/one.h5", ["n2", "n2"], program=GUEST)
    assert set(result.stdout.splitlines()) == {"0 "}
    run(f"verify {on_server(cluster, 'one.h5')}")
    assert sorted(listing(cluster)) == ["one.h5", "three.h5"]


def stage(cluster, source, name):
    return [shutil.copy(source, cluster.disk(node) / name) for node in NODES]


def assert_names_the_hosts(result):
    assert re.search(r"not the same file .* on n1 .* on n2, n3\.", only_message(result))


@pytest.mark.parametrize("command", ["verify", "verify --quick", "verify --repair", "stats"])
def test_staged_copies_are_noticed_and_left_alone(cluster, command):
    run(f"generate x.h5 {RECIPE}")
    copies = stage(cluster, "x.h5", "x.h5")
    flip_bit(copies[1], "values", 0)  # in the part that n1 would read
    before = list(map(fingerprint, copies))
    assert_names_the_hosts(cluster.run(f"{command} {LOCAL}/x.h5", code=1))
    assert list(map(fingerprint, copies)) == before
    assert os.listdir(cluster.disk("n1")) == ["x.h5"]


def test_copies_behind_a_shared_link_are_noticed(cluster):
    run(f"generate x.h5 {RECIPE}")
    stage(cluster, "x.h5", "x.h5")
    cluster.on("n1", "ln", "-s", f"{LOCAL}/x.h5", FILE)
    assert_names_the_hosts(cluster.run(f"verify {FILE}", code=1))


def test_generate_writes_into_no_other_nodes_partial_file(cluster):
    make_partial(RECIPE.replace("--seed 1", "--seed 2"))
    copies = stage(cluster, "x.h5.partial", "x.h5.partial")
    os.remove(copies[0])
    assert_names_the_hosts(cluster.run(f"generate {LOCAL}/x.h5 {RECIPE}", code=1))
    assert os.listdir(cluster.disk("n1")) == []
    assert {fingerprint(copy) for copy in copies[1:]} == {fingerprint("x.h5.partial")}


def test_in_read_only_folders_a_shared_file_passes_and_copies_do_not(cluster):
    for node in NODES:
        for source, view in ((SHARED, "/run/shared-ro"), (LOCAL, "/run/local-ro")):
            cluster.on(node, "sh", "-c", f"mkdir {view} && mount -o bind,ro {source} {view}")
    cluster.run(f"generate {FILE} {RECIPE}")
    # At once, while the nodes' caches still disagree about the time of the renaming.
    assert "is sound" in cluster.run("verify /run/shared-ro/x.h5").stdout
    stage(cluster, on_server(cluster), "x.h5")
    assert "already complete" in cluster.run(f"generate /run/shared-ro/x.h5 {RECIPE}").stdout
    assert_names_the_hosts(cluster.run("verify /run/local-ro/x.h5", code=1))


def test_a_file_that_another_node_has_just_removed_is_made_again(cluster):
    cluster.alone("n2", f"generate {FILE} --seed 1 --count 9")
    cluster.on("n2", "cksum", FILE)
    cluster.on("n1", "rm", FILE)
    cluster.alone("n2", f"generate {FILE} {RECIPE}")
    assert fingerprint(on_server(cluster)) == unbroken()


def test_the_lock_reaches_across_nodes_and_names_its_holder(cluster):
    arguments = f"generate {FILE} {LONGER} --checkpoint-every 0"
    with in_background(cluster, arguments, ["n2"]):
        holder = cluster.on("n2", "pgrep", "-x", "randgrid").stdout.strip()
        assert f"process {holder} on n2" in only_message(cluster.alone("n3", arguments, code=1))
        cluster.on("n2", "kill", "-KILL", holder)
    cluster.run(arguments)
    assert fingerprint(on_server(cluster)) == unbroken(LONGER)


def test_a_cut_off_node_is_reported_once_and_the_job_goes_on(cluster):
    arguments = f"generate {FILE} {LONGER} --checkpoint-every 0 --quiet"
    with in_background(cluster, arguments, env={"RANDGRID_STALL_SECONDS": "2"}) as job:
        cluster.set_connected("n3", False)
        try:
            wait_until(lambda: "has waited" in Path("log").read_text(), 30)
        finally:
            cluster.set_connected("n3", True)
        assert finish(job) == 0
    assert Path("log").read_text().count("rank 0 on n1 has waited") == 1
    assert fingerprint(on_server(cluster)) == unbroken(LONGER)


def sbatch_once(cluster, *words, env=None):
    wait_until(lambda: cluster.on("n1", "sinfo", "-h", "-o", "%D %t").stdout == "3 idle\n")
    options = ["--parsable", "--nodes=3", f"--chdir={SHARED}", f"--output={os.getcwd()}/log"]
    job = cluster.on("n1", "sbatch", *options, *words, env=env).stdout.strip()
    wait_until(lambda: not cluster.on("n1", "squeue", "--noheader").stdout, 180)
    state = cluster.on("n1", "scontrol", "show", "job", job).stdout
    return "JobState=COMPLETED" in state, Path("log").read_text()


def sbatch(cluster, *words, env=None):
    """Runs a job, and runs it again if Open MPI crashed as it started.

    On a busy machine, Open MPI 4.1.4 under `srun --mpi=pmix` now and then lets a message reach a
    rank that is still inside MPI_Init, which calls a null pointer. A crash of randgrid's own at
    that address is reported as a warning if it happens once, and fails the test if it repeats.
    """
    completed, log = sbatch_once(cluster, *words, env=env)
    if "Failing at address: (nil)" not in log:
        return completed, log
    warnings.warn(f"the job crashed, and is run again:\n{log}", stacklevel=2)
    return sbatch_once(cluster, *words, env=env)


# The tests' own way of starting mpirun's daemons gives place to Slurm's.
MPIRUN = {"RANDGRID_LAUNCHER": "mpirun --mca plm slurm --bind-to none"}


@pytest.mark.parametrize("launcher", [{}, MPIRUN], ids=["srun", "mpirun"])
@pytest.mark.parametrize("script", ["cpu.sbatch", "requeue.sbatch"])
def test_the_job_scripts(cluster, script, launcher):
    words = ["--ntasks-per-node=2", ROOT / "jobs" / script, "x.h5", *RECIPE.split()]
    completed, log = sbatch(cluster, *words, env=launcher)
    assert completed and "on 6 ranks" in log, log
    assert fingerprint(on_server(cluster)) == unbroken()


def test_a_job_ends_when_one_of_its_ranks_dies(cluster):
    Path("dies").write_text(
        '#!/bin/sh\n[ "$SLURM_PROCID" != 0 ] || kill -KILL $$\nexec sleep 600\n'
    )
    Path("dies").chmod(0o755)
    words = ["--ntasks-per-node=1", ROOT / "jobs/cpu.sbatch", "x.h5", *RECIPE.split()]
    completed, log = sbatch(cluster, *words, env={"RANDGRID": os.path.abspath("dies")})
    assert not completed and "First task exited" in log, log


NEW_CLUSTER = ["--ntasks-per-node=1", ROOT / "jobs/new-cluster.sbatch", "."]


@pytest.mark.parametrize("launcher", [{}, MPIRUN], ids=["srun", "mpirun"])
def test_the_script_for_a_new_cluster_reads_from_every_node(cluster, launcher):
    completed, log = sbatch(cluster, *NEW_CLUSTER, env={"MIB_PER_RANK": "8", **launcher})
    assert completed and log.count("is sound") == 4, log
    assert re.findall(r"From (n\d)", log) == NODES
    assert listing(cluster) == []


def test_the_script_for_a_new_cluster_fails_on_a_wrong_digest(cluster):
    spoil_digest = r"""sed '/"digest"/s/[0-9a-f]\{32\}/0/'"""
    Path("liar").write_text(f'#!/bin/bash\nset -o pipefail\n{PROGRAM} "$@" | {spoil_digest}\n')
    Path("liar").chmod(0o755)
    settings = {"MIB_PER_RANK": "8", "RANDGRID": os.path.abspath("liar")}
    completed, log = sbatch(cluster, *NEW_CLUSTER, env=settings)
    assert not completed and "WRONG" in log, log


def test_resuming_after_a_nodes_crash(cluster):
    arguments = f"generate {FILE} {LONGER} --checkpoint-every 0"
    with in_background(cluster, arguments) as job:
        cluster.crash("n2")
        assert job.wait(100) != 0
    cluster.boot("n2")
    wait_until(lambda: cluster.on("n1", "pgrep", "-x", "randgrid", code=None).returncode == 1)
    assert re.search(r"kept [1-9]\d* of 60", cluster.run(arguments, NODES[::-1]).stderr)
    assert fingerprint(on_server(cluster)) == unbroken(LONGER)
