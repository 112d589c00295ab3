"""The game so far. The root is built anew from its latest turn for every call, so a fault changes nothing."""

from outplay.compiler.intrinsics import packing, positions
from outplay.compiler.intrinsics.primitives import address_of, allocate, apart, machine, move_bytes, view
from outplay.exporting.runtime.state import TURN_SIZE, Text, Turn, desk, packed
from outplay.exporting.runtime.writing import write_whole
from outplay.rules import journal
from outplay.rules.native import NativeNode
from outplay.rules.walk import NOBODY, Source, Walk

__kernel__ = True


@apart
def load(root: NativeNode, turn: Turn) -> None:
    walk = machine(Walk)
    walk.calls = walk.is_astray = root.first = root.count = 0
    walk.odds = 0.0
    walk.arena_top = root.arena_start = root.arena_kept = walk.arena_start
    walk.arena_end = walk.journal_start = desk().arena_end
    root.unpack(0, packed(turn), turn.player)


def _add(address: int, size: int, player: int, follows: bool) -> None:
    """A history that is full starts again, which costs only the moves that could be taken back."""
    history = desk().history
    if not follows or TURN_SIZE + size > history.limit - history.end:
        history.end, follows = history.start, False
    turn = view(Turn, history.take(TURN_SIZE + size))
    turn.earlier = address_of(desk().latest) if follows else 0
    turn.player, turn.stream, turn.size = player, machine(Walk).stream, size
    move_bytes(packed(turn), address, size)
    desk().latest = turn


@apart
def keep(node: NativeNode, follows: bool) -> None:
    address, size = node.pack()
    positions.require_room(size)
    _add(address, size, node.player, follows)


def keep_first() -> None:
    first = desk().first
    _add(packed(first), first.size, first.player, False)


@apart
def keep_record(root: NativeNode, record: int) -> None:
    """One that `reading` has laid out. It is packed, since unpacking makes its indexes."""
    game, address, size = positions.game_at(record), record, positions.record_size()
    if positions.has_heap():
        positions.reset_arena(root.arena_kept + 8)
        address = allocate(0)
        packing.pack(game)
        size = allocate(8) - address + 7 & -8
    positions.require_room(size)
    _add(address, size, positions.as_player(game.player, NOBODY), False)


@apart
def list_moves(node: NativeNode, source: int) -> int:
    if node.has("hint_candidates") and source == 1:
        return node.generate(Source.CANDIDATES)
    if node.has("hint_noisy_moves") and source == 2:
        return node.generate(Source.NOISY)
    return node.generate()


@apart
def after(node: NativeNode, move: int) -> NativeNode:
    return node.after(move)


@apart
def write_move(out: Text, node: NativeNode, move: int) -> None:
    if positions.is_journalled():
        journal.return_to(node)
    write_whole(out, desk().move, machine(Walk).moves + (node.first + move) * positions.move_size())


def write_position(out: Text, node: NativeNode) -> None:
    record = journal.mark_of(node).game if positions.is_journalled() else address_of(node._record())
    write_whole(out, desk().position, record)
