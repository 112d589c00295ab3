"""Users' classes: making their objects, and finding their special methods."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import types
from typing import Any

from outplay.compiler import convert, flow, memory, values
from outplay.compiler import types as t
from outplay.compiler.builder import Builder
from outplay.compiler.describe import field_names, instance_type, tuple_items
from outplay.compiler.encode import MISSING
from outplay.compiler.frontend import attributes, calls, containers, numbers, subscripts, symbols
from outplay.compiler.guards import class_attribute
from outplay.compiler.problems import Unsupported
from outplay.compiler.values import Const, Method, Pack, Runtime, Stream, Value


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
    if isinstance(kind, t.Int) or kind is t.BOOL or kind is t.FLOAT:
        return (
            type(numbers.sample(kind))
            if getattr(kind, "dtype", "")
            else {t.BOOL: bool, t.FLOAT: float}.get(kind, int)
        )  # type: ignore[call-overload,no-any-return]
    return None


def value_fields(value: Value) -> list[Value] | None:
    """The fields of a named tuple, frozen dataclass or range."""
    cls = class_of(value)
    if cls is None or field_names(cls) is None:
        return None
    if isinstance(value, Const):
        return [Const(item) for item in tuple_items(value.obj)]
    assert isinstance(value, Runtime)
    return convert.unpack(value)


def is_written_by_user(function: Any) -> bool:
    """False for the standard library, and for the methods that `dataclass` and its like generate."""
    if not isinstance(function, types.FunctionType) or calls.is_foreign(function):
        return False
    code = function.__code__
    return not (code.co_filename == "<string>" and "__create_fn__" in code.co_qualname)


def special_method(b: Builder, value: Value, name: str) -> Value | None:
    cls = class_of(value)
    if cls is None or cls.__module__ == "builtins" or not is_written_by_user(class_attribute(cls, name)):
        return None
    return Method(Const(b.program.guards.read(class_attribute, cls, name)), value)


def is_instance(b: Builder, value: Value, classes: Value) -> Value:
    if not isinstance(classes, Const):
        raise Unsupported("it calls isinstance with classes that vary", "name the classes")

    def test(x: Value) -> Value:
        if isinstance(x, Const) or isinstance(values.type_of(x), t.Symbol):
            return symbols.tabulate(b, isinstance, [x, classes])
        cls = types.GeneratorType if isinstance(x, Stream) else class_of(x)
        if cls is None or (cls is int and issubclass(bool, classes.obj) and not issubclass(int, classes.obj)):
            raise Unsupported(f"it asks for the class of a {values.name_of(x)}")
        return Const(issubclass(cls, classes.obj))

    return flow.split(b, value, test)


def construct(b: Builder, cls: type, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if issubclass(cls, enum.Enum) and len(arguments) == 1:
        if symbols.are_few(arguments) or issubclass(cls, enum.Flag):
            return symbols.tabulate(b, cls, arguments)
        return subscripts.read(b, Const(cls._value2member_map_), arguments[0])
    initialiser = b.program.guards.read(class_attribute, cls, "__init__")
    if field_names(cls) is not None:
        if is_written_by_user(initialiser) or is_written_by_user(cls.__new__):
            raise Unsupported(
                f"{cls.__name__} is immutable but has its own constructor", "use a plain function"
            )
        fields = _bind_fields(b, cls, arguments, keywords)
        return _finish(b, cls, convert.pack(b, [fields[name] for name in field_names(cls) or ()], cls))
    made = new_instance(b, instance_type(b.facts, cls))
    if is_written_by_user(initialiser):
        calls.call(b, Const(initialiser), [made, *arguments], keywords)
        return made
    if dataclasses.is_dataclass(cls):
        for name, value in _bind_fields(b, cls, arguments, keywords).items():
            attributes.assign(b, made, name, value)
    elif initialiser is not object.__init__:
        raise Unsupported(f"it makes a {cls.__name__}")
    return _finish(b, cls, made)


def new_instance(b: Builder, kind: t.Instance) -> Runtime:
    if b.program.subject is not None and kind.cls is b.program.subject.cls:
        raise Unsupported("it makes a new game inside the rules", "use copy.deepcopy(self)")
    made = Runtime(kind, (memory.new_object(b, kind, kind.body_size),))
    memory.zero_bytes(b, made.ref, kind.body_size)
    for name, field, offset in kind.layout():
        default = class_default(kind.cls, name)
        if default is not values.UNSET:
            attributes.assign(b, made, name, default)
        elif t.UNSET in t.members(field):
            memory.store(b, field, memory.offset(b, made.ref, offset), default, None)
    return made


def class_default(cls: type, name: str) -> Value:
    """What an attribute reads as until it is assigned."""
    member = class_attribute(cls, name)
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
        assert cls is not None
        names = field_names(cls) or [field.name for field in dataclasses.fields(cls) if field.init]
        return construct(b, cls, [], {**{name: attributes.read(b, x, name) for name in names}, **changes})

    return flow.split(b, original, rebuild)


def shallow_copy(b: Builder, original: Value) -> Value:
    """`copy.copy`."""

    def copy(x: Value) -> Value:
        if containers.container_class(x) in (list, dict, set) or isinstance(values.type_of(x), t.Array):
            return calls.call(b, attributes.read(b, x, "copy"), [])
        kind = convert.lower(b, x).type
        if not isinstance(kind, t.Instance):
            if (
                isinstance(x, Const)
                and isinstance(kind, t.Symbol)
                and class_attribute(type(x.obj), "__dict__") is not MISSING
            ):
                raise Unsupported("it copies a constant object", "make a new one")
            return x
        made = new_instance(b, kind)
        for name in kind.usage.fields:
            attributes.assign(b, made, name, attributes.read(b, x, name))
        return made

    return flow.split(b, original, copy)
