"""Whose code is whose, and that what names a module in a string still finds it."""

import ast
import importlib.util
import json
import re
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import outplay
from outplay.compiler import program
from outplay.core import owners
from outplay.core.owners import Owner
from outplay.games import tictactoe
from outplay.models import features


@pytest.mark.parametrize(
    ("module", "owner"),
    [
        (json, Owner.PYTHON),
        (np, Owner.LIBRARY),
        (program, Owner.MACHINERY),
        (features, Owner.MACHINERY),
        (tictactoe, Owner.BUILT_IN_GAME),
        (outplay.game, Owner.OUTPLAY),
        (sys.modules[__name__], Owner.USER),
    ],
)
def test_a_module_and_its_file_have_one_owner(module, owner):
    assert owners.of_module(module.__name__) is owners.of_file(module.__file__) is owner


def test_a_module_with_no_file_is_pythons_only_if_python_has_it():
    names = ["sys", None, "__main__", "made_by_exec"]
    assert list(map(owners.of_module, names)) == [Owner.PYTHON, Owner.PYTHON, Owner.USER, Owner.USER]


def test_a_game_file_is_the_users_though_it_is_named_under_outplay(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("import outplay\nclass Mine(type(outplay.load('tictactoe'))): pass")
    name = type(outplay.load(str(file))).__module__
    assert name.startswith("outplay.") and owners.is_users_module(name)


@pytest.mark.parametrize(
    ("name", "file", "owner"),
    [("turtle", "turtle.py", Owner.USER), ("shared.part", "site-packages/shared/part.py", Owner.LIBRARY)],
)
def test_its_place_counts_for_more_than_its_name(monkeypatch, tmp_path, name, file, owner):
    monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
    module.__file__ = str(tmp_path / file)
    assert owners.of_module(name) is owner


def test_every_module_that_the_source_names_in_a_string_exists():
    """Nothing else would notice that it had moved."""
    trees = (ast.parse(file.read_bytes()) for file in Path(owners.PACKAGE).rglob("*.py"))
    texts = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    names = {text.rstrip(".") for text in map(str, texts) if re.fullmatch(r"outplay\.[a-z_.]+", text)}
    names -= {"outplay.dll", "outplay.h", "outplay.lib"}  # an export's files
    assert "outplay.games" in names
    assert [name for name in sorted(names) if importlib.util.find_spec(name) is None] == []
