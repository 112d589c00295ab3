"""A model knows the rules that it learnt by how they behave, and not by how they are written."""

import itertools
import json
import logging
import os
import random
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import outplay
from outplay.learning.checkpoint import Checkpoint, Learner
from outplay.models import behaviour, networks, storage, survey
from outplay.models import model as models

RULES = """
import outplay
PRIZE = 1

class Words(outplay.Game):
    hint_compile = False
    def __init__(self, flip=False):
        self.free, self.player, self.sign = {"a", "bb", "ccc", "dd", "e"}, 0, -1 if flip else 1
        self.letters = 0
    def moves(self):
        if self.player == outplay.CHANCE:
            return ["bonus", "none"]
        return list(self.free) if self.letters < 6 else []
    def probability(self, move):
        return 0.25 if move == "bonus" else 0.75
    def play(self, move):
        self.free.discard(move)
        self.letters += len(move) % 4
        self.player = outplay.CHANCE if move == "e" else len(self.free) % 2
    def payoff(self, player):
        return self.sign * (PRIZE if player == self.player else -PRIZE)
"""


@pytest.fixture(autouse=True)
def short_surveys(monkeypatch):
    monkeypatch.setattr(survey, "POSITIONS", 600)


def words(folder, old="", new="", parameters="", position=None):
    assert old in RULES
    (file := folder / "words.py").write_text(RULES.replace(old, new))
    return outplay.load(f"{file}:{parameters}", position)


def stored(game, folder):
    encoding = outplay.encoding(game)
    models.Model(encoding, networks.random_weights(encoding, np.random.default_rng(0))).save(folder)
    return models.load_model(folder)


@pytest.mark.parametrize("trained_from", [None, "dd"])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("return self.sign", "return -self.sign", "payoffs"),
        ("PRIZE = 1", "PRIZE = 2", "payoffs"),
        ("flip=False", "flip=True", "payoffs"),
        ("letters < 6", "letters < 7", "is over"),
        ("len(self.free) % 2", "1 - len(self.free) % 2", "another mover"),
        ("0.25 if move == \"bonus\" else 0.75", "0.5", "chances"),
    ],
)  # fmt: skip
def test_other_rules_are_refused_in_any_position(old, new, said, trained_from, tmp_path):
    model = stored(words(tmp_path, position=trained_from), tmp_path)
    for position in (None, "a bb"):
        model.check(words(tmp_path, position=position))
        for limit in ({"nodes": 5}, {"depth": 1}):
            with pytest.raises(outplay.ModelError, match=f"for other rules.*{said}"):
                outplay.search(words(tmp_path, old, new, position=position), model=tmp_path, **limit)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("list(self.free)", "sorted(self.free, reverse=True)"),
        ("    def payoff", "    def evaluate(self, player): return self.letters\n    def payoff"),
        ("self.letters = 0", "self.letters, self.title = 0, 'Words'"),
        ("self.letters = 0", "self.letters = 1"),
        ("PRIZE = 1", "PRIZE = 0.1 * 3 / 0.3"),
    ],
)
def test_harmless_edits_are_accepted(old, new, tmp_path):
    model = stored(words(tmp_path), tmp_path)
    assert len(model.encoding.behaviour.games) > 5
    for position in (None, "a bb"):
        model.check(words(tmp_path, old, new, position=position))


def test_a_setting_or_a_constant_changed_in_this_process_is_seen(tmp_path):
    model = stored(game := words(tmp_path, parameters="flip=True"), tmp_path)
    model.check(game)
    with pytest.raises(outplay.ModelError, match="payoffs"):
        model.check(words(tmp_path, position="a"))
    sys.modules[type(game).__module__].PRIZE = -1
    with pytest.raises(outplay.ModelError, match="payoffs"):
        model.check(game)


def test_slow_rules_are_compared_a_part_at_a_time(tmp_path, monkeypatch):
    stored(words(tmp_path), tmp_path)
    game, ticks = words(tmp_path, "PRIZE = 1", "PRIZE = -1"), itertools.count(0, 0.03)
    monkeypatch.setattr(behaviour, "time", types.SimpleNamespace(perf_counter=lambda: next(ticks)))
    assert outplay.search(game, model=tmp_path, time=0.01).move in game.moves()
    with pytest.raises(outplay.ModelError, match="payoffs"):
        for _ in range(8):
            outplay.search(game, model=tmp_path, time=0.01)


def test_a_game_that_starts_at_random_is_compared_on_the_deal_that_was_stored(tmp_path):
    dealt = ("self.letters = 0", "import random; self.letters = random.randrange(3)")
    model = stored(words(tmp_path, *dealt), tmp_path)
    for seed in range(6):
        random.seed(seed)
        game, luck = words(tmp_path, *dealt), random.getstate()
        model.check(game)
        assert random.getstate() == luck
    type(game).payoff = lambda self, player: 0
    with pytest.raises(outplay.ModelError, match="payoffs"):
        model.check(game)


def test_the_hash_seed_does_not_matter(tmp_path):
    stored(words(tmp_path), tmp_path)
    program = (
        "import outplay, sys; from outplay.models.model import load_model\n"
        "model = load_model('.'); model.check(outplay.load('words.py', 'a'))\n"
        "try: model.check(outplay.load('words.py:flip=True'))\n"
        "except outplay.ModelError: sys.exit(7)"
    )
    for seed in "12":
        settings = {**os.environ, "PYTHONHASHSEED": seed}
        assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=settings).returncode == 7


def test_an_adapted_game_is_compared_too(tmp_path):
    pyspiel = pytest.importorskip("pyspiel")
    usual, misere = (pyspiel.load_game(name) for name in ("tic_tac_toe", "misere(game=tic_tac_toe())"))
    model = stored(outplay.from_openspiel(usual.new_initial_state()), tmp_path)
    model.check(outplay.from_openspiel(usual.new_initial_state().child(4)))
    with pytest.raises(outplay.ModelError, match="payoffs"):
        model.check(outplay.from_openspiel(misere.new_initial_state().child(4)))


def test_training_does_not_resume_under_other_rules(tmp_path):
    pytest.importorskip("matplotlib")
    best = stored(words(tmp_path), tmp_path)
    Checkpoint(best, Learner.starting_from(best.weights), [], 0).save(tmp_path)
    (tmp_path / models.FILE).unlink()
    with pytest.raises(outplay.ModelError, match="payoffs"):
        outplay.train(words(tmp_path, "PRIZE = 1", "PRIZE = -1"), tmp_path, rounds=1)


def test_an_older_model_keeps_the_digest_that_match_files_hold():
    file = Path(__file__).parent / "version_1" / models.FILE
    description, weights = storage.read(file, models.FORMAT)
    assert models.load_model(file).digest == storage.checksum(json.dumps(description), weights)[:16]


def test_a_search_does_not_repeat_the_survey_that_encoding_made(tmp_path, caplog):
    caplog.set_level(logging.INFO, "outplay")
    columns = len(outplay.encoding(game := words(tmp_path)).moves)
    game.play("a")
    result = outplay.search(
        game, model=lambda rows: (np.ones((len(rows), columns)), np.zeros(len(rows))), nodes=9
    )
    assert result.move in game.moves() and "Surveying" not in caplog.text
