"""The keys of a dict as a set, and an object's `__dict__`."""

from __future__ import annotations

import ast
from functools import partial

from outplay.compiler.emit import flow, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, DictView, Value
from outplay.compiler.frontend import attributes, comparisons, containers, equality, expressions, objects
from outplay.compiler.library import links
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported


def _is_keys(value: Value) -> bool:
    return isinstance(value, DictView) and value.part == "keys"


def are_sets_or_keys(*operands: Value) -> bool:
    are_sets = (_is_keys(each) or containers.container_class(each) in (set, frozenset) for each in operands)
    return any(map(_is_keys, operands)) and all(are_sets)


def as_set(b: Builder, operand: Value, side: int) -> Value:
    """It has no table, so nothing that is made from it can be looped over in Python's order."""
    site, b.site = b.site, (b.site, "keys", side)
    made = containers.gather(b, set, containers.members(b, operand), fixed=False)
    assert isinstance(made, values.Runtime)
    links.cover_all(b, made)
    b.site = site
    return made


def _fields(b: Builder, obj: Value) -> list[str]:
    kind, subject = values.type_of(obj), b.program.subject
    is_whole = (
        isinstance(kind, t.Instance) and not (subject and kind == subject.position) and not kind.usage.foreign
    )
    if (
        not isinstance(kind, t.Instance)
        or not is_whole
        or any(hasattr(kind.cls, n) for n in kind.usage.fields)
    ):
        raise Unsupported(f"it uses the __dict__ of a {values.name_of(obj)}", "name the attributes")
    return sorted(kind.usage.fields)


def _have_equal_fields(b: Builder, first: Value, second: Value) -> Value:
    def equal(x: Value, y: Value) -> Value:
        if values.is_unset(x) or values.is_unset(y):
            return Const(values.is_unset(x) and values.is_unset(y))
        return equality.same_member(b, x, y)

    def equal_at(name: str) -> Value:
        return flow.split_all(b, [attributes.read_or_unset(b, side, name) for side in (first, second)], equal)

    own, other = _fields(b, first), _fields(b, second)
    if objects.class_of(first) is not objects.class_of(second) and own != other:
        raise Unsupported("it compares the __dict__ of two classes", "test isinstance first")
    return comparisons.all_hold(b, [partial(equal_at, name) for name in own])


def _copy_fields(b: Builder, target: Value, source: Value) -> None:
    for name in _fields(b, source):

        def take(held: Value, name: str = name) -> None:
            if not values.is_unset(held):
                attributes.assign_without_hook(b, target, Const(name), held)

        flow.split(b, attributes.read_or_unset(b, source, name), take)


def whole_object_idiom(b: Builder, node: ast.Compare | ast.Call) -> Value | None:
    """`a.__dict__ == b.__dict__`, and `a.__dict__.update(b.__dict__)`."""
    match node:
        case ast.Compare(ast.Attribute(left, "__dict__"), [ast.Eq()], [ast.Attribute(right, "__dict__")]):
            sides = [expressions.evaluate(b, side) for side in (left, right)]
            return flow.split_all(b, sides, partial(_have_equal_fields, b))
        case ast.Call(
            ast.Attribute(ast.Attribute(left, "__dict__"), "update"), [ast.Attribute(right, "__dict__")], []
        ):
            sides = [expressions.evaluate(b, side) for side in (left, right)]
            return flow.split_all(b, sides, partial(_copy_fields, b))
    return None
