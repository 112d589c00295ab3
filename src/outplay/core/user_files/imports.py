"""Finds the user's modules that some code imports, wherever in it the import stands. Nothing is run."""

from __future__ import annotations

import ast
import dis
import functools
import os
import pkgutil
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from outplay.core import bytecode, owners

_IMPORTERS = ("import_module", "__import__")


class Source(NamedTuple):
    name: str
    root: Path
    """The folder that its name starts from."""
    file: Path
    content: bytes

    def imported(self) -> tuple[str, ...]:
        return names_in(
            self.content, self.name if self.file.stem == "__init__" else self.name.rpartition(".")[0]
        )


def content_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def nodes_of(source: bytes) -> list[ast.AST]:
    try:
        with warnings.catch_warnings(action="ignore"):  # running it gives them
            return list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):  # an extension module
        return []


def users_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path if owners.is_users_file(entry)]


def find(name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """A module of a package is sought by its last name, which needs no package to have been imported."""
    spec = PathFinder.find_spec(name.rpartition(".")[2], list(folders))
    if spec is not None and spec.submodule_search_locations is not None:
        spec.submodule_search_locations = list(spec.submodule_search_locations)  # or it follows sys.path
    return spec


def find_own(top: str, roots: Sequence[str]) -> ModuleSpec | None:
    """Unless a library was installed there under that name."""
    spec = find(top, roots) if top.isidentifier() and top != "outplay" else None
    if spec is None:
        return None
    if spec.origin is None and getattr(find(top, sys.path), "origin", None):  # a mere folder hides nothing
        return None
    places = spec.submodule_search_locations or [spec.origin or ""]
    return None if owners.is_distributed(Path(places[0])) else spec


def source_of(name: str, roots: Sequence[str]) -> Source | None:
    top, *inner = name.split(".")
    spec = find_own(top, roots)
    for part in inner:
        spec = spec and find(part, spec.submodule_search_locations or [])
    if spec is None or spec.origin is None:
        return None
    file = Path(spec.origin)
    return Source(name, file.parents[len(inner) + (file.stem == "__init__")], file, content_of(file))


def reached(names: Iterable[str], roots: Sequence[str]) -> list[Source]:
    """These modules, their packages, and all that they import in turn, as far as they lie in the roots."""
    found, seen, pending = [], set(), list(names)
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        package, _, last = name.rpartition(".")
        pending += [package] * bool(package)
        if last.endswith("*"):
            folders = [os.path.join(root, *package.split(".")) for root in roots[: None if package else 1]]
            members = (module.name for module in pkgutil.iter_modules(folders))
            pending += [f"{package}.{each}".lstrip(".") for each in members if each.startswith(last[:-1])]
        elif source := source_of(name, roots):
            found.append(source)
            pending += source.imported()
    return sorted(found)


@functools.lru_cache(maxsize=256)
def names_in(source: bytes, package: str = "") -> tuple[str, ...]:
    """A name that is put together at run time is given by its beginning and a star."""
    return tuple(_names_in(source, package))


def _names_in(source: bytes, package: str) -> Iterator[str]:
    for node in nodes_of(source):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = absolute("." * node.level + (node.module or ""), package)
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Call) and node.args and called(node) in _IMPORTERS:
            yield absolute(_beginning(node.args[0]), package)


def called(node: ast.AST) -> str | None:
    """The last name of the function, if this is a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", None)


def names_in_code(outermost: CodeType) -> Iterator[str]:
    """The same for code that may have no file, as in a notebook."""
    for code in bytecode.codes_in(outermost):
        module = ""
        for step in dis.get_instructions(code):
            if step.opname == "IMPORT_NAME":
                yield (module := step.argval)
            elif step.opname == "IMPORT_FROM":
                yield f"{module}.{step.argval}"
        for constant in code.co_consts:
            if isinstance(constant, str) and set(_IMPORTERS) & set(code.co_names):
                yield from (constant, *[f"{constant}*"] * constant.endswith(("_", ".")))


def _beginning(node: ast.expr) -> str:
    if isinstance(node, ast.Constant):
        return str(node.value)
    first = node.values[0] if isinstance(node, ast.JoinedStr) and node.values else getattr(node, "left", None)
    return str(first.value).partition("%")[0] + "*" if isinstance(first, ast.Constant) else "*"


def absolute(name: str, package: str) -> str:
    rest = name.lstrip(".")
    return name if rest == name else f"{package.rsplit('.', len(name) - len(rest) - 1)[0]}.{rest}".strip(".")
