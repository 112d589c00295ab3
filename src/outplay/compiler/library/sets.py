"""Loops over sets, in Python's order wherever the order can matter."""

from __future__ import annotations

from outplay.compiler.emit import sequences
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime, Value
from outplay.compiler.frontend import calls, iteration
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import has_passing_order
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Unsupported


def _hashes_repeatably(kind: t.Type) -> bool:
    if isinstance(kind, t.Tuple):
        return issubclass(kind.cls, tuple) and all(map(_hashes_repeatably, kind.items))
    return isinstance(kind, t.Int) or kind is t.BOOL or kind is t.NEVER


def note_constant_order(b: Builder, members: object) -> None:
    b.facts.flag(Flag.CONSTANT_ORDER_READ)
    if has_passing_order(members):
        b.program.guards.unrepeatable = "the order of a set"


def in_python_order(b: Builder, container: Runtime) -> Value:
    from outplay.compiler.library import set_order

    kind = sequences.sequence_type(container)
    b.facts.note(kind, "order_read", True)
    usage = kind.usage
    if not usage.order_lost and not usage.in_position:
        if not usage.built:  # constants are laid out in their own order
            b.facts.flag(Flag.CONSTANT_ORDER_READ)
            return iteration.stream_of(b, iteration.entries_of(b, container))
        if not usage.existing and _hashes_repeatably(kind.element) and set_order.matches_this_python():
            return calls.call_python(b, set_order.members, container)
    raise Unsupported("it loops over a set whose order only Python knows", "loop over sorted(...) or a list")
