"""Reading and assigning attributes."""

from __future__ import annotations

import enum
import functools
import types
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, memory, stores, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import barrier
from outplay.compiler.emit.values import Const, Intrinsic, Method, Runtime, Super, Value
from outplay.compiler.frontend import calls, containers, iteration, memoising, names, objects, symbols
from outplay.compiler.library import registry
from outplay.compiler.types import kinds as t
from outplay.compiler.types import structs
from outplay.compiler.types.describe import field_names, keeping
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.facts import widen
from outplay.compiler.types.origins import is_machinery, is_written_by_user
from outplay.compiler.types.problems import Unsupported
from outplay.compiler.types.subject import Subject
from outplay.core import generators
from outplay.core.copying import anatomy
from outplay.core.copying import attributes as own_attributes


def _subject_of(b: Builder, holder: Value) -> Subject | None:
    subject = b.program.subject
    if subject is not None and isinstance(holder, Const) and holder.obj is subject.game:
        raise Unsupported("a closure or a global refers back to the game", "pass the game as an argument")
    return subject if subject is not None and values.type_of(holder) == subject.position else None


def _field(b: Builder, holder: Runtime, name: str) -> tuple[t.Type, str, memory.Alias] | None:
    """A field's type, address and alias."""
    kind = holder.type
    if isinstance(kind, t.Instance) and name in kind.usage.foreign:
        raise Unsupported(f"it uses {name}, where {kind.usage.foreign[name]}", "keep plain data there")
    if isinstance(kind, t.Pointer) and (found := structs.find_field(kind.target, name)):
        return found[1], memory.offset(b, holder.ref, found[2]), ("field", found[0], name)
    for own, field, offset in kind.layout() if isinstance(kind, t.Instance) else ():
        if own == name:
            return field, memory.offset(b, holder.ref, offset), ("field", kind.family, name)
    return None


def _generator_in(kind: t.Type | None, name: str) -> str | None:
    """A field that holds a generator of random numbers takes no room, since any of its kind will do."""
    reason = kind.usage.foreign.get(name) if isinstance(kind, t.Instance) else None
    return next((own for own in generators.KINDS if reason == keeping(own)), None)


def read(b: Builder, holder: Value, name: str) -> Value:
    def present(found: Value) -> Value:
        if values.is_unset(found):
            b.throw(AttributeError, f"the attribute {name} is read before it is set")
        return found

    def take(member: Value) -> Value:
        found = read_or_unset(b, member, name)
        if objects.special_method(b, member, "__getattr__") or name.startswith("__"):
            return names.present(b, found, f"the attribute {name}")  # Python may find one after all
        may_be_unset = t.UNSET in t.members(values.type_of(found) or t.NEVER)
        return flow.split(b, found, present) if may_be_unset else present(found)

    return flow.split(b, holder, take)


def read_or_unset(b: Builder, holder: Value, name: str, is_seen: bool = True) -> Value:
    if isinstance(holder, Super):
        return _read_inherited(b, holder, name)
    subject = _subject_of(b, holder)
    kind = values.type_of(holder)
    cls = kind.target if isinstance(kind, t.Pointer) else objects.class_of(holder)
    if isinstance(holder, Const) and isinstance(holder.obj, types.ModuleType | type):
        return _read_namespace(b, holder.obj, name)
    if (found := registry.builtin_attribute(b, holder, name)) is not None:
        return found
    if cls is None and isinstance(holder, Runtime) and isinstance(kind, t.Symbol):
        return symbols.for_each_class(b, holder, lambda atoms: read_or_unset(b, atoms, name))
    if cls is None or cls in (t.KeptGenerator, t.KeptView):
        raise Unsupported(f"it uses the attribute {name} of a {values.name_of(holder)}")
    if values.is_none(holder):
        return values.UNSET
    if name == "__class__":
        return Const(cls)
    if isinstance(holder, Runtime) and isinstance(kind, t.Symbol) and issubclass(cls, type):
        return symbols.for_each_atom(b, holder, lambda atom: read_or_unset(b, atom, name))
    if (fields := objects.value_fields(holder)) is not None and name in (field_names(cls) or ()):
        return fields[(field_names(cls) or ()).index(name)]
    if generator := _generator_in(kind, name):
        return Const(generators.shared(generator))
    member = class_attribute(cls, name)
    if isinstance(holder, Runtime) and not isinstance(member, property):
        if isinstance(kind, t.Instance):
            tracking.note_read(b, kind, name)
            # If another position's object does have such an attribute, it then does not fit.
            is_absent = subject is None and kind.usage.existing and name not in kind.usage.fields
            if (holder.ref, name) in b.maybe or (
                is_absent and member is MISSING and not hasattr(cls, "__getattr__")
            ):
                b.facts.note_field(kind, name, t.UNSET)
        if (field := _field(b, holder, name)) is not None:
            if isinstance(kind, t.Instance) and is_seen:
                tracking.note_seen(b, kind, name)
            held = memory.load(b, *field)
            if not isinstance(member, functools.cached_property):
                return held
            return flow.split(
                b, held, lambda x: _bind(b, member, holder, cls, name) if values.is_unset(x) else x
            )
        if subject is not None and (constant := _read_game_constant(b, subject, name)) is not None:
            return constant
    if (isinstance(holder, Const) or isinstance(kind, t.Symbol)) and _is_data(holder, name, member):
        for option in symbols.possibilities(holder) or ():
            if isinstance(option, types.ModuleType | type):
                b.program.guards.note(getattr, option, name, MISSING)
        return symbols.tabulate(b, getattr, [holder, Const(name)])
    if isinstance(member, functools.cached_property) and isinstance(kind, t.Symbol):
        return flow.choose(
            b,
            symbols.tabulate(b, lambda obj: name in own_attributes(obj), [holder]),
            lambda: symbols.tabulate(b, lambda obj: own_attributes(obj)[name], [holder]),
            lambda: _bind(b, b.program.guards.read(class_attribute, cls, name), holder, cls, name),
        )
    if member is MISSING and class_attribute(cls, "__getattr__") is not MISSING:
        if hook := objects.special_method(b, holder, "__getattr__"):
            return calls.call(b, hook, [Const(name)])
        raise Unsupported(f"{cls.__name__} customises attribute access", "use plain attributes")
    if member is MISSING and cls.__module__ in ("builtins", "numpy", "collections"):
        return values.UNSET
    return _bind(
        b,
        member if b.trusted and subject is None else b.program.guards.read(class_attribute, cls, name),
        holder,
        cls,
        name,
    )


def _is_data(holder: Value, name: str, member: Any) -> bool:
    if isinstance(member, enum.property):
        return True
    options = symbols.possibilities(holder) or ()
    enough = all if isinstance(member, functools.cached_property) else any
    return not isinstance(member, property) and enough(name in own_attributes(option) for option in options)


def _read_game_constant(b: Builder, subject: Subject, name: str) -> Value | None:
    subject.constants.add(name)
    if name not in own_attributes(subject.game):
        return None
    if generator := generators.kind_of(getattr(subject.game, name)):
        return Const(generators.shared(generator))
    subject.read.add(name)
    if subject.leads_to_the_game(name):
        subject.changing.add(name)
        b.fail(f"{name} is part of the position")  # only until the next pass
    if not subject.is_shared(name):
        return Const(getattr(subject.game, name))
    subject.constants.discard(name)
    record = Runtime(subject.shared, (memory.read(b, "ptr", *memory.machine_field(b, "shared")),))
    field = _field(b, record, name)
    assert field is not None
    return memory.load(b, *field)


def _read_namespace(b: Builder, namespace: Any, name: str) -> Value:
    if namespace is object and name == "__setattr__":
        return Intrinsic(assign_without_hook)
    if isinstance(namespace, type) and name == "__new__" and not is_written_by_user(namespace.__new__):
        if hasattr(namespace, "_fields") and issubclass(namespace, tuple):
            return Intrinsic(functools.partial(objects.new_named_tuple, namespace))
        if issubclass(namespace, tuple):
            return Intrinsic(objects.new_tuple)
        return Intrinsic(lambda b, cls: objects.blank_instance(b, cls))
    if isinstance(namespace, type) and name == "_make" and issubclass(namespace, tuple):
        count = len(field_names(namespace) or ())
        return Intrinsic(lambda b, items: convert.pack(b, iteration.unpack(b, items, count), namespace))
    if isinstance(namespace, type) and not isinstance(namespace, enum.EnumType):
        member = b.program.guards.read(class_attribute, namespace, name)
        if isinstance(member, classmethod) or name == "__name__":
            return Const(getattr(namespace, name))
        if is_written_by_user(class_attribute(type(member), "__get__")):
            raise Unsupported(f"it uses {namespace.__name__}.{name}", "use a class method in its place")
        if member is not MISSING and hasattr(type(member), "__get__") and not is_machinery(namespace):
            return Const(b.program.guards.note(getattr, namespace, name))
        if namespace.__module__ != "itertools":
            return values.UNSET if member is MISSING else Const(getattr(namespace, name))
    if isinstance(namespace, type):
        return symbols.fold(b, getattr, namespace, name)
    found = b.program.guards.read(getattr, namespace, name, MISSING)
    return values.UNSET if found is MISSING else Const(found)


def _read_inherited(b: Builder, holder: Super, name: str) -> Value:
    kind = values.type_of(holder.receiver)
    cls = kind.target if isinstance(kind, t.Pointer) else objects.class_of(holder.receiver)
    if isinstance(holder.receiver, Const) and isinstance(holder.receiver.obj, type):
        cls = holder.receiver.obj
    if cls is None or holder.cls not in cls.__mro__:
        raise Unsupported("it uses super() where the class varies", "name the base class")
    for base in cls.__mro__[cls.__mro__.index(holder.cls) + 1 :]:
        if name in vars(base):
            if base is object and name == "__init__":
                return Intrinsic(lambda b: None)
            if name == "__new__" and (base is tuple or "_fields" in vars(base)):
                return _read_namespace(b, base, name)
            if base is object and name == "__setattr__":
                return Method(Intrinsic(assign_without_hook), holder.receiver)
            return _bind(b, b.program.guards.read(class_attribute, base, name), holder.receiver, cls, name)
    return values.UNSET


def _bind(b: Builder, member: Any, holder: Value, cls: type, name: str) -> Value:
    """What a class's member becomes when it is read through an object."""
    if member is MISSING or isinstance(member, types.MemberDescriptorType):
        return values.UNSET
    if isinstance(member, property):
        return calls.call(b, Const(member.fget), [holder])
    if isinstance(member, functools.cached_property):
        if not isinstance(values.type_of(holder), t.Instance):
            return memoising.call_afresh(b, member.func, [holder], {})
        value = convert.lower(b, calls.call(b, Const(member.func), [holder]))
        _assign(b, holder, name, value)
        return value
    if isinstance(member, staticmethod):
        return Const(member.__func__)
    if isinstance(member, classmethod):
        return Method(Const(member.__func__), Const(cls))
    if isinstance(member, types.FunctionType) or calls.is_memoised(member):
        return Method(Const(member), holder)
    if hasattr(type(member), "__get__"):
        raise Unsupported(f"it uses {cls.__name__}.{name}", "use a plain method or property in its place")
    return Const(member)


def assign(b: Builder, target: Value, name: str, value: Value) -> None:
    def take(holder: Value) -> None:
        cls = objects.class_of(holder)
        if hook := objects.special_method(b, holder, "__setattr__"):
            calls.call(b, hook, [Const(name), value])
        elif (
            isinstance(values.type_of(holder), t.Instance)
            and cls
            and not anatomy.inherits(cls, "__setattr__")
        ):
            raise Unsupported(f"{cls.__name__} customises attribute access", "use plain attributes")
        else:
            _assign(b, holder, name, value)

    flow.split(b, target, take)


def assign_without_hook(b: Builder, target: Value, name: Value, value: Value) -> None:
    """`object.__setattr__`."""
    if not isinstance(name, Const):
        raise Unsupported("it names an attribute with a computed string")
    flow.split(b, target, lambda holder: _assign(b, holder, name.obj, value))


def _assign(b: Builder, holder: Value, name: str, value: Value) -> None:
    subject, kind, cls = _subject_of(b, holder), values.type_of(holder), objects.class_of(holder)
    member = MISSING if cls is None else class_attribute(cls, name)
    given = isinstance(value, Const) and generators.kind_of(value.obj)
    if given and given == (
        generators.kind_of(getattr(subject.game, name, None)) if subject else _generator_in(kind, name)
    ):
        return
    if isinstance(member, property) and member.fset is not None:
        b.program.guards.read(class_attribute, cls, name)
        calls.call(b, Const(member.fset), [holder, value])
    elif isinstance(holder, Runtime) and isinstance(kind, t.Pointer):
        field = _field(b, holder, name)
        assert field is not None, name
        stores.store(b, field[0], field[1], value, field[2])
    elif isinstance(holder, Runtime) and isinstance(kind, t.Instance) and not isinstance(member, property):
        _field(b, holder, name)
        if not kind.cls.__dictoffset__ and not isinstance(member, types.MemberDescriptorType):
            b.fail(f"{kind.cls.__name__} has no slot called {name}")
        if subject is not None:
            subject.changing.add(name)
        elif name not in kind.usage.fields:
            default = objects.class_default(b, kind.cls, name)
            if default is not values.UNSET or kind.usage.existing:
                b.facts.note_field(kind, name, widen(convert.lower(b, default).type))
        tracking.note_write(b, holder, name)
        b.maybe -= {(holder.ref, name)}
        value, needed = stores.admit(b, kind, kind.usage.fields.get(name, t.NEVER), value)
        b.facts.note_field(kind, name, needed)
        field = _field(b, holder, name)
        assert field is not None
        with barrier.replacing(b, holder, field[0], field[1], name):
            stores.store(b, field[0], field[1], value, field[2])
    elif values.is_none(holder) or isinstance(member, property) or containers.container_class(holder):
        b.fail(f"it cannot assign to {name}")
    elif symbols.possibilities(holder) and b.program.subject is not None:
        symbols.note_change(b, holder)
        convert.lower(b, value)
    else:
        raise Unsupported(f"it assigns to an attribute of a {values.name_of(holder)}")
