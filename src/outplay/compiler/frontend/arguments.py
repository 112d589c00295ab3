"""The arguments of calls and the items of displays, with their stars."""

from __future__ import annotations

import ast
import inspect
import itertools
from collections.abc import Callable

from outplay.compiler.emit import flow, integers, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Closure, Const, Keywords, Method, Pack, Stream, Value
from outplay.compiler.frontend import attributes, calls, containers, expressions, iteration, numbers, objects
from outplay.compiler.library import iterators, prelude
from outplay.compiler.types.origins import is_foreign, is_written_by_user
from outplay.compiler.types.problems import Unsupported

MOST_COUNTED_ARGUMENTS = 6
_TAKING_A_LIST: dict[object, object] = {
    zip: prelude.transposed,
    itertools.chain: iterators.chain_from_iterable,
    max: prelude.max_of_several,
    min: prelude.min_of_several,
}
"""What stands in for a function when the number of its arguments varies."""


def spread(
    b: Builder,
    nodes: list[ast.expr],
    use: Callable[[list[Value] | Stream], Value],
    before: tuple[Value, ...] = (),
) -> Value:
    """Give `use` the items; as a stream if a starred one has no fixed length."""
    groups = list(before)
    for place, node in enumerate(nodes):
        if not isinstance(node, ast.Starred):
            groups.append(Pack([expressions.evaluate(b, node)]))
            continue

        def go_on(starred: Value, node: ast.expr = node, place: int = place) -> Value:
            count = iteration.fixed_length(starred)
            b.site = (b.scope.path, node)
            if count is not None and count <= iteration.LONGEST_UNROLLED:
                group: Value = Pack(iteration.unpack(b, starred, count))
            else:
                group = containers.collect(b, list, starred)
            return spread(b, nodes[place + 1 :], use, (*groups, group))

        return flow.split(b, expressions.evaluate(b, node.value), go_on)
    if all(isinstance(group, Pack) for group in groups):
        return use([item for group in groups if isinstance(group, Pack) for item in group.items])
    return use(iteration.chain(b, groups))


def _count_ones(b: Builder, node: ast.Call) -> Value | None:
    """`bin(x).count("1")`, without the text."""
    match node:
        case ast.Call(
            func=ast.Attribute(value=ast.Call(func=ast.Name(id="bin") as name, args=[number]), attr="count"),
            args=[ast.Constant(value="1")],
        ) if isinstance(function := expressions.evaluate(b, name), Const) and function.obj is bin:
            whole = expressions.evaluate(b, number)
            return flow.split(b, whole, lambda x: integers.count_bits(b, numbers.index(b, x), leading=False))
    return None


def evaluate_call(b: Builder, node: ast.Call) -> Value:
    if (ones := _count_ones(b, node)) is not None:
        return ones
    if isinstance(node.func, ast.Attribute):
        # Each kind of receiver has a method of its own, which cannot wait in a register for the call.
        name = expressions.mangled(b, node.func.attr)
        return objects.for_each_class(
            b, expressions.evaluate(b, node.func.value), lambda x: _call(b, node, attributes.read(b, x, name))
        )
    return _call(b, node, expressions.evaluate(b, node.func))


def _call(b: Builder, node: ast.Call, callee: Value) -> Value:
    def finish(arguments: list[Value] | Stream) -> Value:
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            value = expressions.evaluate(b, keyword.value)
            if keyword.arg is not None:
                keywords[keyword.arg] = value
            elif isinstance(value, Keywords):
                keywords.update(value.items)
            else:
                raise Unsupported("it calls with **keywords", "name each argument")
        b.site = (b.scope.path, node)
        if not isinstance(arguments, Stream):
            return calls.call(b, callee, arguments, keywords)
        stand_in = next((f for own, f in _TAKING_A_LIST.items() if values.same(callee, Const(own))), None)
        function = callee.function if isinstance(callee, Method) else callee
        if isinstance(function, Closure) or (
            isinstance(function, Const) and _has_named_parameters(function.obj)
        ):
            return _call_by_count(b, callee, containers.collect(b, list, arguments), keywords)
        if stand_in is None or (stand_in is prelude.transposed and keywords):
            raise Unsupported("it calls with *items of no fixed length", "pass the list itself")
        return calls.call(b, Const(stand_in), [containers.collect(b, list, arguments)], keywords)

    return spread(b, node.args, finish)


def _has_named_parameters(function: object) -> bool:
    if isinstance(function, type):
        return not is_foreign(function)
    return is_written_by_user(function) and inspect.getfullargspec(function).varargs is None


def _call_by_count(
    b: Builder, callee: Value, items: Value, keywords: dict[str, Value], count: int = 0
) -> Value:
    """A branch for each number of arguments. Those that the function does not take end at once."""
    if count > MOST_COUNTED_ARGUMENTS:
        b.fail("it calls a function with many *items")
    return flow.choose(
        b,
        numbers.compare(b, "==", iteration.length(b, items), Const(count)),
        lambda: calls.call(b, callee, iteration.unpack(b, items, count), keywords),
        lambda: _call_by_count(b, callee, items, keywords, count + 1),
    )
