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

_STORED_TYPES = ["<u4", "<u8", "<i8", "<f8", "S", "S64", "<f8"]  # by rg_stored_type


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


def _read_numbers(name: str, path: str | os.PathLike[str], notes: list[str]) -> Numbers:
    found = []

    def take(values: int, count: int, header_lines: int) -> None:
        found.append(np.frombuffer(ctypes.string_at(values, 8 * count)))
        if header_lines:
            notes.append(f"{os.fspath(path)!r}: {header_lines} line(s) were taken as a header")

    os.stat(path)
    native.read_numbers(name.encode(), os.fsencode(path), native.TakeNumbers(take))
    return found[0]


def _copy_numbers(name: str, value: Any) -> Numbers:
    """The library takes them flat, so only here can a table that is transposed be told."""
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
    """A stored array, as its keyword takes it."""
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
    """Those that make a recipe again, from the attributes that record it."""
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
    """Owns the library's recipe and plan, and the arrays that those point into."""

    def __init__(self, keywords: Mapping[str, Any], like: "Recipe | None" = None) -> None:
        self.notes: list[str] = []
        self._numbers: dict[str, Numbers] = dict(like._numbers) if like else {}
        self.table_file: str | None = like.table_file if like else None
        self.table_dataset: str | None = like.table_dataset if like else None
        self.handle = ctypes.c_void_p()
        earlier: ctypes.c_void_p | None = like.handle if like else None
        request = (ctypes.c_uint64 * (native.REQUEST_BYTES // 8))()
        # The table comes last, since the distribution says which field it is.
        for name in sorted(keywords, key="table".__eq__):
            if keywords[name] is not None:
                self._set(request, name, keywords[name], earlier)
        advise = native.TakeAdvice(lambda _, text: self.notes.append(native.in_pythons_names(text)))
        native.open_array(request, earlier, advise, ctypes.byref(self.handle))
        weakref.finalize(self, native.close_array, self.handle).atexit = False

    def _set(self, request: Any, name: str, value: Any, like: ctypes.c_void_p | None) -> None:
        if name not in native.FIELDS and name != "substream":
            hint = ": give type" if name == "dtype" else ": give shape" if name == "size" else ""
            raise TypeError(f"a recipe has no keyword {name!r}{hint}")
        if name == "table":
            names: list[bytes] = []
            native.table_field(request, like, native.TakeText(names.append))
            name = names[0].decode()
        if name == "shape" and isinstance(value, Iterable) and not isinstance(value, str):
            axes = value.items() if isinstance(value, Mapping) else ((None, each) for each in value)
            for axis, (label, length) in enumerate(axes):
                text = None if label is None else _text_of(name, label)
                native.set_axis(request, axis, text, _text_of(name, length))
        elif name in native.FIELDS and native.FIELDS[name].columns is not None:
            is_file = isinstance(value, str | os.PathLike)
            self.table_file, self.table_dataset = os.fspath(value) if is_file else None, None
            numbers = self._numbers[name] = (
                _read_numbers(name, value, self.notes) if is_file else _copy_numbers(name, value)
            )
            native.set_numbers(request, name.encode(), numbers.ctypes.data, numbers.size)
        else:
            native.set_text(request, name.encode(), _text_of(name, value))

    def warn(self) -> None:
        """As from the caller of the function that calls this."""
        for note in self.notes:
            warnings.warn(note.removeprefix("note: "), RecipeNote, stacklevel=3)

    def axes(self) -> dict[str, int]:
        found: dict[str, int] = {}
        take = native.TakeAxis(lambda name, length: found.update({name.decode(): length}))
        native.axes(self.handle, take)
        return found

    def attributes(self) -> dict[str, Any]:
        """As h5py would read them from a file."""
        found: dict[str, Any] = {}

        def take(_: None, name: bytes, kind: int, count: int, data: int) -> bool:
            if _STORED_TYPES[kind] == "S":
                found[name.decode()] = ctypes.string_at(data)
                return True
            dtype = np.dtype(_STORED_TYPES[kind])
            values = np.frombuffer(ctypes.string_at(data, max(count, 1) * dtype.itemsize), dtype)
            found[name.decode()] = values if count else values[0]
            return True

        native.attributes(self.handle, native.TakeAttribute(take))
        return found

    def encoding(self) -> bytes:
        parts: list[bytes] = []
        take = native.TakeBytes(lambda _, data, size: parts.append(ctypes.string_at(data, size)))
        native.encode(self.handle, take)
        return b"".join(parts)
