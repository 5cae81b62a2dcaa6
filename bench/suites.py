"""What is measured. Each suite gives rows, and says why if it has to leave some out."""

import json
import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from errors import errors

from contenders import M_VALUES, Bench, mkl_rate
from disk import disk, guest
from distributions import gpu_laws, laws
from gpu_rows import gpu_rows
from in_python import gpu_python, python
from measure import Row, Words, alternate, compare, output_of, wall_seconds
from paths import gpu_paths, paths

VALUES = 10**9
USUAL_SHAPE = ("--nb", 2**20, "--nt", 256, "--np", 4096)
BOX_GOALS = {"philox": 0.5, "mrg32k3a": 0.25}


def quickest_of_mkl(
    bench: Bench, isa: str, generators: list[str], distribution: str, kind: str
) -> tuple[str, str, str]:
    methods = ["normal", "box-muller"] if distribution == "normal" else [distribution]
    cases = [(generator, method, kind) for generator in generators for method in methods]
    return max(cases, key=lambda case: mkl_rate(bench, isa, VALUES // 10, *case))


def mkl(bench: Bench) -> Iterator[Row]:
    every = ["philox", "mt2203", "mt19937", "sfmt19937", "ars5", "mcg31", "mcg59", "r250"]
    cases = [
        ("philox", 2, ["philox"], "bits", "uint32", 1.2),
        ("philox", 2, ["philox"], "normal", "float32", 1.6),
        ("philox", 2, ["philox"], "normal", "float64", 1.5),
        ("mrg32k3a", 2, ["mrg32k3a"], "normal", "float32", 2.5),
        ("mrg32k3a", 2, ["mrg32k3a"], "normal", "float64", 2.0),
        ("mt19937", 2, every, "normal", "float32", None),
        ("mt19937", 2, every, "normal", "float64", None),
        ("mrg32k3a", 1, ["mrg32k3a"], "uniform", "float64", 3.0),
        ("mrg32k3a", 1, ["mrg32k3a"], "exponential", "float64", 2.0),
        ("mrg32k3a", 1, ["mrg32k3a"], "normal", "float64", 2.0),
        ("mrg32k3a", 1, ["mrg32k3a"], "exponential", "float32", 2.5),
        ("mrg32k3a", 1, ["mrg32k3a"], "normal", "float32", 2.5),
        ("mtgp32", 1, ["mt2203"], "bits", "uint32", 1.0),
        ("mt19937", 1, ["mt19937"], "bits", "uint32", 1.0),
    ]
    for isa in bench.instruction_sets() if bench.has("mkl") else []:
        for generator, version, peers, distribution, kind, goal in cases:
            count = 2 * VALUES if distribution == "bits" else VALUES // 2
            recipe = ["--generator", generator, "--distribution", distribution, "--type", kind]
            recipe.append(f"--sequence-version={version}")
            peer = quickest_of_mkl(bench, isa, peers, distribution, kind)
            yield bench.row(
                f"{generator} v{version} {distribution} {kind} ({isa})",
                f"MKL {peer[0]}" + (", Box-Muller" if peer[1] == "box-muller" else ""),
                goal,
                partial(bench.print_rate, isa, count, *USUAL_SHAPE, *recipe),
                partial(mkl_rate, bench, isa, count, *peer),
            )


def shapes(bench: Bench) -> Iterator[Row]:
    """Philox's normals in each shape, beside the shape that was quickest in the same run."""
    sizes = [(256, 4096), (1, VALUES), (1, 252), (256, 1), (100, 7), (3, 100003)]
    for isa in bench.instruction_sets():
        for kind in ("float32", "float64"):
            recipe = ["--generator=philox", "--distribution=normal", "--type", kind, "--nb", "1e9"]
            contenders: list[Callable[[], float]] = [
                partial(bench.print_rate, isa, VALUES // 4, *recipe, "--nt", nt, "--np", np)
                for nt, np in sizes
            ]
            samples = alternate(contenders, bench.repeats)
            best = max(samples, key=statistics.median)
            for (nt, np), rates in zip(sizes, samples, strict=True):
                name = f"philox normal {kind}, nt {nt}, np {np} ({isa})"
                yield compare(name, "the best shape", M_VALUES, [rates, best], 0.6)


def core(bench: Bench) -> Iterator[Row]:
    for isa in bench.instruction_sets():
        usual = partial(bench.print_rate, isa, VALUES // 2, *USUAL_SHAPE)
        scalar = partial(bench.peer_rate, VALUES // 20, [bench.helper("peers"), "scalar"])
        yield bench.row(f"mrg32k3a uniform float64 ({isa})", "a scalar loop", 8, usual, scalar)
        if bench.has("curand"):
            words = ("--generator=mtgp32", "--distribution=bits", *USUAL_SHAPE)
            yield bench.row(
                f"mtgp32 bits uint32 ({isa})",
                "cuRAND on the host",
                8,
                partial(bench.print_rate, isa, 2 * VALUES, *words),
                partial(bench.peer_rate, VALUES // 10, [bench.helper("curand"), "host"]),
            )
        for nt, np in [(1, 252), (256, 1), (100, 7), (3, 100003), (1024, 64)]:
            shaped = partial(
                bench.print_rate, isa, VALUES // 2, "--nb", VALUES, "--nt", nt, "--np", np
            )
            yield bench.row(f"nt {nt}, np {np} ({isa})", "nt 256, np 4096", 0.5, shaped, usual)


def opening(bench: Bench) -> Iterator[Row]:
    """The first value at offset 2^64 - 1, in a new process, beside a budget of 50 ms."""
    names = ["mtgp32-11213", "mtgp32-23209", "mtgp32-44497", "mt19937"]
    for number, name in enumerate(names, start=1):
        sets = [0 if name == "mt19937" else 37 * repeat % 128 for repeat in range(bench.repeats)]
        rates = [1 / float(output_of([bench.helper("peers"), "open", number, k])) for k in sets]
        goal = 1 if name == "mtgp32-23209" else None
        yield compare(f"opening {name}", "50 ms", "a second", [rates, [20] * len(rates)], goal)
    for law in ("normal", "exponential"):
        for resolution in (32, 53):
            words: Words = [bench.helper("peers"), "table", law, resolution]
            rates = [1 / float(output_of(words)) for _ in range(bench.repeats)]
            name = f"opening a version 2 {law}, resolution {resolution}"
            yield compare(name, "2 ms", "a second", [rates, [500] * len(rates)], 1)


def scaling(bench: Bench) -> Iterator[Row]:
    def rate(launch: Words, threads: int = 1) -> float:
        recipe: Words = ["--seed=1", "--distribution=exponential", "--nb", 3000, *USUAL_SHAPE[2:]]
        options: Words = ["--backend=cpu", "--quiet", "--threads", threads]
        return (
            3000
            * 2**20
            / 1e6
            / wall_seconds([*launch, bench.randgrid, "digest", *recipe, *options])
        )

    def separate_copies() -> float:
        """The most that two of this machine's cores can give."""
        return 2 * rate(["sh", "-c", '"$@" & "$@"; wait', "sh"])

    ranks = [partial(rate, ["mpirun", "-n", count]) for count in (2, 1)]
    samples = alternate(
        [partial(rate, [], 2), partial(rate, []), separate_copies, *ranks], bench.repeats
    )
    yield compare("digest, 2 threads", "1 thread", M_VALUES, samples[:2], 1.8)
    yield compare("digest, 2 ranks", "1 rank", M_VALUES, samples[3:], 1.8)
    yield compare("two separate digests", "1 thread", M_VALUES, samples[2:0:-1], None)


def verifying(bench: Bench) -> Iterator[Row]:
    """A file that is in the page cache, so that the disk is not what is measured."""
    path = bench.folder / f"randgrid-bench-{os.getpid()}.h5"
    recipe: Words = ["--seed=1", "--distribution=exponential", "--nb", 512, *USUAL_SHAPE[2:]]

    def rate(threads: int) -> float:
        words: Words = ["verify", path, "--backend=cpu", "--quiet", "--threads", threads]
        return 2**29 / 1e6 / wall_seconds([bench.randgrid, *words])

    try:
        wall_seconds([bench.randgrid, "generate", path, *recipe, "--quiet"])
        yield bench.row("verify, 2 threads", "1 thread", 1.8, partial(rate, 2), partial(rate, 1))
    finally:
        path.unlink(missing_ok=True)


def box_rows(bench: Bench, place: str, sides: list[int], unit: str, scale: float) -> Iterator[Row]:
    for (generator, goal), kind, side in product(BOX_GOALS.items(), ("float32", "float64"), sides):
        words: Words = [bench.helper("boxes"), place, generator, kind, side]
        found = [
            json.loads(output_of(words)) for _ in range(bench.repeats if place == "cpu" else 1)
        ]
        samples = [[each[key] / scale for each in found] for key in ("box", "run")]
        name = f"{generator} normal {kind}, a box of side {side}"
        yield compare(name, "as many, contiguous", unit, samples, goal if side == 64 else None)


def boxes(bench: Bench) -> Iterator[Row]:
    return box_rows(bench, "cpu", [64], M_VALUES, 1e6)


def gpu_boxes(bench: Bench) -> Iterator[Row]:
    if bench.has_gpu():
        yield from box_rows(bench, "gpu", [64, 448], "G values/s", 1e9)


def gpu(bench: Bench) -> Iterator[Row]:
    if bench.has("curand"):
        yield from gpu_rows(bench.helper("curand"), bench.helper("in_kernel"))


SUITES = {
    suite.__name__: suite
    for suite in (mkl, core, shapes, boxes, laws, paths, opening, scaling, verifying, disk, guest)
    + (errors, python, gpu, gpu_boxes, gpu_laws, gpu_paths, gpu_python)
}
