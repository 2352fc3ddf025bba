"""Where arrays live: in NumPy on the host, or in CuPy or PyTorch on a card."""

import sys
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core

_DLPACK_CARDS = (2, 13)  # device memory and managed memory
_DLPACK_LEGACY_STREAM = 1
_PER_THREAD_STREAM = 2


class View(NamedTuple):
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes


class Host:
    """The classes for cards differ from this one where their libraries do."""

    library: Any = np

    def __init__(self, threads: int) -> None:
        self.site = _core.Site(threads)

    def adopt(self, array: Any, *, in_place: bool = False) -> Any:
        """The array itself, unless its bytes are swapped or not aligned."""
        if isinstance(array, np.ma.MaskedArray):
            raise TypeError("a masked array would lose its mask; pass `array.compressed()`")
        adopted = np.asarray(array)
        is_usable = adopted.dtype.isnative and adopted.flags.aligned
        if in_place and not (is_usable and adopted.flags.writeable and hasattr(array, "dtype")):
            raise ValueError("an array that is written must be writable, aligned and in the machine's byte order")
        return adopted if is_usable else adopted.astype(adopted.dtype.newbyteorder("="))

    def type_of(self, array: Any) -> str:
        return str(array.dtype.name)

    def view(self, array: Any) -> View:
        return View(array.ctypes.data, array.shape, array.strides)

    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        return self.library.empty(tuple(shape), dtype)

    def zeros(self, shape: Sequence[int], dtype: str) -> Any:
        return self.library.zeros(tuple(shape), dtype)

    def contiguous(self, values: Any, dtype: str) -> Any:
        """Also brings values from the host."""
        return self.library.asarray(values, dtype, order="C")

    def packed(self, array: Any, axes: Sequence[int]) -> Any:
        return array.transpose(axes).copy()

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def result(self, array: Any) -> Any:
        """What the caller gets."""
        return array[()] if array.ndim == 0 else array


@lru_cache(maxsize=64)
def _site_of(card: int, stream: int, thread: int) -> _core.Site:
    """Each stream needs a workspace of its own."""
    return _core.Site(card, stream)


class Card(Host):
    """Everything is queued on the library's current stream, so the order is that of its own operations."""

    def __init__(self, card: int, stream: int) -> None:
        self.card = card
        self.stream = stream
        self.site = _site_of(card, stream, threading.get_ident() if stream == _PER_THREAD_STREAM else 0)

    def view(self, array: Any) -> View:
        address, strides = _core.describe_tensor(array.__dlpack__(stream=self.stream or _DLPACK_LEGACY_STREAM))
        size = np.dtype(self.type_of(array)).itemsize
        return View(address, tuple(array.shape), tuple(stride * size for stride in strides))

    def result(self, array: Any) -> Any:
        return array


class CupyCard(Card):
    def __init__(self, card: int) -> None:
        self.library = sys.modules["cupy"]
        if self.library.cuda.Device().id != card:
            raise ValueError(f"the array is on card {card}, which is not CuPy's current device")
        super().__init__(card, self.library.cuda.get_current_stream().ptr)

    def adopt(self, array: Any, *, in_place: bool = False) -> Any:
        return array

    def view(self, array: Any) -> View:
        """DLPack's strides count whole elements, which CuPy's need not."""
        if any(stride % array.itemsize for stride in array.strides):
            raise ValueError("the strides of an array on a GPU must be whole elements")
        return super().view(array)._replace(strides=array.strides)

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.get())


class TorchCard(Card):
    def __init__(self, card: int) -> None:
        self.library = sys.modules["torch"]
        self.device = self.library.device("cuda", card)
        super().__init__(card, self.library.cuda.current_stream(self.device).cuda_stream)

    def adopt(self, array: Any, *, in_place: bool = False) -> Any:
        """DLPack cannot say that a tensor is conjugated or negated, nor carry its gradient."""
        if in_place and (array.requires_grad or array.is_conj() or array.is_neg()):
            raise ValueError("a tensor that is written must have no gradient, and be no conjugated view")
        return array.detach().resolve_conj().resolve_neg()

    def type_of(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def view(self, array: Any) -> View:
        with self.library.cuda.device(self.device):
            return super().view(array)

    def empty(self, shape: Sequence[int], dtype: str) -> Any:
        return self.library.empty(tuple(shape), dtype=getattr(self.library, dtype), device=self.device)

    def zeros(self, shape: Sequence[int], dtype: str) -> Any:
        return self.empty(shape, dtype).zero_()

    def contiguous(self, values: Any, dtype: str) -> Any:
        tensor = self.library.as_tensor(values, dtype=getattr(self.library, dtype), device=self.device)
        return self.adopt(tensor).contiguous()

    def packed(self, array: Any, axes: Sequence[int]) -> Any:
        return array.permute(tuple(axes)).contiguous()

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.cpu())


def _card_of(array: Any) -> tuple[type[CupyCard | TorchCard], int] | None:
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, card = array.__dlpack_device__()
    if kind not in _DLPACK_CARDS:
        return None
    if isinstance(array, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return CupyCard, card
    if isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ())):
        return TorchCard, card
    raise TypeError("an array on a GPU must be CuPy's or PyTorch's; `cupy.from_dlpack` makes one with no copy")


def memory_of(arrays: Sequence[Any], threads: int) -> Host:
    places = {_card_of(array) for array in arrays}
    if len(places) > 1:
        raise ValueError("the arrays must be of one library, and on one device")
    place = places.pop()
    return Host(threads) if place is None else place[0](place[1])
