"""Checks that a file holds the values that its recipes give."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _hdf5
from . import _native as native
from ._extras import needed
from ._hdf5 import Mismatch


def _verify_dataset(dataset: Any) -> None:
    recipe = _hdf5.read(dataset, None)
    where = f"{dataset.name!r} in {dataset.file.filename!r}"
    if dataset.attrs.get("complete") != 1:
        raise Mismatch(f"{where} is not complete")
    checksums = []

    def compare(first: int, values: NDArray[Any]) -> None:
        checksums.append(needed("xxhash", "hdf5").xxh3_64_intdigest(values))
        for box, wanted in _hdf5.boxes_of_run(recipe, first, values):
            if dataset[box].tobytes() != wanted.tobytes():
                tile = first // native.TILE_VALUES
                raise Mismatch(f"{where} is damaged: tile {tile} is not what the recipe gives")

    digest = _hdf5.digest_of_tiles(recipe, dataset.dtype, compare)
    if dataset.attrs.get("digest") != digest.encode():
        raise Mismatch(f"{where} has the right values, but its digest is damaged")
    # Only a file that `randgrid generate` wrote has these records.
    records = {"checksums": np.array(checksums, np.uint64), "done": np.ones(len(checksums))}
    group = "" if dataset.name == "/values" else f"/{_hdf5.STUDY_GROUP}{dataset.name}"
    for name, right in records.items():
        path = f"{group}/{name}"
        if path in dataset.file and not np.array_equal(dataset.file[path], right):
            raise Mismatch(f"{where} has the right values, but the file's {path} is damaged")


def _verify_study(group: Any) -> None:
    """Checks a study's own digest, once its variables have been found sound."""
    digests = {name: group[name].attrs["digest"].decode() for name in _hdf5.variables_of(group)}
    if digests and group.attrs.get(_hdf5.STUDY_DIGEST) != _hdf5.digest_of_study(digests).encode():
        raise Mismatch(f"the digest of the study in {group.file.filename!r} is damaged")


def verify(source: Any, dataset: str | None = None) -> None:
    """Makes every value again and compares it with the stored one, a tile at a time.

    `source` is a path, or an h5py File, Group or Dataset. Every dataset in it that has a recipe is
    checked, unless `dataset` picks one. Raises `Mismatch` at the first that is damaged or
    incomplete.
    """
    with _hdf5.opened(source) as location:
        for each in _hdf5.find_datasets(location, dataset):
            _verify_dataset(each)
        if dataset is None:
            _verify_study(location)
