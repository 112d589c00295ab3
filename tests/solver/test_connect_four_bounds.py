"""Connect Four's bounds against plain minimax, which uses only `moves`, `play` and `payoff`."""

import copy
import random

import pytest

import outplay


def value(game, known):
    """For the mover. It leaves the value of every position below in `known`."""
    name = (game.mine, game.taken)
    if name not in known:
        children = [copy.copy(game) for _ in game.moves()]
        for child, move in zip(children, game.moves(), strict=True):
            child.play(move)
        best = max((-value(child, known) for child in children), default=game.payoff(game.player))
        known[name] = best, game
    return known[name][0]


def late_position(width, height, empties, dice):
    """Played without a four, and seldom under a threat, so that threats pile up."""
    while True:
        game = outplay.load(f"connect4:width={width},height={height}")
        while game.cells - game.stones > empties and not game.my_threats & game._playable():
            moves = list(game.hint_candidates())
            if not moves:
                break
            game.play(min(moves, key=lambda move: game.hint_priority(move) + 60 * dice.random()))
        if game.cells - game.stones <= empties:
            return game


BOARDS = [(7, 6), (5, 5), (6, 5), (4, 7), (7, 3), (5, 4), (9, 2), (11, 1), (1, 9), (2, 7), (8, 7)]


@pytest.mark.parametrize(("width", "height"), BOARDS)
def test_the_bounds_hold_the_value(width, height):
    dice, known = random.Random(width * height), {}
    for _ in range(12):
        value(late_position(width, height, 11 if height > 3 else 7, dice), known)
    parities = set()
    for truth, game in known.values():
        low, high = game.hint_bounds(game.player)
        assert low <= truth <= high, str(game)
        if low < high < game._win_with_stone(game.stones + 3):
            parities.add((game.cells - game.stones) % 2)
    if min(width, height) >= 4:
        assert parities == {0, 1}  # both kinds of answering were put to the test


def test_a_lasting_threat_shows_a_win_without_a_search():
    game = outplay.load("connect4", "7537351774255")
    assert game.hint_bounds(0)[0] == outplay.solve(game).values[0] == 2
