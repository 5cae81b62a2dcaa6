"""Fills into the caller's NumPy, CuPy or PyTorch array."""

import ctypes
import math
import sys
from typing import Any

import numpy as np

from . import _cpu
from . import _native as native
from ._libraries import is_instance, is_on_gpu, library_for
from ._recipe import Recipe
from ._selection import Selection, check_bounds, steps_of

_GPU_INDICES = (
    "on a GPU the index takes only integers and slices with a step of 1, "
    "or an array of paths and then consecutive points of each"
)


class Rows:
    """An index on a GPU that has an array of paths, and then consecutive points of each path."""

    def __init__(self, items: tuple[Any, ...], shape: tuple[int, ...], out: Any) -> None:
        within = Selection((slice(1), *items[1:]), shape)
        starts, counts = (
            each[1 : len(shape)] for each in (within.native.start, within.native.count)
        )
        steps = steps_of(shape)[1:]
        self.first_point = sum(map(math.prod, zip(starts, steps, strict=True)))
        self.points = within.size
        span = 1 + sum((count - 1) * step for count, step in zip(counts, steps, strict=True))
        if len(shape) < 2 or not within.is_one_box or (self.points and span != self.points):
            raise ValueError(_GPU_INDICES)
        self.library = library_for([out])
        with self.library.on_device():
            ids = self.library.whole_numbers(items[0], "on a GPU an array of indices")
            self.count = math.prod(ids.shape)
            if self.count:
                check_bounds(int(ids.min()), int(ids.max()), 0, shape[0])
            (self.ids,) = self.library.broadcast([ids % shape[0]])
        self.shape = (*self.ids.shape, *within.shape[1:])


def _on_gpu(recipe: Recipe, index: Any, shape: tuple[int, ...], out: Any) -> Selection | Rows:
    items = index if isinstance(index, tuple) else (index,)
    if not (items and (is_on_gpu(items[0]) or np.ndim(items[0]))):
        return Selection(index, shape)
    if recipe.attributes()["nt"] != 1:
        raise ValueError("on a GPU an array of indices needs a recipe with a shape, or with nt = 1")
    return Rows(items, shape, out)


def _check(out: Any, type_name: str, selection: Selection | Rows, dtype: np.dtype[Any]) -> None:
    if type_name != dtype.name:
        raise TypeError(f"out is {type_name}, but the values are {dtype.name}")
    if tuple(out.shape) != selection.shape:
        raise ValueError(f"out has the shape {tuple(out.shape)}, but the values {selection.shape}")


def _refuse_shared_elements(out: Any, strides: tuple[int, ...]) -> None:
    if any(stride == 0 and length > 1 for stride, length in zip(strides, out.shape, strict=True)):
        raise ValueError("out is broadcast, so that several of its elements are one")


def _on_host(
    recipe: Recipe, selection: Selection, dtype: np.dtype[Any], out: Any, threads: int
) -> None:
    _check(out, str(out.dtype), selection, dtype)
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if out.size == 0:
        return
    if out.flags.c_contiguous and out.flags.aligned and selection.is_in_order:
        return _cpu.fill(recipe, selection, np.asarray(out).reshape(-1), threads)
    _refuse_shared_elements(out, out.strides)
    made = _cpu.allocate(selection, dtype)
    _cpu.fill(recipe, selection, made, threads)
    out[...] = selection.arranged(made)


def _queue(
    recipe: Recipe, selection: Selection | Rows, address: int, device: int, stream: int
) -> None:
    if isinstance(selection, Rows):
        rows = (selection.library.address(selection.ids), selection.count)
        points = (selection.first_point, selection.points)
        native.fill_paths_device(recipe.resolved, *rows, *points, address, device, stream)
    elif not selection.is_one_box:
        raise ValueError(_GPU_INDICES)
    elif selection.size:
        native.fill_device(recipe.resolved, ctypes.byref(selection.native), address, device, stream)


def _in_torch(recipe: Recipe, selection: Selection | Rows, dtype: np.dtype[Any], out: Any) -> None:
    torch = sys.modules["torch"]
    _check(out, str(out.dtype).removeprefix("torch."), selection, dtype)
    if out.device.type != "cuda":
        raise TypeError(f"out is on {out.device}, which is neither the CPU nor a CUDA device")
    made = out if out.is_contiguous() else out.new_empty(out.shape)
    stream = torch.cuda.current_stream(out.device).cuda_stream
    _queue(recipe, selection, made.data_ptr(), out.device.index, stream)
    if made is not out:
        out.copy_(made)


def _in_cupy(recipe: Recipe, selection: Selection | Rows, dtype: np.dtype[Any], out: Any) -> None:
    cupy = sys.modules["cupy"]
    _check(out, str(out.dtype), selection, dtype)
    with out.device:
        made = out if out.flags.c_contiguous else cupy.empty(out.shape, out.dtype)
        if made is not out:
            _refuse_shared_elements(out, out.strides)
        _queue(recipe, selection, made.data.ptr, out.device.id, cupy.cuda.get_current_stream().ptr)
        if made is not out:
            out[...] = made


def fill(
    recipe: Recipe, index: Any, shape: tuple[int, ...], dtype: np.dtype[Any], out: Any, threads: int
) -> None:
    if isinstance(out, np.ndarray):
        _on_host(recipe, Selection(index, shape), dtype, out, threads)
    elif is_instance(out, "cupy", "ndarray"):
        _in_cupy(recipe, _on_gpu(recipe, index, shape, out), dtype, out)
    elif not is_instance(out, "torch", "Tensor"):
        raise TypeError(f"out must be a NumPy, CuPy or PyTorch array, not {type(out).__name__}")
    elif out.requires_grad:
        raise ValueError("out requires a gradient: fill out.detach()")
    else:
        if out.device.type == "cpu":
            _on_host(recipe, Selection(index, shape), dtype, out.numpy(), threads)
        else:
            _in_torch(recipe, _on_gpu(recipe, index, shape, out), dtype, out)
        # Autograd goes by a tensor's version to tell that a value which it saved has changed.
        if not out.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(out)
