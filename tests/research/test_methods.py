"""`dfpn`, the orders of moves, symmetries, and the range of a payoff."""

import math
import random

import pytest
from graphs import bridged, random_graph
from research_games import Cram, MirroredCram, after, mover_wins, whole_graph

import outplay
from outplay.algorithms.long_solves import manners, running, symmetries
from outplay.algorithms.long_solves.manners import Manner
from outplay.algorithms.solver.ranking import ORDERS
from outplay.rules import payoff_range

TOP = 3


def played(game, seed, plies):
    dice = random.Random(seed)
    for _ in range(plies):
        game.play(dice.choice(list(game.moves())))
    return game


@pytest.mark.parametrize("algorithm", ["solver", "dfpn"])
@pytest.mark.parametrize("order", ORDERS)
def test_every_manner_gives_the_truth(monkeypatch, algorithm, order):
    monkeypatch.setattr(manners, "open_to", lambda *_: [Manner(algorithm, order)])
    for seed in range(12):
        game, engine = played(Cram(4, 4), seed, seed % 3), outplay.Engine(0.01 if seed % 2 else 8)
        result = engine.solve(game, threads=1 + (seed > 7))
        assert (result.algorithm, result.exact, result.value) == (algorithm, True, mover_wins(game))
        assert result.outcome == "loss" or not mover_wins(after(game, result.move))


@pytest.mark.parametrize("prepare", [lambda game: game, bridged])
def test_dfpn_is_sound_among_cycles(prepare):
    for seed in range(150 if prepare is not bridged else 30):
        game = prepare(random_graph(seed, cycles=0.3, size=24))
        truth, result = whole_graph(game, lambda each: each.at), outplay.solve(game, algorithm="dfpn")
        assert result.exact and result.values[0] == truth[game.at][0], seed
        assert not result.line or truth[result.move][0] == result.values[0], seed


def test_a_longer_solve_tries_the_manners_and_reports_its_bounds(monkeypatch):
    monkeypatch.setattr(running, "ROUNDS", [running.Round(100, 0.01)] * 2)
    monkeypatch.setattr("outplay.algorithms.hosting.table_memory.LONG_SOLVE_MB", 100)
    result = outplay.solve(Cram(4, 4))
    assert (result.exact, result.value, result.bounds) == (True, mover_wins(Cram(4, 4)), None)
    engine, heard = outplay.Engine(), []

    def hear(so_far):
        heard.append(so_far)
        if len(heard) == 2:
            engine.stop()

    stopped = engine.solve(outplay.load("connect4"), on_progress=hear)
    assert (
        not stopped.exact and stopped.bounds[0] <= 1 <= stopped.bounds[1] and heard[1].nodes > heard[0].nodes
    )


def test_symmetries_save_nodes_and_only_those_of_the_position_are_used(monkeypatch):
    monkeypatch.setattr(running, "NODES_BEFORE_STUDY", 1)
    plain, mirrored = outplay.solve(Cram(4, 4)), outplay.solve(MirroredCram(4, 4))
    assert mirrored.value == plain.value == mover_wins(Cram(4, 4)) and mirrored.nodes < plain.nodes
    moved = after(MirroredCram(4, 4), (1, 2))
    edited = MirroredCram(4, 4)
    edited.free[0] = False
    games = MirroredCram(4, 4), moved, edited, MirroredCram(4, 4, hole=5)
    assert [len(symmetries.of_position(game)) for game in games] == [3, 1, 0, 0]
    assert [outplay.solve(game).value for game in games[1:3]] == list(map(mover_wins, games[1:3]))


def _sign(number):
    return (number > 0) - (number < 0)


def _in_steps(self, player):
    score = 0.5
    if self.player:
        score = 2
    return score if player else -score


def _added_to(self, player):
    score = 1
    score += self.rows
    return score


def _looped(self, player):
    score = 1
    for score in self.free:  # noqa: B007
        pass
    return score


@pytest.mark.parametrize(
    ("payoff", "expected"),
    [
        (lambda self, player: -1.0 if player == self.player else 1.0, (-1, 1)),
        (lambda self, player: TOP * _sign(self.rows), (-3, 3)),
        (lambda self, player: max(-2, min(self.rows, 4)), (-2, 4)),
        (lambda self, player: (1, 0.5, 0)[self.player], (0, 1)),
        (lambda self, player: self.rows or 1, payoff_range.ANY),
        (lambda self, TOP: TOP, payoff_range.ANY),
        (lambda self, player: self.payoff(0), payoff_range.ANY),
        (lambda self, player: math.inf if player else 0, payoff_range.ANY),
        (_in_steps, (-2, 2)),
        (_added_to, payoff_range.ANY),
        (_looped, payoff_range.ANY),
    ],
)
def test_the_range_of_a_payoff(payoff, expected):
    assert payoff_range.of(type("Paid", (Cram,), {"payoff": payoff})(), True) == expected


def test_a_global_is_no_bound_on_rules_that_run_as_python():
    game = type("Paid", (Cram,), {"payoff": lambda self, player: TOP if player else 0})()
    assert payoff_range.of(game, False) == payoff_range.ANY


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("tictactoe", {"algorithm": "dfnp"}, "Did you mean 'dfpn'"),
        ("pig:target=5", {"algorithm": "dfpn"}, "use expectiminimax or retrograde"),
        ("tictactoe", {"algorithm": "dfpn", "workers": 2}, "not workers"),
        ("pig:target=5", {"workers": 2}, "two opposed players"),
    ],
)
def test_a_method_that_does_not_fit_is_refused(game, options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.solve(outplay.load(game), **options)
