"""Hex, against published results and OpenSpiel."""

import copy
import pickle
import random

import pytest
from sampled_games import in_python

import outplay
from outplay.games.hex import Hex


def names(game):
    return [game.format_move(move) for move in game.moves()]


def winning_openings(size, answer):
    def wins(cell):
        return answer(outplay.load(f"hex:size={size}", position=cell)).outcome == "loss"

    return {cell for cell in names(Hex(size)) if wins(cell)}


def test_the_short_diagonal_wins_and_the_acute_corners_lose():
    sampled = winning_openings(3, lambda game: outplay.search(game, nodes=100_000, seed=1))
    assert sampled >= {"c1", "b2", "a3"} and not sampled & {"a1", "c3"}
    assert winning_openings(3, lambda game: outplay.solve(in_python(game))) == sampled


@pytest.mark.parametrize(("size", "swap"), [(1, False), (2, True), (5, True), (11, False), (19, False)])
def test_random_games_agree_with_openspiel(size, swap):
    pyspiel = pytest.importorskip("pyspiel")
    peer, dice = pyspiel.load_game("hex", {"board_size": size, "swap": swap}), random.Random(size)
    for _ in range(400 // size**2):
        game, state = Hex(size, swap), peer.new_initial_state()
        while not state.is_terminal() and names(game):
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            assert (names(game), game.player) == (list(actions), state.current_player())
            name = "swap" if "swap" in actions and dice.random() < 0.5 else dice.choice(list(actions))
            game.play(game.parse_move(name))
            state.apply_action(actions[name])
        assert not names(game)
        assert size == 1 or [game.payoff(0), game.payoff(1)] == state.returns()


def test_the_first_player_joins_the_top_to_the_bottom():
    assert outplay.load("hex:size=3", position="c1 a1 b2 a2 a3").payoff(0) == 1
    assert not names(outplay.load("hex:size=3", position="c1 a1 b2 a2 a3"))
    assert names(outplay.load("hex:size=3", position="a1 c1 b2 a2 c3"))
    assert names(outplay.load("hex:size=3", position="a2 a1 b2 b1 c2"))
    assert not names(outplay.load("hex:size=3", position="a2 a1 b2 b1 c2 c1"))


def test_a_swap_mirrors_the_stone_and_is_offered_once():
    assert "swap" not in names(Hex(3, swap=True)) + names(outplay.load("hex:size=3", position="b1"))
    game = outplay.load("hex:size=3,swap=true", position="b1 swap")
    assert (game.player, game.format_position()) == (0, "b1 swap")
    assert str(game).splitlines()[:4] == [" a b c", "1 . . .", " 2 O . .", "  3 . . ."]
    game.play(game.parse_move("B1"))
    assert names(game) == ["a1", "c1", "b2", "c2", "a3", "b3", "c3"]


def test_with_the_swap_rule_the_second_player_wins():
    game = in_python(Hex(2, swap=True))
    assert outplay.solve(game).outcome == outplay.search(game, nodes=1000).outcome == "loss"


def test_a_playout_mends_a_bridge():
    game = outplay.load("hex:size=7", position="d3 a1 c5 c4")
    assert {game.format_move(game.hint_playout_move(luck)) for luck in (0, 1 << 31, 1 << 62)} == {"d4"}


def test_it_keeps_the_laws_and_survives_copying(short_checks):
    game = outplay.load("hex:size=3", position="a1 b2 c2 b3")
    assert outplay.check(game).ok
    for twin in (copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert (str(twin), twin.format_position()) == (str(game), "a1 b2 c2 b3")


@pytest.mark.parametrize(
    ("name", "position", "message"),
    [
        ("hex:size=27", None, "size must be a whole number from 1 to 26"),
        ("hex:swap=2", None, "swap must be true or false"),
        ("hex:size=3", "a1 a1", "illegal"),
        ("hex:size=3", "d1", "illegal"),
        ("hex:size=3", "a1 swap", "illegal"),
    ],
)
def test_bad_input_is_named(name, position, message):
    with pytest.raises(outplay.OutplayError, match=message):
        outplay.load(name, position=position)


@pytest.mark.parametrize(("opening", "swaps"), [("e5", True), ("a1", False)])
def test_only_a_strong_opening_is_swapped(opening, swaps):
    game = outplay.load("hex:size=9,swap=True", opening)
    moves = [game.format_move(outplay.search(game, nodes=30_000, seed=seed).move) for seed in range(4)]
    assert [move == "swap" for move in moves] == [swaps] * 4
