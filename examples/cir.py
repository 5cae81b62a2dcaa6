"""Simulate a Cox-Ingersoll-Ross interest rate with no error from the time step, and price a bond.

Each step is a noncentral chi-square, which is a gamma value whose shape has a Poisson count in it.
Both have a different parameter on each path.
"""

import math

import numpy as np

import randgrid

SPEED, LEVEL, VOLATILITY, START, YEARS = 0.5, 0.04, 0.25, 0.03, 2.0
PATHS, STEPS = 50_000, 50


def simulated_discounts() -> np.ndarray:
    # Each use of random numbers has a stream of its own.
    for_counts = randgrid.uniform(
        generator="philox", seed=1, stream="counts", shape=dict(path=PATHS, step=STEPS)
    )
    for_gammas = for_counts.like(stream="gammas")
    dt = YEARS / STEPS
    decay = math.exp(-SPEED * dt)
    scale = VOLATILITY**2 * (1 - decay) / (2 * SPEED)
    shape = 2 * SPEED * LEVEL / VOLATILITY**2

    rate, integral = np.full(PATHS, START), np.zeros(PATHS)
    for step in range(STEPS):
        counts = randgrid.quantile.poisson(for_counts[:, step], mean=rate * decay / scale)
        later = scale * randgrid.quantile.gamma(for_gammas[:, step], alpha=shape + counts)
        integral += (rate + later) * dt / 2
        rate = later
    return np.exp(-integral)


def closed_form() -> float:
    root = math.sqrt(SPEED**2 + 2 * VOLATILITY**2)
    growth = math.expm1(root * YEARS)
    denominator = (root + SPEED) * growth + 2 * root
    base = 2 * root * math.exp((SPEED + root) * YEARS / 2) / denominator
    power = 2 * SPEED * LEVEL / VOLATILITY**2
    return math.pow(base, power) * math.exp(-2 * growth / denominator * START)


if __name__ == "__main__":
    discounts = simulated_discounts()
    print("price", discounts.mean())
    print("standard_error", discounts.std() / math.sqrt(PATHS))
    print("closed_form", closed_form())
