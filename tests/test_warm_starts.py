"""A later process skips translation only while everything that the rules depend on is as it was."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import answers, write_race

GAME = """
import abc, builtins, dataclasses, enum, functools, os, pathlib, typing
import outplay
import helper
{top}

class Fan(outplay.Game):
    def __init__(self):
        self.total, self.player = 0, 0
        {setup}

    def moves(self):
        return range({width})

    def play(self, move):
        self.total += move
        {play}

    def payoff(self, player):
        return 0
{bottom}
"""
PIECE = "class Piece:\n    def __init__(self): self.worth = 1\n"

# Each game has one number, N, which is then edited.
IN_THE_SOURCE = {
    "a rule": {"width": "N + self.total"},
    "a helper in another module": {"helper": "def width(): return N", "width": "helper.width()"},
    "a default": {"top": "def width(n=N, *, m=N): return n * m", "width": "width()"},
}
# Here N comes from the environment, so that no file changes.
IN_THE_PROCESS = {
    "a global": {"top": "WIDTH = N", "width": "WIDTH"},
    "a nested table": {"top": "TABLE = {'a': [(1, N)] * 40}", "width": "TABLE['a'][self.total][1]"},
    "an attribute": {"setup": "self.size = N", "width": "self.size"},
    "an attribute that hides the class's": {
        "bottom": "Fan.size = 2", "setup": "if N > 2: self.size = N", "width": "self.size"
    },
    "a patched method": {
        "bottom": "    def width(self): return 2\nif N > 2: Fan.width = lambda self: 3",
        "width": "self.width()",
    },
    "a patched default": {"top": "def width(n=1): return n\nwidth.__defaults__ = (N,)", "width": "width()"},
    "a patched built-in": {"top": "builtins.WIDTH = N", "width": "WIDTH"},
    "a closure in a table": {
        "top": "def make(n): return lambda: n\nWIDTHS = [make(1), make(N)]",
        "width": "WIDTHS[self.total < 9]()",
    },
    "a base class": {
        "top": "class A:\n    size = 2\nclass B:\n    size = 3\nclass Shape((A, B)[N - 2]): pass",
        "width": "Shape().size",
    },
    "a registered class": {
        "top": PIECE + "class Heavy(abc.ABC): pass\nif N > 2: Heavy.register(Piece)",
        "width": "2 + isinstance(Piece(), Heavy)",
    },
    "an enum's value": {
        "top": "class Size(enum.Enum):\n    SMALL = 1\n    LARGE = N",
        "setup": "self.size = Size.LARGE",
        "play": "self.size = Size.SMALL if move else self.size",
        "width": "self.size.value",
    },
    "what a special method reads": {
        "top": "STARS = N\nclass Mark(enum.Enum):\n    X = 1\n    def __str__(self): return '*' * STARS",
        "width": "len(str(Mark.X))",
    },
    "a special method beside a method that imports": {
        "top": "STARS = N\nclass Mark(enum.Enum):\n    X = 1\n    def __str__(self): return '*' * STARS\n"
        "    def picture(self): import xml",
        "width": "len(str(Mark.X))",
    },
    "a class with an old kind of abstract method": {
        "top": "class Shape(abc.ABC):\n    size = N\n    @abc.abstractclassmethod\n    def make(cls): pass",
        "width": "Shape.size",
    },
    "what a tabulated function reads": {
        "top": "SIZES = {'x': N, 'o': 1}\ndef size(mark): return " + " + ".join(["SIZES[mark] // 2"] * 9),
        "setup": "self.mark = 'x'", "play": "self.mark = 'xo'[move % 2]",
        "width": "size(self.mark) // 9 + SIZES[self.mark]",
    },
    "a field's default": {
        "top": "@dataclasses.dataclass(frozen=True)\nclass Box:\n    size: int = N\n"
        "class Pair(typing.NamedTuple):\n    size: int = N",
        "width": "Box().size + Pair().size",
    },
    "a class met only in the position": {
        "top": PIECE + "    bonus = N",
        "setup": "self.piece = Piece()",
        "play": "self.piece.worth += 1",
        "width": "self.piece.worth + self.piece.bonus",
    },
    "a cached function's answer": {
        "top": "@functools.cache\ndef table(size): return (N,) * size", "width": "table(9)[self.total]"
    },
    "the type of the starting position": {
        "setup": "self.step = (1, 2.5)[N - 2]", "play": "self.step += 1", "width": "int(self.step * 2)"
    },
    "a list that is in the position twice": {
        "setup": "self.row = [2]; self.seen = self.row if N > 2 else [2]",
        "play": "self.row[0] += 1",
        "width": "self.seen[0]",
    },
    "a large constant that is in the position": {
        "setup": "self.row = [2] * 300; self.seen = self.row if N > 2 else [2] * 300",
        "play": "self.row[0] += 1",
        "width": "self.seen[0]",
    },
    "a widening": {
        "setup": "self.cells = [0] * 10", "play": "self.cells[1] += 500",
        "top": "STEP = N", "width": "self.cells[1] // 400 + STEP",
    },
}  # fmt: skip
NEVER_KEPT = {
    "the order of a set": {"top": "NAMES = {'a' * n for n in range(1, 9)}", "width": "len([*NAMES][0])"},
    "the order of a folded set": {
        "top": "NAMES = frozenset('a' * n for n in range(1, 9))", "width": "len(tuple(NAMES)[0])"
    },
    "an import in a rule": {
        "helper": "import os\nSIZE = N", "top": "def width():\n    from helper import SIZE\n    return SIZE",
        "width": "width()",
    },
}  # fmt: skip
CASES = IN_THE_SOURCE | IN_THE_PROCESS | NEVER_KEPT


def write(folder, name, number):
    """Every case is a class of one name, in a file of one name."""
    text = str(number) if name in IN_THE_SOURCE else "int(os.environ['WIDTH'])"
    parts = {"top": "", "setup": "", "play": "", "bottom": "", "helper": ""}
    parts |= {part: re.sub(r"\bN\b", text, source) for part, source in CASES[name].items()}
    (folder / name).mkdir(exist_ok=True)
    (folder / name / "helper.py").write_text(parts["helper"])
    (folder / name / "fan.py").write_text(GAME.format(**parts))
    return folder / name / "fan.py"


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    """What three processes report: the first, one with nothing edited, and one after the edits."""
    folder, reports = tmp_path_factory.mktemp("warm"), []
    for seed, number in enumerate((2, 2, 3), start=1):
        paths = [write(folder, name, number) for name in CASES]
        changes = {"OUTPLAY_CACHE": str(folder / "cache"), "PYTHONHASHSEED": str(seed), "WIDTH": str(number)}
        command = [sys.executable, Path(__file__).with_name("warm_starts.py"), *paths]
        done = subprocess.run(command, env=os.environ | changes, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "Warning" not in done.stderr or number == 3
        reports.append(dict(zip(CASES, map(json.loads, done.stdout.splitlines()), strict=True)))
    return reports


@pytest.mark.parametrize("name", CASES)
def test_every_process_agrees_with_python(processes, name):
    reports = [process[name] for process in processes]
    assert [report["count"] for report in reports] == [report["python"] for report in reports]
    assert len({report["count"] for report in reports}) > 1


@pytest.mark.parametrize("name", CASES)
def test_nothing_is_translated_until_something_changes(processes, name):
    assert [process[name]["translated"] for process in processes] == [True, name in NEVER_KEPT, True]


def test_a_kept_kernel_is_not_used_without_its_machine_code(tmp_path):
    cache, path = {"OUTPLAY_CACHE": str(tmp_path / "cache")}, write_race(tmp_path)
    assert answers("perft", path, "--depth", 3, env=cache)[0]["count"] == 8
    for code in (tmp_path / "cache").glob("*.code"):
        code.unlink()
    assert answers("perft", path, "--depth", 3, env=cache)[0]["count"] == 8
