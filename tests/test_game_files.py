"""A game from a file: when it is run again, and how it reaches another process."""

import builtins
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import outplay

GAME = """
import outplay
{top}

class Pile(outplay.Game):
    hint_compile = False
    def __init__(self):
        self.left, self.player = {size}, 0
    def moves(self):
        return [n for n in (1, 2) if n <= self.left]
    def play(self, move):
        self.left, self.player = self.left - move, 1 - self.player
    def payoff(self, player):
        return -1 if player == self.player else 1
"""
HERE = "import functools, os, pathlib\nHERE = pathlib.Path(__file__).parent\n"
READERS = {
    "at import": ("SIZE = int((HERE / 'size.txt').read_text())", "SIZE", "size.txt"),
    "in a helper": ("from pile_helper import SIZE", "SIZE", "size.txt"),
    "later": ("size = functools.cache(lambda: int(open(HERE / 'size.txt').read()))", "size()", "size.txt"),
    "by numpy": ("import numpy\nSIZE = numpy.loadtxt(HERE / 'data' / f'{2}.txt')", "int(SIZE)", "data/2.txt"),
    "elsewhere": ("SIZE = int(open(os.environ['PILE_SIZE']).read())", "SIZE", "../far"),
}  # fmt: skip


def edit(path, text):
    """Within the same second, as far as the file says."""
    times = path.stat()
    path.write_text(text)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize("how", READERS)
def test_edited_data_is_read_again_and_nothing_else_causes_a_run(how, tmp_path, monkeypatch):
    top, size, name = READERS[how]
    (folder := tmp_path / "game").joinpath("data").mkdir(parents=True)
    monkeypatch.setenv("PILE_SIZE", str(data := folder / name))
    data.write_text("4")
    (folder / "pile_helper.py").write_text(HERE + READERS["at import"][0])
    log = "\ndef log(): print(1, file=open(HERE / 'log.txt', 'a'))"
    (file := folder / "pile.py").write_text(GAME.format(top=HERE + top + log, size=size))
    opener, first = builtins.open, outplay.load(file)
    for other in ("log.txt", "notes.md"):
        (folder / other).write_text("no part of the game")
    assert type(outplay.load(file)) is type(first)
    edit(data, "6")
    second = outplay.load(file)
    assert (first.left, second.left) == (4, 6)
    assert type(outplay.load(file)) is type(second) and builtins.open is opener


def test_a_helper_imported_late_or_before_a_failure_is_run_again(tmp_path):
    (helper := tmp_path / "late_helper.py").write_text("SIZE = 4")
    top = "def size():\n    from late_helper import SIZE\n    return SIZE"
    (file := tmp_path / "late.py").write_text(GAME.format(top=top, size="size()"))
    assert outplay.load(file).left == 4
    edit(helper, "SIZE = 5")
    assert outplay.load(file).left == 5

    (helper := tmp_path / "zero_helper.py").write_text("SIZE = 0")
    file.write_text(GAME.format(top="from zero_helper import SIZE\nSHARE = 6 // SIZE", size="SHARE"))
    with pytest.raises(ZeroDivisionError):
        outplay.load(file)
    edit(helper, "SIZE = 2")
    assert outplay.load(file).left == 3


PIECES = """
import enum, typing
class Side(enum.Enum):
    LEFT, RIGHT = 0, 1
class Take(typing.NamedTuple):
    size: int
    side: Side
"""
RICH_GAME = """
import dataclasses, outplay
from pieces import Side, Take

def stake():
    return {stake}

class Rich(outplay.Game):
    hint_compile = False
    @dataclasses.dataclass
    class Heap:
        left: int
    def __init__(self):
        self.heap, self.player, self.stake = self.Heap(5), 0, stake
    def moves(self):
        return [Take(n, Side(self.player)) for n in (1, 2) if n <= self.heap.left]
    def play(self, move):
        self.heap.left, self.player = self.heap.left - move.size, 1 - self.player
    def payoff(self, player):
        return self.stake() * (-1 if player == self.player else 1)
"""


def rich_game(folder, stake):
    folder.mkdir(exist_ok=True)
    (folder / "pieces.py").write_text(PIECES)
    (folder / "rich.py").write_text(RICH_GAME.format(stake=stake))
    game = outplay.load(folder / "rich.py")
    game.play(game.moves()[0])
    return game


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_game_and_its_results_pass_between_processes(method, tmp_path):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        pool.submit(int).result()  # so that the worker inherits nothing of the game
        games = [rich_game(tmp_path / "v1.0 é:x", 3), rich_game(tmp_path / "other", 4)]
        for game, stake in zip(games, (3, 4), strict=True):
            result = pool.submit(outplay.solve, game).result()
            assert (result.move, result.value) == (game.moves()[0], stake)
            assert pool.submit(outplay.Game.format_position, game).result() == game.format_position()
        assert pool.submit(outplay.solve, rich_game(tmp_path / "other", 5)).result().value == 5
        with pytest.raises(outplay.ArgumentError, match="depth"):
            pool.submit(outplay.perft, games[0], -1).result()
    assert pickle.loads(pickle.dumps(games[1])).stake() == 4


def test_a_program_that_never_imported_outplay_can_unpickle_a_move(tmp_path):
    move = rich_game(tmp_path, 1).moves()[1]
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    done = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(move, 0), capture_output=True)
    assert done.stdout.decode().strip() == repr(move), done.stderr


def test_errors_pickle():
    for name in filter(lambda name: name.endswith(("Error", "Warning")), outplay.__all__):
        copy = pickle.loads(pickle.dumps(getattr(outplay, name)("the cause")))
        assert (type(copy).__name__, str(copy)) == (name, "the cause")
