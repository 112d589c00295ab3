"""How the solver's threads, which all start from the root, divide one tree between them.

Each searches a node's first move, which settles most nodes, and puts off any later one that another thread
has marked. Nothing is left out, so a mark that is lost or left behind can only cost time. Now and then a
thread looks up the positions of its line. If another has *overtaken* it and proven one, it goes back there.
"""

from outplay.algorithms.common import ordering
from outplay.algorithms.solver import corner, proofs
from outplay.algorithms.solver.state import MARKS, SolverSearch
from outplay.compiler.intrinsics.atomics import load_relaxed, store_relaxed
from outplay.compiler.intrinsics.primitives import address_of, float_bits, inline
from outplay.rules.hashing import mix
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES

__kernel__ = True

SHARED_WORK = 50
"""A mark is repaid by a move that takes this many nodes."""
NODES_BETWEEN_LOOKS = 128
NOWHERE = MAX_PLIES + 1
NO_KEY = NO_MARK = 0
_PUT_OFF = -(1 << 63)


@inline
def begin(search: SolverSearch) -> None:
    search.overtaken, search.next_look = NOWHERE, 0


@inline
def is_worthwhile(search: SolverSearch, node: Node) -> bool:
    return (search.threads > 1 or search.has_colleagues) and not corner.is_light(
        search, node.ply + 1, SHARED_WORK
    )


def claim(search: SolverSearch, node: Node, turn: int, waiting: int) -> int:
    """Mark the best move that no thread is busy with, and rank the better ones last."""
    if search.has_colleagues:
        _keep_to_own_share(search, node, turn, waiting)
    while True:
        choice = ordering.pick(search, node, turn, waiting)
        if not is_marked(search, choice.key):
            return mark(search, choice.key)
        if choice.rank == _PUT_OFF:
            return NO_MARK
        choice.rank = _PUT_OFF


@inline
def _keep_to_own_share(search: SolverSearch, node: Node, turn: int, waiting: int) -> None:
    """Another process's marks come late, so where it is at work, both would often pick one move."""
    if any(is_marked(search, search.choices[place].key) for place in range(node.first, node.first + waiting)):
        for place in range(node.first + turn, node.first + waiting):
            choice = search.choices[place]
            is_own = mix(node.move_name(choice.move)) % search.seats == search.seat
            if not is_own and choice.rank < ordering.FIRST - 1:
                choice.rank = _PUT_OFF + 1


@inline
def is_marked(search: SolverSearch, key: int) -> bool:
    own = key + float_bits(search.threshold)
    return load_relaxed(_slot(search, own)) == own


@inline
def mark(search: SolverSearch, key: int) -> int:
    own = key + float_bits(search.threshold)
    store_relaxed(_slot(search, own), own)
    return own


@inline
def release(search: SolverSearch, mark: int) -> None:
    if mark != NO_MARK:
        store_relaxed(_slot(search, mark), NO_MARK)


@inline
def _slot(search: SolverSearch, mark: int) -> int:
    return address_of(search.marks) + 8 * (mark & (MARKS - 1))


@inline
def watch(search: SolverSearch, node: Node, key: int) -> None:
    """Before the node's moves are searched."""
    search.tested[node.ply] = key
    if search.nodes >= search.next_look:
        _look_back(search, node.ply)


def _look_back(search: SolverSearch, plies: int) -> None:
    """The root is left out, since it needs a move as well as a bound."""
    search.next_look = search.nodes + NODES_BETWEEN_LOOKS
    for ply in range(1, plies):
        key = search.tested[ply]
        bound = proofs.look_up(search, ply, key)
        if key != NO_KEY and bound is not None:
            search.overtaken, search.news = ply, bound
            return


@inline
def is_overtaken(search: SolverSearch, node: Node) -> bool:
    return search.overtaken <= node.ply


@inline
def give_up(search: SolverSearch, node: Node) -> float:
    """The bound that the other thread proved. It means nothing, and is not used, until its own ply."""
    if search.overtaken == node.ply:
        search.overtaken = NOWHERE
    return search.news
