"""Defaults that an author never thought about: what the payoffs add up to, and what a draw pays."""

import numpy as np
import pytest
import reference
from graphs import Graph, HintedGraph, bridged, random_graph

import outplay
from outplay import CHANCE

SEARCHES = [
    {"algorithm": "alphabeta"},
    {"depth": 40},
    {"algorithm": "mcts", "nodes": 3000, "seed": 1},
]


def shifted(game, by):
    game.payoffs, game.lows, game.highs = game.payoffs + by, game.lows + by, game.highs + by
    return game


@pytest.mark.parametrize("cls", [Graph, HintedGraph])
@pytest.mark.parametrize("shift", [0.5, -8])
def test_a_draw_pays_half_of_a_constant_sum(cls, shift):
    for seed in range(1, 40):
        told = shifted(bridged(random_graph(seed, cls, cycles=0.45, size=11)), shift)
        untold = shifted(bridged(random_graph(seed, cls, cycles=0.45, size=11)), shift)
        told.draw_payoff, untold.draw_payoff = told.draw_payoff + shift, 0
        side, value, _ = reference.minimax(told, told.player)
        for result in (outplay.solve(untold), *(outplay.search(untold, **limits) for limits in SEARCHES)):
            assert result.outcome in (None, ("draw", "win", "loss")[side]), seed
            assert not result.exact or not side or result.value == value, seed
        assert untold.draw_payoff == 0


def test_resigning_is_not_as_good_as_going_round_for_ever():
    game = Graph([[2, 1], [3, 0], [], []], [0, 1, 0, 0], [[0, 0], [0, 0], [0, 1], [1, 0]])
    for result in (outplay.solve(game), outplay.search(game, depth=9)):
        assert (result.move, result.outcome, result.values) == (1, "draw", (0.5, 0.5))


class Blind(Graph):
    evaluate = outplay.Game.evaluate


def test_the_default_estimate_is_the_draw_that_was_worked_out():
    chances = np.full((6, 6), 0.5)
    chances[1, 3], chances[1, 4] = 0.75, 0.25
    payoffs = [[0, 0], [0, 0], [0, 0], [0, 1], [1, 0], [1, 0]]
    game = Blind([[1, 2], [3, 4], [5], [], [], []], [0, CHANCE, 0, 0, 0, 0], payoffs, chances=chances)
    result = outplay.search(bridged(game), depth=1)
    assert (result.move, result.value) == (2, 0.5)


def trust(*endings):
    """The first ending at once, or the opponent's choice between the others."""
    return bridged(
        Graph([[1, 2], [], [3, 4], [], []], [0, 0, 1, 0, 0], [[0, 0], endings[0], [0, 0], *endings[1:]])
    )


@pytest.mark.parametrize(
    "endings",
    [
        ([1, 1], [5, 5], [0, 0]),
        ([0, 0], [1, 0], [0, 1]),
        ([1, -1], [0, 0], [7, 7]),  # pruning never comes to the last
    ],
)
def test_payoffs_without_one_sum_are_refused(endings):
    for limits in SEARCHES:
        with pytest.raises(outplay.GameError, match=r"pays .* after the moves .*zero_sum = False"):
            outplay.search(trust(*endings), **limits)
    with pytest.raises(outplay.GameError, match="zero_sum = False"):
        outplay.solve(trust(*endings))
    game = trust(*endings)
    game.zero_sum = False
    assert outplay.solve(game).values == tuple(reference.maxn(game)[0])


def test_payoffs_without_one_sum_are_refused_with_chance():
    game = trust([1, 1], [5, 5], [0, 0])
    game.movers[2], game.chances[:] = CHANCE, 0.5
    with pytest.raises(outplay.GameError, match="zero_sum = False"):
        outplay.solve(game)


def test_rounding_and_infinite_payoffs_keep_the_sum():
    assert outplay.solve(trust([0.1 + 0.2, 0.7], [0.3, 0.7], [np.inf, -np.inf])).outcome == "loss"


def test_a_draw_payoff_must_lie_between_a_loss_and_a_win():
    game = trust([-1, 1], [1, -1], [-1, 1])
    game.draw_payoff = -0.25
    assert outplay.solve(game).outcome == "loss"
    game.draw_payoff = 1
    with pytest.raises(outplay.GameError, match="draw_payoff of 1 is not between"):
        outplay.solve(game)
