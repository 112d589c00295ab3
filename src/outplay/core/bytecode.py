"""What a function's code says, read without running it."""

from __future__ import annotations

import dis
import functools
from collections.abc import Callable, Iterable
from types import CellType, CodeType
from typing import Any

WRAPPERS: dict[type, tuple[str, ...]] = {
    property: ("fget", "fset"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
}
"""What a class may keep a function in, with the attributes that hold it."""

LUCK = frozenset({
    "shuffle", "sample", "permutation", "random", "choice", "choices", "randrange", "randint", "rand",
    "integers", "uniform", "getrandbits", "gauss", "normal", "randbelow",
})  # fmt: skip
"""The names by which code draws random numbers."""
CONSTRUCTORS = ("__init__", "__post_init__")
NOT_RULES = (*CONSTRUCTORS, "__str__", "__repr__")


def codes_in(outermost: CodeType) -> list[CodeType]:
    """With that of the functions, lambdas and comprehensions inside it."""
    codes = [outermost]
    for code in codes:
        codes.extend(constant for constant in code.co_consts if isinstance(constant, CodeType))
    return codes


@functools.lru_cache(maxsize=4096)
def names_in(outermost: CodeType) -> tuple[str, ...]:
    """Of the globals, attributes and modules that it mentions."""
    return tuple(sorted({name for code in codes_in(outermost) for name in code.co_names}))


def reached(starts: Iterable[str], codes: list[CodeType]) -> list[CodeType]:
    """From the functions with these names. A function is taken to call all that it names."""
    names, found = set(starts), dict[int, CodeType]()
    barred = set(NOT_RULES) - names
    while new := [code for code in codes if code.co_name in names and id(code) not in found]:
        found |= {id(inner): inner for code in new for inner in codes_in(code)}
        names.update(name for code in found.values() for name in (*code.co_names, *code.co_freevars))
        names -= barred
    return list(found.values())


def attributes_set_by(codes: Iterable[CodeType]) -> set[str]:
    steps = (step for code in codes for step in dis.get_instructions(code))
    return {step.argval for step in steps if step.opname in ("STORE_ATTR", "DELETE_ATTR")}


def content(code: CodeType, describe: Callable[[Any], Any]) -> tuple[Any, ...]:
    """Equal for code that does the same, wherever it stands. `describe` is given each plain constant."""
    constants = [
        content(each, describe) if isinstance(each, CodeType) else describe(each) for each in code.co_consts
    ]
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    return code.co_code, code.co_exceptiontable, names, arguments, tuple(constants)


def wrapped_by(obj: Any) -> list[Any]:
    """Empty unless it is one of the `WRAPPERS`."""
    return [getattr(obj, name) for cls, names in WRAPPERS.items() if isinstance(obj, cls) for name in names]


def cell_contents(cell: CellType, empty: Any = None) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return empty
