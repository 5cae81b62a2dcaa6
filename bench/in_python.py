"""The Python package beside NumPy and PyTorch."""

import importlib
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from contenders import G_VALUES, Bench
from measure import Row, compare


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


def python(bench: Bench) -> Iterator[Row]:
    for kind in ("float32", "float64"):
        out: Any = np.empty((2**13, 256), kind)
        ours = partial(normals(bench, shape=out.shape, type=kind).fill, out)
        theirs = partial(np.random.default_rng(1).standard_normal, dtype=out.dtype, out=out)
        rates = [partial(rate, out.size / 1e6, each) for each in (ours, theirs)]
        yield bench.row(f"philox normal {kind}", "NumPy's standard_normal", 5, rates[0], rates[1])
    z = normals(bench, shape=(2**50, 252))
    seconds = timeit.repeat(lambda: z[2**49 + 12345], number=1000, repeat=bench.repeats)
    paths = [[1000 / each for each in seconds], [1 / 50e-6] * len(seconds)]
    yield compare("paths of 252 values a second", "50 µs", "a second", paths, 1)
    for generator in ("philox", "mrg32k3a"):
        z = normals(bench, shape=(2**18, 252), generator=generator)
        step = partial(z.__getitem__, np.s_[:, 7])
        draw = partial(np.random.default_rng(1).standard_normal, z.shape[0])
        rates = [partial(rate, z.shape[0] / 1e6, each) for each in (step, draw)]
        name = f"{generator} one step of every path"
        yield bench.row(name, "NumPy's standard_normal", None, rates[0], rates[1])


def gpu_python(bench: Bench) -> Iterator[Row]:
    try:
        import torch
    except ImportError:
        print("left out: there is no PyTorch", file=sys.stderr)
        return
    for kind in ("float32", "float64") if torch.cuda.is_available() else ():
        out = torch.empty((2**22, 256), dtype=getattr(torch, kind), device="cuda")
        ours = partial(normals(bench, shape=tuple(out.shape), type=kind).fill, out)
        theirs = partial(torch.randn, out.shape, out=out)
        rates = [
            partial(rate, out.numel() / 1e9, each, torch.cuda.synchronize)
            for each in (ours, theirs)
        ]
        yield bench.row(f"philox normal {kind}", "torch.randn", 1.4, rates[0], rates[1], G_VALUES)
