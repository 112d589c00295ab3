"""Max^n: each player takes the move that is best for themselves, and chance averages."""

import ctypes

from outplay.algorithms.common import leaves, paths, remarks
from outplay.algorithms.common.state import MAX_PLAYERS, NO_ANCHOR, NO_MOVE
from outplay.algorithms.common.table import BUCKET_SIZE, bucket_address, bucket_to_write
from outplay.algorithms.expectation import nodes, rolls
from outplay.algorithms.maxn.state import MaxnSearch
from outplay.compiler.intrinsics.primitives import apart, inline, local, view
from outplay.compiler.types.structs import Buffer, Half, Short, Struct, struct
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

Vector = Buffer[float]
HEADER_SIZE = 16
MOST_PLAYERS_STORED = (BUCKET_SIZE - HEADER_SIZE) // 8


@struct
class Entry(Struct):
    """Fills a bucket of the table, with the players' values after it."""

    key: int
    move: Half
    """Its code, since positions that share a key may list their moves in different orders."""
    depth: Short
    proven: bool
    used: bool


class Totals(Struct):
    _fields_ = [("values", ctypes.c_double * MAX_PLAYERS)]


@inline
def vector_of(search: MaxnSearch, ply: int) -> Vector:
    return view(Vector, search.vectors, 8 * ply * search.players)


@inline
def copy(search: MaxnSearch, target: Vector, source: Vector) -> None:
    for player in range(search.players):
        target[player] = source[player]


@inline
def code_of(node: Node, move: int) -> int:
    return mix(node.move_code(move)) & 0x7FFFFFFF


@inline
def look_up(search: MaxnSearch, node: Node, key: int, depth: int) -> Entry | None:
    key = nodes.table_key(search, node, key, depth) ^ search.salt
    entry = view(Entry, bucket_address(search, key))
    if not entry.used or entry.key != key:
        return None
    if search.exact_depth:
        return entry if entry.depth == depth or (entry.proven and entry.depth < depth) else None
    return entry if entry.proven or entry.depth >= depth else None


def maxn(search: MaxnSearch, node: Node, depth: int) -> None:
    """Leaves every player's value in the vector of the node's ply."""
    own, key = vector_of(search, node.ply), node.key()
    how = nodes.ending(search, node, key, depth)
    if how != leaves.GOES_ON:
        leaves.read_values(search, node, how, own)
        return
    entry = look_up(search, node, key, depth)
    if entry is not None and node.ply > 0 and paths.trusts_table(search, node):
        search.estimates += not entry.proven
        search.remark(node, remarks.TABLE)
        copy(search, own, view(Vector, entry, HEADER_SIZE))
        return

    estimates, outer_anchor, move = search.estimates, search.anchor, NO_MOVE
    search.anchor = NO_ANCHOR
    if node.player == CHANCE:
        average(search, node, nodes.depth_after_chance(search, node, depth))
    else:
        move = choose(search, node, depth)
    restricted = node.ply == 0 and search.only_move != NO_MOVE
    if search.anchor >= node.ply and search.players <= MOST_PLAYERS_STORED and not restricted:
        key = nodes.table_key(search, node, key, depth) ^ search.salt
        saved = view(Entry, bucket_to_write(search, key))
        saved.key, saved.move, saved.depth = key, NO_MOVE if move == NO_MOVE else code_of(node, move), depth
        saved.proven, saved.used = search.estimates == estimates, True
        copy(search, view(Vector, saved, HEADER_SIZE), own)
    search.anchor = min(search.anchor, outer_anchor)


@inline
def value_after(search: MaxnSearch, node: Node, move: int, depth: int) -> None:
    child = node.after(move)
    if node.has_drawn():
        mean_of_draws(search, node, move, depth)
    else:
        maxn(search, child, depth)


def mean_of_draws(search: MaxnSearch, node: Node, move: int, depth: int) -> None:
    found, totals = vector_of(search, node.ply + 1), view(Vector, local(Totals))
    for player in range(search.players):
        totals[player] = 0.0
    for child, weight, is_repeat in rolls.draws(search, node, move):
        if not is_repeat:
            maxn(search, child, depth)
        for player in range(search.players):
            totals[player] += weight * found[player]
    copy(search, found, totals)


@inline
def choose(search: MaxnSearch, node: Node, depth: int) -> int:
    own, child, best_move = vector_of(search, node.ply), vector_of(search, node.ply + 1), NO_MOVE
    for move in range(node.count):
        if node.ply == 0 and search.only_move != NO_MOVE and move != search.only_move:
            continue
        value_after(search, node, move, depth - 1)
        search.record_vector(node.offset(1), depth - 1, child)
        if best_move == NO_MOVE or child[node.player] > own[node.player]:
            best_move = move
            copy(search, own, child)
            search.extend_line(node, move)
    return best_move


@inline
def average(search: MaxnSearch, node: Node, depth: int) -> None:
    own, child = vector_of(search, node.ply), vector_of(search, node.ply + 1)
    total_weight = rolls.weigh(search, node)
    for player in range(search.players):
        own[player] = 0.0
    for move in range(node.count):
        weight = rolls.roll_of(search, node, move).weight
        if weight > 0:
            value_after(search, node, move, depth)
            search.record_vector(node.offset(1), depth, child)
            for player in range(search.players):
                own[player] += weight * child[player]
    for player in range(search.players):
        own[player] /= total_weight


def complete_line(search: MaxnSearch, node: Node) -> None:
    """The line stops where the table answered: go on with the table's moves."""
    while node.ply < search.depth and node.generate() > 0 and not search.repeats(node, node.key()):
        if node.ply == search.lines[0]:
            entry = look_up(search, node, node.key(), search.depth - node.ply)
            if entry is None or node.has("hint_key") or node.is_drawn():
                return  # under a key hint, the move may be that of a mirror image
            move = 0
            while move < node.count and code_of(node, move) != entry.move:
                move += 1
            if move == node.count:
                return
            search.lines[0], search.lines[node.ply + 1] = node.ply + 1, 4 * move
        node = node.after(search.lines[node.ply + 1] >> 2)
        if node.has_drawn():
            return
    search.ends_game = search.keeps_shortest and node.is_over()


@apart
def search_root(search: MaxnSearch, root: Node) -> None:
    maxn(search, root, search.depth)
    search.record_vector(root, search.depth, vector_of(search, 0))
    search.ends_game = False
    complete_line(search, root)
