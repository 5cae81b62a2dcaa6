"""Fills on the CPU, in pieces that are short enough for Ctrl-C."""

import ctypes
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native
from ._recipe import Recipe
from ._selection import Selection

_PIECE_SECONDS = 0.02
_MIN_VALUES_PER_THREAD = 2**18


class Cursor:
    """A generator's state, for one thread at a time."""

    def __init__(self, recipe: Recipe) -> None:
        self._handle = ctypes.c_void_p()
        native.cursor_open(recipe.resolved, ctypes.byref(self._handle))

    def __enter__(self) -> "Cursor":
        return self

    def __exit__(self, *_: object) -> None:
        native.cursor_close(self._handle)

    def fill(
        self,
        selection: Selection,
        first: int,
        out: NDArray[Any],
        stop: threading.Event | None = None,
    ) -> None:
        """Fills `out` with the selection's values from number `first` on.

        Python sees Ctrl-C only between calls of the library, so the work is cut into pieces that
        grow until one takes a noticeable time. Scattered values can each cost a slow jump of the
        generator, so their pieces start small.
        """
        piece = 2**14 if selection.is_one_box else 16
        done, address = 0, out.ctypes.data
        while done < out.size and not (stop and stop.is_set()):
            started, end = time.perf_counter(), min(out.size, done + piece)
            at = address + done * out.itemsize
            native.fill(self._handle, ctypes.byref(selection.native), first + done, end - done, at)
            piece *= 2 if time.perf_counter() - started < _PIECE_SECONDS else 1
            done = end


def fill(recipe: Recipe, selection: Selection, out: NDArray[Any], threads: int) -> None:
    """Fills `out`, which must be flat and contiguous, on up to `threads` threads."""
    selection.list_corners()
    workers = min(threads, out.size // _MIN_VALUES_PER_THREAD)
    if workers < 2:
        with Cursor(recipe) as cursor:
            return cursor.fill(selection, 0, out)
    stop = threading.Event()

    def work(worker: int) -> None:
        first, end = (out.size * each // workers for each in (worker, worker + 1))
        with Cursor(recipe) as cursor:
            cursor.fill(selection, first, out[first:end], stop)

    with ThreadPoolExecutor(workers) as pool:
        try:
            list(pool.map(work, range(workers)))
        finally:
            stop.set()


def _memory_bytes() -> int:
    """The machine's memory, or the share of it that a job or a container has."""
    return int(min(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), native.memory_limit()))


def allocate(selection: Selection, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Returns a flat array for the selection, or raises MemoryError.

    Linux would grant more memory than it has, and then end the process during the fill.
    """
    wanted = selection.size * dtype.itemsize
    if wanted > 2**26 and wanted > (held := _memory_bytes()):
        raise MemoryError(
            f"{selection.shape} values need {wanted / 2**30:,.1f} GiB, and there are only "
            f"{held / 2**30:,.1f} GiB of memory: take a slice, or use to_dask()"
        )
    return np.empty(selection.size, dtype)
