"""A search is one native call, and a kept engine's shortcuts change no answer."""

import copy
import dataclasses
import re
import threading
import typing

import pytest

import outplay
from outplay.algorithms import choice
from outplay.algorithms.declaration import Algorithm
from outplay.cli import options
from outplay.core import stacks
from outplay.rules.session import Session


@pytest.mark.parametrize(
    ("name", "method", "limits"),
    [
        ("connect4", "search", {"depth": 8}),
        ("connect4", "search", {"level": 4}),
        ("connect4", "search", {"algorithm": "mcts", "nodes": 5000}),
        ("tictactoe", "search", {"algorithm": "minimax", "nodes": 5000}),
        ("tictactoe", "solve", {}),
        ("pig:target=20", "search", {"nodes": 5000}),
    ],
)
def test_a_search_with_reports_enters_its_kernel_once(monkeypatch, name, method, limits):
    calls, reports, attempt = [], [], Session.attempt
    monkeypatch.setattr(Session, "attempt", lambda *arguments: calls.append(1) or attempt(*arguments))
    result = getattr(outplay, method)(outplay.load(name), on_progress=reports.append, **limits)
    assert result.compiled and reports and len(calls) == 1


def test_auto_and_the_errors_follow_the_declarations(monkeypatch):
    def search(job):
        return dataclasses.replace(choice.BY_NAME["minimax"].search(job), algorithm="new")

    new = Algorithm("new", search, lambda shape: not shape.chance, is_asked_for_by=lambda game: True)
    monkeypatch.setattr(choice, "_LISTED", (*choice._LISTED, new))
    monkeypatch.setitem(choice.BY_NAME, "new", new)
    monkeypatch.setattr(choice, "ALGORITHMS", (*choice.ALGORITHMS, "new"))
    assert outplay.search(outplay.load("tictactoe"), nodes=100).algorithm == "new"
    with pytest.raises(outplay.ArgumentError, match=r"new is unsound for Pig.*use expectiminimax"):
        outplay.search(outplay.load("pig"), algorithm="new")


def test_the_help_names_every_algorithm():
    words = re.findall(r"\w+", typing.get_args(options.Algorithm)[1].help)
    assert set(choice.ALGORITHMS) <= set(words)


def bonus(move, extra=0):
    return move + extra


class Picking(outplay.Game):
    def __init__(self):
        self.total, self.left, self.player = 0, 3, 0

    def moves(self):
        return [1, 2] if self.left else []

    def play(self, move):
        self.total += bonus(move) * (1 - 2 * self.player)
        self.left, self.player = self.left - 1, 1 - self.player

    def payoff(self, player):
        return self.total * (1 - 2 * player)

    def evaluate(self, player):
        return self.payoff(player)


class Middle(Picking):
    pass


class Last(Middle):
    pass


def test_a_kept_engine_sees_each_change_to_the_rules(monkeypatch):
    engine, game = outplay.Engine(1), Last()

    def value():
        first, again = (engine.search(game, depth=1) for _ in range(2))
        assert first.compiled and first.value == again.value
        return first.value

    assert value() == 2
    monkeypatch.setattr(bonus, "__defaults__", (10,))
    assert value() == 12
    monkeypatch.setattr(Middle, "evaluate", lambda game, player: -game.payoff(player), raising=False)
    assert value() == -11
    game.hint_compile = False
    assert not engine.search(game, depth=1).compiled


class Counting(Picking):
    """Listing its moves changes it."""

    def __init__(self):
        super().__init__()
        self.asked = 0

    def moves(self):
        self.asked = 1
        return [1, 2] if self.left else []


def test_the_callers_game_is_asked_for_its_moves_only_if_that_changes_nothing():
    engine, game = outplay.Engine(1), Counting()
    before = copy.deepcopy(vars(game))
    assert all(engine.search(game, depth=1).compiled for _ in range(3)) and vars(game) == before


def test_an_option_is_judged_by_its_class_too():
    engine, game = outplay.Engine(1), outplay.load("connect4")
    assert engine.search(game, depth=1).depth == 1
    for wrong in (True, [1]):
        with pytest.raises(outplay.ArgumentError, match="depth must be"):
            engine.search(game, depth=wrong)


def test_reading_a_history_in_a_report_is_not_taken_for_the_rules_reading_it():
    game = outplay.load("tictactoe", "5")
    game.hint_compile, other = False, Picking()
    other.play(1)
    quiet = outplay.search(game, depth=5)
    watched = outplay.search(game, depth=5, on_progress=lambda _: other.format_position())
    assert watched.nodes == quiet.nodes


def test_a_kernel_on_a_larger_stack_reports_on_the_callers_thread(monkeypatch):
    attempt, threads = Session.attempt, set()
    monkeypatch.setattr(Session, "attempt", stacks.roomy(attempt, 1 << 28))
    outplay.search(
        outplay.load("connect4"), depth=3, on_progress=lambda _: threads.add(threading.get_ident())
    )
    assert threads == {threading.get_ident()}
