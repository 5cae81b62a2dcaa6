"""Running `generate` where something is already there. Nothing is lost without --force."""

import fcntl
import os
import socket
from pathlib import Path

import h5py
import pytest

from harness import (
    RECIPE,
    assert_resumes,
    command,
    execute,
    fault,
    fingerprint,
    finish,
    fixture,
    make_partial,
    only_message,
    pause,
    paused,
    report,
    run,
    unbroken,
)

SMALL = "--seed 1 --count 100"


def test_a_complete_file_is_left_alone():
    run(f"generate x.h5 {SMALL}")
    before = os.stat("x.h5")
    for force in ("", "--force"):
        assert "already complete" in run(f"generate x.h5 {SMALL} {force}", 2).stdout
    assert (os.stat("x.h5").st_ino, os.stat("x.h5").st_mtime) == (before.st_ino, before.st_mtime)


@pytest.mark.parametrize(
    "other, differs", [("--seed 2 --count 100", "--seed"), ("--seed 1 --nb 1 --np 100", "--count")]
)
def test_another_recipe_needs_force(other, differs):
    run(f"generate x.h5 {SMALL}")
    message = only_message(run(f"generate x.h5 {other}", 3, code=2))
    assert differs in message and "--force" in message
    assert os.listdir() == ["x.h5"] and fingerprint("x.h5") == unbroken(SMALL)
    run(f"generate x.h5 {other} --force", 2)
    assert fingerprint("x.h5") == unbroken(other)


@pytest.mark.parametrize("name", ["x.h5", "x.h5.partial"])
def test_somebody_elses_file_needs_force(name):
    Path(name).write_text("my thesis")
    assert "--force" in only_message(run(f"generate x.h5 {SMALL}", code=2))
    assert os.listdir() == [name] and Path(name).read_text() == "my thesis"
    run(f"generate x.h5 {SMALL} --force")
    assert os.listdir() == ["x.h5"]


def test_another_recipes_partial_file_needs_force():
    make_partial()
    before = fingerprint("x.h5.partial")
    assert "--force" in only_message(run(f"generate x.h5 {SMALL}", code=2))
    assert fingerprint("x.h5.partial") == before


def test_with_force_the_old_file_stays_until_the_new_is_whole():
    run(f"generate x.h5 {SMALL}")
    make_partial(f"{RECIPE} --force")
    assert fingerprint("x.h5") == unbroken(SMALL)
    assert report(f"generate x.h5 {RECIPE} --force")["tiles_kept"] == 3
    assert fingerprint("x.h5") == unbroken()


@pytest.mark.parametrize("force", ["", "--force"])
def test_a_file_that_the_command_reads_is_never_replaced(force):
    users = fixture("format-2/host.h5.gz")
    dataset = report(f"info {users}")["datasets"][0]["dataset"]
    Path("t.csv").write_text("1\n2\n")
    os.link("t.csv", "x.h5.partial")
    run(f"generate added.h5 {SMALL}")
    with h5py.File("added.h5", "r+") as file:
        file["results"] = [1.5]
    before = {name: fingerprint(name) for name in os.listdir()}
    weights = f"{SMALL} --distribution categorical --table t.csv"
    for arguments in [
        f"{users} --like ./{users} --dataset {dataset} --stream b",
        f"t.csv {weights}",
        f"x.h5 {weights}",
        "added.h5 --like added.h5 --stream b",
    ]:
        message = only_message(run(f"generate {arguments} {force}", code=2))
        assert "choose another name" in message and "--force" not in message
    assert {name: fingerprint(name) for name in os.listdir()} == before


def test_a_generated_file_can_replace_itself_and_keeps_its_permissions():
    run(f"generate x.h5 {RECIPE} --replicate 1")
    os.chmod("x.h5", 0o440)
    make_partial("--like x.h5 --replicate 0 --force")
    assert os.stat("x.h5.partial").st_mode & 0o777 == 0o640
    run("generate x.h5 --like x.h5 --replicate 0 --force")
    assert os.stat("x.h5").st_mode & 0o777 == 0o440 and fingerprint("x.h5") == unbroken()


def test_folders_and_special_files_are_never_replaced():
    os.mkdir("folder")
    os.mkfifo("pipe")
    for name in ("folder", "pipe"):
        assert "not a regular file" in only_message(run(f"generate {name} {SMALL} --force", code=1))
    assert "No such file" in only_message(run(f"generate nowhere/x.h5 {SMALL}", 2, code=1))
    assert sorted(os.listdir()) == ["folder", "pipe"]


@pytest.mark.parametrize("left", ["nothing", "zeros", "superblock"])
def test_a_partial_file_that_cannot_be_opened_is_started_again(left):
    make_partial()
    start = Path("x.h5.partial").read_bytes()[:96]
    Path("x.h5.partial").write_bytes(dict(nothing=b"", zeros=bytes(9000), superblock=start)[left])
    assert "holds no work" in assert_resumes().stderr


@pytest.mark.parametrize("after", [0, 1, 3])
def test_a_disk_error_is_not_taken_for_an_empty_partial_file(after):
    make_partial()
    before = fingerprint("x.h5.partial")
    result = run(f"generate x.h5 {RECIPE} --force", code=1, env=fault("EIO", "read", after))
    assert "Input/output error" in only_message(result)
    assert fingerprint("x.h5.partial") == before


@pytest.fixture
def paused_job():
    with paused(command(f"generate x.h5 {RECIPE}"), pause("write")) as job:
        yield job


def test_a_second_writer_is_turned_away_and_a_dead_one_holds_no_lock(paused_job):
    message = only_message(run(f"generate x.h5 {RECIPE} --force", 2, code=1))
    assert f"process {paused_job.pid} on {socket.gethostname()} holds" in message
    paused_job.kill()
    assert_resumes()


def test_a_file_that_appears_meanwhile_is_not_replaced(paused_job):
    Path("x.h5").write_text("my thesis")
    assert finish(paused_job) == 1
    assert Path("x.h5").read_text() == "my thesis"


def test_only_the_file_that_was_written_is_published(paused_job):
    run(f"generate other.h5 {SMALL}")
    os.rename("other.h5", "x.h5.partial")
    assert finish(paused_job) == 1
    assert os.listdir() == ["x.h5.partial"] and fingerprint("x.h5.partial") == unbroken(SMALL)


@pytest.mark.parametrize("call, after", [*(("sync", k) for k in range(6)), ("rename", 1)])
def test_nor_is_a_file_that_takes_its_name_at_the_last_moment(call, after):
    run(f"generate other.h5 {SMALL}")
    with paused(command(f"generate x.h5 {RECIPE}"), pause(call, after)) as job:
        os.rename("other.h5", "x.h5.partial")
        assert finish(job) == 1 and not os.path.exists("x.h5")
    assert fingerprint("x.h5.partial") == unbroken(SMALL)


def test_the_lock_is_an_fcntl_lock(paused_job):
    with open("x.h5.lock", "r+") as file, pytest.raises(BlockingIOError):
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_somebody_elses_file_under_the_locks_name_is_kept():
    Path("x.h5.lock").write_text("my thesis")
    run(f"generate x.h5 {SMALL}")
    assert Path("x.h5.lock").read_text() == "my thesis"


@pytest.mark.parametrize("error", ["ENOSYS", "524"])
def test_a_file_system_without_locks_gets_a_warning(error):
    assert "no locks" in only_message(assert_resumes(env=fault(error, "lock")))


def test_ranks_in_different_folders_are_refused():
    job = []
    for folder in ("a", "b"):
        os.mkdir(folder)
        job += ["-n", "1", "--wdir", os.path.abspath(folder), *command(f"generate x {SMALL}"), ":"]
    assert "not the same file" in only_message(execute(["mpirun", *job[:-1]], code=1))
    assert os.listdir("a") + os.listdir("b") == []
