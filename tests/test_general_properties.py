"""Chance, any number of players, and cycles, against plain searches and independent value iteration."""

import itertools

import numpy as np
import pytest
import reference
from effort import seeds
from graphs import Graph, HintedGraph, bridged, random_graph
from pytest import approx

import outplay
from outplay import CHANCE

each_way = pytest.mark.parametrize("way", [lambda game: game, bridged], ids=["compiled", "bridged"])


@each_way
@pytest.mark.parametrize("cls", [Graph, HintedGraph])
@pytest.mark.parametrize("players", [1, 2])
def test_pruning_never_changes_an_expected_value(way, cls, players):
    engine = outplay.Engine(0.002)
    for seed in seeds(40 if way is bridged else 200):
        game = way(random_graph(seed, cls, players, chance=0.4))
        for depth in (3, 1, 2, 5, 40):
            result = engine.search(game, algorithm="expectiminimax", depth=depth)
            if players == 2 and CHANCE not in game.movers[reachable(game)]:
                break
            if result.algorithm == "expectiminimax" and (players == 1 or depth == 40 or meets_chance(game)):
                expected = reference.maxn(game, depth)[0][result.player]
                assert result.value == approx(expected, abs=1e-9)
                assert bool(result.line) == (game.player != CHANCE)
                if result.line:
                    chosen = reference.maxn(reference.after(game, result.move), depth - 1)[0]
                    assert chosen[result.player] == approx(expected, abs=1e-9)


def reachable(game):
    found = [0]
    for number in found:
        found += [int(child) for child in game.children[number] if child >= 0 and child not in found]
    return found


def meets_chance(game):
    """Within a move of the start, so that no search can take the game for one without chance."""
    return CHANCE in game.movers[[0, *game.moves()]]


def test_star_pruning_saves_nodes():
    def nodes(cls):
        games = (random_graph(seed, cls, chance=0.35, size=60) for seed in seeds(60))
        return sum(
            outplay.Engine(0).search(game, algorithm="expectiminimax", depth=6).nodes for game in games
        )

    class Unbounded(HintedGraph):
        hint_bounds = outplay.Game.hint_bounds

    assert nodes(HintedGraph) < nodes(Unbounded)


@each_way
@pytest.mark.parametrize(("players", "chance"), [(1, 0), (2, 0), (3, 0), (3, 0.3), (7, 0)])
def test_maxn_and_paranoid_take_the_first_best_move(way, players, chance):
    engine = outplay.Engine(0.002)
    for seed in seeds(25 if way is bridged else 100):
        game = way(random_graph(seed, Graph, players, zero_sum=False, chance=chance))
        me = max(game.player, 0)
        for depth, algorithm in itertools.product((3, 1, 40), ("maxn", "paranoid")):
            result = engine.search(game, algorithm=algorithm, depth=depth)
            values, move = reference.maxn(game, depth, me if algorithm == "paranoid" else None)
            if not chance:  # rounding can break a tie either way
                assert (result.move, result.values) == (move, tuple(values))
            if not chance or algorithm == "paranoid":
                assert result.value == approx(values[me])
            assert not result.exact or algorithm == "maxn" or players == 1
        solved = engine.solve(game)
        assert solved.exact
        assert chance or solved.values == tuple(reference.maxn(game)[0])


@each_way
@pytest.mark.parametrize("players", [1, 3])
def test_a_repetition_pays_a_draw_with_any_number_of_players(way, players):
    for seed in seeds(60):
        game = way(random_graph(seed, Graph, players, zero_sum=False, cycles=0.4, size=11))
        values, _ = reference.maxn(game, line=())
        solved = outplay.solve(game)
        assert (solved.exact, solved.values) == (True, tuple(values))


def value_by_strategies(game):
    """Tries every pair of fixed strategies, as a Markov chain in which endless play is a draw."""
    size, numbers = len(game.movers), reachable(game)
    rows = [[int(child) for child in row if child >= 0] for row in game.children]
    sides = [[n for n in numbers if rows[n] and game.movers[n] == player] for player in (0, 1)]
    paid = np.array([0 if rows[n] else game.payoffs[n, 0] - game.draw_payoff for n in range(size)])

    def worth(choices):
        step = np.where(game.movers[:, None] == CHANCE, game.chances, 0)
        for number in range(size):
            if number in choices or not rows[number]:
                step[number, choices.get(number, number)] = 1
        return (np.linalg.matrix_power(step, 1 << 14) @ paid)[0] + game.draw_payoff

    plans = [
        [dict(zip(side, picks, strict=True)) for picks in itertools.product(*(rows[n] for n in side))]
        for side in sides
    ]
    return max(min(worth(first | second) for second in plans[1]) for first in plans[0])


@each_way
def test_chance_with_cycles_gives_the_value_of_the_best_strategies(way):
    algorithms = set()
    for seed in seeds(30 if way is bridged else 150):
        game = way(random_graph(seed, Graph, chance=0.4, cycles=0.5, size=9))
        solved = outplay.solve(game)
        algorithms.add(solved.algorithm)
        assert solved.exact
        assert solved.values[0] == approx(value_by_strategies(game), abs=1e-7)
    assert "retrograde" in algorithms


def test_a_value_that_only_waiting_upholds_is_not_believed():
    # Player 0 may wait for ever, or toss a coin between a win now and a bigger loss later.
    children = [[0, 1], [2, 3], [], [4], [3, 5], []]
    chances = np.full((6, 6), 0.5)
    chances[3, 4] = 1
    payoffs = [[0, 0], [0, 0], [1, -1], [0, 0], [0, 0], [-3, 3]]
    solved = outplay.solve(Graph(children, [0, CHANCE, 0, CHANCE, CHANCE, 0], payoffs, chances=chances))
    assert (solved.exact, solved.value, solved.move) == (True, 0, 0)


class SureOrDie(outplay.Game):
    players = 1

    def __init__(self):
        self.player, self.prize = 0, None

    def moves(self):
        if self.prize is not None:
            return []
        return range(1, 7) if self.player == outplay.CHANCE else ["sure", "roll"]

    def play(self, move):
        if move == "roll":
            self.player = outplay.CHANCE
        else:
            self.prize = 3 if move == "sure" else move

    def payoff(self, player):
        return self.prize


def test_a_die_beats_a_sure_three():
    game = SureOrDie()
    for result in (
        outplay.solve(game),
        outplay.search(game),
        outplay.search(game, depth=1, algorithm="maxn"),
    ):
        assert (result.move, result.value, result.exact) == ("roll", 3.5, True)
    game.play("roll")
    result = outplay.search(game)
    assert (result.line, result.player, result.value) == ((), 0, 3.5)


class Reroll(SureOrDie):
    def play(self, move):
        if move != 6:
            super().play(move)


def test_chance_that_goes_round_in_a_circle_is_searched_and_solved():
    game = Reroll()
    game.play("roll")
    assert outplay.solve(game).value == approx(3)
    assert outplay.search(game, depth=12).value == approx(3)


@pytest.mark.parametrize(
    ("options", "algorithm", "fitting"),
    [
        ({"chance": 1.0}, "alphabeta", "expectiminimax"),
        ({"players": 3}, "pvs", "maxn"),
        ({"zero_sum": False}, "negamax", "maxn"),
        ({"players": 3, "chance": 1.0}, "expectiminimax", "maxn"),
    ],
)
def test_an_unsound_algorithm_is_refused_with_the_one_that_auto_picks(options, algorithm, fitting):
    game = random_graph(1, **options)
    with pytest.raises(outplay.ArgumentError, match=f"unsound.*use {fitting}"):
        outplay.search(game, algorithm=algorithm)
    assert outplay.search(game, depth=2).algorithm == fitting


@each_way
def test_bad_chances_and_infinite_values_are_errors(way):
    game = way(Graph([[1], [2, 3], [], []], [0, CHANCE, 0, 0], [[0, 0], [0, 0], [1, -1], [0, 0]]))
    with pytest.raises(outplay.GameError, match=r"after the moves 1; .*sum to 1, not 2"):
        outplay.search(game)
    game.chances[:] = 0.5
    game.payoffs[2] = [np.inf, -np.inf]
    with pytest.raises(outplay.GameError, match="must be finite"):
        outplay.solve(game)


class Wander(outplay.Game):
    players = 1

    def __init__(self):
        self.player, self.x, self.y = 0, 0, 0

    def moves(self):
        return [] if self.x == 10**9 else [(1, 0), (-1, 0), (0, 1), (0, -1)]

    def play(self, move):
        self.x += move[0]
        self.y += move[1]

    def payoff(self, player):
        return 1


def test_too_many_positions_are_refused_or_run_out_of_time(monkeypatch):
    assert not outplay.solve(Wander(), time=0.02).exact
    monkeypatch.setattr("outplay.algorithms.retrograde.driver.MEMORY_LIMIT", 4 << 20)
    with pytest.raises(outplay.LimitError, match="limit of 4 MB"):
        outplay.solve(Wander())
