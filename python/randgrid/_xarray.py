"""A lazy array behind xarray's interface for back ends, which needs no dask."""

from typing import Any

import numpy as np

from ._extras import needed

xarray = needed("xarray", "xarray")
indexing = needed("xarray.core.indexing", "xarray")


class Backend(xarray.backends.BackendArray):  # type: ignore[misc,name-defined]
    def __init__(self, array: Any) -> None:
        self.array, self.shape, self.dtype = array, array.shape, array.dtype

    def __getitem__(self, key: Any) -> Any:
        outer = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, outer, self._outer)

    def _outer(self, key: tuple[Any, ...]) -> Any:
        """An integer beside an array of indices must not move that array's axis, as in NumPy."""
        lone = [axis for axis, item in enumerate(key) if isinstance(item, int | np.integer)]
        kept = [slice(item, item + 1 or None) if k in lone else item for k, item in enumerate(key)]
        return self.array[tuple(kept)].squeeze(tuple(lone))


def _for_netcdf(value: Any) -> Any:
    """netCDF's attributes have at most one axis, and no type for True and False."""
    if isinstance(value, bool):
        return int(value)
    return np.ravel(value) if np.ndim(value) else value


def data_array(array: Any, chunks: Any) -> Any:
    lazy = indexing.LazilyIndexedArray(Backend(array)) if chunks is None else array.to_dask(chunks)
    recipe = {name: value for name, value in array.recipe.items() if name != "shape"}
    attributes = {name: _for_netcdf(value) for name, value in recipe.items()}
    return xarray.DataArray(
        xarray.Variable(array.dims, lazy, attributes), name=recipe.get("stream")
    )
