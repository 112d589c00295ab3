"""Every game here compiles, and plays as its Python does."""

import copy
import importlib
import random
from pathlib import Path

import pytest
from effort import some

import outplay

NOT_GAMES = ("__init__", "geometry", "test_styles")
STYLES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in NOT_GAMES)
LEAVES = 1500


def new_game(style):
    members = vars(importlib.import_module(f"styles.{style}")).values()
    return [cls for cls in members if isinstance(cls, type) and issubclass(cls, outplay.Game)][-1]()


def after(game, move):
    child = copy.deepcopy(game)
    child.play(move)
    return child


def assert_perft_agrees(game):
    level, depth = [game], 0
    while level and depth < 12:
        pairs = [(position, move) for position in level for move in list(position.moves())]
        depth += 1
        assert outplay.perft(game, depth) == len(pairs)
        level = [after(*pair) for pair in pairs] if len(pairs) < LEAVES / 3 else []


@pytest.mark.parametrize("style", some(STYLES))
def test_compiles_and_counts_as_python_does(style):
    game, choices = new_game(style), random.Random(3)
    assert_perft_agrees(game)
    for _ in range(6):
        if moves := list(game.moves()):
            game.play(choices.choice(moves))
    assert_perft_agrees(game)


def minimax(game, depth, player):
    moves = list(game.moves())
    if not moves or depth == 0:
        return game.evaluate(player) if moves else game.payoff(player)
    best = max if game.player == player else min
    return best(minimax(after(game, move), depth - 1, player) for move in moves)


@pytest.mark.parametrize("style", ["domineering", "gravity", "toads_and_frogs"])
def test_search_finds_pythons_value(style):
    game = new_game(style)
    result = outplay.search(game, depth=3, algorithm="pvs")
    assert result.compiled
    assert result.value == pytest.approx(minimax(game, 3, game.player), abs=1e-6)
