"""Whose code a class, function or module is: a library's, Outplay's own, or else the game's."""

from __future__ import annotations

import re
import sys
import types
from typing import Any

_MACHINERY = ("outplay.compiler.", "outplay.rules.", "outplay.algorithms.", "outplay.models.features")


def module_name(obj: Any) -> str:
    name = obj.__name__ if isinstance(obj, types.ModuleType) else getattr(obj, "__module__", None)
    return name if isinstance(name, str) else "builtins"


def is_library(module: str) -> bool:
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(module), "__file__", None) or sys.base_prefix
    return package == "numpy" or (
        package in sys.stdlib_module_names and file.startswith(sys.base_prefix) and package != "__main__"
    )


def is_foreign(obj: Any) -> bool:
    """Whether it belongs to a library that is compiled only where `registry` says how."""
    module = getattr(obj, "__module__", None) or "builtins"
    return is_library(module) and not (module == "functools" and _is_derived_ordering(obj))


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
    return module_name(obj).startswith(_MACHINERY)


def is_found_by_name(obj: Any) -> bool:
    """Whether its module and its qualified name lead back to it. Nothing is imported or run to find out."""
    found: Any = sys.modules.get(module_name(obj))
    if not isinstance(obj, types.ModuleType):
        for name in getattr(obj, "__qualname__", "").split("."):
            found = getattr(found, "__dict__", {}).get(name)
    return found is obj
