"""The program's own GPU code, on the stand-in runtime."""

import itertools
import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from gpu_examples import check_examples
from harness import (
    RECIPE,
    STANDIN,
    assert_resumes,
    done_tiles,
    execute,
    fingerprint,
    flip_bit,
    make_partial,
    messages,
    needs_standin,
    only_message,
    printed,
    report,
    run,
    unbroken,
)

pytestmark = needs_standin


@pytest.mark.parametrize("devices, schedule", [(1, "late"), (2, "eager"), (4, "kernels-first")])
def test_four_ranks_make_the_cpus_file(devices, schedule):
    settings = {"STANDIN_DEVICES": str(devices), "STANDIN_SCHEDULE": schedule}
    result = run(f"generate x.h5 {RECIPE}", 4, program=STANDIN, env=settings)
    assert "using cuda (Stand-in GPU) on 4 ranks" in result.stderr
    assert len([line for line in messages(result) if "share a GPU" in line]) == (devices < 4)
    assert fingerprint("x.h5") == unbroken()
    bound = report("devices", 4, program=STANDIN, env=settings)["devices"]
    assert [each["device"] for each in bound] == [rank % devices for rank in range(4)]


@pytest.mark.parametrize(
    "generator", ["philox", "mtgp32-11213", "mtgp32", "mtgp32-44497", "mt19937"]
)
def test_other_generators_make_the_cpus_file(generator):
    recipe = f"--generator {generator} --seed 5 --distribution normal --nb 5 --nt 7 --np 50001"
    run(f"generate x.h5 {recipe} --backend cuda", 3, program=STANDIN)
    assert fingerprint("x.h5") == unbroken(recipe)


def test_the_device_option_overrides_binding():
    settings = {"STANDIN_DEVICES": "4", "CUDA_VISIBLE_DEVICES": "1,3"}
    bound = report("devices --device 1", 2, program=STANDIN, env=settings)["devices"]
    assert {each["uuid"] for each in bound} == {"GPU-00000000-0000-0000-0000-000000000003"}
    result = run("devices --device 2", program=STANDIN, env=settings, code=1)
    assert "--device 2" in only_message(result)


def test_a_job_may_mix_gpu_and_cpu_ranks():
    job = [STANDIN, "generate", "x.h5", *shlex.split(RECIPE), "--backend"]
    result = execute(["mpirun", "-n", "1", *job, "cuda", ":", "-n", "2", *job, "cpu"])
    assert "cuda (Stand-in GPU) on 1 rank, cpu" in result.stdout
    assert fingerprint("x.h5") == unbroken()


def test_resuming_verifying_printing_and_the_selftest():
    make_partial(ranks=3, after=1)
    assert_resumes(program=STANDIN)
    flip_bit("x.h5", "values", 99)
    assert report("verify x.h5 --repair --backend cuda", program=STANDIN)["bad_tile_count"] == 1
    assert fingerprint("x.h5") == unbroken()
    part = f"{RECIPE} --first 524000 --limit 999"
    on_gpu = printed(f"{part} --backend cuda", np.uint32, program=STANDIN)
    assert np.array_equal(on_gpu, printed(part, np.uint32))
    assert report(f"digest {RECIPE}", 2, program=STANDIN)["digest"] == report("info x.h5")["digest"]
    assert report("selftest", program=STANDIN)["results"][-1]["backend"] == "cuda"


@pytest.mark.parametrize(
    "fault, words",
    [("STANDIN_SPOIL_TABLE", "differ from the CPU's"), ("STANDIN_SPOIL_COPY", "sent to the host")],
)
def test_a_gpu_that_computes_or_copies_wrongly_writes_nothing_and_fails_the_selftest(fault, words):
    result = run(f"generate x.h5 {RECIPE}", program=STANDIN, env={fault: "1"}, code=1)
    assert words in only_message(result) and os.listdir() == []
    assert "FAILED" in run("selftest", program=STANDIN, env={fault: "1"}, code=1).stdout


def test_a_copy_that_goes_wrong_after_the_sample_is_caught_even_by_a_quick_verify():
    run(f"generate x.h5 {RECIPE}", program=STANDIN, env={"STANDIN_SPOIL_COPY": "2"})
    assert report("verify x.h5 --quick", code=1)["bad_tile_count"] == 1
    run("verify x.h5 --repair --threads 3", program=STANDIN)
    assert fingerprint("x.h5") == unbroken()


def test_a_digest_copies_no_values_from_the_gpu():
    on_gpu = report(f"digest {RECIPE}", program=STANDIN, env={"STANDIN_SPOIL_COPY": "1"})
    assert on_gpu["digest"] == report(f"digest {RECIPE} --backend cpu")["digest"]


@pytest.mark.parametrize("job", [f"generate x.h5 {RECIPE}", "verify y.h5", f"digest {RECIPE}"])
def test_auto_makes_no_cuda_call_for_a_short_job(job):
    run(f"generate y.h5 {RECIPE} --backend cpu")
    watched = {"RANDGRID_GPU_START_SECONDS": "", "STANDIN_FAIL_CALL": "1", "STANDIN_LOG": "call"}
    notes = run(job, 2, program=STANDIN, env=watched).stderr
    assert "using cpu" in notes and "too short" in notes and not os.path.exists("call")


def test_auto_takes_the_gpu_for_a_long_job_unless_it_has_very_many_ranks():
    job = "generate x.h5 --seed 1 --count 2^40 --dry-run"
    usual = {"RANDGRID_GPU_START_SECONDS": ""}
    assert "using cuda" in run(job, program=STANDIN, env=usual).stderr
    assert "using cpu" in run(f"{job} --ranks 2^20", program=STANDIN, env=usual).stderr


@pytest.mark.parametrize("generator", ["mrg32k3a", "mt19937"])
def test_failing_each_runtime_call_in_turn_ends_cleanly(generator, tmp_path_factory):
    recipe = f"--generator {generator} --seed 1 --count 999"
    log = tmp_path_factory.mktemp("log") / "call"
    for number in itertools.count(1):
        settings = {"STANDIN_FAIL_CALL": str(number), "STANDIN_LOG": str(log)}
        result = run(
            f"generate x.h5 {recipe} --backend cuda", program=STANDIN, env=settings, code=None
        )
        if not log.exists():
            break
        call = log.read_text()
        log.unlink()
        # Only a failure to clean up may pass. The stand-in aborts if anything is leaked.
        # These two calls are made both during the set-up and during the clean-up.
        came_last = re.search("StreamSynchronize|GetDevice$", call) and result.returncode == 0
        if re.search("Free$|FreeHost|Destroy", call) or came_last:
            assert result.returncode == 0 and fingerprint("x.h5") == unbroken(recipe), call
            os.remove("x.h5")
        else:
            assert result.returncode == 1 and not os.path.exists("x.h5"), call
            assert ("out of memory" if "Malloc" in call else "failure") in only_message(result)
        Path("x.h5.partial").unlink(missing_ok=True)
    assert number > 40


def test_a_gpu_lost_mid_run_is_named_and_finished_work_is_kept():
    recipe = "--seed 1 --nb 35 --nt 512 --np 1024"  # two batches on the first of two ranks
    job = [STANDIN, "generate", "x.h5", *shlex.split(recipe), "--quiet", "--backend"]

    # The first wait is for the sample, and the second for the first batch.
    words = ["mpirun", "-n", "1", *job, "cuda", ":", "-n", "1", *job, "cpu"]
    result = execute(words, code=1, env={"STANDIN_LOSE_AT_WAIT": "3"})
    assert "rank 0 " in only_message(result) and "GPU 0 (Stand-in GPU)" in only_message(result)
    assert [tile for tile in done_tiles() if tile < 18] == list(range(16))
    assert_resumes(recipe)


def test_without_a_gpu_auto_says_so_and_cuda_fails():
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    for program in (STANDIN, STANDIN.parents[1] / "randgrid"):
        result = run(
            f"generate x.h5 {RECIPE} --backend cuda", 2, program=program, env=hidden, code=1
        )
        reason = only_message(result).split("cuda back end: ")[1]
        assert os.listdir() == [] and ("driver" in reason or "no CUDA-capable" in reason)
        assert (
            f"no GPU: {reason}"
            in run("digest --seed 1 --count 1", program=program, env=hidden).stderr
        )


def test_the_examples():
    check_examples("standin")
