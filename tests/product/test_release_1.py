"""Programs built with release 1's headers, run against the present library."""

import hashlib

import numpy as np
import pytest

from gpu_examples import check_release_1_kernel
from harness import BUILD, ROOT, execute, needs_standin, printed

PROGRAMS = BUILD / "tests" / "release-1"
SHAPE = "--nb 2 --nt 3 --np 5 --seed 7"


def output(name):
    return np.array(execute([PROGRAMS / name]).stdout.split(), float)


def test_the_headers_are_as_they_were():
    headers = sorted(path for path in (ROOT / "tests/release-1/include").rglob("*.*"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in headers)).hexdigest()
    assert digest.startswith("529b691288fe953fe21ef6675a9ae7a0")


def test_c():
    place = "--substream 8 --offset 9 --state 12345,12345,12345,12345,12345,10 --spacing substream"
    wanted = printed(f"{SHAPE} {place} --distribution normal --mean 2 --stddev 3 --resolution 53")
    assert output("release_1_c").tolist() == [*wanted, 1329334835]


def test_fortran():
    if not (PROGRAMS / "release_1_fortran").exists():
        pytest.skip("built without a Fortran compiler")
    recipe = "--generator mtgp32-11213 --distribution exponential --mean 2 --first-set 9"
    assert np.array_equal(output("release_1_fortran"), printed(f"{SHAPE} {recipe} --first 15"))


@needs_standin
def test_a_kernel():
    check_release_1_kernel("standin")
