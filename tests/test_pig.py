import random

import pytest
from effort import is_long

import outplay


def chance_to_win(target):
    """Value iteration over (the roller's score, the other's, the pot)."""
    states = [(a, b, pot) for a in range(target) for b in range(target) for pot in range(target - a)]
    wins, change = dict.fromkeys(states, 0.5), 1
    while change > 1e-12:
        change = 0
        for a, b, pot in reversed(states):
            rolled = (1 - wins[b, a, 0] + sum(wins.get((a, b, pot + face), 1) for face in range(2, 7))) / 6
            best = max(rolled, 1 - wins[b, a + pot, 0]) if pot else rolled
            change, wins[a, b, pot] = max(change, abs(best - wins[a, b, pot])), best
    return wins


@pytest.mark.parametrize("target", [2, 12])
def test_solve_agrees_with_value_iteration(target):
    wins = chance_to_win(target)
    for a, b, pot in [(0, 0, 0), *random.Random(0).sample(sorted(wins), 4)]:
        for position in (f"{a},{b}/{pot}/0", f"{b},{a}/{pot}/1"):
            result = outplay.solve(outplay.load(f"pig:target={target}", position))
            assert result.exact and result.compiled
            assert result.value == pytest.approx(2 * wins[a, b, pot] - 1, abs=1e-5)


@is_long
def test_the_published_value():
    result = outplay.solve(outplay.load("pig"))
    assert (result.move, round(result.value, 5)) == ("roll", 0.06119)


@pytest.mark.parametrize(
    ("moves", "position"),
    [
        ("roll", "0,0/0/0 roll"),
        ("roll 4, roll 6", "0,0/10/0"),
        ("roll 4 hold", "4,0/0/1"),
        ("roll 4 roll 1", "0,0/0/1"),
        ("hold", "0,0/0/1"),
        ("3, 95/2/1 ROLL 3", "3,100/0/0"),
    ],
)
def test_rules(moves, position):
    assert outplay.load("pig", moves).format_position() == position


def test_positions_round_trip_and_estimates_stay_within_the_payoffs():
    game, choices = outplay.load("pig"), random.Random(1)
    while moves := list(game.moves()):
        assert -1 < game.evaluate(0) == -game.evaluate(1) < 1
        game.play(choices.choice(moves))
        assert vars(outplay.load("pig", game.format_position())) == vars(game)
    assert [game.payoff(player) for player in (0, 1)] == [1 if s >= 100 else -1 for s in game.scores]


@pytest.mark.parametrize("text", ["1,2/3", "1,2/3/2", "100,100/0/0", "100,0/5/1", "roll 7", "4", "roll hold"])
def test_bad_positions(text):
    with pytest.raises(outplay.NotationError):
        outplay.load("pig", text)


def test_drawing():
    assert str(outplay.load("pig", "20,40/8/1")).splitlines() == [
        "player 0  #####....................  20 of 100",
        "player 1  ##########++.............  40 of 100  pot 8",
    ]
