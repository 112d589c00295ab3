"""What UCI's `position` and `go` forgive, with no engine running."""

import chess
import pytest

from outplay.errors import NotationError
from outplay.games.chess import Chess
from outplay.protocols.uci import options, orders
from outplay.protocols.uci.positions import Positions

ROOKS = "r3k2r/8/8/8/8/8/8/R3K2R"
MOVED = "r2k3r/8/8/3pP3/8/8/8/R3K1R1"


def read(text):
    positions = Positions(Chess())
    positions.read(text.split())
    return positions.current


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (f"{ROOKS} w HAha - 0 1", f"{ROOKS} w KQkq - 0 1"),
        (f"{ROOKS} b qH", f"{ROOKS} b Kq - 0 1"),
        (f"{ROOKS} w KQ-- -", f"{ROOKS} w KQ - 0 1"),
        (f"{ROOKS} w KQkq e6 3 7", f"{ROOKS} w KQkq - 3 7"),
        (f"{ROOKS} w KQkq e4 3 7", f"{ROOKS} w KQkq - 3 7"),
        (f"{ROOKS} w KQkq 3 7", f"{ROOKS} w KQkq - 3 7"),
        (f"{ROOKS} w KQkq - - -", f"{ROOKS} w KQkq - 0 1"),
        (f"{ROOKS} w KQkq - -1 0", f"{ROOKS} w KQkq - 0 1"),
        (f"{ROOKS} w KQkq - 3 7 +0+0", f"{ROOKS} w KQkq - 3 7"),
        (f"{MOVED} w KQkq d6 0 9", f"{MOVED} w Q d6 0 9"),
        (f"{MOVED} b HAha d6 0 9", f"{MOVED} b Q - 0 9"),
    ],
)
def test_a_fen_is_mended(sent, meant):
    game = read(f"fen {sent}")
    assert game.format_position() == meant
    assert {*map(game.format_move, game.moves())} == {move.uci() for move in chess.Board(meant).legal_moves}


@pytest.mark.parametrize(
    "moves", ["0000", "e2e4 0000 d2d4", "0000 0000 g1f3", "e2e4 a7a6 e4e5 d7d5 0000 0000"]
)
def test_a_null_move_passes_the_turn(moves):
    board = chess.Board()
    for word in moves.split():
        board.push_uci(word)
    assert read(f"startpos moves {moves}").format_position() == board.fen()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("startpos moves e2e4 f7f6 d1h5 0000", "move 4: Black is in check, so cannot pass"),
        ("fen 1r2k1r1/8/8/8/8/8/8/1R2K1R1 w GBgb -", "Chess960"),
        ("fen nonsense", "'nonsense' is not a FEN"),
        (f"fen {ROOKS} w e4", "castling rights must be"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 w KQ e6", "Black is in check"),
    ],
)
def test_what_cannot_be_mended_leaves_no_position(text, reason):
    positions = Positions(Chess())
    with pytest.raises(NotationError, match=reason):
        positions.read(text.split())
    assert positions.current is None


def test_a_limit_of_zero_beside_another_is_not_meant():
    order = orders.read(["depth", "0", "nodes", "0", "mate", "0", "movetime", "500"], Chess(), 0)
    assert (order.depth, order.nodes, order.mate, order.seconds) == (None, None, None, 0.5)
    assert orders.read(["depth", "0"], Chess(), 0).depth == 1


def test_a_whole_number_may_have_a_point():
    assert options.read("name Hash value 16.0") == ("Hash", 16)
