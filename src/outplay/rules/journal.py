"""Keeps a line of nodes over one position, which is changed in place and changed back.

Only the latest node to have been asked anything is *live*. Asking an earlier one undoes what came after
it, and drops what was made meanwhile. The arena is a stack, and so is the journal at its other end.
"""

from outplay.compiler.emit.heap.journal import ENTRY_SIZE
from outplay.compiler.intrinsics import packing, positions, unpacking
from outplay.compiler.intrinsics.primitives import allocate, apart, cold, inline, machine, move_bytes, view
from outplay.compiler.types.structs import Buffer, RawWord, Struct, struct
from outplay.rules.node import NODE_SIZE, Node
from outplay.rules.walk import Walk

__kernel__ = True

Words = Buffer[RawWord]
SLACK = 256 << 10
"""A node may use this much of the arena, and some multiple of its position's size, before it is compacted."""


class Superseded(Exception):
    """A kernel asked a node after its parent."""


@struct
class Mark(Struct):
    """What a node has in place of a record."""

    game: int
    journal: int
    """Where the journal ends when the node is live."""
    tally: int
    key: int


@inline
def mark_of(node: Node) -> Mark:
    return view(Mark, node, NODE_SIZE)


@inline
def return_to(node: Node) -> None:
    walk, mark = machine(Walk), mark_of(node)
    if walk.live != node.ply:
        if walk.live < node.ply:
            raise Superseded
        entry, end = walk.arena_end, mark.journal
        while entry < end:
            view(Words, view(Words, entry)[0])[0] = view(Words, entry)[1]
            entry += ENTRY_SIZE
        walk.arena_end, walk.live = end, node.ply
        if positions.tallies_record():
            walk.game, walk.tally = mark.game, mark.tally


@inline
def begin_call() -> None:
    walk = machine(Walk)
    walk.settled = walk.arena_top - walk.arena_start


@inline
def end_call(node: Node) -> None:
    """A call that wrote to nothing older than itself has left the position as it was."""
    walk, mark = machine(Walk), mark_of(node)
    if mark.journal != walk.arena_end:
        mark.journal = walk.arena_end
        node.arena_start = node.arena_kept = walk.arena_top
        if positions.tallies_record():
            mark.tally = walk.tally


@inline
def descend(node: Node, child: Node) -> None:
    return_to(node)
    mark, own = mark_of(node), mark_of(child)
    own.game, own.journal, own.tally, child.size = mark.game, mark.journal, mark.tally, node.size
    machine(Walk).live = child.ply


@inline
def pack(node: Node) -> tuple[int, int]:
    """The position as a run of words, which lasts until the next call: its address, and its size."""
    return_to(node)
    if not positions.has_heap():
        return mark_of(node).game, positions.record_size()
    positions.reset_arena(node.arena_kept + 8)  # undoing a write can touch the few bytes after it
    start = allocate(0)
    packing.pack(positions.game_at(mark_of(node).game))
    view(Words, end := allocate(8))[0] = 0
    return start, end - start + 7 & -8


@inline
def _give_up(node: Node) -> None:
    """All that the node has changed or made."""
    walk = machine(Walk)
    if node.ply == 0:
        walk.arena_end = walk.journal_start
        positions.reset_arena(walk.arena_start)
    else:
        return_to(parent := node.offset(-1))
        positions.reset_arena(parent.arena_kept)


@inline
def unpack(node: Node, address: int) -> None:
    _give_up(node)
    _build(node, address, machine(Walk).arena_end)


@apart
def _build(node: Node, address: int, journal: int) -> None:
    walk, mark, start = machine(Walk), mark_of(node), allocate(0)
    walk.settled = 0
    if positions.has_heap():
        mark.game = unpacking.unpack(address)
    else:
        mark.game = positions.new_record(positions.record_size())
        move_bytes(mark.game, address, positions.record_size())
    walk.live, walk.game, walk.arena_end = node.ply, mark.game, journal
    if positions.tallies_record():
        walk.tally = mark.tally = positions.record_tally(positions.game_at(mark.game))
    if positions.is_keyed():  # which works out the other tallies, or else each child would have to
        positions.key_of_objects(positions.game_at(mark.game))
    mark.journal, node.size = journal, walk.arena_top - start
    node.arena_start = node.arena_kept = walk.arena_top


@inline
def is_bloated(node: Node) -> bool:
    """As after a long playout, whose every move has left its entries and its temporary objects."""
    parent = node.offset(-1)
    used = node.arena_kept - parent.arena_kept + mark_of(parent).journal - mark_of(node).journal
    return used > 4 * node.size + min(SLACK, mark_of(node).journal - node.arena_kept >> 6)


@cold
def compact(node: Node) -> None:
    """Build the position anew, in place of all that the node has used. It must have no moves listed."""
    walk = machine(Walk)
    address, size = pack(node)
    _give_up(node)
    journal = walk.arena_end
    walk.arena_end = journal - size
    move_bytes(walk.arena_end, address, size)
    _build(node, walk.arena_end, journal)
