"""`all_moves=True`."""

import copy

import pytest
from commands import answers

import outplay


def child(game, move):
    position = copy.deepcopy(game)
    position.play(move)
    return position


@pytest.mark.parametrize(
    ("spec", "position", "algorithm", "truth"),
    [
        ("kalah:pits=4,seeds=3", "", "auto", "alphabeta"),
        ("connect4", "4455", "pvs", "alphabeta"),
        ("connect4", "445", "alphabeta", "minimax"),
        ("pig:target=20", "roll 4", "auto", "expectiminimax"),
    ],
)
def test_each_move_has_the_value_of_a_search_after_it(spec, position, algorithm, truth):
    game = outplay.load(spec, position)
    result = outplay.search(game, depth=4, algorithm=algorithm, all_moves=True)
    assert [seen.move for seen in result.root_moves] == list(game.moves())
    for seen in result.root_moves:
        expected = outplay.search(child(game, seen.move), depth=3, algorithm=truth).values[game.player]
        assert seen.value == pytest.approx(expected)
    assert result.value == next(seen.value for seen in result.root_moves if seen.move == result.move)
    assert outplay.search(game, depth=4, algorithm=algorithm).root_moves == ()


def test_outcomes_on_the_command_line():
    [answer] = answers("best", "tictactoe", "15", "--all-moves", "--moves", "9")
    outcomes = {seen["move"]: seen["outcome"] for seen in answer["root_moves"]}
    assert outcomes == {"2": "draw", "3": "loss", "4": "draw", "6": "draw", "7": "loss", "8": "draw"}


@pytest.mark.parametrize("limit", [{"nodes": 1}, {"depth": 0}, {"level": 2}, {"time": 0}])
def test_every_move_is_listed_under_any_limit(limit):
    result = outplay.search(outplay.load("connect4"), all_moves=True, **limit)
    assert [seen.move for seen in result.root_moves] == list(outplay.load("connect4").moves())
