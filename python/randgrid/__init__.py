"""Reproducible random arrays of any size, whose values are made on demand.

    z = randgrid.normal(seed=1, generator="philox", shape=dict(path=2**40, step=252))
    z[1000]

Every slice has the same bits as the file that `randgrid generate` writes for the same recipe. There
is a function for each distribution, with the command line's keywords and defaults. A `Study` holds
several such arrays by name.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _hdf5, quantile
from . import _native as native
from ._array import Array, overlap
from ._hdf5 import Mismatch
from ._recipe import Recipe, RecipeNote
from ._study import Study, open_study
from ._verify import verify

__version__ = native.VERSION
# `open` is left out, since a star import must not hide Python's own.
__all__ = [
    "Array",
    "Mismatch",
    "RecipeNote",
    "Study",
    "array",
    "open_study",
    "overlap",
    "quantile",
    "verify",
]


def array(*, threads: int = 1, **keywords: Any) -> Array:
    """The lazy array of any recipe, whose distribution is a keyword too."""
    recipe = Recipe(_hdf5.with_stored_tables(keywords))
    recipe.warn()
    return Array(recipe, threads)


def open(source: Any, dataset: str | None = None, *, threads: int = 1) -> Array:
    """The lazy array of the recipe in a file, whole or partial. Its stored values are not read.

    `source` is a path, or an h5py File, Group or Dataset. `dataset` picks one of several.
    """
    return Array(_hdf5.read(source, dataset), threads)


def _lines_for(entries: dict[str, native.Entry], indent: int) -> list[str]:
    return [
        f"{'':{indent}}{name:<18}{entry.help}{f' ({entry.default})' if entry.default else ''}"
        for name, entry in entries.items()
    ]


def _docstring(distribution: str) -> str:
    summary = native.CHOICES["distribution"][distribution].help
    lines = [f"A lazy array of the distribution {distribution}: {summary}.", ""]
    lines += _lines_for(native.PARAMETERS[distribution], 2)
    lines += ["", "Every recipe needs a seed and a size:"]
    for name, field in native.FIELDS.items():
        if field.is_common and name != "distribution":
            lines += [f"  {name:<18}{field.help}", *_lines_for(native.CHOICES[name], 6)]
    lines += [f"  {'threads':<18}for long fills, which changes no value (1)"]
    for generator in native.CHOICES["generator"]:
        if parameters := _lines_for(native.PARAMETERS[generator], 2):
            lines += ["", f"With {generator}:", *parameters]
    return "\n".join(line.rstrip() for line in lines)


def _function_for(distribution: str) -> Callable[..., Array]:
    def make(*, threads: int = 1, **keywords: Any) -> Array:
        recipe = Recipe(_hdf5.with_stored_tables(dict(distribution=distribution, **keywords)))
        recipe.warn()
        return Array(recipe, threads)

    make.__name__ = make.__qualname__ = distribution.replace("-", "_")
    make.__doc__ = _docstring(distribution)
    return make


for _function in map(_function_for, native.CHOICES["distribution"]):
    globals()[_function.__name__] = _function
    __all__.append(_function.__name__)

if TYPE_CHECKING:

    def __getattr__(distribution: str) -> Callable[..., Array]: ...
