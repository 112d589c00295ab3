"""The few operations on containers from which the prelude builds the rest."""

from __future__ import annotations

from outplay.compiler.emit import convert, flow, sequences, tracking, values
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import NONE, Const, DictView, Runtime, Stream, Value, untyped_intrinsic
from outplay.compiler.frontend import (
    calls,
    containers,
    equality,
    generators,
    iteration,
    names,
    numbers,
    objects,
    splicing,
    symbols,
)
from outplay.compiler.library import links, ordering, python_hashes
from outplay.compiler.types import kinds as t
from outplay.compiler.types.problems import Guess, Unsupported, Widening


def _changing(b: Builder, container: Value) -> Runtime:
    sequence = convert.lower(b, container)
    tracking.note_write(b, sequence)
    return sequence


@untyped_intrinsic
def entry(b: Builder, container: Value, index: Value) -> Value:
    """An element, a set's member or a dict's pair. The index is not checked."""
    return sequences.get_element(b, convert.lower(b, container), numbers.integer(b, index))


@untyped_intrinsic
def peek(b: Builder, container: Value, index: Value) -> Value:
    """Likewise, for the container's own upkeep. It does not bring the entries into the position's key."""
    return sequences.get_element(b, convert.lower(b, container), numbers.integer(b, index), is_seen=False)


@untyped_intrinsic
def size(b: Builder, container: Value) -> Value:
    """`len`, for the same."""
    if not isinstance(container, Runtime):
        return iteration.length(b, container)
    return sequences.length(b, container, is_seen=False)


@untyped_intrinsic
def look(b: Builder, container: Value) -> None:
    """Say that something depends on the entries."""
    if isinstance(container, Runtime):
        tracking.note_seen(b, sequences.sequence_type(container), t.ELEMENTS)


@untyped_intrinsic
def set_entry(b: Builder, container: Value, index: Value, item: Value) -> None:
    sequences.put_element(b, _changing(b, container), numbers.integer(b, index), item)


@untyped_intrinsic
def push(b: Builder, container: Value, item: Value) -> None:
    sequence = convert.lower(b, container)
    tracking.note_write(b, sequence, appends=True)
    sequences.push(b, sequence, item)
    links.cover_last(b, sequence)


@untyped_intrinsic
def push_first(b: Builder, queue: Value, item: Value) -> None:
    sequences.push_first(b, _changing(b, queue), item)


@untyped_intrinsic
def drop_first(b: Builder, container: Value) -> None:
    sequences.drop_first(b, _changing(b, container))


@untyped_intrinsic
def shift(b: Builder, container: Value, target: Value, source: Value, count: Value) -> None:
    sequences.shift(b, _changing(b, container), *(numbers.integer(b, n) for n in (target, source, count)))


@untyped_intrinsic
def may_be_one(b: Builder, container: Value, other: Value) -> Value:
    kinds = t.members(convert.lower(b, other).type) if isinstance(other, Const | Runtime) else ()
    return Const(convert.lower(b, container).type in kinds)


@untyped_intrinsic
def shorten(b: Builder, container: Value, length: Value) -> None:
    sequence = _changing(b, container)
    sequences.shorten(b, sequence, length if isinstance(length, Const) else numbers.integer(b, length))


@untyped_intrinsic
def order_shows(b: Builder, container: Value) -> Value:
    kind = sequences.sequence_type(convert.lower(b, container))
    return Const(issubclass(kind.cls, dict) and (kind.usage.looped or not t.is_unordered(kind)))


@untyped_intrinsic
def entries(b: Builder, container: Value) -> Value:
    return iteration.stream_of(b, iteration.entries_of(b, convert.lower(b, container)))


@untyped_intrinsic
def like(b: Builder, container: Value, items: Value) -> Value:
    """A new container of the same class, from entries known to be distinct."""
    original = sequences.sequence_type(convert.lower(b, container))
    if containers.type_made_here(b, original.cls).usage.tabled:
        return containers.filled_from(b, original.cls, container)
    made = containers.gather(b, original.cls, items)
    kind = sequences.sequence_type(convert.lower(b, made))
    if issubclass(kind.cls, dict):
        ordering.inherit(b, kind, original)
    b.facts.note_factory(kind, original.usage.factory)
    b.facts.note_maxlen(kind, original.usage.maxlen)
    links.cover_all(b, convert.lower(b, made))
    return made


@untyped_intrinsic
def fill(b: Builder, function: Value, container: Value, *arguments: Value, **keywords: Value) -> None:
    """Call a function on a container that the library has just made, which nothing else can see yet."""
    with b.filling(convert.lower(b, container).ref):
        flow.split_all(b, arguments, lambda *known: calls.call(b, function, [container, *known], keywords))


@untyped_intrinsic
def empty_like(b: Builder, container: Value) -> Value:
    return containers.new(b, sequences.sequence_type(convert.lower(b, container)).cls, None)


@untyped_intrinsic
def same_member(b: Builder, held: Value, wanted: Value) -> Value:
    return equality.same_member(b, held, wanted)


@untyped_intrinsic
def same_key(b: Builder, held: Value, wanted: Value) -> Value:
    return equality.same_key(b, held, wanted)


@untyped_intrinsic
def require_hashable(b: Builder, key: Value) -> None:
    equality.require_hashable(b, key)


@untyped_intrinsic
def require_no_nan(b: Builder, value: Value) -> None:
    equality.require_no_nan(b, value)


@untyped_intrinsic
def reading_ahead(b: Builder, source: Value) -> Value:
    return generators.reading_ahead(b, source)


@untyped_intrinsic
def iterator(b: Builder, items: Value) -> Value:
    """What `next` takes an item from."""
    from outplay.compiler.library import prelude

    def check(member: Value) -> None:
        if isinstance(member, Stream) or objects.class_of(member) is t.KeptGenerator:
            return
        if hasattr(objects.class_of(member), "__next__"):
            raise Unsupported("it advances an iterator that was made before", "keep a list and an index")
        b.fail(f"it calls next on a {values.name_of(member)}")

    if objects.special_method(b, items, "__next__"):
        return calls.call_python(b, prelude.by_next, items)
    flow.split(b, items, check)
    return items


@untyped_intrinsic
def spelled(b: Builder, length: Value, letter_at: Value) -> Value:
    letters = iteration.Indexed(lambda: length, lambda index: calls.call(b, letter_at, [index]))
    return splicing.spliced(b, str, [letters])


@untyped_intrinsic
def respelled(b: Builder, word: Value, function: Value, argument: Value) -> Value:
    """With `function(letter, argument)` for each letter."""
    letters = iteration.indexed(b, word)
    assert letters is not None

    def changed(index: Value) -> Value:
        return calls.call(b, function, [letters.item(index), argument])

    return splicing.spliced(b, str, [iteration.Indexed(letters.length, changed, letters.fixed)])


@untyped_intrinsic
def joined(b: Builder, separator: Value, parts: Value, letters: Value) -> Value:
    """`separator.join(parts)`: a constant if they are, and otherwise these letters."""
    if isinstance(separator, Const) and isinstance(parts, Const):
        return symbols.fold(b, str.join, separator.obj, parts.obj)
    return containers.gather(b, str, letters)


@untyped_intrinsic
def view(b: Builder, container: Value, part: Value) -> Value:
    assert isinstance(part, Const)
    return DictView(container, part.obj)


@untyped_intrinsic
def factory(b: Builder, container: Value) -> Value:
    return Const(sequences.sequence_type(convert.lower(b, container)).usage.factory)


@untyped_intrinsic
def refuse(b: Builder, reason: Value, advice: Value) -> None:
    assert isinstance(reason, Const) and isinstance(advice, Const)
    raise Unsupported(reason.obj, advice.obj)


@untyped_intrinsic
def place_in_constant(b: Builder, container: Value, key: Value) -> Value:
    """The key's index or -1; None if it has to be searched for."""
    if not isinstance(container, Const):
        return NONE
    return flow.split(b, key, lambda member: containers.find_constant(b, container, member))


@untyped_intrinsic
def present(b: Builder, value: Value) -> Value:
    return names.present(b, value, "a result of an empty sequence")


@untyped_intrinsic
def fixed_like(b: Builder, stream: Value, source: Value) -> Value:
    """Say that a generator yields one item for each of `source`."""
    assert isinstance(stream, Stream)
    stream.length = iteration.fixed_length(source)
    return stream


@untyped_intrinsic
def is_exactly(b: Builder, value: Value, *classes: Value) -> Value:
    """`type(value) in classes`, where what may be an int or a bool counts as an int."""
    wanted = [cls.obj for cls in classes if isinstance(cls, Const)]
    return flow.split(b, value, lambda member: Const(objects.class_of(member) in wanted))


@untyped_intrinsic
def is_constant(b: Builder, value: Value) -> Value:
    return Const(isinstance(value, Const))


@untyped_intrinsic
def may_resize(b: Builder, container: Value) -> None:
    """Assigning to a slice or a key seldom resizes part of a position: assume not, until it does."""
    kind = sequences.sequence_type(convert.lower(b, container))
    widening = Widening(Guess.FIXED_LENGTH, location=b.location)
    if kind.usage.existing and kind.length is not None and widening not in b.program.widened:
        b.fail(f"a {kind.family} changes its length", widening)


@untyped_intrinsic
def python_hash(b: Builder, value: Value) -> Value:
    return python_hashes.hash_of(b, value)


@untyped_intrinsic
def by_type(b: Builder, function: Value, *arguments: Value) -> Value:
    """Call a function with a branch for each type that its arguments can have."""
    return flow.split_all(b, arguments, lambda *known: calls.call(b, function, list(known)))


@untyped_intrinsic
def maxlen(b: Builder, queue: Value) -> Value:
    limit = sequences.sequence_type(convert.lower(b, queue)).usage.maxlen
    return Const(None if limit == t.UNKNOWN_LENGTH else limit)


@untyped_intrinsic
def named_pairs(b: Builder, keywords: Value) -> Value:
    assert isinstance(keywords, values.Keywords)
    return iteration.chain(b, [values.Pack([values.Pack([Const(n), v])]) for n, v in keywords.items.items()])
