"""Ties a stored table, proof or checkpoint to a game's rules.

Each function and value that the rules reach has a digest that is the same in any process and version of
Python, wherever it stands in its file and whatever its comments say. A built-in game goes by its name alone,
so that its files outlast a release.
"""

from __future__ import annotations

import ast
import enum
import functools
import hashlib
import inspect
import numbers
import textwrap
import types
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import Any

from outplay.core import bytecode, history, owners
from outplay.core.copying import anatomy, attributes
from outplay.core.owners import Owner

RULES = (
    "moves",
    "play",
    "payoff",
    "player",
    "players",
    "zero_sum",
    "draw_payoff",
    "hint_drawn",
    "hint_left_out",
)
_NOT_RULES = (*bytecode.NOT_RULES, "__init_subclass__")
_CHANGING = {"append", "add", "update", "setdefault", "extend", "clear", "pop"}
_DEEPEST = 64


class RuleCode:
    def __init__(self, game: Any, starts: Iterable[str] = RULES) -> None:
        self._name, self.names = type(game).__name__, set(starts)
        """Every name that the code mentions."""
        self._texts = defaultdict[str, set[str]](set)
        self._changed: set[str] = set()
        """The globals and members that are caches or counters."""
        self._holders: list[Any] = [type(game)]
        self._taken: set[object] = set()
        while True:
            before = len(self._taken)
            self.settings(game)
            for holder in self._holders:
                for name in sorted(self.names.union(_special_methods(holder))):
                    self._take_member(holder, name)
            if len(self._taken) == before:
                break

    def summary(self) -> dict[str, Any]:
        kept = (label for label in sorted(self._texts) if label.rpartition(".")[2] not in self._changed)
        return {"name": self._name, "parts": {label: _digest(sorted(self._texts[label])) for label in kept}}

    def difference(self, summary: Mapping[str, Any]) -> str:
        """A part that only one has came with a piece that is not in the other's position."""
        if summary["name"] != self._name:
            return f"it is for {summary['name']!s:.60}, not {self._name}"
        label = differing(summary["parts"], self.summary()["parts"])
        return label and f"it is for other rules: {label} has been edited"

    def settings(self, game: Any, left_out: Iterable[str] = ()) -> dict[str, str]:
        """A digest of each of the game's attributes that the code mentions."""
        names = sorted(self.names.intersection(attributes(game)).difference(left_out))
        return {name: _digest(self._text(attributes(game)[name], {id(game)})) for name in names}

    def _take_member(self, holder: Any, name: str) -> None:
        spaces = holder.__mro__ if isinstance(holder, type) else [holder]
        home = next((space for space in spaces if name in vars(space)), None)
        if home and (holder, name) not in self._taken:
            self._taken.add((holder, name))
            is_users = _is_written(holder.__module__ if isinstance(holder, type) else holder.__name__)
            self._take(f"{holder.__name__.rpartition('.')[2]}.{name}", vars(home)[name], is_users)

    def _take(self, label: str, value: Any, is_users: bool) -> None:
        if is_users or callable(value) or isinstance(value, types.ModuleType | property):
            text = self._text(value, set())
            if is_users:
                self._texts[label].add(text)

    def _function(self, function: types.FunctionType, seen: set[int]) -> str:
        function = history.unrecorded(function)
        code, is_users = function.__code__, _is_written(function.__module__)
        is_generated = code.co_filename == "<string>" and code.co_name.startswith("__")
        if is_generated or _is_foreign(function.__module__):
            return str(code.co_name)
        syntax, changed = _syntax(code) if is_users else (code.co_name, ())
        if function not in self._taken:
            self._taken.add(function)
            self.names.update(bytecode.names_in(code))
            self._changed.update(changed)
            for name in sorted(function.__globals__.keys() & set(bytecode.names_in(code))):
                self._take(name, function.__globals__[name], is_users)
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        held = [bytecode.cell_contents(cell) for name, cell in cells if name not in changed]
        return syntax + self._text([held, function.__defaults__, function.__kwdefaults__], seen)

    def _text(self, value: Any, seen: set[int], depth: int = 0) -> str:
        if isinstance(value, enum.Enum):
            return f"{self._text(type(value), seen)}.{value.name}={value.value!r}"
        if value is None or isinstance(value, str | bytes | numbers.Number | range):
            return str(value) if isinstance(value, numbers.Number) else repr(value)
        if isinstance(value, type | types.ModuleType):
            module = value.__module__ if isinstance(value, type) else value.__name__
            if not _is_foreign(module) and value not in self._holders:
                self._holders.append(value)
            return value.__name__.rpartition(".")[2]
        if id(value) in seen or depth > _DEEPEST:
            return "..."
        seen.add(id(value))
        if isinstance(value, types.FunctionType):
            return self._function(value, seen)
        parts = [self._text(part, seen, depth + 1) for part in _parts(value)]
        if isinstance(value, tuple | frozenset | list | dict | set):
            seen.remove(id(value))
        is_unordered = isinstance(value, set | frozenset | dict)
        return f"{self._text(type(value), seen)}{sorted(parts) if is_unordered else parts}"


def differing(one: Mapping[str, str], other: Mapping[str, str]) -> str:
    """The first name for which both have a digest, and not the same."""
    return next((name for name in sorted(one) if other.get(name, one[name]) != one[name]), "")


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple | set | frozenset | deque | bytearray):
        return value
    if isinstance(value, functools.partial):
        return value.func, value.args, value.keywords
    if isinstance(value, types.MethodType):
        return value.__func__, value.__self__
    if isinstance(value, functools.cached_property | anatomy.CACHED_FUNCTION):
        return [getattr(value, "func", None) or inspect.unwrap(value)]  # type: ignore[arg-type]
    if type(value).__module__ in ("numpy", "array") and hasattr(value, "tolist"):
        return [value.tolist()]
    if _is_foreign(type(value).__module__):
        return bytecode.wrapped_by(value) or [getattr(value, "pattern", getattr(value, "__name__", None))]
    return sorted(attributes(value).items())


def _special_methods(holder: Any) -> list[str]:
    """Python calls them without their being named. A helper's constructor may run in play."""
    if not isinstance(holder, type):
        return []
    barred = _NOT_RULES if hasattr(holder, "hint_left_out") else _NOT_RULES[len(bytecode.CONSTRUCTORS) :]
    members = (
        item for base in holder.__mro__ if not _is_foreign(base.__module__) for item in vars(base).items()
    )
    written = (
        name for name, each in members if inspect.isfunction(each) and each.__code__.co_filename[0] != "<"
    )
    return [name for name in written if name.startswith("__") and name not in (*barred, "__annotate__")]


def _is_foreign(module: str | None) -> bool:
    owner = owners.of_module(module)
    is_ours = owner in owners.OURS and owner is not Owner.BUILT_IN_GAME and "adapters" not in str(module)
    return (
        is_ours or (owner is Owner.PYTHON and module is not None) or str(module).partition(".")[0] == "numpy"
    )


def _is_written(module: str | None) -> bool:
    """By the user, or in a library of theirs."""
    return not _is_foreign(module) and owners.of_module(module) not in owners.OURS


@functools.lru_cache(maxsize=4096)
def _syntax(code: types.CodeType) -> tuple[str, frozenset[str]]:
    """With the names of the globals and members that it changes. Without its source, bytecode must do."""
    try:
        tree = ast.parse("if 1:\n" + textwrap.indent(inspect.getsource(code), " "))
    except (OSError, TypeError, SyntaxError):
        plain = bytecode.content(
            code, lambda each: sorted(map(repr, each)) if type(each) is frozenset else repr(each)
        )
        return repr(plain), frozenset()
    changed: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                changed.update(names)
            case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), _, ast.Store()):
                changed.add(name)
            case ast.Attribute(ast.Name(name) | ast.Attribute(_, name), method) if method in _CHANGING:
                changed.add(name)
    return _written(tree), frozenset(changed - set(code.co_varnames))


def _written(node: Any) -> str:
    if isinstance(node, list):
        return ",".join(filter(None, map(_written, node)))
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return "" if node is None else str(node)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return ""
    fields = [
        (name, _written(value))
        for name, value in ast.iter_fields(node)
        if name not in ("annotation", "returns")
    ]
    return f"{type(node).__name__}({','.join(f'{name}={text}' for name, text in fields if text)})"


def _digest(text: object) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
