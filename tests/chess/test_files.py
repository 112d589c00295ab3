"""SAN, PGN, EPD, Polyglot books and python-chess boards. python-chess judges what was read."""

import io
import random
import struct
import sys
import tracemalloc

import chess
import chess.pgn
import chess.polyglot
import chess.variant
import pytest
from commands import answers, run

import outplay
from outplay.core import history
from outplay.formats import records
from outplay.games.chess.book import Book

AS_PYTHON = {"OUTPLAY_COMPILE": "0"}
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w Q -"
BUSY = "r3k2r/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQkq d6 0 1"
GAME = """[Event "Caf\xe9 \\"Rex\\""]
[White "Ann"]
[Black "Bo"]

1. e4 {best (by test)} e5 (1... c5 $1 2. Nf3 (2. c3)) 2. Nf3!? ; a remark

2... Nc6 3.Bb5 +- a6 1-0
"""
SPANISH = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6"


def read(tmp_path, data):
    path = tmp_path / "file"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(records.read(str(path), outplay.load("chess")))


def moves_of(game):
    return " ".join(map(game.format_move, history.moves_played(game)))


def write_book(path, *entries):
    """Each entry is the moves that lead to a position, a move as Polyglot has it, and its weight."""
    rows = []
    for line, word, weight in entries:
        move = chess.Move.from_uci(word)
        key = chess.polyglot.zobrist_hash(outplay.load("chess", line).to_board())
        rows.append(struct.pack(">QHHI", key, move.from_square << 6 | move.to_square, weight, 0))
    path.write_bytes(b"".join(sorted(rows)))
    return str(path)


def test_every_legal_move_reads_from_its_san():
    board, game = chess.Board(BUSY), outplay.load("chess", BUSY)
    for move in board.legal_moves:
        assert game.format_move(game.parse_move(board.san(move))) == move.uci()


@pytest.mark.parametrize(
    ("word", "move"),
    [
        *[("0-0", "e1g1"), ("o-o-o!?", "e1c1"), ("exd6e.p.", "e5d6"), ("\u2658ce4", "c3e4"), ("nb5", "c3b5")],
        *[("b8Q", "b7b8q"), ("bxa8(N)", "b7a8n"), ("Ng3-f5", "g3f5"), ("R:a8+", "a1a8"), ("Pe6", "e5e6")],
    ],
)
def test_san_as_people_type_it(word, move):
    game = outplay.load("chess", BUSY)
    assert game.format_move(game.parse_move(word)) == move


@pytest.mark.parametrize(
    ("position", "word", "is_illegal", "reason"),
    [
        (BUSY, "Ne4", False, "ambiguous: it could be Nce4 or Nge4"),
        (BUSY, "b8", False, "b8=B or b8=N or b8=Q\\+ or b8=R\\+"),
        (BUSY, "Sf3", False, "cannot read the move 'Sf3'"),
        (BUSY, "Nf3", True, "no white knight can go to f3"),
        (BUSY, "d6", True, "no white pawn can go to d6"),
        (BUSY, "b8=K", True, "never to a king"),
        (BUSY, "--", True, "no null move"),
        ("e4 e5 d3 Bb4+", "Nf3", True, "leaves the king in check"),
        ("", "O-O", True, "stands between"),
        (BACK_RANK, "O-O", True, "right to castle"),
        ("3rk3/8/8/8/8/8/8/R3K3 w Q -", "O-O-O", True, "through or into check"),
        ("f3 e5 g4 Qh4#", "a3", True, "the game is over"),
    ],
)
def test_a_refused_move_has_its_reason(position, word, is_illegal, reason):
    with pytest.raises(outplay.NotationError, match=reason) as caught:
        outplay.load("chess", position).parse_move(word)
    assert isinstance(caught.value, outplay.IllegalMoveError) == is_illegal


def test_a_board_converts_both_ways_with_its_moves():
    board, dice = chess.Board(BUSY), random.Random(1)
    board.push_san("bxa8=N")
    for _ in range(30):
        board.push(dice.choice(list(board.legal_moves)))
    game = outplay.load("chess", board)
    assert game.format_position() == board.fen()
    assert (game.to_board().move_stack, game.to_board().root()) == (board.move_stack, board.root())
    shuffled = outplay.load("chess", "Nf3 Nf6 Ng1 Ng8 " * 2).to_board()
    assert outplay.load("chess", shuffled).hint_drawn()
    shuffled.turn = chess.BLACK
    assert outplay.load("chess", shuffled).player == 1


def test_boards_that_are_not_standard_chess_are_refused():
    passed = chess.Board()
    passed.push(chess.Move.null())
    for board, reason in [
        (chess.Board.from_chess960_pos(5), "Chess960"),
        (chess.variant.AtomicBoard(), "Atomic"),
        (chess.Board(None), "no king"),
        (passed, "move 1 for White, 0000, is illegal"),
    ]:
        with pytest.raises(outplay.NotationError, match=reason):
            outplay.load("chess", board)


@pytest.mark.parametrize(
    "data",
    [
        GAME,
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.replace("\n", "\r\n").encode("latin-1"),
        ("% plain\n" * 3000 + GAME).encode("latin-1"),
        GAME.replace(" 1-0", ""),
    ],
    ids=["plain", "mark", "wide", "windows", "late accent", "no result"],
)
def test_pgn_as_people_save_it(tmp_path, data):
    (record,) = read(tmp_path, data)
    assert (moves_of(record.game), record.tags["Event"]) == (SPANISH, 'Caf\xe9 "Rex"')


def test_bad_games_are_placed_and_the_others_answered():
    games = [
        '[Event "a"]\n\n1. e4 e5\n2. Sf3 *',
        '[Variant "Crazyhouse"]\n\n1. e4 *',
        f'[FEN "{BACK_RANK} 0 7"]\n\n7. Ra8# 1-0',
        '[FEN "8/8/8/8/8/8/8/K7 w - - 0 1"]\n\n*',
        '[SetUp "1"]\n\n*',
        '[Event "b"]\n\n1. e4 {never closed',
        '[Event "c"]\n\n1. e4 d5 2. e5 f5 3. exf6 e.p. *',
    ]
    found = answers("show", "chess", "--file", "-", stdin="\n\n".join(games), status=2)
    assert [answer["game_number"] for answer in found] == [1, 2, 3, 4, 5, 6, 7]
    assert "line 4, game 1: move 2 for White: cannot read the move 'Sf3'" in found[0]["error"]
    for index, reason in [(1, "Crazyhouse"), (3, "no king"), (4, "no FEN tag"), (5, "never closed")]:
        assert reason in found[index]["error"]
    assert (found[2]["payoffs"], found[6]["player"]) == ([1, -1], 1)


def test_pgn_is_read_in_constant_memory(tmp_path):
    def peak(games):
        path = tmp_path / "many.pgn"
        path.write_text(f'[Event "{"x" * 500}"]\n\n1. e4 {{{"y " * 2000}}} *\n\n' * games)
        tracemalloc.start()
        assert sum(1 for _ in records.read(str(path), outplay.load("chess"))) == games
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200) < peak(20) + 200_000


def test_epd_operations(tmp_path):
    lines = [
        "# a title",
        f'{BACK_RANK} bm Ra8# Ra7; am O-O-O; id "one; #1 // x"; hmvc 12; fmvn 40; # bm Kd1',
        f"{BACK_RANK} bm #1; PV: a1a8;",
        f"{BACK_RANK} 3 9 dm 3",
        f"{BACK_RANK} bm #-2;",
        f"{BACK_RANK} 0 1 ;D1 16 ;D2 128",
        f"{BACK_RANK} 0 1\t1  # a FEN with its value",
        f"{BACK_RANK} moves a1a7",
    ]
    full, short, direct, lost, counted, valued, played = read(tmp_path, "\n".join(lines))
    assert [list(map(full.game.format_move, moves)) for moves in (full.best, full.avoid)] == [
        ["a1a8", "a1a7"],
        ["e1c1"],
    ]
    assert (full.text, full.game.format_position()) == ("one; #1 // x", f"{BACK_RANK} 12 40")
    assert (short.plies, direct.plies, lost.plies) == (1, 5, -4)
    assert direct.game.format_position().endswith("3 9")
    assert (counted.counts, valued.expected, moves_of(played.game)) == ({1: 16, 2: 128}, 1, "a1a7")


def test_bad_epd_lines_are_errors_and_not_headers(tmp_path):
    lines = [f'{BACK_RANK} bm Qa8; id "position one";', f"{BACK_RANK} dm x;", "nonsense", BACK_RANK]
    first, second, third, last = (record.game for record in read(tmp_path, "\n".join(lines)))
    assert "bm: 'Qa8' is illegal" in str(first)
    assert "dm needs a whole number" in str(second)
    assert isinstance(third, outplay.NotationError)
    assert isinstance(last, outplay.Game)


def test_a_table_finds_its_column_of_fens(tmp_path):
    (record,) = read(tmp_path, f"PuzzleId,FEN,Moves\nx1,{BUSY},e1g1\n")
    assert record.game.format_position() == BUSY


def test_a_suite_is_marked():
    claims = ['bm Ra8; id "x";', "bm Ra7;", "am Ra8;", "am Kd1;", "bm #1;", "dm -1;", "c0 none;"]
    suite = "".join(f"{BACK_RANK} {claim}\n" for claim in claims)
    command = ("best", "chess", "--depth", 2, "--file", "-")
    found = answers(*command, stdin=suite, env=AS_PYTHON)
    assert [answer.get("correct") for answer in found] == [True, False, False, True, True, False, None]
    assert (found[0]["id"], found[0]["expected"]) == ("x", {"best": ["a1a8"]})
    counted = f"{BACK_RANK} ;D1 16\n{BACK_RANK} ;D1 17\n{BACK_RANK} ;D2 1\n"
    done = run("perft", "chess", "--depth", 1, "--file", "-", stdin=counted, env=AS_PYTHON)
    assert "16  wrong: the file says 17" in done.stdout
    assert "1 of 2 match" in done.stderr


def test_a_book_gives_its_heaviest_move_or_one_by_weight(tmp_path):
    italian = "e4 e5 Nf3 Nc6 Bc4 Bc5"
    entries = [("", "a2a3", 9), ("", "h2h3", 3), ("", "g2g4", 0), (italian, "e1h1", 1)]
    path, start = write_book(tmp_path / "book.bin", *entries), outplay.load("chess")
    book, dice = Book(path, start), random.Random(0)
    drawn = [start.format_move(book.result(start, dice).move) for _ in range(60)]
    assert drawn.count("a2a3") > drawn.count("h2h3") > drawn.count("g2g4") == 0
    assert book.result(outplay.load("chess", "e4")) is None
    (answer,) = answers("best", "chess", italian, "--book", path)
    assert (answer["move"], answer["algorithm"]) == ("e1g1", "book")


def test_a_damaged_book_is_refused(tmp_path):
    path, start = tmp_path / "book.bin", outplay.load("chess")
    with pytest.raises(outplay.ArgumentError, match="cannot read the book"):
        Book(str(path), start)
    for data, reason in [(b"", "empty"), (b"x" * 20, "20 bytes"), (b"z" * 16 + b"a" * 16, "out of order")]:
        path.write_bytes(data)
        with pytest.raises(outplay.NotationError, match=reason):
            Book(str(path), start)
    with pytest.raises(outplay.NotationError, match="illegal move"):
        Book(write_book(path, ("", "a2a5", 1)), start).result(start)
    with pytest.raises(outplay.ArgumentError, match="not for TicTacToe"):
        Book(str(path), outplay.load("tictactoe"))


def test_play_names_the_sides_and_uses_a_book(tmp_path):
    book = write_book(tmp_path / "book.bin", ("f3", "e7e5", 1))
    done = run("play", "chess", "--book", book, "--depth", 2, stdin="Nd2\nf3\ng4\n", env=AS_PYTHON)
    for text in ("You play White", "no white knight", "Black (engine) plays e7e5", "Black (engine) wins"):
        assert text in done.stdout


def test_a_match_starts_from_pgn_and_exports_it(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_COMPILE", "0")
    openings, export, played = tmp_path / "in.pgn", tmp_path / "out.pgn", []
    openings.write_text(f'{GAME}\n[FEN "{BUSY.replace(" w KQkq d6", " b KQkq -")}"]\n\n1... O-O *\n', "utf-8")
    book = write_book(tmp_path / "book.bin", (SPANISH, "h2h4", 1))
    players = {'A "B"': f"pvs:depth=1,book={book}", "C": "random"}
    options = {"games": 4, "max_plies": 4, "seed": 1, "on_game": played.append}
    outplay.match("chess", players, openings=openings, export=export, **options)
    assert " ".join(played[0]["moves"][:7]) == f"{SPANISH} h2h4"
    assert (played[2]["moves"][0], played[2]["opening_plies"]) == ("e8g8", 1)
    text = io.StringIO(export.read_text())
    for record, again in zip(played, read(tmp_path, export.read_text()), strict=True):
        game = chess.pgn.read_game(text)
        assert (game.errors, [move.uci() for move in game.mainline_moves()]) == ([], record["moves"])
        assert (moves_of(again.game).split(), again.tags["White"]) == (record["moves"], record["players"][0])


def test_without_python_chess_the_core_works_and_the_rest_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "chess", None)
    assert outplay.load("chess", "e2e4").player == 1
    assert [record.plies for record in read(tmp_path, f"{BUSY}\n{BACK_RANK} bm a1a8; dm 1;")] == [None, 1]
    for data in (GAME, f"{BACK_RANK} bm Ra8;"):
        with pytest.raises(outplay.NotationError, match=r'pip install "\.\[chess\]"'):
            read(tmp_path, data)


def test_the_published_files(shared):
    folder, start = shared / "data" / "chess", outplay.load("chess")
    for name, count in [("wac", 300), ("bratko-kopec", 24), ("mates-le5", 149), ("perftsuite", 64)]:
        found = records.read(str(folder / f"{name}.epd"), start)
        assert sum(bool(record.best or record.plies or record.counts) for record in found) == count
    faulty = {"immortal-games": [1, 9, 13], "antichess-programfox": [1, 2]}
    for path in folder.glob("pgn/*.pgn"):
        found, bad = list(records.read(str(path), start)), faulty.get(path.stem, [])
        assert [record.number for record in found if isinstance(record.game, Exception)] == bad
        text = io.StringIO(path.read_text("utf-8-sig", errors="replace"))
        for record in found:
            game = chess.pgn.read_game(text)
            assert record.number in bad or record.game.format_position() == game.end().board().fen()
    trap = outplay.load("chess", "d4 d5 c4 e5 dxe5 d4 e3 Bb4+ Bd2 dxe3 Bxb4 exf2+ Ke2")
    assert trap.format_move(Book(str(folder / "lasker-trap.bin"), trap).result(trap).move) == "f2g1n"


def test_signs_that_python_counts_as_digits_or_letters_are_remarks(tmp_path):
    text = '[Event "a"]\n\n1. e4 ² e5 ³ 2. Nf3µ 1-0\n\n[Event "b"]\n\n1. d4 *\n'
    first, second = read(tmp_path, text.encode("latin-1"))
    assert (moves_of(first.game), moves_of(second.game)) == ("e2e4 e7e5 g1f3", "d2d4")
    assert first.tags["Result"] == "1-0"


def test_a_suite_may_start_with_a_percent_comment(tmp_path):
    (record,) = read(tmp_path, f"% mates\n{BACK_RANK} bm Ra8#;\n")
    assert [record.game.format_move(move) for move in record.best] == ["a1a8"]


@pytest.mark.parametrize(
    "text",
    [
        f"FEN: {BACK_RANK}",
        BACK_RANK.replace("-", "\u2013"),
        BACK_RANK.replace(" w", "/ w"),
        f"{BACK_RANK} bm Ra8#",
        f'{BACK_RANK} 0 1 bm Ra8#; id "one";',
    ],
)
def test_a_fen_as_it_is_pasted(text):
    assert outplay.load("chess", text).format_position() == f"{BACK_RANK} 0 1"


@pytest.mark.parametrize(
    "remark", ['a 5" board', '"; am Ra8; "', "ends in \\", '\\"', "the “best”; #1 // x", ""]
)
def test_epd_strings_read_as_python_chess_reads_them(tmp_path, remark):
    string = remark.replace("\\", "\\\\").replace('"', '\\"')
    line = f'{BACK_RANK} c0 "{string}"; bm Ra8#; id "{string}!"; c1 "mate in two moves or one";'
    board, operations = chess.Board.from_epd(line)
    assert operations["c0"] == remark
    (record,) = read(tmp_path, line)
    assert (record.tags["c0"], record.text, record.avoid) == (remark, f"{remark}!", ())
    assert list(map(record.game.format_move, record.best)) == ["a1a8"]
    assert outplay.load("chess", line).format_position() == board.fen()


def test_epd_strings_as_people_write_them(tmp_path):
    lines = [
        f'{BACK_RANK} c0 "C:\\sets\\"; bm Ra8 !; id "x";',
        f'{BUSY} bm exd6 e.p.; id "x;',
        f'{BACK_RANK} c0 "a 5" board"; bm Ra8; id "x";',
    ]
    path, unclosed, doubtful = read(tmp_path, "\n".join(lines))
    assert (path.tags["c0"], path.text, len(path.best)) == ("C:\\sets\\", "x", 1)
    assert (unclosed.text, unclosed.game.format_move(*unclosed.best)) == ("x", "e5d6")
    assert "a string is never closed" in str(doubtful.game)


def test_pgn_may_end_with_an_asterisk_on_its_last_move(tmp_path):
    first, second = read(tmp_path, '[Event "a"]\n1. e4 e5*\n[Event "b"]\n1. e4 @@@@ *')
    assert moves_of(first.game) == "e2e4 e7e5"
    assert (second.game.player, second.game.format_position()[:8]) == (0, "rnbqkbnr")


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        (chess.STARTING_FEN, "e2e4"),  # no pawn beside
        (chess.STARTING_FEN, "e2e4 a7a6 e4e5 d7d5"),
        (chess.STARTING_FEN, "e2e4 a7a6 e4e5 d7d5 a2a3 a6a5"),  # too late
        ("3k4/8/8/8/3p4/8/4P3/3RK3 w - -", "e2e4"),  # pinned on the file
        ("4k3/2p5/8/KP5r/8/8/8/8 b - -", "c7c5"),  # both pawns would leave the rank
        ("2b1k3/3p4/8/4P3/8/7K/8/8 b - -", "d7d5"),  # in check
        ("3k4/8/8/8/3p4/8/4R3/3RK3 w - -", "e2e4"),  # a rook's two steps
    ],
)
def test_a_book_is_keyed_as_polyglot_says_however_the_position_came(tmp_path, fen, moves):
    board = chess.Board(fen)
    for word in moves.split():
        board.push_uci(word)
    move, path = next(iter(board.legal_moves)), tmp_path / "book.bin"
    packed = move.from_square << 6 | move.to_square
    path.write_bytes(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), packed, 1, 0))
    for position in (f"{fen} moves {moves}", board.fen(en_passant="fen"), board, board.copy(stack=False)):
        game = outplay.load("chess", position)
        assert game.format_move(Book(str(path), game).result(game).move) == move.uci()
        assert chess.polyglot.zobrist_hash(game.to_board()) == chess.polyglot.zobrist_hash(board)
        assert game.format_position() == board.fen()


def test_a_move_that_a_book_lists_twice_keeps_its_weights(tmp_path):
    entries = [("", "e2e4", 9), ("", "d2d4", 5), ("", "e2e4", 1)]
    path, start = tmp_path / "book.bin", outplay.load("chess")
    data = (tmp_path / write_book(path, *entries)).read_bytes()
    path.write_bytes(data[32:] + data[:32])  # heaviest first, as books are sorted
    assert start.format_move(Book(str(path), start).result(start).move) == "e2e4"
