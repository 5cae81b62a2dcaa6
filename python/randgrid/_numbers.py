"""A recipe's arrays: from files and NumPy to the flat lists that the library takes, and back."""

import ctypes
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native

Numbers = NDArray[np.float64]


def _numbers_from(function: Callable[..., Any], *arguments: Any) -> Numbers:
    """Calls a function whose last two arguments receive an array, and frees the library's copy."""
    values, count = ctypes.c_void_p(), ctypes.c_uint64()
    function(*arguments, ctypes.byref(values), ctypes.byref(count))
    try:
        return np.frombuffer(ctypes.string_at(values, 8 * count.value))
    finally:
        native.free(values)


def read(name: str, path: str | os.PathLike[str], take_note: Any) -> Numbers:
    os.stat(path)  # which raises Python's own error for a missing file
    return _numbers_from(native.read_numbers, name.encode(), os.fsencode(path), take_note, None)


def _counts_and_edges(value: Any) -> tuple[Any, Any] | None:
    """Recognises two lists of which one is longer by one, as numpy.histogram returns."""
    if not (isinstance(value, tuple | list) and [np.ndim(each) for each in value] == [1, 1]):
        return None
    counts, edges = sorted(value, key=len)
    # [[0, 5], [1]] is one row and the last edge, and not two edges and a count.
    is_rows = isinstance(value, list) and len(value[1]) == 1
    return (counts, edges) if len(edges) == len(counts) + 1 and not is_rows else None


def of_histogram(value: Any) -> Numbers:
    if pair := _counts_and_edges(value):
        value = np.column_stack([pair[1], np.append(pair[0], 0)])
    elif isinstance(value, tuple | list) and len(value) > 1 and np.shape(value[-1]) == (1,):
        value = [*value[:-1], [value[-1][0], 0]]
    rows = np.array(value, np.float64, order="C")
    if rows.shape[1:] == (3,):
        return _numbers_from(native.table_of_bins, rows.ctypes.data, len(rows))
    if rows.shape[1:] != (2,) or rows.size == 0:
        raise ValueError(
            "a histogram's table must be (counts, edges), or have the shape (rows, 2) or "
            f"(rows, 3), not {rows.shape}"
        )
    return rows.ravel()


def flattened(name: str, value: Any) -> Numbers:
    """The library takes a flat list, so a transposed table can only be noticed here."""
    if name == "table" and (_counts_and_edges(value) or np.shape(value)[1:] == (3,)):
        raise ValueError(
            "table must have the shape (rows, 2), of x and density. For the edges and counts of "
            "bins, use randgrid.histogram"
        )
    numbers = np.array(value, np.float64)
    columns = native.FIELDS[name].columns
    if columns == 1:
        fits, wanted = numbers.ndim == 1, "(count,)"
    elif columns:
        fits, wanted = numbers.shape[1:] == (columns,), f"(rows, {columns})"
    else:
        fits, wanted = numbers.shape in ((), numbers.shape[:1] * 2), "(factors, factors) or ()"
    if not fits or numbers.size == 0:
        raise ValueError(f"{name} must have the shape {wanted}, not {numbers.shape}")
    return numbers.ravel()


def shaped(name: str, numbers: Numbers) -> Any:
    """Gives a stored, flat array the shape that its keyword takes."""
    columns = native.FIELDS[name].columns
    if columns == 0 and numbers.size == 1:
        return numbers.item()
    return numbers if columns == 1 else numbers.reshape(-1, columns or math.isqrt(numbers.size))
