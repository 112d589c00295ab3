"""Othello's exact endgames and its play."""

import copy
import random
import shutil
import statistics

import pytest
import reference

import outplay
from outplay.algorithms.pvs import endgame
from outplay.formats import records
from outplay.games.othello import Othello


class Unaided(Othello):
    """Only the rules."""

    hint_bounds = outplay.Game.hint_bounds
    hint_candidates = outplay.Game.hint_candidates
    hint_priority = outplay.Game.hint_priority
    hint_remaining = outplay.Game.hint_remaining
    evaluate = outplay.Game.evaluate


def endings(empties, count, size=8):
    for seed in range(count):
        game, dice = Othello(size), random.Random(seed)
        while game.format_position().count("-") > empties and (moves := list(game.moves())):
            game.play(dice.choice(moves))
        if list(game.moves()):
            yield game


def test_white_wins_the_smallest_board_by_ten():
    result = outplay.solve(Othello(4))
    assert (result.value, result.outcome, result.exact, result.compiled) == (-10, "loss", True, True)


@pytest.mark.parametrize("empties", [1, 2, 3, 6])
def test_solving_agrees_with_plain_minimax(empties):
    for game in endings(empties, 12):
        result = outplay.solve(game)
        assert result.value == reference.minimax(game, game.player)[1]
        end = reference.assert_legal(game, result)
        assert (list(end.moves()), end.payoff(game.player)) == ([], result.value)


@pytest.mark.parametrize(("size", "empties"), [(6, 15), (8, 8), (8, 15)])
def test_the_hints_change_no_value(size, empties):
    engine, plain_engine = outplay.Engine(4), outplay.Engine(4)
    for game in endings(empties, 12, size):
        unaided = Unaided(size)
        unaided.parse_position(game.format_position())
        value, result = plain_engine.solve(unaided).value, engine.solve(game)
        low, high = game.hint_bounds(game.player)
        assert low <= value <= high
        assert result.value == value == reference.assert_legal(game, result).payoff(game.player)


def test_the_bridge_solves_alike():
    game = next(endings(12, 1, size=4))
    bridged = copy.deepcopy(game)
    bridged.hint_compile = False
    assert (outplay.solve(bridged).value, outplay.solve(bridged).line) == (-10, outplay.solve(game).line)


def test_ffo_1_to_19(shared):
    suite = list(records.read(str(shared / "data/othello/fforum-1-19.obf"), Othello()))
    assert len(suite) == 19
    for record in suite:
        result = outplay.solve(record.game)
        assert (result.value, result.exact, result.move in record.best) == (record.expected, True, True)


def test_a_solve_that_runs_out_of_time_still_gives_a_move():
    result = outplay.solve(Othello(), time=0.02)
    assert (result.exact, result.outcome) == (False, None)
    reference.assert_legal(Othello(), result)


def test_on_a_small_board_a_search_to_a_depth_is_plain_minimax():
    for game in endings(22, 3, size=6):
        assert outplay.search(game, depth=3).value == reference.minimax(game, game.player, 3)[1]


@pytest.mark.parametrize("limit", [{"time": 60}, {"nodes": 10**8}, {"depth": 15}])
def test_a_search_plays_the_end_exactly(limit):
    for game in endings(15, 4):
        reports = []
        result = outplay.search(game, **limit, on_progress=reports.append)
        assert (result.exact, result.value, reports[-1]) == (True, outplay.solve(game).value, result)
        assert reference.assert_legal(game, result).payoff(game.player) == result.value
        assert result.depth <= limit.get("depth", 30)


def test_a_search_keeps_its_own_move_if_the_solver_cannot_finish(monkeypatch):
    monkeypatch.setattr(endgame, "SELECTIVE_REACH", 10)
    game = next(endings(30, 1))
    result = outplay.search(game, nodes=200_000)
    assert (result.exact, result.depth, result.nodes) == (False, 3, 200_000)
    assert result.line == outplay.search(game, depth=3).line


def test_estimates_foretell_the_result():
    games = list(endings(13, 60))
    estimates, values = (
        [game.evaluate(game.player) for game in games],
        [outplay.solve(g).value for g in games],
    )
    assert statistics.correlation(estimates, values) > 0.9
    assert 0.8 < statistics.linear_regression(estimates, values).slope < 1.25  # they are in discs


@pytest.mark.parametrize("size", [6, 8])
def test_a_short_search_beats_random_play(size):
    assert outplay.match(Othello(size), "pvs:depth=3", "random", games=10, seed=1).wins >= 9


def test_whole_games_against_the_real_rhino():
    rhino = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
    if rhino is None:
        pytest.skip("gtp-rhino is not installed")
    games = []
    outplay.match(
        "othello", "random", f"gtp:{rhino} --book=0 --level=1", games=4, seed=1, on_game=games.append
    )
    assert {game["ending"] for game in games} == {"finished"}
    assert any("pass" in game["moves"] for game in games)
