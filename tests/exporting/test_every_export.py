"""Every built-in and sample game gives Python's answers under Node. `make test-exports` runs these."""

import dataclasses
import gzip
import sys
from pathlib import Path

import pytest
from exported import compare, is_thorough, needs_node

import outplay
from outplay.games import BUILT_IN
from outplay.models.model import load_model

pytestmark = [is_thorough, needs_node]
SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "games"
HEAP = ("Groups", "Undoing", "Aliased", "Seats", "Hands", "Snapshots", "Chain", "Queued", "Indexed", "Arrays")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_game(tmp_path, name):
    options = {"plies": 70, "searched": (0, 5, 12, *[50] * (name == "othello"))}
    compare(outplay.load(name, seed=0), tmp_path, **options)


@pytest.mark.parametrize(
    "path", [*SAMPLES.glob("*.py"), *SAMPLES.glob("hidden/*.py")], ids=lambda path: path.name
)
def test_a_sample(tmp_path, path):
    compare(outplay.load(path, seed=0), tmp_path)
    assert len(gzip.compress((tmp_path / "engine.wasm").read_bytes())) < 300_000


@pytest.mark.parametrize("name", [*HEAP, "Assorted"])
def test_a_position_of_linked_objects(tmp_path, monkeypatch, name):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "heap")
    __import__("linked_games")
    compare(getattr(sys.modules["linked_games"], name)(), tmp_path, searched=(0, 2))


def test_a_model(tmp_path):
    game = outplay.load("connect4:width=5,height=4")
    outplay.train(game, tmp_path / "model", rounds=2, seed=1)
    # Without a verdict pvs uses it, however little it has learnt.
    dataclasses.replace(load_model(tmp_path / "model"), verdict=None).save(tmp_path / "model")
    compare(game, tmp_path / "out", options=({"depth": 4}, {"nodes": 3000}), model=tmp_path / "model")
