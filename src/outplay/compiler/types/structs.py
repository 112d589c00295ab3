"""Memory that kernels and Python share, declared with annotations."""

from __future__ import annotations

import ctypes
import inspect
import types
import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from outplay.compiler.types import kinds as t

Item = TypeVar("Item")

Byte = Annotated[int, t.Int(0, 255)]
Short = Annotated[int, t.Int(-(1 << 15), (1 << 15) - 1)]
Half = Annotated[int, t.Int(-(1 << 31), (1 << 31) - 1)]
Single = Annotated[float, t.SHORT_FLOAT]
Wide = Annotated[int, t.WIDE]
"""A 128-bit integer. In a kernel a plain `int` has 64 bits, and wraps."""
RawWord = Annotated[int, t.INT, "raw"]
"""Eight bytes of memory that is also used as another type, such as a position.

LLVM is told that accesses of different types never overlap, and reorders them. These may overlap any.
"""


class Buffer(Generic[Item]):
    """A pointer to consecutive items. A kernel indexes it unchecked; Python sees only its address."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> Item: ...

        def __setitem__(self, index: int, item: Item) -> None: ...

    else:  # typing's own runs Python that other libraries patch, which a kernel may not call
        __class_getitem__ = classmethod(types.GenericAlias)


class Struct(ctypes.Structure):
    """A packed record. A field annotated with another `Struct` or a `Buffer` holds its address."""

    _pack_ = 1
    _layout_ = "ms"


StructClass = TypeVar("StructClass", bound=type[Struct])

_fields: dict[type, dict[str, t.Type]] = {}
_C_INTEGERS = {1: ctypes.c_uint8, 2: ctypes.c_int16, 4: ctypes.c_int32, 8: ctypes.c_int64}


def struct(cls: StructClass) -> StructClass:
    """Lay out a `Struct` from its annotations."""
    own = {name: annotated_type(hint) for name, hint in inspect.get_annotations(cls, eval_str=True).items()}
    _fields[cls] = {name: kind for name, kind in own.items() if kind is not None}
    assert not any(find_field(cls.__mro__[1], name) for name in (*own, *vars(cls))), "it hides a base's field"
    cls._fields_ = [(name, _c_type(kind)) for name, kind in _fields[cls].items()]
    return cls


def find_field(cls: type, name: str) -> tuple[type, t.Type, int] | None:
    """The class that declares a field, its type and its offset."""
    owner = next((base for base in cls.__mro__ if name in _fields.get(base, ())), None)
    return None if owner is None else (owner, _fields[owner][name], getattr(owner, name).offset)


def annotated_type(hint: Any) -> t.Type | None:
    if typing.get_origin(hint) is Annotated:
        kind = hint.__metadata__[0]
        return kind if isinstance(kind, t.Type) else annotated_type(hint.__origin__)
    if typing.get_origin(hint) is Buffer:
        return t.Pointer(typing.get_args(hint)[0], many=True)
    if typing.get_origin(hint) is tuple:
        found = map(annotated_type, typing.get_args(hint))
        items = tuple(item for item in found if item is not None and (item == t.INT or item is t.FLOAT))
        return t.Tuple(items) if len(items) == len(typing.get_args(hint)) else None
    if isinstance(hint, type) and issubclass(hint, Struct):
        return t.Pointer(hint)
    return {int: t.INT, float: t.FLOAT, bool: t.BOOL, None: t.NONE}.get(hint)


def _c_type(kind: t.Type) -> Any:
    if kind is t.FLOAT:
        return ctypes.c_double
    if kind is t.BOOL:
        return ctypes.c_bool
    return _C_INTEGERS.get(kind.size) or ctypes.c_uint8 * kind.size


def size_of(hint: Any) -> int:
    """Of one item of a `Buffer`."""
    if isinstance(hint, type) and issubclass(hint, Struct):
        return ctypes.sizeof(hint)
    kind = annotated_type(hint)
    assert kind is not None
    return kind.size


address_in: Callable[[Struct, str], int] = getattr
point: Callable[[Struct, str, int], None] = setattr
"""A pointer field is an address to Python, whatever its annotation says to a kernel."""


def read_wide(record: Struct, field: str) -> int:
    return int.from_bytes(getattr(record, field), "little", signed=True)


@struct
class Machine(Struct):
    """What every compiled function is handed. A kernel's own state extends it."""

    fault: int
    """The number of the fault that is unwinding. It must stay the first field."""
    arena_top: int
    arena_end: int
    """Objects are made from the bottom of the arena upwards. The journal grows down from its end."""
    arena_start: int
    settled: int
    """How many bytes of the arena were in use before this call to a rule. Writes to them are journalled."""
    game: int
    tally: int
    """Where a journalled position is, and the hash of the plain values in its own record."""
    shared: int
    """The address of the game's large constants."""
    calls: int
    """How deep the rules have recursed."""
    point: float
    edge: float
    odds: float
    stream: int
    has_drawn: int
    """These five make it the `Lots` of `core/lots.py`."""
    drawing: int
    """See `library/draws.py`."""
    host: int
    host_state: int
    """These two are the host's own: see `intrinsics/host.py`."""
