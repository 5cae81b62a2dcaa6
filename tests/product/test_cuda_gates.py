"""Gates on the library's kernels, for each architecture: exact arithmetic, and no local memory.

The build keeps the PTX that it assembles, and itself fails if a kernel needs local memory.
"""

import os
import re
from pathlib import Path

import pytest

from harness import BUILD, ROOT, execute

NVCC = os.environ.get("RANDGRID_NVCC")
ARCHITECTURES = re.findall(r"\d+", os.environ.get("RANDGRID_ARCHITECTURES", "0"))
KERNELS = sorted((ROOT / "cuda").glob("*_kernels.cu"))
PLANTED = ROOT / "tests" / "gpu" / "gates"

ROUNDED = {"add", "sub", "mul", "div", "sqrt", "rcp", "fma"}
EXACT = {"mov", "ld", "st", "selp", "setp", "neg", "abs", "min", "max", "cvt"}

pytestmark = [
    pytest.mark.skipif(not NVCC, reason="built without the CUDA Toolkit"),
    pytest.mark.parametrize("architecture", ARCHITECTURES),
]


def to_ptx(source, architecture):
    execute([NVCC, "-fmad=false", f"-arch=sm_{architecture}", "-ptx", source, "-o", "k.ptx"])
    return Path("k.ptx").read_text()


def assembles_without_local_memory(architecture):
    gate = os.environ["RANDGRID_REGISTER_GATE"]
    result = execute([NVCC, f"-arch=sm_{architecture}", "-cubin", gate, "k.ptx"], code=None)
    assert result.returncode == 0 or "ocal memory" in result.stderr, result.stderr
    return result.returncode == 0


def is_exact(instruction):
    name, *modifiers = instruction.split(".")
    if {"approx", "ftz", "full", "rz", "rm", "rp"} & set(modifiers):
        return False
    return name in EXACT or (name in ROUNDED and "rn" in modifiers)


def float_instructions(ptx):
    return set(re.findall(r"(?<![\w.%])[a-z]\w*(?:\.\w+)*\.f(?:32|64)(?:\.\w+)*", ptx))


@pytest.mark.parametrize("source", KERNELS, ids=lambda source: source.stem)
def test_the_kernels_pass(source, architecture):
    kept = [path.read_text() for path in (BUILD / "kernels").glob(f"{source.stem}.*ptx")]
    ptx = "".join(text for text in kept if re.search(rf"\.target sm_{architecture}\b", text))
    instructions = float_instructions(ptx)
    assert ".entry" in ptx
    widths = dict(checksum_kernels=[], quantile_kernels=[64]).get(source.stem, [32, 64])
    assert {f"fma.rn.f{width}" for width in widths} <= instructions
    assert [each for each in instructions if not is_exact(each)] == []


def test_planted_faults_are_rejected(architecture):
    kernels = to_ptx(PLANTED / "approximate.cu", architecture).split(".entry")[1:]
    assert [all(map(is_exact, float_instructions(kernel))) for kernel in kernels] == [False] * 5
    to_ptx(PLANTED / "local_memory.cu", architecture)
    assert not assembles_without_local_memory(architecture)
