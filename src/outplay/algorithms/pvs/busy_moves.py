"""How threads that search one tree keep out of each other's way.

Each searches a node's first move, which settles most nodes. Of the other moves, it puts off any that another
thread is busy with. By the time it comes back to them the table usually has the answer. Nothing is ever left
out, so a mark that is lost or left behind can only cost time.
"""

from outplay.algorithms.common.table_state import Choice
from outplay.algorithms.pvs.state import MARKS, PvsSearch
from outplay.compiler.intrinsics.atomics import load_relaxed, store_relaxed
from outplay.compiler.intrinsics.primitives import address_of, inline
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

SHALLOWEST = 3
"""Nearer the leaves a mark costs more than the work that it saves."""
UNSHARED = 0


@inline
def topic_of(search: PvsSearch, node: Node, depth: int) -> int:
    """Names this search of the node."""
    return (
        node.key() + (search.depth << 32) + (depth << 16)
        if search.threads > 1 and depth >= SHALLOWEST
        else UNSHARED
    )


@inline
def _place(search: PvsSearch, mark: int) -> int:
    return address_of(search.marks) + 8 * (mark & (MARKS - 1))


@inline
def puts_off(search: PvsSearch, topic: int, choice: Choice, tried: int) -> bool:
    """Whether the move is to wait, which a negative `key` then shows. If not, it is marked as taken."""
    if topic == UNSHARED:
        return False
    mark = mix(topic + choice.move)
    if load_relaxed(_place(search, mark)) != mark:
        store_relaxed(_place(search, mark), mark)
    elif tried > 0:
        choice.key = -tried
    return choice.key < 0


@inline
def release(search: PvsSearch, topic: int, move: int) -> None:
    if topic != UNSHARED:
        store_relaxed(_place(search, mix(topic + move)), 0)


@inline
def resume(search: PvsSearch, node: Node) -> tuple[int, int]:
    """The turn of the first move that is waiting, and how many had been tried before it."""
    turn = 0
    while search.choices[node.first + turn].key >= 0:
        turn += 1
    choice = search.choices[node.first + turn]
    tried, choice.key = -choice.key, 0
    return turn, tried
