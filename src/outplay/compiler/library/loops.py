"""`zip`, `enumerate` and `reversed`, which index their sources wherever those allow it."""

from __future__ import annotations

import operator

from outplay.compiler.emit import convert, flow, integers, looping, sequences, values
from outplay.compiler.emit.builder import Builder, Unreachable
from outplay.compiler.emit.values import FALSE, Const, Consumer, Pack, Stream, Value
from outplay.compiler.frontend import (
    calls,
    comparisons,
    containers,
    generators,
    iteration,
    objects,
    operators,
)
from outplay.compiler.library import prelude
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Unsupported


def _indexed(b: Builder, source: Value) -> iteration.Indexed | None:
    plain = not isinstance(source, Stream) and not isinstance(values.type_of(source), t.Union | t.Instance)
    return iteration.indexed(b, source) if plain else None


def _shortest(b: Builder, columns: list[iteration.Indexed]) -> Value:
    lengths = [column.length() for column in columns] or [Const(0)]
    return lengths[0] if len(lengths) == 1 else calls.call_python(b, prelude.min_, *lengths)


def zip_(b: Builder, *sources: Value, strict: Value = FALSE) -> Value:
    if not isinstance(strict, Const):
        raise Unsupported("zip's strict varies")
    site, columns, kept, lazy = b.site, [], [], None
    for number, source in enumerate(sources):
        b.site = (site, number)
        items = _indexed(b, source)
        if items is None and lazy is None and not strict.obj:
            lazy = number
            continue
        if items is None:  # one loop can run only one generator, so the others run first
            if generators.kept_types(values.type_of(source)):
                raise Unsupported("it zips a generator that it has kept", "make a list of it")
            kept.append(generators.keep(b, source))
            items = iteration.entries_of(b, kept[-1])
        columns.append(items)
    b.site = site

    def row(index: Value) -> Value:
        return containers.make_tuple(b, [column.item(index) for column in columns])

    def run(consume: Consumer) -> None:
        if lazy is not None:
            _zip_with_generator(b, sources[lazy], columns[:lazy], columns[lazy:], consume)
        else:
            for column in columns[1:] if strict.obj else ():
                same = comparisons.compare(b, "==", columns[0].length(), column.length())
                b.require(convert.lower(b, same).ref, "zip's lengths differ")
            looping.count_up(b, lambda: _shortest(b, columns), lambda index: consume(row(index)))
        for generator in kept:
            if any(writes for writes, _ in b.facts.accesses[sequences.sequence_type(generator).usage.number]):
                raise Unsupported("it zips generators that change objects as they run", "make lists of them")
            generators.check_undisturbed(b, generator)

    lengths = [iteration.fixed_length(source) for source in sources]
    return Stream(run, b.loop_depth, None if None in lengths else min((n or 0 for n in lengths), default=0))


def _zip_with_generator(
    b: Builder,
    generator: Value,
    before: list[iteration.Indexed],
    after: list[iteration.Indexed],
    consume: Consumer,
) -> None:
    """As in Python, the generator is not asked for an item once a column before it has run out."""
    done = flow.Join(b)

    def stop() -> None:
        done.arrive()
        raise Unreachable

    def stop_unless_left(columns: list[iteration.Indexed], index: Value) -> None:
        if columns:
            flow.choose(b, comparisons.compare(b, ">=", index, _shortest(b, columns)), stop)

    def turn(pair: Value) -> None:
        number, item = pair.items if isinstance(pair, Pack) else iteration.unpack(b, pair, 2)
        stop_unless_left(after, number)
        index = integers.squeeze(b, number, t.NATURAL)
        consume(
            containers.make_tuple(
                b, [*(c.item(index) for c in before), item, *(c.item(index) for c in after)]
            )
        )
        stop_unless_left(before, operators.binary(b, "+", index, Const(1)))

    def run() -> None:
        stop_unless_left(before, Const(0))
        iteration.iterate(b, calls.call_python(b, prelude.enumerate_, generator), turn)

    done.follow(run)
    done.finish()


def enumerate_(b: Builder, iterable: Value, start: Value | None = None) -> Value:
    items = _indexed(b, iterable)
    if items is None:
        return calls.call_python(b, prelude.enumerate_, iterable, start or Const(0))

    first = Const(0) if start is None else calls.call_python(b, operator.index, start)

    def numbered(index: Value) -> Value:
        return containers.make_tuple(b, [operators.binary(b, "+", index, first), items.item(index)])

    return iteration.stream_of(b, iteration.Indexed(items.length, numbered, items.fixed))


def reversed_(b: Builder, source: Value) -> Value:
    if isinstance(values.type_of(source), t.Union):

        def run_each(consume: Consumer) -> None:
            flow.split(b, source, lambda member: iteration.iterate(b, reversed_(b, member), consume))

        return Stream(run_each, b.loop_depth)
    if method := objects.special_method(b, source, "__reversed__"):
        return calls.call(b, method, [])
    items = _indexed(b, source)
    if items is None:
        raise Unsupported(f"it reverses a {values.name_of(source)}", "make a list of it first")
    count = items.length()
    longest = integers.span(convert.lower(b, count)).high

    def run(consume: Consumer) -> None:
        def backwards(index: Value) -> None:
            place = operators.binary(b, "-", count, operators.binary(b, "+", index, Const(1)))
            # A list may shrink while it is read, and Python then stops.
            inside = comparisons.compare(b, "<", place, items.length())
            b.require(convert.lower(b, inside).ref, "a list shrinks while it is read backwards")
            consume(
                items.item(
                    values.typed(t.Int(0, longest - 1), convert.resize(b, convert.lower(b, place), 64))
                )
            )

        looping.count_up(b, lambda: count, backwards)
        items.length()  # a dict or a deque may have changed in the last turn

    return Stream(run, b.loop_depth, items.fixed)
