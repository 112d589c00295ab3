import itertools
import statistics
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import students
from commands import answers, run
from students import averaging, backwards, minimax, negamax_of, shuffled

import outplay
from outplay.grading import examiner, trials

STUDENTS = Path(students.__file__)


@pytest.fixture
def few_trees(monkeypatch):
    monkeypatch.setattr(trials, "TREES_OF_EACH_HEIGHT", (5, 15, 25, 15))
    monkeypatch.setattr(trials, "POSITIONS", 5)


@pytest.mark.parametrize(
    ("hard", "strict", "order"),
    list(itertools.product([False, True], [False, True], [list, backwards, shuffled])),
)
def test_every_correct_alpha_beta_passes(few_trees, hard, strict, order):
    verdict = outplay.grade(negamax_of(hard, strict, order), pruning=True)
    assert verdict and verdict.algorithm == "alpha-beta"


def test_a_tie_may_go_to_the_last_move_only_if_its_value_is_no_bound(few_trees):
    assert outplay.grade(negamax_of(strict=True, last_tie=True), pruning=True)
    assert outplay.grade(negamax_of(last_tie=True)).fault == "move"


@pytest.mark.parametrize(
    ("mistake", "hard", "fault", "most_leaves"),
    [
        ("a window not swapped", True, "value", 3),
        ("a window negated in place", False, "value", 3),
        ("a sign lost at a leaf", False, "value", 1),
        ("a cut on the wrong side", False, "value", 3),
        ("the last move", False, "move", 2),
        ("the best starts at 0", False, "value", 1),
        ("a ply short", False, "value", 1),
        ("the depth never falls", False, "value", 1),
        ("no copy", False, "copy", 1),
    ],
)
def test_a_mistake_is_shown_on_a_tiny_tree(mistake, hard, fault, most_leaves):
    function = negamax_of(hard, mistake=mistake)
    verdict = outplay.grade(function)
    assert not verdict and verdict.fault == fault
    assert verdict.tree.count(",") < most_leaves
    tree = outplay.load("tree", verdict.tree)
    assert verdict.expected == minimax(tree, verdict.depth)
    assert verdict.value in (function(tree, verdict.depth)[0], None)
    assert f"step {verdict.step}:" in str(verdict)


@pytest.mark.parametrize("function", [minimax, negamax_of(mistake="alpha never raised")])
def test_a_right_answer_at_too_much_cost_fails_only_with_pruning(few_trees, function):
    assert outplay.grade(function)
    verdict = outplay.grade(function, pruning=True)
    assert (verdict.fault, verdict.step, verdict.tree.count(",")) == ("pruning", 5, 2)
    assert "opens the position after 2 2" in verdict.difference and "(cut)" in str(verdict)


def test_the_kinds_of_expectimax_are_told_apart(few_trees):
    assert outplay.grade(averaging()).algorithm == "expectiminimax"
    ghosts = outplay.grade(averaging(statistics.fmean))
    assert ghosts and "at random" in ghosts.algorithm
    unweighted = outplay.grade(averaging(weighs=False))
    assert unweighted.fault == "value" and "chance(" in unweighted.tree


def test_on_a_game(few_trees):
    assert outplay.grade(negamax_of(), "tictactoe", pruning=True, depth=3)
    assert outplay.grade(minimax, STUDENTS.parents[2] / "examples/maze.py", depth=4)
    assert outplay.grade(minimax, "kalah", depth=3)
    assert outplay.grade(negamax_of(), "kalah", depth=3).fault == "value"  # it overlooks extra turns
    for chance_cost in (0, 1):
        assert outplay.grade(averaging(chance_cost=chance_cost), "pig:target=10", depth=3)


@pytest.mark.parametrize(
    ("function", "fault", "words"),
    [
        (lambda game, depth: 1 / 0, "error", "ZeroDivisionError"),
        (lambda game, depth: sys.exit(0), "error", "exit"),
        (lambda game, depth: None, "answer", "returns None"),
        (lambda game, depth: float("nan"), "value", "nan"),
        (lambda game, depth: (minimax(game, depth), "north"), "move", "not a legal move"),
        (lambda game, depth: any(False for _ in itertools.count()), "time", "does not return"),
    ],
)
def test_a_function_that_fails_is_wrong_and_no_error(monkeypatch, function, fault, words):
    if fault == "time":
        monkeypatch.setattr(examiner, "SECONDS", 0.05)
    verdict = outplay.grade(function)
    assert verdict.fault == fault and words in verdict.reason


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        ([lambda game: 0], {}, "depth"),
        ([minimax, "leduc"], {}, "cannot follow"),
        ([minimax, "pig"], {"pruning": True}, "no savings"),
        ([minimax], {"algorithm": "alfabeta"}, "alphabeta"),
    ],
)
def test_refusals(arguments, options, words):
    with pytest.raises(outplay.ArgumentError, match=words):
        outplay.grade(*arguments, **options)


def test_the_command(tmp_path):
    (verdict,) = answers("grade", f"{STUDENTS}:minimax", "--depth", 2)
    assert verdict["ok"] and verdict["opened"] > verdict["textbook_opened"]
    done = run("grade", f"{STUDENTS}:minimax", "--pruning", "--out", tmp_path / "both.svg")
    assert done.returncode == 1 and "The smallest tree found that shows it: [" in done.stdout
    texts = [each.text for each in ElementTree.parse(tmp_path / "both.svg").iterfind(".//{*}text")]
    assert "minimax" in texts and any(text.startswith("The textbook") for text in filter(None, texts))
    assert run("grade", f"{STUDENTS}:absent").returncode == 2
