"""Deep copies in compiled code.

A copy is laid out in one run of the arena, in an order fixed by its contents. That makes it the packed
form of a position too: equal positions come out as equal bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, looping, memory, sequences, stores, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.types import kinds as t
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.origins import is_written_by_user
from outplay.compiler.types.problems import Unsupported

MAX_DEPTH = 24
_HOOKS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
ALIASED = "one list or object is in two places at once"


def copy_body(b: Builder, source: Runtime, target: str, depth: int = 0) -> None:
    """Copy an object's own bytes to `target`, and all that it refers to into the arena."""
    kind = source.type
    assert isinstance(kind, t.Mutable)
    if depth > MAX_DEPTH:
        raise Unsupported("its objects refer to each other in a circle", "use indexes into a list")
    tracking.note_read(b, kind)
    if isinstance(kind, t.Instance):
        memory.copy_bytes(b, target, source.ref, kind.body_size)
        for _, field, offset in kind.layout():
            _copy_slot(
                b, field, memory.offset(b, source.ref, offset), memory.offset(b, target, offset), depth
            )
        return
    assert isinstance(kind, t.Sequence)
    if kind.cls in (set, frozenset):
        b.facts.note(kind, "order_lost", True)
    count = sequences.length(b, source)
    size = b.op(f"mul i64 {convert.lower(b, count).ref}, {kind.element.size}")
    elements = target
    if kind.length is None:
        elements = memory.allocate(b, size)
        for offset in (0, 4):
            stores.store(b, t.LENGTH, memory.offset(b, target, offset), count, None)
        memory.refer(b, memory.offset(b, target, 8), elements, None)
    memory.copy_bytes(b, elements, sequences.element_address(b, source, Const(0)), size)

    def copy_element(index: Value) -> None:
        distance = b.op(f"mul i64 {convert.lower(b, index).ref}, {kind.element.size}")
        origin = sequences.element_address(b, source, index)
        _copy_slot(b, kind.element, origin, memory.offset(b, elements, distance), depth)

    if has_references(kind.element):
        looping.count_up(b, lambda: count, copy_element)


def has_references(kind: t.Type) -> bool:
    return any(not inner.inline for inner in t.reachable(kind))


def _each_object(
    b: Builder, kind: t.Type, slot: str, action: Callable[[t.Mutable, int], None], at: int = 0
) -> None:
    """Call `action` with the type and offset of each object that a slot holds."""
    if not has_references(kind):
        return
    if isinstance(kind, t.Tuple):
        for item in kind.items:
            _each_object(b, item, slot, action, at)
            at += item.size
    elif isinstance(kind, t.Union):
        tag = memory.read(b, "i8", memory.offset(b, slot, at), None)
        cases = {n: partial(_each_object, b, m, slot, action, at + 1) for n, m in enumerate(kind.members)}
        flow.switch(b, f"i8 {tag}", cases)
    elif isinstance(kind, t.Mutable):
        action(kind, at)


def _copy_slot(b: Builder, kind: t.Type, source: str, target: str, depth: int) -> None:
    def copy_object(inner: t.Mutable, at: int) -> None:
        original = memory.load_parts(b, inner, memory.offset(b, source, at), None)
        slot = memory.offset(b, target, at)
        if inner.inline:
            copy_body(b, original, slot, depth + 1)
        else:
            stores.store(b, inner, slot, copy_of(b, original, depth + 1), None)

    _each_object(b, kind, source, copy_object)


def copy_of(b: Builder, source: Runtime, depth: int = 0) -> Runtime:
    kind = source.type
    assert isinstance(kind, t.Mutable)
    if isinstance(kind, t.Array):
        from outplay.compiler.library import arrays

        return arrays.copy_as(b, source, kind)
    b.facts.note(kind, "escapes", True)
    if kind.usage.mutated_at is not None:  # a copy of it would hide a later change to it
        tracking.require_not_constant(b, source)
    if kind.marked:
        mark = memory.offset(b, source.ref, -1)
        b.require(b.op(f"icmp eq i8 {memory.read(b, 'i8', mark, None)}, 0"), ALIASED)
        memory.write(b, "i8", "1", mark, None)
    made = memory.new_object(b, kind, kind.body_size)
    copy_body(b, source, made, depth)
    return Runtime(kind, (made,))


def clear_marks(b: Builder, value: Runtime) -> None:
    """Undo what copying did to an original that lives on."""
    kind = value.type
    if not isinstance(kind, t.Instance | t.Sequence) or not any(inner.marked for inner in t.reachable(kind)):
        return
    if kind.marked:
        memory.write(b, "i8", "0", memory.offset(b, value.ref, -1), None)

    def clear_slot(held: t.Type, slot: str) -> None:
        def clear(inner: t.Mutable, at: int) -> None:
            clear_marks(b, memory.load_parts(b, inner, memory.offset(b, slot, at), None))

        _each_object(b, held, slot, clear)

    if isinstance(kind, t.Instance):
        for _, field, offset in kind.layout():
            clear_slot(field, memory.offset(b, value.ref, offset))
    else:
        count = sequences.length(b, value)
        looping.count_up(
            b, lambda: count, lambda i: clear_slot(kind.element, sequences.element_address(b, value, i))
        )


def _is_tree_of_lists(obj: object) -> bool:
    rows = obj if type(obj) is list and obj and all(type(row) is list for row in obj) else [obj]
    flat = all(type(row) is list and all(map(never_changes, row)) for row in rows)
    return flat and len(set(map(id, rows))) == len(rows)


def _rebuild(b: Builder, rows: list[Any], site: Hashable) -> Value:
    """A constant's copy needs a type of its own, or changing it would count as changing the constant."""
    from outplay.compiler.frontend import containers

    if not rows or type(rows[0]) is not list:
        b.site = (site, "row")
        return containers.collect(b, list, Const(rows))
    copies = [_rebuild(b, row, site) for row in rows]
    b.site = site
    return containers.from_items(b, list, copies)


def refuse_hooks(cls: type) -> None:
    if any(is_written_by_user(class_attribute(cls, hook)) for hook in _HOOKS):
        raise Unsupported(
            f"it copies a {cls.__name__}, which has its own way of being copied", "make a new one"
        )


def copy_as_python_does(b: Builder, value: Value, /) -> Value:
    """`copy.deepcopy`, which also runs the hooks of classes and makes new objects of constants."""
    is_rebuilt = isinstance(value, Const) and _is_tree_of_lists(value.obj)
    for kind in () if is_rebuilt else t.nested(convert.lower(b, value).type):
        if isinstance(kind, t.Instance | t.Tuple):
            refuse_hooks(kind.cls)
            if is_written_by_user(class_attribute(kind.cls, "__deepcopy__")):
                raise Unsupported(f"it calls {kind.cls.__name__}.__deepcopy__", "call a plain method")
        if isinstance(kind, t.Symbol) and not all(never_changes(atom.obj) for atom in kind.atoms):
            raise Unsupported("it copies a constant object", "use an enum member, or copy only the lists")
        is_game = b.program.subject and kind == b.program.subject.position
        if is_game and b.facts.has(Flag.CONSTANTS_IDENTIFIED):
            raise Unsupported("it copies the game, and compares its attributes with `is`", "use ==")
    return deep_copy(b, value)


def deep_copy(b: Builder, value: Value) -> Value:
    """A copy of all that can change, with no hook run."""

    def copy_member(member: Value) -> Value:
        if isinstance(member, Const) and _is_tree_of_lists(member.obj):
            return _rebuild(b, member.obj, b.site)
        lowered = convert.lower(b, member)
        kind = lowered.type
        if not any(t.references(kind)):
            return member
        if isinstance(kind, t.Tuple):
            return convert.pack(
                b, [flow.split(b, item, copy_member) for item in convert.unpack(lowered)], kind.cls
            )
        return copy_of(b, lowered)

    def clear(member: Value) -> None:
        if isinstance(member, Runtime) and isinstance(member.type, t.Tuple):
            for item in convert.unpack(member):
                flow.split(b, item, clear)
        elif isinstance(member, Runtime):
            clear_marks(b, member)

    if not (isinstance(value, Const) and _is_tree_of_lists(value.obj)) and any(
        t.references(convert.lower(b, value).type)
    ):
        value = convert.lower(b, value)
        _prepare_for_sharing(b, value.type)
    made = flow.split(b, value, copy_member)
    flow.split(b, value, clear)
    return made


def _prepare_for_sharing(b: Builder, kind: t.Type) -> None:
    """Python's copy keeps one object in two places as one. Marks notice that, but arrays have none."""
    for member in t.members(kind):
        held = list(t.references(member))
        for inner in t.reachable(member):
            if inner.usage.mutated_at is None or t.slots_for(inner.usage, held) < 2:
                continue
            if isinstance(inner, t.Array) and (inner.usage.stored or len(held) > 1):
                raise Unsupported("it deep-copies several arrays at once", "copy each of them")
            if inner in held and len(held) > 1:
                b.facts.note_escape(inner, stored=True)
