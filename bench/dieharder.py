"""Run dieharder on each generator's words, in the orders that users read them in.

Prints a Markdown table. It takes about three quarters of an hour of one core.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np

# Birthdays, 32x32 and 6x8 ranks, bitstream, count the ones, parking lot, 3-D spheres, squeeze,
# runs, craps, STS monobit, runs and serial, Kolmogorov-Smirnov, DCT, fill tree, and monobit 2.
TESTS = [0, 2, 3, 4, 8, 10, 12, 13, 15, 16, 100, 101, 102, 204, 206, 207, 209]
WORDS_AT_ONCE = 2**16
LONG = "--count 2^50"
THREADS = "--nb 2^20 --nt 256 --np 4096"
NAMES = ["dW", "dZ", "x", "y", "z", "jump-0", "jump-1", "jump-2"]
STUDIED = ("philox", "mrg32k3a", "mtgp32-23209")

# Each order takes a word from each of its recipes in turn.
ORDERS = {
    "philox, one sequence": [f"--generator philox --seed 1 {LONG}"],
    "philox, 256 interleaved substreams": [f"--generator philox --seed 1 {THREADS}"],
    "philox, seeds 1 to 8": [f"--generator philox --seed {k} {LONG}" for k in range(1, 9)],
    "mrg32k3a, one sequence": [f"--seed 1 {LONG}"],
    "mrg32k3a, 256 interleaved threads": [f"--seed 1 {THREADS}"],
    "mrg32k3a, 256 interleaved substreams": [f"--seed 1 {THREADS} --spacing substream"],
    "mrg32k3a, seeds 1 to 8": [f"--seed {seed} {LONG}" for seed in range(1, 9)],
    **{
        f"{name}, one sequence": [f"--generator {name} --seed 1 {LONG}"]
        for name in ("mtgp32-11213", "mtgp32-23209", "mtgp32-44497", "mt19937")
    },
    **{
        f"{name}, seeds 1 to 8": [f"--generator {name} --seed {k} {LONG}" for k in range(1, 9)]
        for name in ("mtgp32-23209", "mt19937")
    },
    "mtgp32-23209, sets 0 to 7": [
        f"--generator mtgp32-23209 --seed 1 --first-set {k} {LONG}" for k in range(8)
    ],
    "philox, across 65,536 paths": ["--generator philox --seed 1 --nb 1 --nt 2^16 --np 2^30"],
    "philox, across the first step of every path": ["--generator philox --seed 1 --shape 2^50,1"],
    **{
        f"{name}, 8 streams": [f"--generator {name} --seed 1 --stream {k} {LONG}" for k in NAMES]
        for name in STUDIED
    },
    **{
        f"{name}, 8 replicates of a stream": [
            f"--generator {name} --seed 1 --stream dW --replicate {k} {LONG}" for k in range(8)
        ]
        for name in STUDIED
    },
    # These come from <randgrid/draw.h>, by way of bench_draws.
    "draw.h, across consecutive ids": ["ids"],
    "draw.h, across consecutive epochs": ["epochs"],
}


def run_test(program: Path, recipes: list[str], test: int) -> list[tuple[str, float, str]]:
    """Each result's test, p-value and verdict."""
    pipe = subprocess.PIPE
    judge = subprocess.Popen(["dieharder", "-g", "200", "-d", str(test)], stdin=pipe, stdout=pipe)
    assert judge.stdin and judge.stdout
    words = [str(program), "print", "--distribution=bits", "--format=raw"]
    if not recipes[0].startswith("-"):
        words = [str(program.parent / "bench/bench_draws")]
    with ExitStack() as stack, suppress(BrokenPipeError):
        sources = [
            stack.enter_context(subprocess.Popen([*words, *recipe.split()], stdout=pipe)).stdout
            for recipe in recipes
        ]
        while True:
            parts = [source.read(4 * WORDS_AT_ONCE) for source in sources if source]
            if not all(parts):
                sys.exit("randgrid stopped printing")
            judge.stdin.write(np.stack([np.frombuffer(p, np.uint32) for p in parts], 1).tobytes())
    report = judge.stdout.read().decode()
    judge.wait()
    found = re.findall(r"(\w+)\|.*\|([\d.]+)\|\s*(PASSED|WEAK|FAILED)", report)
    return [(name, float(p), verdict) for name, p, verdict in found]


def table_line(program: Path, order: str) -> str:
    results = [result for test in TESTS for result in run_test(program, ORDERS[order], test)]
    counts = Counter(verdict for _, _, verdict in results)
    doubts = ", ".join(f"{name} ({p:.4f})" for name, p, verdict in results if verdict != "PASSED")
    return f"| {order} | {counts['PASSED']} | {counts['WEAK']} | {counts['FAILED']} | {doubts} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the randgrid of a build that has the benchmark")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern that an order's name must match")
    arguments = parser.parse_args()
    orders = [order for order in ORDERS if re.search(arguments.only, order)]
    print("| Words, in this order | Passed | Weak | Failed | Weak or failed (p) |")
    print("|---|--:|--:|--:|---|")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for line in pool.map(lambda order: table_line(arguments.program.resolve(), order), orders):
            print(line, flush=True)


if __name__ == "__main__":
    main()
