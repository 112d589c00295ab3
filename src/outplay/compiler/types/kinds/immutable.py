"""The types of values that have no identity: numbers, symbols, short tuples, unions and kernels' pointers."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from outplay.compiler.types.problems import Unsupported
from outplay.core.user_files import from_file

I64_MIN, I64_MAX, U64_MAX = -(1 << 63), (1 << 63) - 1, (1 << 64) - 1
I128_MIN, I128_MAX = -(1 << 127), (1 << 127) - 1


@functools.lru_cache(maxsize=512)
def class_name(cls: type) -> str:
    return f"{from_file.without_version(cls.__module__)}.{cls.__qualname__}"


class Type:
    @property
    def depth(self) -> int:
        """How deeply the tuples that it holds by value nest."""
        return 0

    @property
    def parts(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        raise NotImplementedError

    @property
    def family(self) -> str:
        """Types of one family join into one type; different families make a `Union`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Simple(Type):
    name: str
    registers: tuple[str, ...] = ()
    width: int = 0

    @property
    def parts(self) -> tuple[str, ...]:
        return self.registers

    @property
    def size(self) -> int:
        return self.width

    @property
    def family(self) -> str:
        return "int" if self is BOOL else self.name


NEVER = Simple("nothing")
NONE = Simple("None")
UNSET = Simple("unset variable")
BOOL = Simple("bool", ("i1",), 1)
FLOAT = Simple("float", ("double",), 8)
NUMPY_FLOAT = Simple("NumPy float64", ("double",), 8)
SHORT_FLOAT = Simple("NumPy float32", ("double",), 4)
_NUMPY_FLOATS = {"float64": NUMPY_FLOAT, "float32": SHORT_FLOAT}


@dataclass(frozen=True)
class Int(Type):
    """An integer known to lie in `low..high`. With a `dtype` it is a NumPy scalar, which wraps."""

    low: int
    high: int
    dtype: str = ""
    maybe_bool: bool = False
    """It was joined with a bool, so whether it is 1 or True is no longer known."""

    def within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high

    @property
    def is_word(self) -> bool:
        return self.within(I64_MIN, I64_MAX)

    @property
    def bits(self) -> int:
        return 64 if self.is_word or self.within(0, U64_MAX) else 128

    @property
    def parts(self) -> tuple[str, ...]:
        return (f"i{self.bits}",)

    @functools.cached_property
    def size(self) -> int:
        needed = max(self.high, ~self.low, 0).bit_length() + (self.low < 0)
        return next(size for size in (1, 2, 4, 8, 16) if needed <= 8 * size)

    @property
    def family(self) -> str:
        return f"NumPy {self.dtype}" if self.dtype else "int"


INT = Int(I64_MIN, I64_MAX)
NATURAL = Int(0, I64_MAX)
WIDE = Int(I128_MIN, I128_MAX)
BYTE = Int(-128, 127)
OCTET = Int(0, 255)
LENGTH = Int(0, (1 << 31) - 1)


@dataclass(frozen=True)
class Atom:
    """A string, enum member or other constant object, known at run time by its number."""

    number: int
    obj: Any = field(compare=False)


@dataclass(frozen=True)
class Symbol(Type):
    """One of a known set of atoms."""

    atoms: tuple[Atom, ...]

    @property
    def numbers(self) -> Int:
        return Int(self.atoms[0].number, self.atoms[-1].number)

    @property
    def parts(self) -> tuple[str, ...]:
        return ("i64",)

    @property
    def size(self) -> int:
        return self.numbers.size

    @property
    def family(self) -> str:
        return "string or constant"


@dataclass(frozen=True)
class Tuple(Type):
    """A short tuple, named tuple, frozen dataclass or range, held by value."""

    items: tuple[Type, ...]
    cls: type = tuple

    @functools.cached_property
    def depth(self) -> int:
        return 1 + max((item.depth for item in self.items), default=0)

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for item in self.items for part in item.parts)

    @property
    def size(self) -> int:
        return sum(item.size for item in self.items)

    @property
    def family(self) -> str:
        return f"tuple of {len(self.items)}" if self.cls is tuple else class_name(self.cls)


@dataclass(frozen=True)
class Union(Type):
    """A tag, then a value of the member that the tag counts to."""

    members: tuple[Type, ...]

    @functools.cached_property
    def depth(self) -> int:
        return max((member.depth for member in self.members), default=0)

    @property
    def parts(self) -> tuple[str, ...]:
        return ("i8", *(part for member in self.members for part in member.parts))

    @property
    def size(self) -> int:
        return 1 + max(member.size for member in self.members)

    @property
    def family(self) -> str:
        return " or ".join(member.family for member in self.members)


@dataclass(frozen=True)
class Pointer(Type):
    """A kernel's reference to a `Struct`, or with `many` to a `Buffer` of `target`."""

    target: Any
    many: bool = False

    @property
    def parts(self) -> tuple[str, ...]:
        return ("ptr",)

    @property
    def size(self) -> int:
        return 8

    @property
    def family(self) -> str:
        return f"pointer to {self.target}"


def numpy_scalar(dtype: str) -> Type:
    if dtype in _NUMPY_FLOATS:
        return _NUMPY_FLOATS[dtype]
    if dtype == "bool":
        return Int(0, 1, dtype)
    if not dtype.lstrip("u").startswith("int"):
        raise Unsupported(f"it uses NumPy's {dtype}", "use an integer type, bool or float")
    bits = int(dtype.lstrip("uint"))
    low = 0 if dtype.startswith("u") else -(1 << (bits - 1))
    return Int(low, low + (1 << bits) - 1, dtype)


def is_float(kind: Type | None) -> TypeGuard[Simple]:
    return kind is FLOAT or kind is NUMPY_FLOAT or kind is SHORT_FLOAT


def is_int_or_bool(kind: Type | None) -> bool:
    return isinstance(kind, Int) and kind.maybe_bool


def dtype_of(kind: Type | None) -> str:
    """Empty unless it is a NumPy scalar."""
    if isinstance(kind, Int):
        return kind.dtype
    return "float64" if kind is NUMPY_FLOAT else "float32" if kind is SHORT_FLOAT else ""


def members(kind: Type) -> tuple[Type, ...]:
    return kind.members if isinstance(kind, Union) else () if kind is NEVER else (kind,)
