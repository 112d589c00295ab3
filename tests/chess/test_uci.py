"""`outplay uci`, driven by python-chess and by raw lines."""

import math
import os
import subprocess
import sys

import chess
import chess.engine
import chess.polyglot
import pytest
from commands import run

from outplay.protocols.uci.orders import share_of_clock

AS_PYTHON = {"OUTPLAY_COMPILE": "0"}
MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
PAWNS = "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1"
# Compiling never ends here, as a GUI sees it on a cold cache.
NEVER_READY = """
import threading
from outplay.protocols import uci
uci.dialogue.Thinker._compile = lambda *arguments: threading.Event().wait()
uci.main()
"""


class Gui:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | AS_PYTHON,
            encoding="latin-1",
        )

    def ask(self, *commands, until):
        """The lines up to the first that starts with `until`."""
        print(*commands, sep="\n", file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line.strip())
            if line.startswith(until):
                return lines
        raise AssertionError(f"the engine ended after {lines}")

    def close(self):
        try:
            return self.process.communicate("quit\n", timeout=60)[0].splitlines()
        finally:
            self.process.kill()


def best_moves(lines):
    return [line.split()[1] for line in lines if line.startswith("bestmove")]


@pytest.fixture(scope="module")
def started():
    gui = Gui("-m", "outplay", "uci")
    yield gui
    gui.close()


@pytest.fixture
def gui(started):
    """A test starts with an idle engine, and must leave no answer unread."""
    assert started.ask("ucinewgame", f"position fen {PAWNS}", "isready", until="readyok") == ["readyok"]
    yield started
    assert started.ask("stop", "isready", until="readyok") == ["readyok"]


@pytest.fixture(scope="module")
def engine():
    command = [sys.executable, "-c", "from outplay.protocols.uci import main; main()"]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=200, env=os.environ | AS_PYTHON) as engine:
        yield engine


def test_mates_are_counted_in_moves_and_lines_are_legal(engine):
    board = chess.Board(MATE_IN_TWO)
    found = engine.analyse(board, chess.engine.Limit(mate=2))
    assert found["score"].relative == chess.engine.Mate(2)
    assert {"depth", "nodes", "nps", "time"} <= found.keys()
    board.push(found["pv"][0])
    assert engine.analyse(board, chess.engine.Limit(depth=4))["score"].relative == chess.engine.Mate(-1)
    for move in found["pv"][1:]:
        board.push_uci(move.uci())
    assert board.is_checkmate()
    assert engine.analyse(board, chess.engine.Limit(depth=1))["score"].relative == chess.engine.Mate(0)
    assert engine.play(board, chess.engine.Limit(depth=1)).move is None


def test_several_lines_and_chosen_moves(engine):
    board = chess.Board("4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1")
    lines = engine.analyse(board, chess.engine.Limit(depth=2), multipv=3)
    scores = [line["score"].relative for line in lines]
    assert (lines[0]["pv"][0].uci(), scores) == ("e4d5", sorted(scores, reverse=True))
    assert len({line["pv"][0] for line in lines}) == 3
    only = chess.Move.from_uci("e4e5")
    assert engine.play(board, chess.engine.Limit(nodes=200), root_moves=[only]).move == only


def test_several_threads_find_the_same_mate(engine):
    board = chess.Board("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    found = engine.analyse(board, chess.engine.Limit(depth=9), multipv=2, options={"Threads": 3})
    assert found[0]["score"].relative == chess.engine.Mate(3)
    assert found[0]["pv"][0].uci() == "f6a6" != found[1]["pv"][0].uci()


def test_a_game_on_the_clock_with_pondering_and_a_skill_level(engine):
    board = chess.Board(PAWNS)
    limit = chess.engine.Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, remaining_moves=30)
    for turn in range(4):
        options = {"Skill Level": 0, "Hash": 1} if turn == 3 else {}
        played = engine.play(board, limit, ponder=turn < 2, options=options)
        assert played.move in board.legal_moves
        board.push(played.move)
        board.push(played.ponder if turn == 0 and played.ponder else list(board.legal_moves)[-1])


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("xyzzy \xff\x1b", "unknown command"),
        ("setoption name Hash value lots", "Hash must be from 1"),
        ("setoption name hash value 1000000", "MB of memory"),
        ("setoption name Skill Levle value 3", "Did you mean 'Skill Level'"),
        ("setoption Ponder", "write setoption name"),
        ("setoption name BookFile value no such book.bin", "cannot read the book no such book.bin"),
        pytest.param("x" * (1 << 21), "longer than the limit", id="long"),
    ],
)
def test_a_bad_command_is_reported_and_changes_nothing(gui, command, complaint):
    said, _ = gui.ask(command, "isready", until="readyok")
    assert said.startswith("info string ")
    assert complaint in said
    assert best_moves(gui.ask("go depth 1 searchmoves e1d1", until="bestmove")) == ["e1d1"]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("position", "write startpos or fen"),
        ("position fen 8/8/8/8/8/8/8/K7 w - - 0 1", "no king"),
        ("position startpos moves e2e4 e2e4", "move 2: 'e2e4' is illegal"),
        pytest.param("position startpos moves" + " e2e4" * (1 << 18), "longer than the limit", id="long"),
    ],
)
def test_a_refused_position_has_no_move_until_the_next(gui, command, complaint):
    said, _ = gui.ask(command, "isready", until="readyok")
    assert said.startswith("info string ")
    assert complaint in said
    for order in (
        "depth 1",
        "movetime 600000",
        "wtime 9000 btime 9000",
        "mate 2",
        "nodes 9 searchmoves e1d1",
    ):
        assert best_moves(gui.ask(f"go {order}", until="bestmove")) == ["0000"]
    for order, release in [("", "stop"), ("infinite", "stop"), ("ponder", "stop"), ("ponder", "ponderhit")]:
        lines = gui.ask(f"go {order}", until="info string") + gui.ask("isready", until="readyok")
        assert (best_moves(lines), best_moves(gui.ask(release, until="bestmove"))) == ([], ["0000"])
    lines = gui.ask(f"position fen {PAWNS} moves 0000", "go depth 1 searchmoves e8d8", until="bestmove")
    assert best_moves(lines) == ["e8d8"]


def test_unknown_words_before_a_command_are_skipped(gui):
    lines = gui.ask("# go depth 1", "joho isready", until="readyok")
    assert lines == ["info string unknown command 'joho'", "readyok"]


def test_a_bad_go_still_gets_its_move(gui):
    lines = gui.ask("go depth 1 nodes many searchmoves a1a2 e2e3", until="bestmove")
    assert (sum(line.startswith("info string") for line in lines), best_moves(lines)) == (2, ["e2e3"])
    assert best_moves(gui.ask("go wtime -20 btime 0", until="bestmove")) != ["(none)"]


def test_positions_are_extended_and_taken_back(gui):
    shuffle = "e1d1 e8d8 d1e1 d8e8"
    for moves, only in [(shuffle, "e1f1"), (f"{shuffle} e2e4", "e7e5"), (f"{shuffle} e2e3 e7e6", "e3e4")]:
        lines = gui.ask(f"position fen {PAWNS} moves {moves}", f"go depth 1 searchmoves {only}", until="best")
        assert best_moves(lines) == [only]
    lines = gui.ask(f"position fen {PAWNS} moves e1d1", "go depth 1 searchmoves e8d8", until="bestmove")
    assert best_moves(lines) == ["e8d8"]


@pytest.mark.parametrize(("order", "release"), [("infinite", "stop"), ("ponder movetime 1", "ponderhit")])
@pytest.mark.parametrize("position", [f"fen {PAWNS}", "startpos moves f2f3 e7e5 g2g4 d8h4"])
def test_an_open_search_answers_only_when_released(gui, position, order, release):
    lines = gui.ask(f"position {position}", f"go {order} depth 1", until="info depth")
    assert best_moves(lines + gui.ask("isready", until="readyok")) == []
    assert len(best_moves(gui.ask(release, until="bestmove"))) == 1


def test_every_go_gets_one_move_in_order(gui):
    for _ in range(10):
        gui.ask("go infinite", "stop", "stop", until="bestmove")
    orders = ["go searchmoves e2e3", "go depth 2 searchmoves e2e4", "go movetime 1 searchmoves e1d1"]
    assert best_moves(gui.ask(*orders, until="bestmove e1d1")) == ["e2e3", "e2e4", "e1d1"]


def test_the_book_is_used_once_it_is_switched_on(gui, tmp_path):
    key = chess.polyglot.zobrist_hash(chess.Board(PAWNS))
    (tmp_path / "my book.bin").write_bytes(key.to_bytes(8) + (4 << 6 | 3).to_bytes(2) + b"\0\1\0\0\0\0")
    lines = gui.ask(f"setoption name BookFile value {tmp_path / 'my book.bin'}", "go depth 1", until="best")
    assert "info string book move" not in lines
    lines = gui.ask("setoption name OwnBook value true", "go depth 1", until="bestmove")
    gui.ask("setoption name BookFile value <empty>", "isready", until="readyok")
    assert lines == ["info string book move", "bestmove e1d1"]


def test_it_answers_while_it_compiles():
    gui = Gui("-c", NEVER_READY)
    try:
        assert gui.ask("uci", until="uciok")[0].startswith("id name Outplay")
        assert gui.ask("go depth 9", "isready", until="readyok") == ["readyok"]
        (move,) = best_moves(gui.ask("stop", until="bestmove"))
        assert chess.Move.from_uci(move) in chess.Board().legal_moves
        assert gui.ask("isready", "go infinite", until="readyok") == ["readyok"]
    finally:
        last = gui.close()
    assert (len(best_moves(last)), gui.process.returncode) == (1, 0)


def test_the_end_of_input_lets_a_search_finish():
    script = f"\ufeffposition fen {MATE_IN_TWO}\r\n\r\n  go\tdepth 4\r\ngo infinite"
    done = run("uci", stdin=script, env=AS_PYTHON)
    assert (done.returncode, len(best_moves(done.stdout.splitlines()))) == (0, 2)
    assert "score mate 2" in done.stdout.partition("bestmove")[0]
    assert "not for TicTacToe" in run("uci", "tictactoe").stderr


@pytest.mark.parametrize(
    ("seconds", "increment", "period", "moves"),
    [(60, 0, 0, 100), (1, 0.1, 0, 500), (0.05, 2, 0, 500), (10, 0, 40, 200), (1, 0, 1, 20)],
)
def test_the_clock_lasts_if_every_move_takes_its_longest(seconds, increment, period, moves):
    left, overhead = seconds, 0.01
    for move in range(moves):
        to_go = period - move % period if period else 0
        aim, longest = share_of_clock(left, increment, to_go, overhead)
        assert 0 <= aim <= longest < math.inf
        assert move > 0 or aim > min(seconds / 100, 0.01)
        left -= longest + overhead / 2
        assert left > 0
        left += increment + seconds * (to_go == 1)


def test_a_search_left_without_a_limit_by_ponderhit_gives_way_to_the_next(gui):
    assert best_moves(gui.ask("go ponder", "ponderhit", "go depth 1", until="bestmove"))
    assert best_moves(gui.ask(until="bestmove"))
