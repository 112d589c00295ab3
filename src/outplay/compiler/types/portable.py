"""The portable form of a position, which says nothing of how compiled code lays it out.

It is a run of 64-bit words, each written seven bits to a byte, the lowest first. After `VERSION` come the
bodies of the objects, in the order in which they were first mentioned. The game is object 1.

    body    a count, then so many values: an object's fields by name, or a container's entries
    value   a head, which is a `Tag` plus eight times a number, and then what that tag says

The members of a set come in no particular order. If that matters, its body ends with a count and so many
words of its table. A bool is an integer. Only where the rules could tell
does one object in two places stay one. `intrinsics/packing.py` and `unpacking.py` are the compiled side.
"""

from __future__ import annotations

import enum
import itertools
import struct
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from outplay.compiler.types import kinds as t
from outplay.compiler.types import set_tables, sharing
from outplay.compiler.types.describe import entries, tuple_items
from outplay.compiler.types.encode import (
    MISSING,
    NO_CONSTANTS,
    Constants,
    Image,
    admit_array,
    admit_shape,
    field_reader,
    recogniser,
)
from outplay.compiler.types.facts import atom_key, is_fraction
from outplay.compiler.types.problems import Misfit

VERSION = 1
TAG_BITS = 3
SMALL = t.Int(-(1 << 59), (1 << 59) - 1)
_TABULATED = t.Int(-128, 511)


class Tag(enum.IntEnum):
    INTEGER = 0
    """The number is twice it, or for a negative one minus twice it, less 1."""
    WIDE = 1
    """An integer beyond `SMALL`: its low word follows, then its high one."""
    FLOAT = 2
    """Its bits follow."""
    TEXT = 3
    """So many code points follow."""
    TUPLE = 4
    """So many values follow."""
    NAME = 5
    """A constant: 0 for None, 1 for an attribute that is not set, else the code of its name."""
    RECORD = 6
    """The code of a class. Its fields follow as a tuple, or for a NumPy scalar its number."""
    OBJECT = 7
    """The code of a class, then the object's number, or 0 if it is new.

    A new array has no body: its extents follow at once, and then its elements row by row.
    """


def head(tag: Tag, number: int = 0) -> int:
    return number << TAG_BITS | tag


NONE, UNSET = head(Tag.NAME, 0), head(Tag.NAME, 1)


def _code(name: str) -> int:
    return 2 + zlib.crc32(name.encode(errors="replace"))


_BUILT_IN = (
    "list",
    "dict",
    "set",
    "frozenset",
    "deque",
    "defaultdict",
    "Counter",
    "OrderedDict",
    "bytearray",
)


def class_head(kind: t.Type) -> int:
    """For a record, a NumPy scalar or an object. The commonest classes have the shortest."""
    if isinstance(kind, t.Sequence):
        return head(Tag.OBJECT, _BUILT_IN.index(kind.cls.__name__))
    name = kind.cls.__qualname__ if isinstance(kind, t.Instance | t.Tuple) else kind.family
    return head(Tag.OBJECT if isinstance(kind, t.Mutable) else Tag.RECORD, len(_BUILT_IN) + _code(name))


def is_spelled_out(kind: t.Type) -> bool:
    """Whether it is a long tuple or a string, which is written where it is mentioned."""
    return isinstance(kind, t.Sequence) and kind.cls in (tuple, str)


def _name(obj: Any) -> str:
    if isinstance(obj, enum.Enum):
        return f"{type(obj).__qualname__}.{obj.name}"
    if isinstance(obj, bytes) or is_fraction(type(obj)):
        return repr(obj)
    return getattr(obj if callable(obj) else None, "__qualname__", type(obj).__qualname__)


def spellings(kind: t.Symbol) -> list[tuple[int, ...]]:
    """The words of each atom. Constants that have one name are counted off."""
    namesakes: Counter[str] = Counter()
    found = []
    for obj in (atom.obj for atom in kind.atoms):
        if type(obj) is str:
            found.append((head(Tag.TEXT, len(obj)), *map(ord, obj)))
        else:
            found.append((head(Tag.NAME, _code(_name(obj)) + (namesakes[_name(obj)] << 33)),))
            namesakes[_name(obj)] += 1
    return found


def vocabulary(position: t.Instance) -> list[Any]:
    """The codes that compiled code has built in. Those of another process's classes may differ."""
    named = (kind for kind in t.nested(position) if isinstance(kind, t.Symbol | t.Instance | t.Tuple))
    return [spellings(kind) if isinstance(kind, t.Symbol) else class_head(kind) for kind in named]


def are_told_apart(kind: t.Type) -> bool:
    """False if two of a union's classes have one code."""
    heads = [
        class_head(m) for m in t.members(kind) if isinstance(m, t.Instance | t.Tuple) and m.cls is not tuple
    ]
    return len(set(heads)) == len(heads)


def _bytes(*words: int) -> bytes:
    data = bytearray()
    for word in words:
        while word > 127:
            data.append(word & 127 | 128)
            word >>= 7
        data.append(word)
    return bytes(data)


def _integer(number: int) -> bytes:
    if SMALL.low <= number <= SMALL.high:
        return _bytes(head(Tag.INTEGER, number << 1 ^ number >> 63))
    return _bytes(Tag.WIDE, number & t.U64_MAX, number >> 64 & t.U64_MAX)


def _float(number: float) -> bytes:
    return _bytes(Tag.FLOAT, int.from_bytes(struct.pack("<d", number), "little"))


_INTEGERS = {number: _integer(number) for number in range(_TABULATED.low, _TABULATED.high + 1)}


class _Draft(Image):
    def __init__(self, constants: Constants) -> None:
        super().__init__(0, constants)
        self.objects: list[tuple[_Write, Any]] = []
        self.numbers: dict[tuple[int, int], int] = {}
        """Of the objects that may come again, by their id and their usage."""


_Write = Callable[[_Draft, Any], None]


class Writer:
    """Python's side, for a type whose facts have settled. It raises `Misfit` for what that cannot hold."""

    def __init__(self, position: t.Instance) -> None:
        self._shared = sharing.shared_kinds(position)
        self._bodies: dict[t.Mutable, _Write] = {}
        for kind in t.reachable(position):
            if not is_spelled_out(kind):
                self._bodies[kind] = self._body(kind)
        self._mention_game = self._object(position)

    def __call__(self, game: Any, constants: Constants = NO_CONSTANTS) -> bytes:
        draft = _Draft(constants)
        self._mention_game(draft, game)
        draft.data[:] = _bytes(VERSION)
        for write, obj in draft.objects:
            write(draft, obj)
        return bytes(draft.data)

    def _value(self, kind: t.Type) -> _Write:
        members = [(recogniser(member), self._member(member)) for member in t.members(kind)]
        table, classes = _table(kind)

        def write(draft: _Draft, obj: Any) -> None:
            if type(obj) in classes and obj in table:
                draft.data += table[obj]
                return
            for recognises, write_member in members:
                if recognises(obj):
                    return write_member(draft, obj)
            raise Misfit(f"a {type(obj).__name__} is not the {kind.family} that was compiled for")

        return write

    def _values(self, kind: t.Type) -> Callable[[_Draft, Sequence[Any]], None]:
        write, columns = self._value(kind), _columns(kind)

        def write_all(draft: _Draft, items: Sequence[Any]) -> None:
            if (found := columns(items)) is not None:
                pieces = (
                    found[0] if len(found) == 1 else itertools.chain.from_iterable(zip(*found, strict=True))
                )
                draft.data += b"".join(pieces)
                return
            for item in items:
                write(draft, item)

        return write_all

    def _member(self, kind: t.Type) -> _Write:
        """For an object already known to be of the type's family."""
        if isinstance(kind, t.Tuple):
            return self._tuple(kind)
        if isinstance(kind, t.Sequence) and is_spelled_out(kind):
            return self._spelled_out(kind)
        if isinstance(kind, t.Mutable):
            return self._object(kind)
        spell = _speller(kind)
        return lambda draft, obj: draft.data.extend(spell(obj))

    def _tuple(self, kind: t.Tuple) -> _Write:
        items = list(map(self._value, kind.items))
        start = _bytes(*([] if kind.cls is tuple else [class_head(kind)]), head(Tag.TUPLE, len(items)))

        def write(draft: _Draft, obj: Any) -> None:
            draft.data += start
            for write_item, item in zip(items, tuple_items(obj), strict=True):
                write_item(draft, item)

        return write

    def _spelled_out(self, kind: t.Sequence) -> _Write:
        write_all = self._values(kind.element)
        letters = {atom.obj for atom in kind.element.atoms} if isinstance(kind.element, t.Symbol) else set()

        def write(draft: _Draft, obj: Any) -> None:
            _check_length(kind, obj)
            if kind.cls is tuple:
                draft.data += _bytes(head(Tag.TUPLE, len(obj)))
                write_all(draft, obj)
            elif letters.issuperset(obj):
                draft.data += _bytes(head(Tag.TEXT, len(obj)), *map(ord, obj))
            else:
                raise Misfit(f"{obj!r:.80} has a letter that was not compiled for")

        return write

    def _object(self, kind: t.Mutable) -> _Write:
        start, usage = _bytes(class_head(kind)), kind.usage
        is_shared, is_changed = kind in self._shared, usage.mutated_at is not None
        write_marks = self._values(kind.element) if isinstance(kind, t.Array) and kind.holds_marks else None

        def mention(draft: _Draft, obj: Any) -> None:
            if is_shared:
                number = draft.numbers.setdefault((id(obj), usage.number), len(draft.objects) + 1)
                if number <= len(draft.objects):
                    if isinstance(kind, t.Array):
                        admit_shape(kind, obj)
                    draft.data += start + _bytes(number)
                    return
            draft.data += start + b"\0"
            draft.objects.append((self._bodies[kind], obj))
            if isinstance(kind, t.Array):
                admit_array(kind, draft, obj)
                draft.data += _bytes(*obj.shape)
                (write_marks or _write_numbers)(draft, obj.ravel().tolist())
            else:
                draft.claim(obj, is_changed)

        return mention

    def _body(self, kind: t.Mutable) -> _Write:
        if isinstance(kind, t.Instance):
            fields, read = (
                [(name, self._value(field)) for name, field, _ in kind.layout()],
                field_reader(kind),
            )
            count = _bytes(len(fields))

            def write_fields(draft: _Draft, obj: Any) -> None:
                draft.data += count
                for name, write in fields:
                    write(draft, read(obj, name, MISSING))

            return write_fields
        if not isinstance(kind, t.Sequence):
            return lambda draft, array: None
        write_all = self._values(kind.element)

        def write_entries(draft: _Draft, obj: Any) -> None:
            _check_length(kind, obj)
            draft.data += _bytes(len(obj))
            write_all(draft, obj if type(obj) is list else entries(obj))
            if kind.usage.tabled:
                table = set_tables.table_of(obj)
                draft.data += _bytes(len(table), *(word & t.U64_MAX for word in table))

        return write_entries


def _check_length(kind: t.Sequence, obj: Any) -> None:
    if kind.length not in (None, len(obj)):
        raise Misfit(f"a {kind.family} has {len(obj)} items, not {kind.length}")


def _write_numbers(draft: _Draft, numbers: Sequence[Any]) -> None:
    if numbers and type(numbers[0]) is float:
        draft.data += b"".join(map(_float, numbers))
    else:
        draft.data += b"".join([_INTEGERS.get(number) or _integer(number) for number in numbers])


def _speller(kind: t.Type) -> Callable[[Any], bytes]:
    """For a value that holds no others."""
    start = _bytes(class_head(kind)) if t.dtype_of(kind) else b""
    if isinstance(kind, t.Symbol):
        spelled = {
            atom_key(a.obj): _bytes(*words) for a, words in zip(kind.atoms, spellings(kind), strict=True)
        }
        return lambda obj: spelled[atom_key(obj)]
    if t.is_float(kind):
        return lambda obj: start + _float(obj)
    if kind in (t.NONE, t.UNSET):
        return lambda obj: _bytes(NONE if obj is None else UNSET)
    span = kind if isinstance(kind, t.Int) else t.Int(0, 1)

    def spell(obj: Any) -> bytes:
        if not span.low <= (number := int(obj)) <= span.high:
            raise Misfit(f"{number} is out of range")
        return start + _integer(number)

    return spell


def _table(kind: t.Type) -> tuple[dict[Any, bytes], frozenset[type]]:
    """A shortcut for the small numbers and the marks of a board, with their classes."""
    table: dict[Any, bytes] = {}
    classes: set[type] = set()
    for member in t.members(kind):
        if member is t.BOOL or (isinstance(member, t.Int) and not member.dtype):
            span = member if isinstance(member, t.Int) else t.Int(0, 1)
            table |= {number: data for number, data in _INTEGERS.items() if span.low <= number <= span.high}
            classes |= {bool} if member is t.BOOL else {int, bool} if span.maybe_bool else {int}
        elif member is t.NONE or isinstance(member, t.Symbol):
            marks = (
                [a.obj for a in member.atoms if type(a.obj) is str]
                if isinstance(member, t.Symbol)
                else [None]
            )
            table |= dict(zip(marks, map(_speller(member), marks), strict=True))
            classes.update(map(type, marks))
    return table, frozenset(classes)


def _columns(kind: t.Type) -> Callable[[Sequence[Any]], list[Iterable[bytes]] | None]:
    """A shortcut for many such values, or tuples of them: their bytes, column by column, or else None."""
    if not isinstance(kind, t.Tuple) or kind.cls is not tuple:
        table, classes = _table(kind)
        return lambda items: (
            [map(table.__getitem__, items)]
            if classes.issuperset(map(type, items)) and all(map(table.__contains__, items))
            else None
        )
    start, inner = _bytes(head(Tag.TUPLE, len(kind.items))), list(map(_columns, kind.items))

    def columns(items: Sequence[Any]) -> list[Iterable[bytes]] | None:
        if set(map(type, items)) != {tuple} or set(map(len, items)) != {len(inner)}:
            return None
        found: list[Iterable[bytes]] = [itertools.repeat(start, len(items))]
        for take, column in zip(inner, zip(*items, strict=True), strict=True):
            if (more := take(column)) is None:
                return None
            found += more
        return found

    return columns
