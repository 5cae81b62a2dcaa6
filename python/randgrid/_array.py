"""The lazy array."""

import ctypes
import hashlib
import math
import operator
import os
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from . import _cpu, _hdf5, _targets
from . import _native as native
from ._extras import needed
from ._recipe import Recipe, as_complete, keywords_of
from ._selection import Selection

Out = TypeVar("Out")
PathName = str | os.PathLike[str]


def _checked_threads(threads: int) -> int:
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return threads


def _unpickle(keywords: dict[str, Any], threads: int) -> "Array":
    return Array(Recipe(as_complete(keywords)), threads)


class Array(NDArrayOperatorsMixin):
    """A dataset that takes no space. Indexing it makes just those values, as a NumPy array.

    Comparisons, arithmetic and NumPy's functions make all the values, and give NumPy arrays too.
    Get one from a distribution's function, such as `randgrid.normal`, or from `randgrid.open`.
    """

    def __init__(self, recipe: Recipe, threads: int = 1) -> None:
        axes = recipe.axes()
        self._recipe = recipe
        self._threads = _checked_threads(threads)
        self._dims, self._shape = tuple(axes), tuple(axes.values())
        self._dtype: np.dtype[Any] = recipe.dtype()

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dims(self) -> tuple[str, ...]:
        """The axes' names."""
        return self._dims

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """The number of bytes that all of its values would take."""
        return self.size * self.dtype.itemsize

    @property
    def recipe(self) -> dict[str, Any]:
        """Everything that decides the values: `randgrid.array(**z.recipe)` is `z` again."""
        return keywords_of(self._recipe.attributes())

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        recipe = self.recipe
        shown = ["generator", "seed", "stream", "replicate", "epoch"]
        shown += native.PARAMETERS[recipe["distribution"]]
        texts = {
            name: f"<array of {recipe[name].shape}>"
            if np.ndim(recipe[name])
            else repr(recipe[name])
            for name in shown
            if name in recipe
        }
        axes = ", ".join(map("{}: {}".format, self.dims, self.shape))
        keywords = ", ".join(map("=".join, texts.items()))
        return f"<randgrid.Array ({axes}) {self.dtype} {recipe['distribution']}: {keywords}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.recipe, self._threads)

    def __dask_tokenize__(self) -> str:
        return hashlib.sha256(self._recipe.encoding()).hexdigest()[:32]

    def __getitem__(self, key: Any) -> Any:
        selection = Selection(key, self._shape)
        made = _cpu.allocate(selection, self._dtype)
        _cpu.fill(self._recipe, selection, made, self._threads)
        return made[0] if selection.is_scalar else selection.arranged(made)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a lazy array holds no values that could be shared without a copy")
        return np.asarray(self[...], dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        targets = inputs[:1] if method == "at" else keywords.get("out", ())
        if any(isinstance(target, Array) for target in targets):
            raise ValueError("a lazy array is read-only: change np.asarray(z), which is a copy")

        def values_of(given: Any) -> Any:
            return given[...] if isinstance(given, Array) else given

        options = {name: values_of(value) for name, value in keywords.items()}
        return getattr(ufunc, method)(*map(values_of, inputs), **options)

    def __bool__(self) -> bool:
        if self.size > 1:
            raise ValueError(
                "an array of several values is neither true nor false: use np.any or np.all"
            )
        return bool(self[...])

    def __contains__(self, value: Any) -> bool:
        return value in self[...]

    def fill(self, out: Out, index: Any = ..., *, threads: int | None = None) -> Out:
        """Writes `self[index]` into a NumPy, CuPy or PyTorch array of that shape and type.

        On a GPU the work is queued on the array's device, in its current stream. An array that is
        not contiguous is filled through a copy on the same device. There an index may start with
        an array of paths, on the host or on the device, whose bounds are checked first.
        """
        workers = self._threads if threads is None else _checked_threads(threads)
        _targets.fill(self._recipe, index, self._shape, self._dtype, out, workers)
        return out

    def like(self, *, threads: int | None = None, **changes: Any) -> "Array":
        """This recipe with some keywords changed, such as `z.like(replicate=1)`."""
        recipe = Recipe(_hdf5.with_stored_tables(changes), self._recipe)
        recipe.warn()
        return Array(recipe, self._threads if threads is None else threads)

    def digest(self) -> str:
        """The digest that the dataset's file has. This makes every value, on one thread."""
        return _hdf5.digest_of_tiles(self._recipe, self.dtype)

    def command(self, path: PathName = "x.h5", *, table: PathName | None = None) -> str:
        """The command line that writes this dataset.

        An array of more than 4,096 numbers must be saved for it, in the file `table`.
        """
        source = (table, None) if table else self._recipe.source()
        names = [None if name is None else os.fsencode(name) for name in (path, *source)]
        return os.fsdecode(native.text_from(native.command, self._recipe.address, *names))

    def to_dask(self, chunks: Any = "auto") -> Any:
        """A dask array, each of whose chunks is made where it is needed."""
        dask_array = needed("dask.array", "dask")
        chunks = dask_array.core.normalize_chunks(chunks, self.shape, dtype=self.dtype)
        name = f"randgrid-{needed('dask.base', 'dask').tokenize(self, chunks)}"
        meta = np.empty((0,) * self.ndim, self.dtype)
        return dask_array.from_array(self, chunks, name, meta=meta, inline_array=True)

    def to_xarray(self, chunks: Any = None) -> Any:
        """A lazy DataArray with the axes' names and the recipe. With `chunks` it is dask's."""
        from ._xarray import data_array

        return data_array(self, chunks)

    def to_hdf5(self, group: Any, name: str) -> Any:
        """Writes a new dataset in an h5py File or Group, a tile at a time, and returns it."""
        _hdf5.prepare_to_write(group, {name: self._recipe})
        return _hdf5.write(self._recipe, group, name)


def overlap(a: Array, b: Array) -> int:
    """The number of draws that two arrays have in common. Independent inputs have none.

    It is worked out from the recipes alone. For MRG32k3a from two different states that cannot be
    done, and ValueError is raised. For a file, give `randgrid.open(file)`.
    """
    if not (isinstance(a, Array) and isinstance(b, Array)):
        raise TypeError("overlap compares two lazy arrays: for a file, give randgrid.open(file)")
    draws = ctypes.c_uint64()
    native.overlap(a._recipe.address, b._recipe.address, ctypes.byref(draws))
    return draws.value
