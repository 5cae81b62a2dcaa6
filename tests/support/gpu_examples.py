"""Checks of the CUDA programs, which run on the stand-in runtime and on a real GPU."""

import re

import numpy as np

from harness import BUILD, execute, printed


def check_examples(prefix):
    def output(name):
        return execute([BUILD / "tests" / "gpu" / f"{prefix}_{name}"]).stdout

    recipe = "--generator philox --seed 7 --distribution normal --nb 2 --nt 4 --np 100"
    paths = printed(recipe).reshape(2, 100, 4)
    sums = np.cumsum(paths, axis=1)[:, -1].ravel()
    assert np.array_equal(np.array(output("own_kernel").split(), float), sums)

    tables = np.array(re.findall(r"\d+\.\d+", output("nag_exponential")), float).reshape(2, 8, 8)
    wanted = -np.log(printed("--state 1,2,3,4,5,6 --resolution 32 --count 64")).reshape(8, 8)
    assert np.allclose(tables, [wanted, wanted.T], rtol=0, atol=2e-6)
