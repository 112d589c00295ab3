import json
import logging
import math
import random
import re
from fractions import Fraction

import pytest

import outplay


def tree(text=None):
    return outplay.load("tree", text)


def test_the_textbook_tree():
    pruned, full = (outplay.search(tree(), algorithm=name) for name in ("alphabeta", "minimax"))
    assert (pruned.move, pruned.value, pruned.nodes, full.nodes) == (1, 3, 11, 13)
    assert pruned.compiled


@pytest.mark.parametrize(
    ("text", "move", "values"),
    [
        ("[4,-3,7]", 3, (7, -7)),
        ("5", None, (5, -5)),
        ("[[inf, 2], [-inf], [inf]]", 3, (math.inf, -math.inf)),
        ("[3, chance[1,2,3,4,5,6]]", 2, (3.5, -3.5)),
        ("[1, chance(1/4, 3/4)[[0, 9], [8, 4]]]", 2, (3, -3)),
        ("[[[payoffs(9,9,0), payoffs(1,2,3)], payoffs(4,1,0)], payoffs(2,0,0)]", 2, (2, 0, 0)),
        ("[payoffs(1), [payoffs(0), payoffs(2)]]", 2, (2,)),
    ],
)
def test_solve(text, move, values):
    result = outplay.solve(tree(text))
    assert (result.move, result.values, result.exact) == (move, pytest.approx(values), True)


def test_minimiser_first():
    result = outplay.solve(outplay.load("tree:minimiser_first=true"))
    assert (result.player, result.move, result.values) == (1, 2, (6, -6))


def test_a_search_that_stops_early_uses_the_estimates():
    game = tree("[~4 [3, 12], ~7 [2, 4], [1]]")
    results = [outplay.search(game, depth=depth, algorithm="alphabeta") for depth in (1, 2)]
    assert [(result.move, result.value, result.exact) for result in results] == [(2, 7, False), (1, 3, True)]


@pytest.mark.parametrize(("width", "depth"), [(2, 7), (3, 4), (5, 5), (40, 2)])
def test_a_perfectly_ordered_tree_is_searched_minimally(width, depth):
    def ordered(levels, value, sign):
        if levels == 0:
            return value
        return [ordered(levels - 1, value - sign * n * width**levels, -sign) for n in range(width)]

    # The minimal tree, cut off at any level, is the minimal tree of that depth.
    minimal = sum(width ** math.ceil(n / 2) + width ** (n // 2) - 1 for n in range(depth + 1))
    assert outplay.search(tree(json.dumps(ordered(depth, 0, 1))), algorithm="alphabeta").nodes == minimal


def test_random_trees_need_no_compilation_and_agree_with_minimax(caplog):
    choices = random.Random(0)

    def grow(levels):
        if levels == 0 or choices.random() < 0.1:
            return choices.choice([choices.randint(-9, 9), choices.uniform(-1e9, 1e9)])
        return [grow(levels - 1) for _ in range(choices.randint(1, 5))]

    def value(node, pick, other):
        return pick(value(child, other, pick) for child in node) if isinstance(node, list) else node

    outplay.search(tree(), algorithm="alphabeta")
    outplay.perft(tree(), 2)
    with caplog.at_level(logging.INFO, logger="outplay"):
        for number in range(40):
            lists = {f"move{number}-{n}": grow(number % 7) for n in range(3)}
            result = outplay.search(tree(repr(lists)), algorithm="alphabeta")
            assert result.compiled and result.value == value(list(lists.values()), max, min)
        assert outplay.perft(tree("chance[[payoffs(1,2,3)], [payoffs(0,0,0)]]"), 2) == 2
    assert not caplog.records


def test_the_deepest_tree_allowed_can_be_solved():
    assert outplay.solve(tree("[" * 2000 + "7" + "]" * 2000)).value == 7


def backward_induction(text):
    """Every player's value, read from an EFG file that has one node a line and repeats its outcomes."""
    lines = iter(re.findall(r'(?m)^\s*([pct]) "[^"]*"(.*)', text))
    players = re.search(r"\{(.*?)\}", text)[1].count('"') // 2

    def value(earned):
        kind, rest = next(lines)
        rest = re.sub(r'"[^"]*"', "S", rest).replace(",", " ")
        groups = [group.split() for group in re.findall(r"\{(.*?)\}", rest)]
        actions = [] if kind == "t" else groups.pop(0)
        earned = earned + [[Fraction(payoff) for payoff in group] for group in groups]
        if kind == "t":
            return [sum(column) for column in zip(*earned, strict=True)]
        children = [value(earned) for _ in range(actions.count("S"))]
        if kind == "p":
            return max(children, key=lambda child: child[int(rest.split()[0]) - 1])
        weighted = [[Fraction(p) * x for x in c] for p, c in zip(actions[1::2], children, strict=True)]
        return [sum(column) for column in zip(*weighted, strict=True)]

    return [float(number) for number in value([[0] * players])]


def test_gambit_files(shared):
    paths = sorted((shared / "data" / "trees").glob("*.efg"))
    assert len(paths) > 10
    for path in paths:
        text = path.read_text(encoding="utf-8")
        if path.name.startswith("imperfect"):
            assert outplay.solve(tree(text)).value == pytest.approx(-1 / 18, abs=1e-5)  # Kuhn poker
            continue
        result = outplay.solve(tree(text))
        assert result.exact and result.compiled, path.name
        assert list(result.values) == pytest.approx(backward_induction(text)), path.name


def test_efg_with_chance_three_players_and_a_payoff_on_the_way():
    text = """EFG 2 R "" { "A" "B" "C" }
        p "" 2 1 "" { "stay" "go" } 0
        t "" 1 "" { 0, 1, 0 }
        c "" 1 "" { "low" 1/3 "high" 2/3 } 2 "toll" { 1, -1/2, 0 }
        t "" 3 "" { 3, 0, 0 }
        p "" 3 1 "" { "x" "y" } 0
        t "" 4 "" { 0, 0, 1 }
        t "" 5 "" { 0, 3, 1.5 }"""
    result = outplay.solve(tree(text))
    assert backward_induction(text) == [2, 1.5, 1]
    assert (result.player, result.move, result.values) == (1, 2, pytest.approx((2, 1.5, 1)))
