"""From keywords to the library's checked recipe, and back."""

import ctypes
import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _keywords, _numbers
from . import _native as native
from ._numbers import Numbers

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
            keywords[name] = _numbers.shaped(name, value)
        elif name in _KEYWORD_OF:
            keywords[name] = value.decode() if isinstance(value, bytes) else value.tolist()
    if "shape" in keywords or "count" in keywords:
        del keywords["nb"], keywords["nt"], keywords["np"]
    if keywords.get("scramble") == "none":
        del keywords["seed"]
    return as_complete(keywords)


class Source(NamedTuple):
    """The file that an array came from, and its dataset if the file is HDF5."""

    file: str | None = None
    dataset: str | None = None


class Recipe:
    """Owns the library's resolved recipe, and the arrays that it points into.

    `resolved` is the randgrid_resolved that fills take, and `address` is its randgrid_recipe.
    """

    def __init__(
        self, keywords: Mapping[str, Any], like: "Recipe | None" = None, variable: str | None = None
    ) -> None:
        """`variable` is the name of a study's new variable, which is its default stream."""
        self.notes: list[str] = []
        self.stored_in = Source()
        self._numbers: dict[str, Numbers] = dict(like._numbers) if like else {}
        self._sources: dict[str, Source] = dict(like._sources) if like else {}
        self.resolved = ctypes.c_void_p()
        given = {name: value for name, value in keywords.items() if value is not None}
        inherited = like.text_of("distribution") if like else "uniform"
        _keywords.check(given, str(given.get("distribution", inherited)).replace("_", "-"))
        take_note = native.TakeNote(lambda _, text: self.notes.append(os.fsdecode(text)))
        options = ctypes.c_void_p()
        native.options_open(like.address if like else None, ctypes.byref(options))
        try:
            if variable is not None:
                native.set_variable(options, _text_of("a variable's name", variable))
            # The table comes last, since the distribution says which field it is.
            for name in sorted(given, key="table".__eq__):
                self._set(options, name, given[name], take_note)
            native.resolve(options, take_note, None, ctypes.byref(self.resolved))
        finally:
            native.options_close(options)
        weakref.finalize(self, native.resolved_close, self.resolved).atexit = False
        self.address: int = native.resolved_recipe(self.resolved)

    def _set(self, options: ctypes.c_void_p, name: str, value: Any, take_note: Any) -> None:
        is_histogram = ctypes.c_int()
        if name == "table":
            field = ctypes.c_char_p()
            native.table_field(options, ctypes.byref(field), ctypes.byref(is_histogram))
            name = (field.value or b"").decode()
        if name == "shape" and isinstance(value, Iterable) and not isinstance(value, str):
            axes = value.items() if isinstance(value, Mapping) else ((None, each) for each in value)
            for axis, (label, length) in enumerate(axes):
                text = None if label is None else _text_of(name, label)
                native.set_axis(options, axis, text, _text_of(name, length))
        elif name in native.FIELDS and native.FIELDS[name].columns is not None:
            numbers = self._take_numbers(name, value, bool(is_histogram), take_note)
            self._numbers[name] = numbers
            native.set_numbers(options, name.encode(), numbers.ctypes.data, numbers.size)
        elif isinstance(value, float | np.floating):
            native.set_real(options, name.encode(), float(value))
        else:
            native.set_text(options, name.encode(), _text_of(name, value))

    def _take_numbers(self, name: str, value: Any, is_histogram: bool, take_note: Any) -> Numbers:
        """`value` is an array, the path of a text file, or the recipe that an HDF5 file records."""
        if isinstance(value, Recipe):
            distribution = value.text_of("distribution")
            where = f"{name} {value.stored_in.file!r}"
            if name not in value._numbers:
                raise ValueError(f"{where}: its recipe has no {name}")
            if is_histogram != (distribution == "histogram"):
                raise ValueError(f"{where}: its table is for the distribution {distribution}")
            self._sources[name] = value.stored_in
            return value._numbers[name]
        if isinstance(value, str | os.PathLike):
            self._sources[name] = Source(os.fspath(value))
            return _numbers.read("histogram" if is_histogram else name, value, take_note)
        self._sources[name] = Source()
        return _numbers.of_histogram(value) if is_histogram else _numbers.flattened(name, value)

    def set_stored_in(self, source: Source) -> None:
        """Records the dataset that the recipe was read from, which also holds its arrays."""
        self.stored_in = source
        self._sources = dict.fromkeys(self._numbers, source)

    def source(self) -> Source:
        """The file from which a command can read the arrays that it does not spell out."""
        sizes = {name: np.size(value) for name, value in self.attributes().items()}
        sources = {
            source
            for name, source in self._sources.items()
            if sizes.get(name, 0) > (native.MAX_IN_ATTRIBUTE if name == "times" else 1)
        }
        return sources.pop() if len(sources) == 1 else Source()

    def warn(self, depth: int = 1) -> None:
        """Issues the notes as warnings, from the user's line that is `depth` calls further up."""
        for note in self.notes:
            warnings.warn(note.removeprefix("note: "), RecipeNote, stacklevel=2 + depth)

    def axes(self) -> dict[str, int]:
        found = (native.Axis * native.MAX_AXES)()
        native.axes(self.address, found)
        return {axis.name.decode(): axis.length for axis in found if axis.length}

    def text_of(self, field: str) -> str:
        return native.text_from(native.get_text, self.address, field.encode()).decode()

    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.text_of("type"))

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
