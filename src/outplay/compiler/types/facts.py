"""Type inference: facts only grow, and a program is translated again until they stop growing."""

from __future__ import annotations

import enum
import sys
import types
from collections.abc import Hashable, Iterable
from typing import Any, Literal

from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported

MAX_ATOMS = 4096
MAX_TUPLE_LENGTHS = 4
MAX_PARTS, MAX_DEPTH = 256, 12

Access = tuple[bool, tuple[int, str | None]]
"""Whether it is a write, then the number of the objects' usage, and the field if they have fields."""
Trait = Literal[
    "element", "length", "shape", "fields", "stored", "escapes", "mutated_at", "compared", "in_position",
    "built", "order_read", "order_lost", "tabled", "shuffled", "looped", "recursive", "marked", "factory",
    "maxlen",
]  # fmt: skip
"""The fields of a `Usage` that a pass can add to."""


def widen(kind: t.Type) -> t.Type:
    """Round integer ranges up to a few standard ones, so that inference ends quickly."""
    if isinstance(kind, t.Int) and not kind.dtype:
        ranges = (t.NATURAL, t.INT, t.Int(0, t.U64_MAX), t.Int(0, t.I128_MAX), t.WIDE)
        found = next(wider for wider in ranges if kind.within(wider.low, wider.high))
        return t.Int(found.low, found.high, maybe_bool=True) if kind.maybe_bool else found
    if isinstance(kind, t.Tuple):
        return t.Tuple(tuple(widen(item) for item in kind.items), kind.cls)
    if isinstance(kind, t.Union):
        return t.Union(tuple(widen(member) for member in kind.members))
    return kind


def is_plain_tuple(kind: t.Type) -> bool:
    return isinstance(kind, t.Tuple) and kind.cls is tuple


def is_long_tuple(kind: t.Type) -> bool:
    return isinstance(kind, t.Sequence) and kind.cls is tuple


class Facts:
    def __init__(self) -> None:
        self.changed = False
        self.usages: dict[Hashable, t.Usage] = {}
        self.types: dict[Hashable, t.Type] = {}
        self._flags: set[tuple[Flag, Hashable]] = set()
        self.accesses: dict[Hashable, frozenset[Access]] = {}
        """What each recursive function, and each type of kept generator, reads and writes."""
        self.atoms: dict[Hashable, t.Atom] = {}

    def flag(self, flag: Flag, about: Hashable = None) -> None:
        if not self.has(flag, about):
            self._flags.add((flag, about))
            self.changed = True

    def has(self, flag: Flag, about: Hashable = None) -> bool:
        return (flag, about) in self._flags

    def learn(self, key: Hashable, kind: t.Type) -> t.Type:
        """Make the type remembered under `key` cover `kind`."""
        known = self.types.get(key, t.NEVER)
        joined = self.types[key] = self.join(known, widen(kind))
        self.changed |= joined != known
        return joined

    def usage(self, key: Hashable) -> t.Usage:
        if key not in self.usages:
            self.usages[key] = t.Usage(len(self.usages))
        return self.usages[key]

    def note(self, kind: t.Mutable, name: Trait, value: Any) -> None:
        if getattr(kind.usage, name) != value:
            setattr(kind.usage, name, value)
            self.changed = True

    def note_accesses(self, key: Hashable, accesses: Iterable[Access]) -> None:
        known = self.accesses.get(key, frozenset())
        self.accesses[key] = known.union(accesses)
        self.changed |= self.accesses[key] != known

    def note_factory(self, kind: t.Mutable, factory: Any) -> None:
        if factory is not None:
            if kind.usage.factory is None:
                self.note(kind, "factory", factory)
            elif not is_same_factory(kind.usage.factory, factory):
                raise Unsupported("it mixes defaultdicts that have different defaults", "use plain dicts")

    def note_maxlen(self, kind: t.Mutable, maxlen: int | None) -> None:
        if maxlen != t.UNKNOWN_LENGTH:
            if kind.usage.maxlen not in (t.UNKNOWN_LENGTH, maxlen):
                raise Unsupported("it mixes deques of different maxlens", "give them the same, or use lists")
            self.note(kind, "maxlen", maxlen)

    def note_length(self, kind: t.Mutable, length: int | None) -> None:
        if length != t.UNKNOWN_LENGTH:
            known = kind.usage.length
            self.note(kind, "length", length if known in (t.UNKNOWN_LENGTH, length) else None)

    def note_shape(self, kind: t.Mutable, shape: tuple[int, ...] | None) -> None:
        if shape != ():
            self.note(kind, "shape", shape if kind.usage.shape in ((), shape) else None)

    def note_element(self, kind: t.Mutable, element: t.Type) -> None:
        known = kind.usage.element
        joined = self.join(known, element)
        if kind.usage.element is not known:  # the join came round a circle, and added to it
            joined = self.join(joined, kind.usage.element)
        self.note(kind, "element", joined)
        self._note_circles(kind, element)

    def note_field(self, kind: t.Mutable, name: str, value: t.Type) -> None:
        joined = self.join(kind.usage.fields.get(name, t.NEVER), value)
        self.note(kind, "fields", {**kind.usage.fields, name: joined})
        self._note_circles(kind, value)

    def _note_circles(self, kind: t.Mutable, inner: t.Type) -> None:
        """Every circle of types passes through objects of a class, which are then only referred to."""
        if kind not in (under := t.reachable(inner)):
            return
        if t.leads_back(kind, lambda held: () if isinstance(held, t.Instance) else t.contents(held)):
            kind.usage.stored = True  # keeps its size finite for the rest of the pass
            raise Unsupported(f"a {kind.family} contains others like itself", "link objects of a class")
        for held in under:
            if isinstance(held, t.Instance) and not held.usage.recursive and kind in t.reachable(held):
                self.note(held, "recursive", True)
                self.note(held, "marked", True)
                self.note_escape(held, stored=True)

    def note_seen(self, kind: t.Mutable, part: str) -> None:
        if part not in kind.usage.seen:
            kind.usage.seen |= {part}
            self.changed |= kind.usage.in_position

    def note_escape(self, kind: t.Type, stored: bool = False) -> None:
        for reference in t.references(kind):
            self.note(reference, "escapes", True)
            if stored:
                self.note(reference, "stored", True)

    def atom(self, obj: Any) -> t.Atom:
        key = atom_key(obj)
        if key not in self.atoms:
            if len(self.atoms) == MAX_ATOMS:
                raise Unsupported("it builds strings while it plays", "keep the position as numbers or marks")
            self.atoms[key] = t.Atom(len(self.atoms), obj)
        return self.atoms[key]

    def join_all(self, kinds: Iterable[t.Type]) -> t.Type:
        joined: t.Type = t.NEVER
        for kind in dict.fromkeys(kinds):
            joined = self.join(joined, kind)
        return joined

    def join(self, one: t.Type, other: t.Type) -> t.Type:
        """The least type that holds the values of both."""
        if one == other or other is t.NEVER:
            return one
        if one is t.NEVER:
            return other
        families = {member.family: member for member in t.members(one)}
        for member in t.members(other):
            known = families.get(member.family)
            families[member.family] = member if known is None else self._join_family(known, member)
        found = self._gather_tuples(self._gather_strings([families[name] for name in sorted(families)]))
        joined = found[0] if len(found) == 1 else t.Union(tuple(found))
        if joined.depth > MAX_DEPTH or len(joined.parts) > MAX_PARTS:
            raise Unsupported("a value keeps growing into larger tuples", "use a list")
        return joined

    def _join_family(self, one: t.Type, other: t.Type) -> t.Type:
        if one == other:
            return one
        one, other = (t.Int(0, 1, maybe_bool=True) if kind is t.BOOL else kind for kind in (one, other))
        if isinstance(one, t.Int) and isinstance(other, t.Int):
            maybe_bool = one.maybe_bool or other.maybe_bool
            return t.Int(min(one.low, other.low), max(one.high, other.high), one.dtype, maybe_bool)
        if isinstance(one, t.Symbol) and isinstance(other, t.Symbol):
            return t.Symbol(tuple(sorted({*one.atoms, *other.atoms}, key=lambda atom: atom.number)))
        if getattr(one, "cls", None) is not getattr(other, "cls", None):
            raise Unsupported(f"two different classes are both called {one.family}", "rename one")
        if isinstance(one, t.Tuple) and isinstance(other, t.Tuple):
            if len(one.items) != len(other.items):
                raise Unsupported(f"its {one.cls.__name__} objects differ in length", "use plain tuples")
            return t.Tuple(tuple(map(self.join, one.items, other.items)), one.cls)
        assert isinstance(one, t.Mutable) and isinstance(other, t.Mutable)
        if one.usage is not other.usage:
            self._merge(one, other.usage)
        return one.joined(other) if isinstance(one, t.Array) and isinstance(other, t.Array) else one

    def _merge(self, kind: t.Mutable, gone: t.Usage) -> None:
        kept = kind.usage
        gone.merged_into = kept
        self.changed = True
        kept.stored |= gone.stored
        kept.escapes |= gone.escapes
        kept.in_position |= gone.in_position
        kept.existing |= gone.existing
        kept.owners |= gone.owners
        kept.co_owners |= gone.co_owners
        kept.compared |= gone.compared
        kept.built |= gone.built
        kept.order_read |= gone.order_read
        kept.order_lost |= gone.order_lost
        kept.tabled |= gone.tabled
        kept.shuffled |= gone.shuffled
        kept.indexed |= gone.indexed
        kept.looped |= gone.looped
        kept.seen |= gone.seen
        kept.aliased |= gone.aliased
        self.note_factory(kind, gone.factory)
        self.note_maxlen(kind, gone.maxlen)
        self.note_accesses(kept.number, self.accesses.get(gone.number, frozenset()))
        kept.mutated_at = kept.mutated_at or gone.mutated_at
        kept.narrow = kept.narrow or gone.narrow
        self.note_length(kind, gone.length)
        self.note_shape(kind, gone.shape)
        self.note_element(kind, gone.element)

    def _gather_strings(self, found: list[t.Type]) -> list[t.Type]:
        """Where some strings are spelled out all are, so that equal strings have equal bytes."""
        text = next((kind for kind in found if t.is_text(kind)), None)
        symbol = next((kind for kind in found if isinstance(kind, t.Symbol)), None)
        if not isinstance(text, t.Sequence) or symbol is None:
            return found
        for word in (atom.obj for atom in symbol.atoms if type(atom.obj) is str):
            self.note_length(text, len(word))
            self.note_element(text, self.join_all(t.Symbol((self.atom(letter),)) for letter in word))
        self.note_escape(text)
        others = tuple(atom for atom in symbol.atoms if type(atom.obj) is not str)
        return [
            t.Symbol(others) if kind is symbol else kind for kind in found if others or kind is not symbol
        ]

    def _gather_tuples(self, found: list[t.Type]) -> list[t.Type]:
        """Tuples of many lengths, such as the paths of a jumping piece, become one sequence type."""
        short = [kind for kind in found if isinstance(kind, t.Tuple) and is_plain_tuple(kind)]
        long = next((kind for kind in found if isinstance(kind, t.Sequence) and is_long_tuple(kind)), None)
        if not short or (long is None and len(short) <= MAX_TUPLE_LENGTHS):
            return found
        element = widen(self.join_all(item for kind in short for item in kind.items))
        long = long or t.Sequence(self.usage(("tuples", element.family)), tuple)
        for kind in short:
            self.note_length(long, len(kind.items))
        self.note_element(long, element)
        self.note_escape(long)
        rest = [kind for kind in found if kind not in short and kind is not long]
        return sorted([*rest, long], key=lambda kind: kind.family)


def is_fraction(cls: object) -> bool:
    return "fractions" in sys.modules and cls is sys.modules["fractions"].Fraction


def atom_key(obj: object) -> Hashable:
    cls = type(obj)
    return (id(cls), obj) if isinstance(obj, str | bytes | enum.Enum) or is_fraction(cls) else id(obj)


def is_same_factory(one: Any, other: Any) -> bool:
    """Each game may make its own `lambda: 0`."""
    if not all(type(f) is types.FunctionType and not (f.__closure__ or f.__defaults__) for f in (one, other)):
        return one is other
    return one.__code__ is other.__code__ and one.__globals__ is other.__globals__
