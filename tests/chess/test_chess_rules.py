"""The rules of chess, judged by published counts and by python-chess."""

import copy
import pickle
import random

import chess
import pytest

import outplay
from outplay.games.chess import Chess
from outplay.games.chess.exchange import WORTH

PAWN, KNIGHT, _, ROOK, QUEEN = WORTH[:5]
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PINS = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
PROMOTIONS = "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [(None, 5, 4_865_609), (KIWIPETE, 4, 4_085_603), (PINS, 6, 11_030_083), (PROMOTIONS, 4, 422_333)],
)
def test_published_perft(fen, depth, count):
    assert outplay.perft(outplay.load("chess", fen), depth) == count


def test_the_perft_suite(shared):
    checked = 0
    for line in (shared / "data/chess/perftsuite.epd").read_text().splitlines():
        fen, *counts = line.split(";")
        for name, count in map(str.split, counts):
            if int(name[1:]) <= 5 and int(count) < 30_000_000:
                assert outplay.perft(outplay.load("chess", fen), int(name[1:])) == int(count), fen
                checked += 1
    assert checked > 300


def is_drawn(board):
    return board.halfmove_clock >= 100 or board.is_insufficient_material() or board.is_repetition(3)


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, KIWIPETE, PINS, PROMOTIONS])
def test_random_games_agree_with_python_chess(fen):
    dice = random.Random(fen)
    for _ in range(6):
        game, board = outplay.load("chess", fen), chess.Board(fen)
        while True:
            legal = sorted(move.uci() for move in board.legal_moves)
            assert sorted(map(game.format_move, game.moves())) == legal
            assert game.format_position() == board.fen()
            if not legal:
                assert game.payoff(game.player) == -game.payoff(1 - game.player) == -board.is_checkmate()
                break
            assert game.hint_drawn() == is_drawn(board)
            if game.hint_drawn():
                break
            assert game.hint_threatened() == board.is_check()
            assert set(game.hint_noisy_moves()) <= set(game.moves())
            word = dice.choice(legal)
            game.play(game.parse_move(word))
            board.push_uci(word)
        assert game.hint_key() == outplay.load("chess", board.fen()).hint_key()


@pytest.mark.parametrize(
    ("position", "drawn"),
    [
        (SHUFFLE, False),
        (SHUFFLE * 2, True),
        ("r3k3/8/8/8/8/8/8/R3K3 w Qq - moves " + "a1b1 a8b8 b1a1 b8a8 " * 2, False),
        ("4k3/8/8/8/3p4/8/4P3/4K3 w - - moves e2e4 " + "e8d8 e1d1 d8e8 d1e1 " * 2, False),
        ("3k4/8/8/8/3p4/8/4P3/3RK3 w - - moves e2e4 " + "d8d7 e1f1 d7d8 f1e1 " * 2, True),  # it was pinned
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 80", False),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 99 80 moves a1a2", True),
        ("4k3/8/8/8/8/8/8/N3K3 w - -", True),
        ("4k3/8/8/8/8/8/8/NN2K3 w - -", False),
        ("1b2k3/8/8/8/8/8/8/B3K3 w - -", True),
        ("b3k3/8/8/8/8/8/8/B3K3 w - -", False),
    ],
)
def test_draws_by_rule_survive_copying_and_leave_the_moves(position, drawn):
    game = outplay.load("chess", position)
    for same in (game, copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert same.hint_drawn() == drawn
        assert list(same.moves())


def test_a_long_game_can_go_on_past_the_fifty_moves():
    game = outplay.load("chess", SHUFFLE * 40)
    assert game.format_position().endswith(" 160 81")
    assert outplay.perft(game, 2) == 400


@pytest.mark.parametrize(
    "text",
    [
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1",
        "  rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR   b\tKQkq  - \r\n",
        '"rnbqkbnr / pppppppp / 8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq"',
        'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; id "a/b";',
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b HAha -",
        "startpos moves e2e4",
        "position fen " + chess.STARTING_FEN + " moves E2E4",
        "1. e4",
        "e2-e4",
    ],
)
def test_ways_to_write_a_position(text):
    expected = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    assert outplay.load("chess", text).format_position() == expected


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black is in check, but it is White's move"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "in check"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "needs White's rook on h1"),
        ("r2k4/8/8/8/8/8/8/4K3 w q -", "needs Black's king on e8"),
        ("4k3/8/8/8/8/8/8/1R2K2R w HB -", "Chess960"),
        ("4k3/8/8/8/8/8/8/4K3R w - -", "overlap"),
        ("4k3/8/8/8/8/8/4K3 w - -", "7 ranks"),
        ("4k3/8/8/8/8/8/8/4K2X w - -", "'X' on rank 1"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "pawn on a8"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "9 pawns"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn can just have passed"),
        ("4k3/8/8/8/8/8/8/4K3 w - e3", "rank 6"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 e4", "goes on"),
    ],
)
def test_an_impossible_position_is_refused_and_changes_nothing(fen, reason):
    game = Chess()
    with pytest.raises(outplay.NotationError, match=reason):
        game.parse_position(fen)
    assert vars(game) == vars(Chess())


def test_a_promotion_must_name_its_piece():
    with pytest.raises(outplay.IllegalMoveError, match="a7a8q"):
        outplay.load("chess", "4k3/P7/8/8/8/8/8/4K3 w - -").parse_move("a7a8")


@pytest.mark.parametrize(
    ("fen", "word", "gain"),
    [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", PAWN),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", PAWN - ROOK),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", PAWN),  # the second rook sees through the first
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", PAWN - ROOK),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", PAWN),  # the king cannot take back
        ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "c3d5", -KNIGHT),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", PAWN),
        ("4k3/P7/8/8/8/8/8/4K3 w - -", "a7a8q", QUEEN - PAWN),
    ],
)
def test_the_gain_of_an_exchange(fen, word, gain):
    game = outplay.load("chess", fen)
    assert game.hint_gain(game.parse_move(word)) == gain


def test_the_evaluation_is_the_same_for_either_colour():
    dice, board = random.Random(1), chess.Board()
    while not board.is_game_over():
        game, mirrored = (outplay.load("chess", each.fen()) for each in (board, board.mirror()))
        assert game.evaluate(0) == -game.evaluate(1) == mirrored.evaluate(1), board.fen()
        board.push(dice.choice(list(board.legal_moves)))


def test_the_evaluation_is_in_centipawns():
    assert abs(Chess().evaluate(0)) < 60
    assert 200 < outplay.load("chess", chess.STARTING_FEN.replace("rnb", "r1b")).evaluate(0) < 550
