"""`solve` on more threads than there are cores, and with tables so small that they fight over every entry."""

import copy
import ctypes
import functools
import random

import proof_hammer
import pytest
import reference
from graphs import Graph, HintedGraph, random_graph

import outplay
from outplay.algorithms.hosting.job import Job, Kernel, Request
from outplay.algorithms.hosting.memory import Memory
from outplay.algorithms.hosting.table_memory import table_bytes
from outplay.core.limits import Limits

each_table = pytest.mark.parametrize("table_mb", [0, 0.002, 4])


@pytest.fixture
def eager(monkeypatch):
    """Threads join in from the first node."""
    monkeypatch.setattr("outplay.algorithms.solver.driver.STARTING_NODES", 0)


class Trek(outplay.Game):
    """Two counters cross a seeded field of fractional scores and extra turns, by very many routes."""

    hint_repetition = False

    def __init__(self, seed, size):
        dice = random.Random(seed)
        self.field = [(dice.randint(-8, 8) / 8, dice.randrange(5)) for _ in range(40 * 40)]
        self.size, self.east, self.north, self.lead, self.player = size, 0, 0, 0.0, 0

    def moves(self):
        return ((1, 0), (0, 1), (2, 1), (1, 2)) if self.east + self.north < self.size else ()

    def play(self, move):
        self.east, self.north = self.east + move[0], self.north + move[1]
        points, again = self.field[40 * self.east + self.north]
        self.lead += -points if self.player else points
        self.player = self.player if again == 0 else 1 - self.player

    def payoff(self, player):
        return -self.lead if player else self.lead


def trek_value(start):
    """For player 0. What is still to be scored depends only on the place and the mover."""

    @functools.cache
    def ahead(east, north, player):
        game, totals = copy.copy(start), []
        game.east, game.north, game.player, game.lead = east, north, player, 0.0
        for move in game.moves():
            child = copy.copy(game)
            child.play(move)
            totals.append(child.lead + ahead(child.east, child.north, child.player))
        return (min if player else max)(totals, default=0.0)

    return lambda game: game.lead + ahead(game.east, game.north, game.player)


@each_table
def test_every_move_of_the_line_keeps_the_value_with_extra_turns(eager, table_mb):
    engine = outplay.Engine(table_mb)
    for seed in range(12):
        game = Trek(seed, 30 if table_mb > 1 else 19)
        value, result = trek_value(game), engine.solve(game, threads=2 + seed % 6)
        assert (result.value, result.exact, result.compiled) == (value(game), True, True)
        for move in result.line:
            game.play(move)
            assert value(game) == result.value
        assert not game.moves()


@each_table
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("connect4:width=6,height=4", -1),
        ("connect4:width=4,height=5", 0),
        ("kalah:pits=4,seeds=2", 6),
        ("kalah:pits=2,seeds=5", 6),
        ("othello:size=4", -10),
    ],
)
def test_published_values(eager, table_mb, name, value):
    engine, game = outplay.Engine(table_mb), outplay.load(name)
    result = engine.solve(game, threads=5)
    assert (result.value, result.exact) == (value, True)
    assert reference.assert_legal(game, result).payoff(0) == value
    for move in result.line[:4]:
        game.play(move)
        assert engine.solve(game, threads=3).values[0] == value


@pytest.mark.parametrize("cls", [Graph, HintedGraph])
def test_the_quickest_line_on_random_graphs(eager, cls):
    engine = outplay.Engine(0)
    for seed in range(40):
        game = random_graph(seed, cls)
        side, value, plies = truth = reference.minimax(game, game.player)
        result = engine.solve(game, threads=3)
        assert (result.value, result.exact, result.plies) == (value, True, abs(plies) if side else None)
        assert reference.move_score(game, result.move)[: 3 if side else 2] == truth[: 3 if side else 2]


@pytest.mark.parametrize("table_mb", [0.01, 8])
def test_pons_scores(shared, table_mb):
    engine = outplay.Engine(table_mb)
    for line in (shared / "data/connect4/Test_L2_R2").read_text().splitlines()[:60]:
        moves, score = line.split()
        game = outplay.load("connect4", moves)
        result = engine.solve(game, threads=4)
        assert (result.value, result.exact) == (int(score), True), moves
        assert reference.assert_legal(game, result).payoff(game.player) == int(score)


def test_searches_that_are_cut_short_leave_the_table_sound():
    engine, game = outplay.Engine(0.1), outplay.load("connect4:width=6,height=5")
    for step in range(30):
        result = engine.solve(game, time=step / 10_000, threads=4)
        assert result.outcome in (None, "draw")
        reference.assert_legal(game, result)
    assert engine.solve(game, threads=4).outcome == "draw"


def test_a_half_written_proof_is_never_believed():
    answers = (ctypes.c_int64 * 2)()
    job = Job(Memory(table_bytes(0)), outplay.load("tictactoe"), Request(Limits(nodes=2_000_000)))
    job.most_threads = 4

    def hammer(search):
        job.use_table(search)
        search.answers = ctypes.addressof(answers)
        while answers[0] < 100_000:
            search.nodes = 0
            job.call()

    job.run("hammer", Kernel(proof_hammer.run, proof_hammer.Hammering), hammer)
    assert answers[1] == 0


class Fragile(Trek):
    """Its rules fail at one far place, which any thread may be the first to reach."""

    def payoff(self, player):
        return (-self.lead if player else self.lead) + 0 // (self.east - self.size // 2)


def test_an_error_in_the_rules_reaches_the_caller_and_the_bridge_still_solves(eager):
    engine = outplay.Engine(1)
    for seed in range(5):
        with pytest.raises(ZeroDivisionError):
            engine.solve(Fragile(seed, 24), threads=4)
    game = Trek(0, 8)
    game.hint_compile = False
    result = engine.solve(game, threads=4)
    assert (result.value, result.compiled) == (trek_value(game)(game), False)
