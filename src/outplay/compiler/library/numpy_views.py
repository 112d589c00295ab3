"""The few operations on arrays from which the NumPy prelude builds the rest."""

from __future__ import annotations

import numpy

from outplay.compiler.emit import convert, flow
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Consumer, Stream, Value, untyped_intrinsic
from outplay.compiler.frontend import calls, containers, iteration, numbers, objects, symbols
from outplay.compiler.library import array_order, arrays, builtins, marks
from outplay.compiler.types import describe
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported


def _operands(b: Builder, numerals: Value) -> list[str]:
    count = iteration.fixed_length(numerals)
    if count is None and containers.container_class(numerals):
        raise Unsupported("an array's number of dimensions varies", "give its shape as a tuple")
    return [
        arrays.operand(b, n) for n in ([numerals] if count is None else iteration.unpack(b, numerals, count))
    ]


def dtype_name(dtype: Value) -> str:
    if not isinstance(dtype, Const):
        raise Unsupported("a dtype varies")
    if (name := describe.dtype_name(numpy.dtype(dtype.obj))) == "U0":
        raise Unsupported("it leaves the length of an array's strings to NumPy", 'name it, as in "U1"')
    return name


@untyped_intrinsic
def empty(b: Builder, shape: Value, dtype: Value) -> Value:
    if objects.class_of(shape) in (bool, numpy.bool_):
        b.fail("an array's extent is a bool")
    return arrays.empty(b, dtype_name(dtype), _operands(b, shape)).value()


@untyped_intrinsic
def restride(b: Builder, array: Value, start: Value, shape: Value, strides: Value) -> Value:
    """A view that begins at the element `start`. Nothing is checked."""
    whole = arrays.view(b, array)
    return arrays.View(
        whole.kind, whole.address(b, _operands(b, start)), _operands(b, shape), _operands(b, strides)
    ).value()


@untyped_intrinsic
def read_only(b: Builder, array: Value) -> Value:
    b.read_only.add(arrays.view(b, array).data)
    return array


@untyped_intrinsic
def untyped_if_empty(b: Builder, array: Value) -> Value:
    """NumPy makes floats of an empty list. Here it keeps its type, and is known by a stride of 0."""
    whole = arrays.view(b, array)
    if whole.kind.holds_marks and not whole.shape[0].isdigit():
        b.require(b.op(f"icmp ne i64 {whole.shape[0]}, 0"), "it makes an array from an empty list")
    if (
        whole.kind.dtype == "float64"
        or whole.kind.holds_marks
        or len(whole.shape) > 1
        or whole.shape[0].isdigit()
    ):
        return array
    b.facts.flag(Flag.MAY_BE_UNTYPED, whole.kind.usage.number)
    is_empty = b.op(f"icmp eq i64 {whole.shape[0]}, 0")
    whole.strides = [b.op(f"select i1 {is_empty}, i64 0, i64 {whole.strides[0]}")]
    return whole.value()


@untyped_intrinsic
def is_untyped(b: Builder, array: Value) -> Value:
    def test(member: Value) -> Value:
        whole = arrays.view(b, member)
        if not b.facts.has(Flag.MAY_BE_UNTYPED, whole.kind.usage.number):
            return Const(False)
        return numbers.compare(b, "==", arrays.extent(whole.strides[0], t.INT), Const(0))

    return flow.split(b, array, test)


@untyped_intrinsic
def flat(b: Builder, array: Value) -> Value:
    return arrays.flat(b, array)


@untyped_intrinsic
def indexes(b: Builder, shape: Value) -> Value:
    """`numpy.ndindex`."""
    extents = _operands(b, shape)

    def run(consume: Consumer) -> None:
        arrays.for_each_index(
            b, extents, lambda at: consume(containers.make_tuple(b, list(map(arrays.extent, at))))
        )

    return Stream(run, b.loop_depth)


@untyped_intrinsic
def apply(b: Builder, function: Value, *operands: Value) -> Value:
    """Call a function of numbers on each element, or on the operands themselves if none is an array."""
    if not any(arrays.is_array_value(x) or containers.container_class(x) for x in operands):
        return flow.split_all(b, operands, lambda *known: scalar_of(b, calls.call(b, function, list(known))))
    with b.handling(()):
        return arrays.elementwise(b, lambda *items: calls.call(b, function, list(items)), *operands)


def scalar_of(b: Builder, value: Value) -> Value:
    number = numbers.number(b, value)
    return numbers.cast(b, number, arrays.dtype_for(number.type), wrap=False)


def cast_to(dtype: str, b: Builder, value: Value) -> Value:
    def cast(member: Value) -> Value:
        number = numbers.number(b, member)
        return numbers.cast(b, number, dtype, wrap=bool(numbers.dtype_of(number)))

    return flow.split(b, value, cast)


@untyped_intrinsic
def cast(b: Builder, value: Value, dtype: Value) -> Value:
    return cast_to(dtype_name(dtype), b, value)


def _leaves(kind: t.Type) -> tuple[int, list[t.Type]]:
    """How deeply sequences are nested, and the types at the bottom."""
    if isinstance(kind, t.Array):
        return kind.ndim, [kind.element]
    if isinstance(kind, t.Tuple) and kind.cls is range:
        return 1, [t.INT]
    if isinstance(kind, t.Union):
        depths, groups = zip(*map(_leaves, kind.members), strict=True)
        either = dict.fromkeys(member for group in groups for leaf in group for member in t.members(leaf))
        if len(set(depths)) == 1 and depths[0] > 0:
            return depths[0], [t.Union(tuple(either))] if len(either) > 1 else list(either)
    if not isinstance(kind, t.Sequence | t.Tuple) or t.is_text(kind):
        return 0, [kind]
    found = [_leaves(item) for item in ((kind.element,) if isinstance(kind, t.Sequence) else kind.items)]
    return 1 + max((depth for depth, _ in found), default=0), [leaf for _, leaves in found for leaf in leaves]


@untyped_intrinsic
def dimensions(b: Builder, value: Value) -> Value:
    return Const(_leaves(convert.lower(b, value).type)[0])


@untyped_intrinsic
def dtype_of(b: Builder, value: Value) -> Value:
    if own := arrays.dtype_of(b, value):
        return Const(numpy.dtype(own))
    for kind in t.nested(convert.lower(b, value).type):
        if isinstance(kind, t.Array) and kind.holds_marks:
            raise Unsupported(*marks.NO_NUMBERS)
    members = {
        member: None for leaf in _leaves(convert.lower(b, value).type)[1] for member in t.members(leaf)
    }
    return Const(numpy.dtype(arrays.dtype_for(t.Union(tuple(members)))))


@untyped_intrinsic
def common(b: Builder, first: Value, second: Value) -> Value:
    """The dtype that NumPy brings two numbers to."""
    x, y = (numbers.number(b, value) for value in (first, second))
    numbers.refuse_unsure_dtype(x, y)
    return Const(numpy.result_type(numbers.sample(x.type), numbers.sample(y.type)))


@untyped_intrinsic
def is_mixed(b: Builder, value: Value) -> Value:
    """Whether the dtype that NumPy finds for these numbers depends on which of them turn up."""
    leaves = [] if arrays.is_array_value(value) else _leaves(convert.lower(b, value).type)[1]
    return Const(any(isinstance(leaf, t.Union) for leaf in leaves))


@untyped_intrinsic
def holds_marks(b: Builder, array: Value) -> Value:
    return Const(arrays.holds_marks(b, array))


@untyped_intrinsic
def require_numbers(b: Builder, array: Value) -> None:
    if arrays.holds_marks(b, array):
        raise Unsupported(*marks.NO_NUMBERS)


@untyped_intrinsic
def plain(b: Builder, array: Value, item: Value) -> Value:
    """An element as `tolist` gives it."""
    dtype = arrays.dtype_of(b, array)
    if dtype.startswith("U"):
        return symbols.tabulate(b, str, [item])
    return item if dtype == "object" else builtins.plain_number(b, item)


@untyped_intrinsic
def has_dtype(b: Builder, number: Value, dtype: Value) -> Value:
    wanted = dtype_name(dtype)
    return flow.split(b, number, lambda x: Const(arrays.dtype_for(convert.lower(b, x).type) == wanted))


@untyped_intrinsic
def order_is_known(b: Builder, array: Value) -> Value:
    return Const(array_order.is_known(b, arrays.view(b, array).kind))


@untyped_intrinsic
def ordered_like(b: Builder, made: Value, *sources: Value) -> Value:
    """Say that NumPy lays out a new array as these are. With none, only NumPy knows how."""
    kind = arrays.view(b, made).kind
    if not sources:
        b.facts.note(kind, "order_lost", True)
    for source in filter(arrays.is_array_value, sources):
        array_order.follow(b, kind, arrays.view(b, source))
    return made


@untyped_intrinsic
def view_or_copy(b: Builder, array: Value) -> Value:
    return array_order.view_or_copy(b, array)


@untyped_intrinsic
def kind_of(b: Builder, dtype: Value) -> Value:
    return symbols.tabulate(b, lambda known: numpy.dtype(known).kind, [dtype])
