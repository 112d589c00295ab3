"""A result says only what the search has shown."""

import pytest
import reference
from graphs import Graph, HintedGraph, bridged, random_graph

import outplay
from outplay import CHANCE


class Narrowed(Graph):
    """Its one candidate keeps the value, but may hurry a loss or put off a win."""

    def hint_candidates(self):
        return sorted(self.moves(), key=lambda move: reference.move_score(self, move)[:2])[-1:]


class Bounded(HintedGraph):
    hint_repetition = False


def wins_within(game, winner, plies):
    if not (moves := game.moves()):
        return game.payoff(winner) > game.payoff(1 - winner)
    outcomes = (wins_within(reference.after(game, move), winner, plies - 1) for move in moves)
    return plies > 0 and (any if game.player == winner else all)(outcomes)


@pytest.mark.parametrize("cls", [Narrowed, Bounded])
@pytest.mark.parametrize("budget", [0, 100_000])
def test_a_distance_can_be_forced(cls, budget, monkeypatch):
    monkeypatch.setattr("outplay.algorithms.solver.driver.QUICKEST_WIN_NODES", budget)
    given = 0
    for seed in range(60):
        game = bridged(random_graph(seed, cls, size=14))
        game.payoffs = (game.payoffs > game.payoffs[:, ::-1]) * 2.0 - 1
        game.payoffs[:, 1], game.draw_payoff, game.lows, game.highs = -game.payoffs[:, 0], 0, [-1, -1], [1, 1]
        for result in (
            outplay.solve(game),
            outplay.search(game, algorithm="alphabeta"),
            outplay.search(game, algorithm="mcts", nodes=500, seed=1),
        ):
            if result.plies is not None:
                given += 1
                winner = game.player if result.outcome == "win" else 1 - game.player
                assert wins_within(game, winner, result.plies), (seed, result)
    assert given > 20


def test_payoffs_that_count_the_moves_give_the_distance():
    result = outplay.solve(outplay.load("connect4", "4455"))
    assert (result.value, result.plies) == (18, 3)


@pytest.mark.parametrize("algorithm", ["minimax", "negamax", "alphabeta", "pvs", "maxn", "paranoid"])
@pytest.mark.parametrize(
    ("tree", "move", "value"), [("[~-7 [9], -2]", 2, -2), ("[1, ~9 [-3]]", 2, 9), ("[~0 [5], 1e-9]", 2, 1e-9)]
)
def test_a_written_trees_leaves_and_estimates_are_on_one_scale(algorithm, tree, move, value):
    result = outplay.search(outplay.load("tree", tree), algorithm=algorithm, depth=1)
    assert (result.move, result.value, result.exact, result.outcome) == (move, value, False, None)


def test_a_whole_written_tree_still_has_an_outcome():
    result = outplay.search(outplay.load("tree", "[[3, 12], [2, 4]]"), algorithm="alphabeta")
    assert (result.value, result.outcome, result.plies) == (3, "win", 2)


class Boastful(Graph):
    def hint_bounds(self, player):
        return (1, 1) if player == 0 else (-1, -1)


@pytest.mark.parametrize("way", [lambda game: game, bridged], ids=["compiled", "bridged"])
def test_a_result_that_its_own_line_contradicts_is_an_error(way):
    game = way(Boastful([[1], [2], []], [0, 1, 0], [[0, 0], [0, 0], [-1, 1]]))
    with pytest.raises(outplay.GameError, match=r"best line pays -1 after the moves 1 2, so hint_bounds"):
        outplay.solve(game)


def reroll(penalty, odds=1 / 6):
    """Stop for 1, or try until it comes off: for 2, or for the penalty."""
    children = [[1, 2, 3], [], [0, 4], [0, 5], [], []]
    chances = [[1 - odds, 0, 0, 0, odds, odds]] * 6
    payoffs = [[0], [1], [0], [0], [2], [penalty]]
    return Graph(children, [0, 0, CHANCE, CHANCE, 0, 0], payoffs, chances=chances)


@pytest.mark.parametrize("penalty", [-1, -1e9, -1e15, -1e300])
def test_a_huge_penalty_on_a_move_that_nobody_takes_changes_nothing(penalty):
    result = outplay.solve(reroll(penalty))
    assert (result.move, result.exact) == (2, True)
    assert result.value == pytest.approx(2, rel=1e-9)


@pytest.mark.parametrize("odds", [1e-6, 1e-14])
def test_an_unsettled_value_is_not_exact_and_belongs_to_its_move(odds):
    result = outplay.solve(reroll(-1, odds))
    assert result.move == 2 or result.value == 1
    assert not result.exact or result.value == pytest.approx(2)
