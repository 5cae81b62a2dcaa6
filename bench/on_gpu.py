"""One GPU beside cuRAND and cuBLAS. The defaults come first."""

import json
from collections.abc import Iterator
from functools import partial

from contenders import G_VALUES, KINDS, Bench, normals, one_after_another
from measure import Row, compare, output_of
from on_cpu import SHAPES

CURAND_GENERATORS = ["philox", "xorwow", "mrg32k3a", "mtgp32", "mt19937"]


def quickest_of_curand(bench: Bench, law: str, kind: str) -> str:
    return max(CURAND_GENERATORS, key=lambda generator: bench.nvidia_rate(generator, law, kind))


def defaults(bench: Bench, kind: str) -> Iterator[Row]:
    ours, theirs = partial(partial, bench.gpu_rate), partial(partial, bench.nvidia_rate)
    philox, sobol = partial(normals, "philox", kind), partial(normals, "sobol", kind)
    usual, their_mrg = ours(philox()), theirs("mrg32k3a", "normal", kind)
    quickest = quickest_of_curand(bench, "normal", kind)
    exponentials = f"--distribution exponential --type {kind} {SHAPES['nt 256']}"
    factors = philox("--shape path=2^22,step=1,factor=256")
    most_factors = philox("--shape path=2^20,step=1,factor=1024")
    cases = [  # Each has the floors for float32 and for float64.
        (
            "philox normal",
            "cuRAND's quickest",
            usual,
            theirs(quickest, "normal", kind),
            (1.1, 1.25),
        ),
        ("philox normal", "cudaMemset", usual, theirs("memset", "bits", kind), None),
        (
            "mrg32k3a normal",
            "cuRAND's MRG32k3a",
            ours(normals("mrg32k3a", kind)),
            their_mrg,
            (1.3, 1.1),
        ),
        (
            "mrg32k3a exponential, nt 256,",
            "cuRAND's MRG32k3a normals",
            ours(exponentials),
            their_mrg,
            (1.3, 1.1),
        ),
        *(
            (
                f"philox normal, {name},",
                "rows of 64",
                ours(philox(shape)),
                usual,
                (0.6, 0.6) if name == "rows of 3" else (0.85, 0.85),
            )
            for name, shape in SHAPES.items()
        ),
        (
            "philox normal, one step of every path,",
            "rows of 64",
            ours(philox(), "step"),
            usual,
            (0.18, 0.4),
        ),
        (
            "sobol normal",
            "cuRAND's scrambled Sobol",
            ours(sobol()),
            theirs("sobol", "normal", kind),
            (1, 1.5),
        ),
        (
            "sobol normal, bridge of 64 steps,",
            "no bridge",
            ours(sobol() + " --bridge"),
            ours(sobol()),
            (0.55, 0.55),
        ),
        *(
            (
                f"philox normal, {count} factors,",
                "no correlation",
                ours(
                    philox(f"--shape path=2^24,step={64 // count},factor={count} --correlation 0.5")
                ),
                usual,
                (floor, floor),
            )
            for count, floor in [(2, 0.6), (16, 0.35)]
        ),
        (
            "philox normal, 256 factors,",
            "our normals, then cuBLAS",
            ours(f"{factors} --correlation 0.5"),
            partial(one_after_another, ours(factors), theirs("cublas", 256, kind)),
            (0.7, 0.7),
        ),
        (
            "philox normal, 1,024 factors,",
            "our normals, then cuBLAS",
            ours(f"{most_factors} --correlation 0.5"),
            partial(one_after_another, ours(most_factors), theirs("cublas", 1024, kind)),
            None,
        ),
    ]
    for name, peer, our_rate, their_rate, floors in cases:
        floor = floors[kind == "float64"] if floors else None
        yield bench.row(f"{name} {kind}", peer, floor, our_rate, their_rate, G_VALUES)


def gpu(bench: Bench) -> Iterator[Row]:
    """The defaults, with 2^24 paths of 64 values unless another shape is named."""
    for kind in KINDS if bench.has_gpu() and bench.has("curand") else ():
        yield from defaults(bench, kind)


def gpu_others(bench: Bench) -> Iterator[Row]:
    """Uniforms, words, the twisters, other shapes and options, short fills, and a user's kernel."""
    if not bench.has_gpu() or not bench.has("curand"):
        return
    row = partial(bench.row, unit=G_VALUES)
    ours, theirs = partial(partial, bench.gpu_rate), partial(partial, bench.nvidia_rate)
    for kind in KINDS:
        uniforms = ours(f"--generator philox --type {kind} --shape path=2^24,step=64")
        yield row(
            f"philox uniform {kind}",
            "cuRAND's Philox",
            None,
            uniforms,
            theirs("philox", "uniform", kind),
        )
        for generator, name, options in [
            ("philox", "nt 3", "--nb 3072 --nt 3 --np 100003"),
            ("philox", "resolution 32", "--shape path=2^24,step=64 --resolution 32"),
            ("philox", "bridge of 252 steps", "--shape path=2^22,step=252 --bridge"),
            (
                "sobol",
                "bridge and 4 factors",
                "--shape path=2^22,step=64,factor=4 --bridge --correlation 0.5",
            ),
            *(("mrg32k3a", name, shape) for name, shape in SHAPES.items()),
        ]:
            yield row(
                f"{generator} normal {kind}, {name}",
                "rows of 64",
                None,
                ours(normals(generator, kind, options)),
                ours(normals(generator, kind)),
            )
    for generator in ("mtgp32-11213", "mtgp32-23209", "mtgp32-44497", "mt19937"):
        words = f"--generator {generator} --distribution bits {SHAPES['nt 256']}"
        yield row(
            f"{generator} bits",
            "cuRAND's",
            1,
            ours(words),
            theirs(generator.split("-")[0], "bits", "uint32"),
        )
        yield row(
            f"{generator} bits, not prepared",
            "prepared",
            None,
            ours(words, "unprepared"),
            ours(words),
        )
    for generator in ("philox", "mrg32k3a", "mtgp32", "mt19937"):
        short = normals(generator, "float32", "--shape path=1024,step=64")
        name = f"{generator} normal float32, 2^16 values"
        yield row(
            name, "cuRAND's", 0.667, ours(short), theirs(generator, "normal", "float32", 2**16)
        )
        yield row(f"{name}, not prepared", "prepared", None, ours(short, "unprepared"), ours(short))
    drawn = json.loads(output_of([bench.helper("in_kernel")]))
    rates = [[drawn[key] / 1e9] for key in ("ours", "curand")]
    yield compare("philox normal float32 in a kernel", "curand_normal4", G_VALUES, rates, 1)
