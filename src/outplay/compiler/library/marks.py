"""The elements of NumPy arrays of strings or objects. A string is kept as Python's, and read as NumPy's."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from outplay.compiler.emit import convert, stores
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Runtime, Value
from outplay.compiler.frontend import symbols
from outplay.compiler.types import kinds as t
from outplay.compiler.types.describe import require_marks
from outplay.compiler.types.problems import Unsupported

NO_NUMBERS = "it computes with an array of strings or objects", "use a loop, or an array of numbers"


def as_read(b: Builder, kind: t.Array, item: Value) -> Value:
    return item if kind.dtype == "object" else symbols.tabulate(b, sys.modules["numpy"].str_, [item])


def as_stored(b: Builder, kind: t.Array, item: Value) -> Runtime:
    def as_text(obj: object) -> object:
        cell = sys.modules["numpy"].empty(1, kind.dtype)
        cell[0] = obj
        return cell.item()

    if kind.dtype != "object":
        item = symbols.tabulate(b, as_text, [item])
    require_marks(convert.lower(b, item).type)
    stored, needed = stores.admit(b, kind, kind.element, item)
    b.facts.note_element(kind, needed)
    return stored


def _is_plain(obj: object) -> bool:
    return type(obj) in (str, sys.modules["numpy"].str_)


def dtype_for(kinds: Sequence[t.Type]) -> str:
    """Empty unless they are strings of one length. Among others NumPy goes by the longest that turns up."""
    if (
        len(kinds) > 1
        or not isinstance(kinds[0], t.Symbol)
        or not all(_is_plain(a.obj) for a in kinds[0].atoms)
    ):
        return ""
    lengths = {max(len(atom.obj), 1) for atom in kinds[0].atoms}
    return f"U{lengths.pop()}" if len(lengths) == 1 else ""


def require_plain_strings(operands: Sequence[Value]) -> None:
    """NumPy first makes text of an enum's member, in its own way."""
    for option in (option for operand in operands for option in symbols.possibilities(operand) or ()):
        if isinstance(option, str) and not _is_plain(option):
            raise Unsupported(
                f"it compares an array of strings with a {type(option).__name__}", "use its value"
            )
