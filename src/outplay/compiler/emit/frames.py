"""How much stack some code can need, from its LLVM assembly. Machine code does not check for itself."""

from __future__ import annotations

import re

DEEPEST_RECURSION = 2100
"""More than the plies of a line, and than the calls that compiled rules may nest."""
_DEFINITION = re.compile(r"^define [^@]*@([^(]+)\((.*?)^}", re.MULTILINE | re.DOTALL)
_CALLEE = re.compile(r"@([^\s(,]+)\(")
_SLOT = re.compile(r"= alloca (?:\[(\d+) x i8\])?")
_SAVED_BYTES, _WIDEST_VALUE = 160, 64
_INSTRUCTIONS_A_SPILLED_BYTE, _UNOPTIMISED_BYTES_AN_INSTRUCTION = 6, 3


def stack_needed(assembly: str, is_optimised: bool) -> int:
    """Every function's frame, with each that can reach itself counted at the deepest recursion."""
    bodies = dict(_DEFINITION.findall(assembly))
    callees = {name: bodies.keys() & _CALLEE.findall(body) for name, body in bodies.items()}
    return sum(
        _frame(body, is_optimised) * (DEEPEST_RECURSION if _recurses(name, callees) else 1)
        for name, body in bodies.items()
    )


def _frame(body: str, is_optimised: bool) -> int:
    """The slots are exact. What is spilled from registers is a generous estimate."""
    slots, length = sum(int(size or _WIDEST_VALUE) + 8 for size in _SLOT.findall(body)), body.count("\n")
    if is_optimised:
        return _SAVED_BYTES + slots + length // _INSTRUCTIONS_A_SPILLED_BYTE
    return _SAVED_BYTES + slots + length * _UNOPTIMISED_BYTES_AN_INSTRUCTION


def _recurses(name: str, callees: dict[str, set[str]]) -> bool:
    reached, latest = set[str](), callees[name]
    while latest:
        reached |= latest
        latest = {further for callee in latest for further in callees[callee]} - reached
    return name in reached
