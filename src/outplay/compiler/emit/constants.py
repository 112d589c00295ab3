"""The Python objects that are compiled in: their types, their addresses and their bytes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import MAX_NESTING, Describer, is_numpy_scalar
from outplay.compiler.types.encode import Indexer, encode
from outplay.compiler.types.facts import Facts, atom_key, is_fraction
from outplay.compiler.types.problems import Misfit, Unsupported
from outplay.compiler.types.subject import Subject
from outplay.core.copying import sets

_ESCAPES = [f"\\{byte:02X}" for byte in range(256)]


def _is_table(obj: Any, depth: int = 0) -> bool:
    is_tuple = type(obj) is tuple and depth <= MAX_NESTING
    return is_tuple and all(type(item) in (int, float) or _is_table(item, depth + 1) for item in obj)


class ConstantPool:
    def __init__(self, facts: Facts, subject: Subject | None) -> None:
        self._facts, self._subject = facts, subject
        self._types: dict[Hashable, t.Type] = {}
        self._keys: dict[int, tuple[Any, tuple[Any, ...]]] = {}
        self._guarded: dict[Hashable, tuple[t.Type, Any]] = {}
        """The constants that hold objects of a type that is changed elsewhere."""

    def begin_pass(self) -> None:
        self._globals: dict[Hashable, tuple[str, t.Type, Any]] = {}
        for key, (kind, obj) in self._guarded.items():
            self._globals[key] = (f"@constant{len(self._globals)}", kind, obj)

    def place(self, obj: Any, as_sequence: bool = False) -> tuple[t.Type, str]:
        """A constant's type, and the address of a slot that holds it."""
        key = (self.key_of(obj), as_sequence)
        if key not in self._types:
            describer = Describer(self._facts, "constant", self._subject.owners if self._subject else {})
            describe = describer.describe_sequence if as_sequence else describer.describe
            had_changed = self._facts.changed
            self._types[key] = describe([obj], key)
            if _is_table(obj):  # its types are its own, so nothing was translated without them
                self._facts.changed = had_changed
        kind = self._types[key]
        if isinstance(kind, t.Symbol):
            return kind, ""
        return kind, self._globals.setdefault(key, (f"@constant{len(self._globals)}", kind, obj))[0]

    def key_of(self, obj: Any, depth: int = 0) -> Hashable:
        """Tuples are often made afresh on each pass, so they are known by their contents."""
        if type(obj) in (int, float, str, bool, range) or obj is None or is_fraction(type(obj)):
            return repr(obj)
        if isinstance(obj, str):
            return atom_key(obj)
        if is_numpy_scalar(obj):
            return obj.dtype.name, repr(obj.item())
        if id(obj) not in self._keys:
            by_value = isinstance(obj, tuple | frozenset) and depth <= MAX_NESTING
            table = isinstance(obj, frozenset) and sets.traces(obj)
            parts = tuple(self.key_of(part, depth + 1) for part in obj) if by_value else id(obj)
            self._keys[id(obj)] = obj, (type(obj), table, parts)
        return self._keys[id(obj)][1]

    def guard(self, usage: t.Usage) -> None:
        for key, (_, kind, obj) in self._globals.items():
            if key not in self._guarded and any(held.usage is usage for held in t.reachable(kind)):
                self._guarded[key] = (kind, obj)
                self._facts.changed = True

    def among(self, usage: t.Usage) -> list[str]:
        """The addresses of the constants that hold objects of this usage, though it is changed."""
        guarded = self._guarded.items()
        return [
            self._globals[key][0]
            for key, (kind, _) in guarded
            if any(held.usage is usage for held in t.reachable(kind))
        ]

    def definitions(self, indexer: Indexer) -> Iterator[str]:
        for key, (name, kind, obj) in self._globals.items():
            try:
                data = encode(kind, obj, indexer) + bytes(8)
            except Misfit as misfit:
                raise Unsupported(f"a constant cannot be laid out: {misfit}") from None
            text = "".join(map(_ESCAPES.__getitem__, data))
            yield f'{name} = internal constant [{len(data)} x i8] c"{text}", align 8'
            if key in self._guarded:
                yield f"{name}.size = internal constant i64 {len(data) - 1}"
