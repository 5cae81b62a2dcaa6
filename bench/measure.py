"""Timing contenders side by side."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Words = Sequence[str | Path | int]


@dataclass(frozen=True)
class Rates:
    """Work per second over the repeats."""

    median: float
    low: float
    high: float


@dataclass(frozen=True)
class Row:
    """One comparison. `ratio` is the median of ours over theirs, each pair taken back to back.

    `floor` is the lowest ratio that the maintainers accept, and `ceiling` the highest figure of
    one that stands alone. Only `--check-floors` shows them.
    """

    name: str
    peer: str
    unit: str
    ours: Rates
    theirs: Rates | None  # None for a figure that stands alone
    ratio: float | None
    floor: float | None
    ceiling: float | None = None


def wall_seconds(words: Words, env: Mapping[str, str] | None = None) -> float:
    started = time.perf_counter()
    command = [str(word) for word in words]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | dict(env or {}))
    return time.perf_counter() - started


def output_of(words: Words, env: Mapping[str, str] | None = None, given: str = "") -> str:
    command = [str(word) for word in words]
    return subprocess.check_output(
        command, text=True, input=given, env=os.environ | dict(env or {})
    )


def rates_of(samples: Sequence[float]) -> Rates:
    return Rates(statistics.median(samples), min(samples), max(samples))


def alternate(contenders: Sequence[Callable[[], float]], repeats: int) -> list[list[float]]:
    """Each contender's rates. They take turns, so that a machine's slow spell falls on all."""
    samples: list[list[float]] = [[] for _ in contenders]
    for repeat in range(repeats):
        order = list(enumerate(contenders))
        for place, contender in reversed(order) if repeat % 2 else order:
            samples[place].append(contender())
    return samples


def compare(
    name: str, peer: str, unit: str, samples: Sequence[Sequence[float]], floor: float | None
) -> Row:
    ours, theirs = samples
    ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
    return Row(name, peer, unit, rates_of(ours), rates_of(theirs), ratio, floor)


def alone(name: str, unit: str, samples: Sequence[float], ceiling: float | None = None) -> Row:
    return Row(name, "", unit, rates_of(samples), None, None, None, ceiling)


class Server:
    """A timing program that answers each line with a line of JSON."""

    def __init__(self, words: Words, env: Mapping[str, str]) -> None:
        self.process = subprocess.Popen(
            [str(word) for word in words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | dict(env),
        )

    def rate(self, request: str) -> float:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise SystemExit(f"the timing program failed on: {request}")
        return float(json.loads(answer)["rate"])
