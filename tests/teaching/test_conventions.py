"""Each convention against a search that is written as a textbook would."""

import copy
import itertools
import json
import math
import random
from pathlib import Path

import pytest
from commands import answers, run

import outplay
from outplay.games.tree.generating import random_tree

MAZE = Path(__file__).resolve().parents[2] / "examples/maze.py"


def by_hand(game, depth, names, alpha=-math.inf, beta=math.inf):
    """Player 0's value, the best move and the number of nodes."""
    moves = list(game.moves())[:: -1 if "right-to-left" in names else 1]
    if not moves or depth == 0:
        return game.evaluate(0) if moves else game.payoff(0), None, 1
    sign, best, chosen, nodes = 1 if game.player == 0 else -1, None, None, 1
    given = alpha, beta
    for move in moves:
        child = copy.deepcopy(game)
        child.play(move)
        value, _, more = by_hand(child, depth - 1, names, alpha, beta)
        nodes += more
        if best is None or sign * value > sign * best:
            best, chosen = value, move
        alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))
        if alpha > beta or (alpha == beta and "strict" not in names):
            break
    return min(max(best, given[0]), given[1]) if "fail-hard" in names else best, chosen, nodes


def nested(dice, levels):
    if levels == 0 or (levels < 3 and dice.random() < 0.2):
        return dice.randint(0, 4)
    return [nested(dice, levels - 1) for _ in range(dice.randint(1, 3))]


CHOICES = ["strict", "fail-hard", "right-to-left"]
EVERY_SET = [names or ("plain",) for size in range(4) for names in itertools.combinations(CHOICES, size)]


@pytest.mark.parametrize("names", EVERY_SET, ids=",".join)
def test_written_trees(names):
    dice = random.Random(1)
    for turns in ["", "max-min-min ", "max-max-min "] * 20:
        tree = outplay.load("tree", turns + json.dumps(nested(dice, 5)))
        result = outplay.search(tree, conventions=names)
        assert (result.value, result.move, result.nodes) == by_hand(tree, math.inf, names)


@pytest.mark.parametrize("names", EVERY_SET, ids=",".join)
def test_one_maximiser_against_two_minimisers(names):
    maze, names = outplay.load(MAZE), [*names, "one-scale"]
    result = outplay.search(maze, conventions=names, depth=10)
    assert result.algorithm == "paranoid"
    assert (result.value, result.move, result.nodes) == by_hand(maze, 10, names)


def test_alphabeta_points_to_paranoid():
    with pytest.raises(outplay.ArgumentError, match="paranoid for one maximiser"):
        outplay.search(outplay.load(MAZE), algorithm="alphabeta")


def test_on_one_scale_an_estimate_can_outrank_a_win():
    class Boastful(outplay.Game):
        def __init__(self):
            self.player, self.last = 0, 0

        def moves(self):
            return [] if self.last == 1 else [1, 2]

        def play(self, move):
            self.player, self.last = 1 - self.player, move

        def payoff(self, player):
            return -1 if player == self.player else 1

        def evaluate(self, player):
            return 5 if player == 0 else -5

    assert outplay.search(Boastful(), depth=1, conventions="plain").move == 1
    result = outplay.search(Boastful(), depth=1, conventions="one-scale")
    assert (result.move, result.value) == (2, 5)


def test_plain_expectiminimax_opens_every_node():
    tree = outplay.load("tree", "[chance[[2,4],[7,4]], chance(1/4,3/4)[[6,0],[5,-2]]]")
    trace = outplay.explain(tree, conventions="right-to-left")
    assert (trace.result.algorithm, trace.result.value, trace.result.nodes) == ("expectiminimax", 3, 15)
    data = trace.to_json()
    assert data["conventions"] == ["right-to-left"] and [each["move"] for each in data["moves"]] == ["2", "1"]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"conventions": "strikt"}, "strict"), ({"conventions": "strict", "algorithm": "pvs"}, "takes no")],
)
def test_refusals(options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.search(outplay.load("tree", "[1,2]"), **options)


@pytest.mark.parametrize(
    ("text", "value"),
    [("MAX-MIN-MIN [[[[1,2],3],4],0]", 2), ("min [[1,5],[2,3]]", 3), ("[max [1,5], [2,9]]", 5)],
)
def test_nested_lists_say_who_moves(text, value):
    tree = outplay.load("tree", text)
    assert outplay.search(tree, conventions="plain").values[0] == value
    assert outplay.solve(outplay.load("tree", tree.format_position())).values[0] == value


def test_a_blank_tree_gives_nothing_away(tmp_path):
    tree = outplay.load("tree", "[[31,120,80],[22,44,66],[140,55,21]]")
    trace = outplay.explain(tree, blank=True)
    data = trace.to_json()
    assert trace.result.value == 31 and "value" not in data and "move" not in data
    assert [node["value"] for node in data["tree"]][:5] == [None, None, 31, 120, 80]
    for suffix in ("txt", "svg", "dot"):
        trace.save(path := tmp_path / f"question.{suffix}")
        text = path.read_text(encoding="utf-8")
        assert "44" in text and not any(mark in text for mark in ("(cut)", "∞", "≤", "value 31"))
    with pytest.raises(outplay.ArgumentError, match="needs a depth"):
        outplay.explain(outplay.load("tictactoe"), blank=True)


def test_generated_trees_repeat_with_a_seed_and_can_be_explained():
    arguments = ["tree", "--branches", 2, "--levels", 3, "--turns", "max-min-min", "--count", 2, "--seed", 7]
    text = run(*arguments).stdout
    assert [each["tree"] for each in answers(*arguments)] == text.splitlines()
    leaves = [json.loads(line.split()[1]) for line in text.splitlines()]
    found = answers("explain", "tree", "--file", "-", "--conventions", "strict", stdin=text)
    assert [each["value"] for each in found] == [max(min(map(min, side)) for side in top) for top in leaves]
    with pytest.raises(outplay.LimitError):
        random_tree(50, 50, random.Random())
