"""Starting, watching and ending the processes of a match."""

import contextlib
import json
import subprocess
import sys
import time

import psutil

import outplay


def games_in(path):
    return sorted(map(json.loads, path.read_text().splitlines()), key=lambda game: game["number"])


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextlib.contextmanager
def started(module, *arguments, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def moves_of(game, *players, **options):
    """Those of two games from the start."""
    games = []
    outplay.match(game, *players, games=2, opening_plies=0, on_game=games.append, **options)
    return ["".join(game["moves"]) for game in sorted(games, key=lambda game: game["number"])]


LOW_AND_HIGH = ["19283", "91827"]
"""Tic-tac-toe between the lowest free cell and the highest."""
_PATH = "sys.path.insert(0, os.path.join(os.path.dirname(__file__), {!r}))"
# The top of bot.py, the lines that find `pick` in its function, the file that has it, and other files.
HELPER_STYLES = {
    "early": ("from util import pick", "", "util.py", {}),
    "late": ("", "from util import pick", "util.py", {}),
    "both": ("import util", "import util as again; assert again is util; pick = util.pick", "util.py", {}),
    "by name": (
        "from importlib import import_module",
        "pick = import_module(f'ut{\"il\"}').pick",
        "util.py",
        {},
    ),
    "by __import__": ("", "pick = __import__('util').pick", "util.py", {}),
    "indirect": (
        "import mid",
        "pick = mid.get()",
        "util.py",
        {"mid.py": "def get():\n import util\n return util.pick"},
    ),
    "package": (
        "import kit",
        "import kit.mid; pick = kit.mid.get()",
        "kit/deep/util.py",
        {"kit/__init__.py": "", "kit/mid.py": "def get():\n from .deep import util\n return util.pick"},
    ),
    "folder": ("", "from kit.util import pick", "kit/util.py", {}),
    "circle": (
        "",
        "from mid import pick",
        "util.py",
        {"mid.py": "import loop\nfrom util import *", "loop.py": "import mid"},
    ),
    "own path": (_PATH.format(""), "from util import pick", "util.py", {}),
    "other path": (_PATH.format("lib"), "from util import pick", "lib/util.py", {}),
    "outer path": (_PATH.format("../common"), "from util import pick", "../common/util.py", {}),
    "late path": ("", _PATH.format("lib") + "; from util import pick", "lib/util.py", {}),
    "unpickled": ("import pickle", "import util; pick = pickle.loads(b'cutil\\npick\\n.')", "util.py", {}),
}


def write_bots(folder, style, picks=("min", "max")):
    top, finding, home, others = HELPER_STYLES[style]
    source = f"import os, sys\n{top}\ndef bot(game):\n    {finding}\n    return pick(game.moves())\n"
    places = [folder / name / ("bot" if ".." in home else "") for name in ("low", "high")]
    for place, pick in zip(places, picks, strict=True):
        write_files(place, {"bot.py": source, home: f"pick = {pick}", **others})
    return [f"{place / 'bot.py'}:bot" for place in places]
