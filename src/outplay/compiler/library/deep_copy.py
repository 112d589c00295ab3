"""`copy.deepcopy` in compiled code. One object in two places stays one, and circles stay closed."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, headers, liveness, memory, routines, stores, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import slots
from outplay.compiler.emit.heap.worklist import Worklist
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import calls, containers, objects, symbols
from outplay.compiler.frontend.source import syntax_of
from outplay.compiler.types import kinds as t
from outplay.compiler.types import sharing
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.origins import is_written_by_user
from outplay.compiler.types.problems import Unsupported

_HOOKS = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")


class _Copier:
    def __init__(self, b: Builder, kind: t.Type) -> None:
        self._b, self._shared = b, sharing.shared_kinds(kind)
        self._met = Worklist(b, self._shared, "arena_end") if self._shared else None
        """Its words are the addresses of the copies, whose bodies are put off."""

    def whole(self, value: Value) -> Value:
        made = flow.split(self._b, value, self._value)
        if self._met is not None:
            self._met.each(self._fill_in)
            self._met.close()
        return made

    def _value(self, member: Value) -> Value:
        b, lowered = self._b, convert.lower(self._b, member)
        if slots.is_plain(lowered.type):
            return member
        if isinstance(lowered.type, t.Tuple):
            copies = [flow.split(b, item, self._value) for item in convert.unpack(lowered)]
            return convert.pack(b, copies, lowered.type.cls)
        return self._object(lowered)

    def _copy_at(self, number: str) -> str:
        assert self._met is not None
        return self._b.op(f"inttoptr i64 {self._met.word(number)} to ptr")

    def _fill_in(self, source: Runtime, number: str) -> None:
        if not isinstance(source.type, t.Array):
            self._body(source, self._copy_at(number))

    def _object(self, source: Runtime) -> Value:
        b, kind, met = self._b, source.type, self._met
        assert isinstance(kind, t.Mutable)
        b.facts.note(kind, "escapes", True)
        if kind.usage.mutated_at is not None:  # a copy of it would hide a later change to it
            tracking.require_not_constant(b, source)
        if met is None or kind not in self._shared:
            made = self._shell(source)
            if not isinstance(kind, t.Array):
                self._body(source, made.ref)
            return made

        def put_off() -> Value:
            met.add(source, memory.as_word(b, (made := self._shell(source)).ref))
            return made

        return met.meet(source, put_off, lambda n: Runtime(kind, (self._copy_at(n), *source.parts[1:])))

    def _shell(self, source: Runtime) -> Runtime:
        from outplay.compiler.library import arrays

        kind = source.type
        if isinstance(kind, t.Array):
            return arrays.copy_as(self._b, source, kind)
        assert isinstance(kind, t.Mutable)
        return Runtime(kind, (memory.new_object(self._b, kind, kind.body_size),))

    def _body(self, source: Runtime, target: str) -> None:
        b, kind = self._b, source.type
        assert isinstance(kind, t.Mutable)
        tracking.note_read(b, kind)
        if isinstance(kind, t.Instance):
            memory.copy_bytes(b, target, source.ref, kind.body_size)
            for _, field, offset in kind.layout():
                self._slot(field, source.ref, target, memory.offset(b, source.ref, offset))
            return
        assert isinstance(kind, t.Sequence)
        count, elements = headers.count(b, source), headers.elements(b, source)
        copies, size = target, headers.size_of(b, source, count)
        if kind.length is None:
            headers.begin(
                b, made := Runtime(kind, (target,)), count, count, copies := memory.allocate(b, size)
            )
            self._index(source, made)
        memory.copy_bytes(b, copies, elements, size)
        if t.has_references(kind.element):
            slots.each_element(b, source, lambda slot, _: self._slot(kind.element, elements, copies, slot))

    def _index(self, source: Runtime, made: Runtime) -> None:
        """Objects may be hashed by their addresses. Then the copy does without until it next grows."""
        from outplay.compiler.library import links, tabled

        b, kind = self._b, headers.sequence_type(source)
        if kind.usage.tabled:
            calls.call_python(b, tabled.index_copy, made, source)
        is_pair = issubclass(kind.cls, dict) and isinstance(kind.element, t.Tuple)
        key = kind.element.items[0] if is_pair and isinstance(kind.element, t.Tuple) else kind.element
        if links.is_indexable(kind) and not any(isinstance(held, t.Instance) for held in t.reachable(key)):
            flow.when(b, links.has_index(b, source), lambda: links.copy_table(b, source, made))

    def _slot(self, kind: t.Type, source: str, target: str, slot: str) -> None:
        """Its bytes are copied already. What it refers to is not."""
        b = self._b

        def copy(inner: t.Mutable, place: str) -> None:
            original = memory.load_parts(b, inner, place, None)
            own = memory.offset(b, target, memory.distance(b, source, place))
            if not inner.inline:
                stores.store(b, inner, own, self._object(original), None)
            elif t.has_references(inner):
                self._body(original, own)

        if t.has_references(kind):
            slots.each_object(b, kind, slot, copy)


def _is_tree_of_lists(obj: object) -> bool:
    rows = obj if type(obj) is list and obj and all(type(row) is list for row in obj) else [obj]
    flat = all(type(row) is list and all(map(never_changes, row)) for row in rows)
    return flat and len(set(map(id, rows))) == len(rows)


def _rebuild(b: Builder, rows: list[Any], site: Hashable) -> Value:
    """A constant's copy needs a type of its own, or changing it would count as changing the constant."""
    if not rows or type(rows[0]) is not list:
        b.site = (site, "row")
        return containers.collect(b, list, Const(rows))
    copies = [_rebuild(b, row, site) for row in rows]
    b.site = site
    return containers.from_items(b, list, copies)


def refuse_constants(b: Builder, kind: t.Symbol, advice: str) -> None:
    """The copy of an object is another. If the game holds it, it can be made a part of the position."""
    subject, objs = b.program.subject, [atom.obj for atom in kind.atoms if not never_changes(atom.obj)]
    if objs and (subject is None or not all(subject.can_move(obj) for obj in objs)):
        raise Unsupported("it copies a constant object", advice)
    if objs:
        for obj in objs:
            symbols.note_change(b, Const(obj))
        b.fail("it copies a constant object")  # only until the next pass


def refuse_hooks(cls: type) -> None:
    if is_written_by_user(cls.__new__) or any(
        is_written_by_user(class_attribute(cls, hook)) for hook in _HOOKS
    ):
        raise Unsupported(
            f"it copies a {cls.__name__}, which has its own way of being copied", "make a new one"
        )


def copy_as_python_does(b: Builder, value: Value, /) -> Value:
    """`copy.deepcopy`. A class's own way is followed only for the whole value, and if it ignores the memo."""

    def copy(member: Value) -> Value:
        hook = objects.special_method(b, member, "__deepcopy__")
        if hook is None or not _ignores_its_memo(
            class_attribute(objects.class_of(member) or object, "__deepcopy__")
        ):
            return copy_without_hooks(b, member, "__deepcopy__")
        return calls.call(b, hook, [values.NONE])

    has_hook = any(
        objects.special_method(b, Runtime(kind, ()), "__deepcopy__")
        for kind in t.members(values.type_of(value) or t.NEVER)
    )
    return flow.split(b, value, copy) if has_hook else copy(value)


def _ignores_its_memo(hook: Any) -> bool:
    node = syntax_of(hook)
    parameters = [each.arg for each in (*node.args.posonlyargs, *node.args.args)]
    return len(parameters) == 2 and parameters[1] not in liveness.read_names(node)


def _returns_self(hook: Any) -> bool:
    match syntax_of(hook):
        case ast.FunctionDef(
            args=ast.arguments(args=[receiver, _]), body=[*before, ast.Return(ast.Name(name))]
        ):
            is_docstring = all(isinstance(x, ast.Expr) and isinstance(x.value, ast.Constant) for x in before)
            return is_docstring and name == receiver.arg
    return False


def copy_without_hooks(b: Builder, value: Value, /, *hooks: str) -> Value:
    """It refuses a class that has one of these hooks, or of those that pickling runs too."""
    is_rebuilt = isinstance(value, Const) and _is_tree_of_lists(value.obj)
    for kind in () if is_rebuilt else t.nested(convert.lower(b, value).type):
        if isinstance(kind, t.Instance | t.Tuple):
            refuse_hooks(kind.cls)
            own = [found for hook in hooks if is_written_by_user(found := class_attribute(kind.cls, hook))]
            if own and not (
                slots.is_plain(kind) and _returns_self(b.program.guards.read(getattr, kind.cls, hooks[0]))
            ):
                raise Unsupported(f"it calls {kind.cls.__name__}.__deepcopy__", "call a plain method")
        if isinstance(kind, t.Symbol):
            refuse_constants(b, kind, "use an enum member, or copy only the lists")
        is_game = b.program.subject and kind == b.program.subject.position
        if is_game and b.facts.has(Flag.CONSTANTS_IDENTIFIED):
            raise Unsupported("it copies the game, and compares its attributes with `is`", "use ==")
    return deep_copy(b, value)


def deep_copy(b: Builder, value: Value) -> Value:
    """A copy of all that can change, with no hook run."""
    if isinstance(value, Const) and _is_tree_of_lists(value.obj):
        return _rebuild(b, value.obj, b.site)
    lowered = convert.lower(b, value)
    if slots.is_plain(lowered.type):
        return value
    _prepare_for_sharing(b, lowered.type)
    if not sharing.shared_kinds(lowered.type):
        return _Copier(b, lowered.type).whole(lowered)
    return routines.call(b, lambda b, held: _Copier(b, held.type).whole(held), lowered, returns=lowered.type)


def _prepare_for_sharing(b: Builder, kind: t.Type) -> None:
    """What the value holds directly may lie inside another part of it too."""
    for member in t.members(kind):
        twice = t.met_twice(member)
        for held in t.references(member):
            if held.usage in twice and t.changes_within(held):
                b.facts.note_escape(held, stored=True)
    sharing.prepare(b.facts, kind)
    if sharing.shared_views(kind):
        raise Unsupported("it deep-copies several views of arrays at once", "copy each of them")
