"""Lists every position that can be reached, with the moves between them."""

import ctypes

from outplay.algorithms.common import leaves, paths
from outplay.algorithms.common.state import Search
from outplay.algorithms.expectation.rolls import MOST_WAYS, SAMPLES_IN_SOLVING
from outplay.compiler.intrinsics.primitives import address_of, inline, move_bytes, multiply_high
from outplay.compiler.types.problems import Signal
from outplay.compiler.types.structs import Buffer, Half, Struct, struct
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True

ABSENT = -1
DRAWING = -3
"""As a vertex's `player`: it stands between its parent's move and the ways that its draws fall."""


class GraphFull(Exception):
    pass


class IndexFull(Signal):
    pass


@struct
class Vertex(Struct):
    key: int
    packed: Half
    """Where the words of its packed position start. They and its edges end where the next vertex's start."""
    first_edge: Half
    player: Half
    parent: Half
    step: Half
    distance: Half


@struct
class Edge(Struct):
    target: Half
    chance: float


@struct
class Graph(Struct):
    stage: int
    vertices: Buffer[Vertex]
    edges: Buffer[Edge]
    words: Buffer[int]
    values: Buffer[float]
    """Shape (vertices, players)."""
    index: Buffer[Half]
    """Open addressing: a vertex's number plus one, or 0."""
    index_size: int
    indexed: int
    count: int
    expanded: int
    bytes_left: int
    vertex_cost: int
    change: bool
    tolerance: float
    least_stake: float
    """The smallest gap between a payoff and a draw, which is the size of any value that is nearer to one."""
    is_sampled: bool
    rests_on_past: bool
    """Whether a position was drawn by something that its key may leave out."""

    @inline
    def slot_of(self, key: int) -> int:
        slot = multiply_high(key, self.index_size)
        while self.index[slot] != 0 and self.vertices[self.index[slot] - 1].key != key:
            slot = slot + 1 if slot + 1 < self.index_size else 0
        return slot

    @inline
    def find(self, key: int) -> int:
        return self.index[self.slot_of(key)] - 1

    @inline
    def spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise GraphFull

    def add(self, node: Node, key: int, parent: int) -> int:
        packed, size = node.pack()
        self.spend(self.vertex_cost + size)
        number, vertex = self.count, self.vertices[self.count]
        vertex.key, vertex.player, vertex.parent, vertex.step = key, node.player, parent, node.step
        move_bytes(address_of(self.words) + 8 * vertex.packed, packed, size)
        self.vertices[number + 1].packed = vertex.packed + (size >> 3)
        self.index[self.slot_of(key)] = self.indexed = self.count = number + 1
        return number

    def load(self, number: int, root: Node) -> None:
        vertex = self.vertices[number]
        root.unpack(number, address_of(self.words) + 8 * vertex.packed, vertex.player)


EDGE_SIZE = ctypes.sizeof(Edge)


def explore(search: Search, graph: Graph, root: Node) -> None:
    """Breadth first. It can be stopped and run again, also with a larger index."""
    if graph.count == 0:
        graph.add(root, paths.proof_key(search, root), ABSENT)
    while graph.indexed < graph.count:
        if graph.indexed & 1023 == 0:
            search.poll()
        graph.index[graph.slot_of(graph.vertices[graph.indexed].key)] = graph.indexed + 1
        graph.indexed += 1
    while graph.expanded < graph.count:
        search.visit()
        expand(search, graph, graph.expanded, root)
        graph.expanded += 1


@inline
def expand(search: Search, graph: Graph, number: int, node: Node) -> None:
    if node.may_draw() and graph.vertices[number].player == DRAWING:
        _expand_draws(search, graph, number, node)
        return
    graph.load(number, node)
    how = leaves.FINISHED if node.generate() == 0 else leaves.DRAWN
    goes_on = node.count > 0 and (number == 0 or not node.is_drawn())
    if 2 * (graph.count + node.count) > graph.index_size:
        raise IndexFull
    if node.count > 0 and not goes_on:
        graph.rests_on_past |= not node.number("hint_undrawn_plies") >= 1
    for player in range(search.players):
        start = (
            node.payoff(player)
            if how == leaves.FINISHED and not search.allows_chance
            else leaves.leaf_value(search, node, how, player)
        )
        graph.values[number * search.players + player] = start
        if start != search.draw_payoff:
            graph.least_stake = min(graph.least_stake, abs(start - search.draw_payoff))
    if how == leaves.FINISHED and search.players == 2:
        search.note_payoffs(graph.values[2 * number], graph.values[2 * number + 1])
    edges = graph.vertices[number].first_edge
    total_weight = node.total_weight() if goes_on and node.player == CHANCE else 1.0
    for move in range(node.count if goes_on else 0):
        chance = node.weight(move) / total_weight if node.player == CHANCE else 1.0
        if chance > 0:
            child = node.after(move)
            has_drawn = node.has_drawn()
            key = drawing_key(graph, number, node, move) if has_drawn else paths.proof_key(search, child)
            target = _link(graph, number, edges, child, key, chance)
            if has_drawn:
                graph.vertices[target].player = DRAWING
            edges += 1
    graph.vertices[number + 1].first_edge = edges


@inline
def drawing_key(graph: Graph, number: int, node: Node, move: int) -> int:
    return mix(graph.vertices[number].key + mix(node.move_code(move) + 1))


@inline
def _link(graph: Graph, number: int, edge: int, child: Node, key: int, chance: float) -> int:
    known = graph.find(key)
    graph.spend(EDGE_SIZE)
    graph.edges[edge].target = graph.add(child, key, number) if known == ABSENT else known
    graph.edges[edge].chance = chance
    return graph.edges[edge].target


def _expand_draws(search: Search, graph: Graph, number: int, node: Node) -> None:
    vertex = graph.vertices[number]
    graph.load(vertex.parent, node)
    node.generate()
    ways = lots.count_ways(search, lambda: node.after(vertex.step), MOST_WAYS)
    samples, edges = 0 if ways else SAMPLES_IN_SOLVING, vertex.first_edge
    if 2 * (graph.count + ways + samples) > graph.index_size:
        raise IndexFull
    for child, chance in lots.outcomes(search, lambda: node.after(vertex.step), samples, search.luck):
        key = paths.proof_key(search, child)
        if edges > vertex.first_edge and graph.vertices[graph.edges[edges - 1].target].key == key:
            graph.edges[edges - 1].chance += chance
        else:
            _link(graph, number, edges, child, key, chance)
            edges += 1
    for player in range(search.players):
        graph.values[number * search.players + player] = search.draw_payoff
    graph.is_sampled |= samples > 0
    vertex.player, graph.vertices[number + 1].first_edge = CHANCE, edges
