"""The same bits from other compilers and processors.

Other flags are tried on builds that are made anyway: gcc with -ffast-math in test_install.py, gcc
with no optimisation in test_site.py, and both compilers at -O1 under the sanitizers.
"""

import platform
import shutil

import pytest

from harness import BUILD, ROOT, execute


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        pytest.skip(f"needs {', '.join(missing)}")


def build_pinned_bits(compiler, flags, *settings):
    """Builds the library alone, which must need neither MPI nor HDF5."""
    off = [f"-DRANDGRID_{part}=OFF" for part in ("PROGRAM", "CUDA", "FORTRAN")]
    chosen = [
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_FLAGS={flags}",
        "-DCMAKE_BUILD_TYPE=None",
    ]
    execute(["cmake", "-S", ROOT, "-B", "b", "-DRANDGRID_WERROR=ON", *off, *chosen, *settings])
    execute(["cmake", "--build", "b", "--target", "randgrid_static"])
    sources = ["tests/library/pinned_bits.c", "src/job/known_answers.c", "io/checksum.c"]
    includes = [f"-I{ROOT / folder}" for folder in (".", "src", "include")]
    xxhash = ["-DXXH_INLINE_ALL", "-idirafter", "/usr/include"]
    files = [*(ROOT / source for source in sources), "b/librandgrid.a", "-lm"]
    execute([compiler, "-static", *includes, *xxhash, *files, "-o", "pinned_bits"])


def test_clang():
    needs("clang")
    build_pinned_bits("clang", "-O3")
    assert "scalar" in execute(["./pinned_bits"]).stdout


def test_neon_under_qemu():
    needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
    cross = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    build_pinned_bits("aarch64-linux-gnu-gcc", "-O3", *cross)
    assert execute(["qemu-aarch64", "./pinned_bits"]).stdout.split() == ["neon", "scalar"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 compiler")
def test_a_processor_without_avx_runs_the_same_binary():
    needs("qemu-x86_64")
    program = BUILD / "tests/pinned_bits"
    assert execute(["qemu-x86_64", "-cpu", "Nehalem", program]).stdout == "scalar\n"


@pytest.mark.parametrize(
    "name, header",
    [("derive_coefficients", "approximations"), ("derive_quantile_series", "quantile_series")],
)
def test_the_scripts_derive_the_coefficients_in_use(name, header):
    needs("clang-format")
    maths = ROOT / "src" / "maths"
    script = f"python {maths}/{name}.py | clang-format --assume-filename={maths}/a.h"
    assert execute(["sh", "-c", script]).stdout == (maths / f"{header}.h").read_text()
