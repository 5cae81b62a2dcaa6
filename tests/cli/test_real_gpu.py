"""The program on a real GPU, where there is one."""

import pytest

from gpu_examples import check_examples
from harness import STUDY, fingerprint, report, run, unbroken


@pytest.fixture(autouse=True, scope="module")
def real_gpu():
    device = report("devices")["devices"][0]
    if device["backend"] != "cuda":
        pytest.skip(f"no GPU: {device['why_no_gpu']}")


@pytest.mark.parametrize(
    "generator", ["philox", "mrg32k3a", "mtgp32-11213", "mtgp32-44497", "mt19937"]
)
def test_ranks_make_the_cpus_file(generator):
    recipe = f"--generator {generator} --seed 5 --distribution normal --nb 3 --nt 100 --np 500001"
    for ranks in (None, 3):
        run(f"generate {ranks}.h5 {recipe} --backend cuda", ranks)
        assert fingerprint(f"{ranks}.h5") == unbroken(recipe)


def test_a_study_is_the_cpus():
    """Its variables are large and small in turn, so a stream's memory is both reused and grown."""
    study = f"{STUDY} --variable big --shape row=2^20,step=64 --variable last --type float32"
    for ranks in (None, 3):
        run(f"generate {ranks}.h5 {study} --backend cuda", ranks)
        assert fingerprint(f"{ranks}.h5") == unbroken(study)
    run("verify 3.h5 --backend cuda")


def test_the_selftest():
    assert report("selftest --backend cuda")["passed"]


def test_the_examples():
    check_examples("gpu")
