"""A match file is resumed by the players that began it, and by no others."""

import functools
import shutil
import sqlite3
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from match_helpers import HELPER_STYLES, games_in, lines_in, write_bots, write_files

import outplay


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    """Some of the players add to it."""
    monkeypatch.setattr(sys, "path", sys.path.copy())


SCRIPT = """
import argparse, collections, functools, pathlib, random, sys, time
import numpy, outplay
import early

BEGAN, KEYS = time.time(), [random.getrandbits(64) for _ in range(9)]
OFFSET, TABLE, NAMES = 0, numpy.array([1, 2, 3]), {"a", "b", "c"}
CONFIG, calls, cache, dice = {"sign": 1, "calls": 0}, 0, {}, random.Random()
args = argparse.Namespace(games=int(sys.argv[1]), skill=2)
UNUSED = 5

def rank(move, power=1):
    return CONFIG["sign"] * move**power + OFFSET + TABLE[0] + len(NAMES) + args.skill + early.BIAS

def bot(game):
    global calls
    import late
    calls, cache[str(game)] = calls + 1, (BEGAN, KEYS, dice.random())
    CONFIG["calls"] += 1
    print("called", file=open(LOG, "a"))
    assert late.FLAG and pathlib.Path("weights.txt").read_text() not in {"x", "y", "z"}
    return min(game.moves(), key=rank)

class Agent:
    TEMPO = 3
    def __init__(self, depth):
        self.depth, self.seen = depth, collections.Counter()
    def __call__(self, game, extra):
        self.seen[str(game)] += self.TEMPO
        return list(game.moves())[-1]

def maker(shift):
    return lambda game: list(game.moves())[shift]

class Board(type(outplay.load("tictactoe"))):
    def evaluate(self, player):
        return 0.25

LOG = "log.txt"
players = {"a": bot, "b": functools.partial(Agent(depth=4), extra=7), "c": maker(0)}
for games in (args.games, args.games + 6):
    print(outplay.match(Board(), players, games=games, out="out.jsonl", export="all.txt").games)
"""
FILES = {
    "main.py": SCRIPT,
    "early.py": "BIAS = 0",
    "late.py": "FLAG = 1",
    "weights.txt": "1",
    "log.txt": "old",
}


def run_script(folder, games):
    return subprocess.run(
        [sys.executable, "-B", "main.py", str(games)], cwd=folder, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("begun"), FILES)
    done = run_script(folder, 6)
    assert done.stdout.split() == ["6", "12"], done.stderr
    return folder


def edited(begun, folder, name, old, new):
    shutil.copytree(begun, folder, dirs_exist_ok=True)
    assert old in FILES[name]
    write_files(folder, {name: FILES[name].replace(old, new)})
    return run_script(folder, 18)


def test_state_and_edits_elsewhere_in_a_moved_script_do_not_count(begun, tmp_path):
    done = edited(begun, tmp_path, "main.py", "UNUSED = 5", "\n# a note\nUNUSED = 6\ndef other(): pass")
    assert (done.stdout.split(), lines_in(tmp_path / "out.jsonl")) == (["18", "24"], 24), done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "culprit"),
    [
        ("main.py", "return min(", "return max(", "player 1: bot"),
        ("main.py", "+ OFFSET", "- OFFSET", "player 1: rank"),
        ("main.py", "power=1", "power=2", "player 1: rank"),
        ("main.py", "NAMES = 0,", "NAMES = 1,", "player 1: OFFSET"),
        ("main.py", "[1, 2, 3]", "[1, 2, 4]", "player 1: TABLE"),
        ("main.py", '"sign": 1', '"sign": -1', "player 1: CONFIG.sign"),
        ("main.py", "skill=2", "skill=3", "player 1: args.skill"),
        ("early.py", "0", "1", "player 1: early.BIAS"),
        ("late.py", "1", "2", "player 1: late."),
        ("weights.txt", "1", "2", "player 1: weights.txt"),
        ("main.py", "depth=4", "depth=5", "player 2: partial.func.depth"),
        ("main.py", "extra=7", "extra=8", "player 2: partial.extra"),
        ("main.py", "TEMPO = 3", "TEMPO = 4", "player 2: Agent.TEMPO"),
        ("main.py", "maker(0)", "maker(-1)", "player 3: shift"),
        ("main.py", "0.25", "0.5", "the game: Board.evaluate"),
    ],
)
def test_an_edit_to_what_a_script_plays_with_is_refused(begun, tmp_path, name, old, new, culprit):
    done = edited(begun, tmp_path, name, old, new)
    assert f"has been edited ({culprit}" in done.stderr
    assert (tmp_path / "out.jsonl").read_bytes() == (begun / "out.jsonl").read_bytes()


def test_a_function_with_no_file_is_known_by_its_code(tmp_path):
    def play(pick, games):
        exec(f"pick = {pick}\ndef bot(game): return pick(game.moves())", space := {})
        return outplay.match("tictactoe", space["bot"], "random", games=games, out=tmp_path / "out").games

    assert [play("min", games) for games in (2, 4)] == [2, 4]
    with pytest.raises(outplay.ArgumentError, match="has been edited"):
        play("max", 6)


def test_a_player_may_hold_anything(tmp_path):
    chain = functools.reduce(lambda rest, _: [rest], range(5000), [])
    held = sqlite3.connect(":memory:"), threading.Lock(), np.random.default_rng().integers, chain

    gone = weakref.proxy(set())

    def bot(*arguments, pick):
        assert gone is not None
        return pick(arguments[-1].moves())

    def play(pick, games):
        player = functools.partial(bot, *held, pick=pick)
        return outplay.match("tictactoe", player, "random", games=games, out=tmp_path / "out").games

    assert [play(min, games) for games in (2, 4)] == [2, 4]
    with pytest.raises(outplay.ArgumentError, match=r"partial\.pick"):
        play(max, 6)
    held[0].close()


@pytest.mark.parametrize("style", sorted(HELPER_STYLES.keys() - {"late path"}))
def test_a_files_helper_counts_wherever_it_is_imported(tmp_path, style):
    play = functools.partial(outplay.match, "tictactoe", *write_bots(tmp_path, style), out=tmp_path / "out")
    assert [play(games=games).games for games in (2, 4)] == [2, 4]
    write_bots(tmp_path, style, ("min", "min"))
    with pytest.raises(outplay.ArgumentError, match=r"has been edited \(player 2: .*util.py\)"):
        play(games=6)


def test_so_does_its_data_but_not_its_log(tmp_path):
    source = """
import pathlib
DATA, LOG = (pathlib.Path(__file__).with_name(name) for name in ("index.txt", "log.txt"))
def bot(game):
    with open(LOG, "a") as log:
        log.write(".")
    return list(game.moves())[int(DATA.read_text())]
"""
    write_files(tmp_path, {"bot.py": source, "index.txt": "0", "log.txt": "."})
    play = functools.partial(
        outplay.match, "tictactoe", f"{tmp_path}/bot.py:bot", "random", out=tmp_path / "out"
    )
    assert [play(games=games).games for games in (2, 4, 6)] == [2, 4, 6]
    write_files(tmp_path, {"index.txt": "-1"})
    with pytest.raises(outplay.ArgumentError, match=r"player 1: index\.txt"):
        play(games=8)


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A game, a player and their helpers, with the match files that the first release made of them."""
    for file in Path(__file__).with_name("first_release").iterdir():
        shutil.copy(file, tmp_path / file.name.removesuffix(".txt"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_first_releases_files_resume(released):
    def lowest(game):
        return min(game.moves())

    for name, player in (("file.jsonl", "bot.py:bot"), ("function.jsonl", lowest)):
        before = (released / name).read_bytes()
        assert [outplay.match("pile.py", player, "random", games=n, out=name).games for n in (6, 8)] == [6, 8]
        assert (released / name).read_bytes().startswith(before) and lines_in(released / name) == 8


def test_they_are_still_refused_after_an_edit(released):
    write_files(released, {"steps.py": "STEPS = (1, 3)"})
    with pytest.raises(outplay.ArgumentError, match=r"line 1.*has been edited"):
        outplay.match("pile.py", "bot.py:bot", "random", games=6, out="file.jsonl")


def test_their_forfeits_for_a_missing_engine_are_played_again(released):
    mock = Path(__file__).with_name("mock_engine.py")
    write_files(released, {"engine": f'#!/bin/sh\nexec "{sys.executable}" "{mock}" uci plain log'})
    (released / "engine").chmod(0o755)
    for _ in range(2):
        result = outplay.match("tictactoe", "uci:./engine", "random", games=2, out="missing.jsonl")
        assert (result.games, result.standings[0].forfeits) == (2, 0)
    assert [game["ending"] for game in games_in(released / "missing.jsonl")] == ["missing", "finished"] * 2
