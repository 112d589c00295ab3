"""Operations on strings, enum members and other constants, done by Python while compiling.

A value with few possibilities is looked up in a table of Python's own answers, one for each.
"""

from __future__ import annotations

import itertools
import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from outplay.compiler.caching import purity
from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, integers, memory, sequences, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value
from outplay.compiler.frontend import equality
from outplay.compiler.library import sets
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import is_numpy_scalar
from outplay.compiler.types.problems import Guess, Unsupported, Widening

LARGEST_TABLE = 4096
LARGEST_INDEX = 1 << 16
_FAILED = object()
_GUESSES = (t.Int(0, 9), t.Int(-9, 31), t.Int(-128, 127), t.Int(-1024, 1023))
_CODES = (t.Int(32, 126), t.Int(0, 1023))


def possibilities(value: Value) -> Sequence[Any] | None:
    """All that a value can be, if that is few."""
    if isinstance(value, Const):
        return [value.obj]
    kind = values.type_of(value)
    if isinstance(kind, t.Symbol):
        return [atom.obj for atom in kind.atoms]
    if (
        isinstance(kind, t.Int)
        and not kind.dtype
        and not kind.maybe_bool
        and kind.high - kind.low < LARGEST_TABLE
    ):
        return range(kind.low, kind.high + 1)
    return [False, True] if kind is t.BOOL else None


def are_few(operands: Sequence[Value], most: int = LARGEST_TABLE) -> bool:
    return 0 < math.prod(len(possibilities(operand) or ()) for operand in operands) <= most


def _attempt(b: Builder, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return purity.run(b.program.guards, function, arguments)
    except Unsupported:
        raise
    except Exception:
        return _FAILED


def _note_passing(b: Builder, function: Any, arguments: Sequence[Any], results: Sequence[Any]) -> None:
    """Answers that show an address, or the order of a set of strings, hold only in this process."""
    ignores_order = function is len or all(isinstance(result, bool | set | frozenset) for result in results)
    for argument in () if ignores_order else arguments:
        if isinstance(argument, set | frozenset):
            sets.note_constant_order(b, argument)
    shown = (result for result in results if isinstance(result, str))
    if any(" at 0x" in text or "{" in text for text in shown):
        b.program.guards.unrepeatable = "text made from an object"


def fold(b: Builder, function: Callable[..., Any], *arguments: Any) -> Const:
    result = _attempt(b, function, arguments)
    if result is _FAILED:
        b.fail("an operation on constants fails")
    _note_passing(b, function, arguments, [result])
    return Const(result)


def tabulate(b: Builder, function: Callable[..., Any], operands: Sequence[Value]) -> Value:
    """Apply a pure function, whose results are immutable or exist already."""

    def look_up(*known: Value) -> Value:
        if all(isinstance(operand, Const) for operand in known):
            return fold(b, function, *(operand.obj for operand in known if isinstance(operand, Const)))
        if not are_few(known):
            known = tuple(
                _guess_small(b, operand, _CODES if function is chr else _GUESSES) for operand in known
            )
        if not are_few(known):
            kinds = " and ".join(values.name_of(operand) for operand in known)
            raise Unsupported(
                f"it computes with text or constants from {kinds}", "use numbers or fixed marks"
            )
        choices = [possibilities(operand) or () for operand in known]
        results = [_attempt(b, function, case) for case in itertools.product(*choices)]
        _note_passing(b, function, [option for options in choices for option in options], results)
        return pick(b, results, index_of(b, known))

    return flow.split_all(b, operands, look_up)


def index_of(b: Builder, operands: Sequence[Value]) -> Value:
    """Where they come in the product of their possibilities."""
    index = "0"
    for operand in operands:
        count = len(possibilities(operand) or ())
        index = b.op(f"add i64 {b.op(f'mul i64 {index}, {count}')}, {_position(b, operand)}")
    return Runtime(t.NATURAL, (index,))


def _guess_small(b: Builder, operand: Value, guesses: Sequence[t.Int]) -> Value:
    """An integer that goes into text is taken to be small, and then less so each time that it is not."""
    kind = values.type_of(operand)
    if not isinstance(operand, Runtime) or not isinstance(kind, t.Int) or kind.dtype or kind.maybe_bool:
        return operand
    for limits in guesses:
        widening = Widening(Guess.SMALL_TEXT, location=b.location, limit=limits.high)
        if widening not in b.program.widened:
            return integers.narrow(b, operand, limits, "it makes text from a large number", widening)
    return operand


def is_too_large_for_text(b: Builder, value: Value) -> bool:
    """Whether it is an integer that has outgrown every guess at this line."""
    kind, last = (
        values.type_of(value),
        Widening(Guess.SMALL_TEXT, location=b.location, limit=_GUESSES[-1].high),
    )
    return isinstance(kind, t.Int) and not (kind.dtype or kind.maybe_bool) and last in b.program.widened


def _position(b: Builder, value: Value) -> str:
    """Where the value comes among its possibilities."""
    if not isinstance(value, Runtime):
        return "0"
    if not isinstance(value.type, t.Symbol):
        return b.op(
            f"sub i64 {convert.resize(b, value, 64)}, {convert.integer_literal(integers.span(value).low, 64)}"
        )
    numbers = [atom.number for atom in value.type.atoms]
    offset = Runtime(t.NATURAL, (b.op(f"sub i64 {value.ref}, {numbers[0]}"),))
    if numbers[-1] - numbers[0] < len(numbers):
        return offset.ref
    places = {number: place for place, number in enumerate(numbers)}
    return convert.lower(
        b, pick(b, [places.get(n, 0) for n in range(numbers[0], numbers[-1] + 1)], offset)
    ).ref


def pick(b: Builder, results: list[Any], index: Value) -> Value:
    good = [result for result in results if result is not _FAILED]
    if not good:
        b.fail("an operation on constants fails")
    if len(good) < len(results):
        succeeds = pick(b, [result is not _FAILED for result in results], index)
        b.require(convert.lower(b, succeeds).ref, "an operation on constants fails")
    if all(result is good[0] for result in good):
        return Const(good[0])
    table = tuple(good[0] if result is _FAILED else result for result in results)
    return sequences.get_element(b, constant_table(b, table), index)


def constant_table(b: Builder, items: tuple[Any, ...]) -> Runtime:
    kind, address = b.program.constants.place(tuple(items), as_sequence=True)
    return memory.load_parts(b, kind, address, "constant")


def for_each_atom(b: Builder, symbol: Runtime, action: Callable[[Value], Value | None]) -> Value:
    assert isinstance(symbol.type, t.Symbol)
    cases = {atom.number: partial(action, Const(atom.obj)) for atom in symbol.type.atoms}
    return flow.switch(b, f"i64 {symbol.ref}", cases)


def for_each_class(b: Builder, symbol: Runtime, action: Callable[[Value], Value | None]) -> Value:
    assert isinstance(symbol.type, t.Symbol)
    groups: dict[type, list[t.Atom]] = {}
    for atom in symbol.type.atoms:
        groups.setdefault(type(atom.obj), []).append(atom)
    classes = list(groups)
    chosen = convert.lower(b, tabulate(b, lambda obj: classes.index(type(obj)), [symbol]))
    parts = [values.typed(t.Symbol(tuple(atoms)), symbol.ref) for atoms in groups.values()]
    return flow.switch(b, f"i64 {chosen.ref}", {n: partial(action, part) for n, part in enumerate(parts)})


def note_change(b: Builder, holder: Value) -> None:
    """These objects, so far taken for constants, belong in the position."""
    subject = b.program.subject
    assert subject is not None
    for option in possibilities(holder) or ():
        subject.note_change(subject.owners_of(option), b.location)


def find(b: Builder, keys: Sequence[Any], item: Value) -> Value | None:
    """The index of the key equal to `item`, or -1, in constant time. None if the keys are too sparse."""
    leaves = _leaves(item)
    if leaves is None or not all(map(equality.has_plain_hash, (item, Const(tuple(keys))))):
        return None
    codes = [(index, code) for index, key in enumerate(keys) if (code := _code(item, key)) is not None]
    if not codes:
        return Const(-1)
    spans = [t.Int(min(column), max(column)) for column in zip(*(code for _, code in codes), strict=True)]
    size = math.prod(span.high - span.low + 1 for span in spans)
    if size > LARGEST_INDEX or not all(span.is_word for span in spans):
        return None
    table = [-1] * (size + 1)  # the last entry is for an item outside every key's range
    for index, code in reversed(codes):
        place = 0
        for number, span in zip(code, spans, strict=True):
            place = place * (span.high - span.low + 1) + number - span.low
        table[place] = index
    position, inside = "0", "true"
    for leaf, span in zip(leaves, spans, strict=True):
        offset = b.op(
            f"sub i64 {convert.resize(b, leaf, 64) if leaf.type is t.BOOL else leaf.ref}, {span.low}"
        )
        inside = b.op(f"and i1 {inside}, {b.op(f'icmp ule i64 {offset}, {span.high - span.low}')}")
        position = b.op(f"add i64 {b.op(f'mul i64 {position}, {span.high - span.low + 1}')}, {offset}")
    return pick(b, table, Runtime(t.NATURAL, (b.op(f"select i1 {inside}, i64 {position}, i64 {size}"),)))


def _leaves(item: Value) -> list[Runtime] | None:
    if isinstance(item, Const):
        return None if equality.is_nan(item) else []
    if not isinstance(item, Runtime):
        return None
    kind = item.type
    if isinstance(kind, t.Tuple) and class_attribute(kind.cls, "__eq__") is vars(tuple)["__eq__"]:
        groups = [_leaves(part) for part in convert.unpack(item)]
        return None if None in groups else [leaf for group in groups for leaf in group or ()]
    is_small = isinstance(kind, t.Symbol) or kind is t.BOOL or (isinstance(kind, t.Int) and kind.is_word)
    return [item] if is_small and has_distinct_atoms(kind) else None


def has_distinct_atoms(*kinds: t.Type) -> bool:
    """Whether these atoms are equal only to themselves, unlike a `StrEnum` member and its text."""
    atoms = {atom for kind in kinds if isinstance(kind, t.Symbol) for atom in kind.atoms}
    objects = tuple(atom.obj for atom in atoms)
    return equality.has_plain_hash(Const(objects)) and len(set(objects)) == len(atoms)


def _code(item: Value, key: Any) -> tuple[int, ...] | None:
    """What the leaves of `item` are when it equals `key`."""
    if isinstance(item, Const):
        return () if item.obj == key else None
    assert isinstance(item, Runtime)
    if isinstance(item.type, t.Symbol):
        return next(((atom.number,) for atom in item.type.atoms if atom.obj == key), None)
    if isinstance(item.type, t.Tuple):
        if not isinstance(key, tuple) or len(key) != len(item.type.items):
            return None
        codes = list(map(_code, convert.unpack(item), key))
        return None if None in codes else tuple(number for code in codes for number in code or ())
    whole = (isinstance(key, int | float) or is_numpy_scalar(key)) and math.isfinite(key) and key == int(key)
    return (int(key),) if whole else None
