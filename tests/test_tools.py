"""A small run of each script that makes a built-in game's weights. Even that must learn something."""

import json
import lzma
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from outplay import games
from outplay.games.checkers import evaluation as checkers
from outplay.games.chess import evaluation as chess
from outplay.games.othello import patterns

TOOLS = Path(__file__).resolve().parents[1] / "tools"


def run(tool, *arguments):
    command = [sys.executable, "-W", "error", TOOLS / tool, *map(str, arguments)]
    # No other test could share these kernels, and so few games do not repay optimising them.
    environment = os.environ | {"OUTPLAY_UNOPTIMISED": str(Path(games.__file__).parent)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def shapes(weights):
    return {name: np.shape(rows) for name, rows in json.loads(weights.read_text()).items()}


def test_checkers_is_fitted(tmp_path):
    out = tmp_path / "weights.json"
    said = run("fit_checkers.py", "--rounds", 1, "--positions", 20_000, "--depth", 2, "--out", out)
    before, after = map(float, re.search(r"error (\S+) before the fit, (\S+) after", said).groups())
    assert 0 < after < before
    assert shapes(out) == shapes(checkers.WEIGHTS_FILE)


def test_othello_is_fitted(tmp_path):
    out = tmp_path / "weights.xz"
    run("fit_othello.py", "--games", 200, "--rounds", 2, "--out", out)
    weights = np.frombuffer(lzma.decompress(out.read_bytes()), np.int8)
    assert weights.shape == patterns.WEIGHTS.shape
    met = weights != 0
    assert np.corrcoef(weights[met], patterns.WEIGHTS[met])[0, 1] > 0.1


def test_chess_is_fitted(tmp_path):
    pytest.importorskip("scipy")
    played, guessed, fitted = (tmp_path / name for name in ("games.jsonl", "guessed.json", "fitted.json"))
    run("fit_chess.py", "start", "--out", guessed)
    run("fit_chess.py", "play", played, "--games", 6, "--nodes", 200)
    records = [json.loads(line) for line in played.read_text().splitlines()]
    assert len(records) == 6 and any(any(record["scores"]) for record in records)
    said = run("fit_chess.py", "fit", played, "--out", fitted)
    assert 0 < float(re.search(r"the error is (\S+)% of the guesses'", said)[1]) < 100
    assert shapes(guessed) == shapes(fitted) == shapes(chess.WEIGHTS_FILE)
    assert guessed.read_text() != fitted.read_text()
