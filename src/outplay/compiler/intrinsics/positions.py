"""How a kernel handles a compiled game: its record, its moves and the values that its rules return."""

from __future__ import annotations

import itertools

from outplay.compiler.caching.guards import class_attribute
from outplay.compiler.emit import convert, flow, memory, stores, tracking
from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.heap import keys
from outplay.compiler.emit.translation import Effect, Storage, Translation
from outplay.compiler.emit.values import (
    KNOWN_ORDERS,
    Const,
    Consumer,
    Pack,
    Runtime,
    Stream,
    Value,
    intrinsic,
    untyped_intrinsic,
)
from outplay.compiler.frontend import attributes, calls, containers, iteration, numbers, objects, symbols
from outplay.compiler.frontend.source import location_of
from outplay.compiler.intrinsics.primitives import pointer, procedure, word
from outplay.compiler.library import deep_copy, digests
from outplay.compiler.types import kinds as t
from outplay.compiler.types.facts import Facts, is_fraction
from outplay.compiler.types.flags import Flag
from outplay.compiler.types.problems import Guess, Unsupported, Widening
from outplay.compiler.types.structs import RawWord
from outplay.compiler.types.subject import Subject
from outplay.core.history import unrecorded
from outplay.game import Game

LARGEST_POSITION = 256 << 10
MARK_ROOM = 32
"""What a node has in place of a record, if the position is journalled."""
MOVE = "move"
SHALLOW, DEEPEST = 3, 6
"""How deeply the tuples of a move may nest at first, and at most."""


def _subject(b: Builder) -> Subject:
    assert b.program.subject is not None
    return b.program.subject


def capacity(program: Translation) -> int:
    """The bytes set aside after each node."""
    assert program.subject is not None
    return (
        -(-program.subject.position.body_size // 16) * 16 if program.storage is Storage.COPIED else MARK_ROOM
    )


def move_type(facts: Facts) -> t.Type:
    return facts.types.get(MOVE, t.NEVER)


@untyped_intrinsic
def game_at(b: Builder, record: Value) -> Value:
    return Runtime(_subject(b).position, (pointer(b, record),))


@untyped_intrinsic
def unrolled(b: Builder, constants: Value) -> Value:
    """For a loop whose body is compiled once for each item of a tuple, as a rule's name must be known."""
    assert isinstance(constants, Const)
    return iteration.chain(b, [Const((item,)) for item in constants.obj])


def _method(b: Builder, game: Value, name: Value) -> Value:
    assert isinstance(name, Const)
    method = attributes.read(b, game, name.obj)
    b.location = location_of(unrecorded(class_attribute(_subject(b).cls, name.obj))) or b.location
    return method


@untyped_intrinsic
def rule(b: Builder, game: Value, name: Value, *arguments: Value) -> Value:
    """Call one of the game's methods. What goes wrong from here on is put down to that method."""
    return calls.call(b, _method(b, game, name), list(arguments))


@untyped_intrinsic
def rule_for_move(b: Builder, game: Value, rule_name: Value, move: Value) -> Value:
    """A listed move is used many times, so a method that may change a list in it is given a copy.

    The journal does that for `play`, where the list is of a type that the position holds.
    """
    assert isinstance(rule_name, Const)
    method, name = _method(b, game, rule_name), rule_name.obj
    if not any(t.references(move_type(b.facts))):
        return calls.call(b, method, [move])
    since = len(b.accesses)
    changed = [held.usage for held in t.reachable(move_type(b.facts)) if held.usage.mutated_at]
    if b.facts.has(Flag.CHANGES_ITS_MOVE, name) and not (
        name == "play" and all(u.in_position for u in changed)
    ):
        if any(usage.existing or usage.in_position for usage in changed):
            raise Unsupported(
                f"{name} may change a list that a move shares with the game", "use tuples in moves"
            )
        move = deep_copy.deep_copy(b, move)
    try:
        return calls.call(b, method, [move])
    finally:
        if any(writes for writes, _ in tracking.changing_accesses(b, since, [move])):
            b.facts.flag(Flag.CHANGES_ITS_MOVE, name)


@untyped_intrinsic
def listed(b: Builder, game: Value, moves: Value) -> Value:
    """The moves, whose order need not be in the key: tables know a move by its code.

    But where players are not simply opposed, the first of a player's best moves decides the others' values.
    """
    outer = len(b.shuffled)
    if b.facts.has(Flag.MOVE_ORDER_MATTERS) or not containers.may_shuffle(moves):
        return moves

    def is_opposed() -> bool:
        players, zero_sum = (attributes.read(b, game, name) for name in ("players", "zero_sum"))
        if not isinstance(players, Const) or not isinstance(zero_sum, Const):
            return False
        return players.obj == 1 or (players.obj == 2 and bool(zero_sum.obj))

    def run(consume: Consumer) -> None:
        def take(move: Value) -> None:
            if b.shuffled[outer:] and not is_opposed():
                b.facts.flag(Flag.MOVE_ORDER_MATTERS)
            consume(move)

        iteration.iterate(b, containers.members(b, moves, KNOWN_ORDERS), take)

    return Stream(run, b.loop_depth)


@intrinsic(bool)
def overrides(b: Builder, name: Value) -> Value:
    assert isinstance(name, Const)
    subject = _subject(b)
    subject.constants.add(name.obj)
    own = b.program.guards.read(class_attribute, subject.cls, name.obj) is not vars(Game)[name.obj]
    return Const(own or name.obj in vars(subject.game))


@intrinsic(int)
def record_capacity(b: Builder) -> Value:
    return Const(capacity(b.program))


@intrinsic(int)
def record_size(b: Builder) -> Value:
    """The bytes to copy or hash: a whole number of words."""
    return Const(-(-_subject(b).position.body_size // 8) * 8)


@intrinsic(bool)
def is_journalled(b: Builder) -> Value:
    return Const(b.program.storage is not Storage.COPIED)


@intrinsic(bool)
def has_heap(b: Builder) -> Value:
    return Const(b.program.storage is Storage.HEAP)


@intrinsic(bool)
def is_keyed(b: Builder) -> Value:
    return Const(b.program.is_keyed)


@procedure
def note_keyed(b: Builder) -> None:
    b.program.note_of_kernel(Flag.KEYED)


@procedure
def note_playing_in_place(b: Builder) -> None:
    b.program.note_of_kernel(Flag.PLAYS_IN_PLACE)


@procedure
def require_room(b: Builder, size: Value) -> None:
    b.require(b.op(f"icmp ule i64 {word(b, size)}, {LARGEST_POSITION}"), "the position grows too large")


@intrinsic(int)
def new_record(b: Builder, size: Value) -> Value:
    return Runtime(
        t.INT, (memory.as_word(b, memory.new_lasting_object(b, _subject(b).position, word(b, size))),)
    )


@untyped_intrinsic
def seen_record(b: Builder, game: Value) -> Value:
    """Its address, and the number of its words."""
    address, words = keys.seen_record(b, convert.lower(b, game))
    return Pack([Runtime(t.Pointer(RawWord, many=True), (address,)), Const(words)])


@intrinsic(bool)
def tallies_record(b: Builder) -> Value:
    return Const(b.program.tallies_record)


@intrinsic(int)
def record_tally(b: Builder, game: Value) -> Value:
    return Runtime(t.INT, (keys.record_tally(b, convert.lower(b, game)),))


@intrinsic(int)
def key_of_objects(b: Builder, game: Value) -> Value:
    return Runtime(t.INT, (keys.of_objects(b, convert.lower(b, game)),))


@procedure
def copy_record(b: Builder, target: Value, source: Value, size: Value) -> None:
    memory.copy_bytes(b, pointer(b, target), pointer(b, source), word(b, size))


@intrinsic(bool)
def uses_arena(b: Builder) -> Value:
    return Const(b.facts.has(Flag.USES_ARENA) or b.program.storage is not Storage.COPIED)


@procedure
def reset_arena(b: Builder, top: Value) -> None:
    # Its bytes are about to hold other types, so no access may be moved across this point.
    b.emit('fence syncscope("singlethread") seq_cst')
    memory.write(b, "ptr", pointer(b, top), *memory.machine_field(b, "arena_top"))


@intrinsic(int)
def arena_top(b: Builder) -> Value:
    return Runtime(
        t.INT, (b.op(f"ptrtoint ptr {memory.read(b, 'ptr', *memory.machine_field(b, 'arena_top'))} to i64"),)
    )


@intrinsic(bool)
def moves_have_effects(b: Builder) -> Value:
    """Whether listing the moves changes the position, so that the list must be run to its end."""
    if Effect.TOUCH in b.effects:
        b.facts.flag(Flag.MOVES_HAVE_EFFECTS)
    return Const(b.facts.has(Flag.MOVES_HAVE_EFFECTS))


@intrinsic(bool)
def draws(b: Builder) -> Value:
    return Const(b.facts.has(Flag.DRAWS))


def lists_quietly(facts: Facts) -> bool:
    is_disturbing = facts.has(Flag.MOVES_HAVE_EFFECTS) or facts.has(Flag.DRAWS)
    return not is_disturbing and not any(t.references(move_type(facts)))


@intrinsic(int)
def most_moves(b: Builder) -> Value:
    return Const(b.program.most_moves)


@intrinsic(int)
def move_size(b: Builder) -> Value:
    return Const(move_type(b.facts).size)


def _move_slot(b: Builder, stack: Value, index: Value) -> str:
    size = move_type(b.facts).size
    return b.op(f"getelementptr inbounds [{size} x i8], ptr {pointer(b, stack)}, i64 {word(b, index)}")


def _no_deeper_than_allowed(b: Builder, move: Value) -> Value:
    """A move that is kept, and later put inside another, would have a type that nests without end."""
    limit = next(
        n for n in itertools.count(SHALLOW) if Widening(Guess.SHALLOW_MOVES, limit=n) not in b.program.widened
    )
    wider = Widening(Guess.SHALLOW_MOVES, limit=limit) if limit < DEEPEST else None

    def prune(value: Value, left: int) -> Value:
        def take(member: Value) -> Value:
            whole = convert.lower(b, member)
            if not isinstance(whole.type, t.Tuple):
                return whole
            if left == 0:
                b.fail("its moves are tuples that nest too deeply", wider)
            return convert.pack(b, [prune(item, left - 1) for item in convert.unpack(whole)], whole.type.cls)

        return value if convert.lower(b, value).type.depth <= left else flow.split(b, value, take)

    return prune(convert.lower(b, move), limit)


@procedure
def put_move(b: Builder, stack: Value, index: Value, move: Value) -> None:
    lowered = move = convert.lower(b, _no_deeper_than_allowed(b, move))
    for held in t.references(lowered.type):
        if isinstance(held, t.Sequence) and held.cls in (t.KeptGenerator, t.KeptView):
            raise Unsupported(f"a move holds a {held.family}", "make a tuple of it")
    kind = b.facts.learn(MOVE, lowered.type)
    b.facts.note_escape(kind, stored=True)
    stores.store(b, kind, _move_slot(b, stack, index), move, MOVE)


@untyped_intrinsic
def get_move(b: Builder, stack: Value, index: Value) -> Value:
    return memory.load(b, move_type(b.facts), _move_slot(b, stack, index), MOVE)


@intrinsic(bool)
def moves_use_arena(b: Builder) -> Value:
    return Const(any(t.references(move_type(b.facts))))


@intrinsic(int)
def natural(b: Builder, value: Value) -> Value:
    """A word without its top bit. The rules then know that it is not negative, and divide it more quickly."""
    return Runtime(t.Int(0, (1 << 63) - 1), (b.op(f"and i64 {word(b, value)}, {(1 << 63) - 1}"),))


@intrinsic(int)
def seat(b: Builder, player: Value) -> Value:
    """As small as the numbers that a position holds, in case it is stored there."""
    return Runtime(t.Int(0, 63), (convert.resize(b, convert.lower(b, player), t.Int(0, 63).bits),))


@intrinsic(float)
def as_float(b: Builder, value: Value) -> Value:
    def convert_member(member: Value) -> Value:
        if is_fraction(objects.class_of(member)):
            member = symbols.tabulate(b, float, [member])
        return Runtime(t.FLOAT, (numbers.to_float(b, numbers.number(b, member)),))

    return flow.split(b, value, convert_member)


@intrinsic(int)
def as_player(b: Builder, value: Value, otherwise: Value) -> Value:
    def convert_member(member: Value) -> Value:
        if not numbers.is_number(member) or t.is_float(convert.lower(b, member).type):
            return otherwise
        return Runtime(t.INT, (word(b, numbers.integer(b, member)),))

    return flow.split(b, value, convert_member)


@intrinsic(int)
def move_digest(b: Builder, move: Value, absorb: Value) -> Value:
    """As `digest`. An object in a move may lead to the whole position, which is left out."""
    return _digest(b, move, absorb, is_shallow=True)


@intrinsic(int)
def digest(b: Builder, value: Value, absorb: Value) -> Value:
    """A word for any value: an integer itself, else its words folded by `absorb(total, word)`."""
    return _digest(b, value, absorb, is_shallow=False)


def _digest(b: Builder, value: Value, absorb: Value, is_shallow: bool) -> Value:
    lowered = convert.lower(b, value)
    if isinstance(lowered.type, t.Int) and lowered.type.bits == 64:
        return Runtime(t.INT, (lowered.ref,))
    return Runtime(t.INT, (digests.digest(b, lowered, absorb, is_shallow),))
