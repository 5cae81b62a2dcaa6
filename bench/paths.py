"""Sobol normals beside their peers', and the bridge and correlation beside our plain normals."""

import json
import time
from collections.abc import Iterator
from functools import partial
from itertools import product

from contenders import G_VALUES, M_VALUES, Bench
from measure import Row, compare, output_of

KINDS = ("float32", "float64")
STAGES = [("64", "--bridge", 0.25), ("252", "--bridge", 0.25)]
STAGES += [("64,4", "--bridge --correlation 0.5", 0), ("1,256", "--correlation 0.5", 0)]


def rate(bench: Bench, place: str, generator: str, kind: str, path: str, more: str = "") -> float:
    paths = 2 ** ((21 if place == "gpu" else 16) + 2 * (path == "64"))
    recipe = f"--generator {generator} --distribution normal --type {kind} --shape {paths},{path}"
    return bench.recipe_rate(place, f"{recipe} {more}")


def scipy_rate() -> float:
    from scipy import special, stats

    points = stats.qmc.Sobol(64, seed=1)
    started = time.perf_counter()
    for _ in range(256):
        some = points.random(512)
        special.ndtri(some, out=some)
    return 256 * 512 * 64 / 1e6 / (time.perf_counter() - started)


def stages(bench: Bench, place: str, unit: str) -> Iterator[Row]:
    for generator, kind, (path, stage, goal) in product(("sobol", "philox"), KINDS, STAGES):
        plain = partial(rate, bench, place, generator, kind, path)
        if goal or generator == "sobol":
            name = f"{generator} {kind}, {path} {stage}"
            yield bench.row(name, "without", goal or None, partial(plain, stage), plain, unit)


def paths(bench: Bench) -> Iterator[Row]:
    for kind in KINDS:
        ours = partial(rate, bench, "cpu", "sobol", kind, "64")
        yield bench.row(f"sobol normal {kind}", "SciPy's Sobol and ndtri", 5, ours, scipy_rate)
    yield from stages(bench, "cpu", M_VALUES)


def gpu_paths(bench: Bench) -> Iterator[Row]:
    if not bench.has_gpu() or not bench.has("curand_laws"):
        return
    theirs = json.loads(output_of([bench.helper("curand_laws")]))
    for kind in KINDS:
        rates = [[rate(bench, "gpu", "sobol", kind, "64")], [theirs[f"sobol {kind}"] / 1e9]]
        yield compare(f"sobol normal {kind}", "cuRAND", G_VALUES, rates, 1.5)
    yield from stages(bench, "gpu", G_VALUES)
