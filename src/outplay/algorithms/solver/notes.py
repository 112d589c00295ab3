"""Proofs that are named by the line to their position, which means the same in any process and any layout.

One that took much work is logged for the host, who keeps it in a checkpoint or passes it to other workers.
It is also stored for each image of its line, which makes the table serve the game's symmetries.
"""

import ctypes
from collections.abc import Iterator

from outplay.algorithms.common import ordering
from outplay.algorithms.common.state import NO_MOVE
from outplay.algorithms.solver import proofs, threads
from outplay.algorithms.solver.questions import list_moves, seeks_quickest, table_key
from outplay.algorithms.solver.state import NOTED_PLIES, SolverSearch
from outplay.compiler.intrinsics.atomics import compare_and_swap, field_address, load_acquire, store_release
from outplay.compiler.intrinsics.primitives import apart, inline, view
from outplay.compiler.types.structs import Buffer, Struct, struct
from outplay.rules.node import Node

__kernel__ = True

BUSY, RESUMED = proofs.NUMBERS + 1, proofs.NUMBERS + 2
"""Beside the kinds of entry: another worker is at that position, or this one was when it stopped."""
LOG_ROOM = 1 << 13
IMAGE_PLIES, IMAGE_WORK = 12, 24
"""An image is repaid this near the root, by so much work for each move that must be played to reach it."""
RESUMED_WORK_BITS = 10
NO_NAME = -1


@struct
class Note(Struct):
    """The names of its line's moves follow it."""

    serial: int
    kind: int
    word: int
    """A bound's bits, or numbers."""
    threshold: float
    work: int
    length: int

    @inline
    def names(self) -> Buffer[int]:
        return view(Buffer[int], self, NAMES_OFFSET)


@struct
class Log(Struct):
    """A ring of notes follows it."""

    least_work: int
    written: int
    read: int


NAMES_OFFSET, RING_OFFSET = ctypes.sizeof(Note), ctypes.sizeof(Log)
NOTE_SIZE = NAMES_OFFSET + 8 * NOTED_PLIES


@inline
def earlier_work(search: SolverSearch, node: Node, key: int) -> int:
    """A guess at what a position on the resumed line took before the pause."""
    is_resumed = node.ply <= search.resumed_plies and search.resumed[node.ply] == key
    return 1 << min(RESUMED_WORK_BITS + search.resumed_plies - node.ply, 40) if is_resumed else 0


@inline
def heed(search: SolverSearch, node: Node, kind: int, word: int, work: int) -> None:
    """After an entry has been stored. The node's own moves may then have to be listed again."""
    if 0 < search.noted_work <= work and 0 < node.ply <= NOTED_PLIES:
        _note(search, node, kind, word, work)


@apart
def _note(search: SolverSearch, node: Node, kind: int, word: int, work: int) -> None:
    """This uses the nodes of the line itself, which is then played again."""
    root, plies = node.offset(-node.ply), node.ply
    is_logged = search.log != 0 and work >= view(Log, search.log).least_work
    is_near = plies <= IMAGE_PLIES and work >= IMAGE_WORK * (search.symmetries + 1) * plies
    has_images = search.symmetries > 0 and kind != proofs.NUMBERS and is_near
    if search.following or seeks_quickest(search, node) or not (is_logged or has_images):
        return
    for ply in range(plies - 1, -1, -1):
        search.way[ply] = root.offset(ply + 1).step
        search.way_names[ply] = root.offset(ply).move_name(search.way[ply])
    if is_logged:
        _log(search, plies, kind, word, work)
    if node.has("hint_symmetries") and not node.has("hint_key") and has_images:
        _store_images(search, root, plies, kind, word, work)
    for ply in range(plies):
        list_moves(search, root.offset(ply))
        root.offset(ply).after(search.way[ply])


@inline
def _log(search: SolverSearch, plies: int, kind: int, word: int, work: int) -> None:
    """A note that finds no room is dropped, which costs only time."""
    log = view(Log, search.log)
    serial = load_acquire(field_address(log, "written"))
    has_room = serial - load_acquire(field_address(log, "read")) < LOG_ROOM
    if has_room and compare_and_swap(field_address(log, "written"), serial, serial + 1):
        note = view(Note, log, RING_OFFSET + serial % LOG_ROOM * NOTE_SIZE)
        note.kind, note.word, note.work, note.length = kind, word, work, plies
        note.threshold = search.threshold
        for ply in range(plies):
            note.names()[ply] = search.way_names[ply]
        store_release(field_address(note, "serial"), serial + 1)


def _move_named(node: Node, name: int) -> int:
    """`NO_MOVE` unless just one legal move has that name."""
    found = NO_MOVE
    for move in range(node.generate()):
        if node.move_name(move) == name:
            if found != NO_MOVE:
                return NO_MOVE
            found = move
    return found


@inline
def _store_images(search: SolverSearch, root: Node, plies: int, kind: int, word: int, work: int) -> None:
    for symmetry in range(search.symmetries):
        node = root
        for name in _images_of_way(search, plies, symmetry):
            if (move := _move_named(node, name)) == NO_MOVE:
                break
            node = node.after(move)
        if node.ply == plies:
            proofs.store(search, plies, table_key(search, node), kind, word, work)


def _images_of_way(search: SolverSearch, plies: int, symmetry: int) -> Iterator[int]:
    width = search.symmetries + 1
    for ply in range(plies):
        name = search.way_names[ply]
        row = name % search.image_rows
        while search.images[row * width] != name and search.images[row * width] != NO_NAME:
            row = (row + 1) % search.image_rows
        yield name if search.images[row * width] == NO_NAME else search.images[row * width + 1 + symmetry]


@apart
def take_in(search: SolverSearch, root: Node) -> None:
    """The notes that the host has given. Neighbours mostly begin alike, and that part is played once."""
    address, node = search.given, root
    while address < search.given + search.given_size:
        note, shared = view(Note, address), 0
        address += NAMES_OFFSET + 8 * note.length
        while shared < min(node.ply, note.length) and search.way_names[shared] == note.names()[shared]:
            shared += 1
        node = root.offset(shared)
        while node.ply < note.length and (move := _move_named(node, note.names()[node.ply])) != NO_MOVE:
            search.way_names[node.ply] = note.names()[node.ply]
            node = node.after(move)
        if node.ply < note.length:
            continue
        key = table_key(search, node)
        search.uncornered_plies = max(search.uncornered_plies, note.length + 1)
        search.threshold = note.threshold
        if note.kind == BUSY:
            threads.mark(search, key)
        elif note.kind == RESUMED:
            search.resumed[note.length], search.resumed_threshold = key, note.threshold
            search.resumed_length = max(search.resumed_length, note.length)
        else:
            proofs.store(search, note.length, key, note.kind, note.word, note.work)


@apart
def resume(search: SolverSearch, node: Node, waiting: int) -> bool:
    """If the move that was being searched is here, it goes before any new one, or its work is wasted."""
    is_here = False
    for index in range(waiting):
        choice = search.choices[node.first + index]
        is_here |= choice.key == search.resumed[node.ply + 1]
        if proofs.look_up(search, node.ply + 1, choice.key) is not None:
            choice.rank = ordering.FIRST
        elif choice.key == search.resumed[node.ply + 1]:
            choice.rank = ordering.FIRST - 1
    return is_here
