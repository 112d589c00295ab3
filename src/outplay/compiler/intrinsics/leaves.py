"""Any value as a stream of *leaves*: whole numbers, each with a hash of the path that leads to it.

Python and compiled code give the same leaves, whatever the layout. Stored models rely on these hashes.
"""

from __future__ import annotations

import array
import enum
import numbers
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from outplay.compiler.emit import convert, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Consumer, Intrinsic, Runtime, Stream, Value
from outplay.compiler.frontend import attributes, calls, containers, iteration, objects, symbols
from outplay.compiler.intrinsics.paths import (
    ABSENT,
    ROOT,
    real_leaf,
    summed,
    whole_leaves,
    wide_leaves,
    word_leaves,
)
from outplay.compiler.intrinsics.primitives import word
from outplay.compiler.library import arrays
from outplay.compiler.library.mixing import MASK, step
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import (
    field_names,
    is_array,
    is_numpy_scalar,
    stored_attribute,
    tuple_items,
)
from outplay.compiler.types.encode import MISSING
from outplay.core.copying import attributes as own_attributes
from outplay.core.copying import is_native

Leaf = tuple[int, int]
MAX_NESTING = 16


def name_code(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) | 1 << 32


def _atom_code(atom: Any) -> int:
    if isinstance(atom, enum.Enum):
        return name_code(str(atom.name))
    is_number = isinstance(atom, numbers.Number)
    return name_code(repr(atom) if is_number else getattr(atom, "__name__", type(atom).__name__))


def _parts(value: Any) -> Iterator[tuple[int, Any]] | None:
    """The things inside a value, each with its step; None if it has no inside."""
    if isinstance(value, enum.Enum | numbers.Number):
        return None
    if isinstance(value, list | tuple | deque | bytes | bytearray | array.array) or is_array(value):
        return enumerate(value.reshape(1) if is_array(value) and not value.ndim else value)
    if isinstance(value, dict):
        return ((code_in_python(key), item) for key, item in value.items())
    if isinstance(value, set | frozenset):
        return ((code_in_python(member), True) for member in value)
    if field_names(type(value)) is not None:
        return enumerate(tuple_items(value))
    if type(value) is not object and not any(map(is_native, type(value).__mro__[:-1])):
        return ((name_code(name), item) for name, item in own_attributes(value).items())
    return None


def _walk(value: Any, path: int, inside: tuple[int, ...]) -> Iterator[Leaf]:
    value = value.item() if is_numpy_scalar(value) else value
    if type(value) in (int, bool):
        yield from whole_leaves(path, int(value))
    elif type(value) is float:
        yield real_leaf(path, value)
    elif type(value) is str:
        yield from ((step(step(path, place), ord(letter)), 1) for place, letter in enumerate(value))
    elif value is None:
        yield step(path, ABSENT), 1
    elif (parts := _parts(value)) is None:
        yield step(path, _atom_code(value)), 1
    elif id(value) not in inside and len(inside) < MAX_NESTING:
        for key, part in parts:
            yield from _walk(part, step(path, key), (*inside, id(value)))


def code_in_python(value: Any) -> int:
    return summed(_walk(value, ROOT, ()))


def leaves_in_python(holder: Any, names: tuple[str, ...]) -> Iterator[Leaf]:
    for name in names:
        if (value := stored_attribute(holder, name, MISSING)) is not MISSING:
            yield from _walk(value, name_code(name), (id(holder),))


class _Walker:
    """Emits what `_walk` does, for a value whose type is known."""

    def __init__(self, b: Builder, consume: Consumer, inside: Sequence[Runtime] = ()) -> None:
        self._b, self._consume, self._inside = b, consume, inside

    def walk(self, value: Value, path: Value) -> None:
        objects.for_each_class(self._b, value, lambda member: self._member(member, path) or values.NONE)

    def _step(self, path: Value, key: Value | int) -> Value:
        return calls.call_python(self._b, step, path, key if isinstance(key, Value) else Const(key))

    def _flag(self, path: Value, key: Value | int) -> None:
        self._consume(convert.pack(self._b, [self._step(path, key), Const(1)]))

    def _each(self, items: iteration.Indexed | None, action: Callable[[Value, Value], None]) -> None:
        assert items is not None
        numbered = iteration.Indexed(items.length, lambda index: index)
        iteration.iterate(self._b, iteration.stream_of(self._b, numbered), lambda i: action(i, items.item(i)))

    def _member(self, value: Value, path: Value) -> Value | None:
        b = self._b
        if values.is_none(value):
            self._flag(path, ABSENT)
        elif isinstance(value, Const) and (parts := _parts(value.obj)) is not None:
            for key, part in parts:
                self.walk(Const(part), self._step(path, key))
        elif not values.is_unset(value):
            lowered = convert.lower(b, value)
            if isinstance(lowered.type, t.Symbol):
                self._symbol(value, path)
            elif isinstance(lowered.type, t.Instance | t.Sequence):
                self._object(lowered, path)
            else:
                self._runtime(lowered, path)
        return None

    def _object(self, value: Runtime, path: Value) -> None:
        """A way back to an object that holds it adds nothing. A chain is left to Python."""
        b = self._b
        if (outer := next((each for each in self._inside if each.type == value.type), None)) is None:
            _Walker(b, self._consume, (*self._inside, value))._runtime(value, path)
        else:
            b.require(b.op(f"icmp eq ptr {outer.ref}, {value.ref}"), "a model looks along a chain of objects")

    def _symbol(self, value: Value, path: Value) -> None:
        b = self._b
        if objects.class_of(value) is str:
            self._each(iteration.indexed(b, value), lambda i, letter: self._entry(str, i, letter, path))
        elif isinstance(value, Const) or all(_parts(x) is None for x in symbols.possibilities(value) or ()):
            self._flag(path, symbols.tabulate(b, _atom_code, [value]))
        else:
            assert isinstance(value, Runtime)
            symbols.for_each_atom(b, value, lambda atom: self._member(atom, path))

    def _runtime(self, value: Runtime, path: Value) -> None:
        b, kind = self._b, value.type
        if t.is_float(kind):
            self._consume(calls.call_python(b, real_leaf, path, value))
        elif isinstance(kind, t.Int) and not kind.is_word:
            number = Runtime(t.WIDE, (convert.resize(b, value, 128),))
            iteration.iterate(b, calls.call_python(b, wide_leaves, path, number), self._consume)
        elif isinstance(kind, t.Int) or kind is t.BOOL:
            number = Runtime(t.INT, (word(b, value),))
            if not isinstance(kind, t.Int) or -MASK <= kind.low <= kind.high <= MASK:
                self._consume(convert.pack(b, [path, number]))
            else:
                iteration.iterate(b, calls.call_python(b, word_leaves, path, number), self._consume)
        elif isinstance(kind, t.Tuple):
            for place, item in enumerate(convert.unpack(value)):
                self.walk(item, self._step(path, place))
        elif isinstance(kind, t.Instance):
            for name in sorted(kind.usage.fields):
                self.walk(attributes.read_or_unset(b, value, name), self._step(path, name_code(name)))
        elif arrays.is_array_value(value):
            self._each(arrays.rows(b, value), lambda i, row: self.walk(row, self._step(path, i)))
        else:
            cls = containers.container_class(value)
            self._each(iteration.entries_of(b, value), lambda i, entry: self._entry(cls, i, entry, path))

    def _entry(self, cls: type | None, place: Value, entry: Value, path: Value) -> None:
        b = self._b
        if cls is str:
            self._flag(self._step(path, place), calls.call_python(b, ord, entry))
        elif cls is dict:
            key, item = iteration.unpack(b, entry, 2)
            self.walk(item, self._step(path, _code(b, key)))
        elif cls in (set, frozenset):
            self._flag(path, _code(b, entry))
        else:
            self.walk(entry, self._step(path, place))


def _code(b: Builder, value: Value) -> Value:
    stream = Stream(lambda consume: _Walker(b, consume).walk(value, Const(ROOT)), b.loop_depth)
    return calls.call_python(b, summed, stream)


def _leaves(b: Builder, holder: Value, names: Value) -> Value:
    assert isinstance(names, Const)

    def run(consume: Consumer) -> None:
        for name in names.obj:
            walker = _Walker(b, consume, [holder] if isinstance(holder, Runtime) else [])
            walker.walk(attributes.read_or_unset(b, holder, name), Const(name_code(name)))

    return Stream(run, b.loop_depth)


@dataclass(eq=False)
class _Twin(Intrinsic):
    """An intrinsic that Python can call too."""

    python: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.python(*arguments)


leaves: Callable[[Any, tuple[str, ...]], Iterator[Leaf]] = _Twin(_leaves, leaves_in_python)
"""`leaves(holder, names)`: the leaves of these attributes."""
code: Callable[[Any], int] = _Twin(_code, code_in_python)
"""`code(value)`: a hash of all its leaves, from 0 to 2**62."""
