"""A dataset and its recipe, to and from an HDF5 file, through h5py."""

import ctypes
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._cpu import Cursor
from ._extras import needed
from ._recipe import Recipe, keywords_of
from ._selection import Selection, steps_of

_NETCDF_LABEL = "This is a netCDF dimension but not a netCDF variable.{:10d}"


def digest_of_tiles(
    recipe: Recipe, dtype: np.dtype[Any], use: Callable[[int, NDArray[Any]], None] | None = None
) -> str:
    """`use` is given each tile's first value's number, and its values."""
    xxhash = needed("xxhash", "hdf5")
    shape = tuple(recipe.axes().values())
    whole = Selection(..., shape, steps_of(shape))
    buffer = np.empty(min(whole.size, native.TILE_VALUES), dtype)
    digest = xxhash.xxh3_128()
    with Cursor(recipe) as cursor:
        for first in range(0, whole.size, native.TILE_VALUES):
            tile = buffer[: whole.size - first]
            cursor.fill(whole, first, tile)
            digest.update(xxhash.xxh3_64_intdigest(tile).to_bytes(8, "little"))
            if use:
                use(first, tile)
    return str(digest.hexdigest())


def _write_run(recipe: Recipe, dataset: Any, first: int, values: NDArray[Any]) -> None:
    starts, counts = (ctypes.c_uint64 * 8)(), (ctypes.c_uint64 * 8)()
    while values.size:
        native.first_box(recipe.handle, first, values.size, starts, counts)
        shape = counts[: dataset.ndim]
        size = math.prod(shape)
        box = tuple(slice(starts[k], starts[k] + shape[k]) for k in range(dataset.ndim))
        dataset[box] = values[:size].reshape(shape)
        first, values = first + size, values[size:]


def _free_name(group: Any, name: str, will_do: Callable[[Any], bool] = lambda _: False) -> str:
    while group.get(name, getlink=True) is not None and not will_do(group.get(name)):
        name += "_"
    return name


def _attach_scale(dataset: Any, axis: int, wanted: str) -> None:
    group, length = dataset.parent, dataset.shape[axis]
    label = _NETCDF_LABEL.format(length)

    def can_share(found: Any) -> bool:
        return bool(getattr(found, "is_scale", False)) and (
            found.shape == (length,) or found.attrs.get("NAME") == label.encode()
        )

    name = _free_name(group, wanted, can_share)
    if name not in group:
        group.create_dataset(name, (length,), ">f4", track_times=False).make_scale(label)
    dataset.dims[axis].attach_scale(group[name])


def _put_attributes(recipe: Recipe, dataset: Any) -> None:
    h5py = needed("h5py", "hdf5")
    for name, value in recipe.attributes().items():
        if np.size(value) > native.MOST_IN_ATTRIBUTE:
            beside = _free_name(dataset.parent, f"{dataset.name.rpartition('/')[2]}_{name}")
            _attach_scale(dataset.parent.create_dataset(beside, data=value), 0, f"{beside}_index")
            value = beside.encode()
        if isinstance(value, bytes):
            value = np.array(value, h5py.string_dtype("utf-8", len(value) + 1))
        dataset.attrs[name] = value
    checksum = needed("xxhash", "hdf5").xxh3_64_intdigest(recipe.encoding())
    dataset.attrs.update(recipe_checksum=np.uint64(checksum), digest=np.array(b"", "S33"))
    dataset.attrs["complete"] = np.uint32(0)


def write(recipe: Recipe, dtype: np.dtype[Any], group: Any, name: str) -> Any:
    needed("xxhash", "hdf5")
    if not isinstance(group, needed("h5py", "hdf5").Group):
        raise TypeError(f"the group must be an open h5py File or Group, not {type(group).__name__}")
    if name in group:
        raise ValueError(f"{name!r} already exists in {group.file.filename!r}")
    axes = recipe.axes()
    dataset = group.create_dataset(name, tuple(axes.values()), dtype, track_times=False)
    parent, others = dataset.parent, set(dataset.parent)
    try:
        _put_attributes(recipe, dataset)
        digest = digest_of_tiles(recipe, dtype, lambda *tile: _write_run(recipe, dataset, *tile))
        dataset.attrs.modify("digest", np.array(digest, "S33"))
        group.file.flush()
    except BaseException:
        for made in set(parent) - others:  # a long table, and its scale
            del parent[made]
        del group[name]
        raise
    for axis, label in enumerate(axes):
        _attach_scale(dataset, axis, label)
        dataset.dims[axis].label = label
    dataset.attrs.modify("complete", np.uint32(1))
    group.file.flush()
    return dataset


def _choose(file: Any, wanted: str | None) -> Any:
    names = []

    def take(name: str, found: Any) -> None:
        if hasattr(found, "dtype") and {"storage_index", "draw_index"} & set(found.attrs):
            names.append(name)

    file.visititems(take)
    if wanted is None and (len(names) == 1 or ("values" in names and "checksums" in file)):
        return file[names[0] if len(names) == 1 else "values"]
    if wanted is not None and wanted.lstrip("/") in names:
        return file[wanted.lstrip("/")]
    choice = f"give dataset as one of {names}" if names else "no dataset in it has a recipe"
    raise ValueError(f"{file.file.filename!r}: {choice}")


def _stored_fields(dataset: Any) -> dict[str, Any]:
    """A user's own attribute may have the name of a field that this recipe cannot have."""
    stored = dataset.attrs
    if stored["format_version"] > native.FORMAT_VERSION:
        raise ValueError(f"its format_version is {stored['format_version']}: use a newer randgrid")
    owners = [native.PARAMETERS[stored[each].decode()] for each in ("generator", "distribution")]
    fields = {name: stored[name] for name in ("count", "axis_names") if name in stored}
    for keyword, field in native.FIELDS.items():
        applies = field.is_common or any(keyword in owner for owner in owners)
        name = field.attribute
        if name and name in stored and applies and field.format_version <= stored["format_version"]:
            is_beside = field.columns is not None and isinstance(stored[name], bytes)
            fields[name] = dataset.parent[stored[name].decode()][()] if is_beside else stored[name]
    return fields


def _recipe_of(dataset: Any) -> Recipe:
    fields, stored = _stored_fields(dataset), dataset.attrs
    recipe = Recipe(keywords_of(fields))
    wanted = recipe.attributes()
    del wanted["format_version"]  # which is the newest, whatever the file's is
    if "recipe_checksum" in stored or stored["format_version"] > 1:
        wanted["recipe_checksum"] = needed("xxhash", "hdf5").xxh3_64_intdigest(recipe.encoding())
    for name, value in wanted.items():
        if not np.array_equal(fields[name] if name in fields else stored[name], value):
            raise ValueError(f"its attributes are damaged: the recipe does not agree with {name}")
    if dataset.shape != tuple(recipe.axes().values()):
        raise ValueError("it does not have the shape that the recipe gives")
    recipe.table_file, recipe.table_dataset = dataset.file.filename, dataset.name
    return recipe


def read(source: Any, wanted: str | None) -> Recipe:
    h5py = needed("h5py", "hdf5")
    if isinstance(source, str | os.PathLike):
        with h5py.File(source, "r") as file:
            return read(file, wanted)
    dataset = source if isinstance(source, h5py.Dataset) else _choose(source, wanted)
    try:
        return _recipe_of(dataset)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        where = f"{dataset.name!r} in {dataset.file.filename!r}"
        raise ValueError(f"the recipe of {where} cannot be read: {error}") from error
