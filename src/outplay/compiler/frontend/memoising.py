"""Functions whose results Python remembers, which compiled code works out afresh at each call.

That is the same only if equal arguments give the same result, and nothing changes a result.
"""

from __future__ import annotations

import operator
from collections.abc import Hashable
from typing import Any

from outplay.compiler.emit import convert, flow, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.translation import Effect
from outplay.compiler.emit.values import Const, Pack, Runtime, Value
from outplay.compiler.frontend import calls, containers, equality, generators, iteration
from outplay.compiler.library import arrays, ordering
from outplay.compiler.types import kinds as t
from outplay.compiler.types.holdings import never_changes
from outplay.compiler.types.problems import Unsupported

_ADVICE = "remove the cache, which compiled rules do not need"


def call(b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """Call a `functools.cache` or an `lru_cache`."""
    if function.cache_info().maxsize == 0:
        return calls.call(b, Const(function.__wrapped__), arguments, keywords)
    constants = [value.obj for value in arguments if isinstance(value, Const) and never_changes(value.obj)]
    is_constant = len(constants) == len(arguments) and not keywords
    for place, value in (*enumerate(arguments), *keywords.items()):
        equality.require_hashable(b, value)
        _note_argument(b, (function, place), value, is_constant)
    if is_constant:  # a table that Python makes once is a constant here too
        try:
            function(*constants)
        except Exception:
            b.fail("an operation on constants fails")
        return Const(b.program.guards.read(operator.call, function, *constants))
    b.program.cached_functions[function] = None
    return call_afresh(b, function.__wrapped__, arguments, keywords)


def _note_argument(b: Builder, parameter: Hashable, value: Value, is_folded: bool) -> None:
    if not isinstance(value, Const | Runtime | Pack):
        raise Unsupported(f"it gives a cached function a {values.name_of(value)}", _ADVICE)
    seen = b.program.cached_arguments.setdefault(parameter, [])
    seen.append((convert.lower(b, value) if isinstance(value, Pack) else value, is_folded))
    is_compiled = not all(folded for _, folded in seen)
    if is_compiled and not equality.equal_means_same([convert.lower(b, each).type for each, _ in seen]):
        raise Unsupported("a cache may take one argument for another that equals it, as 1 does 1.0", _ADVICE)


def call_afresh(b: Builder, function: Any, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    site, since, effects = b.site, len(b.accesses), len(b.effects)
    result = _unchanging(b, calls.call(b, Const(function), arguments, keywords), (site, "cached"))
    b.site = site
    if Effect.DRAW in b.effects[effects:]:
        raise Unsupported("a cached function draws random numbers", _ADVICE)
    if tracking.changing_accesses(b, since, [*arguments, *keywords.values()]):
        raise Unsupported("a cached function uses something that the rules change", _ADVICE)
    return result


def _unchanging(b: Builder, result: Value, site: Hashable) -> Value:
    """The result, as a type that nothing may change. One that was built in steps is copied for that."""

    def copy(member: Value) -> Value:
        if isinstance(member, Const):
            return member
        if not isinstance(member, Runtime | Pack) or generators.is_kept(member):
            raise Unsupported(f"a cached function returns a {values.name_of(member)}", _ADVICE)
        if isinstance(member, Pack):
            return containers.make_tuple(
                b, [_unchanging(b, x, (site, n)) for n, x in enumerate(member.items)]
            )
        kind = member.type
        if all(held.usage.mutated_at is None for held in t.reachable(kind)):
            return member
        if isinstance(kind, t.Tuple):
            items = [_unchanging(b, item, (site, n)) for n, item in enumerate(convert.unpack(member))]
            return convert.pack(b, items, kind.cls)
        made = _copy(b, member, site)
        if any(held.usage.mutated_at is not None for held in t.references(convert.lower(b, made).type)):
            reason = f"it changes a {kind.family} that a cached function returned"
            b.program.refuse(Unsupported(reason, "copy it first"), b.location)
        return made

    return flow.split(b, result, copy)


def _copy(b: Builder, original: Runtime, site: Hashable) -> Value:
    kind, b.site = original.type, site
    if isinstance(kind, t.Array):
        return arrays.elementwise(b, lambda item: item, original)
    if not isinstance(kind, t.Sequence):
        raise Unsupported(f"a cached function returns a {kind.family} that the rules change", _ADVICE)
    entries = iteration.entries_of(b, original)
    copies = iteration.Indexed(
        entries.length, lambda i: _unchanging(b, entries.item(i), (site, "item")), entries.fixed
    )
    made = containers.gather(b, kind.cls, iteration.stream_of(b, copies))
    if isinstance(own := values.type_of(made), t.Sequence):
        ordering.inherit(b, own, kind)
        b.facts.note_factory(own, kind.usage.factory)
        b.facts.note_maxlen(own, kind.usage.maxlen)
    return made
