"""What an index selects, by NumPy's rules, without an array to index.

The slices make a box with steps. The integers and arrays of indices, broadcast together, give the
corners from which that box is taken. The values are made corner after corner, and then turned into
NumPy's order by views alone.
"""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native


def steps_of(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The stored values from one index to the next, on each axis."""
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _item_of(given: Any) -> Any:
    if given is None or given is Ellipsis or type(given) in (int, slice):
        return given
    array = np.asarray(given)
    if array.size == 0 and not isinstance(given, np.ndarray):
        return array.astype(np.intp)
    if array.dtype.kind not in ("iub" if array.ndim else "iu"):
        raise IndexError("an index is made of integers, slices, ..., None, and arrays of indices")
    return array if array.ndim else operator.index(given)


def _axes_taken(item: Any) -> int:
    if isinstance(item, np.ndarray) and item.dtype == bool:
        return item.ndim
    return item is not None and item is not Ellipsis


def check_bounds(lowest: int, highest: int, axis: int, length: int) -> None:
    if lowest < -length or highest >= length:
        index = lowest if lowest < -length else highest
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")


class Selection:
    def __init__(self, key: Any, shape: tuple[int, ...]) -> None:
        items = [_item_of(each) for each in (key if isinstance(key, tuple) else (key,))]
        spare = len(shape) - sum(map(_axes_taken, items))
        ellipses = [place for place, item in enumerate(items) if item is Ellipsis]
        if spare < 0 or len(ellipses) > 1:
            raise IndexError(f"too many indices, or ellipses, for {len(shape)} axes")
        self.is_scalar = not spare and all(type(item) is int for item in items)
        self.has_steps = False
        self.native = native.Selection()
        self._box: list[int] = []
        self._reversed: list[int] = []
        self._arrays: list[tuple[NDArray[Any], int]] = []  # each with the number of its axis
        self._dataset_shape = shape

        # NumPy puts the corners' axes where their indices stood, unless those stood apart.
        places = []
        self._corners_at = axis = 0
        for place, item in enumerate(items if ellipses else [*items, ...]):
            if item is None:
                self._box.append(1)
                continue
            if item is Ellipsis or type(item) is slice:
                for _ in range(spare if item is Ellipsis else 1):
                    part = slice(None) if item is Ellipsis else item
                    self._take_slice(range(shape[axis])[part], axis)
                    axis += 1
                continue
            places.append(place)
            is_together = places[-1] - places[0] < len(places)
            self._corners_at = len(self._box) if is_together else 0
            axis += self._take_indices(item, axis, shape)

        self._corners = self._broadcast_shape()
        at = self._corners_at
        self.shape = (*self._box[:at], *self._corners, *self._box[at:])
        self.size = math.prod(self.shape)
        self.is_in_order = not self._reversed and not (self._corners and at)
        self.is_one_box = not self._arrays and not self.has_steps

    def _take_slice(self, indices: range, axis: int) -> None:
        if len(indices) > 1:
            self.has_steps |= indices.step != 1
            self._reversed += [len(self._box)] * (indices.step < 0)
            self.native.step[axis] = abs(indices.step)
        if indices:
            self.native.start[axis] = min(indices[0], indices[-1])
        self.native.count[axis] = len(indices)
        self._box.append(len(indices))

    def _take_indices(self, item: Any, axis: int, shape: tuple[int, ...]) -> int:
        """Takes an integer, an array of integers or a mask. Returns how many axes it indexes."""
        if type(item) is int:
            check_bounds(item, item, axis, shape[axis])
            self.native.start[axis], self.native.count[axis] = item % shape[axis], 1
            return 1
        if item.dtype == bool and item.shape != shape[axis : axis + item.ndim]:
            raise IndexError(f"a mask of shape {item.shape} does not fit the axes from {axis} on")
        arrays = item.nonzero() if item.dtype == bool else (item,)
        for own, indices in enumerate(arrays, axis):
            if indices.size:
                check_bounds(int(indices.min()), int(indices.max()), own, shape[own])
            self._arrays.append((indices, own))
            self.native.count[own] = 1
        return len(arrays)

    def _broadcast_shape(self) -> tuple[int, ...]:
        shapes = [indices.shape for indices, _ in self._arrays]
        try:
            return np.broadcast_shapes(*shapes) if shapes else ()
        except ValueError:
            raise IndexError(f"indices of the shapes {shapes} cannot be broadcast") from None

    def list_corners(self) -> None:
        """The list can be as large as the values, so call this after the check on memory."""
        if self._arrays:
            shape, steps = self._dataset_shape, steps_of(self._dataset_shape)
            parts = (each.astype(np.int64) % shape[k] * steps[k] for each, k in self._arrays)
            self._listed = np.ascontiguousarray(sum(parts))
            self.native.corners = self._listed.ctypes.data
            self.native.corner_count = self._listed.size

    def arranged(self, made: NDArray[Any]) -> NDArray[Any]:
        if self.is_in_order:
            return made.reshape(self.shape)
        first = len(self._corners)
        view = made.reshape((*self._corners, *self._box))
        view = np.flip(view, tuple(first + axis for axis in self._reversed))
        return np.moveaxis(view, range(first), range(self._corners_at, self._corners_at + first))
