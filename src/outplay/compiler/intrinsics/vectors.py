"""The arithmetic of a network, on runs of `LANES` 16-bit integers. LLVM fits it to the processor's vectors.

Every argument but an amount is an address. Sums wrap, so taking a row away exactly undoes adding it.
"""

import functools

from outplay.compiler.emit import convert, memory
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime, Value, intrinsic
from outplay.compiler.intrinsics.primitives import pointer, procedure
from outplay.compiler.types import kinds as t

LANES = 64
SUMS = 32
"""The units that `feed` adds to."""
PARTS = 4
"""Their sums are kept in so many parts, since each addition to one must wait for the last."""
AMOUNT_BITS = 8


def _vector(count: int, bits: int) -> str:
    return f"<{count} x i{bits}>"


_SHORTS, _TOTALS = _vector(LANES, 16), _vector(SUMS, 32)


def _load(b: Builder, kind: str, address: Value, offset: int = 0) -> str:
    return b.op(f"load {kind}, ptr {memory.offset(b, pointer(b, address), offset)}, align 2")


def _store(b: Builder, kind: str, value: str, address: Value, offset: int = 0) -> None:
    b.emit(f"store {kind} {value}, ptr {memory.offset(b, pointer(b, address), offset)}, align 2")


def _picked(b: Builder, kind: str, value: str, places: range | list[int]) -> str:
    mask = ", ".join(f"i32 {place}" for place in places)
    return b.op(f"shufflevector {kind} {value}, {kind} poison, {_vector(len(places), 32)} <{mask}>")


def _repeated(b: Builder, word: str, count: int) -> str:
    one = b.op(f"insertelement {_vector(1, 32)} poison, i32 {word}, i32 0")
    return _picked(b, _vector(1, 32), one, [0] * count)


def _positive(b: Builder, kind: str, value: str) -> str:
    truths = kind.rpartition(" ")[0] + " i1>"
    is_above = b.op(f"icmp sgt {kind} {value}, zeroinitializer")
    return b.op(f"select {truths} {is_above}, {kind} {value}, {kind} zeroinitializer")


def _paired_products(b: Builder, left: str, right: str) -> str:
    """Neighbouring products added, which most processors do in one instruction."""
    wide = _vector(LANES, 32)
    one, other = (b.op(f"sext {_SHORTS} {side} to {wide}") for side in (left, right))
    products = b.op(f"mul nsw {wide} {one}, {other}")
    even, odd = (_picked(b, wide, products, range(first, LANES, 2)) for first in (0, 1))
    return b.op(f"add {_TOTALS} {even}, {odd}")


def _sum(b: Builder, count: int, bits: int, value: str) -> str:
    name, kind = f"llvm.vector.reduce.add.v{count}i{bits}", _vector(count, bits)
    b.program.declarations[name] = f"declare i{bits} @{name}({kind})"
    return b.op(f"call i{bits} @{name}({kind} {value})")


@procedure
def exchange(b: Builder, totals: Value, old: Value, new: Value) -> None:
    """`totals += new - old`"""
    change = b.op(f"sub {_SHORTS} {_load(b, _SHORTS, new)}, {_load(b, _SHORTS, old)}")
    _store(b, _SHORTS, b.op(f"add {_SHORTS} {_load(b, _SHORTS, totals)}, {change}"), totals)


@procedure
def rescale(b: Builder, totals: Value, row: Value, old: Value, new: Value) -> None:
    """`totals += (row * new >> AMOUNT_BITS) - (row * old >> AMOUNT_BITS)`"""
    wide = _vector(LANES, 32)
    weights, shift = b.op(f"sext {_SHORTS} {_load(b, _SHORTS, row)} to {wide}"), str(AMOUNT_BITS)
    result = _load(b, _SHORTS, totals)
    for operation, amount in (("sub", old), ("add", new)):
        factor = _repeated(b, convert.resize(b, convert.lower(b, amount), 32), LANES)
        product = b.op(f"ashr {wide} {b.op(f'mul {wide} {weights}, {factor}')}, {_repeated(b, shift, LANES)}")
        result = b.op(f"{operation} {_SHORTS} {result}, {b.op(f'trunc {wide} {product} to {_SHORTS}')}")
    _store(b, _SHORTS, result, totals)


@procedure
def rectify(b: Builder, units: Value, totals: Value) -> None:
    """`units = max(totals, 0)`"""
    _store(b, _SHORTS, _positive(b, _SHORTS, _load(b, _SHORTS, totals)), units)


@intrinsic(int)
def dot(b: Builder, units: Value, weights: Value) -> Value:
    """It must fit 32 bits."""
    pairs = _paired_products(b, _load(b, _SHORTS, units), _load(b, _SHORTS, weights))
    return Runtime(t.INT, (b.op(f"sext i32 {_sum(b, SUMS, 32, pairs)} to i64"),))


@procedure
def feed(b: Builder, sums: Value, before: Value, units: Value, weights: Value) -> None:
    """`sums = before + units @ weights`, in 32 bits. The weights are shaped (LANES / 2, SUMS, 2)."""
    totals = _parts(b, before)
    for pair in range(LANES // 2):
        both = _repeated(b, _load(b, "i32", units, 4 * pair), SUMS)
        inputs = b.op(f"bitcast {_TOTALS} {both} to {_SHORTS}")
        products = _paired_products(b, inputs, _load(b, _SHORTS, weights, 4 * SUMS * pair))
        totals[pair % PARTS] = b.op(f"add {_TOTALS} {totals[pair % PARTS]}, {products}")
    for part, total in enumerate(totals):
        _store(b, _TOTALS, total, sums, 4 * SUMS * part)


def _parts(b: Builder, sums: Value) -> list[str]:
    return [_load(b, _TOTALS, sums, 4 * SUMS * part) for part in range(PARTS)]


@intrinsic(int)
def rectified_dot(b: Builder, sums: Value, weights: Value) -> Value:
    """`max(sums, 0) @ weights`, of 32-bit integers, in 64 bits."""
    wide = _vector(SUMS, 64)
    whole = functools.reduce(lambda one, other: b.op(f"add {_TOTALS} {one}, {other}"), _parts(b, sums))
    sides = _positive(b, _TOTALS, whole), _load(b, _TOTALS, weights)
    one, other = (b.op(f"sext {_TOTALS} {side} to {wide}") for side in sides)
    return Runtime(t.INT, (_sum(b, SUMS, 64, b.op(f"mul nsw {wide} {one}, {other}")),))
