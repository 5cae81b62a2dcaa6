"""Price Asian calls, and set the geometric one beside its closed form.

The paths are those of asian_option.c, made a block at a time. Given a file, it takes its recipe.
"""

import math
import sys
from statistics import NormalDist

import numpy as np

import randgrid

SPOT, STRIKE, RATE, VOLATILITY, YEARS = 100.0, 100.0, 0.05, 0.2, 1.0
DISCOUNT = math.exp(-RATE * YEARS)


def geometric_closed_form(dates: int) -> float:
    """The logarithm of a geometric average is normal, so Black and Scholes's argument holds."""
    mean = math.log(SPOT) + (RATE - VOLATILITY**2 / 2) * YEARS * (dates + 1) / (2 * dates)
    spread = VOLATILITY * math.sqrt(YEARS * (dates + 1) * (2 * dates + 1) / (6 * dates**2))
    d = (mean - math.log(STRIKE)) / spread
    cdf = NormalDist().cdf
    return DISCOUNT * (math.exp(mean + spread**2 / 2) * cdf(d + spread) - STRIKE * cdf(d))


def main(normals: randgrid.Array) -> None:
    blocks, dates, threads = normals.shape
    step = YEARS / dates
    drift = (RATE - VOLATILITY**2 / 2) * step
    arithmetic, geometric = np.empty((2, blocks, threads))
    for number, block in enumerate(normals):
        # A path is a column of its block.
        log_returns = np.cumsum(drift + VOLATILITY * math.sqrt(step) * block, axis=0)
        arithmetic[number] = SPOT * np.exp(log_returns).mean(axis=0)
        geometric[number] = SPOT * np.exp(log_returns.mean(axis=0))
    payoffs = DISCOUNT * np.maximum(geometric - STRIKE, 0)
    print("arithmetic", DISCOUNT * np.maximum(arithmetic - STRIKE, 0).mean())
    print("geometric", payoffs.mean())
    print("standard_error", payoffs.std() / math.sqrt(payoffs.size))
    print("closed_form", geometric_closed_form(dates))


if __name__ == "__main__":
    usual = randgrid.normal(seed=1, nb=512, nt=256, np=64)
    main(randgrid.open(sys.argv[1]) if sys.argv[1:] else usual)
