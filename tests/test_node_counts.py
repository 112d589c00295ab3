"""A fingerprint of the searches: a change that is meant to leave them alone must leave these alone.

The counts are not right or wrong in themselves. Update them with any change that is meant to alter a search.
"""

import pytest

import outplay

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@pytest.mark.parametrize(
    ("game", "position", "options", "nodes"),
    [
        ("tictactoe", "", {"algorithm": "minimax"}, 549_946),
        ("tictactoe", "", {"algorithm": "alphabeta"}, 18_297),
        ("connect4", "44", {"algorithm": "alphabeta", "depth": 8}, 288_432),
        ("connect4", "44", {"algorithm": "pvs", "depth": 12}, 121_759),
        ("chess", KIWIPETE, {"algorithm": "pvs", "depth": 11}, 151_229),
        ("pig", "", {"algorithm": "expectiminimax", "depth": 8}, 55_451),
    ],
    ids=lambda value: str(value)[:32],
)
def test_one_thread_visits_the_same_nodes_as_ever(game, position, options, nodes):
    assert outplay.search(outplay.load(game, position), **options).nodes == nodes


def test_perft_gives_the_published_count():
    assert outplay.perft(outplay.load("chess", KIWIPETE), 4) == 4_085_603
