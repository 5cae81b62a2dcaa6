"""A lazy array behind xarray's interface for back ends, which needs no dask."""

import re
from typing import Any

import numpy as np

from ._extras import needed

xarray = needed("xarray", "xarray")
indexing = needed("xarray.core.indexing", "xarray")


class Backend(xarray.backends.BackendArray):  # type: ignore[misc,name-defined]
    def __init__(self, array: Any) -> None:
        self.array, self.shape, self.dtype = array, array.shape, array.dtype

    def __getitem__(self, key: Any) -> Any:
        # For scattered points xarray makes every index an array, and then NumPy's rules apply.
        if isinstance(key, indexing.VectorizedIndexer) and all(
            isinstance(item, np.ndarray) for item in key.tuple
        ):
            return self.array[key.tuple]
        outer = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, outer, self._outer)

    def _outer(self, key: tuple[Any, ...]) -> Any:
        """Each index acts on its own axis, where NumPy would pair arrays and move their axes."""
        lone = [axis for axis, item in enumerate(key) if isinstance(item, int | np.integer)]
        listed = [axis for axis, item in enumerate(key) if isinstance(item, np.ndarray)]
        kept = [slice(item, item + 1 or None) if k in lone else item for k, item in enumerate(key)]
        for axis, indices in zip(listed, np.ix_(*(key[axis] for axis in listed)), strict=True):
            kept[axis] = indices
        values = self.array[tuple(kept)]
        if listed and listed[-1] - listed[0] >= len(listed):  # NumPy has put those axes first.
            values = np.moveaxis(values, range(len(listed)), listed)
        return values.squeeze(tuple(lone))


def _variable_name(stream: str | None, dims: tuple[str, ...]) -> str | None:
    """A stream's name, with an underscore wherever netCDF could not hold it as a variable's."""
    name = stream and re.sub(r"/|^[^\w\x80-\U0010ffff]| $", "_", stream)
    while name in dims:
        name = f"{name}_"
    return name


def _for_netcdf(value: Any) -> Any:
    """Converts a field for netCDF, whose attributes have at most one axis and no Boolean type."""
    if isinstance(value, bool):
        return int(value)
    return np.ravel(value) if np.ndim(value) else value


def data_array(array: Any, chunks: Any) -> Any:
    lazy = indexing.LazilyIndexedArray(Backend(array)) if chunks is None else array.to_dask(chunks)
    recipe = {name: value for name, value in array.recipe.items() if name != "shape"}
    attributes = {name: _for_netcdf(value) for name, value in recipe.items()}
    return xarray.DataArray(
        xarray.Variable(array.dims, lazy, attributes),
        name=_variable_name(recipe.get("stream"), array.dims),
    )
