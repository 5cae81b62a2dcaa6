"""Quantile functions with a parameter for each element, for NumPy, CuPy and PyTorch arrays.

    u = randgrid.uniform(seed=1, stream="births", shape=dict(cell=10**6, step=1000))
    births = randgrid.quantile.poisson(u[:, step], mean=rate * dt)

The arguments are broadcast together. The result is a new array of float64 or int64, of the same
library and on the same device as the arguments. It has the bits of <randgrid/draw.h> everywhere.

`u` must be at least 2^-65 and below 1, as randgrid's uniforms are. An argument outside its range
raises ValueError, which names the first such element. On a GPU a call waits for the current stream.
On a CPU it uses up to `threads` threads, which changes no value.
"""

import operator
import re
from typing import Any

import numpy as np

from . import _native as native
from ._libraries import library_for

__all__ = ["beta", "binomial", "gamma", "normal", "poisson"]


def _quantiles(distribution: str, threads: int, u: Any, **parameters: Any) -> Any:
    library = library_for([u, *parameters.values()])
    with library.on_device():
        arrays = library.broadcast(
            [
                library.whole_numbers(given, name)
                if name == "trials"
                else library.reals(given, name)
                for name, given in dict(u=u, **parameters).items()
            ]
        )
        shape = tuple(arrays[0].shape)
        out = library.empty(
            shape, "int64" if distribution in ("poisson", "binomial") else "float64"
        )
        count, inputs = int(np.prod(shape)), [library.address(each) for each in arrays]
        try:
            if library.gpu is None:
                native.QUANTILES[distribution](
                    count, *inputs, library.address(out), min(operator.index(threads), 2**16)
                )
            else:
                number = list(native.CHOICES["distribution"]).index(distribution)
                padded = [*inputs, None, None][:3]
                native.quantiles_on_device(
                    number, count, *padded, library.address(out), library.gpu, library.stream()
                )
        except ValueError as error:
            raise ValueError(_with_index(str(error), shape)) from None
    return out[()] if isinstance(out, np.ndarray) and not shape else out


def _with_index(message: str, shape: tuple[int, ...]) -> str:
    """The library numbers the elements in C order. This gives the index on each axis instead."""
    found = re.match(r"element (\d+): (.*)", message)
    if not found or len(shape) == 1:
        return message
    index = tuple(map(int, np.unravel_index(int(found[1]), shape)))
    return f"element {index}: {found[2]}" if shape else found[2]


def normal(u: Any, *, threads: int = 1) -> Any:
    """The quantiles of the standard normal distribution."""
    return _quantiles("normal", threads, u)


def poisson(u: Any, mean: Any, *, threads: int = 1) -> Any:
    """Poisson counts, for means from 0 to 2e9."""
    return _quantiles("poisson", threads, u, mean=mean)


def binomial(u: Any, trials: Any, probability: Any, *, threads: int = 1) -> Any:
    """Binomial counts, for 0 to 2e9 trials. The trials must be of an integer type."""
    return _quantiles("binomial", threads, u, trials=trials, probability=probability)


def gamma(u: Any, alpha: Any, *, threads: int = 1) -> Any:
    """Gamma values of scale 1, for shapes from 0.01 to 1e9. Multiply them by any other scale."""
    return _quantiles("gamma", threads, u, alpha=alpha)


def beta(u: Any, alpha: Any, beta: Any, *, threads: int = 1) -> Any:
    """Beta values, for shapes from 0.05 to 1e5."""
    return _quantiles("beta", threads, u, alpha=alpha, beta=beta)
