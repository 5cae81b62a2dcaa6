"""Price a call option under Merton's jump-diffusion, from a study in a file.

    randgrid generate study.h5 --generator philox --seed 1 --shape path=2^16,step=64 \\
        --variable dW    --distribution normal \\
        --variable jumps --distribution poisson --mean 0.015625 \\
        --variable sizes --distribution normal
    python3 jump_diffusion.py study.h5

The file is read with h5py alone, as any other program would read it.
"""

import math
import sys
from statistics import NormalDist

import h5py
import numpy as np

SPOT, STRIKE, RATE, VOLATILITY, YEARS = 100.0, 100.0, 0.05, 0.2, 1.0
JUMP_MEAN, JUMP_STDDEV = -0.1, 0.15  # of the logarithm of the factor by which the price jumps
JUMP_GROWTH = math.exp(JUMP_MEAN + JUMP_STDDEV**2 / 2)  # the mean of that factor
PATHS_AT_ONCE = 2**14


def discounted_payoffs(study: h5py.File, paths: slice, jumps_per_year: float) -> np.ndarray:
    dw, jumps, sizes = (study[name][paths] for name in ("dW", "jumps", "sizes"))
    dt = YEARS / dw.shape[1]
    drift = RATE - VOLATILITY**2 / 2 - jumps_per_year * (JUMP_GROWTH - 1)
    # The sum of a step's jumps is normal, with a mean and a variance in proportion to their number.
    moves = drift * dt + VOLATILITY * math.sqrt(dt) * dw
    moves += JUMP_MEAN * jumps + JUMP_STDDEV * np.sqrt(jumps) * sizes
    final = SPOT * np.exp(moves.sum(axis=1))
    return np.asarray(math.exp(-RATE * YEARS) * np.maximum(final - STRIKE, 0))


def closed_form(jumps_per_year: float) -> float:
    """Given the number of jumps, the final price is lognormal, so Black's formula applies."""
    expected_jumps = jumps_per_year * YEARS
    cdf = NormalDist().cdf
    price = 0.0
    for count in range(100):
        probability = math.exp(-expected_jumps) * expected_jumps**count / math.factorial(count)
        growth = math.exp(RATE * YEARS - expected_jumps * (JUMP_GROWTH - 1)) * JUMP_GROWTH**count
        spread = math.sqrt(VOLATILITY**2 * YEARS + count * JUMP_STDDEV**2)
        score = math.log(SPOT * growth / STRIKE) / spread + spread / 2
        price += probability * (SPOT * growth * cdf(score) - STRIKE * cdf(score - spread))
    return math.exp(-RATE * YEARS) * price


def main(path: str) -> None:
    with h5py.File(path) as study:
        paths, steps = study["dW"].shape
        jumps_per_year = study["jumps"].attrs["mean"] * steps / YEARS
        parts = [slice(first, first + PATHS_AT_ONCE) for first in range(0, paths, PATHS_AT_ONCE)]
        payoffs = np.concatenate(
            [discounted_payoffs(study, each, jumps_per_year) for each in parts]
        )
    print(f"price {payoffs.mean():.4f}")
    print(f"standard_error {payoffs.std(ddof=1) / math.sqrt(paths):.4f}")
    print(f"closed_form {closed_form(jumps_per_year):.9f}")


if __name__ == "__main__":
    main(sys.argv[1])
