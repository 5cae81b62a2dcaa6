"""Files of every released format. No later default or refusal may touch them."""

import shlex

import h5py
import pytest

import randgrid
from harness import fingerprint, fixture, flip_bit, only_message, report, run

# Each digest is the one that the release which wrote the file gave.
WHOLE = {
    "format-1/whole.h5": "ec6a860bb35bb61673d4079dcf803cae",
    "format-1/state-and-offset.h5.gz": "6606d8f49b73bf192a3be17c27df3ffd",
    "format-2/whole.h5": "c550b6a52141301b358cd80b3f84c301",
    "format-2/sobol-paths.h5": "07cdd979e4d5bb6948f0ee98ac1c73e0",
    "format-2/factors-before-steps.h5.gz": "e80f563de602382aea750f56f0d0e06d",
    "format-2/factors-within-steps.h5.gz": "c49892cbe844a49480c52021e72c0bdc",
    "format-2/sobol-corner.h5.gz": "2073ad685eab66ac74e10e0b9b6b0867",
    "format-2/sobol-time-first.h5.gz": "06cbcb4d600b25bf556b16532cd4095f",
    "format-3/whole.h5.gz": "d3e6d2b476c4077a833e3036d44d1a98",
}
PARTIAL = {
    "format-1/two-tiles.h5.partial.gz": "3bd8d95843962a49761223823eb68a4d",
    "format-2/two-tiles.h5.partial.gz": "e8dd35712dd1619faeac5c5246b6f69e",
    "format-2/long-table.h5.partial.gz": "996e8576e76e83c7ee5553014f204ca4",
    "format-3/two-tiles.h5.partial.gz": "a101edc97dae889e6ca2764227c49866",
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_file_is_verified_and_repaired(name):
    file = fixture(name)
    sound = fingerprint(file)
    assert report(f"verify {file}")["digest"] == WHOLE[name]
    flip_bit(file, "values", 9)
    run(f"verify {file} --repair")
    assert fingerprint(file) == sound


@pytest.mark.parametrize("name", WHOLE)
def test_its_command_and_like_give_the_same_values_in_the_newest_format(name):
    file = fixture(name)
    _, generate, _, *recipe = shlex.split(report(f"info {file}")["command"])
    assert report([generate, "typed.h5", *recipe])["digest"] == WHOLE[name]
    assert report(f"generate like.h5 --like {file}")["digest"] == WHOLE[name]
    assert report("info like.h5")["format_version"] == 3
    assert fingerprint("like.h5") == fingerprint("typed.h5")


@pytest.mark.parametrize("name", PARTIAL)
def test_a_partial_file_resumes_by_the_command_that_a_refusal_shows(name):
    partial = fixture(name)
    version = report(f"info {partial}")["format_version"]
    refusal = only_message(run(f"generate {partial.stem} --seed 2026 --count 9", code=2))
    assert "holds another recipe" in refusal and ("--stream" in refusal or version == 3)
    summary = report(refusal.partition("run: randgrid ")[2])
    assert (summary["tiles_kept"], summary["digest"]) == (1, PARTIAL[name])
    run(f"verify {partial.stem}")
    assert report(f"info {partial.stem}")["format_version"] == version


def test_a_study_of_format_3_is_verified_repaired_and_made_again():
    file = fixture("format-3/study.h5.gz")
    sound, digest = fingerprint(file), "d34344f18e596d52dc85a1056afa2a81"
    flip_bit(file, "kind", 9)
    assert report(f"verify {file} --repair")["digest"] == digest
    assert fingerprint(file) == sound
    assert report(f"digest --like {file}")["digest"] == digest
    assert randgrid.open_study(file).digest() == digest


def test_a_partial_study_of_format_3_resumes():
    partial = fixture("format-3/three-tiles.h5.partial.gz")
    summary = report(f"generate {partial.stem} --like {partial}")
    assert (summary["tiles_kept"], summary["digest"]) == (1, "ee1bf9c709e59475d2740765cfd05365")


def test_a_users_file_with_each_distribution_of_format_2_opens():
    result = run(f"verify {fixture('format-2/host.h5.gz')}")
    assert result.stdout.count("is sound") == 12
    assert result.stderr.count("using") == 1


@pytest.mark.parametrize(
    "name, attributes",
    [
        ("format-1/whole.h5", dict(stream="mine", replicate=4, shape=[3, 3])),
        ("format-2/whole.h5", dict(epoch=7, no_stream=0, first_substream=1)),
    ],
)
def test_a_users_own_attribute_is_not_taken_for_a_later_field(name, attributes):
    with h5py.File(fixture(name), "r+") as file:
        file["values"].attrs.update(attributes)
    run("verify whole.h5")


@pytest.mark.parametrize(
    "name, options",
    [
        (
            "format-1/whole.h5",
            "--distribution normal --mean 1 --nb 3 --nt 4 --np 5 --sequence-version 1",
        ),
        (
            "format-2/whole.h5",
            "--generator philox --distribution exponential --mean 2 --nb 2 --nt 3 --np 50 "
            "--first-substream 5",
        ),
    ],
)
def test_the_changelogs_upgrade_step_gives_the_old_values(name, options):
    assert (
        report(f"digest --seed 2026 {options} --no-stream --resolution 32")["digest"] == WHOLE[name]
    )
