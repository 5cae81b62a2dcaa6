"""Fills into the caller's NumPy, CuPy or PyTorch array."""

import ctypes
import sys
from typing import Any

import numpy as np

from . import _cpu
from . import _native as native
from ._recipe import Recipe
from ._selection import Selection


def _check(out: Any, type_name: str, selection: Selection, dtype: np.dtype[Any]) -> None:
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


def _queue(recipe: Recipe, selection: Selection, address: int, device: int, stream: int) -> None:
    if not selection.is_one_box:
        raise ValueError("on a GPU the index takes only integers, and slices with a step of 1")
    if selection.size:
        native.fill_device(recipe.resolved, ctypes.byref(selection.native), address, device, stream)


def _in_torch(recipe: Recipe, selection: Selection, dtype: np.dtype[Any], out: Any) -> None:
    torch = sys.modules["torch"]
    _check(out, str(out.dtype).removeprefix("torch."), selection, dtype)
    if out.device.type != "cuda":
        raise TypeError(f"out is on {out.device}, which is neither the CPU nor a CUDA device")
    made = out if out.is_contiguous() else out.new_empty(out.shape)
    stream = torch.cuda.current_stream(out.device).cuda_stream
    _queue(recipe, selection, made.data_ptr(), out.device.index, stream)
    if made is not out:
        out.copy_(made)


def _in_cupy(recipe: Recipe, selection: Selection, dtype: np.dtype[Any], out: Any) -> None:
    cupy = sys.modules["cupy"]
    _check(out, str(out.dtype), selection, dtype)
    with out.device:
        made = out if out.flags.c_contiguous else cupy.empty(out.shape, out.dtype)
        if made is not out:
            _refuse_shared_elements(out, out.strides)
        _queue(recipe, selection, made.data.ptr, out.device.id, cupy.cuda.get_current_stream().ptr)
        if made is not out:
            out[...] = made


def _is_instance(out: Any, module: str, name: str) -> bool:
    """A package that has not been imported can have made no array."""
    return module in sys.modules and isinstance(out, getattr(sys.modules[module], name))


def fill(
    recipe: Recipe, selection: Selection, dtype: np.dtype[Any], out: Any, threads: int
) -> None:
    if isinstance(out, np.ndarray):
        _on_host(recipe, selection, dtype, out, threads)
    elif _is_instance(out, "cupy", "ndarray"):
        _in_cupy(recipe, selection, dtype, out)
    elif not _is_instance(out, "torch", "Tensor"):
        raise TypeError(f"out must be a NumPy, CuPy or PyTorch array, not {type(out).__name__}")
    elif out.requires_grad:
        raise ValueError("out requires a gradient: fill out.detach()")
    else:
        if out.device.type == "cpu":
            _on_host(recipe, selection, dtype, out.numpy(), threads)
        else:
            _in_torch(recipe, selection, dtype, out)
        # Autograd goes by a tensor's version to tell that a value which it saved has changed.
        if not out.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(out)
