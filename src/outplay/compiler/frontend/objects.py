"""Users' classes: making their objects, and finding their special methods."""

from __future__ import annotations

import abc
import dataclasses
import enum
import inspect
import types
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, memory, stores, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, DictView, Method, Pack, Runtime, Stream, Value
from outplay.compiler.frontend import attributes, calls, containers, iteration, numbers, subscripts, symbols
from outplay.compiler.library import arrays, deep_copy
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import field_names, instance_type, tuple_items
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.origins import is_foreign, is_written_by_user
from outplay.compiler.types.problems import Unsupported
from outplay.core.copying import attributes as own_attributes

_MEASURING = ("__len__", "__iter__")


def class_of(value: Value) -> type | None:
    """The value's Python class, if it has just one."""
    if isinstance(value, Const):
        return type(value.obj)
    if isinstance(value, Pack):
        return tuple
    kind = values.type_of(value)
    if isinstance(kind, t.Tuple | t.Sequence | t.Instance):
        return kind.cls
    if isinstance(kind, t.Symbol):
        classes = {type(atom.obj) for atom in kind.atoms}
        return classes.pop() if len(classes) == 1 else None
    if isinstance(kind, t.Array):
        import numpy

        return numpy.ndarray
    if isinstance(kind, t.Int) or kind is t.BOOL or t.is_float(kind):
        return type(numbers.sample(kind))
    return None


def for_each_class(b: Builder, value: Value, action: Callable[[Value], Value]) -> Value:
    """Like `flow.split`, but constants of different classes also get a branch each."""

    def take(member: Value) -> Value:
        if isinstance(member, Runtime) and isinstance(member.type, t.Symbol) and class_of(member) is None:
            return symbols.for_each_class(b, member, action)
        return action(member)

    return flow.split(b, value, take)


def value_fields(value: Value) -> list[Value] | None:
    """The fields of a named tuple, frozen dataclass or range."""
    cls = class_of(value)
    if cls is None or field_names(cls) is None:
        return None
    if isinstance(value, Const):
        return [Const(item) for item in tuple_items(value.obj)]
    assert isinstance(value, Runtime)
    return convert.unpack(value)


def special_method(b: Builder, value: Value, name: str) -> Value | None:
    cls = class_of(value)
    if cls is None or cls.__module__ == "builtins":
        return None
    if issubclass(cls, tuple | str) and any(
        is_written_by_user(class_attribute(cls, own)) for own in _MEASURING
    ):
        raise Unsupported(f"{cls.__name__} is a tuple or a string with its own items", "use a plain class")
    if not is_written_by_user(class_attribute(cls, name)):
        return None
    return Method(Const(b.program.guards.read(class_attribute, cls, name)), value)


def checked_result(b: Builder, method: Value, wanted: Any) -> Value:
    """Call `__bool__`, `__int__` or `__float__`, which Python holds to their class."""

    def check(result: Value) -> Value:
        if class_of(result) is not wanted:
            b.fail(f"a special method returns no {wanted.__name__}")
        return result

    return flow.split(b, calls.call(b, method, []), check)


def is_of_a_subclass(value: Value, other: Value) -> bool:
    """Python asks such a right operand first."""
    own, base = class_of(value), class_of(other)
    return own is not None and base is not None and own is not base and issubclass(own, base)


def answers_natively(receiver: Value, other: Value) -> bool:
    """Whether a method that it has from a built-in class takes this operand, which is then not asked."""
    own, given = class_of(receiver), class_of(other)
    if own is None or given is None:
        return False
    pairs = ((tuple, tuple), (str, str), (int, int), (float, int), (float, float))
    return any(issubclass(own, base) and issubclass(given, taken) for base, taken in pairs)


def is_declined(result: Value) -> bool:
    return isinstance(result, Const) and result.obj is NotImplemented


def dispatch(b: Builder, attempts: Sequence[Callable[[], Value]], otherwise: Callable[[], Value]) -> Value:
    """The first result of these special methods that is not `NotImplemented`."""
    if not attempts:
        return otherwise()

    def judge(result: Value) -> Value:
        return dispatch(b, attempts[1:], otherwise) if is_declined(result) else result

    return for_each_class(b, attempts[0](), judge)


def _note_registrations(b: Builder, value: Value, classes: Any) -> None:
    """A class can be registered with an abstract one, which leaves no mark on either."""
    if isinstance(classes, tuple | types.UnionType):
        for each in classes if isinstance(classes, tuple) else classes.__args__:
            _note_registrations(b, value, each)
    elif isinstance(classes, abc.ABCMeta):
        for cls in dict.fromkeys([class_of(value), *map(type, symbols.possibilities(value) or ())]):
            if cls is not None and not is_foreign(cls):
                b.program.guards.note(issubclass, cls, classes)


def is_instance(b: Builder, value: Value, classes: Value) -> Value:
    if not isinstance(classes, Const):
        raise Unsupported("it calls isinstance with classes that vary", "name the classes")

    def test(x: Value) -> Value:
        _note_registrations(b, x, classes.obj)
        if isinstance(x, Const) or isinstance(values.type_of(x), t.Symbol):
            return symbols.tabulate(b, isinstance, [x, classes])
        cls = class_of(x)
        if isinstance(x, Stream) or cls is t.KeptGenerator:
            cls = types.GeneratorType
        elif isinstance(x, DictView) or cls is t.KeptView:
            cls = type({}.values())
        unsure = t.is_int_or_bool(values.type_of(x))
        if cls is None or (unsure and issubclass(bool, classes.obj) != issubclass(int, classes.obj)):
            raise Unsupported(f"it asks for the class of a {values.name_of(x)}")
        return Const(issubclass(cls, classes.obj))

    return flow.split(b, value, test)


def construct(b: Builder, cls: type, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if issubclass(cls, enum.Enum) and len(arguments) == 1:
        if symbols.are_few(arguments) or issubclass(cls, enum.Flag):
            return symbols.tabulate(b, cls, arguments)
        with b.handling(()):  # a missing value is not the KeyError that the table would raise
            return subscripts.read(b, Const(cls._value2member_map_), arguments[0])
    initialiser = b.program.guards.read(class_attribute, cls, "__init__")
    is_only_a_value = not is_written_by_user(initialiser) and not is_foreign(cls)
    if issubclass(cls, str) and is_only_a_value and not is_written_by_user(cls.__new__) and not keywords:
        return symbols.tabulate(b, cls, arguments)
    if issubclass(cls, tuple) and is_only_a_value and field_names(cls) is None:
        return calls.call(b, attributes.read(b, Const(cls), "__new__"), [Const(cls), *arguments], keywords)
    if field_names(cls) is not None:
        has_own_new = is_written_by_user(cls.__new__)
        if is_written_by_user(initialiser) or (has_own_new and not issubclass(cls, tuple)):
            raise Unsupported(f"{cls.__name__} is immutable but has its own __init__", "use a plain function")
        if has_own_new:
            new = attributes.read(b, Const(cls), "__new__")
            return calls.call(b, new, [Const(cls), *arguments], keywords)
        fields = _bind_fields(b, cls, arguments, keywords)
        if late := [name for name in field_names(cls) or () if name not in fields]:
            raise Unsupported(f"{cls.__name__} is frozen, but sets {late[0]} itself", "make that a property")
        return _finish(b, cls, convert.pack(b, [fields[name] for name in field_names(cls) or ()], cls))
    if is_written_by_user(cls.__new__) or is_written_by_user(class_attribute(type(cls), "__call__")):
        raise Unsupported(f"{cls.__name__} has its own __new__ or metaclass", "use a plain __init__")

    def initialise(made: Value) -> None:
        if is_written_by_user(initialiser):
            calls.call(b, Const(initialiser), [made, *arguments], keywords)
        elif dataclasses.is_dataclass(cls):
            for name, value in _bind_fields(b, cls, arguments, keywords).items():
                attributes.assign(b, made, name, value)
            _finish(b, cls, made)
        elif initialiser is not object.__init__ or arguments or keywords:
            raise Unsupported(f"it makes a {cls.__name__}")

    return blank_instance(b, Const(cls), initialise)


def new_named_tuple(base: type, b: Builder, cls: Value, /, *arguments: Value, **keywords: Value) -> Value:
    """The `__new__` that `namedtuple` wrote for `base`."""
    if not isinstance(cls, Const):
        raise Unsupported("it calls __new__ with a class that varies", "name the class")
    fields = _bind_fields(b, base, list(arguments), keywords)
    return convert.pack(b, [fields[name] for name in field_names(base) or ()], cls.obj)


def new_tuple(b: Builder, cls: Value, items: Value, /) -> Value:
    """`tuple.__new__`."""

    def make(known: Value) -> Value:
        count = iteration.fixed_length(known)
        if not isinstance(cls, Const) or count is None or len(field_names(cls.obj) or range(count)) != count:
            raise Unsupported("it makes a tuple of its own class whose length varies", "use plain tuples")
        return convert.pack(b, iteration.unpack(b, known, count), cls.obj)

    return flow.split(b, items, make)


def blank_instance(
    b: Builder, cls: Value, initialise: Callable[[Value], None] = lambda made: None
) -> Runtime:
    """`object.__new__`."""
    if not isinstance(cls, Const):
        raise Unsupported("it calls __new__ with a class that varies", "name the class")
    subject = b.program.subject
    if subject is not None and cls.obj is subject.cls:  # the new game need not have this one's constants
        subject.changing |= own_attributes(subject.game).keys()
    return _new_instance(b, instance_type(b.facts, cls.obj), initialise)


def _new_instance(b: Builder, kind: t.Instance, initialise: Callable[[Value], None]) -> Runtime:
    """A field gets room to be unset only if `initialise` can leave it so, or read it too early."""
    made = Runtime(kind, (memory.new_object(b, kind, kind.body_size),))
    b.facts.note(kind, "built", True)
    memory.zero_bytes(b, made.ref, kind.body_size)
    unassigned = {(made.ref, name) for name in kind.usage.fields}
    b.maybe |= unassigned
    since = len(b.accesses)
    with b.filling(made.ref):
        for name, field, offset in kind.layout():
            default = class_default(b, kind.cls, name)
            if default is not values.UNSET:
                attributes.assign_without_hook(b, made, Const(name), default)
            elif t.UNSET in t.members(field):
                stores.store(b, field, memory.offset(b, made.ref, offset), default, None)
        initialise(made)
    for name in kind.usage.fields:
        if (made.ref, name) in b.maybe:
            b.facts.note_field(kind, name, t.UNSET)
    b.maybe -= unassigned
    if _may_have_been_stored(b, kind, since):  # a tally may then have seen it half made
        tracking.note_changed(b, kind)
    return made


def _may_have_been_stored(b: Builder, kind: t.Instance, since: int) -> bool:
    written = {number for writes, (number, _) in b.accesses[since:] if writes}
    if not written or b.program.subject is None:
        return False
    holders = (held for held in t.reachable(b.program.subject.position) if held.usage.number in written)
    return any(kind in t.reachable(held) for held in holders)


def class_default(b: Builder, cls: type, name: str) -> Value:
    """What an attribute reads as until it is assigned."""
    member = b.program.guards.read(class_attribute, cls, name)
    return values.UNSET if member is MISSING or hasattr(type(member), "__get__") else Const(member)


def _finish(b: Builder, cls: type, made: Value) -> Value:
    if method := special_method(b, made, "__post_init__"):
        calls.call(b, method, [])
    return made


def _bind_fields(
    b: Builder, cls: type, arguments: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    try:
        given: dict[str, Value] = dict(inspect.signature(cls).bind(*arguments, **keywords).arguments)
    except TypeError:
        b.fail(f"it gives {cls.__name__} the wrong arguments")
    for name, default in getattr(cls, "_field_defaults", {}).items():
        given.setdefault(name, Const(default))
    site = b.site
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.name not in given and field.default is not dataclasses.MISSING:
            given[field.name] = Const(field.default)
        elif field.name not in given and field.default_factory is not dataclasses.MISSING:
            b.site = (site, field.name)
            given[field.name] = calls.call(b, Const(field.default_factory), [])
    b.site = site
    return given


def replace(b: Builder, original: Value, **changes: Value) -> Value:
    """`dataclasses.replace`, and a named tuple's `_replace`."""

    def rebuild(x: Value) -> Value:
        cls = class_of(x)
        if cls is None or cls is range or not (field_names(cls) or dataclasses.is_dataclass(cls)):
            b.fail(f"it replaces the fields of a {values.name_of(x)}")
        names = field_names(cls) or [field.name for field in dataclasses.fields(cls) if field.init]
        fields = {name: attributes.read(b, x, name) for name in names} | changes
        if issubclass(cls, tuple) and len(fields) == len(names):  # which runs no constructor
            return convert.pack(b, list(fields.values()), cls)
        return construct(b, cls, [], fields)

    return for_each_class(b, original, rebuild)


def shallow_copy(b: Builder, original: Value) -> Value:
    """`copy.copy`."""

    def copy(x: Value) -> Value:
        if method := special_method(b, x, "__copy__"):
            return calls.call(b, method, [])
        if arrays.is_array_value(x):
            return arrays.elementwise(b, lambda item: item, x, dtype=arrays.dtype_of(b, x))
        if containers.container_class(x) in (list, dict, set, deque, bytearray):
            return calls.call(b, attributes.read(b, x, "copy"), [])
        kind = convert.lower(b, x).type
        if isinstance(kind, t.Instance | t.Tuple):
            deep_copy.refuse_hooks(kind.cls)
        if not isinstance(kind, t.Instance):
            if isinstance(kind, t.Symbol):
                deep_copy.refuse_constants(b, kind, "make a new one")
            return x

        def copy_fields(made: Value) -> None:
            for name in kind.usage.fields:
                attributes.assign_without_hook(b, made, Const(name), attributes.read_or_unset(b, x, name))

        return _new_instance(b, kind, copy_fields)

    return flow.split(b, original, copy)
