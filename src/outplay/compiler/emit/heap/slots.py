"""The slots of an object in memory, and the objects in a slot."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from outplay.compiler.emit import flow, headers, looping, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime
from outplay.compiler.types import kinds as t


def is_plain(kind: t.Type) -> bool:
    """Whether its bytes say all that there is to say."""
    return not any(t.references(kind))


def items(b: Builder, kind: t.Tuple, address: str) -> list[tuple[t.Type, str]]:
    found, offset = [], 0
    for item in kind.items:
        found.append((item, memory.offset(b, address, offset)))
        offset += item.size
    return found


def by_member(b: Builder, kind: t.Union, address: str, action: Callable[[t.Type, str], None]) -> None:
    payload = memory.offset(b, address, 1)
    cases = {tag: functools.partial(action, member, payload) for tag, member in enumerate(kind.members)}
    flow.switch(b, f"i8 {memory.read(b, 'i8', address, None)}", cases)


def each_object(b: Builder, kind: t.Type, address: str, action: Callable[[t.Mutable, str], None]) -> None:
    """Call `action` with the type and the slot of each object that a slot holds."""
    if isinstance(kind, t.Mutable):
        action(kind, address)
    elif isinstance(kind, t.Tuple) and not is_plain(kind):
        for item, place in items(b, kind, address):
            each_object(b, item, place, action)
    elif isinstance(kind, t.Union) and not is_plain(kind):
        by_member(b, kind, address, lambda member, place: each_object(b, member, place, action))


def each_element(b: Builder, holder: Runtime, action: Callable[[str, str], None]) -> None:
    """Call `action` with the address and the index of each element of a sequence, or of an array."""
    kind = holder.type
    if isinstance(kind, t.Array):
        _each_along(
            b, holder.ref, "0", holder.parts[1 : 1 + kind.ndim], holder.parts[1 + kind.ndim :], action
        )
    elif headers.sequence_type(holder).element is not t.NEVER:
        start = headers.elements(b, holder)
        looping.count_words(
            b, headers.count(b, holder), lambda i: action(headers.past(b, holder, start, i), i)
        )


def _each_along(
    b: Builder,
    address: str,
    index: str,
    shape: Sequence[str],
    strides: Sequence[str],
    action: Callable[[str, str], None],
) -> None:
    def step(place: str) -> None:
        flat = b.op(f"add i64 {b.op(f'mul i64 {index}, {shape[0]}')}, {place}")
        inner = memory.offset(b, address, b.op(f"mul i64 {place}, {strides[0]}"))
        _each_along(b, inner, flat, shape[1:], strides[1:], action)

    if shape:
        looping.count_words(b, shape[0], step)
    else:
        action(address, index)
