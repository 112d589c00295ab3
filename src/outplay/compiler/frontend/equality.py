"""How containers know their members: by identity first, then by hash if they hash them, then by `==`.

Short compiled containers use `==` alone. That is the same for most types, and is checked for the others.
"""

from __future__ import annotations

import dataclasses
import numbers as tower
import types
from collections.abc import Iterator, Sequence
from typing import Any

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import FALSE, TRUE, Const, Pack, Runtime, Value
from outplay.compiler.frontend import attributes, calls, comparisons, containers, numbers, objects, symbols
from outplay.compiler.library import digests, key_hashes
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import field_names, tuple_items
from outplay.compiler.types.origins import is_written_by_user
from outplay.compiler.types.problems import Unsupported
from outplay.core.copying import anatomy

_STAND_IN = t.Int(0, key_hashes.SHORT)
_ORDERINGS = ("__lt__", "__gt__", "__le__", "__ge__", "__eq__")


class _IntOrBool(int):
    """The class of an integer that was joined with a bool."""


def _classes(kind: t.Type) -> set[type]:
    if isinstance(kind, t.Symbol):
        return {type(atom.obj) for atom in kind.atoms}
    cls = _IntOrBool if t.is_int_or_bool(kind) else objects.class_of(Runtime(kind, ()))
    return set() if cls is None else {cls}


def _inner_types(kind: t.Type) -> tuple[t.Type, ...]:
    return (
        kind.items if isinstance(kind, t.Tuple) else (kind.element,) if isinstance(kind, t.Sequence) else ()
    )


def _nested_types(kind: t.Type) -> Iterator[t.Type]:
    for member in t.members(kind):
        yield member
        for inner in _inner_types(member):
            yield from _nested_types(inner)


def _nested_classes(value: Value) -> set[type]:
    if isinstance(value, Runtime):
        return set().union(*map(_classes, _nested_types(value.type)))
    if isinstance(value, Const):
        return _constant_classes(value.obj)
    return set().union(*map(_nested_classes, value.items)) if isinstance(value, Pack) else set()


def _constant_classes(obj: Any) -> set[type]:
    if isinstance(obj, tuple | frozenset):
        return {type(obj)}.union(*map(_constant_classes, obj))
    is_record = type(obj) is not range and field_names(type(obj)) is not None
    return {type(obj)}.union(*map(_constant_classes, tuple_items(obj) if is_record else ()))


def _defines(cls: type, *names: str) -> bool:
    return any(is_written_by_user(class_attribute(cls, name)) for name in names)


def hashed_fields(cls: type) -> list[str] | None:
    """The fields that a dataclass's generated `__hash__` reads."""
    owner = next(base for base in cls.__mro__ if "__hash__" in vars(base))
    if not dataclasses.is_dataclass(owner) or not isinstance(vars(owner)["__hash__"], types.FunctionType):
        return None
    return [f.name for f in dataclasses.fields(owner) if (f.compare if f.hash is None else f.hash)]


def _has_own_equality(cls: type) -> bool:
    """Whether objects that the rules can tell apart may be equal, by the class's own choice."""
    if _defines(cls, "__eq__") or not dataclasses.is_dataclass(cls) or cls.__eq__ is object.__eq__:
        return _defines(cls, "__eq__")
    if "__eq__" not in vars(cls):  # which may leave out the fields that it adds
        return True
    return field_names(cls) is None or not all(f.compare and f.hash is None for f in dataclasses.fields(cls))


def has_plain_hash(value: Value) -> bool:
    """Whether it certainly has a hash, which never changes and is that of whatever equals it."""
    return not any(
        cls.__hash__ is None
        or _has_own_equality(cls)
        or _defines(cls, "__hash__")
        or cls.__name__ == "float32"
        for cls in _nested_classes(value)
    )


def is_reflexive(value: Value) -> bool:
    """Whether it certainly equals itself, as long as its members do."""
    if isinstance(value, Const):
        return not _defines(type(value.obj), "__eq__") and not is_nan(value)
    kinds = t.members(values.type_of(value) or t.NEVER)
    return not any(t.is_float(kind) or any(_defines(c, "__eq__") for c in _classes(kind)) for kind in kinds)


def is_nan(value: Value) -> bool:
    return isinstance(value, Const) and isinstance(value.obj, float) and value.obj != value.obj


def equal_means_same(kinds: Sequence[t.Type]) -> bool:
    """False if two values of these types can be equal and yet be told apart, as 1 and 1.0 can."""
    members = [member for kind in kinds for member in t.members(kind)]
    classes = set().union(*map(_classes, members))
    numeric = [cls for cls in classes if issubclass(cls, tower.Number) or cls.__name__ == "bool"]
    alike = [[cls for cls in classes if issubclass(cls, base)] for base in (str, tuple, (set, frozenset))]
    if any(map(_has_own_equality, classes)) or any(len(group) > 1 for group in (numeric, *alike)):
        return False
    elements = [member.element for member in members if isinstance(member, t.Sequence)]
    tuples = [member.items for member in members if isinstance(member, t.Tuple)]
    places = range(max(map(len, tuples), default=0) or bool(elements))
    return all(equal_means_same([*elements, *(x[n] for x in tuples if n < len(x))]) for n in places)


def is_ordered(kind: t.Type) -> bool:
    """Whether `<` puts all values of this type in one line, NaN aside."""
    members = list(_nested_types(kind))
    classes = set().union(*map(_classes, members))
    return not any(isinstance(member, t.Instance | t.Array) for member in members) and not any(
        issubclass(cls, set | frozenset) or _defines(cls, *_ORDERINGS) for cls in classes
    )


def require_no_nan(b: Builder, value: Value) -> None:
    if any(map(t.is_float, _nested_types(convert.lower(b, value).type))):
        same_member(b, value, value)


def same_member(b: Builder, held: Value, wanted: Value) -> Value:
    """`held is wanted or held == wanted`."""
    since = len(b.accesses)
    equal = comparisons.truth(b, comparisons.compare(b, "==", held, wanted))
    if is_reflexive(held) or is_reflexive(wanted):
        return equal
    if any(writes for writes, _ in tracking.changing_accesses(b, since, [held, wanted])):
        raise Unsupported("an __eq__ changes what it compares", "make it only compare")

    def differ() -> Value:
        itself = comparisons.truth(b, comparisons.compare(b, "==", wanted, wanted))
        b.require(convert.lower(b, itself).ref, "a container holds something unequal to itself, such as NaN")
        return FALSE

    return flow.choose(b, equal, lambda: TRUE, differ)


def same_key(b: Builder, held: Value, wanted: Value) -> Value:
    equal = same_member(b, held, wanted)
    if has_plain_hash(held) and has_plain_hash(wanted):
        return equal

    def check() -> Value:
        agree = numbers.compare(b, "==", hash_of(b, held), hash_of(b, wanted))
        b.require(convert.lower(b, agree).ref, "two equal keys may have different hashes")
        return TRUE

    return flow.choose(b, equal, check, lambda: FALSE)


def require_hashable(b: Builder, key: Value) -> None:
    if not has_plain_hash(key):
        hash_of(b, key)


def hash_of(b: Builder, key: Value) -> Value:
    since, outer, b.hashing = len(b.accesses), b.hashing, True
    try:
        code = stand_in_hash(b, key)
    finally:
        b.hashing = outer
    if tracking.changing_accesses(b, since, [key]):
        raise Unsupported(
            "the hash of a key depends on something that the rules change", "use a tuple as the key"
        )
    return code


def stand_in_hash(b: Builder, value: Value, /) -> Value:
    """`hash`, for a `__hash__` to call: equal where the values are, as Python's is, but another number."""

    def code(member: Value) -> Value:
        cls = objects.class_of(member)
        if cls is not None and cls.__hash__ is None:
            b.fail(f"a {values.name_of(member)} is used as a key")
        if method := objects.special_method(b, member, "__hash__"):
            return numbers.index(b, calls.call(b, method, []))
        if cls is not None and (names := hashed_fields(cls)) is not None:
            return stand_in_hash(b, Pack([attributes.read(b, member, name) for name in names]))
        if (
            cls is not None
            and class_attribute(cls, "__hash__") is object.__hash__
            and not values.is_none(member)
        ):
            return stand_in_id(b, member)
        if numbers.is_number(member):
            number = numbers.number(b, member)
            return _float_hash(b, number.ref) if t.is_float(number.type) else numbers.integer(b, member)
        if containers.container_class(member) in (tuple, frozenset):
            return _shortened(b, digests.of_members(b, member, word))
        if t.is_text(values.type_of(member)):
            return calls.call_python(b, key_hashes.of_text, member)
        if symbols.possibilities(member) and cls is not None and not anatomy.inherits(cls, "__eq__"):
            return symbols.tabulate(b, key_hashes.of_constant, [member])
        return Const(0) if cls is range else _shortened(b, digests.digest(b, member))

    def word(item: Value) -> Value:
        return Runtime(t.INT, (word_of(b, stand_in_hash(b, item)),))

    return objects.for_each_class(b, value, code)


def _float_hash(b: Builder, real: str) -> Value:
    """As `key_hashes.of_constant`."""
    whole = b.external("i64", "llvm.fptosi.sat.i64.f64", f"double {real}")
    size = b.external("double", "llvm.fabs.f64", f"double {real}")
    is_usual = [b.op(f"fcmp {test}") for test in (f"ult double {size}, 9.0e18", f"ogt double {size}, 1.0e39")]
    b.require(b.op(f"or i1 {', '.join(is_usual)}"), "a key is a float that may equal a huge integer")
    is_whole = b.op(f"fcmp oeq double {b.op(f'sitofp i64 {whole} to double')}, {real}")
    bits = b.op(f"lshr i64 {b.op(f'bitcast double {real} to i64')}, {key_hashes.BITS_DROPPED}")
    return Runtime(t.INT, (b.op(f"select i1 {is_whole}, i64 {whole}, i64 {bits}"),))


def word_of(b: Builder, code: Value) -> str:
    """A hash as 64 bits, whatever the width of its type."""
    whole = convert.resize(b, numbers.integer(b, code), 128)
    low, high = (b.op(f"trunc i128 {part} to i64") for part in (whole, b.op(f"lshr i128 {whole}, 64")))
    return b.op(f"add i64 {low}, {b.op(f'mul i64 {high}, {key_hashes.HIGH_FACTOR}')}")


def stand_in_id(b: Builder, value: Value, /) -> Value:
    kind = values.type_of(value)
    if b.hashing and isinstance(value, Runtime) and isinstance(kind, t.Instance):
        return _shortened(b, b.op(f"ptrtoint ptr {value.ref} to i64"))
    if b.hashing and symbols.possibilities(value):
        return _shortened(b, digests.digest(b, value))
    raise Unsupported("it calls id", "compare with `is`")


def _shortened(b: Builder, word: str) -> Value:
    return Runtime(_STAND_IN, (b.op(f"and i64 {word}, {_STAND_IN.high}"),))
