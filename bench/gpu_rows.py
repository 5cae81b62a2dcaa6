"""Turns what the GPU's timing programs print into rows, each with its goal."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import Rates, Row, output_of

Case = dict[str, Any]

PEERS = {"curand": "cuRAND, same family", "any_curand": "cuRAND's quickest", "memset": "cudaMemset"}

# By generator, sequence version, distribution and peer, for float32 (or words) and for float64.
GOALS = {
    ("philox", "2", "normal", "any_curand"): (1.1, 1.5),
    ("philox", "2", "uniform", "memset"): (0.95, 0.95),
    ("philox", "2", "exponential", "memset"): (0.85, 0.85),
    ("mrg32k3a", "2", "normal", "curand"): (1.2, 1.5),
    ("mrg32k3a", "1", "uniform", "memset"): (0.85, 0.85),
    ("mtgp32-11213", "1", "bits", "curand"): (1, 1),
    ("mtgp32-23209", "1", "bits", "curand"): (1, 1),
    ("mtgp32-44497", "1", "bits", "curand"): (1, 1),
    ("mt19937", "1", "bits", "curand"): (1, 1),
}


def row(name: str, peer: str, ours: float, theirs: float, goal: float | None) -> Row:
    rates = [Rates(*[rate / 1e9] * 3) for rate in (ours, theirs)]
    return Row(name, peer, "G values/s", rates[0], rates[1], ours / theirs, goal)


def kind_of(case: Case) -> str:
    return "{generator} v{sequence_version} {distribution} {type}".format(**case)


def rows_of(case: Case, cases: list[Case]) -> Iterator[Row]:
    name = kind_of(case)
    if case["is_short"]:
        name += ", 2^16 values"
        yield row(name, PEERS["curand"], case["ours"], case["curand"], round(1 / 1.5, 3))
    elif "memset" not in case:
        best = max(each["ours"] for each in cases if kind_of(each) == name)
        name += ", nt {nt}, np {np}".format(**case)
        goal = 0.6 if case["generator"] == "philox" else None
        yield row(name, "the best shape", case["ours"], best, goal)
        return
    else:
        for key in filter(case.__contains__, PEERS):
            goals = GOALS.get(
                (case["generator"], case["sequence_version"], case["distribution"], key)
            )
            goal = goals[case["type"] == "float64"] if goals else None
            yield row(name, PEERS[key], case["ours"], case[key], goal)
    if case["is_short"] or case["generator"].startswith("mt"):
        yield row(f"{name}, not prepared", "prepared", case["unprepared"], case["ours"], None)


def gpu_rows(fills: Path, in_kernel: Path) -> Iterator[Row]:
    try:
        cases = [json.loads(line) for line in output_of([fills, "device"]).splitlines()]
    except subprocess.CalledProcessError as error:
        if error.returncode != 77:
            raise
        print("left out: there is no GPU", file=sys.stderr)
        return
    print(f"the GPU is {cases[0]['gpu']}", file=sys.stderr)
    for case in cases:
        yield from rows_of(case, cases)
    drawn = json.loads(output_of([in_kernel]))
    yield row(
        "philox normal float32 in a kernel", "curand_normal4", drawn["ours"], drawn["curand"], 1
    )
