"""What a user might write instead: FILE gets MEBIBYTES of float64 exponentials, and is synced."""

import os
import sys

import h5py
import numpy as np

BLOCKS_AT_ONCE = 4


def main(path: str, mebibytes: int) -> None:
    generator = np.random.default_rng(1)
    with h5py.File(path, "w") as file:
        values = file.create_dataset("values", (mebibytes, 512, 256), np.float64)
        for block in range(0, mebibytes, BLOCKS_AT_ONCE):
            part = generator.standard_exponential((BLOCKS_AT_ONCE, 512, 256))
            values[block : block + BLOCKS_AT_ONCE] = part
    with open(path, "rb") as written:
        os.fsync(written.fileno())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
