"""<randgrid/draw.h> gives the same bits under any compiler and flags, or else does not compile."""

import platform
import shutil

import pytest

from harness import BUILD, ROOT, execute

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 machine")

# This guards against change. test_quantiles.c and test_draws.c show that the values are right.
PINNED = "7160bb6545df897e\n"
STRICT = "-pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Werror"


def build(command, **options):
    words = command.split()
    if not shutil.which(words[0]):
        pytest.skip(f"needs {words[0]}")
    includes = [f"-I{folder}" for folder in (ROOT / "include", BUILD / "include", ROOT / "tests")]
    return execute([*words, *includes, ROOT / "tests/library/draw_digest.c", "-o", "a"], **options)


def test_the_librarys_own_arithmetic():
    assert execute([BUILD / "tests/draw_digest"]).stdout == PINNED


@pytest.mark.parametrize(
    "command",
    [
        f"gcc -O0 -std=c99 {STRICT}",
        "gcc -O3 -march=native",
        "gcc -Ofast -masm=intel",
        f"clang -O0 -std=c99 {STRICT}",
        "clang -O3 -march=native -ffp-contract=fast",
        "clang -Ofast -march=native",
        "g++ -O0 -x c++",
        f"g++ -O3 -march=native -std=c++17 -x c++ {STRICT}",
        "g++ -Ofast -march=native -x c++",
    ],
)
def test_any_flags_and_no_library(command):
    build(command)
    assert execute(["./a"]).stdout == PINNED


@pytest.mark.parametrize(
    "command, emulator",
    [
        ("gcc -O1", "qemu-x86_64 -cpu Nehalem"),  # which has no fused multiply-add
        ("aarch64-linux-gnu-gcc -static -Ofast", "qemu-aarch64"),
        # This takes the arithmetic for any other processor, on one that could fuse its products.
        (
            "aarch64-linux-gnu-gcc -static -O2 -fno-math-errno -include stdio.h -include other.h",
            "qemu-aarch64",
        ),
    ],
)
def test_other_processors(command, emulator, tmp_path):
    if not shutil.which(emulator.split()[0]):
        pytest.skip(f"needs {emulator.split()[0]}")
    (tmp_path / "other.h").write_text("#undef __aarch64__\n")
    build(f"{command} -I{tmp_path}")
    assert execute([*emulator.split(), "./a"]).stdout == PINNED


@pytest.mark.parametrize(
    "command, words",
    [
        ("gcc -mfpmath=387", "-mfpmath=sse"),
        ("gcc -fsingle-precision-constant", "fsingle_precision_constant"),
        ("aarch64-linux-gnu-gcc -Ofast -U__aarch64__", "-fno-fast-math"),
    ],
)
def test_flags_that_would_change_the_bits_are_refused(command, words):
    assert words in build(f"{command} -fsyntax-only", code=1).stderr
