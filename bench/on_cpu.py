"""One CPU core beside Intel MKL, NumPy and SciPy. The defaults come first."""

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import product

from contenders import KINDS, Bench, mkl_rate, normals, one_after_another
from in_python import step_rate
from measure import Row, output_of

MKL_VALUES = 2**26
MKL_GENERATORS = ["philox", "mt2203", "mt19937", "sfmt19937", "ars5", "mcg31", "mcg59", "r250"]
SHAPES = {
    "rows of 250": "--shape path=2^22,step=250",
    "rows of 3": "--shape path=2^28,axis=3",
    "one long row": "--count 2^30",
    "time first": "--shape step=64,path=2^24",
    "nt 256": "--nb 1024 --nt 256 --np 4096",
}

# Each product is timed in a process of its own, since the threads are fixed when NumPy is loaded.
NUMPY_PRODUCT = """
import timeit, numpy as np
lower, x = np.tri(200), np.random.default_rng(1).standard_normal((512, 200))
out = np.empty_like(x)
print(min(timeit.repeat(lambda: np.matmul(x, lower.T, out=out), number=20)) / 20 / x.size)
"""


def quickest_of_mkl(
    bench: Bench, isa: str, generators: list[str], law: str, kind: str
) -> tuple[str, str, str]:
    methods = ["normal", "box-muller"] if law == "normal" else [law]
    cases = [(generator, method, kind) for generator in generators for method in methods]
    return max(cases, key=lambda case: mkl_rate(bench, isa, MKL_VALUES // 4, *case))


def mkl_name(case: tuple[str, str, str]) -> str:
    return f"MKL {case[0]}" + (", Box-Muller" if case[1] == "box-muller" else "")


def defaults_beside_mkl(bench: Bench, isa: str, generator: str) -> Iterator[Row]:
    ours = partial(partial, bench.cpu_rate, isa)
    doubles = partial(normals, generator, "float64")
    cases = [  # Each has the floors for Philox and for MRG32k3a.
        ("normal float32", ours(normals(generator, "float32")), (0.95, 2)),
        ("normal float64", ours(doubles()), (0.7, 1.05)),
        ("normal float64, rows of 250", ours(doubles(SHAPES["rows of 250"])), (0.7, 1.05)),
        ("normal float64, rows of 3", ours(doubles(SHAPES["rows of 3"])), (0.65, 0.9)),
        ("normal float64, one step of every path", ours(doubles(), "step"), (0.55, 0.7)),
        (
            "normal float64, z[:, j] in Python",
            partial(step_rate, bench, isa, generator),
            (0.55, 0.7),
        ),
    ]
    peers = {kind: quickest_of_mkl(bench, isa, [generator], "normal", kind) for kind in KINDS}
    for name, rate, floors in cases:
        peer = peers["float32" if "float32" in name else "float64"]
        theirs = partial(mkl_rate, bench, isa, MKL_VALUES, *peer)
        floor = floors[generator == "mrg32k3a"]
        yield bench.row(f"{generator} {name} ({isa})", mkl_name(peer), floor, rate, theirs)


def numpy_product_rate() -> float:
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    return 1e-6 / float(output_of([sys.executable, "-c", NUMPY_PRODUCT], one_thread))


def cpu(bench: Bench) -> Iterator[Row]:
    """The defaults, in rows of 64 unless another shape is named."""
    for isa in bench.instruction_sets():
        ours = partial(partial, bench.cpu_rate, isa)
        theirs = partial(partial, mkl_rate, bench, isa, MKL_VALUES, "philox")
        if bench.has("mkl"):
            yield from defaults_beside_mkl(bench, isa, "philox")
            yield from defaults_beside_mkl(bench, isa, "mrg32k3a")
            words = ours("--generator philox --distribution bits --shape path=2^24,step=64")
            yield bench.row(
                f"philox bits ({isa})", "MKL philox", 1, words, theirs("bits", "uint32")
            )
            yield bench.row(
                f"philox normal float64 ({isa})",
                "MKL with two words and vmdCdfNormInv",
                1.5,
                ours(normals("philox", "float64")),
                theirs("normal-53", "float64"),
            )
        factors = normals("philox", "float64", "--shape path=2^20,step=4,factor=200")
        yield bench.row(
            f"philox normal float64, 200 factors ({isa})",
            "our normals, then NumPy's product",
            0.8,
            ours(f"{factors} --correlation 0.5"),
            partial(one_after_another, ours(factors), numpy_product_rate),
        )


def cpu_recipes(bench: Bench) -> Iterator[Row]:
    """What each shape and option costs, beside rows of 64 normals of the same generator."""
    ours = partial(partial, bench.cpu_rate, bench.instruction_sets()[0])
    stages = {
        "bridge of 64 steps": "--shape path=2^24,step=64 --bridge",
        "2 factors": "--shape path=2^24,step=32,factor=2 --correlation 0.5",
        "16 factors": "--shape path=2^24,step=4,factor=16 --correlation 0.5",
        "256 factors": "--shape path=2^22,step=1,factor=256 --correlation 0.5",
        "1,024 factors": "--shape path=2^20,step=1,factor=1024 --correlation 0.5",
    }
    for kind in KINDS:
        usual = ours(normals("philox", kind))
        for name, options in (SHAPES | stages).items():
            yield bench.row(
                f"philox {kind}, {name}",
                "rows of 64",
                None,
                ours(normals("philox", kind, options)),
                usual,
            )
        yield bench.row(
            f"philox {kind}, one step",
            "rows of 64",
            None,
            ours(normals("philox", kind), "step"),
            usual,
        )
    coarse = ours(normals("philox", "float64") + " --resolution 32")
    yield bench.row("philox float64, resolution 32", "rows of 64", None, coarse, usual)
    for generator, steps in product(("philox", "sobol"), (64, 252)):
        plain = normals(generator, "float64", f"--shape path=2^18,step={steps}")
        name = f"{generator} float64, one step of a bridge of {steps}"
        yield bench.row(
            name, "whole rows, no bridge", None, ours(f"{plain} --bridge", "step"), ours(plain)
        )


def scipy_rate() -> float:
    from scipy import special, stats

    points = stats.qmc.Sobol(64, seed=1)
    started = time.perf_counter()
    for _ in range(256):
        some = points.random(512)
        special.ndtri(some, out=some)
    return 256 * 512 * 64 / 1e6 / (time.perf_counter() - started)


def cpu_others(bench: Bench) -> Iterator[Row]:
    """Sobol's points, the twisters, and MRG32k3a with one draw for each value."""
    cases = [
        ("mt19937", MKL_GENERATORS, "normal", "float32", ""),
        ("mt19937", MKL_GENERATORS, "normal", "float64", ""),
        ("mtgp32", ["mt2203"], "bits", "uint32", ""),
        ("mt19937", ["mt19937"], "bits", "uint32", ""),
        *(
            ("mrg32k3a", ["mrg32k3a"], law, "float64", "--resolution 32")
            for law in ("uniform", "exponential", "normal")
        ),
    ]
    for isa in bench.instruction_sets():
        ours = partial(partial, bench.cpu_rate, isa)
        for kind in KINDS:
            yield bench.row(
                f"sobol normal {kind} ({isa})",
                "SciPy's Sobol and ndtri",
                5,
                ours(normals("sobol", kind)),
                scipy_rate,
            )
        for generator, peers, law, kind, more in cases if bench.has("mkl") else []:
            peer = quickest_of_mkl(bench, isa, peers, law, kind)
            options = f"--generator {generator} --distribution {law} --type {kind} {more}"
            options += f" {SHAPES['nt 256']}"
            name = " ".join(filter(None, [generator, law, kind, more, f"({isa})"]))
            yield bench.row(
                name,
                mkl_name(peer),
                None,
                ours(options),
                partial(mkl_rate, bench, isa, MKL_VALUES, *peer),
            )
        scalar = partial(bench.peer_rate, MKL_VALUES // 4, [bench.helper("peers"), "scalar"])
        uniforms = ours(f"--resolution 32 {SHAPES['nt 256']}")
        yield bench.row(
            f"mrg32k3a uniform float64 --resolution 32 ({isa})",
            "a scalar loop",
            None,
            uniforms,
            scalar,
        )
        if bench.has("curand"):
            words = ours(f"--generator mtgp32 --distribution bits {SHAPES['nt 256']}")
            yield bench.row(
                f"mtgp32 bits uint32 ({isa})",
                "cuRAND on the host",
                8,
                words,
                lambda: 1000 * bench.nvidia_rate("host", "bits", "uint32", MKL_VALUES),
            )
