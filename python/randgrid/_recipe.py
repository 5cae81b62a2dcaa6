"""From keywords to the library's checked recipe, and back."""

import ctypes
import math
import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native

Numbers = NDArray[np.float64]

_STORED_TYPES = ["<u4", "<u8", "<i8", "<f8", "S", "S64", "<f8"]  # by randgrid_attribute_type


class RecipeNote(UserWarning):
    """A recipe is valid, but often not what was meant."""


def _text_of(name: str, value: Any) -> bytes:
    if name == "type" and not isinstance(value, str):
        value = np.dtype(value).name
    elif name == "state" and isinstance(value, Iterable) and not isinstance(value, str):
        value = ",".join(map(str, value))
    elif isinstance(value, float | np.floating):
        real = float(value)
        value = int(real) if real.is_integer() and abs(real) < 2**64 else real
    elif isinstance(value, bytes):
        value = value.decode()
    elif (
        name in ("bridge", "no_stream") and isinstance(value, int | np.integer) and value in (0, 1)
    ):
        value = bool(value)
    if "\0" in str(value):
        raise ValueError(f"{name} cannot hold a NUL character")
    return str(value).encode()


def _read_numbers(name: str, path: str | os.PathLike[str], take_note: Any) -> Numbers:
    os.stat(path)  # which raises Python's own error for a missing file
    values, count = ctypes.c_void_p(), ctypes.c_uint64()
    results = ctypes.byref(values), ctypes.byref(count)
    native.read_numbers(name.encode(), os.fsencode(path), take_note, None, *results)
    try:
        return np.frombuffer(ctypes.string_at(values, 8 * count.value))
    finally:
        native.free(values)


def _copy_numbers(name: str, value: Any) -> Numbers:
    """The library takes a flat list, so a transposed table can only be noticed here."""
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


_KEYWORD_OF = {field.attribute: name for name, field in native.FIELDS.items()}


def as_complete(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for a recipe from a file or a pickle, which no default may change."""
    keywords = {_KEYWORD_OF.get(name, name): value for name, value in stored.items()}
    return keywords if "stream" in keywords else {**keywords, "no_stream": True}


def keywords_of(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that make a recipe again, from the attributes that record it."""
    keywords: dict[str, Any] = {}
    for name, value in attributes.items():
        if name == "shape":
            names = [each.decode() for each in attributes["axis_names"]]
            keywords[name] = dict(zip(names, value.tolist(), strict=True))
        elif name in native.FIELDS and native.FIELDS[name].columns is not None:
            keywords[name] = shaped(name, value)
        elif name in _KEYWORD_OF:
            keywords[name] = value.decode() if isinstance(value, bytes) else value.tolist()
    if "shape" in keywords or "count" in keywords:
        del keywords["nb"], keywords["nt"], keywords["np"]
    if keywords.get("scramble") == "none":
        del keywords["seed"]
    return as_complete(keywords)


class Recipe:
    """Owns the library's resolved recipe, and the arrays that it points into.

    `resolved` is the randgrid_resolved that fills take, and `address` is its randgrid_recipe.
    """

    def __init__(self, keywords: Mapping[str, Any], like: "Recipe | None" = None) -> None:
        self.notes: list[str] = []
        self._numbers: dict[str, Numbers] = dict(like._numbers) if like else {}
        self.table_file: str | None = like.table_file if like else None
        self.table_dataset: str | None = like.table_dataset if like else None
        self.resolved = ctypes.c_void_p()
        take_note = native.TakeNote(lambda _, text: self.notes.append(os.fsdecode(text)))
        options = ctypes.c_void_p()
        native.options_open(like.address if like else None, ctypes.byref(options))
        try:
            # The table comes last, since the distribution says which field it is.
            for name in sorted(keywords, key="table".__eq__):
                if keywords[name] is not None:
                    self._set(options, name, keywords[name], take_note)
            native.resolve(options, take_note, None, ctypes.byref(self.resolved))
        finally:
            native.options_close(options)
        weakref.finalize(self, native.resolved_close, self.resolved).atexit = False
        self.address: int = native.resolved_recipe(self.resolved)

    def _set(self, options: ctypes.c_void_p, name: str, value: Any, take_note: Any) -> None:
        if name not in native.FIELDS and name != "substream":
            hint = ": give type" if name == "dtype" else ": give shape" if name == "size" else ""
            raise TypeError(f"a recipe has no keyword {name!r}{hint}")
        if name == "table":
            field = ctypes.c_char_p()
            native.table_field(options, ctypes.byref(field))
            name = (field.value or b"").decode()
        if name == "shape" and isinstance(value, Iterable) and not isinstance(value, str):
            axes = value.items() if isinstance(value, Mapping) else ((None, each) for each in value)
            for axis, (label, length) in enumerate(axes):
                text = None if label is None else _text_of(name, label)
                native.set_axis(options, axis, text, _text_of(name, length))
        elif name in native.FIELDS and native.FIELDS[name].columns is not None:
            numbers = self._numbers[name] = self._take_numbers(name, value, take_note)
            native.set_numbers(options, name.encode(), numbers.ctypes.data, numbers.size)
        elif isinstance(value, float | np.floating):
            native.set_real(options, name.encode(), float(value))
        else:
            native.set_text(options, name.encode(), _text_of(name, value))

    def _take_numbers(self, name: str, value: Any, take_note: Any) -> Numbers:
        """`value` is an array, the path of a text file, or the recipe that an HDF5 file records."""
        if isinstance(value, Recipe):
            self.table_file, self.table_dataset = value.table_file, value.table_dataset
            if name not in value._numbers:
                raise ValueError(f"{name} {value.table_file!r}: its recipe has no {name}")
            return value._numbers[name]
        is_file = isinstance(value, str | os.PathLike)
        self.table_file, self.table_dataset = os.fspath(value) if is_file else None, None
        return _read_numbers(name, value, take_note) if is_file else _copy_numbers(name, value)

    def warn(self) -> None:
        """Issues the notes as warnings, from the line of the user's code that made the recipe."""
        for note in self.notes:
            warnings.warn(note.removeprefix("note: "), RecipeNote, stacklevel=3)

    def axes(self) -> dict[str, int]:
        found = (native.Axis * native.MAX_AXES)()
        native.axes(self.address, found)
        return {axis.name.decode(): axis.length for axis in found if axis.length}

    def dtype(self) -> np.dtype[Any]:
        return np.dtype(native.text_from(native.get_text, self.address, b"type").decode())

    def attributes(self) -> dict[str, Any]:
        """The attributes that record the recipe, as h5py would read them from a file."""
        found: dict[str, Any] = {}

        def take(_: None, name: bytes, kind: int, count: int, data: int) -> None:
            if _STORED_TYPES[kind] == "S":
                found[name.decode()] = ctypes.string_at(data)
                return
            dtype = np.dtype(_STORED_TYPES[kind])
            values = np.frombuffer(ctypes.string_at(data, max(count, 1) * dtype.itemsize), dtype)
            found[name.decode()] = values if count else values[0]

        native.attributes(self.address, native.TakeAttribute(take), None)
        return found

    def encoding(self) -> bytes:
        parts: list[bytes] = []
        take = native.TakeBytes(lambda _, data, size: parts.append(ctypes.string_at(data, size)))
        native.encode(self.address, take, None)
        return b"".join(parts)
