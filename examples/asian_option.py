"""Price Asian calls from a file of normals, and set the geometric one beside its closed form.

    randgrid generate paths.h5 --seed 1 --distribution normal --nb 512 --nt 256 --np 64
    python asian_option.py paths.h5

These are the paths of asian_option.c.
"""

import math
import sys
from statistics import NormalDist

import h5py
import numpy as np

SPOT, STRIKE, RATE, VOLATILITY, YEARS = 100.0, 100.0, 0.05, 0.2, 1.0
DISCOUNT = math.exp(-RATE * YEARS)


def geometric_closed_form(dates: int) -> float:
    """The logarithm of a geometric average is normal, so Black and Scholes's argument holds."""
    mean = math.log(SPOT) + (RATE - VOLATILITY**2 / 2) * YEARS * (dates + 1) / (2 * dates)
    spread = VOLATILITY * math.sqrt(YEARS * (dates + 1) * (2 * dates + 1) / (6 * dates**2))
    d = (mean - math.log(STRIKE)) / spread
    cdf = NormalDist().cdf
    return DISCOUNT * (math.exp(mean + spread**2 / 2) * cdf(d + spread) - STRIKE * cdf(d))


def main(path: str) -> None:
    with h5py.File(path) as file:
        values = file["values"]
        if not values.attrs["complete"]:
            sys.exit(f"{path} is not complete")
        blocks, dates, threads = values.shape
        step = YEARS / dates
        drift = (RATE - VOLATILITY**2 / 2) * step
        arithmetic, geometric = np.empty((2, blocks, threads))
        for block in range(blocks):
            # A path is a column: values[block, :, thread].
            log_returns = np.cumsum(drift + VOLATILITY * math.sqrt(step) * values[block], axis=0)
            arithmetic[block] = SPOT * np.exp(log_returns).mean(axis=0)
            geometric[block] = SPOT * np.exp(log_returns.mean(axis=0))
    payoffs = DISCOUNT * np.maximum(geometric - STRIKE, 0)
    print("arithmetic", DISCOUNT * np.maximum(arithmetic - STRIKE, 0).mean())
    print("geometric", payoffs.mean())
    print("standard_error", payoffs.std() / math.sqrt(payoffs.size))
    print("closed_form", geometric_closed_form(dates))


if __name__ == "__main__":
    main(sys.argv[1])
