import copy
import math
import random

import pytest
from plain_go import PlainGo, names

import outplay
from outplay.games.go.shapes import makes_shape
from outplay.games.go.status import Status

SETTLED = "/".join(
    ["...XXO..O", "XX.XXO.O.", ".XXXXOOOO", "X..XXO..O", "{}XXOO.O"] + ["XXXXXOOOO", ".X.XXO.O."] * 2
)


def plain_perft(plain, depth, passes=0):
    if depth == 0 or passes == 2:
        return int(depth == 0)
    total = 0
    for name in plain.legal():
        child = copy.copy(plain)
        child.play(name)
        total += plain_perft(child, depth - 1, passes + 1 if name == "pass" else 0)
    return total


def test_compiled_rules_count_as_flood_fill_does():
    moves, plain = "B2 A2 B3 A3 A1 A2 A3 B1", PlainGo(3)
    for name in moves.split():
        plain.play(name)
    assert outplay.perft(outplay.load("go:size=3", moves), 6) == plain_perft(plain, 6)


@pytest.mark.parametrize(("komi", "value"), [(0, 9), (7.5, 1.5)])
def test_black_takes_the_whole_of_3x3(komi, value):
    result = outplay.solve(outplay.load(f"go:size=3,komi={komi}"), time=60)
    assert (result.value, result.exact, result.compiled) == (value, True, True)


def test_neither_komi_nor_position_needs_another_compilation():
    from outplay.algorithms.mcts import growing
    from outplay.rules import catalogue

    outplay.search(outplay.load("go"), nodes=20)
    dossier = catalogue._dossier(type(outplay.load("go")))
    kernels = len(dossier.kernels[growing.run])
    for game, position in ("go:komi=6", "D4"), ("go:handicap=9,komi=-2.5", ""), ("go", SETTLED.format(".O.")):
        assert outplay.search(outplay.load(game, position), nodes=300).compiled
    assert len(dossier.kernels[growing.run]) == kernels


def best(position, nodes=1500):
    game = outplay.load("go", position)
    result = outplay.search(game, nodes=nodes, seed=1)
    assert result.algorithm == "mcts"
    return game.format_move(result.move)


def test_it_passes_when_that_wins():
    assert best(SETTLED.format("...") + " white pass") == "pass"


def test_it_does_not_play_on_in_a_settled_game():
    assert best(SETTLED.format("...")) == "pass"


def test_the_loser_does_not_fill_its_own_territory():
    rows = ["XXXXXO...", "X.X.XO...", "XXXXXO...", *["XXXXXOOOO"] * 4, "X.X.XO.O.", "XXXXXOOOO"]
    assert best("/".join(rows) + " pass") == "pass"


def test_it_captures_a_dead_stone_before_it_passes():
    game = outplay.load("go", SETTLED.format(".O.") + " white pass")
    assert game.payoff(0) < 0 and game.dead_stones() == ["B5"]
    while names(game):
        game.play(
            outplay.search(game, nodes=1000, seed=1).move if game.player == 0 else game.parse_move("pass")
        )
    assert game.payoff(0) == 1.5


def test_it_kills_at_the_vital_point():
    rows = ["O...OX.X.", "OOOOOXXXX", "XXXXXX.X.", *["XXXXXXXXX"] * 2, *["OOOOOOOOO"] * 3, ".O.O.O.O."]
    assert best("/".join(rows)) == "C9"


def test_playouts_are_legal_and_spare_their_own_eyes():
    dice = random.Random(0)
    for size in 2, 5, 9, 9, 13:
        game = outplay.load(f"go:size={size}")
        while moves := list(game.moves()):
            move = game.hint_playout_move(dice.getrandbits(63))
            assert move in moves
            assert game.passes or game.hint_prior(move) > -math.inf
            game.play(move)
        assert size == 2 or game.empty_count < size * size / 3


@pytest.mark.parametrize(
    ("position", "answer"),
    [("E5 D5 A1 F5 A9 E6", "E4"), ("D5 E5 F5 A1 E6 H8", "E4")],
    ids=["escape", "capture"],
)
def test_playouts_answer_an_atari(position, answer):
    game, dice = outplay.load("go", position), random.Random(0)
    chosen = [game.format_move(game.hint_playout_move(dice.getrandbits(63))) for _ in range(100)]
    assert chosen.count(answer) > 80


def test_shapes_hold_in_every_orientation_and_colour():
    for position, good in ("E5 E4", "D4 F4 D5 F5"), ("E5 D5", "D4 D6 E4 E6"), ("pass E5 F5", "F4 F6 E4 E6"):
        game = outplay.load("go", position)
        shaped = {game.format_move(move) for move in game.moves() if move and makes_shape(game, move)}
        assert shaped == set(good.split())


def test_a_seki_is_neither_dead_nor_territory():
    game = outplay.load("go:komi=0", ".OOO.XO/XXXXXXO/OOOOOOO/.O.OOOO/OOOOOOO/XXXXXXX/.X.X.X.")
    status = Status(game)
    assert not status.dead and sorted(map(len, status.seki)) == [3, 7]
    assert status.black_margin() == game.payoff(0)


def test_a_group_with_one_big_eye_is_dead():
    game = outplay.load("go", "OO.XO.O/OO.XOOO/XXXXO.O/OOOOOOO/XXXXXXX/X.X.X.X/XXXXXXX")
    assert set(game.dead_stones()) == {"A5", "B5", "C5", "D5", "D6", "D7"}
