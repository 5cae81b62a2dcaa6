"""--stream, --replicate, `overlap`, and the notes that point to them."""

import os
import shlex

import h5py
import numpy as np
import pytest

from harness import make_partial, messages, only_message, printed, report, run

PATHS = "--generator philox --seed 1 --shape path=16384,step=4"


@pytest.mark.parametrize("generator", ["philox", "mrg32k3a", "mtgp32", "mt19937"])
def test_streams_and_replicates_are_uncorrelated(generator):
    recipe = f"--generator {generator} --seed 1 --count 40000"
    choices = ["", "--stream a", "--stream A", "--replicate 1", "--stream a --replicate 1"]
    correlations = np.corrcoef([printed(f"{recipe} {choice}") for choice in choices])
    assert np.abs(correlations - np.eye(len(choices))).max() < 4 / 200


@pytest.mark.parametrize("name", ["dW", "a/b 'c' \"d\" $e", "énergie 数", " x ", "--x", "n" * 63])
def test_a_name_stays_text(name):
    run(["generate", "x.h5", "--seed=1", "--count=9", f"--stream={name}", "--replicate=7"])
    found = report("info x.h5")
    assert (found["recipe"]["stream"], found["recipe"]["replicate"]) == (name, 7)
    with h5py.File("x.h5") as file:
        attributes = file["values"].attrs
        assert (attributes["stream"].decode(), attributes["format_version"]) == (name, 3)
        alone = printed(f"--seed {attributes['working_seed']} --no-stream --count 9")
        assert np.array_equal(file["values"], alone)
    assert report(shlex.split(found["command"])[1:])["status"] == "unchanged"
    run("verify x.h5", 2)


@pytest.mark.parametrize(
    "option, words",
    [
        ("--stream=", "--stream is empty"),
        ("--stream=" + "é" * 32, "--stream is longer than 63 bytes"),
        (b"--stream=caf\xe9", "--stream is not UTF-8"),
        ("--stream=dW\r", "--stream has a control character: 'dW\\r'"),
        ("--stream=a\x85", "control character"),
        ("--replicate=2^32", "--replicate must be at most"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_made(option, words):
    result = run(["generate", "x.h5", "--seed=1", "--count=9", option], code=2)
    assert words in only_message(result) and not os.listdir()


def test_a_changed_stream_is_told_from_a_changed_value():
    run("generate x.h5 --seed 1 --count 9 --stream a")
    with h5py.File("x.h5", "r+") as file:
        del file["values"].attrs["stream"]
    assert "attributes are damaged" in only_message(run("verify x.h5", code=1))


def test_overlap_names_the_datasets_and_their_shares():
    for name, change in [("a", ""), ("b", "--first-substream 1"), ("c", "--stream c")]:
        run(f"generate {name}.h5 {PATHS} {change}")
    result = run("overlap a.h5 b.h5 c.h5", code=1)
    assert result.stdout == (
        "a.h5 and b.h5 have 131064 draws in common: 99.994% of the first, 99.994% of the second\n"
    )
    assert "--stream" in only_message(result)
    (pair,) = report("overlap a.h5 b.h5 c.h5", code=1)["pairs"]
    assert [each["share"] for each in pair["datasets"]] == [16383 / 16384] * 2
    assert "No two of the 2" in run("overlap a.h5 c.h5").stdout
    assert "at least two" in run("overlap a.h5", code=2).stderr
    assert "none.h5" in run("overlap a.h5 none.h5", code=1).stderr


def test_overlap_reads_a_partial_file_and_says_when_it_cannot_tell():
    make_partial()
    run("generate same.h5 --seed 1 --count 10 --stream exponential")
    run("generate other.h5 --state 1,2,3,4,5,6 --resolution 32 --count 10")
    assert "100% of the second" in run("overlap x.h5 same.h5", code=1).stdout
    assert "cannot tell" in run("overlap x.h5 other.h5").stdout
    assert report("overlap x.h5 other.h5")["unknown_pairs"] == 1


@pytest.mark.parametrize(
    "options, words",
    [
        ("--like x.h5 --distribution normal --stream uniform", "keeps the draws"),
        ("--like x.h5 --distribution normal", None),
        ("--like x.h5 --distribution normal --stream b", None),
        ("--like x.h5 --type float32 --resolution 32", None),
        ("--like x.h5 --first-substream 16380", "4 of these 16384"),
        (f"{PATHS} --first-substream 1", "16383 of these 16384"),
        (f"{PATHS} --first-substream 16384", None),
        (f"{PATHS} --first-substream 1 --spacing packed", None),
    ],
)
def test_notes_on_draws_that_are_used_again(options, words):
    run(f"generate x.h5 {PATHS}")
    notes = messages(run(f"digest {options}", 2))
    assert len(notes) == bool(words)
    assert not words or all(each in notes[0] for each in (words, "--stream", "--replicate"))
