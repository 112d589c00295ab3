"""`pvs` on more threads than cores, and with tables so small that they fight over every entry."""

import ctypes
import os
import random
import signal
import threading

import pytest
import reference
from graphs import Graph, HintedGraph, bridged, random_graph
from test_two_player_properties import assert_claims_hold

import outplay
from outplay.algorithms.hosting.crew import Crew
from outplay.algorithms.pvs.state import PvsSearch

each_table = pytest.mark.parametrize("table_mb", [0, 0.001, 1])


@pytest.fixture(autouse=True)
def helpers_join_at_once_and_leave_nothing_running(monkeypatch):
    monkeypatch.setattr("outplay.algorithms.pvs.driver.NANOSECONDS_ALONE", 0)
    before = set(threading.enumerate())
    yield
    assert not [
        thread for thread in set(threading.enumerate()) - before if thread.name.startswith("outplay-")
    ]


class Race(outplay.Game):
    """Has transpositions, extra turns, and a different estimate for nearly every position."""

    def __init__(self, start, trap=-1, growth=1):
        self.spots, self.trap, self.growth, self.size = [start, 0], trap, growth, 1
        self.turns = self.player = 0

    def moves(self):
        return [] if max(self.spots) >= 60 else [1, 2, 3, 4, 5]

    def play(self, move):
        self.spots[self.player] += move
        self.turns += 1 + 0 // (self.turns - self.trap)
        self.size = self.size * self.growth if move == 1 else 1
        if self.spots[self.player] % 7:
            self.player = 1 - self.player

    def payoff(self, player):
        return self.spots[player] - self.spots[1 - player]

    def evaluate(self, player):
        mixed = (self.spots[0] * 7919 + self.spots[1] * 104729 + self.turns * 31) ** 2 % 1009
        return (mixed - 504) / 7 * (1 - 2 * player)


def plain_value(game, depth, known):
    """For the mover at the start, who is player 0."""
    name = (*game.spots, game.turns, game.player, depth)
    if name not in known:
        if not game.moves():
            margin = game.payoff(0)
            known[name] = (margin > 0) - (margin < 0), margin
        elif depth == 0:
            known[name] = 0, game.evaluate(0)
        else:
            values = [plain_value(reference.after(game, move), depth - 1, known) for move in game.moves()]
            known[name] = min(values) if game.player else max(values)
    return known[name]


@pytest.mark.parametrize("start", [0, 38])
def test_a_depth_gives_the_value_of_plain_minimax(start):
    game, known = Race(start), {}
    for table_mb, threads in ((0, 3), (0.001, 8), (0.01, 2), (1, 5)):
        engine = outplay.Engine(table_mb)
        for depth in (9, 8, 9):
            for desk in engine._memory.desks(threads):  # whatever earlier searches left must not matter
                ctypes.memset(desk.take_up(PvsSearch).choices, 0xFF, 1 << 16)
            result = engine.search(game, depth=depth, threads=threads)
            expected = plain_value(game, depth, known)
            assert result.compiled and result.value == expected[1]
            assert plain_value(reference.after(game, result.move), depth - 1, known) == expected
            reference.assert_legal(game, result)


@each_table
@pytest.mark.parametrize("position", ["44", "1234567", "2252576253462244111563365343671351441"])
def test_connect_four_agrees_with_alphabeta(table_mb, position):
    game = outplay.load("connect4", position)
    expected = outplay.search(game, depth=8, algorithm="alphabeta")
    assert outplay.Engine(table_mb).search(game, depth=8, threads=6).value == expected.value


@each_table
@pytest.mark.parametrize("cycles", [0, 0.45])
def test_nothing_false_is_claimed_about_random_games(table_mb, cycles):
    engine = outplay.Engine(table_mb)
    for seed in range(20):
        game = random_graph(seed, (Graph, HintedGraph)[seed % 2], cycles=cycles, size=13)
        truth = reference.minimax(game, game.player)
        for limits in ({"depth": 4}, {"nodes": 40}, {"nodes": 10**6}):
            assert_claims_hold(game, engine.search(game, threads=4, **limits), truth)


def tangle(seed, size=3000):
    """Full of cycles and extra turns, with so few endings that its proofs are long."""
    dice = random.Random(seed)
    children = [
        []
        if place > 50 and dice.random() < 0.05
        else [max(place + dice.randint(-9, 14), 0) % size for _ in range(3)]
        for place in range(size)
    ]
    payoffs = [[value, -value] for value in dice.choices((-1, 1), k=size)]
    estimates = [[value, -value] for value in (dice.uniform(-9, 9) for _ in range(size))]
    movers = dice.choices((0, 1), k=size)
    return Graph([list(set(row)) for row in children], movers, payoffs, estimates, chances=[[1]])


def winners(game):
    """For each position that somebody can force a win from, who. Worked backwards from the endings."""
    children = [[child for child in row if child >= 0] for row in game.children.tolist()]
    known = {place: int(game.payoffs[place, 1] > 0) for place, row in enumerate(children) if not row}
    count = 0
    while count < (count := len(known)):
        for place, mover in enumerate(game.movers.tolist()):
            found = {known.get(child) for child in children[place]}
            if place not in known and (mover in found or found == {1 - mover}):
                known[place] = mover if mover in found else 1 - mover
    return known


@each_table
def test_wins_and_losses_among_cycles_are_real(table_mb):
    engine, game = outplay.Engine(table_mb), tangle(1)
    known, claims = winners(game), 0
    for place in range(60, 3000, 60):
        game.play(place)
        result = engine.search(game, nodes=30_000, threads=4)
        if result.outcome is not None:
            claims += 1
            assert known.get(place) == {"win": result.player, "loss": 1 - result.player}.get(result.outcome)
        if result.outcome == "win" and result.line:
            assert known[result.move] == game.player
    assert claims >= 10


@each_table
def test_a_selective_search_finds_a_mate_at_its_exact_distance(table_mb):
    game = outplay.load("chess", "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1")
    result = outplay.Engine(table_mb).search(game, depth=8, threads=4)
    assert (game.format_move(result.move), result.outcome, result.plies) == ("f6a6", "win", 5)


def test_limits_count_for_all_threads_together():
    game = outplay.load("connect4")
    for nodes in (0, 1, 777, 200_000):
        result = outplay.search(game, nodes=nodes, threads=5)
        assert result.nodes == max(nodes, 1) and result.move in game.moves()


def test_one_thread_repeats_exactly_after_several():
    game, engine = outplay.load("connect4", "44"), outplay.Engine(1)
    first = engine.search(game, depth=9)
    for depth in (4, 7, 12):  # the first two leave few enough entries to be cleared one by one
        engine.clear()
        engine.search(game, depth=depth, threads=4)
        engine.clear()
        assert not engine._memory.table._region.memory[:].strip(b"\0")
        again = engine.search(game, depth=9)
        assert (again.nodes, again.line) == (first.nodes, first.line)


def test_the_games_own_exception_reaches_the_caller_and_the_engine_lives_on():
    engine = outplay.Engine(1)
    for _ in range(5):
        with pytest.raises(ZeroDivisionError):
            engine.search(Race(0, trap=7), depth=12, threads=4)
    assert engine.search(Race(0, trap=7), depth=5, threads=4).value == plain_value(Race(0), 5, {})[1]


def test_a_game_that_outgrows_its_integers_is_widened():
    result = outplay.search(Race(0, growth=256), depth=8, threads=4)
    assert result.compiled and result.value == plain_value(Race(0), 8, {})[1]


@pytest.mark.parametrize(
    "options",
    [{"algorithm": "alphabeta", "depth": 7}, {"algorithm": "maxn", "depth": 4}, {"level": 7}],
    ids=str,
)
def test_what_has_no_parallel_form_uses_one_thread(options):
    game = outplay.load("connect4", "44")
    one, many = (outplay.search(game, threads=threads, seed=1, **options) for threads in (1, 4))
    assert (one.nodes, one.line) == (many.nodes, many.line)


def test_a_bridged_game_uses_one_thread():
    game = bridged(Race(0))
    one, many = (outplay.search(game, depth=4, threads=threads) for threads in (1, 4))
    assert (one.nodes, one.line) == (many.nodes, many.line)


def test_a_player_in_a_match_can_have_threads(monkeypatch):
    hired, hire = set(), Crew.hire
    monkeypatch.setattr(Crew, "hire", lambda crew, threads: hired.add(threads) or hire(crew, threads))
    result = outplay.match("connect4", ["pvs:threads=3", "pvs"], games=2, depth=4, seed=1)
    assert result.games == 2 and hired == {3}


def test_stop_ends_every_thread():
    engine, game = outplay.Engine(1), outplay.load("connect4")
    alarm = threading.Timer(0.01, engine.stop)
    result = engine.search(
        game, depth=42, threads=4, on_progress=lambda now: now.depth == 12 and alarm.start()
    )
    assert 12 <= result.depth < 42


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_ends_every_thread():
    alarm = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        outplay.search(
            outplay.load("connect4"),
            depth=42,
            threads=4,
            on_progress=lambda now: now.depth == 12 and alarm.start(),
        )


def test_a_system_that_gives_no_more_threads_still_answers(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert outplay.search(Race(0), depth=6, threads=3).value == plain_value(Race(0), 6, {})[1]
