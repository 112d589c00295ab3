"""The arguments of calls and the items of displays, with their stars."""

from __future__ import annotations

import ast
import inspect
import itertools
import pickle
from collections.abc import Callable
from typing import Any

from outplay.compiler.emit import flow, integers, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import (
    Closure,
    Const,
    Consumer,
    Keywords,
    Method,
    Pack,
    Runtime,
    Stream,
    Value,
)
from outplay.compiler.frontend import (
    attributes,
    calls,
    containers,
    expressions,
    generators,
    iteration,
    messages,
    numbers,
    objects,
    subscripts,
)
from outplay.compiler.library import deep_copy, iterators, prelude, set_methods
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.origins import is_foreign, is_written_by_user
from outplay.compiler.types.problems import Unsupported

MOST_COUNTED_ARGUMENTS = 6
_TAKING_A_LIST: dict[object, object] = {
    zip: prelude.transposed,
    itertools.chain: iterators.chain_from_iterable,
    itertools.product: iterators.product_of_several,
    set.union: set_methods.union_of_several,
    set.intersection: set_methods.intersection_of_several,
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
    if (idiom := _count_ones(b, node) or _pickled_copy(b, node)) is not None:
        return idiom
    if isinstance(node.func, ast.Attribute):
        # Each kind of receiver has a method of its own, which cannot wait in a register for the call.
        name = expressions.mangled(b, node.func.attr)
        return objects.for_each_class(
            b, expressions.evaluate(b, node.func.value), lambda x: _call(b, node, attributes.read(b, x, name))
        )
    return _call(b, node, expressions.evaluate(b, node.func))


def looped_call(b: Builder, node: ast.Call, method: ast.Attribute) -> Value:
    """`receiver.method()` for a loop that starts at once."""
    if not b.facts.has(Flag.LOOPS_BY_CLASS, node):
        result = expressions.evaluate(b, node)
        b.kept_calls |= {kept.usage.number: node for kept in generators.kept_types(values.type_of(result))}
        return result
    receiver, name = expressions.evaluate(b, method.value), expressions.mangled(b, method.attr)
    scope, variables = b.scope, {key: value for key, value in b.variables.items() if key[0] is b.scope}

    def run(consume: Consumer) -> None:
        def loop(member: Value) -> Value:
            with b.inside(scope):
                b.variables = variables | b.variables  # some are needed only by the arguments
                items = _call(b, node, attributes.read(b, member, name))
            iteration.iterate(b, items, consume)
            return values.NONE

        objects.for_each_class(b, receiver, loop)

    return Stream(run, b.loop_depth)


def _pickled_copy(b: Builder, node: ast.Call) -> Value | None:
    """`pickle.loads(pickle.dumps(x))`."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(), "loads") as loads, [ast.Call(dumps, [original, *_])], []):
            pair = (
                (expressions.evaluate(b, loads), pickle.loads),
                (expressions.evaluate(b, dumps), pickle.dumps),
            )
            if all(values.same(found, Const(wanted)) for found, wanted in pair):
                return deep_copy.copy_without_hooks(b, expressions.evaluate(b, original))
    return None


def _keywords_in(b: Builder, mapping: Value) -> dict[str, Value]:
    if isinstance(mapping, Keywords):
        return mapping.items
    if containers.container_class(mapping) is dict:
        count, names = iteration.fixed_length(mapping), _possible_keys(mapping)
        if count == len(names) and all(type(name) is str for name in names):
            return {name: subscripts.read(b, mapping, Const(name)) for name in names}
    raise Unsupported("it calls with **keywords whose names vary", "name each argument")


def _possible_keys(mapping: Value) -> list[Any]:
    if isinstance(mapping, Const):
        return list(mapping.obj)
    pair = sequences.sequence_type(mapping).element if isinstance(mapping, Runtime) else None
    key = pair.items[0] if isinstance(pair, t.Tuple) else None
    return [atom.obj for atom in key.atoms] if isinstance(key, t.Symbol) else []


def _call(b: Builder, node: ast.Call, callee: Value) -> Value:
    if messages.is_output(b, node, callee):
        for part in (*node.args, *node.keywords):
            messages.run_effects(b, part)
        return values.NONE

    def finish(arguments: list[Value] | Stream) -> Value:
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            value = expressions.evaluate(b, keyword.value)
            more = _keywords_in(b, value) if keyword.arg is None else {keyword.arg: value}
            if keywords.keys() & more.keys():
                b.fail("it gives a keyword twice")
            keywords.update(more)
        b.site = (b.scope.path, node)
        if not isinstance(arguments, Stream):
            return calls.call(b, callee, arguments, keywords)
        stand_in = next((f for own, f in _TAKING_A_LIST.items() if values.same(callee, Const(own))), None)
        function = callee.function if isinstance(callee, Method) else callee
        if isinstance(callee, Method) and values.same(function, Const(set_methods.SetMethods.union)):
            groups = containers.collect(b, list, arguments)
            return calls.call(b, Const(set_methods.union_with_each), [callee.receiver, groups], keywords)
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
