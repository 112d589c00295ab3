"""Strings made while playing.

A string with few possibilities is a symbol, and Python works out every operation on it beforehand. Any
other is spelled out as a sequence of one-character symbols.
"""

from __future__ import annotations

import itertools
import re
import string
from collections.abc import Sequence

from outplay.compiler.emit import convert, flow, looping, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import calls, containers, iteration, numbers, objects, splicing, symbols
from outplay.compiler.library import text_methods
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import MAX_ATOMS, atom_key
from outplay.compiler.types.problems import Unsupported
from outplay.core.copying import anatomy

SYMBOL_LIMITS = ((1024, 8), (16, 40))
"""How many strings of up to what length may stay symbols. The limits stop a growing string soon."""


def is_spelled(value: Value) -> bool:
    return t.is_text(values.type_of(value))


def is_string(value: Value) -> bool:
    options = symbols.possibilities(value)
    return all(isinstance(option, str) for option in options) if options else is_spelled(value)


def _have_room(b: Builder, parts: Sequence[Value]) -> bool:
    """Joined strings may take half of all symbols, since they alone can be spelled out instead."""
    words = map("".join, itertools.product(*(symbols.possibilities(part) or () for part in parts)))
    new = sum(atom_key(word) not in b.facts.atoms for word in words)
    return new == 0 or len(b.facts.atoms) + new <= MAX_ATOMS // 2


def concatenate(b: Builder, parts: list[Value]) -> Value:
    def join(*known: Value) -> Value:
        if not all(map(is_string, known)):
            b.fail("it joins a string to something else")
        count, longest = 1, 0
        for part in known:
            options = symbols.possibilities(part) or ()
            count, longest = count * len(options), longest + max(map(len, options), default=0)
        are_few = any(0 < count <= most and longest <= length for most, length in SYMBOL_LIMITS)
        if count == 1 or (are_few and _have_room(b, known)):
            return symbols.tabulate(b, lambda *words: "".join(words), known)
        return splicing.joined(b, str, known)

    return flow.split_all(b, parts, join)


def _own_text(b: Builder, obj: Runtime, conversion: int) -> Value | None:
    """The `__str__` or `__repr__` that Python would call, if the user wrote it."""
    cls = objects.class_of(obj)
    if (
        cls is None
        or isinstance(obj.type, t.Symbol)
        or conversion == ord("a")
        or not anatomy.inherits(cls, "__format__")
    ):
        return None
    is_repr = conversion == ord("r") or anatomy.inherits(cls, "__str__")
    return objects.special_method(b, obj, "__repr__" if is_repr else "__str__")


def filled_in(b: Builder, form: str, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """`str.format`, one field at a time."""
    parts, places = list[Value](), itertools.count()
    fields = keywords | {str(place): value for place, value in enumerate(arguments)}
    pieces = symbols.fold(b, lambda: tuple(string.Formatter().parse(form))).obj
    if len({name == "" for _, name, _, _ in pieces if name is not None and not name.isidentifier()}) > 1:
        b.fail("a format numbers only some of its fields")
    for literal, name, spec, conversion in pieces:
        parts.append(Const(literal))
        if name is not None:
            field = fields.get(name or str(next(places)))
            if field is None or "{" in spec or conversion not in (None, "r", "s", "a"):
                raise Unsupported(f"it formats the field {{{name}}}", "use an f-string")
            parts.append(formatted(b, field, ord(conversion) if conversion else -1, Const(spec)))
    return concatenate(b, parts)


def filled_in_by_percent(b: Builder, form: Value, fields: list[Value]) -> Value:
    pieces = re.split(r"(%[sd])", form.obj) if isinstance(form, Const) else []
    is_simple = len(pieces) == 2 * len(fields) + 1 and not any("%" in literal for literal in pieces[::2])
    if symbols.are_few([form, *fields]) or not is_simple:
        return symbols.tabulate(b, lambda whole, *known: whole % known, [form, *fields])
    parts = list[Value](map(Const, pieces))
    for place, field in enumerate(fields):
        is_text = pieces[2 * place + 1] == "%s"
        shown = field if is_text else numbers.integer(b, field)
        parts[2 * place + 1] = formatted(b, shown, ord("s"), Const(""))
    return concatenate(b, parts)


def formatted(b: Builder, value: Value, conversion: int, spec: Value) -> Value:
    """A field of an f-string."""
    show = {ord("r"): repr, ord("s"): str, ord("a"): ascii}.get(conversion, lambda shown: shown)
    is_plain = values.same(spec, Const(""))

    def format_member(member: Value) -> Value:
        if is_plain and show not in (repr, ascii) and "int" in t.dtype_of(values.type_of(member)):
            member = numbers.integer(b, member)
        if is_plain and isinstance(member, Runtime) and (own := _own_text(b, member, conversion)):
            return objects.checked_result(b, own, str)
        if is_plain and is_spelled(member) and show not in (repr, ascii):
            return member
        if (
            is_plain
            and show is not ascii
            and isinstance(member, Runtime)
            and objects.class_of(member) in (tuple, list)
        ):
            return calls.call_python(b, text_methods.shown, member)
        is_binary = isinstance(spec, Const) and re.fullmatch(r"(0\d+)?b", spec.obj) and conversion == -1
        if (
            is_binary
            and isinstance(spec, Const)
            and objects.class_of(member) is int
            and not symbols.are_few([member])
        ):
            digits = calls.call_python(b, text_methods.in_base, member, Const(2), Const(""))
            return call_method(b, "zfill", digits, Const(int(spec.obj[:-1] or 0)))
        if is_plain and symbols.is_too_large_for_text(b, member):
            return calls.call_python(b, text_methods.in_decimal, member)
        return symbols.tabulate(b, lambda shown, how: format(show(shown), how), [member, spec])

    return flow.split(b, value, format_member)


def call_method(b: Builder, name: str, *operands: Value) -> Value:
    """A method of `str`. The first operand is the string."""
    if name == "join":
        return calls.call_python(b, text_methods.TextMethods.join, *operands)

    def apply(*known: object) -> object:
        result = getattr(str, name)(*known)
        return tuple(result) if isinstance(result, list) else result

    def call(*known: Value) -> Value:
        if hasattr(text_methods.TextMethods, name) and not symbols.are_few(known):
            return calls.call_python(b, getattr(text_methods.TextMethods, name), *known)
        result = symbols.tabulate(b, apply, known)
        return containers.collect(b, list, result) if name in ("split", "rsplit", "splitlines") else result

    return flow.split_all(b, operands, call)


def spell_into(b: Builder, symbol: Runtime, target: t.Type) -> Runtime:
    """A symbol as a type in which every plain string is spelled out."""
    spelled = next(member for member in t.members(target) if t.is_text(member))
    assert isinstance(spelled, t.Sequence)

    def convert_class(part: Value) -> Value:
        if objects.class_of(part) is not str:
            assert isinstance(target, t.Union)
            return flow.tag(b, convert.lower(b, part), target)
        letters = iteration.indexed(b, part)
        assert letters is not None
        made = sequences.new_sequence(b, spelled, letters.length())
        looping.count_up(
            b, letters.length, lambda index: sequences.put_element(b, made, index, letters.item(index))
        )
        sequences.set_length(b, made, letters.length())
        return flow.coerce(b, made, target)

    return Runtime(
        target,
        convert.lower(
            b, objects.for_each_class(b, values.typed(symbol.type, symbol.ref), convert_class)
        ).parts,
    )
