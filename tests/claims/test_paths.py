"""What depends on the way to a position must not be believed on another way."""

import functools
import math
import random

import pytest
import reference
from effort import seeds
from graphs import Graph, bridged, random_graph

import outplay

each_way = pytest.mark.parametrize("way", [lambda game: game, bridged], ids=["compiled", "bridged"])


def tangle(seed, players=2):
    """A few positions whose moves lead anywhere."""
    dice = random.Random(seed)
    size = dice.randint(5, 12)
    children = [dice.sample(range(size), dice.choice([0, 1, 2, 2, 3, 3]) if n else 3) for n in range(size)]
    movers = [dice.randrange(players) for _ in range(size)]

    def values(scale):
        first = dice.randint(-9, 9) * scale
        return [first, -first] if players == 2 else [dice.randint(-9, 9) for _ in range(players)]

    payoffs, estimates = ([values(scale) for _ in range(size)] for scale in (10, 1))
    return Graph(children, movers, payoffs, estimates, zero_sum=players == 2)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_depth_gives_plain_minimax_among_cycles(threads):
    engine = outplay.Engine(0.01)
    for seed in seeds(1200 // threads**3):
        game = tangle(seed)
        for depth in (5, 3, 4):
            expected = reference.minimax(game, game.player, depth)[1]
            assert engine.search(game, depth=depth, threads=threads).value == expected, (seed, depth)


def test_rivals_among_cycles_get_the_plain_trees_values():
    engine = outplay.Engine(0.01)
    for seed in seeds(250):
        game = tangle(seed, players=3)
        assert engine.solve(game).values == tuple(reference.maxn(game, line=())[0]), seed
        assert engine.search(game, depth=4).values == tuple(reference.maxn(game, 4, line=())[0]), seed
        paranoid = reference.maxn(game, 4, game.player, line=())[0][game.player]
        assert engine.search(game, depth=4, algorithm="paranoid").value == paranoid, seed


class Clocked(Graph):
    """The key leaves out the clock that draws the game."""

    clock = 0

    def play(self, move):
        super().play(move)
        self.clock += 1

    def hint_key(self):
        return self.at

    def hint_drawn(self):
        return self.clock >= self.limits[0]


class Foreseeing(Clocked):
    def hint_undrawn_plies(self):
        return int(self.limits[0]) - self.clock

    def hint_bounds(self, player):
        return float(self.lows[player]), float(self.highs[player])


def clocked(seed, cls=Clocked, **options):
    game = random_graph(seed, cls, size=16, **options)
    game.limits, game.clock = game.movers[:1] * 0 + 2 + seed % 4, 0
    return game


def by_the_clock(game, me, depth=math.inf, line=()):
    """The payoff, or with a depth (the side that wins, the value)."""
    if not (moves := game.moves()):
        own, other = game.payoff(me), game.payoff(1 - me) if game.players == 2 else game.payoff(me)
        return (own > other) - (own < other), own
    if line and (game.hint_drawn() or game.at in line):
        return 0, game.draw_payoff
    if depth == 0:
        return 0, game.evaluate(me)
    scores = [by_the_clock(reference.after(game, m), me, depth - 1, (*line, game.at)) for m in moves]
    if game.player == outplay.CHANCE:
        return 0, sum(game.probability(move) * score[1] for move, score in zip(moves, scores, strict=True))
    return (max if game.player == me else min)(
        scores, key=lambda score: score[::-1] if depth == math.inf else score
    )


@pytest.mark.parametrize(
    "make",
    [
        clocked,
        functools.partial(clocked, cls=Foreseeing),
        lambda *seed, **more: bridged(clocked(*seed, **more)),
    ],
    ids=["compiled", "foreseeing", "bridged"],
)
@pytest.mark.parametrize("cycles", [0, 0.4])
def test_a_clock_outside_the_key_never_gives_a_false_proof(make, cycles):
    engine = outplay.Engine(0.01)
    for seed in seeds(60):
        game = make(seed, cycles=cycles)
        for _ in range(3):  # the table stays warm while the clock runs on
            if not game.moves():
                break
            side, value = by_the_clock(game, game.player)
            assert engine.search(game, depth=4).value == by_the_clock(game, game.player, 4)[1], seed
            searched = engine.search(game, nodes=2000)
            assert searched.outcome in (None, ("draw", "win", "loss")[side]), seed
            assert not searched.exact or searched.value == value, seed
            solved = outplay.solve(game)
            assert (solved.exact, solved.value) == (True, value), seed
            game.clock += 1


def test_working_backwards_minds_a_clock_outside_the_key(monkeypatch):
    monkeypatch.setattr("outplay.algorithms.solving.SHORT_PROOF_NODES", 0)
    algorithms = set()
    for seed in seeds(100):
        game = bridged(clocked(seed, (Clocked, Foreseeing)[seed % 3 == 0], cycles=0.6))
        solved = outplay.solve(game)
        algorithms.add(solved.algorithm)
        assert (solved.exact, solved.value) == (True, by_the_clock(game, game.player)[1]), seed
    assert "retrograde" in algorithms


@pytest.mark.parametrize(("players", "chance"), [(1, 0), (1, 0.4), (2, 0.4)])
def test_other_games_mind_a_clock_outside_the_key(players, chance):
    for seed in seeds(60):
        game = bridged(clocked(seed, players=players, chance=chance))
        solved = outplay.solve(game)
        assert solved.exact
        assert solved.value == pytest.approx(by_the_clock(game, solved.player)[1]), seed


def test_a_kept_engine_sees_that_checkers_is_drawn_before_the_win():
    engine, game = outplay.Engine(4), outplay.load("checkers", "B:WK29:BK14,K19")
    won = engine.search(game, nodes=300_000)
    assert won.outcome == "win"
    assert won.plies > 4
    game.quiet, game.trail = 79, [2 * (turn % 29) for turn in range(80)]
    assert engine.search(game, nodes=300_000).outcome != "win"
