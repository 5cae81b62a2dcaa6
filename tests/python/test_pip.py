"""pip install, with no MPI, HDF5 or CUDA, used from outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from harness import ROOT, execute

# The arithmetic does not depend on optimisation, and this builds several times sooner.
SETTINGS = {"SKBUILD_CMAKE_DEFINE": "RANDGRID_CUDA=OFF", "SKBUILD_CMAKE_BUILD_TYPE": "None"}
SETTINGS["CMAKE_ARGS"] = "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON"

FIRST_DRAW = """
import importlib.metadata, sys
sys.modules.update(h5py=None, xxhash=None, dask=None, xarray=None)
import randgrid
print(randgrid.__file__, randgrid.bits(seed=0, count=1)[0])
assert importlib.metadata.version("randgrid") == randgrid.__version__
randgrid.bits(seed=0, count=1).to_xarray()
"""


@pytest.fixture
def checkout(in_empty_folder):
    shutil.copytree(ROOT, "checkout", ignore=shutil.ignore_patterns(".*", "build*", "*.h5"))
    return Path("checkout").resolve()


def assert_installs(source):
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site"]
    execute([*pip, source], env=SETTINGS)
    result = execute([sys.executable, "-c", FIRST_DRAW], env={"PYTHONPATH": "site"}, code=1)
    assert result.stdout.split() == [str(Path("site/randgrid/__init__.py").resolve()), "545508589"]
    assert "pip install xarray" in result.stderr and Path("site/randgrid/py.typed").exists()


def test_from_a_wheel_that_is_built_from_the_sdist(checkout):
    execute([sys.executable, "-m", "build", "--outdir", "dist", checkout], env=SETTINGS)
    (wheel,) = Path("dist").glob("*-py3-none-linux*.whl")
    assert_installs(wheel)


def test_pip_finds_the_package_at_a_git_url(checkout):
    """It would then build what the other test builds, so this one stops short of compiling."""
    git = "git -c user.name=test -c user.email=test@localhost"
    execute(["sh", "-c", f"git init -q && git add -A && {git} commit -qm all"], cwd=checkout)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--dry-run", "--ignore-installed"]
    said = execute([*pip, f"git+{checkout.as_uri()}"], env=SETTINGS).stdout
    assert "Would install randgrid-" in said
