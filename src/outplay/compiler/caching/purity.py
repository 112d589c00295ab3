"""Watches the game's own code when Python runs it on constants while compiling, as `str(piece)` does.

Its answer is used in place of every later call, so it may change nothing, and what it reads is guarded.
A cache is the reverse: compiled code calls the function afresh, so the answers that it holds must be current.
"""

from __future__ import annotations

import builtins
import contextlib
import dis
import functools
import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any

from outplay.compiler.caching.guards import Guards, class_attribute
from outplay.compiler.types import origins
from outplay.compiler.types.encode import MISSING
from outplay.compiler.types.problems import Location, Unsupported
from outplay.core import owners
from outplay.core.fingerprints import SCALARS, fingerprint

_CONSTRUCTORS = ("__init__", "__post_init__", "__new__")
_CHANGES = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR", "DELETE_ATTR")
_CHANGING_METHODS = frozenset({
    "append", "appendleft", "extend", "extendleft", "insert", "pop", "popleft", "popitem", "remove", "clear",
    "sort", "reverse", "rotate", "add", "discard", "update", "setdefault", "fill", "send", "__next__",
    "__setattr__", "__setitem__", "random", "getrandbits", "integers",
})  # fmt: skip
_CHANGING_FUNCTIONS = (next, setattr, delattr, print, input, open, eval, exec)
_UNSTEADY_MODULES = ("random", "secrets", "uuid", "time", "datetime", "os", "posix", "nt", "heapq")


def run(guards: Guards, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Raises `Unsupported` before any code that may not be pure has started."""
    if SCALARS.issuperset(map(type, arguments)):
        return function(*arguments)
    if any(isinstance(argument, Iterator) for argument in arguments):
        raise Unsupported(
            "it uses a generator or an iterator that was made before", "keep a list and an index"
        )
    with _watched(guards, None):
        return function(*arguments)


class _TooLong(BaseException):
    pass


def run_each(
    guards: Guards, function: Callable[..., Any], cases: Iterable[Sequence[Any]], most_lines: int
) -> list[tuple[Any, ...]]:
    """For each case its result alone, or nothing if it raises or takes too long. Otherwise as `run`."""
    results, left = list[tuple[Any, ...]](), 0

    def on_line(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal left
        if (left := left - 1) < 0:
            raise _TooLong
        return on_line

    for case in cases:
        left, found = most_lines, []
        with _watched(guards, on_line), contextlib.suppress(Exception, _TooLong):
            found.append(function(*case))
        results.append(tuple(found) if left >= 0 else ())
    return results


@contextlib.contextmanager
def _watched(guards: Guards, on_line: Any) -> Iterator[None]:
    refusals: list[Unsupported] = []

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        if not _is_pure(guards, frame):
            code = frame.f_code
            where = Location(code.co_filename, code.co_firstlineno, code.co_qualname)
            reason = f"{code.co_qualname} may change something, or answer differently each time"
            refusals.append(Unsupported(reason, "make it only compute its result", where))
            raise refusals[0]
        return None if _is_trusted(frame) else on_line

    tracer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(tracer)
        if refusals:  # even if the game's code caught it
            raise refusals[0]


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__") or "__main__")


def _is_trusted(frame: FrameType) -> bool:
    module = _module_of(frame)
    is_ours = owners.of_module(module) in owners.OURS
    return is_ours or origins.is_foreign_module(module) or origins.is_generated(frame.f_code, frame.f_globals)


def _is_pure(guards: Guards, frame: FrameType) -> bool:
    code, namespace = frame.f_code, frame.f_globals
    if _is_trusted(frame):
        return _module_of(frame) not in _UNSTEADY_MODULES
    if _changes_something(code):
        return False
    names = [name for name in _global_names(code) if name in namespace]
    found = [guards.read(dict.get, namespace, name, MISSING) for name in names]
    receivers = [type(frame.f_locals.get(name)) for name in code.co_varnames[: min(code.co_argcount, 1)]]
    for cls in (*receivers, *found):
        if isinstance(cls, type) and not origins.is_foreign(cls):
            for name in code.co_names:
                guards.read(class_attribute, cls, name)
    found += [getattr(builtins, name, None) for name in _global_names(code) if name not in namespace]
    return not any(map(_is_unsteady, found))


def _is_unsteady(obj: Any) -> bool:
    owner = origins.module_name(obj) if origins.module_name(obj) != "builtins" else ""
    owner = owner or origins.module_name(type(getattr(obj, "__self__", None)))
    return any(obj is each for each in _CHANGING_FUNCTIONS) or owner.lstrip("_") in _UNSTEADY_MODULES


@functools.lru_cache(maxsize=256)
def _global_names(code: CodeType) -> list[str]:
    return sorted({step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"})


@functools.lru_cache(maxsize=256)
def _changes_something(code: CodeType) -> bool:
    return any(
        step.opname in (*_CHANGES, "IMPORT_NAME")
        or (step.opname == "STORE_ATTR" and code.co_name not in _CONSTRUCTORS)
        or (step.opname == "STORE_DEREF" and step.argval in code.co_freevars)
        or (step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in _CHANGING_METHODS)
        for step in dis.get_instructions(code)
    )


def remembers_truly(cached: Any) -> bool:
    """Whether each result that a `functools.cache` holds is what its function gives now."""
    tables = [held for held in gc.get_referents(cached) if type(held) is dict and held is not vars(cached)]
    try:
        for key in list(tables[-1]):
            arguments, keywords = _arguments_in(key, cached.cache_parameters()["typed"])
            held, fresh = cached(*arguments, **keywords), cached.__wrapped__(*arguments, **keywords)
            if held is not fresh and fingerprint(held) != fingerprint(fresh):
                return False
    except Exception:
        return False
    return True


def _arguments_in(key: Any, typed: bool) -> tuple[Sequence[Any], dict[str, Any]]:
    """A key is one argument, or the positional ones, a mark, names with values, and perhaps all types."""
    if type(key) is not tuple:
        return [key], {}
    mark = next((place for place, part in enumerate(key) if type(part) is object), None)
    if mark is None:
        return key[: len(key) // (1 + typed)], {}
    named = key[mark + 1 :]
    named = named[: 2 * (len(named) - mark) // 3] if typed else named
    return key[:mark], dict(zip(named[::2], named[1::2], strict=True))
