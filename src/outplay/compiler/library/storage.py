"""The few operations on containers from which the prelude builds the rest."""

from __future__ import annotations

from typing import Any

from outplay.compiler import convert, flow, memory
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.frontend import containers, iteration, names, numbers
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import NONE, Const, Runtime, Value, intrinsic

_anything = intrinsic(Any)  # type: ignore[arg-type,var-annotated]


def _changing(b: Builder, container: Value) -> Runtime:
    sequence = convert.lower(b, container)
    memory.note_write(b, memory.sequence_type(sequence))
    return sequence


@_anything
def entry(b: Builder, container: Value, index: Value) -> Value:
    """An element, a set's member or a dict's pair. The index is not checked."""
    return memory.get_element(b, convert.lower(b, container), numbers.integer(b, index))


@_anything
def set_entry(b: Builder, container: Value, index: Value, item: Value) -> None:
    memory.put_element(b, _changing(b, container), numbers.integer(b, index), item)


@_anything
def push(b: Builder, container: Value, item: Value) -> None:
    memory.push(b, _changing(b, container), item)


@_anything
def shorten(b: Builder, container: Value, length: Value) -> None:
    sequence = _changing(b, container)
    b.facts.note_length(memory.sequence_type(sequence), None)
    memory.note_reshape(b, memory.sequence_type(sequence))
    memory.set_length(b, sequence, Runtime(t.LENGTH, numbers.integer(b, length).parts))


@_anything
def entries(b: Builder, container: Value) -> Value:
    return iteration.stream_of(b, iteration.entries_of(b, convert.lower(b, container)))


@_anything
def members(b: Builder, iterable: Value) -> Value:
    """For a loop whose result does not depend on the order, which may therefore be over a set."""
    return containers.members(b, iterable)


@_anything
def like(b: Builder, container: Value, items: Value) -> Value:
    """A new container of the same class, from entries known to be distinct."""
    cls = containers.container_class(container)
    assert cls is not None
    return containers.gather(b, cls, items)


@_anything
def place_in_constant(b: Builder, container: Value, key: Value) -> Value:
    """The key's index or -1; None if it has to be searched for."""
    if not isinstance(container, Const):
        return NONE
    return flow.split(b, key, lambda member: containers.find_constant(b, container, member))


@_anything
def present(b: Builder, value: Value) -> Value:
    return names.present(b, value, "a result of an empty sequence")


@_anything
def fixed_like(b: Builder, stream: Value, source: Value) -> Value:
    """Say that a generator yields one item for each of `source`."""
    stream.length = iteration.fixed_length(source)  # type: ignore[attr-defined]
    return stream


@_anything
def is_constant(b: Builder, value: Value) -> Value:
    return Const(isinstance(value, Const))


@_anything
def constant(b: Builder, value: Value) -> Value:
    if not isinstance(value, Const):
        raise Unsupported("it makes tuples whose length varies", "give the length as a constant")
    return value


@_anything
def may_resize(b: Builder, container: Value, widening: Value) -> None:
    """Assigning to a slice or a key seldom resizes part of a position: assume not, until it does."""
    assert isinstance(widening, Const)
    kind = memory.sequence_type(convert.lower(b, container))
    if kind.usage.existing and kind.length is not None and widening.obj not in b.program.widened:
        memory.note_write(b, kind)
        b.fail(f"a {kind.family} changes its length", widening.obj)
