"""A fingerprint of `mcts` on one thread: a change that is meant to leave it alone must leave these alone.

The counts are not right or wrong in themselves. Update them with any change that is meant to alter it.
"""

import pytest
from sampled_games import Tug

import outplay

GAMES = {
    "duel": Tug,
    "three players": lambda: Tug(players=3),
    "chance": lambda: outplay.load("pig:target=10"),
    "proofs": lambda: outplay.load("connect4", "4453"),
    "pooling": lambda: outplay.load("hex:size=3", "a1"),
}


@pytest.mark.parametrize(
    ("name", "nodes", "depth", "visits"),
    [
        ("duel", 20_000, 24, [908, 394, 15000, 3698]),
        ("three players", 20_000, 24, [123, 79, 19534, 264]),
        ("chance", 20_000, 10, [19965, 35]),
        ("proofs", 20_000, 12, [313, 260, 3223, 14473, 1358, 259, 114]),
        ("pooling", 833, 7, [0, 6, 9, 795, 5, 13, 5, 0]),
    ],
)
def test_a_seed_gives_the_same_search_as_ever(name, nodes, depth, visits):
    result = outplay.search(GAMES[name](), algorithm="mcts", nodes=20_000, seed=1)
    assert (result.nodes, result.depth, [seen.visits for seen in result.root_moves]) == (nodes, depth, visits)
