"""NumPy arrays and memoryviews that show the memory of another object."""

from __future__ import annotations

import array
import sys
from typing import Any


def is_array(cls: type) -> bool:
    return cls is getattr(sys.modules.get("numpy"), "ndarray", None)


def is_any_array(cls: type) -> bool:
    """Including subclasses, such as a matrix."""
    return any(map(is_array, cls.__mro__))


def is_worth_keeping_whole(view: Any, owner: Any) -> bool:
    """Whether `ravel` and `reshape` give a view or a copy depends on the strides, which a copy would lose."""
    shown = _as_array(view)
    return not shown.flags.forc and _as_array(owner).nbytes <= 4 * shown.nbytes


def owner_of(view: Any) -> Any:
    """The object whose memory it shows, which may be itself."""
    owner = behind = view
    while (behind := behind.obj if type(behind) is memoryview else getattr(behind, "base", None)) is not None:
        if is_any_array(type(behind)) or type(behind) in (bytearray, array.array):
            owner = behind
    return owner


def _as_array(obj: Any) -> Any:
    if is_array(type(obj)):
        return obj
    import numpy as np

    return np.asarray(obj if isinstance(obj, np.ndarray) else memoryview(obj))


def place_in(view: Any, owner: Any) -> tuple[int, tuple[int, ...]]:
    """Where it starts in the owner's memory, and its strides."""
    own, whole = (_as_array(obj).__array_interface__["data"][0] for obj in (view, owner))
    return own - whole, view.strides


def detached(view: Any) -> Any:
    """A copy with memory of its own."""
    return _dressed(_as_array(view).copy("K"), view)


def moved(view: Any, owner: Any, new_owner: Any) -> Any:
    """The same view of a copy of its owner."""
    import numpy as np

    shown, memory = _as_array(view), _as_array(new_owner).ravel("K")
    start, strides = place_in(view, owner)
    if not shown.size:
        return detached(view)
    if shown.dtype.hasobject:
        made = np.lib.stride_tricks.as_strided(memory[start // memory.itemsize :], shown.shape, strides)
    else:
        made = np.ndarray(shown.shape, shown.dtype, memory, start, strides)
    return _dressed(made, view)


def _dressed(made: Any, view: Any) -> Any:
    if not _as_array(view).flags.writeable:
        made.flags.writeable = False
    if type(view) is memoryview:
        return memoryview(made)
    return made if type(made) is type(view) else made.view(type(view))
