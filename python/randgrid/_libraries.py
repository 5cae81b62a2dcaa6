"""The same few operations on the arrays of NumPy, CuPy and PyTorch.

They turn a caller's arguments into contiguous arrays on one device, whose addresses the compiled
library can be given.
"""

import contextlib
import sys
from typing import Any

import numpy as np


def is_instance(array: Any, module: str, name: str) -> bool:
    """A package that has not been imported can have made no array."""
    return module in sys.modules and isinstance(array, getattr(sys.modules[module], name))


def is_on_gpu(array: Any) -> bool:
    return is_instance(array, "cupy", "ndarray") or (
        is_instance(array, "torch", "Tensor") and array.is_cuda
    )


class NumPy:
    gpu: int | None = None  # the number of the arrays' GPU
    module: Any = np

    def on_device(self) -> Any:
        """A context in which new arrays go to the right device."""
        return contextlib.nullcontext()

    def stream(self) -> int:
        return 0

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def empty(self, shape: tuple[int, ...], type_name: str) -> Any:
        return self.module.empty(shape, type_name)

    def broadcast(self, arrays: list[Any]) -> list[Any]:
        shape = np.broadcast_shapes(*(tuple(each.shape) for each in arrays))
        return [self._contiguous(self.module.broadcast_to(each, shape)) for each in arrays]

    def reals(self, given: Any, name: str) -> Any:
        return self._converted(given, "biuf", "float64", f"{name} must hold real numbers")

    def whole_numbers(self, given: Any, name: str) -> Any:
        return self._converted(given, "iu", "int64", f"{name} must be of an integer type")

    def _contiguous(self, array: Any) -> Any:
        return np.require(array, requirements=["C", "A"])

    def _converted(self, given: Any, kinds: str, type_name: str, complaint: str) -> Any:
        array = self.module.asarray(given if is_on_gpu(given) else np.asarray(given))
        if array.dtype.kind not in kinds and array.size:
            raise TypeError(f"{complaint}, not {array.dtype}")
        return array.astype(type_name, copy=False)


class CuPy(NumPy):
    def __init__(self, array: Any) -> None:
        self.module, self._device, self.gpu = sys.modules["cupy"], array.device, array.device.id

    def on_device(self) -> Any:
        return self._device

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def _contiguous(self, array: Any) -> Any:
        return self.module.asarray(array, order="C")


class PyTorch(NumPy):
    def __init__(self, tensor: Any) -> None:
        self.module, self._device = sys.modules["torch"], tensor.device
        if self._device.type not in ("cpu", "cuda"):
            raise TypeError(
                f"a tensor is on {self._device}, which is neither the CPU nor a CUDA device"
            )
        self.gpu = self._device.index if tensor.is_cuda else None

    def stream(self) -> int:
        return int(self.module.cuda.current_stream(self._device).cuda_stream)

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def empty(self, shape: tuple[int, ...], type_name: str) -> Any:
        return self.module.empty(shape, dtype=getattr(self.module, type_name), device=self._device)

    def _contiguous(self, array: Any) -> Any:
        return array.contiguous()

    def _converted(self, given: Any, kinds: str, type_name: str, complaint: str) -> Any:
        # PyTorch by itself would round a Python float to float32.
        if not is_instance(given, "torch", "Tensor"):
            given = self.module.tensor(
                NumPy()._converted(given, kinds, type_name, complaint).copy()
            )
        if given.requires_grad and self.module.is_grad_enabled():
            raise ValueError("a tensor requires a gradient, and there is none: give its detach()")
        is_bool = given.dtype == self.module.bool
        kind = "c" if given.is_complex() else "f" if given.is_floating_point() else "ib"[is_bool]
        if kind not in kinds:
            raise TypeError(f"{complaint}, not {given.dtype}")
        return given.to(self._device, getattr(self.module, type_name))


def library_for(arguments: list[Any]) -> NumPy:
    """The library and the device of the first argument on a GPU, or else of the first tensor."""
    for given in sorted(arguments, key=is_on_gpu, reverse=True):
        if is_instance(given, "cupy", "ndarray"):
            return CuPy(given)
        if is_instance(given, "torch", "Tensor"):
            return PyTorch(given)
    return NumPy()
