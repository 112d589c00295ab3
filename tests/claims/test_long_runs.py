"""Long runs of chance are sampled, and a time limit holds however the work is spread."""

import threading

import pytest

import outplay
from outplay import CHANCE


class Refill(outplay.Game):
    """Take a bonus, then draw tiles whose luck dwarfs it."""

    def __init__(self, draws, players=2):
        self.draws, self.players = draws, players
        self.left, self.score, self.turns, self.player = 0, 0, 0, 0

    def moves(self):
        if self.player == CHANCE:
            return [0, 1, 2, 3]
        return [0, 1, 0.5] if self.turns < 3 else []

    def probability(self, tile):
        return (tile + 1) / 10

    def play(self, move):
        if self.player == CHANCE:
            self.score, self.left = self.score + 10.0 * (move - 2), self.left - 1
        else:
            self.score, self.left = self.score + (0 if self.turns else move), self.draws
            self.turns += 1
        self.player = CHANCE if self.left else self.turns % self.players

    def payoff(self, player):
        return -self.score if player else self.score

    def evaluate(self, player):
        return self.payoff(player)


@pytest.mark.parametrize(("algorithm", "players"), [("auto", 2), ("auto", 3), ("paranoid", 3)])
@pytest.mark.parametrize(
    "limit", [{"nodes": 150}, {"nodes": 50_000}, {"depth": 1}, {"depth": 2}, {"level": 9}]
)
def test_every_limit_compares_the_moves_before_a_long_run(algorithm, players, limit):
    result = outplay.search(Refill(30, players), algorithm=algorithm, **limit)
    assert (result.move, result.exact) == (1, False)
    assert result.depth >= 1


def test_samples_follow_the_odds():
    assert outplay.search(Refill(9), depth=1).value == pytest.approx(1, abs=4)


def test_a_short_run_is_followed_in_full():
    assert outplay.search(Refill(7), depth=1).value == pytest.approx(1, abs=1e-9)


def test_samples_grow_until_the_value_is_exact():
    game = Refill(6)
    game.turns = 2
    result = outplay.search(game, nodes=10**7)
    assert result.exact
    assert result.value == pytest.approx(0, abs=1e-9)


def test_a_solve_that_is_stopped_has_compared_the_moves():
    assert outplay.Engine(0).solve(Refill(30), time=1).move == 1


class TurnsDear(outplay.Game):
    """Its nodes are cheap until `stop` has been called, and then wait for the clock's ticker."""

    hint_compile, hint_repetition = False, False

    def __init__(self):
        self.code, self.player = 0, 0

    def moves(self):
        return range(8)

    def play(self, move):
        self.code, self.player = 8 * self.code + move + 1, 1 - self.player

    def payoff(self, player):
        return 0

    def evaluate(self, player):
        return self.on_estimate()


def test_a_kernel_is_made_to_look_at_its_limits_when_nodes_turn_dear(monkeypatch):
    engine, ticked, estimates = outplay.Engine(0), threading.Event(), []
    nudge = outplay.algorithms.hosting.ticker._nudge
    monkeypatch.setattr("outplay.algorithms.hosting.ticker._nudge", lambda: (nudge(), ticked.set())[0])

    def on_estimate():
        estimates.append(None)
        if len(estimates) == 100:
            engine.stop()
            engine._memory.search.next_poll = 10**9  # as after very cheap nodes
            for _ in range(2):
                ticked.clear()
                assert ticked.wait(60)
        return 0

    monkeypatch.setattr(TurnsDear, "on_estimate", staticmethod(on_estimate), raising=False)
    assert engine.search(TurnsDear(), depth=4, algorithm="minimax").nodes < 150


def test_playouts_that_look_for_chance_keep_to_the_clock():
    played = []

    class Counting(Refill):
        hint_compile = False

        def play(self, move):
            played.append(move)
            self.turns += 1

    outplay.search(Counting(1), time=0)
    assert len(played) <= 1
