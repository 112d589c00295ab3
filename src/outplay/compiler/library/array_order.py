"""Whether an array lies in memory as NumPy's does, which decides if `ravel` copies and how floats add up.

Compiled code makes every array row by row. NumPy follows the operands, so a result of a transposed array
lies column by column. Where that can matter, it is either checked not to happen or nothing relies on it.
"""

from __future__ import annotations

import itertools

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Value
from outplay.compiler.library import arrays
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Guess, Unsupported, Widening

_UNSURE = (
    "it changes an array that NumPy's ravel or reshape may or may not have copied",
    "use flatten() or copy() for a copy, and indexes to change the original",
)


def is_known(b: Builder, kind: t.Array) -> bool:
    b.facts.note(kind, "order_read", True)
    return not kind.usage.order_lost


def follow(b: Builder, made: t.Array, source: arrays.View, gaps_matter: bool = False) -> None:
    """NumPy's `made` has its axes in the order of `source`; or is `source` itself, if `gaps_matter`."""
    if not made.usage.order_read or made.usage.order_lost or (len(source.shape) < 2 and not gaps_matter):
        return
    widening = Widening(Guess.ROW_ORDER, location=b.location)
    if not is_known(b, source.kind) or widening in b.program.widened:
        b.facts.note(made, "order_lost", True)
        return
    if gaps_matter:
        wanted = arrays.packed_strides(b, source.shape, source.kind.element.size)[1:]
        tests = [f"icmp eq i64 {own}, {packed}" for own, packed in zip(source.strides, wanted, strict=True)]
    else:
        sizes = [b.external("i64", "llvm.abs.i64", f"i64 {stride}", "i1 false") for stride in source.strides]
        tests = [f"icmp uge i64 {outer}, {inner}" for outer, inner in itertools.pairwise(sizes)]
    for test in tests:
        b.require(b.op(test), "an array does not lie row by row", widening)


def view_or_copy(b: Builder, array: Value) -> Value:
    """A copy that stands for either. That holds while neither it nor the original changes."""
    source, made = arrays.view(b, array).kind, arrays.view(b, arrays.copy_as(b, array))
    usage, since, location = made.kind.usage, len(b.accesses), b.location
    b.facts.note(made.kind, "order_lost", True)
    if usage.mutated_at is not None or (usage.escapes and source.usage.mutated_at is not None):
        raise Unsupported(*_UNSURE)

    def check() -> None:
        if (True, (source.usage.number, None)) in b.accesses[since:]:
            b.program.refuse(Unsupported(*_UNSURE), location)

    b.last_checks.append(check)
    return made.value()
