"""Assignments that build on the old value, such as `x += 1`.

An attribute that is only ever added to, as a counter or a log is, has not been *seen* for that: its old
value goes nowhere but back into it.
"""

from __future__ import annotations

import ast
from collections.abc import Callable

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import liveness, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Slice, Value
from outplay.compiler.frontend import (
    attributes,
    containers,
    expressions,
    names,
    objects,
    operators,
    subscripts,
)
from outplay.compiler.types import kinds as t

_ACCUMULATING = (ast.Add, ast.Sub, ast.BitOr, ast.BitXor)
_VALUES = (int, bool, float, str, tuple)


def _is_one_of(value: Value, classes: tuple[type, ...]) -> bool:
    kinds = t.members(value.type) if isinstance(value, Runtime) else ()
    options: list[Value] = [Runtime(kind, ()) for kind in kinds] if kinds else [value]
    return isinstance(value, Const | Runtime) and all(objects.class_of(each) in classes for each in options)


def _update_attribute(
    b: Builder,
    target: ast.Attribute,
    sign: ast.operator,
    change: ast.expr,
    combine: Callable[[Builder, str, Value, Value], Value],
    classes: tuple[type, ...],
) -> None:
    """`combine` makes a new value, and runs none of the game's code, if both sides are of these classes."""
    site = b.site
    holder, name = expressions.evaluate(b, target.value), expressions.mangled(b, target.attr)
    kind = values.type_of(holder)
    is_field = isinstance(kind, t.Instance) and name in kind.usage.fields
    member = class_attribute(objects.class_of(holder) or object, name)
    is_plain = not hasattr(member, "__get__") and not objects.special_method(b, holder, "__setattr__")
    if is_field and is_plain and isinstance(sign, _ACCUMULATING) and not b.handlers:
        old = names.present(
            b, attributes.read_or_unset(b, holder, name, is_seen=False), f"the attribute {name}"
        )
    else:
        old = attributes.read(b, holder, name)
    amount = expressions.evaluate(b, change)
    if isinstance(kind, t.Instance) and not (_is_one_of(old, classes) and _is_one_of(amount, classes)):
        tracking.note_seen(b, kind, name)
    b.site = site
    if (
        (new := combine(b, expressions.OPERATORS[type(sign)], old, amount)) is not old
        or isinstance(member, property)
        or objects.special_method(b, holder, "__setattr__")
    ):
        attributes.assign(b, holder, name, new)


def run_augmented(
    b: Builder, node: ast.AugAssign, assign: Callable[[Builder, ast.expr, Value], None]
) -> None:
    def updated(old: Value) -> Value:
        change = expressions.evaluate(b, node.value)
        return operators.in_place(b, expressions.OPERATORS[type(node.op)], old, change)

    target = node.target
    if isinstance(target, ast.Name):
        assign(b, target, updated(names.read(b, target.id)))
    elif isinstance(target, ast.Attribute):
        _update_attribute(b, target, node.op, node.value, operators.in_place, _VALUES)
    else:
        holder, index = expressions.evaluate(b, target.value), expressions.evaluate_index(b, target.slice)
        old = subscripts.read(b, holder, index)
        # Only a list's item or a dict's value is certainly the very object that was changed in place.
        is_slice = isinstance(index, Slice) or objects.class_of(index) is slice
        is_held = containers.container_class(holder) in (list, dict) and not is_slice
        if (new := updated(old)) is not old or not is_held:
            subscripts.assign(b, holder, index, new)


def ran_spelled_out(b: Builder, node: ast.Assign) -> bool:
    """Run `self.x = self.x + y`. False, with nothing done, for any other assignment."""
    match node.targets, node.value:
        case [ast.Attribute(ast.Name(id=holder), name) as target], ast.BinOp(
            ast.Attribute(ast.Name(id=same_holder), same_name), ast.Add() as sign, change
        ) if (holder, name) == (same_holder, same_name) and not liveness.bound_names(change):
            if isinstance(values.type_of(names.peek(b, holder)), t.Instance):
                _update_attribute(b, target, sign, change, operators.binary, (*_VALUES, list))
                return True
    return False
