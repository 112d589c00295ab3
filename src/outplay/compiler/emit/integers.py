"""Integer arithmetic that means what Python's does.

Every integer carries the range that it can lie in. An operation whose range fits is emitted bare; one
that might overflow is checked, and a failed check has the game compiled again with 128-bit integers.
"""

from __future__ import annotations

from outplay.compiler.emit import convert
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Runtime, Value, typed
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import WIDE_ARITHMETIC, WIDE_SHIFTS, Widening

OVERFLOW = "an integer outgrew its width"
_INSTRUCTIONS = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor", "<<": "shl"}
_PREDICATES = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
MODULAR = frozenset(_INSTRUCTIONS)
"""The operators whose low bits depend only on their operands' low bits."""


def span(value: Runtime) -> t.Int:
    if value.type is t.BOOL:
        return t.Int(0, 1)
    assert isinstance(value.type, t.Int)
    return value.type


def _clip(low: int, high: int, limits: t.Int) -> t.Int:
    if high < limits.low or low > limits.high:
        return limits
    return t.Int(max(low, limits.low), min(high, limits.high))


def _result_range(operator: str, x: t.Int, y: t.Int) -> tuple[int, int]:
    if operator == "+":
        return x.low + y.low, x.high + y.high
    if operator == "-":
        return x.low - y.high, x.high - y.low
    if operator in ("*", "<<"):
        factors = (y.low, y.high) if operator == "*" else (1 << min(n, 256) for n in (y.low, y.high))
        corners = [end * factor for factor in factors for end in (x.low, x.high)]
        return min(corners), max(corners)
    if operator == "&" and max(x.low, y.low) >= 0:
        return 0, min(side.high for side in (x, y) if side.low >= 0)
    top = 1 << max(x.high, y.high, ~x.low, ~y.low, 0).bit_length()
    return (0 if min(x.low, y.low) >= 0 else -top), top - 1


def _emit(b: Builder, instruction: str, x: Runtime, y: Runtime, bits: int) -> str:
    return b.op(f"{instruction} i{bits} {convert.resize(b, x, bits)}, {convert.resize(b, y, bits)}")


def narrow(
    b: Builder, value: Runtime, limits: t.Int, reason: str, widening: Widening | None = None
) -> Runtime:
    """The same integer, checked to lie within `limits`."""
    known = span(value)
    for operator, limit, needed in (
        (">=", limits.low, known.low < limits.low),
        ("<=", limits.high, known.high > limits.high),
    ):
        if needed:
            holds = compare(b, operator, value, convert.lower(b, Const(limit)))
            b.require(convert.lower(b, holds).ref, reason, widening)
    kind = _clip(known.low, known.high, limits)
    return Runtime(kind, (convert.resize(b, value, kind.bits),))


def squeeze(b: Builder, value: Value, limits: t.Int, widening: Widening | None = None) -> Value:
    """Narrow the value if it is a plain integer."""
    lowered = convert.lower(b, value)
    if isinstance(lowered.type, t.Int) and not lowered.type.dtype:
        return narrow(b, lowered, limits, OVERFLOW, widening)
    return lowered


def wrapping(b: Builder, operator: str, x: Runtime, y: Runtime, bits: int) -> Value:
    """An operation of which only the low `bits` bits will be used."""
    if operator == "<<":
        y = narrow(b, y, t.NATURAL, "a shift is negative")
    low, high = _result_range(operator, span(x), span(y))
    if t.Int(low, high).is_word and (operator != "<<" or span(y).high < 64):
        return binary(b, operator, x, y)
    result = _emit(b, _INSTRUCTIONS[operator], x, y, bits)
    if operator == "<<" and span(y).high >= bits:
        result = b.op(f"select i1 {b.op(f'icmp ult i64 {y.ref}, {bits}')}, i{bits} {result}, i{bits} 0")
    return Runtime(t.INT if bits == 64 else t.WIDE, (result,))


def machine(b: Builder, operator: str, x: Runtime, y: Runtime) -> Value:
    """A kernel's arithmetic: signed, wrapping, and as wide as its wider operand."""
    bits = max(span(x).bits, span(y).bits)
    kind = t.INT if bits == 64 else t.WIDE
    if operator in ("//", "%"):
        return _divide(b, operator, x, y)
    return Runtime(kind, (_emit(b, "ashr" if operator == ">>" else _INSTRUCTIONS[operator], x, y, bits),))


def binary(b: Builder, operator: str, x: Runtime, y: Runtime) -> Value:
    if operator in ("//", "%"):
        return _divide(b, operator, x, y)
    if operator in ("<<", ">>"):
        y = narrow(b, y, t.NATURAL, "a shift is negative")
        return _shift_left(b, x, y) if operator == "<<" else _shift_right(b, x, y)
    low, high = _result_range(operator, span(x), span(y))
    exact = t.Int(low, high)
    words = span(x).is_word and span(y).is_word
    if words and not exact.is_word and WIDE_ARITHMETIC not in b.program.widened:
        name = f"llvm.s{_INSTRUCTIONS[operator]}.with.overflow.i64"
        pair = b.external("{i64,i1}", name, *(f"i64 {convert.resize(b, side, 64)}" for side in (x, y)))
        overflowed = b.op(f"extractvalue {{i64,i1}} {pair}, 1")
        b.require(b.op(f"xor i1 {overflowed}, true"), OVERFLOW, WIDE_ARITHMETIC)
        return Runtime(_clip(low, high, t.INT), (b.op(f"extractvalue {{i64,i1}} {pair}, 0"),))
    if exact.within(t.I128_MIN, t.I128_MAX):
        no_wrap = " nsw" if words and exact.is_word and operator in "+-*" else ""
        return typed(exact, _emit(b, _INSTRUCTIONS[operator] + no_wrap, x, y, exact.bits))
    return _checked_wide(b, _emit(b, _INSTRUCTIONS[operator], x, y, 256), low, high)


def _checked_wide(b: Builder, huge: str, low: int, high: int) -> Value:
    result = b.op(f"trunc i256 {huge} to i128")
    b.require(b.op(f"icmp eq i256 {b.op(f'sext i128 {result} to i256')}, {huge}"), OVERFLOW)
    return Runtime(t.WIDE if low < 0 else t.Int(0, t.I128_MAX), (result,))


def _shift_left(b: Builder, x: Runtime, y: Runtime) -> Value:
    low, high = _result_range("<<", span(x), span(y))
    exact = t.Int(low, high)
    if exact.within(t.I128_MIN, t.I128_MAX) and span(y).high < exact.bits:
        return typed(exact, _emit(b, "shl", x, y, exact.bits))
    if span(x).is_word and WIDE_SHIFTS not in b.program.widened:
        y = narrow(b, y, t.Int(0, 62), OVERFLOW, WIDE_SHIFTS)
        result = _emit(b, "shl", x, y, 64)
        if not t.Int(*_result_range("<<", span(x), span(y))).is_word:
            undone = b.op(f"ashr i64 {result}, {y.ref}")
            b.require(b.op(f"icmp eq i64 {undone}, {convert.resize(b, x, 64)}"), OVERFLOW, WIDE_SHIFTS)
        return Runtime(_clip(low, high, t.INT), (result,))
    y = narrow(b, y, t.Int(0, 126), OVERFLOW)
    exact = t.Int(*_result_range("<<", span(x), span(y)))
    if exact.within(t.I128_MIN, t.I128_MAX) and exact.bits == 128:
        return Runtime(exact, (_emit(b, "shl", x, y, 128),))
    return _checked_wide(b, _emit(b, "shl", x, y, 256), low, high)


def _shift_right(b: Builder, x: Runtime, y: Runtime) -> Value:
    known, amount = span(x), span(y)
    corners = [end >> min(n, 256) for end in (known.low, known.high) for n in (amount.low, amount.high)]
    bits = known.bits
    capped = y
    if amount.high >= bits:
        capped = Runtime(t.NATURAL, (b.external("i64", "llvm.umin.i64", f"i64 {y.ref}", f"i64 {bits - 1}"),))
    result = _emit(b, "lshr" if known.low >= 0 else "ashr", x, capped, bits)
    if amount.high >= bits and bits == 64 and not known.is_word:
        result = b.op(f"select i1 {b.op(f'icmp ult i64 {y.ref}, 64')}, i64 {result}, i64 0")
    return _fitted(b, result, bits, t.Int(min(corners), max(corners)))


def _fitted(b: Builder, operand: str, bits: int, kind: t.Int) -> Value:
    if bits != kind.bits:
        operand = b.op(f"{'trunc' if bits > kind.bits else 'sext'} i{bits} {operand} to i{kind.bits}")
    return typed(kind, operand)


def _division(b: Builder, instruction: str, x: Runtime, y: Runtime, bits: int) -> str:
    if bits == 64:
        return _emit(b, instruction, x, y, bits)
    # Kept from the optimiser, which would narrow it to 128 bits and call a C library that may be absent.
    name, width = f"wide.{instruction}", f"i{bits}"
    b.program.declarations[name] = (
        f"define internal {width} @{name}({width} %x, {width} %y) noinline optnone nounwind {{\n"
        f"%result = {instruction} {width} %x, %y\nret {width} %result\n}}"
    )
    operands = ", ".join(f"{width} {convert.resize(b, side, bits)}" for side in (x, y))
    return b.op(f"call {width} @{name}({operands})")


def _divide(b: Builder, operator: str, x: Runtime, y: Runtime) -> Value:
    top, bottom = span(x), span(y)
    if bottom.low <= 0 <= bottom.high:
        nonzero = convert.lower(b, compare(b, "!=", y, convert.lower(b, Const(0))))
        b.throw_unless(nonzero.ref, ZeroDivisionError, "it divides by zero")
    if bottom.low == bottom.high and bottom.low > 0 and bottom.low.bit_count() == 1:
        if operator == "%":
            return binary(b, "&", x, convert.lower(b, Const(bottom.low - 1)))
        return _shift_right(b, x, convert.lower(b, Const(bottom.low.bit_length() - 1)))
    unsigned = top.low >= 0 and bottom.low >= 0
    fits = max(top.bits, bottom.bits) == 64 if unsigned else top.is_word and bottom.is_word
    bits = 64 if fits else 192  # a width that LLVM divides by itself
    if bottom.low <= -1 <= bottom.high:
        lowest = (t.I64_MIN if fits else t.I128_MIN) + 1
        x = narrow(b, x, t.Int(lowest, t.I128_MAX), OVERFLOW)
        top = span(x)
    if operator == "%":
        kind = t.Int(min(bottom.low + 1, 0), max(bottom.high - 1, 0))
    elif bottom.low >= 0:
        ends = [end // max(n, 1) for end in (top.low, top.high) for n in (bottom.low, bottom.high)]
        kind = t.Int(min(ends), max(ends))
    else:
        largest = max(top.high, -top.low)
        kind = _clip(-largest, largest, t.INT if fits else t.WIDE)
    if unsigned:
        return _fitted(b, _division(b, "urem" if operator == "%" else "udiv", x, y, bits), bits, kind)
    # The machine rounds towards zero and Python rounds down.
    width, divisor = f"i{bits}", convert.resize(b, y, bits)
    remainder = _division(b, "srem", x, y, bits)
    opposed = b.op(f"icmp slt {width} {b.op(f'xor {width} {remainder}, {divisor}')}, 0")
    adjust = b.op(f"and i1 {opposed}, {b.op(f'icmp ne {width} {remainder}, 0')}")
    base, change = (remainder, divisor) if operator == "%" else (_division(b, "sdiv", x, y, bits), "-1")
    correction = b.op(f"select i1 {adjust}, {width} {change}, {width} 0")
    return _fitted(b, b.op(f"add {width} {base}, {correction}"), bits, kind)


def compare(b: Builder, operator: str, x: Runtime, y: Runtime) -> Value:
    left, right = span(x), span(y)
    if left.high < right.low:
        return Const(operator in ("!=", "<", "<="))
    if left.low > right.high:
        return Const(operator in ("!=", ">", ">="))
    if operator in ("<", ">=") and left.low >= right.high:
        return Const(operator == ">=")
    if operator in (">", "<=") and left.high <= right.low:
        return Const(operator == "<=")
    unsigned = not (left.is_word and right.is_word) and min(left.low, right.low) >= 0
    bits = 64 if (left.is_word and right.is_word) or (unsigned and max(left.bits, right.bits) == 64) else 128
    sign = "" if operator in ("==", "!=") else "u" if unsigned else "s"
    return Runtime(t.BOOL, (_emit(b, f"icmp {sign}{_PREDICATES[operator]}", x, y, bits),))


def count_bits(b: Builder, x: Runtime, leading: bool) -> Value:
    """`bit_length` if `leading`, else `bit_count`."""
    known = span(x)
    width, operand = f"i{known.bits}", convert.resize(b, x, known.bits)
    if known.low < 0 and not b.trusted:
        operand = b.external(width, f"llvm.abs.{width}", f"{width} {operand}", "i1 false")
    if leading:
        zeros = b.external(width, f"llvm.ctlz.{width}", f"{width} {operand}", "i1 false")
        count = b.op(f"sub {width} {known.bits}, {zeros}")
    else:
        count = b.external(width, f"llvm.ctpop.{width}", f"{width} {operand}")
    return _fitted(b, count, known.bits, t.Int(0, max(known.high, -known.low).bit_length()))
