"""Functions that never answer or try to end the program, and flags that fall."""

import itertools
import random
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import chess
import pytest
from commands import run
from match_helpers import wait_until

import outplay
from outplay.arena import clocked_calls, endings


@pytest.fixture(autouse=True)
def no_warm_up(monkeypatch):
    monkeypatch.setattr(clocked_calls, "WARM_UP_SECONDS", 0)


def played(game, *players, **options):
    games = []
    outplay.match(game, *players, **{"games": 2, "seed": 1, **options}, on_game=games.append)
    return games


def loops(game):
    while True:
        pass


def sleeps(game):
    threading.Event().wait()


def searches(game):
    return outplay.search(outplay.load("connect4"), time=1000)


@pytest.mark.parametrize("player", [loops, sleeps, searches])
@pytest.mark.parametrize("on_a_thread", [False, True])
def test_a_function_that_never_answers_loses_on_time(player, on_a_thread):
    before = set(threading.enumerate())
    with ThreadPoolExecutor(1) as pool:
        call = (
            (lambda *a, **k: pool.submit(*a, **k).result()) if on_a_thread else lambda f, *a, **k: f(*a, **k)
        )
        games = call(played, "tictactoe", player, "random", clock=0.05)
    assert [(game["ending"], game["forfeit"]["player"]) for game in games] == [("time", player.__name__)] * 2
    wait_until(lambda: player is sleeps or set(threading.enumerate()) <= before)


@pytest.mark.parametrize("recurses", [False, True])
def test_one_that_swallows_every_exception_stops_using_the_processor(recurses):
    turns = [0]

    def stubborn(game):
        while True:
            try:
                while True:
                    turns[0] += 1
            except BaseException:
                if recurses:
                    return stubborn(game)

    assert [game["ending"] for game in played("tictactoe", stubborn, "random", clock=0.05)] == ["time"] * 2
    wait_until(lambda: turns[0] == (time.sleep(0.1) or turns[0]))


def test_a_stopped_function_cleans_up_and_plays_the_next_game():
    lock, calls = threading.Lock(), itertools.count()

    def once_stuck(game):
        with lock:
            return min(game.moves()) if next(calls) else loops(game)

    assert [game["ending"] for game in played("tictactoe", once_stuck, "random", clock=1)] == [
        "time",
        "finished",
    ]


def test_a_slow_first_call_is_left_to_finish(monkeypatch):
    monkeypatch.setattr(clocked_calls, "WARM_UP_SECONDS", 60)
    table = []

    def prepares(game):
        table[:] = table or [time.sleep(0.8)]
        return min(game.moves())

    assert [game["ending"] for game in played("tictactoe", prepares, "random", clock=0.5)] == [
        "time",
        "finished",
    ]


@pytest.mark.parametrize("clock", [None, 60])
@pytest.mark.parametrize("error", [SystemExit(0), GeneratorExit(), StopIteration(), BaseException("odd")])
def test_no_exception_ends_a_match_as_a_success(error, clock):
    def leaves(game):
        raise error

    with pytest.raises(outplay.GameError, match=r"test_faulty_players.py, line \d+, in leaves") as caught:
        played("tictactoe", leaves, "random", clock=clock)
    assert caught.value.__cause__ is error


@pytest.mark.parametrize(
    ("source", "player"),
    [
        ("sys.exit()", "bot.py:bot"),
        ("class Bot(Base):\n    def __init__(self): sys.exit(0)", "bot.py:Bot"),
        (
            "class Bot(Base):\n    hint_compile = False\n    def evaluate(self, player): sys.exit(0)",
            "bot.py:Bot",
        ),
    ],
)
def test_nor_does_an_exit_elsewhere_in_a_players_file(tmp_path, source, player):
    base = "import sys, outplay\nBase = type(outplay.load('tictactoe'))\n"
    (tmp_path / "bot.py").write_text(base + source)
    done = run("match", "tictactoe", player, "random", "--depth", 1, cwd=tmp_path)
    assert (done.returncode, "bot.py, line" in done.stderr, "called exit(" in done.stderr) == (2, True, True)


@pytest.mark.parametrize("clock", [None, 1000])
@pytest.mark.parametrize(
    ("number", "ending"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_signals_still_stop_the_match(clock, number, ending):
    def signalled(game):
        signal.raise_signal(number)
        loops(game)

    usual = signal.signal(signal.SIGTERM, lambda *_: sys.exit(3))
    try:
        with pytest.raises(ending):
            played("tictactoe", signalled, "random", clock=clock)
    finally:
        signal.signal(signal.SIGTERM, usual)


def test_a_flag_against_a_side_that_cannot_mate_is_a_draw(tmp_path):
    start = outplay.load("chess", "4k3/8/8/8/8/8/4R3/4K2B b - - 0 1")
    bare, armed = played(start, loops, "random", clock=0.05, export=tmp_path / "games.pgn")[::-1]
    assert (bare["ending"], bare["places"], bare["forfeit"]["player"]) == ("time", [1, 2], "loops")
    assert (armed["ending"], armed["places"], armed["payoffs"]) == ("time", [1, 1], [0, 0])
    assert "forfeit" not in armed and '[Result "1/2-1/2"]' in (tmp_path / "games.pgn").read_text()


def test_who_cannot_mate_is_as_python_chess_says():
    dice, verdicts = random.Random(1), []
    while len(verdicts) < 3000:
        board = chess.Board(None)
        pieces = ["K", "k", *dice.choices("NNBBBnnbbbPpRrQq", k=dice.randrange(5))]
        for piece, square in zip(pieces, dice.sample(range(64), len(pieces)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        board.turn = dice.random() < 0.5
        if board.is_valid():
            verdicts.append(endings.is_drawn_by_flag(outplay.load("chess", board.fen())))
            assert verdicts[-1] == board.has_insufficient_material(not board.turn), board.fen()
    assert 500 < sum(verdicts) < 2500
