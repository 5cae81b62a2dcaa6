"""The compiled library's functions, from <randgrid/bindings.h>, and its lists of fields."""

import ctypes
import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any, NamedTuple

_library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "librandgrid_python.so"))

MAX_AXES = 8
NAME_BYTES = 64

# The exception for each value of randgrid_status. Any other status raises RuntimeError.
_ERRORS = {1: ValueError, 2: ValueError, 3: MemoryError, 7: OSError}


def _raise_on_failure(status: int) -> None:
    if status:
        raise _ERRORS.get(status, RuntimeError)(_last_error().decode(errors="replace"))


def _bind(name: str, *arguments: Any, result: Any = _raise_on_failure) -> Callable[..., Any]:
    function = getattr(_library, f"randgrid_{name}")
    function.argtypes, function.restype = arguments, result
    return function  # type: ignore[no-any-return]


class Selection(ctypes.Structure):
    _fields_ = [
        *((name, c_uint64 * MAX_AXES) for name in ("start", "count", "step")),
        ("corners", c_void_p),
        ("corner_count", c_uint64),
    ]


class Axis(ctypes.Structure):
    _fields_ = [("length", c_uint64), ("name", c_char * NAME_BYTES)]


class Variable(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("recipe", c_void_p),
        ("has_own_stream", c_int),
        ("earlier", c_void_p),
        ("table_path", c_char_p),
        ("table_dataset", c_char_p),
    ]


class _FieldInfo(ctypes.Structure):
    _fields_ = [
        *((name, c_char_p) for name in ("name", "attribute")),
        *((name, c_int) for name in ("format_version", "is_common", "columns")),
        ("help", c_char * 256),
    ]


class _EntryInfo(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("default_text", c_char * 32), ("help", c_char * 256)]


TakeNote = CFUNCTYPE(None, c_void_p, c_char_p)
TakeAttribute = CFUNCTYPE(None, c_void_p, c_char_p, c_int, c_size_t, c_void_p)
TakeBytes = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)

_last_error = _bind("last_error", result=c_char_p)
_field_at = _bind("field_at", c_uint32, c_void_p, result=c_int)
_choice_at = _bind("choice_at", c_char_p, c_uint32, c_void_p, result=c_int)
_parameter_at = _bind("parameter_at", c_char_p, c_uint32, c_uint32, c_void_p, result=c_int)
free = _bind("free", c_void_p, result=None)
options_open = _bind("options_open", c_void_p, c_void_p)
options_close = _bind("options_close", c_void_p, result=None)
set_text = _bind("options_set_text", c_void_p, c_char_p, c_char_p)
set_real = _bind("options_set_real", c_void_p, c_char_p, c_double)
set_axis = _bind("options_set_axis", c_void_p, c_int, c_char_p, c_char_p)
set_numbers = _bind("options_set_numbers", c_void_p, c_char_p, c_void_p, c_uint64)
set_variable = _bind("options_set_variable", c_void_p, c_char_p)
table_field = _bind("options_table_field", c_void_p, c_void_p, c_void_p)
table_of_bins = _bind("table_of_bins", c_void_p, c_uint64, c_void_p, c_void_p)
read_numbers = _bind("read_numbers", c_char_p, c_char_p, TakeNote, c_void_p, c_void_p, c_void_p)
resolve = _bind("options_resolve", c_void_p, TakeNote, c_void_p, c_void_p)
resolved_recipe = _bind("resolved_recipe", c_void_p, result=c_void_p)
resolved_close = _bind("resolved_close", c_void_p, result=None)
get_text = _bind("recipe_get_text", c_void_p, c_char_p, c_void_p)
axes = _bind("recipe_axes", c_void_p, c_void_p)
attributes = _bind("recipe_attributes", c_void_p, TakeAttribute, c_void_p)
encode = _bind("recipe_encode", c_void_p, TakeBytes, c_void_p)
command = _bind("recipe_command", c_void_p, c_char_p, c_char_p, c_char_p, c_void_p)
study_check_last = _bind("study_check_last", c_void_p, c_uint64)
study_command = _bind("study_command", c_void_p, c_uint64, c_char_p, c_void_p)
overlap = _bind("overlap", c_void_p, c_void_p, c_void_p)
cursor_open = _bind("resolved_cursor_open", c_void_p, c_void_p)
cursor_close = _bind("cursor_close", c_void_p, result=None)
fill = _bind("cursor_fill_selection", c_void_p, c_void_p, c_uint64, c_uint64, c_void_p)
fill_device = _bind("resolved_fill_device", c_void_p, c_void_p, c_void_p, c_int, c_void_p)
fill_paths_device = _bind(
    "resolved_fill_paths_device", c_void_p, c_void_p, *[c_uint64] * 3, c_void_p, c_int, c_void_p
)
quantiles_on_device = _bind(
    "quantiles_on_device", c_int, c_uint64, *[c_void_p] * 4, c_int, c_void_p
)
QUANTILES = {
    name: _bind(f"quantile_{name}_array", c_uint64, *[c_void_p] * (2 + parameters), c_int)
    for name, parameters in dict(normal=0, poisson=1, binomial=2, gamma=1, beta=2).items()
}

# These two are the package's own, in python/system.c.
memory_limit = _bind("py_memory_limit", result=c_double)
reserve = _bind("py_reserve", c_int, c_char_p, c_uint64)

VERSION: str = _bind("version", result=c_char_p)().decode()
_format: list[int] = _bind("file_format", result=POINTER(c_uint64))()[:4]
FORMAT_VERSION, TILE_VALUES, MAX_IN_ATTRIBUTE, MAX_ATTACHMENTS = _format


def text_from(function: Callable[..., Any], *arguments: Any) -> bytes:
    """Calls a function whose last argument receives text, and frees the library's copy."""
    text = c_char_p()
    function(*arguments, ctypes.byref(text))
    found = text.value or b""
    free(text)
    return found


class Field(NamedTuple):
    attribute: str | None  # The field's name in a file, unless other attributes imply it.
    format_version: int
    is_common: bool  # The field applies to every generator and distribution.
    columns: int | None  # For an array, its number of columns, or 0 if it is square.
    help: str


class Entry(NamedTuple):
    default: str
    help: str


def _listed(function: Callable[..., Any], info_type: Any, *arguments: Any) -> Iterator[Any]:
    """Gives what one of the library's listing functions describes at index 0, 1 and so on."""
    for index in itertools.count():
        info = info_type()
        if not function(*arguments, index, ctypes.byref(info)):
            return
        yield info


def _entries(function: Callable[..., Any], *arguments: Any) -> dict[str, Entry]:
    return {
        info.name.decode(): Entry(info.default_text.decode(), info.help.decode())
        for info in _listed(function, _EntryInfo, *arguments)
    }


FIELDS = {
    info.name.decode(): Field(
        info.attribute and info.attribute.decode(),
        info.format_version,
        bool(info.is_common),
        None if info.columns < 0 else info.columns,
        info.help.decode(),
    )
    for info in _listed(_field_at, _FieldInfo)
}

# The choices of each field, and the parameters of each generator and distribution.
CHOICES = {name: _entries(_choice_at, name.encode()) for name in FIELDS}
PARAMETERS: dict[str, dict[str, Entry]] = defaultdict(dict)
PARAMETERS.update(
    (choice, _entries(_parameter_at, field.encode(), number))
    for field in ("generator", "distribution")
    for number, choice in enumerate(CHOICES[field])
)
