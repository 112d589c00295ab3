"""NumPy arrays: indexing, views and elementwise operations."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from outplay.compiler.emit import convert, flow, looping, memory, stores, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import barrier
from outplay.compiler.emit.values import Const, Consumer, Pack, Runtime, Slice, Stream, Value
from outplay.compiler.frontend import calls, containers, iteration, numbers, objects, operators, subscripts
from outplay.compiler.library import array_order, marks
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import is_array
from outplay.compiler.types.problems import Unsupported

MISMATCH = "the shapes of two arrays differ"


@dataclass
class View:
    """An array taken apart. Extents and strides are operands, which are numerals when they are known."""

    kind: t.Array
    data: str
    shape: list[str]
    strides: list[str]
    is_new: bool = False

    def value(self) -> Runtime:
        extents = tuple(int(length) if length.isdigit() else None for length in self.shape)
        packed = t.packed_strides(extents, self.kind.element.size)
        is_packed = self.is_new or self.strides == list(map(str, packed))
        kind = t.Array(self.kind.usage, self.kind.dtype, extents, is_packed, self.is_new)
        return Runtime(kind, (self.data, *self.shape, *self.strides))

    def address(self, b: Builder, indexes: Sequence[str]) -> str:
        address = self.data
        for index, stride in zip(indexes, self.strides, strict=False):
            address = memory.offset(b, address, b.op(f"mul nsw i64 {index}, {stride}"))
        return address

    def load(self, b: Builder, indexes: Sequence[str]) -> Value:
        tracking.note_read(b, self.kind)
        tracking.note_seen(b, self.kind, t.ELEMENTS)
        item = memory.load(b, self.kind.element, self.address(b, indexes), ("array", self.kind.dtype))
        return marks.as_read(b, self.kind, item) if self.kind.holds_marks else item

    def store(self, b: Builder, indexes: Sequence[str], item: Value) -> None:
        def put(member: Value) -> None:
            if self.kind.holds_marks:
                converted = marks.as_stored(b, self.kind, member)
            else:
                converted = numbers.cast(b, numbers.number(b, member), self.kind.dtype, wrap=False)
            element, address = self.kind.element, self.address(b, indexes)
            with barrier.replacing(b, self.value(), element, address, t.ELEMENTS):
                stores.store(b, element, address, converted, ("array", self.kind.dtype))

        flow.split(b, item, put)


def is_array_value(value: Value) -> bool:
    return is_array(value.obj) if isinstance(value, Const) else isinstance(values.type_of(value), t.Array)


def view(b: Builder, array: Value) -> View:
    lowered = convert.lower(b, array)
    kind = lowered.type
    assert isinstance(kind, t.Array)
    sizes = kind.with_numerals(lowered.parts[1:])
    return View(kind, lowered.ref, sizes[: kind.ndim], sizes[kind.ndim :])


def dtype_of(b: Builder, value: Value) -> str:
    """Empty unless it is an array."""
    return view(b, value).kind.dtype if is_array_value(value) else ""


def holds_marks(b: Builder, value: Value) -> bool:
    return is_array_value(value) and view(b, value).kind.holds_marks


def extent(operand: str, kind: t.Int = t.LENGTH) -> Value:
    return Const(int(operand)) if operand.lstrip("-").isdigit() else Runtime(kind, (operand,))


def fixed_extent(value: Value) -> int | None:
    if isinstance(value, Const):
        return len(value.obj) if is_array(value.obj) else None
    if not isinstance(value, Runtime) or not isinstance(value.type, t.Array):
        return None
    return int(value.parts[1]) if value.parts[1].isdigit() else value.type.extents[0]


def operand(b: Builder, number: Value) -> str:
    return convert.resize(b, numbers.integer(b, number), 64)


def _times(b: Builder, left: str, right: str) -> str:
    both = left.lstrip("-").isdigit() and right.lstrip("-").isdigit()
    return str(int(left) * int(right)) if both else b.op(f"mul i64 {left}, {right}")


def empty(b: Builder, dtype: str, shape: list[str], kind: t.Array | None = None) -> View:
    kind = kind or t.Array(
        b.facts.usage((b.site, dtype, len(shape))), dtype, (None,) * len(shape), True, True
    )
    b.facts.note(kind, "built", True)
    for length in shape:
        if not length.isdigit():
            b.require(b.op(f"icmp ule i64 {length}, {1 << 20}"), "an array's extent is negative or huge")
    size, *strides = packed_strides(b, shape, kind.element.size)
    data = memory.new_object(b, kind, int(size) if size.isdigit() else size)
    return View(kind, data, shape, strides, is_new=True)


def packed_strides(b: Builder, shape: list[str], itemsize: int) -> list[str]:
    """The size of an array that lies row by row without gaps, then its strides."""
    sizes = [str(itemsize)]
    for length in reversed(shape):
        sizes.insert(0, _times(b, sizes[0], length))
    return sizes


def for_each_index(
    b: Builder, shape: list[str], body: Callable[[list[str]], None], outer: tuple[str, ...] = ()
) -> None:
    if not shape:
        body(list(outer))
        return
    looping.count_up(
        b, lambda: extent(shape[0]), lambda i: for_each_index(b, shape[1:], body, (*outer, operand(b, i)))
    )


def copy_as(b: Builder, array: Value, kind: t.Array | None = None) -> Runtime:
    source = view(b, array)
    if kind is not None:
        b.facts.note_escape(kind)
        array_order.follow(b, kind, source, gaps_matter=True)
    made = empty(b, source.kind.dtype, source.shape, kind)
    for_each_index(b, source.shape, lambda at: made.store(b, at, source.load(b, at)))
    return made.value()


@dataclass(eq=False)
class Flat(Stream):
    """An array's `flat`, which can be indexed as well as looped over."""

    array: Value = values.NONE


def flat(b: Builder, array: Value) -> Flat:
    whole = view(b, array)

    def run(consume: Consumer) -> None:
        for_each_index(b, whole.shape, lambda at: consume(whole.load(b, at)))

    return Flat(run, b.loop_depth, array=array)


def unravel(b: Builder, array: Value, index: Value) -> Value:
    """The place in the array of an index into its `flat`."""
    shape = view(b, array).shape
    size = functools.reduce(lambda total, length: _times(b, total, length), shape)
    rest, place = subscripts.checked_index(b, index, extent(size)), []
    for length in reversed(shape):
        place.append(operators.binary(b, "%", rest, extent(length)))
        rest = operators.binary(b, "//", rest, extent(length))
    return Pack(place[::-1])


def rows(b: Builder, array: Value) -> iteration.Indexed:
    whole = view(b, array)
    return iteration.Indexed(
        lambda: extent(whole.shape[0]), lambda i: _inner(b, whole, operand(b, i)), fixed_extent(whole.value())
    )


def _inner(b: Builder, whole: View, index: str) -> Value:
    if len(whole.shape) == 1:
        return whole.load(b, [index])
    return View(whole.kind, whole.address(b, [index]), whole.shape[1:], whole.strides[1:]).value()


def _index_parts(b: Builder, array: Value, index: Value) -> list[Value]:
    if isinstance(index, Pack):
        return index.items
    if containers.container_class(index) is not tuple:
        return [index]
    count = iteration.fixed_length(index)
    with b.handling(()):  # one of another length picks out rows, which is left to Python
        return iteration.unpack(b, index, len(view(b, array).shape) if count is None else count)


def _is_fancy(parts: list[Value]) -> bool:
    fancy = any(is_array_value(part) or containers.container_class(part) for part in parts)
    if fancy and any(isinstance(part, Slice) or values.is_none(part) for part in parts):
        raise Unsupported("it indexes an array with a slice and a list at once", "do it in two steps")
    return fancy


def _may_be_bool(kind: t.Type) -> bool:
    return any(m is t.BOOL or t.dtype_of(m) == "bool" or t.is_int_or_bool(m) for m in t.members(kind))


def _select_with_new_axes(b: Builder, whole: View, parts: list[Value]) -> View:
    """For an index that holds `...` or `None`."""
    everything = Slice(values.NONE, values.NONE, values.NONE)
    gaps = [place for place, part in enumerate(parts) if values.same(part, Const(...))]
    named = sum(not values.is_none(part) for part in parts) - len(gaps)
    if len(gaps) > 1 or (gaps and named >= len(whole.shape)):
        raise Unsupported("it indexes an array with a ... that stands for no axis", "leave it out")
    for gap in gaps:
        parts = [*parts[:gap], *[everything] * (len(whole.shape) - named), *parts[gap + 1 :]]
    chosen = _select(b, whole, [part for part in parts if not values.is_none(part)])
    for axis, part in enumerate(part for part in parts if values.is_none(part) or isinstance(part, Slice)):
        if values.is_none(part):
            chosen.shape.insert(axis, "1")
            chosen.strides.insert(axis, "0")
    return chosen


def _select(b: Builder, whole: View, parts: list[Value]) -> View:
    if any(values.is_none(part) or values.same(part, Const(...)) for part in parts):
        return _select_with_new_axes(b, whole, parts)
    if len(parts) > len(whole.shape):
        b.fail("an array has too many indexes")
    starts, shape, strides = [], [], []
    for part, length, stride in zip(parts, whole.shape, whole.strides, strict=False):
        if isinstance(part, Slice):
            taken = subscripts.slice_range(b, part, extent(length))
            start, _, step = (operand(b, field) for field in objects.value_fields(taken) or ())
            starts.append(start)
            shape.append(operand(b, iteration.length(b, taken)))
            strides.append(_times(b, stride, step))
        elif _may_be_bool(convert.lower(b, part).type):
            raise Unsupported("it indexes an array with a bool")
        else:
            checked = flow.split(b, part, lambda known: subscripts.checked_index(b, known, extent(length)))  # noqa: B023
            starts.append(operand(b, checked))
    rest = slice(len(parts), None)
    return View(
        whole.kind, whole.address(b, starts), shape + whole.shape[rest], strides + whole.strides[rest]
    )


def read(b: Builder, array: Value, index: Value) -> Value:
    parts = _index_parts(b, array, index)
    if _is_fancy(parts):
        from outplay.compiler.library import numpy_prelude

        return calls.call_python(b, numpy_prelude.take, array, *parts)
    chosen = _select(b, view(b, array), parts)
    return chosen.value() if chosen.shape else chosen.load(b, [])


def _require_writable(b: Builder, array: Value) -> None:
    if isinstance(array, Runtime) and array.ref in b.read_only:
        b.fail("it writes to a diagonal")


def assign(b: Builder, array: Value, index: Value, item: Value) -> None:
    _require_writable(b, array)
    parts = _index_parts(b, array, index)
    if _is_fancy(parts):
        from outplay.compiler.library import numpy_prelude

        calls.call_python(b, numpy_prelude.put, array, item, *parts)
        return
    chosen = _select(b, view(b, array), parts)
    if chosen.shape:
        fill(b, chosen.value(), item)
    else:
        tracking.note_write(b, chosen.value())
        chosen.store(b, [], item)


def fill(b: Builder, array: Value, source: Value) -> None:
    _require_writable(b, array)
    target = view(b, array)
    tracking.note_write(b, target.value())
    source = _as_operand(b, source)
    if (
        target.kind.dtype == "object"
        and (numbers.is_numpy(source) or is_array_value(source))
        and dtype_of(b, source) != "object"
    ):
        raise Unsupported("it fills an array of objects from NumPy's own values", "use a loop")
    if is_array_value(source):  # copied first, since the two may overlap
        source = copy_as(b, source)
    reader = _broadcast(b, source, target.shape)
    for_each_index(b, target.shape, lambda at: target.store(b, at, reader(at)))


def update(b: Builder, array: Value, result: Value) -> None:
    """Finish `array op= ...`, where NumPy refuses to put a result into a lesser kind of number."""
    import numpy

    if not numpy.can_cast(view(b, result).kind.dtype, view(b, array).kind.dtype, "same_kind"):
        b.fail("an array cannot hold the result")
    fill(b, array, result)


def binary(b: Builder, sign: str, left: Value, right: Value) -> Value:
    if sign == "@":
        from outplay.compiler.library import numpy_reductions

        return calls.call_python(b, numpy_reductions.dot, left, right)
    with b.handling(()):  # where Python raises, NumPy warns
        if sign == "**":
            return elementwise(b, functools.partial(_power, b), left, right)
        return elementwise(b, lambda p, q: operators.binary(b, sign, p, q), left, right)


def _power(b: Builder, base: Value, exponent: Value) -> Value:
    """NumPy has its own ways with the commonest exponents."""
    dtype = t.dtype_of(values.type_of(base))
    if dtype == "bool":
        raise Unsupported("it raises an array of bools to a power", "use astype(int) first")
    if dtype == "float64" and isinstance(exponent, Const) and exponent.obj == 2:
        return operators.binary(b, "*", base, base)
    if dtype == "float64" and isinstance(exponent, Const) and exponent.obj == 0.5:
        return Runtime(t.NUMPY_FLOAT, numbers.c_function(b, "sqrt", convert.lower(b, base)).parts)
    return flow.split(b, operators.binary(b, "**", base, exponent), lambda x: numbers.whole_power(b, x))


def _as_operand(b: Builder, value: Value) -> Value:
    if containers.container_class(value) in (None, str):
        return value
    from outplay.compiler.library import numpy_prelude

    return calls.call_python(b, numpy_prelude.array, value)


def _broadcast(b: Builder, value: Value, shape: list[str]) -> Callable[[list[str]], Value]:
    if not is_array_value(value):
        return lambda at: value
    source = view(b, value)
    if len(source.shape) > len(shape):
        b.fail(MISMATCH)
    for axis, (own, wanted) in enumerate(zip(source.shape, shape[-len(source.shape) :], strict=True)):
        if own != wanted:
            single = b.op(f"icmp eq i64 {own}, 1")
            b.require(b.op(f"or i1 {single}, {b.op(f'icmp eq i64 {own}, {wanted}')}"), MISMATCH)
            source.strides[axis] = b.op(f"select i1 {single}, i64 0, i64 {source.strides[axis]}")
    return lambda at: source.load(b, at[-len(source.shape) :])


def dtype_for(kind: t.Type) -> str:
    """The dtype that NumPy gives to numbers of this type."""
    import numpy

    kinds = t.members(kind) or (t.FLOAT,)
    if dtype := marks.dtype_for(kinds):
        return dtype
    if not all(numbers.is_number(Runtime(member, ())) for member in kinds):
        raise Unsupported(f"it makes an array of {kind.family}")
    if any(map(t.is_int_or_bool, kinds)):
        raise Unsupported("it gives NumPy what may be an int or a bool", "use int() on it, or name the dtype")
    samples = [m.atoms[0].obj if isinstance(m, t.Symbol) else numbers.sample(m) for m in kinds]
    return str(numpy.array(samples).dtype.name)


def compare(b: Builder, function: Callable[..., Value], *operands: Value) -> Value:
    if any(dtype_of(b, side).startswith("U") for side in operands):
        marks.require_plain_strings(operands)
    return elementwise(b, function, *operands, dtype="bool")


def elementwise(b: Builder, function: Callable[..., Value], *operands: Value, dtype: str = "") -> Value:
    """Without a `dtype`, the result has that of the function's numbers."""
    site, prepared = b.site, []
    for number, value in enumerate(operands):
        b.site = (site, number)
        prepared.append(_as_operand(b, value))
    b.site = site
    shape: list[str] = []
    for own in (view(b, value).shape for value in prepared if is_array_value(value)):
        shape, other = sorted((shape, own), key=len, reverse=True)
        for axis in range(-len(other), 0):
            if shape[axis] != other[axis]:
                shape[axis] = b.op(
                    f"select i1 {b.op(f'icmp eq i64 {shape[axis]}, 1')}, i64 {other[axis]}, i64 {shape[axis]}"
                )
    readers = [_broadcast(b, value, shape) for value in prepared]

    def result(at: list[str]) -> Value:
        return function(*(reader(at) for reader in readers))

    if not dtype:
        if any(holds_marks(b, value) for value in prepared):
            raise Unsupported(*marks.NO_NUMBERS)
        trial = b.checkpoint()
        dtype = dtype_for(convert.lower(b, result(["0"] * len(shape))).type)
        b.roll_back(trial)
    made = empty(b, dtype, shape)
    for value in filter(is_array_value, prepared):
        array_order.follow(b, made.kind, view(b, value))
    for_each_index(b, shape, lambda at: made.store(b, at, result(at)))
    return made.value()
