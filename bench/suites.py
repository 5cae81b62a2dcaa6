"""What is measured. Each suite gives rows, and says why if it has to leave some out."""

import json
import os
from collections.abc import Iterator
from functools import partial
from itertools import product

from by_id import by_id, gpu_by_id
from contenders import M_VALUES, Bench
from disk import delays, disk, guest, one_rank, study
from distributions import gpu_laws, laws
from errors import errors
from gpu_jobs import gpu_auto, gpu_jobs
from in_python import gpu_python, python
from measure import Row, Words, alone, alternate, compare, output_of, wall_seconds
from on_cpu import cpu, cpu_others, cpu_recipes
from on_gpu import gpu, gpu_others

USUAL_SHAPE = ("--nb", 2**20, "--nt", 256, "--np", 4096)
BOX_FLOORS = {"philox": 0.5, "mrg32k3a": 0.25}


def opening(bench: Bench) -> Iterator[Row]:
    """What a new process pays once: a twister's jump to offset 2^64 - 1, or a table."""
    names = ["mtgp32-11213", "mtgp32-23209", "mtgp32-44497", "mt19937"]
    for number, name in enumerate(names, start=1):
        sets = [0 if name == "mt19937" else 37 * repeat % 128 for repeat in range(bench.repeats)]
        times = [1000 * float(output_of([bench.helper("peers"), "open", number, k])) for k in sets]
        yield alone(f"the longest jump of {name}", "ms", times)
    for law, resolution in product(("normal", "exponential"), (32, 53)):
        words: Words = [bench.helper("peers"), "table", law, resolution]
        times = [1000 * float(output_of(words)) for _ in range(bench.repeats)]
        yield alone(f"the table of the {law}, resolution {resolution}", "ms", times)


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
    for (generator, floor), kind, side in product(
        BOX_FLOORS.items(), ("float32", "float64"), sides
    ):
        words: Words = [bench.helper("boxes"), place, generator, kind, side]
        found = [
            json.loads(output_of(words)) for _ in range(bench.repeats if place == "cpu" else 1)
        ]
        samples = [[each[key] / scale for each in found] for key in ("box", "run")]
        name = f"{generator} normal {kind}, a box of side {side}"
        yield compare(name, "as many, contiguous", unit, samples, floor if side == 64 else None)


def boxes(bench: Bench) -> Iterator[Row]:
    return box_rows(bench, "cpu", [64], M_VALUES, 1e6)


def gpu_boxes(bench: Bench) -> Iterator[Row]:
    if bench.has_gpu():
        yield from box_rows(bench, "gpu", [64, 448], "G values/s", 1e9)


SUITES = {
    suite.__name__: suite
    for suite in (gpu, cpu, cpu_recipes, cpu_others, boxes, laws, errors, python, opening, scaling)
    + (by_id, verifying, one_rank, disk, study, delays, guest)
    + (gpu_jobs, gpu_auto, gpu_others, gpu_boxes, gpu_laws, gpu_python, gpu_by_id)
}
