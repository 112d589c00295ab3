"""Players and games whose helper modules have the same names."""

import importlib
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import answers, run
from match_helpers import HELPER_STYLES, LOW_AND_HIGH, moves_of, write_bots, write_files

import outplay


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    """Some of the players add to it."""
    monkeypatch.setattr(sys, "path", sys.path.copy())


PILE = """
import outplay

class Pile(outplay.Game):
    def __init__(self):
        self.left, self.player = 7, 0
    def moves(self):
        from util import STEPS
        return [n for n in STEPS if n <= self.left]
    def play(self, move):
        self.left, self.player = self.left - move, 1 - self.player
    def payoff(self, player):
        return -1 if player == self.player else 1
"""


@pytest.mark.parametrize("style", HELPER_STYLES)
def test_each_player_runs_its_own_helper(tmp_path, style):
    assert moves_of("tictactoe", *write_bots(tmp_path, style)) == LOW_AND_HIGH


def test_also_from_several_threads_and_under_a_clock(tmp_path):
    bots = [write_bots(tmp_path / style, style) for style in ("late", "by name", "package")]
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda pair: moves_of("tictactoe", *pair, clock=600), bots * 10)
    assert list(found) == [LOW_AND_HIGH] * 30


@pytest.mark.parametrize("compiles", [True, False])
def test_the_game_has_its_own_too(tmp_path, compiles):
    write_files(tmp_path, {"pile.py": f"{PILE}    hint_compile = {compiles}", "util.py": "STEPS = (1, 2)"})
    low, high = write_bots(tmp_path, "late")
    assert moves_of(tmp_path / "pile.py", low, high) == ["12121", "21211"]
    write_files(tmp_path / "other", {"pile.py": PILE, "util.py": "STEPS = (1, 2, 3, 4, 5, 6)"})
    games = [outplay.load(folder / "pile.py") for folder in (tmp_path, tmp_path / "other")]
    assert [outplay.solve(game).value for game in games * 2] == [1, -1] * 2


def test_a_player_without_the_helper_does_not_get_anothers(tmp_path):
    low, high = write_bots(tmp_path, "late")
    (tmp_path / "high" / "util.py").unlink()
    done = run("match", "tictactoe", low, high, "--opening-plies=0")
    assert (done.returncode, "No module named 'util'" in done.stderr) == (2, True)


@pytest.mark.parametrize("first", ["", "import util"])
def test_a_script_keeps_its_own(tmp_path, first):
    low, _ = write_bots(tmp_path, "late")
    script = f"""{first}
import outplay
def mine(game):
    import util
    return util.pick(game.moves())
show = lambda game: print("".join(game["moves"]))
outplay.match("tictactoe", {low!r}, mine, games=2, opening_plies=0, on_game=show)
"""
    write_files(tmp_path / "script", {"main.py": script, "util.py": "pick = max"})
    done = subprocess.run([sys.executable, tmp_path / "script" / "main.py"], capture_output=True, text=True)
    assert done.stdout.split() == LOW_AND_HIGH, done.stderr


def test_the_working_folder_does_not_hide_a_helper(tmp_path):
    write_files(tmp_path, {"util.py": "pick = None"})
    games = answers(
        "match", "tictactoe", *write_bots(tmp_path, "late"), "--games=2", "--opening-plies=0", cwd=tmp_path
    )
    assert ["".join(game["moves"]) for game in games[:-1]] == LOW_AND_HIGH


def test_a_helper_that_the_program_imported_is_shared_until_it_is_edited(tmp_path, monkeypatch):
    source = PILE.replace("util", "shared_steps")
    write_files(tmp_path, {"pile.py": source, "shared_steps.py": "STEPS = (1, 2)"})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "shared_steps", raising=False)
    importlib.import_module("shared_steps").STEPS = (4,)
    assert outplay.load(tmp_path / "pile.py").moves() == [4]
    write_files(tmp_path, {"shared_steps.py": "STEPS = (1, 3)"})
    assert outplay.load(tmp_path / "pile.py").moves() == [1, 3]
    assert sys.modules.pop("shared_steps").STEPS == (4,)


def test_what_a_late_helper_defines_pickles_as_its_own(tmp_path):
    moves = []
    for size in (1, 2):
        util = f"import enum\nclass Step(enum.IntEnum):\n    ONLY = {size}\nSTEPS = list(Step)"
        write_files(tmp_path / str(size), {"pile.py": PILE, "util.py": util})
        moves += outplay.load(tmp_path / str(size) / "pile.py").moves()
    assert [pickle.loads(pickle.dumps(move)) is move for move in moves] == [True, True]


def test_a_file_without_helpers_leaves_the_import_system_alone(tmp_path):
    write_files(tmp_path, {"pile.py": PILE.replace("from util import STEPS", "STEPS = 1, 2")})
    program = "import outplay; usual = __import__; outplay.load('pile.py'); assert __import__ is usual"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
