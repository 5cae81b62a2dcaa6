"""States pasted as other programs print them, and values with white space around them."""

import re

import h5py
import numpy as np
import pytest

from harness import only_message, report, run

# R 4.2.2 after set.seed(42), and RngStreams' second stream; each with its first uniform.
SEED = [10407, -2133391687, 507561766, 1260545903, 1362917092, -1772566379, -1344458670]
WORDS = [3692455944, 1366884236, 2968912127, 335948734, 4161675175, 475798818]
FIRST_OF_SEED, FIRST_OF_WORDS = 0.17384558454153168, 0.7595818622487196

FIRST_LINE = "[1]       10407 -2133391687   507561766  1260545903  1362917092 -1772566379"
SECOND_LINE = "[7] -1344458670"


def joined(numbers, between):
    return between.join(map(str, numbers))


def first_value(state):
    return float(run(["print", "--resolution=32", "--count", "1", "--state", state]).stdout)


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST_LINE}\n{SECOND_LINE}\n",
        f"{FIRST_LINE}\r\n{SECOND_LINE}\r",
        f"{FIRST_LINE} {SECOND_LINE}",
        f"## {FIRST_LINE}\n## {SECOND_LINE}",
        f"#> {FIRST_LINE}\n#> {SECOND_LINE}",
        f"[1] {joined(SEED[:4], ' ')}\n[5] {joined(SEED[4:], ' ')}",
        f"[1] {joined(SEED[1:], ' ')}",
        f" int [1:7] {joined(SEED, ' ')}",
        f"c({joined(SEED[:5], 'L, ')}L, \n{joined(SEED[5:], 'L, ')}L\n)",
        joined(SEED, " · "),
        joined(SEED, "\u00a0· ").replace("-", "\u2212"),
        "".join(f"{k}. {word}\n" for k, word in enumerate(SEED, start=1)),
        joined(SEED, "\n"),
        repr(np.array(SEED, np.int32)),
    ],
)
def test_rs_printouts(text):
    assert first_value(text) == FIRST_OF_SEED


@pytest.mark.parametrize(
    "text",
    [
        f"{{ {joined(WORDS, ', ')} }}",
        f"   Cg = {{ {joined(WORDS, ', ')} }}\n",
        f"DATA {{\n(0): {joined(WORDS[:4], ', ')},\n(4): {joined(WORDS[4:], ', ')}\n}}",
        *map(repr, [WORDS, tuple(WORDS), (tuple(WORDS[:3]), tuple(WORDS[3:]))]),
        *map(repr, [list(map(float, WORDS)), list(np.array(WORDS, np.uint32))]),
        *(show(np.array(WORDS, kind)) for show in (str, repr) for kind in (np.uint32, np.int64)),
        *(show(np.reshape(WORDS, (2, 3))) for show in (str, repr)),
    ],
)
def test_the_printouts_of_python_numpy_h5dump_and_rngstreams(text):
    assert first_value(text) == FIRST_OF_WORDS


def test_our_own_attribute_as_h5py_shows_it():
    run(f"generate x.h5 --count 1 --resolution 32 --state {joined(WORDS, ',')}")
    with h5py.File("x.h5") as file:
        state = file["values"].attrs["state"]
    assert {first_value(show(state)) for show in (str, repr)} == {FIRST_OF_WORDS}


@pytest.mark.parametrize(
    "text, words",
    [
        ("10407,1,2,3,4,5", [10407, 1, 2, 3, 4, 5]),
        ("[1. 2. 3. 4. 5. 6.]", [1, 2, 3, 4, 5, 6]),
        ("1e3,0x10,2^4,1_000,+5,1.5e3", [1000, 16, 16, 1000, 5, 1500]),
    ],
)
def test_plain_words_are_taken_as_they_are(text, words):
    assert report(f"digest --count 1 --resolution 32 --state '{text}'")["recipe"]["state"] == words


@pytest.mark.parametrize(
    "text, cause",
    [
        (FIRST_LINE, "seventh word"),
        (joined(SEED[:6], " "), "seventh word"),
        ("[1] 407 1 2 3 4 5", "seventh word"),
        (str(np.array(WORDS, float)), "rounded off"),
        ("[1] 3.692456e+09 1 2 3 4 5", "rounded off"),
        (f"{SECOND_LINE} {FIRST_LINE}", "six 32-bit words"),
        (f"[1] {joined(SEED[:4], ' ')}\n[6] {joined(SEED[5:], ' ')}", "six 32-bit words"),
        (joined(SEED, ""), "six 32-bit words"),
        (repr(WORDS)[:-4], "six 32-bit words"),
        ("[1, 2, 3, ..., 4, 5, 6]", "six 32-bit words"),
        ("1.000 2 3 4 5 6", "six 32-bit words"),
        ("1,2,3,4,5,6,", "six 32-bit words"),
        ("1,2,3,4,5,4294967296", "six 32-bit words"),
    ],
)
def test_a_printout_that_has_lost_something_is_refused(text, cause):
    assert cause in only_message(run(["print", "--count", "1", "--state", text], code=2))


@pytest.mark.parametrize("before, after", [(" ", " "), ("", "\r"), ("\t", "\r\n")])
def test_white_space_around_any_value_is_ignored(before, after):
    run("generate x.h5 --seed 9 --count 5")
    values = dict(like="x.h5", generator="mtgp32", sets="ranks", seed="2^4", high="2.5")
    values |= {"backend": "cpu", "threads": "1", "checkpoint-every": "1", "hint": "cb_nodes=1"}

    def plan(*around):
        words = [word for name in values for word in (f"--{name}", values[name].join(around))]
        answer = run(["generate", "y.h5", "--dry-run", *words, f"--json{around[1]}"]).stdout
        return re.sub(r'"free_bytes": \d+', "", answer)  # Other programs change the free space.

    assert plan(before, after) == plan("", "")


def test_like_still_finds_a_name_that_ends_in_a_space():
    run(["generate", "x ", "--seed", "9", "--count", "5"])
    assert run(["print", "--like", "x "]).stdout == run("print --seed 9 --count 5").stdout


def test_control_characters_are_shown():
    result = run(["print", "--count", "1", "--seed", "1\r2\033[2J\u00a0"], code=2)
    assert r"'1\r2\x1b[2J\u00a0'" in only_message(result)
    assert r"x\r is complete" in run(["generate", "x\r", "--seed", "1", "--count", "1"]).stdout
