"""The later distributions with Philox: beside the peers that have them, and beside our normal."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial

from contenders import G_VALUES, M_VALUES, Bench, mkl_rate
from measure import Row, alone, compare
from on_gpu import quickest_of_curand

REALS = ["lognormal", "gamma --alpha 2.5", "gamma --alpha 0.05", "chi-square --dof 4"]
REALS += ["student-t --dof 3", "beta --alpha 2 --beta 5", "weibull --alpha 1.5"]
REALS += ["truncated-normal --low 0", "tabulated"]
WHOLE = ["poisson --mean 30", "poisson --mean 1e9", "binomial --trials 100 --probability 0.3"]
WHOLE += ["categorical --weights 1,2,3", "integer --max 5"]
PHILOX_ROWS = "--generator philox --shape path=2^23,step=64"
EXTREMES = ["lognormal --sigma 5", "gamma --alpha 0.05", "beta --alpha 0.05 --beta 0.05"]
EXTREMES += ["student-t --dof 0.5", "poisson --mean 1e9", "binomial --trials 1e9 --probability 0.5"]


def rate(bench: Bench, place: str, law: str, kind: str) -> float:
    with tempfile.NamedTemporaryFile("w") as table:
        table.writelines(f"{k} {1 + k % 7}\n" for k in range(1000))
        table.flush()
        more = f"--table {table.name}" if law == "tabulated" else ""
        options = f"{PHILOX_ROWS} --distribution {law} --type {kind} {more}"
        return bench.gpu_rate(options) if place == "gpu" else bench.cpu_rate("", options)


def beside_normal(bench: Bench, place: str, unit: str) -> Iterator[Row]:
    for real, whole in [("float32", "int32"), ("float64", "int64")]:
        normal = rate(bench, place, "normal", real)
        for law in REALS + WHOLE:
            kind = real if law in REALS else whole
            ours = rate(bench, place, law, kind)
            yield compare(f"{law} {kind}", f"our normal {real}", unit, [[ours], [normal]], None)


def laws(bench: Bench) -> Iterator[Row]:
    isa = bench.instruction_sets()[0]
    cases = [("gamma --alpha 2.5", kind, "gamma") for kind in ("float32", "float64")]
    cases += [("poisson --mean 30", "int32", f"poisson-{name}") for name in ("ptpe", "poisnorm")]
    for law, kind, method in cases if bench.has("mkl") else []:
        ours = partial(rate, bench, "cpu", law, kind)
        theirs = partial(mkl_rate, bench, isa, 2**25, "philox", method, kind)
        yield bench.row(f"{law} {kind} ({isa})", f"MKL {method}", None, ours, theirs)
    yield from beside_normal(bench, "cpu", M_VALUES)
    for law in REALS[:2] + EXTREMES:
        times = [
            1000 * bench.opening_seconds(f"--count 1 --distribution {law}")
            for _ in range(bench.repeats)
        ]
        yield alone(f"the table of {law}", "ms", times)


def torch_gamma_rate(kind: str) -> float:
    import torch

    shapes = torch.full((2**28,), 2.5, dtype=getattr(torch, kind), device="cuda")
    seconds = []
    for _ in range(7):
        torch.cuda.synchronize()
        started = time.perf_counter()
        torch._standard_gamma(shapes)
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - started)
    return 2**28 / 1e9 / statistics.median(seconds)


def gpu_laws(bench: Bench) -> Iterator[Row]:
    if not bench.has_gpu() or not bench.has("curand"):
        return
    theirs = bench.nvidia_rate(quickest_of_curand(bench, "poisson", "int32"), "poisson", "int32")
    ours = rate(bench, "gpu", "poisson --mean 30", "int32")
    yield compare(
        "poisson --mean 30 int32", "cuRAND's quickest", G_VALUES, [[ours], [theirs]], None
    )
    try:
        for kind in ("float32", "float64"):
            rates = [[rate(bench, "gpu", "gamma --alpha 2.5", kind)], [torch_gamma_rate(kind)]]
            yield compare(f"gamma --alpha 2.5 {kind}", "PyTorch", G_VALUES, rates, 5)
    except ImportError:
        print("left out: there is no PyTorch", file=sys.stderr)
    yield from beside_normal(bench, "gpu", G_VALUES)
