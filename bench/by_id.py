"""Values by id, and quantiles with a parameter for each element, beside their peers."""

import importlib
import json
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from contenders import G_VALUES, Bench
from in_python import rate
from measure import Row, compare, output_of


def package_of(bench: Bench) -> Any:
    sys.path.insert(0, str(bench.build / "python"))
    return importlib.import_module("randgrid")


def parameters_for(count: int) -> dict[str, list[Any]]:
    """Each distribution's parameters, in no order."""
    source = np.random.default_rng(1)

    def spread(low: float, high: float) -> Any:
        return np.exp(source.uniform(np.log(low), np.log(high), count))

    return dict(
        poisson=[spread(0.01, 1e4)],
        binomial=[source.integers(20, 1001, count), source.random(count)],
        gamma=[spread(0.05, 1000)],
        beta=[source.uniform(1, 10, count), source.uniform(1, 10, count)],
    )


def by_id(bench: Bench) -> Iterator[Row]:
    def helper(job: str) -> float:
        return float(output_of([bench.helper("draws"), job]))

    if helper("random123"):
        pair = [partial(helper, job) for job in ("ours", "random123")]
        yield bench.row(
            "three normals for a new id", "Random123 and Box-Muller", 1, pair[0], pair[1], "M ids/s"
        )
    else:
        print("left out: Random123 was not found", file=sys.stderr)
    pair = [partial(helper, job) for job in ("listed", "rows")]
    yield bench.row("10^6 scattered ids, three values each", "rows of 3", 0.5, pair[0], pair[1])

    randgrid, count = package_of(bench), 2**18
    uniforms = randgrid.uniform(generator="philox", seed=1, count=count)
    floors = dict(poisson=3, binomial=3, gamma=1, beta=0.3)

    def ours(name: str, parameters: list[Any]) -> Any:
        return getattr(randgrid.quantile, name)(uniforms[:], *parameters)

    for name, parameters in parameters_for(count).items():
        theirs = partial(
            getattr(np.random.default_rng(1), name.replace("gamma", "standard_gamma")), *parameters
        )
        pair = [
            partial(rate, count / 1e6, each) for each in (partial(ours, name, parameters), theirs)
        ]
        yield bench.row(
            f"{name} for each element", "NumPy's Generator", floors[name], pair[0], pair[1]
        )


def gpu_by_id(bench: Bench) -> Iterator[Row]:
    if not (bench.has("in_kernel") and bench.has_gpu()):
        return
    found = json.loads(output_of([bench.helper("in_kernel"), "poisson"]))
    samples = [[found[key] / 1e9] for key in ("ours", "curand")]
    yield compare("poisson in a kernel, means 0.01 to 10^4", "curand_poisson", G_VALUES, samples, 4)
    try:
        import torch
    except ImportError:
        print("left out: there is no PyTorch", file=sys.stderr)
        return
    randgrid, count = package_of(bench), 2**25
    shapes = torch.tensor(parameters_for(count)["gamma"][0], device="cuda")
    uniforms = randgrid.uniform(generator="philox", seed=1, count=count)
    works = [
        lambda: randgrid.quantile.gamma(uniforms.fill(torch.empty_like(shapes)), shapes),
        lambda: torch._standard_gamma(shapes),
    ]
    pair = [partial(rate, count / 1e9, each, torch.cuda.synchronize) for each in works]
    yield bench.row("gamma for each element", "PyTorch's, float64", 0.3, pair[0], pair[1], G_VALUES)
