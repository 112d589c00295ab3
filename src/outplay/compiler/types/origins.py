"""Which code the compiler translates from its source, and which it knows only by name."""

from __future__ import annotations

import re
import sys
import types
from typing import Any

from outplay.core import owners


def module_name(obj: Any) -> str:
    name = obj.__name__ if isinstance(obj, types.ModuleType) else getattr(obj, "__module__", None)
    return name if isinstance(name, str) else "builtins"


def is_foreign_module(module: str) -> bool:
    """Python's and NumPy's. Any other library is compiled from its source, as the game is."""
    return module.partition(".")[0] == "numpy" or owners.of_module(module) is owners.Owner.PYTHON


def is_foreign(obj: Any) -> bool:
    """Whether it belongs to a library that is compiled only where `registry` says how."""
    module = getattr(obj, "__module__", None) or "builtins"
    return is_foreign_module(module) and not (module == "functools" and _is_derived_ordering(obj))


def _is_derived_ordering(obj: Any) -> bool:
    """What `total_ordering` adds to a class is plain Python, and is compiled as the class's own."""
    return isinstance(obj, types.FunctionType) and bool(re.fullmatch(r"_.._from_..", obj.__code__.co_name))


def is_written_by_user(function: Any) -> bool:
    """False for the standard library, and for the methods that `dataclass` and its like generate."""
    if not isinstance(function, types.FunctionType) or is_foreign(function):
        return False
    return not is_generated(function.__code__, function.__globals__)


def is_generated(code: types.CodeType, namespace: dict[str, Any]) -> bool:
    return (
        "__create_fn__" in code.co_qualname or "_tuple_new" in namespace
    ) and code.co_filename == "<string>"


def is_machinery(obj: Any) -> bool:
    """Whether it belongs to the compiler or to the kernels."""
    return owners.of_module(module_name(obj)) is owners.Owner.MACHINERY


def is_found_by_name(obj: Any) -> bool:
    """Whether its module and its qualified name lead back to it. Nothing is imported or run to find out."""
    found: Any = sys.modules.get(module_name(obj))
    if not isinstance(obj, types.ModuleType):
        for name in getattr(obj, "__qualname__", "").split("."):
            found = getattr(found, "__dict__", {}).get(name)
    return found is obj
