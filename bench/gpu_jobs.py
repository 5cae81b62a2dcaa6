"""Whole jobs with a GPU, start-up included. Give a RAM disk as the folder."""

import os
from collections.abc import Iterator
from functools import partial
from itertools import product

from contenders import Bench
from disk import Disk
from measure import Row, Words, alone, alternate, compare, wall_seconds

NORMALS: Words = ["--seed=1", "--generator=philox", "--distribution=normal"]
ONE_CORE: Words = ["taskset", "--cpu-list", min(os.sched_getaffinity(0))]


def shape_of(mebibytes: int) -> str:
    return f"--shape=path={mebibytes * 2**11},step=64"


def gpu_jobs(bench: Bench) -> Iterator[Row]:
    if not bench.has_gpu():
        return
    digest: Words = [*ONE_CORE, bench.randgrid, "digest", "--quiet", *NORMALS, shape_of(2**20)]
    seconds = [wall_seconds(digest) for _ in range(bench.repeats)]
    yield alone("digest of 1 TiB, one host core", "s", seconds, ceiling=3)
    on = Disk(bench)
    ours: Words = [*ONE_CORE, *on.generate, on.path, *NORMALS, shape_of(2**14), "--backend=cuda"]
    plain: Words = [*ONE_CORE, bench.helper("peers"), "pwrite", 2**34, on.path, 1]
    rates = [partial(on.rate, 2**14, words) for words in (ours, plain)]
    yield bench.row(
        "generate 16 GiB, one host core", "pwrite and fsync", 0.85, rates[0], rates[1], "MiB/s"
    )


def rows_for_auto(on: Disk, launch: Words, mebibytes: int) -> Iterator[Row]:
    recipe: Words = [*NORMALS, shape_of(mebibytes)]

    def generate(backend: str) -> float:
        on.path.unlink(missing_ok=True)
        return mebibytes / wall_seconds(
            [*launch, *on.generate, on.path, *recipe, "--backend", backend]
        )

    def verify(backend: str) -> float:
        return mebibytes / wall_seconds(
            [*launch, on.bench.randgrid, "verify", on.path, "--quiet", "--backend", backend]
        )

    for job in (generate, verify):
        auto, cpu, gpu = alternate(
            [partial(job, backend) for backend in ("auto", "cpu", "cuda")], on.bench.repeats
        )
        quicker, rates = max([("the CPU", cpu), ("the GPU", gpu)], key=lambda each: sum(each[1]))
        name = f"{job.__name__} {mebibytes} MiB, {'one core' if launch else 'all cores'}, auto"
        yield compare(name, f"{quicker}, the quicker", "MiB/s", [auto, rates], 0.8)


def gpu_auto(bench: Bench) -> Iterator[Row]:
    """`--backend auto` beside the quicker of the two back ends."""
    on = Disk(bench)
    launches: list[Words] = [ONE_CORE, []] if bench.has_gpu() else []
    try:
        for launch, mebibytes in product(launches, (1, 1024, 4096, 16384)):
            yield from rows_for_auto(on, launch, mebibytes)
    finally:
        on.path.unlink(missing_ok=True)
