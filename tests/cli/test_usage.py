"""What can be typed, and what is said about mistakes."""

import json
import os
import re
import shlex
import shutil

import numpy as np
import pytest

from harness import PROGRAM, ROOT, execute, fingerprint, only_message, printed, report, run

MTGP = "--generator mtgp32 --seed 1"
REFUSED = [
    ("--count 1", "--seed"),
    ("--seed 1", "--count"),
    ("--seed 1 --nb 1", "--np"),
    ("--seed 1 --count 5 --nt 2", "--count"),
    ("--seed 1 --count 0", "--count"),
    ("--seed 1 --count 2^61", "--count"),
    ("--seed 1 --nb 0 --np 1", "--nb"),
    ("--seed 1 --nb 1 --np 0", "--np"),
    ("--seed 1 --nb 1 --np 1 --nt 65537", "--nt"),
    ("--seed 1 --nb 2^40 --np 2^40", "2^60"),
    ("--seed 2^63 --count 1", "--seed"),
    ("--seed 1 --seed 2 --count 1", "twice"),
    ("--seed --count 1", "--seed needs a value"),
    ("--count 1 --seed", "--seed needs a value"),
    ("--see 1 --count 1", "did you mean --seed"),
    ("--colour red", "--colour"),
    ("-x", "-x"),
    ("--state 0,0,0,1,2,3 --count 1", "all be 0"),
    ("--state 1,2,3,4,5,4294944443 --count 1", "--state"),
    ("--state 1,2,3,4,5 --count 1", "--state"),
    ("--state 1,2,,3,4,5,6 --count 1", "--state"),
    ("--state 10403,1,2,3,4,5,6 --count 1", "L'Ecuyer"),
    (
        "--seed 1 --nb 2 --np 1 --first-substream 2251799813685247 --spacing substream",
        "next seed",
    ),
    (f"{MTGP} --nb 3 --np 1 --sets 4", "at most 3"),
    (f"{MTGP} --nb 99 --np 1 --first-set 120 --sets 9", "at most 8"),
    (f"{MTGP} --nb 999 --np 1 --sets ranks --dry-run --ranks 129", "at most 128"),
    ("--generator mt19937 --seed 2^32 --count 1", "--seed"),
    *(
        (f"{MTGP} --count 1 {wrong}", wrong.split()[0])
        for wrong in ["--sets 0", "--first-set 128", "--first-substream 0", "--spacing packed"]
    ),
    *(
        (f"--seed 1 --count 1 {wrong}", wrong.split()[0])
        for wrong in [
            "--offset 2^64",
            "--first-substream 2^51",
            "--generator xorwow",
            "--sequence-version 1 --generator sobol",
            "--state 1,2,3,4,5,6 --generator philox",
            "--mean 1e-40 --type float32 --distribution exponential --generator philox",
            "--sets 1",
            "--mean 0",
            "--mean 0 --distribution exponential",
            "--mean 1e308 --distribution exponential",
            "--mean 1e-60 --distribution exponential --type float32",
            "--stddev -1 --distribution normal",
            "--stddev 1e38 --distribution normal --type float32",
            "--low nan",
            "--high 1,5",
            "--low 1",
            "--low 1 --high 1.0000001 --type float32",
            "--low -1e308 --high 1e308",
            "--type float64 --distribution bits",
            "--type uint32",
            "--resolution 53 --type float32",
            "--resolution 64",
            "--resolution 0",
            "--sequence-version 0",
            "--epoch 2^63",
            "--epoch 1 --generator mt19937",
            "--stream a --no-stream",
            "--state 0,0,0,0,0,0 --resolution 32",
            "--sequence-version 3",
            "--like missing.h5",
            "--hint nonsense",
            "--ranks 4",
            "--threads 0",
            "--checkpoint-every -1",
            "--device 0 --backend cpu",
            "--repair",
        ]
    ),
]


@pytest.mark.parametrize("arguments, named", REFUSED)
def test_a_refusal_names_its_option_and_creates_nothing(arguments, named):
    assert named in only_message(run(f"generate x.h5 {arguments}", code=2))
    assert os.listdir() == []


@pytest.mark.parametrize(
    "arguments",
    ["generate x.h5 --seed x", "generate x.h5 --count 1", "verify", "frobnicate", "print --nb 1"],
)
def test_a_refusal_appears_once_under_mpi(arguments):
    assert only_message(run(arguments, 3, code=2))


def test_ranks_that_were_given_different_recipes_are_refused():
    job = ["-n", "1", PROGRAM, "generate", "x.h5", "--count", "1", "--seed"]
    assert "--seed" in only_message(execute(["mpirun", *job, "1", ":", *job, "2"], code=2))


@pytest.mark.parametrize(
    "typed, number",
    [
        *((text, 10**6) for text in ["1000000", "1_000_000", "1e6", "1E+6", "10^6", "0.1e7"]),
        *((text, 2**20) for text in ["2^20", "0x100000", "0X10_0000"]),
        ("010", 10),
        ("1.50e1", 15),
        ("18446744073709551615", 2**64 - 1),
        ("1.8446744073709551615e19", 2**64 - 1),
    ],
)
def test_whole_numbers(typed, number):
    plan = report(f"GENERATE x --dry-run --Seed=1 --count 1 --offset {typed} --type FLOAT")
    assert (plan["recipe"]["offset"], plan["recipe"]["type"]) == (number, "float32")


@pytest.mark.parametrize(
    "typed",
    ["1,000", "1.000", "2.55e1", "-5", "1e-1", "7k", "1__0", "1_", "2^", "0xg", "9e99", "7 7"],
)
def test_doubtful_numbers_are_quoted_once(typed):
    message = only_message(run(["print", "--seed", "1", "--count", typed], code=2))
    assert "--count" in message and message.count(f"'{typed}'") == 1


@pytest.mark.parametrize(
    "typed",
    [
        "10407,-300000,2147483648,3,4,5,6",
        "[1]   407 -300000 NA 3 4 5 6",
        "c(10407L, -300000L, -2147483648, 3L, 4L, 5L, 6L)",
    ],
)
def test_the_ways_that_r_shows_a_state(typed):
    recipe = report(f"digest --count 1 --resolution 32 --state '{typed}'")["recipe"]
    assert (recipe["state"], recipe["seed"]) == ([2**32 - 300000, 2**31, 3, 4, 5, 6], 0)


@pytest.mark.parametrize(
    "kind, dtype",
    [
        ("--type double", np.float64),
        ("--type float", np.float32),
        ("--distribution bits", np.uint32),
    ],
)
def test_print_gives_any_slice_and_its_text_round_trips(kind, dtype):
    recipe = f"--seed 1 --nb 7 --nt 30 --np 9000 {kind}"
    whole = printed(recipe, dtype)
    text = run(f"print {recipe} --first 1889000 --limit 5000").stdout
    assert np.array_equal(np.array(text.split(), dtype), whole[1889000:])
    threaded = printed(f"{recipe} --first 77 --limit 1.5e6 --threads 2", dtype)
    assert np.array_equal(threaded, whole[77:1500077])
    assert "--first" in only_message(run(f"print {recipe} --first 1890000", code=2))


def test_print_refuses_sets_ranks():
    assert "--sets" in only_message(run(f"print {MTGP} --count 1 --sets ranks", code=2))


def test_like_inherits_overrides_and_drops():
    recipe = "--seed 4 --count 9 --distribution normal --mean 3 --resolution 53 --first-substream 2"
    run(f"generate x.h5 {recipe}")
    assert np.array_equal(printed("--like x.h5"), printed(recipe))
    changed = report(
        "digest --like x.h5 --generator mtgp32 --distribution exponential --type float"
    )
    assert (
        changed["recipe"]
        == report(
            "digest --seed 4 --count 9 --generator mtgp32 --distribution exponential --type float"
        )["recipe"]
    )
    assert report("digest --like x.h5 --nb 2 --distribution bits")["shape"] == [2, 9, 1]


def test_like_warns_that_mtgp32_depends_on_nb():
    run(f"generate x.h5 {MTGP} --nb 4 --np 9")
    assert "--replicate" in only_message(run("digest --like x.h5 --nb 2"))


def test_info_gives_a_command_that_makes_the_file_again():
    name = "-a 'b' \"c\" $(d)\\\n\té.h5"
    recipe = "--state 1,2,3,4,5,6 --low 0.1 --high 1e20 --count 9 --offset 2^63 --type float"
    run(["generate", *shlex.split(recipe), "--", name])
    facts = json.loads(run(["info", "--json", "--", name]).stdout)
    assert facts["file"] == name
    os.rename(name, "first")
    execute(["sh", "-c", facts["command"]], env={"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert fingerprint(name) == fingerprint("first")


def test_json_stays_valid_for_a_name_that_is_not_utf_8():
    output = run(["generate", b"\xff\xc3.h5", "--seed", "1", "--count", "1", "--json"], text=False)
    assert json.loads(output.stdout.decode())["file"] == "\ufffd\ufffd.h5"


def test_a_dry_run_plans_disjoint_complete_shares_and_gives_advice():
    arguments = "generate x.h5 --seed 1 --nb 999983 --nt 1000 --np 140741 --dry-run"
    result = run(f"{arguments} --ranks 10007 --json")
    shares = json.loads(result.stdout)["shares"]
    ends = np.cumsum([share["count"] for share in shares]).tolist()
    assert [share["first"] for share in shares] == [0, *ends[:-1]]
    assert (len(shares), ends[-1]) == (10007, 999983 * 1000 * 140741)
    assert np.ptp([share["tiles"] for share in shares]) == 1
    assert "advice" not in result.stderr
    assert "--resolution 53" in only_message(run(f"{arguments} --resolution 32"))
    assert "rank 2 " in run(arguments, 3).stdout and os.listdir() == []


def test_a_dry_run_compares_the_size_with_the_free_space():
    small, vast = (f"generate x.h5 --seed 1 --count {count} --dry-run" for count in (9, 2**55))
    assert report(small)["fits"] and not report(vast)["fits"]
    assert report(small)["free_bytes"] == pytest.approx(shutil.disk_usage(".").free, rel=0.5)
    assert "the file fits" in run(small).stdout and "not enough space" in run(vast, 2).stdout
    assert "free_bytes" not in report(small.replace("x.h5", "absent/x.h5"))


def test_quiet_is_quiet():
    result = run("generate x.h5 --seed 1 --count 9 --quiet", 2)
    assert result.stdout + result.stderr == ""


def test_the_instruction_set_can_be_forced():
    devices = report("devices --backend cpu", env={"RANDGRID_ISA": "scalar"})["devices"]
    assert devices[0]["isa"] == "scalar"
    assert "RANDGRID_ISA" in only_message(run("devices", code=2, env={"RANDGRID_ISA": "mmx"}))


def test_ranks_share_the_cores():
    cores = len(os.sched_getaffinity(0))
    for ranks in (1, 2, 3):
        devices = report("devices --backend cpu", ranks, env={"OMP_NUM_THREADS": "999"})["devices"]
        assert [each["threads"] for each in devices] == [max(1, cores // ranks)] * ranks


def test_selftest_passes_on_every_rank():
    found = report("selftest", 2)
    assert found["passed"] and {each["rank"] for each in found["results"]} == {0, 1}


def test_the_manuals_and_the_completion_cover_every_command_and_option():
    assert re.fullmatch(r"randgrid \d+\.\d+\.\d+\n", run("--version").stdout)
    commands = re.findall(r"^  (\w+)  +[A-Z]", run("--help").stdout, re.MULTILINE)
    assert len(commands) == 9
    manuals = [(ROOT / "docs" / name).read_text() for name in ("command-line.md", "randgrid.1")]
    for name in commands:
        options = set(re.findall(r"^  (--[a-z-]+)", run(f"{name} --help").stdout, re.MULTILINE))
        for manual in manuals:
            assert not {word for word in options | {name} if word not in manual.replace("\\-", "-")}
        script = f"""source {ROOT}/src/cli/completion.bash
            COMP_WORDS=({PROGRAM} {name} --); COMP_CWORD=2; _randgrid; echo "${{COMPREPLY[@]}}" """
        assert set(execute(["bash", "-c", script]).stdout.split()) == options


@pytest.mark.parametrize(
    "option", ["generator", "distribution", "type", "spacing", "scramble", "backend", "format"]
)
def test_the_completion_offers_every_choice(option):
    refusal = only_message(run(f"print --{option} nonsense", code=2))
    choices = re.split(", | or ", re.search("must be (.*), not", refusal)[1])
    script = f"""source {ROOT}/src/cli/completion.bash
        COMP_WORDS=({PROGRAM} print --{option} ""); COMP_CWORD=3
        _randgrid; echo "${{COMPREPLY[@]}}" """
    assert execute(["bash", "-c", script]).stdout.split() == choices
