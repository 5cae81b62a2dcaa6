"""A dataset and its recipe, to and from an HDF5 file, through h5py."""

import contextlib
import math
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._cpu import Cursor
from ._extras import needed
from ._recipe import Recipe, Source, keywords_of
from ._selection import Selection, steps_of

_NETCDF_LABEL = "This is a netCDF dimension but not a netCDF variable.{:10d}"
STUDY_GROUP = "randgrid"  # where a study keeps its records
STUDY_VARIABLES, STUDY_DIGEST = "randgrid_variables", "randgrid_digest"  # its attributes
_METADATA_BYTES = 2**16  # more than a dataset's attributes and scales take


class Mismatch(ValueError):
    """A stored dataset is not what its recipe gives: it is damaged, or it is not complete."""


def digest_of_tiles(
    recipe: Recipe, dtype: np.dtype[Any], use: Callable[[int, NDArray[Any]], None] | None = None
) -> str:
    """Makes every tile, and returns the digest. Each is passed to `use(first_value, values)`."""
    xxhash = needed("xxhash", "hdf5")
    shape = tuple(recipe.axes().values())
    whole = Selection(..., shape)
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


def boxes_of_run(
    recipe: Recipe, first: int, values: NDArray[Any]
) -> Iterator[tuple[tuple[int | slice, ...], NDArray[Any]]]:
    """Cuts consecutive values into boxes of the dataset, and gives each box's index and values."""
    shape = tuple(recipe.axes().values())
    steps = steps_of(shape)
    while values.size:
        index = [first // step % length for step, length in zip(steps, shape, strict=True)]
        # The box runs along the first axis of which at least one whole slab starts here.
        axis = next(k for k, step in enumerate(steps) if first % step == 0 and step <= values.size)
        count = min(values.size // steps[axis], shape[axis] - index[axis])
        size = count * steps[axis]
        box: tuple[int | slice, ...] = (*index[:axis], slice(index[axis], index[axis] + count))
        yield box, values[:size].reshape(count, *shape[axis + 1 :])
        first, values = first + size, values[size:]


def _reserve_space(file: Any, wanted: int) -> None:
    """Reserves room for the file to grow by `wanted` bytes, or raises OSError.

    HDF5 cannot recover from a full disk, and would leave the user's other datasets unreadable.
    """
    if file.driver == "sec2":
        descriptor = os.dup(file.id.get_vfd_handle())
    elif os.path.isfile(file.filename):
        descriptor = os.open(file.filename, os.O_RDWR)
    else:  # The file is in memory, or behind a Python object.
        return
    try:
        unwritten = max(0, file.id.get_filesize() - os.fstat(descriptor).st_size)
        native.reserve(descriptor, os.fsencode(file.filename), unwritten + wanted)
    finally:
        os.close(descriptor)


def _free_name(group: Any, name: str, will_do: Callable[[Any], bool] = lambda _: False) -> str:
    while group.get(name, getlink=True) is not None and not will_do(group.get(name)):
        name += "_"
    return name


def _scale_for(dataset: Any, axis: int, wanted: str) -> Any:
    group, length = dataset.parent, dataset.shape[axis]
    label = _NETCDF_LABEL.format(length)

    def can_share(found: Any) -> bool:
        return bool(getattr(found, "is_scale", False)) and (
            found.shape == (length,) or found.attrs.get("NAME") == label.encode()
        )

    name = _free_name(group, wanted, can_share)
    if name not in group:
        group.create_dataset(name, (length,), ">f4", track_times=False).make_scale(label)
    return group[name]


def _attach_scales(dataset: Any, names: list[str]) -> list[Any]:
    """Attaches a dimension scale to each axis, and returns the scales.

    A scale's own list of its datasets is not lengthened once it is full.
    """
    h5py = needed("h5py", "hdf5")
    scales = [_scale_for(dataset, axis, name) for axis, name in enumerate(names)]
    references = np.empty(len(scales), object)
    for axis, scale in enumerate(scales):
        if len(scale.attrs.get("REFERENCE_LIST", ())) < native.MAX_ATTACHMENTS:
            dataset.dims[axis].attach_scale(scale)
        references[axis] = np.array([scale.ref], h5py.ref_dtype)
    dataset.attrs.create("DIMENSION_LIST", references, dtype=h5py.vlen_dtype(h5py.ref_dtype))
    return scales


def _put_attributes(recipe: Recipe, dataset: Any, made: list[Any], is_variable: bool) -> None:
    """Records the recipe. Any further dataset that a long table needs is added to `made`."""
    h5py = needed("h5py", "hdf5")
    for name, value in recipe.attributes().items():
        if np.size(value) > native.MAX_IN_ATTRIBUTE:
            own = dataset.name.rpartition("/")[2]
            wanted = f"{STUDY_GROUP}/{own}/{name}" if is_variable else f"{own}_{name}"
            beside = _free_name(dataset.parent, wanted)
            made.append(dataset.parent.create_dataset(beside, data=value))
            scale = _free_name(made[-1].parent, f"{beside.rpartition('/')[2]}_index")
            made += _attach_scales(made[-1], [scale])
            value = beside.encode()
        if isinstance(value, bytes):
            value = np.array(value, h5py.string_dtype("utf-8", len(value) + 1))
        dataset.attrs[name] = value
    checksum = needed("xxhash", "hdf5").xxh3_64_intdigest(recipe.encoding())
    dataset.attrs.update(recipe_checksum=np.uint64(checksum), digest=np.array(b"", "S33"))
    dataset.attrs["complete"] = np.uint32(0)


def prepare_to_write(group: Any, recipes: dict[str, Recipe]) -> None:
    """Checks that datasets of these names can be added to the group, and reserves their space."""
    needed("xxhash", "hdf5")
    if not isinstance(group, needed("h5py", "hdf5").Group):
        raise TypeError(f"the group must be an open h5py File or Group, not {type(group).__name__}")
    for name in recipes:
        if name in group:
            raise ValueError(f"{name!r} already exists in {group.file.filename!r}")
    if group.file.mode == "r":
        raise ValueError(f"{group.file.filename!r} is open only for reading")
    sizes = (
        math.prod(each.axes().values()) * each.dtype().itemsize + len(each.encoding())
        for each in recipes.values()
    )
    _reserve_space(group.file, sum(sizes) + len(recipes) * _METADATA_BYTES)


def write(recipe: Recipe, group: Any, name: str, is_variable: bool = False) -> Any:
    """Writes a new dataset, after prepare_to_write()."""
    axes, dtype = recipe.axes(), recipe.dtype()
    dataset = group.create_dataset(name, tuple(axes.values()), dtype, track_times=False)
    made = [dataset]

    def write_tile(first: int, values: NDArray[Any]) -> None:
        for box, part in boxes_of_run(recipe, first, values):
            dataset[box] = part

    try:
        _put_attributes(recipe, dataset, made, is_variable)
        dataset.attrs.modify("digest", np.array(digest_of_tiles(recipe, dtype, write_tile), "S33"))
        group.file.flush()
    except BaseException:
        for each in made:
            del group.file[each.name]
        raise
    _attach_scales(dataset, list(axes))
    for axis, label in enumerate(axes):
        dataset.dims[axis].label = label
    dataset.attrs.modify("complete", np.uint32(1))
    group.file.flush()
    return dataset


@contextlib.contextmanager
def opened(source: Any) -> Iterator[Any]:
    """Gives an h5py object as it is, and opens a path for reading."""
    if isinstance(source, str | os.PathLike):
        with needed("h5py", "hdf5").File(source, "r") as file:
            yield file
    else:
        yield source


def find_datasets(location: Any, wanted: str | None) -> list[Any]:
    """The datasets at an h5py location that have a recipe, or the one of them that is wanted."""
    if isinstance(location, needed("h5py", "hdf5").Dataset):
        return [location]
    names = []

    def take(name: str, found: Any) -> None:
        if hasattr(found, "dtype") and {"storage_index", "draw_index"} & set(found.attrs):
            names.append(name)

    location.visititems(take)
    chosen = [name for name in names if wanted is None or name == wanted.lstrip("/")]
    if not chosen:
        choice = f"give dataset as one of {names}" if names else "no dataset in it has a recipe"
        raise ValueError(f"{location.file.filename!r}: {choice}")
    return [location[name] for name in chosen]


def _choose(location: Any, wanted: str | None) -> Any:
    """Picks one dataset. In a generated file, /values is preferred to any that a user has added."""
    found = find_datasets(location, wanted)
    names = [each.name.removeprefix(location.name).lstrip("/") for each in found]
    if len(found) == 1:
        return found[0]
    if "values" in names and "checksums" in location:
        return location["values"]
    advice = ", or use randgrid.open_study" if STUDY_VARIABLES in location.attrs else ""
    raise ValueError(f"{location.file.filename!r}: give dataset as one of {names}{advice}")


def _stored_fields(dataset: Any) -> dict[str, Any]:
    """Reads the attributes that belong to the recipe.

    An attribute that is named after a field which this recipe cannot have is the user's own.
    """
    stored = dataset.attrs
    owners = [native.PARAMETERS[stored[each].decode()] for each in ("generator", "distribution")]
    fields = {name: stored[name] for name in ["axis_names"] if name in stored}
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
    del wanted["format_version"]  # An older file has an older version.
    if "recipe_checksum" in stored or stored["format_version"] > 1:
        wanted["recipe_checksum"] = needed("xxhash", "hdf5").xxh3_64_intdigest(recipe.encoding())
    for name, value in wanted.items():
        if not np.array_equal(fields[name] if name in fields else stored[name], value):
            raise ValueError(f"its attributes are damaged: the recipe does not agree with {name}")
    if dataset.shape != tuple(recipe.axes().values()):
        raise ValueError("it does not have the shape that the recipe gives")
    if dataset.dtype != np.dtype(wanted["type"].decode()):
        raise ValueError("it does not have the type that the recipe gives")
    recipe.set_stored_in(Source(dataset.file.filename, dataset.name))
    return recipe


def with_stored_tables(keywords: dict[str, Any]) -> dict[str, Any]:
    """Replaces each array that is given as an HDF5 file by the recipe that the file records."""

    def is_hdf5(name: str, value: Any) -> bool:
        is_array = name in native.FIELDS and native.FIELDS[name].columns is not None
        if not (is_array and isinstance(value, str | os.PathLike) and os.path.isfile(value)):
            return False
        with open(value, "rb") as file:
            return file.read(4) == b"\x89HDF"

    return {
        name: read(value, None) if is_hdf5(name, value) else value
        for name, value in keywords.items()
    }


def whole_or_partial(source: Any) -> Any:
    """A path that is absent stands for any partial file of it."""
    if isinstance(source, str | os.PathLike) and not os.path.exists(source):
        partial = f"{os.fspath(source)}.partial"
        return partial if os.path.exists(partial) else source
    return source


def variables_of(group: Any) -> list[str]:
    """The names of a study's variables. There are none if the group is not a study."""
    names = [name.decode() for name in group.attrs.get(STUDY_VARIABLES, ())]
    for name in names:
        if name not in group:
            raise Mismatch(f"the study in {group.file.filename!r} has lost its variable {name!r}")
    return names


def digest_of_study(digests: dict[str, str]) -> str:
    """A study's digest, from those of its variables."""
    records = sorted(f"{name}\0{digest}".encode() for name, digest in digests.items())
    return str(needed("xxhash", "hdf5").xxh3_128_hexdigest(b"".join(records)))


def read(source: Any, wanted: str | None) -> Recipe:
    """Reads a dataset's recipe, from a whole or a partial file."""
    with opened(whole_or_partial(source)) as location:
        dataset = _choose(location, wanted)
        where = f"the recipe of {dataset.name!r} in {dataset.file.filename!r} cannot be read"
        version = dataset.attrs.get("format_version")
        if isinstance(version, np.integer) and version > native.FORMAT_VERSION:
            raise ValueError(f"{where}: its format_version is {version}: use a newer randgrid")
        try:
            return _recipe_of(dataset)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Mismatch(f"{where}: {error}") from error
