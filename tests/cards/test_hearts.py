import random

import pytest

import outplay
from outplay.games.hearts import Hearts
from outplay.rules import twins

ONE_SUIT_EACH = "...AKQJT98765432/..AKQJT98765432./.AKQJT98765432../AKQJT98765432..."


def names(game):
    return sorted(map(game.format_move, game.moves()))


def test_the_first_trick_and_shooting_the_moon():
    game = outplay.load("hearts:passing=0", ONE_SUIT_EACH)
    assert names(game) == ["2C"]
    game = outplay.load("hearts:passing=0", f"{ONE_SUIT_EACH} 2c 10D")
    assert len(names(game)) == 13  # nothing but hearts
    game.play(game.parse_move("AH"))
    assert "QS" not in names(game) and len(names(game)) == 12
    while moves := list(game.moves()):
        game.play(moves[0])
    assert [game.payoff(seat) for seat in range(4)] == [0, -26, -26, -26]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AK.Q/2", "write four hands"),
        (ONE_SUIT_EACH[:-4] + "...", "East has 12 cards"),
        (ONE_SUIT_EACH.replace("A", "K", 1), "nobody has AC"),
    ],
)
def test_a_bad_deal_is_refused(text, message):
    with pytest.raises(outplay.NotationError, match=message):
        outplay.load("hearts", text)


@pytest.mark.parametrize("passing", range(4))
def test_every_redeal_is_a_game_that_could_have_been_played(passing):
    game, dice = outplay.load(f"hearts:passing={passing}", seed=passing), random.Random(passing)
    while moves := list(game.moves()):
        twin = twins.redealt(game, player := dice.randrange(4), dice.random())
        replayed = Hearts(passing)
        replayed.parse_position(twin.format_position())
        assert replayed.hint_view(player) == game.hint_view(player) and replayed.hands == twin.hands
        game.play(dice.choice(moves))


@pytest.mark.parametrize("passing", range(4))
def test_the_rules_agree_with_openspiel(passing):
    rules, dice = pytest.importorskip("pyspiel").load_game("hearts"), random.Random(passing)
    for seed in range(60):
        game, state = outplay.load(f"hearts:passing={passing}", seed=seed), rules.new_initial_state()
        number = {f"{r}{s}": 4 * n + m for n, r in enumerate("23456789TJQKA") for m, s in enumerate("CDHS")}
        hands = [[number[game.format_move(c)] for c in range(52) if hand >> c & 1] for hand in game.hands]
        for action in (passing, *(card for cards in zip(*hands, strict=True) for card in cards)):
            state.apply_action(action)
        while moves := list(game.moves()):
            legal = sorted(number[name] for name in names(game))
            assert (game.player, legal) == (state.current_player(), sorted(state.legal_actions()))
            game.play(move := dice.choice(moves))
            state.apply_action(number[game.format_move(move)])
        assert [26 + game.payoff(seat) for seat in range(4)] == state.returns()


def test_the_queen_of_spades_is_shed_under_the_ace():
    deal = "A2.5432.5432.432/QJ3.876.876.8765/T987.JT9.JT9.JT9/K654.AKQ.AKQ.AKQ"
    game = outplay.load("hearts:passing=0", f"{deal} 2C 8C JC AC 4S AS")
    result = outplay.search(game, nodes=3000, seed=0)
    assert (game.format_move(result.move), result.compiled) == ("QS", True)
