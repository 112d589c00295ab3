"""Any value as a stream of *leaves*: whole numbers, each with a hash of the path that leads to it.

Python and compiled code give the same leaves, whatever the layout. Stored models rely on these hashes.
"""

from __future__ import annotations

import array
import dataclasses
import enum
import numbers
import struct
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import Any

from outplay.compiler.emit import convert, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Consumer, Intrinsic, Runtime, Stream, Value
from outplay.compiler.frontend import attributes, calls, containers, iteration, objects, symbols
from outplay.compiler.frontend import numbers as real_numbers
from outplay.compiler.intrinsics.paths import (
    ABSENT,
    PLACE,
    ROOT,
    SHAPE,
    exact_real_leaves,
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
from outplay.errors import LimitError

Leaf = tuple[int, int]
MAX_NESTING = 16
EXACT, ORDERED = 2, 3
"""For `whole`, beyond True: floats are not rounded; and the order of a dict counts too."""


def name_code(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) | 1 << 32


def _atom_code(atom: Any) -> int:
    if isinstance(atom, enum.Enum):
        return name_code(str(atom.name))
    is_number = isinstance(atom, numbers.Number)
    return name_code(repr(atom) if is_number else getattr(atom, "__name__", type(atom).__name__))


def _parts(value: Any, whole: int = False) -> Iterator[tuple[int, Any]] | None:
    """The things inside a value, each with its step; None if it has no inside."""
    if isinstance(value, enum.Enum | numbers.Number):
        return None
    if isinstance(value, list | tuple | deque | bytes | bytearray | array.array) or is_array(value):
        return enumerate(value.reshape(1) if is_array(value) and not value.ndim else value)
    if isinstance(value, dict):
        return ((code_in_python(key, whole), item) for key, item in value.items())
    if isinstance(value, set | frozenset):
        return ((code_in_python(member, whole), True) for member in value)
    if field_names(type(value)) is not None:
        return enumerate(tuple_items(value))
    if type(value) is not object and not any(map(is_native, type(value).__mro__[:-1])):
        return ((name_code(name), item) for name, item in own_attributes(value).items())
    return None


def _shape(cls: type | None, length: int) -> int:
    """For a `whole` walk, what tells apart values whose parts are alike, or that have none."""
    return name_code(cls.__name__) if cls is not None and dataclasses.is_dataclass(cls) else length


def _walk(value: Any, path: int, inside: tuple[int, ...], whole: int = False) -> Iterator[Leaf]:
    value = value.item() if is_numpy_scalar(value) else value
    if type(value) in (int, bool):
        yield from whole_leaves(path, int(value))
    elif type(value) is float and whole >= EXACT:
        yield from exact_real_leaves(path, value, struct.unpack("q", struct.pack("d", value))[0])
    elif type(value) is float:
        yield real_leaf(path, value)
    elif type(value) is str:
        yield from ((step(step(path, place), ord(letter)), 1) for place, letter in enumerate(value))
    elif value is None:
        yield step(path, ABSENT), 1
    elif (found := _parts(value, whole)) is None:
        yield step(path, _atom_code(value)), 1
    elif id(value) in inside or len(inside) >= MAX_NESTING:
        if whole >= EXACT and id(value) not in inside:
            raise LimitError(f"a position's objects nest more than {MAX_NESTING} deep")
    else:
        parts = list(found)
        if whole:
            yield step(path, SHAPE), _shape(type(value), len(parts) if isinstance(value, Sized) else 0)
        for place, (key, part) in enumerate(parts):
            if whole == ORDERED and isinstance(value, dict):
                yield step(step(path, key), PLACE), place
            yield from _walk(part, step(path, key), (*inside, id(value)), whole)


def code_in_python(value: Any, whole: int = False) -> int:
    return summed(_walk(value, ROOT, (), whole))


def leaves_in_python(holder: Any, names: tuple[str, ...], whole: int = False) -> Iterator[Leaf]:
    for name in names:
        if (value := stored_attribute(holder, name, MISSING)) is not MISSING:
            yield from _walk(value, name_code(name), (id(holder),), whole)


class _Walker:
    """Emits what `_walk` does, for a value whose type is known."""

    def __init__(
        self, b: Builder, consume: Consumer, inside: Sequence[Runtime] = (), whole: int = False
    ) -> None:
        self._b, self._consume, self._inside, self._whole = b, consume, inside, whole

    def _mark(self, path: Value, shape: Value | int) -> None:
        if self._whole:
            number = shape if isinstance(shape, Value) else Const(shape)
            self._consume(convert.pack(self._b, [self._step(path, SHAPE), number]))

    def _place(self, path: Value, place: Value) -> None:
        if self._whole == ORDERED:
            self._consume(convert.pack(self._b, [self._step(path, PLACE), place]))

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
        elif isinstance(value, Const) and (found := _parts(value.obj, self._whole)) is not None:
            parts = list(found)
            self._mark(path, _shape(type(value.obj), len(parts) if isinstance(value.obj, Sized) else 0))
            for place, (key, part) in enumerate(parts):
                if isinstance(value.obj, dict):
                    self._place(self._step(path, key), Const(place))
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
            _Walker(b, self._consume, (*self._inside, value), self._whole)._runtime(value, path)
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
        if t.is_float(kind) and self._whole >= EXACT:
            real = Runtime(t.FLOAT, (real_numbers.to_float(b, value),))
            bits = Runtime(t.INT, (b.op(f"bitcast double {real.ref} to i64"),))
            iteration.iterate(b, calls.call_python(b, exact_real_leaves, path, real, bits), self._consume)
        elif t.is_float(kind):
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
            self._mark(path, _shape(kind.cls, len(kind.items)))
            for place, item in enumerate(convert.unpack(value)):
                self.walk(item, self._step(path, place))
        elif isinstance(kind, t.Instance):
            self._mark(path, _shape(kind.cls, 0))
            for name in sorted(kind.usage.fields):
                self.walk(attributes.read_or_unset(b, value, name), self._step(path, name_code(name)))
        elif arrays.is_array_value(value):
            self._mark(path, iteration.length(b, value) if self._whole else 0)
            self._each(arrays.rows(b, value), lambda i, row: self.walk(row, self._step(path, i)))
        else:
            cls = containers.container_class(value)
            if self._whole and cls is not str:
                self._mark(path, iteration.length(b, value))
            self._each(iteration.entries_of(b, value), lambda i, entry: self._entry(cls, i, entry, path))

    def _entry(self, cls: type | None, place: Value, entry: Value, path: Value) -> None:
        b = self._b
        if cls is str:
            self._flag(self._step(path, place), calls.call_python(b, ord, entry))
        elif cls is dict:
            key, item = iteration.unpack(b, entry, 2)
            self._place(inner := self._step(path, _code(b, key, Const(self._whole))), place)
            self.walk(item, inner)
        elif cls in (set, frozenset):
            self._flag(path, _code(b, entry, Const(self._whole)))
        else:
            self.walk(entry, self._step(path, place))


def _code(b: Builder, value: Value, whole: Value = values.FALSE) -> Value:
    assert isinstance(whole, Const)
    stream = Stream(lambda consume: _Walker(b, consume, (), whole.obj).walk(value, Const(ROOT)), b.loop_depth)
    return calls.call_python(b, summed, stream)


def _leaves(b: Builder, holder: Value, names: Value, whole: Value = values.FALSE) -> Value:
    assert isinstance(names, Const) and isinstance(whole, Const)

    def run(consume: Consumer) -> None:
        for name in names.obj:
            walker = _Walker(b, consume, [holder] if isinstance(holder, Runtime) else [], whole.obj)
            walker.walk(attributes.read_or_unset(b, holder, name), Const(name_code(name)))

    return Stream(run, b.loop_depth)


@dataclass(eq=False)
class _Twin(Intrinsic):
    """An intrinsic that Python can call too."""

    python: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.python(*arguments)


leaves: Callable[..., Iterator[Leaf]] = _Twin(_leaves, leaves_in_python)
"""`leaves(holder, names, whole=False)`: the leaves of these attributes."""
code: Callable[..., int] = _Twin(_code, code_in_python)
"""`code(value)`: a hash of all its leaves, from 0 to 2**62. `code(value, True)` is of the whole value."""
