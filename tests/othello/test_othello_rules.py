"""Othello's rules, notation and estimates, against published counts, OpenSpiel and a plain grid."""

import copy
import pickle
import random

import pytest
import reference

import outplay
from outplay.games.othello import Othello

START = "-" * 27 + "OX------XO" + "-" * 27
WIPEOUT = "d3c3b3d2e1d6d7e3f4"
BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"


def names(game):
    return sorted(map(game.format_move, game.moves()))


def random_game(size, seed):
    game, dice, positions = Othello(size), random.Random(seed), []
    while True:
        positions.append(copy.deepcopy(game))
        if not (moves := list(game.moves())):
            return positions
        game.play(dice.choice(moves))


def grid_moves(position, size):
    """Each legal square and the board after it, by walking over the text."""
    cells, mover = position.split()
    found = {}
    for start in (place for place, mark in enumerate(cells) if mark == "-"):
        turned = []
        for across, down in ((a, d) for a in (-1, 0, 1) for d in (-1, 0, 1) if a or d):
            run, column, row = [], start % size + across, start // size + down
            while 0 <= column < size and 0 <= row < size and cells[row * size + column] != "-":
                if cells[row * size + column] == mover:
                    turned += run
                    break
                run.append(row * size + column)
                column, row = column + across, row + down
        if turned:
            after = "".join(mover if place in (start, *turned) else mark for place, mark in enumerate(cells))
            found[f"{'abcdefgh'[start % size]}{start // size + 1}"] = after
    return found


def test_perft():
    counts = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056]  # OEIS A124004
    assert [outplay.perft(Othello(), depth) for depth in range(1, 11)] == counts


@pytest.mark.parametrize("size", [4, 6, 8])
def test_moves_agree_with_a_plain_grid(size):
    for game in (game for seed in range(4) for game in random_game(size, seed)):
        position = game.format_position()
        expected = grid_moves(position, size)
        if not expected and grid_moves(position[:-1] + "OX"[game.player], size):
            expected = {"pass": position[:-2]}
        assert names(game) == sorted(expected)
        for word, cells in expected.items():
            child = outplay.load(f"othello:size={size}", position)
            child.play(child.parse_move(word))
            assert child.format_position() == f"{cells} {'OX'[game.player]}"


def test_random_games_agree_with_open_spiel():
    peer = pytest.importorskip("pyspiel").load_game("othello")
    for seed in range(60):
        state, game, dice = peer.new_initial_state(), Othello(), random.Random(seed)
        while actions := {state.action_to_string(action): action for action in state.legal_actions()}:
            assert (names(game), game.player) == (sorted(actions), state.current_player())
            word = dice.choice(sorted(actions))
            state.apply_action(actions[word])
            game.play(game.parse_move(word))
        assert not names(game)
        assert (game.payoff(0) > 0) - (game.payoff(0) < 0) == state.returns()[0]


def test_empty_squares_go_to_the_winner_and_to_nobody_in_a_draw():
    game = outplay.load("othello", WIPEOUT)
    assert (names(game), game.payoff(0), game.payoff(1)) == ([], 64, -64)
    assert outplay.load("othello:size=4", "XX-- ---- ---- ---O O").payoff(1) == -14
    assert outplay.load("othello:size=4", "X--- ---- ---- ---O O").payoff(1) == 0


def test_a_forced_pass_is_the_only_move_and_may_be_left_unwritten():
    assert names(outplay.load("othello", BLACK_MUST_PASS)) == ["pass"]
    ways = [outplay.load("othello", BLACK_MUST_PASS + rest) for rest in ("e3", " pass e3", "PAe3", " -- e3")]
    assert len({game.format_position() for game in ways}) == 1
    assert ways[0].player == 0


@pytest.mark.parametrize(
    "text", ["f5d6c3", "F5 D6 C3", "1. f5 d6 2. c3", "f5, d6, c3;", "f5-d6-c3", "+f5-d6+c3"]
)
def test_transcripts(text):
    cells = "-" * 18 + "X--------XX------OXX-----O" + "-" * 20
    assert outplay.load("othello", text).format_position() == f"{cells} O"


@pytest.mark.parametrize(
    "text",
    [
        f"{START} X",
        f"{START}X",
        f" {START.lower()}  x; d3:+0; c4:+0;",
        f"{START.replace('-', '.').replace('X', '*')} *",
        f"{START.replace('X', 'B').replace('O', 'W')} Black",
        "/".join(START[row : row + 8] for row in range(0, 64, 8)) + " b",
        "\n".join(" ".join(START[row : row + 8]) for row in range(0, 64, 8)) + "\nBlack to move",
    ],
)
def test_boards(text):
    assert outplay.load("othello", text).format_position() == f"{START} X"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (START, "who is to move"),
        (f"{START} Z", "X or O, not 'z'"),
        (f"{START[1:]} X", "63 squares, not 64"),
        (f"{START}- X", "65 squares, not 64"),
        (f"--?{START[3:]} X", "square 3 of the board is '?'"),
        ("-----OX--XO----- X", "othello:size=4"),
        (f"{'-' * 64} X", "no discs"),
        ("f5 f5", "move 2: 'f5' is illegal; legal moves: f4 d6 f6"),
        ("f5 pass", "move 2: 'pass' is illegal"),
        ("f5d9", "move 2: 'd9' is not a move"),
        ("f5 what", "move 2: 'what' is not a move"),
        (f"{WIPEOUT}a1", "move 10: 'a1' cannot be played: the game is over"),
    ],
)
def test_bad_positions_are_refused_with_the_reason(text, reason):
    with pytest.raises(outplay.NotationError) as refusal:
        outplay.load("othello", text)
    assert reason in str(refusal.value)


@pytest.mark.parametrize("size", [5, 10, 8.0, "big"])
def test_bad_sizes(size):
    with pytest.raises(outplay.ArgumentError, match="4, 6 or 8"):
        Othello(size)


def test_picture_and_copies():
    game = outplay.load("othello:size=4", "b1")
    picture = "  a b c d\n1 . X . .\n2 . X X .\n3 . X O .\n4 . . . .\nX 4, O 1"
    assert str(game) == str(pickle.loads(pickle.dumps(game))) == str(copy.deepcopy(game)) == picture


def images(position, size):
    cells, mover = position.split()
    rows = [cells[start : start + size] for start in range(0, len(cells), size)]
    for _ in range(4):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
        yield f"{''.join(rows)} {mover}"
        yield f"{''.join(rows[::-1])} {mover}".translate(str.maketrans("XO", "OX"))


@pytest.mark.parametrize("size", [6, 8])
def test_estimates_ignore_colour_and_the_way_the_board_lies(size):
    for game in random_game(size, 1)[:-1]:
        others = [outplay.load(f"othello:size={size}", text) for text in images(game.format_position(), size)]
        assert {other.evaluate(other.player) for other in others} == {game.evaluate(game.player)}
        assert game.evaluate(0) == -game.evaluate(1)


def test_compiled_estimates_are_symmetric_too():
    for game in random_game(8, 2)[5:50:11]:
        found = [
            outplay.search(outplay.load("othello", text), depth=1, algorithm="alphabeta")
            for text in images(game.format_position(), 8)
        ]
        assert {(result.value, result.compiled) for result in found} == {
            (reference.minimax(game, game.player, 1)[1], True)
        }
