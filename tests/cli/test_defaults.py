"""What a newcomer gets with no options: the right answer, or a refusal that says what to type."""

import math
import shlex

import numpy as np
import pytest
from scipy import stats

from harness import fingerprint, messages, only_message, printed, report, run

GENERATORS = ["mrg32k3a", "philox", "mtgp32", "sobol"]
SPOT, STRIKE, VOLATILITY = 100, 100, 0.25


def call_price(forward, variance):
    """Black's formula, with no interest."""
    d = math.log(forward / STRIKE) / math.sqrt(variance) + math.sqrt(variance) / 2
    return forward * stats.norm.cdf(d) - STRIKE * stats.norm.cdf(d - math.sqrt(variance))


def payoffs(brownian_end, volatility=VOLATILITY):
    return np.maximum(SPOT * np.exp(volatility * brownian_end - volatility**2 / 2) - STRIKE, 0)


def assert_mean_is(samples, wanted):
    assert abs(samples.mean() - wanted) < 4 * samples.std() / math.sqrt(samples.size) < wanted / 10


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_jump_diffusion_from_one_seed_has_mertons_price(generator):
    rate, jump = 0.8, 0.3
    study = f"--generator {generator} --seed 1 --shape path=2^15,step=4"
    brownian = printed(f"{study} --distribution normal").reshape(-1, 4).sum(axis=1) / 2
    counts = printed(f"{study} --distribution poisson --mean {rate / 4}", np.int64)
    start = SPOT * math.exp(-rate * math.expm1(jump))
    logs = VOLATILITY * brownian - VOLATILITY**2 / 2 + jump * counts.reshape(-1, 4).sum(axis=1)
    prices = [call_price(start * math.exp(k * jump), VOLATILITY**2) for k in range(30)]
    wanted = np.dot(stats.poisson.pmf(range(30), rate), prices)
    assert_mean_is(np.maximum(start * np.exp(logs) - STRIKE, 0), wanted)


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_random_walk_from_one_seed_has_the_right_mean_square_distance(generator):
    """Each of 12 steps is a normal velocity times an exponential time, so E[x^2] is 12 * 1 * 2."""
    study = f"--generator {generator} --seed 1 --shape path=2^15,step=12"
    steps = printed(f"{study} --distribution normal") * printed(
        f"{study} --distribution exponential"
    )
    assert_mean_is(steps.reshape(-1, 12).sum(axis=1) ** 2, 24)


@pytest.mark.parametrize("generator", ["mrg32k3a", "philox", "mt19937"])
def test_doubles_have_no_ties(generator):
    """With 32 bits, 2^21 values would hold about 512 ties."""
    assert np.unique(printed(f"--generator {generator} --seed 1 --count 2^21")).size == 2**21


def test_sobol_refuses_time_first_and_prices_with_the_paths_first():
    sobol = "--generator sobol --seed 1 --distribution normal --shape"
    assert "move 'path'" in only_message(run(f"print {sobol} step=16,path=4096", code=2))
    assert "move 'Paths'" in only_message(run(f"print {sobol} step=64,Paths=16", code=2))
    assert "name that axis path" in only_message(run(f"print {sobol} 16,4096", code=2))
    run(f"digest {sobol} path=16,step=4096")
    brownian = printed(f"{sobol} 2^14,16").reshape(-1, 16).sum(axis=1) / 4
    assert_mean_is(payoffs(brownian), call_price(SPOT, VOLATILITY**2))


def test_a_correlation_refuses_to_act_along_time(tmp_path):
    (tmp_path / "m").write_text("1 -0.6\n-0.6 1\n")
    normals = "--generator philox --seed 1 --distribution normal"
    for options, words in [
        ("--correlation m --shape path=8,factor=2,step=16", "move 'factor' to the end"),
        ("--correlation 0.6 --shape path=8,asset=2,time=16", "'time' here"),
        ("--correlation m --shape 8,2,16", "give --factors 2"),
    ]:
        assert words in only_message(run(f"print {normals} {options}", code=2))
    z = printed(f"{normals} --correlation m --shape path=2^14,step=16,factor=2").reshape(-1, 16, 2)
    assert_mean_is(payoffs(z[..., 1].sum(axis=1) / 4), call_price(SPOT, VOLATILITY**2))
    typed = printed(f"{normals} --correlation m --shape path=2^14,step=32 --factors 2")
    last_axis = printed(f"{normals} --correlation -0.6 --shape path=2^14,asset=2")
    assert np.array_equal(typed, z.ravel()) and np.array_equal(last_axis, z[:, 0].ravel())


@pytest.mark.parametrize("other", ["--seed 2", "--seed 1 --stream b", "--seed 1 --epoch 1"])
def test_a_second_sobol_input_in_the_same_dimensions_is_independent(other):
    sobol = "--generator sobol --distribution normal --shape 2^14,8"
    first, second = (printed(f"{sobol} {each}").reshape(-1, 8) for each in ("--seed 1", other))
    assert np.abs(np.corrcoef(first.T, second.T)[:8, 8:]).max() < 5 / 128
    assert_mean_is(payoffs((first + second).sum(axis=1) / 4), call_price(SPOT, VOLATILITY**2))


@pytest.mark.parametrize("generator", ["mrg32k3a", "philox", "sobol"])
def test_a_time_loop_is_sent_to_epochs_and_diffuses_rightly(generator):
    kicks = f"--generator {generator} --seed 1 --distribution normal --shape path=2^13,axis=1"
    refusal = only_message(run(f"print {kicks} --substream 1", code=2))
    assert "--epoch" in refusal and "--first-substream" in refusal
    positions = sum(printed(f"{kicks} --epoch {step}") for step in range(9))
    assert_mean_is(positions**2, 9)
    if generator != "sobol":  # Sobol's paths balance each other by design.
        assert_mean_is(np.diff(positions)[::2] ** 2, 18)


@pytest.mark.parametrize(
    "options, wanted",
    [
        ("", dict(stream="uniform", resolution=53, sequence_version=2)),
        ("--distribution student-t --dof 3", dict(stream="student-t", resolution=53)),
        ("--distribution poisson --mean 3 --type int32", dict(stream="poisson", resolution=53)),
        ("--type float32 --offset 3", dict(stream="uniform", resolution=32)),
        ("--distribution integer --max 2^20 --offset 4", dict(resolution=53)),
        ("--distribution bits", dict(no_stream=True, resolution=32)),
        ("--state 1,2,3,4,5,6 --resolution 53", dict(no_stream=True)),
        ("--generator sobol", dict(stream="uniform", scramble="shuffled", resolution=32)),
        ("--generator sobol --scramble owen", dict(no_stream=True)),
    ],
)
def test_the_defaults(options, wanted):
    assert wanted.items() <= report(f"digest --seed 1 --shape 4,2 {options}")["recipe"].items()


@pytest.mark.parametrize(
    "options, words",
    [
        ("--seed 1 --offset 8", "2N draws"),
        ("--state 1,2,3,4,5,6", "2N draws"),
        ("--seed 1 --distribution integer --max 9 --offset 8", "2N draws"),
        ("--generator sobol --scramble none --distribution normal", "--offset 1 leaves"),
        ("--generator sobol --seed 1 --scramble owen --epoch 1", "--scramble shuffled"),
    ],
)
def test_a_doubtful_recipe_is_refused(options, words):
    assert words in only_message(run(f"print --shape 4,2 {options}", code=2))


NORMAL = "--distribution normal"
POISSON = "--distribution poisson --mean 2"
OWEN = f"--generator sobol --scramble owen {NORMAL}"


@pytest.mark.parametrize(
    "first, change, wanted",
    [
        (NORMAL, POISSON, dict(stream="poisson")),
        (f"{NORMAL} --resolution 32 --offset 2", POISSON, dict(resolution=53, offset=2)),
        (f"{NORMAL} --stream dW", POISSON, "its own --stream NAME"),
        (f"{NORMAL} --stream dW", f"{POISSON} --seed 2 --replicate 1", "its own --stream NAME"),
        (f"{NORMAL} --stream dW", f"{POISSON} --no-stream", dict(no_stream=True)),
        (f"{NORMAL} --no-stream", POISSON, "give --no-stream"),
        (f"{NORMAL} --no-stream", f"{POISSON} --stream jumps", dict(stream="jumps")),
        (f"{NORMAL} --no-stream", "--no-stream=no", dict(stream="normal")),
        (OWEN, f"{POISSON} --first-dimension 1", "--first-dimension"),
        (OWEN, f"{POISSON} --first-dimension 2", dict(no_stream=True)),
        ("--generator sobol", "--scramble owen", dict(no_stream=True)),
        ("--generator sobol --stream dW", "--scramble owen", "only with --scramble shuffled"),
        ("", "--type float32", "Only resolution 32"),
        ("--type float32", "--type float64", "Only resolution 32"),
        ("--type float32", "--type float64 --resolution 53", dict(resolution=53)),
        ("--resolution 32", "--type float32", dict(resolution=32)),
        ("--generator sobol --type float32", "--type float64", dict(resolution=32)),
        ("", "--generator sobol", dict(resolution=32, stream="uniform")),
        ("", "--offset 2", "2N draws"),
        ("", "--state 1,2,3,4,5,6", "2N draws"),
        ("--offset 2 --resolution 32", "--offset 0", dict(resolution=32)),
        ("--sequence-version 1", "--seed 2", dict(sequence_version=1)),
        ("--sequence-version 1", "--generator mt19937", dict(sequence_version=2)),
        ("--sequence-version 1", POISSON, dict(sequence_version=2)),
        ("--epoch 5", "--replicate 1", dict(epoch=5)),
        (NORMAL, "--generator sobol --scramble none", "corner"),
        (f"{NORMAL} --correlation 0.5", "--shape 4,3", dict(factors=3)),
        (f"{NORMAL} --correlation 0.5", "--shape path=4,step=3", "'step' here"),
    ],
)
def test_what_follows_a_change_to_an_inherited_recipe(first, change, wanted):
    run(f"generate x.h5 --seed 1 --shape 4,2 {first}")
    if isinstance(wanted, str):
        assert wanted in only_message(run(f"digest --like x.h5 {change}", code=2))
    else:
        assert wanted.items() <= report(f"digest --like x.h5 {change}")["recipe"].items()


def test_epochs_have_no_draws_in_common_and_one_that_is_dropped_gets_a_note():
    for epoch in (0, 1, 2**63 - 1):
        run(f"generate {epoch}.h5 --seed 1 --count 9 --epoch {epoch}")
    run("generate again.h5 --like 1.h5")
    assert report(f"overlap 0.h5 1.h5 {2**63 - 1}.h5 again.h5", code=1)["overlapping_pairs"] == 1
    assert "--epoch" in messages(run("digest --like 1.h5 --generator mt19937"))[0]


@pytest.mark.parametrize(
    "options, spelled",
    [
        (
            "--seed 1",
            "--generator mrg32k3a --distribution uniform --low 0 --high 1 --type float64 "
            "--resolution 53 --seed 1 --offset 0 --state 12345,12345,12345,12345,12345,12345 "
            "--first-substream 0 --spacing substream --sequence-version 2 --stream uniform "
            "--replicate 0 --epoch 0 --shape axis_0=4,axis_1=2",
        ),
        (
            "--generator sobol --scramble none --distribution truncated-normal --low 0 --offset 0",
            "--generator sobol --distribution truncated-normal --low 0 --high inf --mean 0 "
            "--stddev 1 --type float64 --resolution 32 --offset 0 --sequence-version 2 "
            "--no-stream --shape axis_0=4,axis_1=2 --scramble none --first-dimension 0",
        ),
    ],
)
def test_a_printed_command_spells_out_the_defaults(options, spelled):
    run(f"generate x.h5 --shape 4,2 {options}")
    assert report("info x.h5")["command"] == f"randgrid generate x.h5 {spelled}"
    run(["generate", "y.h5", *shlex.split(spelled)])
    assert fingerprint("y.h5") == fingerprint("x.h5")


def test_a_file_of_another_recipe_is_refused_with_the_options_that_differ():
    run("generate x.h5 --seed 1 --count 9 --no-stream --resolution 32 --sequence-version 1")
    refusal = only_message(run("generate x.h5 --seed 1 --count 9", code=2))
    assert "differs in --resolution, --sequence-version, --stream." in refusal
