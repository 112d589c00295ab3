"""Lists every position breadth first, and then sweeps their scores until none changes.

No position is stored, only its name and the move that first led to it. Positions that are next to each other
in the list have most of their lines in common, so little must be played to get from one to the next.
A run of them is *described*, which takes the rules and may be done by a worker, and then *absorbed*.
"""

from typing import Annotated

from outplay.algorithms.common import lookup
from outplay.algorithms.common.budget import ERRAND, OTHER_TASKS
from outplay.algorithms.common.buffers import Own
from outplay.algorithms.common.lookup import FURTHEST, Book
from outplay.algorithms.common.state import LINE_ROOM, Search
from outplay.algorithms.common.table_state import LONGEST_NAME
from outplay.compiler.intrinsics.host import notify
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, prefetch
from outplay.compiler.types.structs import Buffer, Half, Short, Struct, struct
from outplay.rules.node import Node

__kernel__ = True

DESCRIBE, ABSORB, SWEEP = OTHER_TASKS, OTHER_TASKS + 1, OTHER_TASKS + 2
DRAWN, FIRST_ENDING = 2, 3
"""A place's `kind` is its mover, or this, or this plus the number of its payoff."""
MOST_SHORT = (1 << 15) - 1
AHEAD = 8
"""A name's slot is fetched from memory twice so many names before its turn, and what is there so many."""
_WORST = -(1 << 31)


class Misfit(Exception):
    """A position has a leaf that no column has room for."""


class Reordered(Exception):
    """The steps that another run stored now lead elsewhere."""


class TooWide(Exception):
    pass


@struct
class Place(Struct):
    parent: Half
    step: Short
    edges: Short
    kind: Short


@struct
class Head(Struct):
    """Of a position's description. Its children's names follow those of the position before."""

    kind: int
    moves: int
    payoff: float
    other_payoff: float


@struct
class TabulateSearch(Search):
    """The host's errand is to make the room that is `wanted`, to learn a `new_payoff`, and its own chores."""

    book: Book
    places: Buffer[Place]
    edges: Buffer[Half]
    """The numbers of each position's children, one position after another."""
    count: int
    edge_count: int
    named: int
    indexed: int
    expanded: int
    """How many positions have been through each stage."""
    until: int
    """The position before which it stops."""
    checks_names: bool
    checks_steps: bool
    is_named: bool
    room: int
    edge_room: int
    wanted: int
    next_errand: int

    heads: Buffer[Head]
    children: Buffer[int]
    described: int
    child_words: int
    most_described: int
    most_child_words: int

    payoffs: Buffer[float]
    """Player 0's that have been met, in order, each followed by its number."""
    payoff_count: int
    new_payoff: float
    endings: Buffer[Half]
    """The score of each kind of place that has no edges."""
    has_changed: bool
    has_back_edges: bool

    top: int
    held: Annotated[Buffer[int], Own(LINE_ROOM)]
    """The number of the position in each node, up to that ply."""
    way: Annotated[Buffer[int], Own(LINE_ROOM)]
    name: Annotated[Buffer[int], Own(LONGEST_NAME + 1)]

    @inline
    def attend(self) -> None:
        self.visit()
        if self.nodes >= self.next_errand:
            notify(ERRAND)


def run(search: TabulateSearch, root: Node) -> None:
    if search.task == SWEEP:
        sweep(search)
        return
    if search.task == ABSORB:
        absorb(search)
        return
    search.top = search.held[0] = 0
    root.generate()
    while search.named < search.count:
        search.attend()
        name_again(search, reach(search, root, search.named), search.named, search.checks_names)
        search.named += 1
    search.is_named = True
    while search.expanded < min(search.count, search.until):
        describe(search, root)
        if search.task == DESCRIBE:
            return
        absorb(search)


@apart
def reach(search: TabulateSearch, root: Node, number: int) -> Node:
    """With its moves listed. A parent's number is lower than its child's."""
    length = 0
    while number != search.held[search.top]:
        if number > search.held[search.top]:
            search.way[length], number, length = number, search.places[number].parent, length + 1
        else:
            search.top -= 1
    node = root.offset(search.top)
    for back in range(length - 1, -1, -1):
        step = search.places[search.way[back]].step
        if step >= node.count:
            raise Reordered
        node = node.after(step)
        node.generate()
        search.top, search.held[node.ply] = node.ply, search.way[back]
    return node


@apart
def name_again(search: TabulateSearch, node: Node, number: int, checks: bool) -> None:
    book = search.book
    fits = lookup.write_name(book, node, search.name, 0)
    for word in range(book.words):
        if checks and not (fits and book.names[number * book.words + word] == search.name[word]):
            raise Reordered
        book.names[number * book.words + word] = search.name[word]
    if not fits:
        raise Misfit


@apart
def describe(search: TabulateSearch, root: Node) -> None:
    """As many as there is room for, from the first that is not expanded."""
    search.described = search.child_words = 0
    last = min(search.count, search.until, search.expanded + search.most_described)
    for number in range(search.expanded, last):
        search.attend()
        node, head = reach(search, root, number), search.heads[search.described]
        if search.checks_steps:
            name_again(search, node, number, True)
        head.kind, head.moves = node.player, node.count
        if node.count == 0:
            head.kind, head.payoff = FIRST_ENDING, node.payoff(0)
            if search.players == 2:
                head.other_payoff = node.payoff(1)
                search.note_payoffs(head.payoff, head.other_payoff)
        elif not search.book.ignores_drawn and node.is_drawn():
            head.kind, head.moves = DRAWN, 0
        elif node.count > MOST_SHORT:
            raise TooWide
        for move in range(head.moves):
            if not lookup.write_name(search.book, node.after(move), search.children, search.child_words):
                raise Misfit
            search.child_words += search.book.words
        search.described += 1
        if search.child_words >= search.most_child_words:
            return


@apart
def absorb(search: TabulateSearch) -> None:
    """It can be stopped between any two positions."""
    start = 0
    for place in range(search.described):
        search.attend()
        head, number = search.heads[place], search.expanded
        kind = head.kind + (_payoff_number(search, head) if head.kind == FIRST_ENDING else 0)
        if search.count + head.moves > search.room or search.edge_count + head.moves > search.edge_room:
            search.wanted = head.moves
            notify(ERRAND)
        if search.indexed < search.count:
            _catch_up(search)
        for move in range(head.moves):
            _expect(search, start)
            search.edges[search.edge_count + move] = _number_of(search, start, number, move)
            start += search.book.words
        search.places[number].edges, search.places[number].kind = head.moves, kind
        search.edge_count, search.expanded = search.edge_count + head.moves, number + 1


@inline
def _expect(search: TabulateSearch, start: int) -> None:
    book, near = search.book, start + AHEAD * search.book.words
    far = near + AHEAD * book.words
    if far < search.child_words:
        prefetch(address_of(book.index) + 4 * lookup.home_of(search.children, far, book.words, book.slots))
        number = book.index[lookup.home_of(search.children, near, book.words, book.slots)]
        prefetch(address_of(book.names) + 8 * book.words * max(number - 1, 0))


@inline
def _number_of(search: TabulateSearch, start: int, parent: int, step: int) -> int:
    book = search.book
    slot = lookup.slot_of(book.index, book.slots, book.names, book.words, search.children, start)
    if book.index[slot] == 0:
        for word in range(book.words):
            book.names[search.count * book.words + word] = search.children[start + word]
        search.places[search.count].parent, search.places[search.count].step = parent, step
        book.index[slot] = search.indexed = search.count = search.count + 1
    return book.index[slot] - 1


@apart
def _catch_up(search: TabulateSearch) -> None:
    """Fill a new index."""
    book = search.book
    while search.indexed < search.count:
        search.tick()
        ahead = min(search.indexed + 2 * AHEAD, search.count - 1) * book.words
        prefetch(address_of(book.index) + 4 * lookup.home_of(book.names, ahead, book.words, book.slots))
        slot = lookup.home_of(book.names, search.indexed * book.words, book.words, book.slots)
        while book.index[slot] != 0:
            slot = slot + 1 if slot + 1 < book.slots else 0
        book.index[slot] = search.indexed = search.indexed + 1


@inline
def _payoff_number(search: TabulateSearch, head: Head) -> int:
    payoff = head.payoff
    if search.players == 2:
        search.note_payoffs(payoff, head.other_payoff)
    while True:
        low, high = 0, search.payoff_count
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if search.payoffs[2 * middle] < payoff else (low, middle)
        if low < search.payoff_count and search.payoffs[2 * low] == payoff:
            return int(search.payoffs[2 * low + 1])
        search.new_payoff = payoff
        notify(ERRAND)


@apart
def sweep(search: TabulateSearch) -> None:
    """From the last position to the first. Scores start as draws, and only ever move towards the truth."""
    scores, last = search.book.scores, search.edge_count
    search.has_changed = search.has_back_edges = False
    for number in range(search.count - 1, -1, -1):
        search.attend()
        place = search.places[number]
        if place.edges == 0:
            score = search.endings[place.kind]
        else:
            sign, best, earliest = 1 - 2 * place.kind, _WORST, search.count
            for edge in range(last - place.edges, last):
                child = search.edges[edge]
                best, earliest = max(best, sign * scores[child]), min(earliest, child)
            last -= place.edges
            search.has_back_edges |= earliest <= number
            score = sign * (best if best & FURTHEST == 0 else best - 1 if best > 0 else best + 1)
        if score != scores[number]:
            scores[number], search.has_changed = score, True
