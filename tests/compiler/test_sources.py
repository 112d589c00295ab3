"""Games run wherever they are defined, and compile wherever their source can be had."""

import linecache
import logging
import subprocess
import sys

import pytest

import outplay

GAME = """
import outplay

class Pile(outplay.Game):
    def __init__(self):
        self.left, self.player = 7, 0

    def moves(self):
        return [n for n in (1, 2) if n <= self.left]

    def play(self, move):
        self.left -= move
        self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1
"""
SCRIPT = GAME + "result = outplay.solve(Pile())\nprint(result.compiled, result.move)\n"


def output_of(*arguments):
    finished = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    return finished.stdout.strip(), finished.stderr


def define(text, filename):
    namespace = {"__name__": "__main__"}
    exec(compile(text, filename, "exec"), namespace)
    return namespace["Pile"]()


def test_a_script_compiles_and_an_edit_is_not_served_from_the_cache(tmp_path):
    script = tmp_path / "pile.py"
    script.write_text(SCRIPT)
    assert output_of(script) == ("True 1", "")
    script.write_text(SCRIPT.replace("(1, 2)", "(1, 2, 3)"))
    assert output_of(script) == ("True 3", "")


def test_a_command_compiles():
    assert output_of("-c", SCRIPT) == ("True 1", "")


@pytest.mark.skipif(sys.version_info < (3, 13), reason="an older prompt keeps nothing that is piped to it")
def test_a_game_typed_at_the_prompt_compiles():
    typed = SCRIPT.replace("\n\n    def", "\n    def").replace("\nresult", "\n\nresult")
    finished = subprocess.run([sys.executable, "-qi"], input=typed, capture_output=True, text=True)
    assert finished.stdout.strip() == "True 1", finished.stderr


def test_rules_with_annotated_classes_are_kept_for_a_warm_start(tmp_path, monkeypatch, caplog):
    helpers = (
        "import dataclasses, enum, typing\n"
        "class Take(typing.NamedTuple):\n    size: int = 2\n"
        "@dataclasses.dataclass(frozen=True, slots=True)\nclass Box:\n    take: Take | None\n"
        "class Kind(enum.IntEnum):\n    ONE: int = 1\n"
    )
    (path := tmp_path / "pile.py").write_text(
        helpers + GAME.replace("-= move", "-= Box(Take(move)).take.size * Kind.ONE")
    )
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    caplog.set_level(logging.DEBUG, "outplay")
    assert outplay.perft(outplay.load(path), 3) == 8
    assert "cannot be kept" not in caplog.text and list(tmp_path.glob("*.trails"))


def test_a_notebook_cell_compiles(monkeypatch):
    monkeypatch.setitem(linecache.cache, "<cell-1>", (len(GAME), None, GAME.splitlines(True), "<cell-1>"))
    result = outplay.solve(define(GAME, "<cell-1>"))
    assert (result.compiled, result.move) == (True, 1)


def test_a_game_with_no_source_runs_as_python():
    with pytest.warns(outplay.BridgeWarning, match="source of Pile.* cannot be found"):
        result = outplay.solve(define(GAME, "<nowhere>"))
    assert (result.compiled, result.move) == (False, 1)


def test_a_file_edited_after_it_was_imported_is_not_trusted(tmp_path):
    path = tmp_path / "pile.py"
    path.write_text(GAME.replace("(1, 2)", "(1, 3)"))
    with pytest.warns(outplay.BridgeWarning, match="changed after it was imported"):
        assert outplay.perft(define(GAME, str(path)), 3) == 8


def test_a_cached_widening_survives_its_line_moving(tmp_path):
    wide = GAME.replace("self.left -= move", "self.left -= move\n        self.seen[self.left] = 1")
    wide = wide.replace("7, 0", "7, 0\n        self.seen = {7: 1}")
    for name, text in (("first.py", wide), ("second.py", "\n" + wide)):
        (tmp_path / name).write_text(text)
        assert outplay.perft(define(text, str(tmp_path / name)), 3) == 8
