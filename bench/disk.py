"""Writing files: the program beside plain writes, and the library's call beside the program."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from contenders import Bench
from measure import Row, Words, alone, alternate, compare, wall_seconds


class Disk:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.path = bench.folder.resolve() / f"randgrid-bench-{os.getpid()}.h5"
        self.generate: Words = [bench.randgrid, "generate", "--quiet"]
        self.peaks: dict[tuple[str, int], float] = {}

    def rate(self, mebibytes: int, words: Words) -> float:
        os.sync()
        try:
            return mebibytes / wall_seconds(words)
        finally:
            self.path.unlink(missing_ok=True)

    def ours(self, mebibytes: int, program: Words) -> float:
        log = self.path.with_suffix(".memory")
        recipe: Words = ["--seed=1", "--distribution=exponential", "--nt=256", "--np=512"]
        measured: Words = [self.bench.helper("peers"), "peak", log, *program, self.path]
        result = self.rate(mebibytes, ["mpirun", "-n", 2, *measured, *recipe, "--nb", mebibytes])
        key = (str(program[0]), mebibytes)
        self.peaks[key] = max(self.peaks.get(key, 0), max(map(int, log.read_text().split())) / 1024)
        log.unlink()
        return result

    def memory_row(self, program: Words) -> Row:
        peaks = [[self.peaks[str(program[0]), size]] for size in (4096, 410)]
        return compare("peak memory of a rank, 4 GiB", "0.4 GiB", "MiB", peaks, None)


def disk(bench: Bench) -> Iterator[Row]:
    on = Disk(bench)
    plain: Words = [bench.helper("peers"), "pwrite", 2**32, on.path, 2]
    script: Words = [sys.executable, Path(__file__).with_name("numpy_h5py.py"), on.path, 4096]
    ours = [partial(on.ours, size, on.generate) for size in (4096, 410)]
    theirs = [partial(on.rate, 4096, words) for words in (plain, script)]
    large, small, written, scripted = alternate([*ours, *theirs], bench.repeats)
    name = "generate 4 GiB, 2 ranks"
    yield compare(name, "pwrite and fsync", "MiB/s", [large, written], 0.85)
    yield compare(name, "NumPy and h5py", "MiB/s", [large, scripted], 3)
    yield compare(name, "0.4 GiB", "MiB/s", [large, small], 1)
    yield on.memory_row(on.generate)


def one_rank(bench: Bench) -> Iterator[Row]:
    """The first command that a newcomer runs, with every default."""
    on = Disk(bench)
    ours: Words = [
        *on.generate,
        on.path,
        "--seed=1",
        "--shape=path=2^23,step=64",
        "--distribution=normal",
        "--backend=cpu",
    ]
    plain: Words = [
        "dd",
        "if=/dev/zero",
        f"of={on.path}",
        "bs=4M",
        "count=1024",
        "conv=fsync",
        "status=none",
    ]
    rates = [partial(on.rate, 4096, words) for words in (ours, plain)]
    yield bench.row("generate 4 GiB, 1 rank", "dd and fsync", 0.85, rates[0], rates[1], "MiB/s")


def study(bench: Bench) -> Iterator[Row]:
    """Ten variables beside one dataset of the same total size."""
    on = Disk(bench)
    normals: Words = [on.path, "--seed=1", "--generator=philox", "--distribution=normal"]
    ten = [f"--shape=path={400 * 2**11},step=64", *(f"--variable=v{k}" for k in range(10))]
    one = [f"--shape=path={4000 * 2**11},step=64"]
    backends = {"cpu": (1, 2), "cuda": (1,)} if bench.has_gpu() else {"cpu": (1, 2)}
    for backend, rank_counts in backends.items():
        for ranks in rank_counts:
            job: Words = ["mpirun", "-n", ranks, *on.generate, *normals, f"--backend={backend}"]
            ours, theirs = (partial(on.rate, 4000, [*job, *each]) for each in (ten, one))
            name = f"generate ten variables of 400 MiB, {backend}, {ranks} rank(s)"
            yield bench.row(name, "one of 4,000 MiB", 0.9, ours, theirs, "MiB/s")


def delays(bench: Bench) -> Iterator[Row]:
    """Eight ranks, with 128 tiles each, on an imitation of a file server whose delays vary."""
    on = Disk(bench)
    launch: Words = ["mpirun", "-n", 8, "--oversubscribe", "--bind-to", "none", "env"]
    job: Words = [
        *on.generate,
        on.path,
        "--seed=1",
        "--generator=philox",
        "--count=2^29",
        "--backend=cpu",
    ]
    preloads = [f"LD_PRELOAD={bench.helper('slow_server')}", "LD_PRELOAD="]
    slow, plain = alternate(
        [partial(on.rate, 1, [*launch, each, *job]) for each in preloads], bench.repeats
    )
    lost = [1 / with_delays - 1 / without for with_delays, without in zip(slow, plain, strict=True)]
    yield alone("generate 4 GiB, 8 ranks: time lost to the delays", "s", lost, ceiling=3)


def guest(bench: Bench) -> Iterator[Row]:
    on = Disk(bench)
    call: Words = [bench.helper("guest")]
    ours, theirs = (partial(on.ours, 4096, program) for program in (call, on.generate))
    yield bench.row("randgrid_hdf5_write 4 GiB, 2 ranks", "generate", 0.85, ours, theirs, "MiB/s")
    on.ours(410, call)
    yield on.memory_row(call)
