"""The types of objects that are handled through a pointer, and what is known of their use."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.types.kinds.immutable import NEVER, Type, class_name, numpy_scalar
from outplay.compiler.types.problems import Location

REFERENCE_SIZE = 8
UNKNOWN_LENGTH = -1
GLOBAL_OWNER = ""
"""Among the names of attributes, it stands for a module or a class."""

#  A growable sequence:  | length: i32 | capacity: i32 | offset to the elements: i64 |
#  A dict or a set then has the offset to its index, or 0. A deque has the places free before its first.
HEADER_SIZE = 16
#  Before an object that can be in two places:  | a sequence's tally: i64 | mark: i32 |
MARK_SIZE, TALLY_SIZE = 4, 8
ELEMENTS, LENGTH_SEEN = "[]", "len()"
"""What can be seen of a sequence or an array, as a field is of an object."""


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
    foreign: dict[str, str] = field(default_factory=dict)
    """The fields that cannot be laid out, such as a window, with the reason. The rules must not use them."""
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
    """For arrays: only NumPy knows that order. For sets: it differs between processes."""
    tabled: bool = False
    """For sets: they have CPython's hash table, since their order matters."""
    shuffled: bool = False
    """For lists: some are filled in the order of a dict, which is left out of keys if theirs is not read."""
    indexed: bool = False
    """For dicts and sets: some that Python made are long enough for an index."""
    looped: bool = False
    """For dicts: their order may show, if only in that of the moves."""
    seen: frozenset[str] = frozenset()
    """The parts on which something can depend. The others are only written, and stay out of keys."""
    aliased: bool = False
    """Python made a position that holds one of them in two places."""
    recursive: bool = False
    """For objects: they can lead to others of their class."""
    marked: bool = False
    """It can matter whether two are one, so a walk over them must notice."""
    maxlen: int | None = UNKNOWN_LENGTH
    """For a deque."""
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
        """Whether each object has a mark, by which a walk notices that it has met it before."""
        return not self.inline and self.usage.marked

    @property
    def prefix_size(self) -> int:
        return MARK_SIZE if self.marked else 0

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
        if self.length is not None:
            return self.length * self.element.size
        return HEADER_SIZE + (8 if self.is_keyed or self.cls is deque else 0)

    @property
    def prefix_size(self) -> int:
        return MARK_SIZE + TALLY_SIZE * self.usage.in_position if self.marked else 0

    @property
    def is_keyed(self) -> bool:
        return issubclass(self.cls, dict | set | frozenset)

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
        return class_name(self.cls)


def packed_strides(extents: tuple[int | None, ...], size: int | None) -> list[int | None]:
    """Those of elements of this size that lie row by row without gaps. None for each that is not known."""
    strides: list[int | None] = []
    for length in reversed(extents):
        strides.insert(0, size)
        size = None if length is None or size is None else length * size
    return strides


class Array(Mutable):
    """A NumPy array or a view of one: a pointer, then its extents, then its strides in bytes."""

    def __init__(
        self, usage: Usage, dtype: str, extents: tuple[int | None, ...], is_packed: bool, is_whole: bool
    ) -> None:
        super().__init__(usage)
        self.dtype = dtype
        self.extents, self.ndim = extents, len(extents)
        """None for each that is only known as the rules run."""
        self.is_packed = is_packed
        """It certainly lies row by row without gaps."""
        self.is_whole = is_whole
        """It is certainly no view, so its address says which array it is."""

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Array) and super().__eq__(other)):
            return False
        return (self.extents, self.is_packed, self.is_whole) == (
            other.extents,
            other.is_packed,
            other.is_whole,
        )

    def with_numerals(self, operands: Iterable[str]) -> list[str]:
        """The operands of its extents and strides, with a numeral in place of each that is known."""
        strides = packed_strides(self.extents, self.element.size if self.is_packed else None)
        pairs = zip((*self.extents, *strides), operands, strict=True)
        return [operand if known is None else str(known) for known, operand in pairs]

    def joined(self, other: Array) -> Array:
        extents = tuple(p if p == q else None for p, q in zip(self.extents, other.extents, strict=True))
        is_packed, is_whole = self.is_packed and other.is_packed, self.is_whole and other.is_whole
        return Array(self.usage, self.dtype, extents, is_packed, is_whole)

    def __hash__(self) -> int:
        return hash(self.family)

    @property
    def holds_marks(self) -> bool:
        """Strings or objects, which are laid out as in a list. None of them may hold others."""
        return self.dtype == "object" or self.dtype.startswith("U")

    @property
    def element(self) -> Type:
        return self.usage.element if self.holds_marks else numpy_scalar(self.dtype)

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
