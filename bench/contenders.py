"""The programs that are timed, and how each one's rate is taken."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from measure import Row, Server, Words, alternate, compare, output_of

M_VALUES = "M values/s"
G_VALUES = "G values/s"
KINDS = ("float32", "float64")


@dataclass(frozen=True)
class Bench:
    build: Path
    folder: Path
    repeats: int
    servers: dict[tuple[str, ...], Server] = field(default_factory=dict)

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

    def server(self, helper: str, *words: str, isa: str = "") -> Server:
        key = (helper, *words, isa)
        if key not in self.servers:
            self.servers[key] = Server([self.helper(helper), *words], {"RANDGRID_ISA": isa})
        return self.servers[key]

    def cpu_rate(self, isa: str, options: str, how: str = "fill") -> float:
        """Return the millions of values that one core makes in a second."""
        return self.server("recipe", "cpu", isa=isa).rate(f"{how} --seed=1 {options}") / 1e6

    def gpu_rate(self, options: str, how: str = "fill") -> float:
        """Return the billions of values that the GPU makes in a second."""
        return self.server("recipe", "gpu").rate(f"{how} --seed=1 {options}") / 1e9

    def nvidia_rate(self, generator: str, law: str | int, kind: str, count: int = 2**30) -> float:
        """Return the billions of values in a second, for a request that curand.c describes."""
        return self.server("curand").rate(f"{generator} {law} {kind} {count}") / 1e9

    def opening_seconds(self, options: str) -> float:
        """Return the time that a new process takes to resolve a recipe and build its tables."""
        answer = output_of([self.helper("recipe"), "cpu"], given=f"fill --seed=1 {options}\n")
        return float(json.loads(answer)["opening"])

    def peer_rate(self, count: int, words: Words, env: dict[str, str] | None = None) -> float:
        return count / 1e6 / float(output_of([*words, count], env))

    def row(
        self,
        name: str,
        peer: str,
        floor: float | None,
        ours: Callable[[], float],
        theirs: Callable[[], float],
        unit: str = M_VALUES,
    ) -> Row:
        return compare(name, peer, unit, alternate([ours, theirs], self.repeats), floor)


def mkl_settings(isa: str) -> dict[str, str]:
    # MKL 2020.0 is the last that can be told to use its best kernels on AMD's processors.
    return {
        "MKL_DEBUG_CPU_TYPE": "7" if isa == "avx512" else "5",
        "MKL_ENABLE_INSTRUCTIONS": "AVX512_E4" if isa == "avx512" else "AVX2",
        "MKL_THREADING_LAYER": "SEQUENTIAL",
    }


def mkl_rate(bench: Bench, isa: str, count: int, *case: str) -> float:
    return bench.peer_rate(count, [bench.helper("mkl"), *case], mkl_settings(isa))


def normals(generator: str, kind: str, shape: str = "--shape path=2^24,step=64") -> str:
    return f"--generator {generator} --distribution normal --type {kind} {shape}"


def one_after_another(*stages: Callable[[], float]) -> float:
    """Return the rate of a job in which every value goes through each of the stages."""
    return 1 / sum(1 / stage() for stage in stages)
