"""The types that the compiler gives to values.

A type says how a value is held in registers (`parts`, as LLVM types) and how many bytes it takes in
memory (`size`). Memory is packed, and references in it are offsets from their own address, so a
position can be copied, hashed and compared as plain bytes.
"""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from outplay.compiler.types.problems import Location, Unsupported
from outplay.core.user_files import from_file

I64_MIN, I64_MAX, U64_MAX = -(1 << 63), (1 << 63) - 1, (1 << 64) - 1
I128_MIN, I128_MAX = -(1 << 127), (1 << 127) - 1
REFERENCE_SIZE = 8
UNKNOWN_LENGTH = -1
GLOBAL_OWNER = ""
"""Among the names of attributes, it stands for a module or a class."""

#  A growable sequence:  | length: i32 | capacity: i32 | offset to the elements: i64 |
HEADER_SIZE = 16


@functools.lru_cache(maxsize=512)
def _class_name(cls: type) -> str:
    return f"{from_file.without_version(cls.__module__)}.{cls.__qualname__}"


class Type:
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

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for item in self.items for part in item.parts)

    @property
    def size(self) -> int:
        return sum(item.size for item in self.items)

    @property
    def family(self) -> str:
        return f"tuple of {len(self.items)}" if self.cls is tuple else _class_name(self.cls)


@dataclass(frozen=True)
class Union(Type):
    """A tag, then a value of the member that the tag counts to."""

    members: tuple[Type, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return ("i8", *(part for member in self.members for part in member.parts))

    @property
    def size(self) -> int:
        return 1 + max(member.size for member in self.members)

    @property
    def family(self) -> str:
        return " or ".join(member.family for member in self.members)


@dataclass(eq=False)
class Usage:
    """What is known so far about the mutable objects that share one type."""

    number: int
    merged_into: Usage | None = None
    element: Type = NEVER
    length: int | None = UNKNOWN_LENGTH
    """None when the objects differ in length or change it."""
    shape: tuple[int, ...] | None = ()
    """For arrays: empty until one is seen, None when they differ."""
    fields: dict[str, Type] = field(default_factory=dict)
    stored: bool = False
    """Some are put into other objects, which must then refer to them and not contain them."""
    escapes: bool = False
    """Some outlive the code that made them, so they cannot be on the stack."""
    mutated_at: Location | None = None
    compared: bool = False
    """Some are compared by identity, which counts as changing them."""
    in_position: bool = False
    existing: bool = False
    """Some were made by Python, and not by compiled code."""
    narrow: str = ""
    """The attribute whose integers are being kept in one byte each, until one does not fit."""
    owners: frozenset[str] = frozenset()
    """The attributes, so far taken for constants, that hold some; or `GLOBAL_OWNER`."""
    co_owners: frozenset[str] = frozenset()
    """The attributes that hold some which are also in the position."""
    built: bool = False
    """Some were made by compiled code."""
    order_read: bool = False
    """Something depends on the order of the entries, or of an array's axes in memory."""
    order_lost: bool = False
    """For sets and arrays: something was done to them after which only Python knows that order."""
    shuffled: bool = False
    """For lists: some are filled in the order of a dict, which is left out of keys if theirs is not read."""
    factory: Any = None
    """For a `defaultdict`."""


class KeptGenerator:
    """The class of a generator that had to be kept, and so was run to its end at once."""

    description = "generator"


class KeptView:
    """The class of a dict's keys, values or items that had to be kept."""

    description = "view of a dict"


class Mutable(Type):
    """An object with an identity, handled through a pointer."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage

    @property
    def usage(self) -> Usage:
        while self._usage.merged_into is not None:
            self._usage = self._usage.merged_into
        return self._usage

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mutable) and self.usage is other.usage and self.family == other.family

    def __hash__(self) -> int:
        return hash(self.family)

    @property
    def parts(self) -> tuple[str, ...]:
        return ("ptr",)

    @property
    def inline(self) -> bool:
        """Whether a slot of this type holds the object itself."""
        return not self.usage.stored

    @property
    def marked(self) -> bool:
        """Whether a byte before each object lets a deep copy notice that it has met it twice."""
        return not self.inline and self.usage.mutated_at is not None

    @property
    def body_size(self) -> int:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return self.body_size if self.inline else REFERENCE_SIZE


class Sequence(Mutable):
    """A list, long tuple, deque or spelled-out string; also a set (its members) or a dict (its pairs)."""

    def __init__(self, usage: Usage, cls: type) -> None:
        super().__init__(usage)
        self.cls = cls

    @property
    def element(self) -> Type:
        return self.usage.element

    @property
    def length(self) -> int | None:
        return None if self.usage.length is None else max(self.usage.length, 0)

    @property
    def inline(self) -> bool:
        return not self.usage.stored and self.length is not None

    @property
    def body_size(self) -> int:
        return HEADER_SIZE if self.length is None else self.length * self.element.size

    @property
    def family(self) -> str:
        return getattr(self.cls, "description", self.cls.__name__)


class Instance(Mutable):
    """An object of a user's class: the game itself, or a helper."""

    def __init__(self, usage: Usage, cls: type) -> None:
        super().__init__(usage)
        self.cls = cls

    def layout(self) -> list[tuple[str, Type, int]]:
        """Each field's name, type and offset."""
        fields, offset = [], 0
        for name, kind in sorted(self.usage.fields.items()):
            fields.append((name, kind, offset))
            offset += kind.size
        return fields

    @property
    def body_size(self) -> int:
        return sum(kind.size for kind in self.usage.fields.values())

    @property
    def family(self) -> str:
        return _class_name(self.cls)


class Array(Mutable):
    """A NumPy array or a view of one: a pointer, then its extents, then its strides in bytes."""

    def __init__(self, usage: Usage, dtype: str, ndim: int) -> None:
        super().__init__(usage)
        self.dtype = dtype
        self.ndim = ndim

    @property
    def element(self) -> Type:
        return numpy_scalar(self.dtype)

    @property
    def parts(self) -> tuple[str, ...]:
        return ("ptr", *["i64"] * (2 * self.ndim))

    @property
    def inline(self) -> bool:
        return not self.usage.stored and bool(self.usage.shape)

    @property
    def size(self) -> int:
        if not self.inline:
            return 8 * len(self.parts)
        size = self.element.size
        for extent in self.usage.shape or ():
            size *= extent
        return size

    @property
    def family(self) -> str:
        return f"{self.ndim}-dimensional {self.dtype} array"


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
    if dtype == "float64":
        return NUMPY_FLOAT
    if dtype == "bool":
        return Int(0, 1, dtype)
    if not dtype.lstrip("u").startswith("int"):
        raise Unsupported(f"it uses NumPy's {dtype}", "use an integer type, bool or float64")
    bits = int(dtype.lstrip("uint"))
    low = 0 if dtype.startswith("u") else -(1 << (bits - 1))
    return Int(low, low + (1 << bits) - 1, dtype)


def is_float(kind: Type | None) -> TypeGuard[Simple]:
    return kind is FLOAT or kind is NUMPY_FLOAT


def is_int_or_bool(kind: Type | None) -> bool:
    return isinstance(kind, Int) and kind.maybe_bool


def dtype_of(kind: Type | None) -> str:
    """Empty unless it is a NumPy scalar."""
    return kind.dtype if isinstance(kind, Int) else "float64" if kind is NUMPY_FLOAT else ""


def is_text(kind: Type | None) -> bool:
    """Whether it is a string that is spelled out, and not a symbol."""
    return isinstance(kind, Sequence) and kind.cls is str


def is_unordered(kind: Type) -> bool:
    """Whether two that the rules cannot tell apart can differ in the order of their entries."""
    if not isinstance(kind, Sequence):
        return False
    if issubclass(kind.cls, dict) and kind.cls is not OrderedDict and not kind.usage.order_read:
        return kind.usage.built or kind.length is None
    return kind.cls in (set, frozenset)


def members(kind: Type) -> tuple[Type, ...]:
    return kind.members if isinstance(kind, Union) else () if kind is NEVER else (kind,)


def references(kind: Type) -> Iterator[Mutable]:
    """The mutable objects that a value of this type points at directly."""
    if isinstance(kind, Mutable):
        yield kind
    elif isinstance(kind, Tuple | Union):
        for part in kind.items if isinstance(kind, Tuple) else kind.members:
            yield from references(part)


def contents(kind: Mutable) -> Iterator[Mutable]:
    for inner in (kind.usage.element, *kind.usage.fields.values()):
        yield from references(inner)


def nested(kind: Type) -> list[Type]:
    """The type itself and all that its values hold, without the unions."""
    found = list(members(kind))
    for outer in found:
        inner = (outer.usage.element, *outer.usage.fields.values()) if isinstance(outer, Mutable) else ()
        for part in outer.items if isinstance(outer, Tuple) else inner:
            found.extend(member for member in members(part) if member not in found)
    return found


def slots_for(usage: Usage, held: Iterable[Mutable]) -> int:
    """Roughly how many places among these objects and under them can hold one of this usage."""
    return sum(
        1 if kind.usage is usage else slots_for(usage, contents(kind)) * (1 + isinstance(kind, Sequence))
        for kind in held
    )


def reachable(kind: Type) -> list[Mutable]:
    found = list(dict.fromkeys(references(kind)))
    for outer in found:
        found.extend(inner for inner in contents(outer) if inner not in found)
    return found
