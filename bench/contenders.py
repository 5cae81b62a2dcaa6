"""The programs that are timed, and how each one's rate is taken."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Row, Words, alternate, compare, output_of, wall_seconds

M_VALUES = "M values/s"
G_VALUES = "G values/s"


@dataclass(frozen=True)
class Bench:
    build: Path
    folder: Path
    repeats: int

    @property
    def randgrid(self) -> Path:
        return self.build / "randgrid"

    def helper(self, name: str) -> Path:
        return self.build / "bench" / f"bench_{name}"

    def has(self, name: str) -> bool:
        if not self.helper(name).exists():
            print(f"left out: bench_{name} was not built", file=sys.stderr)
        return self.helper(name).exists()

    def has_gpu(self) -> bool:
        (device,) = json.loads(output_of([self.randgrid, "devices", "--json", "--quiet"]))[
            "devices"
        ]
        if device["backend"] != "cuda":
            print("left out: there is no GPU", file=sys.stderr)
        return bool(device["backend"] == "cuda")

    def instruction_sets(self) -> list[str]:
        results = json.loads(output_of([self.randgrid, "selftest", "--backend=cpu", "--json"]))
        return [each["isa"] for each in results["results"] if each["isa"] != "scalar"]

    def print_rate(self, isa: str, count: int, *recipe: str | int) -> float:
        words: Words = ["print", "--seed", 1, "--format=raw", "--threads=1", "--limit", count]
        return count / 1e6 / wall_seconds([self.randgrid, *words, *recipe], {"RANDGRID_ISA": isa})

    def recipe(self, place: str, options: str) -> dict[str, float]:
        """Its `rate` through the library, and the seconds for `opening` it."""
        words: Words = [self.helper("recipe"), place, "--seed=1", *options.split()]
        return dict(json.loads(output_of(words)))

    def recipe_rate(self, place: str, options: str) -> float:
        return self.recipe(place, options)["rate"] / (1e9 if place == "gpu" else 1e6)

    def peer_rate(self, count: int, words: Words, env: dict[str, str] | None = None) -> float:
        return count / 1e6 / float(output_of([*words, count], env))

    def row(
        self,
        name: str,
        peer: str,
        goal: float | None,
        ours: Callable[[], float],
        theirs: Callable[[], float],
        unit: str = M_VALUES,
    ) -> Row:
        return compare(name, peer, unit, alternate([ours, theirs], self.repeats), goal)


def mkl_settings(isa: str) -> dict[str, str]:
    # MKL 2020.0 is the last that can be told to use its best kernels on AMD's processors.
    return {
        "MKL_DEBUG_CPU_TYPE": "7" if isa == "avx512" else "5",
        "MKL_ENABLE_INSTRUCTIONS": "AVX512_E4" if isa == "avx512" else "AVX2",
        "MKL_THREADING_LAYER": "SEQUENTIAL",
    }


def mkl_rate(bench: Bench, isa: str, count: int, *case: str) -> float:
    return bench.peer_rate(count, [bench.helper("mkl"), *case], mkl_settings(isa))
