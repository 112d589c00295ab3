"""`hash`, with the very number that this process of Python gives."""

from __future__ import annotations

import contextlib
import ctypes
import enum
import functools
import sys
import types

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, integers, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap.worklist import Variable
from outplay.compiler.emit.values import Const, Pack, Runtime, Value
from outplay.compiler.frontend import (
    attributes,
    calls,
    containers,
    equality,
    iteration,
    numbers,
    objects,
    symbols,
)
from outplay.compiler.library import hash_formulas, number_prelude, text_methods
from outplay.compiler.types import kinds as t
from outplay.compiler.types.origins import is_written_by_user
from outplay.compiler.types.problems import Unsupported

_NAMED = (str, bytes, enum.Enum, type, types.FunctionType, type(None))
"""Their hashes stay the same in a copy of the game, though not in another process."""


def _has_own_hash(cls: type) -> bool:
    return is_written_by_user(class_attribute(cls, "__hash__")) or equality.hashed_fields(cls) is not None


@functools.cache
def _text_keys() -> tuple[int, ...]:
    """This process's keys for hashing strings. Empty if it hashes them in another way."""
    if (sys.hash_info.algorithm, sys.hash_info.cutoff, sys.hash_info.width) != ("siphash13", 0, 64):
        return ()
    with contextlib.suppress(ValueError):
        return tuple((ctypes.c_int64 * 2).in_dll(ctypes.pythonapi, "_Py_HashSecret"))
    return ()


def is_known(kind: t.Type) -> bool:
    """False if it may depend on an address."""

    def of_member(member: t.Type) -> bool:
        if isinstance(member, t.Symbol):
            return all(isinstance(a.obj, _NAMED) or _has_own_hash(type(a.obj)) for a in member.atoms)
        if isinstance(member, t.Tuple):
            return member.cls is not range and all(map(is_known, member.items))
        if t.is_text(member):
            return bool(_text_keys())
        if isinstance(member, t.Sequence):
            return member.cls in (tuple, frozenset) and is_known(member.element)
        return (
            _has_own_hash(member.cls) if isinstance(member, t.Instance) else not isinstance(member, t.Array)
        )

    return all(map(of_member, t.members(kind)))


def hash_of(b: Builder, value: Value) -> Runtime:
    outer, b.hashing = b.hashing, False
    try:
        return flow.coerce(b, objects.for_each_class(b, value, lambda member: _of_member(b, member)), t.INT)
    finally:
        b.hashing = outer


def _of_member(b: Builder, member: Value) -> Value:
    cls = objects.class_of(member)
    if cls is not None and cls.__hash__ is None:
        b.fail(f"it hashes a {values.name_of(member)}")
    if method := objects.special_method(b, member, "__hash__"):
        return _word(
            b, calls.call_python(b, number_prelude.own_hash, numbers.index(b, calls.call(b, method, [])))
        )
    if cls is not None and (names := equality.hashed_fields(cls)) is not None:
        return _of_member(b, Pack([attributes.read(b, member, name) for name in names]))
    if containers.container_class(member) in (tuple, frozenset):
        return _of_container(b, member)
    if cls is not None and issubclass(cls, _NAMED) and symbols.possibilities(member):
        if not values.is_none(member) or sys.version_info < (3, 12):
            b.program.guards.unrepeatable = "the hash of a string or the like"
        return symbols.tabulate(b, hash, [member])
    if t.is_text(values.type_of(member)) and _text_keys():
        b.program.guards.unrepeatable = "the hash of a string or the like"
        codes = calls.call_python(b, text_methods.narrow_codes, member)
        return calls.call_python(b, hash_formulas.of_text, codes, *map(Const, _text_keys()))
    if numbers.is_number(member):
        return _word(b, calls.call_python(b, number_prelude.number_hash, member))
    raise Unsupported(f"it takes the hash of a {values.name_of(member)}", "use the value itself")


def _word(b: Builder, code: Value) -> Value:
    return integers.narrow(b, numbers.integer(b, code), t.INT, integers.OVERFLOW)


def _of_container(b: Builder, container: Value) -> Value:
    is_tuple = containers.container_class(container) is tuple
    step = hash_formulas.tuple_step if is_tuple else hash_formulas.set_step
    state = Variable(b, str(hash_formulas.TUPLE_START * is_tuple))

    def take(item: Value) -> None:
        code = hash_of(b, item)
        state.set(convert.lower(b, calls.call_python(b, step, Runtime(t.INT, (state.get(),)), code)).ref)

    iteration.iterate(b, containers.members(b, container), take)
    end = hash_formulas.tuple_end if is_tuple else hash_formulas.set_end
    return calls.call_python(b, end, Runtime(t.INT, (state.get(),)), iteration.length(b, container))
