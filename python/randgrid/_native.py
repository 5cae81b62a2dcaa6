"""The compiled library, its errors, and its lists of fields and choices."""

import ctypes
import os
import re
from collections import defaultdict
from collections.abc import Callable
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, NamedTuple

_library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "librandgrid_python.so"))
_library.randgrid_last_error.restype = _library.randgrid_version.restype = c_char_p
VERSION: str = _library.randgrid_version().decode()

_ERRORS = {1: ValueError, 2: ValueError, 3: MemoryError, 7: OSError}


def in_pythons_names(message: bytes) -> str:
    """The library speaks of options. What it quotes is the user's own text, and stays as it is."""
    return re.sub(
        r"(?<!\w)'[^']*'|(?<![\w-])--([a-z][a-z-]*)",
        lambda found: found[1].replace("-", "_") if found[1] else found[0],
        message.decode(errors="replace"),
    )


def _check(status: int) -> None:
    if status:
        raise _ERRORS.get(status, RuntimeError)(in_pythons_names(_library.randgrid_last_error()))


def _bind(name: str, *arguments: Any, can_fail: bool = True) -> Callable[..., None]:
    function = getattr(_library, f"randgrid_py_{name}")
    function.argtypes = arguments
    function.restype = _check if can_fail else None
    return function  # type: ignore[no-any-return]


class Selection(ctypes.Structure):
    _fields_ = [
        ("axes", c_uint64),
        ("counts", c_uint64 * 8),
        ("steps", c_uint64 * 8),
        ("first", c_uint64),
        ("corners", c_void_p),
    ]


TakeText = CFUNCTYPE(None, c_char_p)
TakeNumbers = CFUNCTYPE(None, c_void_p, c_size_t, c_size_t)
TakeAdvice = CFUNCTYPE(None, c_void_p, c_char_p)
TakeAxis = CFUNCTYPE(None, c_char_p, c_uint64)
TakeAttribute = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_int, c_size_t, c_void_p)
TakeBytes = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t)

set_text = _bind("set_text", c_void_p, c_char_p, c_char_p)
set_axis = _bind("set_axis", c_void_p, c_int, c_char_p, c_char_p)
set_numbers = _bind("set_numbers", c_void_p, c_char_p, c_void_p, c_uint64, can_fail=False)
table_field = _bind("table_field", c_void_p, c_void_p, TakeText)
read_numbers = _bind("read_numbers", c_char_p, c_char_p, TakeNumbers)
open_array = _bind("open", c_void_p, c_void_p, TakeAdvice, c_void_p)
close_array = _bind("close", c_void_p, can_fail=False)
axes = _bind("axes", c_void_p, TakeAxis, can_fail=False)
attributes = _bind("attributes", c_void_p, TakeAttribute, can_fail=False)
encode = _bind("encode", c_void_p, TakeBytes, can_fail=False)
command = _bind("command", c_void_p, c_char_p, c_char_p, c_char_p, TakeText)
overlap = _bind("overlap", c_void_p, c_void_p, c_void_p)
memory_limit = _bind("memory_limit", c_void_p, can_fail=False)
reserve = _bind("reserve", c_int, c_char_p, c_uint64)
cursor_open = _bind("cursor_open", c_void_p, c_void_p)
cursor_close = _bind("cursor_close", c_void_p, can_fail=False)
fill = _bind("fill", c_void_p, c_void_p, c_uint64, c_uint64, c_void_p)
fill_device = _bind("fill_device", c_void_p, c_void_p, c_void_p, c_int, c_void_p)
first_box = _bind("first_box", c_void_p, c_uint64, c_uint64, c_void_p, c_void_p, can_fail=False)

_limits = (c_uint64 * 5)()
_library.randgrid_py_limits(_limits)
REQUEST_BYTES, TILE_VALUES, FORMAT_VERSION, MAX_IN_ATTRIBUTE, MAX_ATTACHMENTS = map(int, _limits)


class Field(NamedTuple):
    attribute: str | None  # its name in a file, unless other attributes imply it
    format_version: int
    is_common: bool  # to every generator and distribution
    columns: int | None  # of an array; 0 if it is square
    help: str


class Entry(NamedTuple):
    default: str
    help: str


FIELDS: dict[str, Field] = {}
CHOICES: dict[str, dict[str, Entry]] = defaultdict(dict)  # of each field
PARAMETERS: dict[str, dict[str, Entry]] = defaultdict(dict)  # of each generator and distribution


def _take_field(
    name: bytes, attribute: bytes | None, version: int, is_common: bool, columns: int, help: bytes
) -> None:
    form = None if columns < 0 else columns
    FIELDS[name.decode()] = Field(
        attribute.decode() if attribute else None, version, is_common, form, in_pythons_names(help)
    )


def _take_row(kind: bytes, owner: bytes, name: bytes, default: bytes, help: bytes) -> None:
    table = CHOICES if kind == b"choice" else PARAMETERS
    table[owner.decode()][name.decode()] = Entry(default.decode(), in_pythons_names(help))


_library.randgrid_py_descriptors(
    CFUNCTYPE(None, c_char_p, c_char_p, c_int, c_bool, c_int, c_char_p)(_take_field),
    CFUNCTYPE(None, *[c_char_p] * 5)(_take_row),
)
