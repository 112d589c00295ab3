"""The kernel of `estimates`."""

from outplay.algorithms.common.state import Search
from outplay.algorithms.practice.field import GAME_OVER
from outplay.compiler.types.structs import Buffer, Half, struct
from outplay.rules.node import Node
from outplay.rules.walk import Source

__kernel__ = True


@struct
class Replaying(Search):
    steps: Buffer[Half]
    places: Buffer[Half]
    count: int
    found: Buffer[float]
    first: int
    place: int
    """Where in the steps the game began, and how far it has come."""


def run(search: Replaying, root: Node) -> None:
    node, done = root.copy(), 0
    while done < search.count:
        search.tick()
        if search.places[done] == search.place:
            for player in range(search.players):
                search.found[done * search.players + player] = node.evaluate(player)
            done += 1
        step = search.steps[search.place]
        if step == GAME_OVER:
            node, search.first = root.copy(), search.place + 1
        else:
            node.generate(Source.CANDIDATES) if node.has("hint_candidates") and step & 3 else node.generate()
            node.advance(step >> 2)
        search.place += 1
