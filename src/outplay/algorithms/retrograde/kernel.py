"""Solves a game with cycles by working backwards over its graph: value iteration.

Every unfinished position starts as a draw, which is what endless play pays, and sweeps spread the finished
ones' payoffs until nothing changes. A second kind of sweep then counts the moves to the end, so that a
player who is ahead makes progress.
"""

from outplay.algorithms.common import paths
from outplay.algorithms.common.state import NO_MOVE, Search
from outplay.algorithms.retrograde.graph import Graph, drawing_key
from outplay.compiler.intrinsics.primitives import inline
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import MAX_PLIES, TooDeep

__kernel__ = True

EXPLORE, SWEEP_VALUES, FORGET_DISTANCES, SWEEP_DISTANCES, RESET_UNREACHED, FOLLOW = range(6)
NEVER = 1 << 30
ROUNDING = 4e-15
_POLL_MASK = 4095


@inline
def update_choice(search: Search, graph: Graph, number: int) -> None:
    vertex, end, players = graph.vertices[number], graph.vertices[number + 1].first_edge, search.players
    best = graph.edges[vertex.first_edge].target
    for edge in range(vertex.first_edge + 1, end):
        target = graph.edges[edge].target
        if graph.values[target * players + vertex.player] > graph.values[best * players + vertex.player]:
            best = target
    for player in range(players):
        revise(
            search, graph, number * players + player, graph.values[best * players + player], graph.least_stake
        )


@inline
def update_mean(search: Search, graph: Graph, number: int) -> None:
    is_mirrored = search.is_opposed and search.payoff_sum == 0 and search.draw_payoff == 0
    for player in range(1 if is_mirrored else search.players):
        mean = size = 0.0
        for edge in range(graph.vertices[number].first_edge, graph.vertices[number + 1].first_edge):
            part = graph.edges[edge].chance * graph.values[graph.edges[edge].target * search.players + player]
            mean, size = mean + part, size + abs(part)
        revise(search, graph, number * search.players + player, mean, size)
        if is_mirrored:
            graph.values[2 * number + 1] = 0.0 - mean


@inline
def revise(search: Search, graph: Graph, place: int, value: float, size: float) -> None:
    """With chance, a change counts if it is more than the rounding of a sum of that size.

    Each value is judged by itself, since a huge payoff elsewhere says nothing of its error.
    """
    earlier, graph.values[place] = graph.values[place], value
    if not graph.change and value != earlier:
        is_fading = abs(value - search.draw_payoff) < abs(earlier - search.draw_payoff)
        size = max(size, abs(value), graph.least_stake if is_fading else 0.0)
        graph.change = not search.allows_chance or abs(value - earlier) > ROUNDING * size


@inline
def size_of(search: Search, graph: Graph, value: float) -> float:
    return max(abs(value - search.draw_payoff), graph.least_stake)


@inline
def is_within(search: Search, graph: Graph, shortfall: float, value: float) -> bool:
    return shortfall <= 0 or shortfall < graph.tolerance * size_of(search, graph, value)


@inline
def keeps_value(search: Search, graph: Graph, number: int, target: int) -> bool:
    player = graph.vertices[number].player
    if player == CHANCE:
        return True
    own, kept = graph.values[number * search.players + player], graph.values[target * search.players + player]
    return kept >= own or is_within(search, graph, own - kept, own)


@inline
def hurries(search: Search, graph: Graph, number: int) -> bool:
    """Whether the mover does at least as well from an end as from endless play."""
    player = graph.vertices[number].player
    return player == CHANCE or graph.values[number * search.players + player] >= search.draw_payoff


@inline
def update_distance(search: Search, graph: Graph, number: int) -> None:
    vertex, quick = graph.vertices[number], hurries(search, graph, number)
    distance = NEVER if quick else 0
    for edge in range(vertex.first_edge, graph.vertices[number + 1].first_edge):
        target = graph.edges[edge].target
        if keeps_value(search, graph, number, target):
            other = graph.vertices[target].distance
            distance = min(distance, other) if quick else max(distance, other)
    if distance + 1 < vertex.distance:
        vertex.distance, graph.change = distance + 1, True


def is_draw(search: Search, graph: Graph, number: int) -> bool:
    for player in range(search.players):
        value = graph.values[number * search.players + player]
        if not is_within(search, graph, abs(value - search.draw_payoff), value):
            return False
    return True


def sweep(search: Search, graph: Graph) -> None:
    """From the last position found to the first, since values travel towards the root."""
    graph.change = False
    for number in range(graph.count - 1, -1, -1):
        if number & _POLL_MASK == 0:
            search.poll()
        vertex = graph.vertices[number]
        finished = vertex.first_edge == graph.vertices[number + 1].first_edge
        if graph.stage == FORGET_DISTANCES:
            vertex.distance = 0 if finished or is_draw(search, graph, number) else NEVER
        elif finished:
            continue
        elif graph.stage == SWEEP_VALUES and vertex.player == CHANCE:
            update_mean(search, graph, number)
        elif graph.stage == SWEEP_VALUES:
            update_choice(search, graph, number)
        elif graph.stage == SWEEP_DISTANCES:
            update_distance(search, graph, number)
        elif vertex.distance == NEVER:
            # A value that only a cycle upholds is one that an early sweep overshot.
            graph.change = True
            for player in range(search.players):
                graph.values[number * search.players + player] = search.draw_payoff


def follow(search: Search, graph: Graph, node: Node) -> None:
    """Write out the best line. It is played afresh, since a key hint may have merged mirror images."""
    graph.load(0, node)
    search.lines[0] = 0
    while node.player != CHANCE and node.generate() > 0 and not search.repeats(node, node.key()):
        number, best, best_distance = graph.find(paths.proof_key(search, node)), NO_MOVE, 0
        if node.ply > 0 and node.is_drawn():
            return
        if node.ply == MAX_PLIES:
            if graph.vertices[0].distance > 0:
                raise TooDeep
            return
        for move in range(node.count):
            key = paths.proof_key(search, node.after(move))
            target = graph.find(drawing_key(graph, max(number, 0), node, move) if node.has_drawn() else key)
            if number >= 0 and target >= 0 and keeps_value(search, graph, number, target):
                distance = graph.vertices[target].distance * (1 if hurries(search, graph, number) else -1)
                if best == NO_MOVE or distance < best_distance:
                    best, best_distance = move, distance
        search.lines[0], search.lines[node.ply + 1] = node.ply + 1, 4 * max(best, 0)
        node = node.after(max(best, 0))
        if node.has_drawn():
            return
