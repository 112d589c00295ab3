"""A Python game that takes Outplay along."""

import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

import outplay

ROOT = Path(__file__).parents[2]
PROGRAM = """
import outplay
from nim import Nim

class Short(Nim):
    def moves(self):
        return list(super().moves())[:1]

found = outplay.search(Short(), depth=2)
print(found.compiled, found.move == Short().moves()[0])
"""
ZIPPED = """
import outplay
from fastapi.testclient import TestClient
from outplay.core import own_source
from outplay.web.app import create_app

assert "game.zip" in outplay.__file__ and own_source.is_unedited()
assert [len(list(outplay.load(name).moves())) for name in ("chess", "checkers", "othello")] == [20, 7, 4]
assert "<title>" in TestClient(create_app(names=["testserver"])).get("/").text
"""


def run(command, folder, **settings):
    environment = os.environ | {"OUTPLAY_CACHE": str(folder / "cache")} | settings
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def test_from_a_zip_file_with_no_cache(tmp_path):
    package = Path(outplay.__file__).parent
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        for file in package.rglob("*"):
            if "__pycache__" not in file.parts:
                archive.write(file, file.relative_to(package.parent))
        archive.write(ROOT / "examples" / "nim.py", "nim.py")
        archive.writestr("__main__.py", ZIPPED + PROGRAM)
    (tmp_path / "cache").write_text("a file, so that no folder can be made here")
    assert run([sys.executable, "game.zip"], tmp_path).split() == ["True", "True"]


def test_the_default_build_of_pyinstaller(tmp_path):
    pytest.importorskip("PyInstaller")
    (tmp_path / "game.py").write_text(PROGRAM)
    (tmp_path / "nim.py").write_bytes((ROOT / "examples" / "nim.py").read_bytes())
    run([sys.executable, "-m", "PyInstaller", "game.py"], tmp_path, PYINSTALLER_CONFIG_DIR=str(tmp_path))
    for name in ("game.py", "nim.py"):
        (tmp_path / name).write_text("# Not the files that were frozen.")
    assert run([tmp_path / "dist" / "game" / "game"], tmp_path).split() == ["True", "True"]
    contents = (tmp_path / "build" / "game" / "PYZ-00.toc").read_text()
    assert not [name for name in ("dask", "fastapi", "matplotlib", "chess") if f"('{name}'," in contents]


def test_the_pygame_example_draws_while_it_thinks(monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.syspath_prepend(ROOT / "examples")
    import pygame_opponent as example

    table, screen, frames = example.Table(), pygame.Surface((7 * example.CELL, 6 * example.CELL)), 0
    table.game.columns[6] = [1, 1, 1]
    table.click(0)
    table.click(1)  # out of turn
    while table.thinking is not None:
        table.advance()
        table.draw(screen)
        frames += 1
        time.sleep(0.01)
    assert frames > 1 and list(map(len, table.game.columns)) == [1, 0, 0, 0, 0, 0, 4]
    assert table.caption().startswith("You lose")
    assert screen.get_at((example.CELL // 2, screen.get_height() - example.CELL // 2)) == pygame.Color("red3")
