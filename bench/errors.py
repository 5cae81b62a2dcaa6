"""How far float64 normals by inversion are from the true quantile: MKL's, and ours."""

import os
import subprocess
from collections.abc import Iterator

import numpy as np

from contenders import Bench, mkl_settings
from measure import Row, Words, compare

COUNT = 2**24


def worst_error(words: Words, isa: str) -> float:
    """Of the normals that `words` writes, given the uniforms that it writes for the same draws."""
    from scipy.special import ndtri

    def values(law: str) -> np.ndarray:
        command = [str(word).replace("LAW", law) for word in words]
        return np.frombuffer(subprocess.check_output(command, env=os.environ | mkl_settings(isa)))

    u = values("uniform")
    # Further out, a uniform's own rounding to float64 would count as the normal's error.
    inside = np.minimum(u, 1 - u) > 1e-6
    return float(abs(values("normal") - ndtri(u))[inside].max())


def errors(bench: Bench) -> Iterator[Row]:
    for isa in bench.instruction_sets() if bench.has("mkl") else []:
        for generator in ("philox", "mrg32k3a"):
            theirs: Words = [bench.helper("mkl"), generator, "LAW", "float64", COUNT, "values"]
            ours: Words = [bench.randgrid, "print", "--generator", generator, "--seed=1"]
            ours = [*ours, "--distribution=LAW", "--no-stream", "--resolution=32", "--format=raw"]
            worst = [
                [1e12 * worst_error(each, isa)] for each in ([*ours, "--count", COUNT], theirs)
            ]
            name = f"{generator}, the worst float64 normal of one draw ({isa})"
            yield compare(name, f"MKL {generator}", "error / 10^-12", worst, None)
