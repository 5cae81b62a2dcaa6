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
    wanted = -np.log(printed("--state 1,2,3,4,5,6 --count 64")).reshape(8, 8)
    assert np.allclose(tables, [wanted, wanted.T], rtol=0, atol=2e-6)


def check_release_1_kernel(prefix):
    def path(kind, dtype):
        return printed(f"--nb 2 --nt 3 --np 5 --seed 7 {kind}", dtype).reshape(2, 5, 3)[1, :, 1]

    precisions = {"--type float": np.float32, "": np.float64, "--resolution 53": np.float64}
    wanted = [
        path(f"--distribution {name} {precision}", dtype)
        for name in ("uniform", "exponential", "normal")
        for precision, dtype in precisions.items()
    ]
    wanted.append(path("--distribution bits", np.uint32))
    wanted.append(printed("--state 1,2,3,4,5,6 --distribution normal --count 3"))
    found = execute([BUILD / "tests" / "release-1" / f"{prefix}_release_1"]).stdout.split()
    assert np.array_equal(np.array(found, float), np.concatenate(wanted))
