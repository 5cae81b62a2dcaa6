"""The Python package beside NumPy and PyTorch."""

import importlib
import os
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from contenders import G_VALUES, KINDS, Bench
from measure import Row, alone


def normals(bench: Bench, generator: str = "philox", **keywords: Any) -> Any:
    sys.path.insert(0, str(bench.build / "python"))
    return importlib.import_module("randgrid").normal(generator=generator, seed=1, **keywords)


def rate(
    count: float, work: Callable[[], object], wait: Callable[[], None] = lambda: None
) -> float:
    work()
    wait()
    started = time.perf_counter()
    for _ in range(5):
        work()
    wait()
    return 5 * count / (time.perf_counter() - started)


def step_rate(bench: Bench, isa: str, generator: str) -> float:
    """Return the millions of values in a second that `z[:, j]` gives on one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        with mock.patch.dict(os.environ, RANDGRID_ISA=isa):
            z = normals(bench, generator, shape=(2**18, 64))
            return rate(z.shape[0] / 1e6, lambda: z[:, 37])
    finally:
        os.sched_setaffinity(0, cores)


def python(bench: Bench) -> Iterator[Row]:
    for kind in KINDS:
        out: Any = np.empty((2**13, 256), kind)
        ours = partial(normals(bench, shape=out.shape, type=kind).fill, out)
        theirs = partial(np.random.default_rng(1).standard_normal, dtype=out.dtype, out=out)
        rates = [partial(rate, out.size / 1e6, each) for each in (ours, theirs)]
        yield bench.row(
            f"philox normal {kind}", "NumPy's standard_normal", None, rates[0], rates[1]
        )
    z = normals(bench, shape=(2**50, 252))
    seconds = timeit.repeat(lambda: z[2**49 + 12345], number=1000, repeat=bench.repeats)
    yield alone("one path of 252 values", "µs", [1000 * each for each in seconds])


def gpu_python(bench: Bench) -> Iterator[Row]:
    try:
        import torch
    except ImportError:
        print("left out: there is no PyTorch", file=sys.stderr)
        return
    for kind in KINDS if torch.cuda.is_available() else ():
        out = torch.empty((2**22, 256), dtype=getattr(torch, kind), device="cuda")
        ours = partial(normals(bench, shape=tuple(out.shape), type=kind).fill, out)
        theirs = partial(torch.randn, out.shape, out=out)
        rates = [
            partial(rate, out.numel() / 1e9, each, torch.cuda.synchronize)
            for each in (ours, theirs)
        ]
        yield bench.row(f"philox normal {kind}", "torch.randn", None, rates[0], rates[1], G_VALUES)
