"""The `match` statement."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable
from functools import partial

from outplay.compiler.emit import flow, liveness, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import FALSE, TRUE, Const, Value
from outplay.compiler.frontend import (
    attributes,
    comparisons,
    conditions,
    expressions,
    iteration,
    names,
    objects,
)
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported


def run_cases(
    b: Builder, subject: Value, cases: list[ast.match_case], run: Callable[[list[ast.stmt]], None]
) -> None:
    if not cases:
        run([])
        return
    case = cases[0]
    tests = [lambda: _matches_wholly(b, subject, case.pattern)]
    if case.guard is not None:
        guard = case.guard
        tests.append(lambda: conditions.truth_of(b, guard))
    matched = comparisons.all_hold(b, tests)
    flow.choose(b, matched, lambda: run(case.body), lambda: run_cases(b, subject, cases[1:], run))


def _matches_wholly(b: Builder, subject: Value, pattern: ast.pattern) -> Value:
    """A pattern that fails part of the way binds no name."""
    before = {name: names.peek(b, name) for name in sorted(liveness.bound_names(pattern))}
    found = _matches(b, subject, pattern)

    def undo() -> None:
        for name, value in before.items():
            names.assign(b, name, value)

    flow.choose(b, found, lambda: None, undo)
    return found


def _matches(b: Builder, subject: Value, pattern: ast.pattern) -> Value:
    match pattern:
        case ast.MatchValue():
            return comparisons.truth(
                b, comparisons.compare(b, "==", subject, expressions.evaluate(b, pattern.value))
            )
        case ast.MatchSingleton():
            return comparisons.compare(b, "is", subject, Const(pattern.value))
        case ast.MatchAs():
            found = TRUE if pattern.pattern is None else _matches(b, subject, pattern.pattern)
            if pattern.name is not None:
                name = pattern.name
                flow.choose(b, found, lambda: Const(names.assign(b, name, subject)))
            return found
        case ast.MatchOr():
            first, *rest = pattern.patterns
            others = ast.MatchOr(rest)
            return flow.choose(
                b,
                _matches(b, subject, first),
                lambda: TRUE,
                lambda: _matches(b, subject, others) if rest else FALSE,
            )
        case ast.MatchStar():
            return _matches(b, subject, ast.MatchAs(None, pattern.name))
        case ast.MatchSequence():
            return flow.split(b, subject, lambda member: _matches_sequence(b, member, pattern.patterns))
        case ast.MatchClass():
            return flow.split(b, subject, lambda member: _matches_class(b, member, pattern))
    raise Unsupported("it uses a mapping pattern", "use if and elif")


def _match_all(b: Builder, subjects: list[Value], parts: list[ast.pattern]) -> Value:
    pairs = zip(subjects, parts, strict=True)
    return comparisons.all_hold(b, [partial(_matches, b, item, part) for item, part in pairs])


def _matches_sequence(b: Builder, subject: Value, parts: list[ast.pattern]) -> Value:
    cls = objects.class_of(subject)
    if (
        isinstance(values.type_of(subject), t.Symbol)
        or cls is None
        or not issubclass(cls, list | tuple | range | deque)
    ):
        return FALSE
    star = next((place for place, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    sign, count = ("==", len(parts)) if star is None else (">=", len(parts) - 1)
    fits = comparisons.compare(b, sign, iteration.length(b, subject), Const(count))
    return flow.choose(
        b, fits, lambda: _match_all(b, iteration.unpack(b, subject, len(parts), star), parts), lambda: FALSE
    )


def _matches_class(b: Builder, subject: Value, pattern: ast.MatchClass) -> Value:
    cls = expressions.evaluate(b, pattern.cls)
    assert isinstance(cls, Const)

    def match_fields() -> Value:
        if cls.obj.__module__ == "builtins":
            return _match_all(b, [subject] * len(pattern.patterns), pattern.patterns)
        fields = [*getattr(cls.obj, "__match_args__", ())[: len(pattern.patterns)], *pattern.kwd_attrs]
        items = [attributes.read(b, subject, name) for name in fields]
        return _match_all(b, items, [*pattern.patterns, *pattern.kwd_patterns])

    return flow.choose(b, objects.is_instance(b, subject, cls), match_fields, lambda: FALSE)
