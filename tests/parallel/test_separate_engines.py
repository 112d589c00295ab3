"""Searches in several Python threads at once, from the first compilation on."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import outplay


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-3)
    yield
    sys.setswitchinterval(usual)


class Subtraction(outplay.Game):
    """Whoever faces a multiple of four loses. `weight` outgrows 64 bits, and `prizes` is read at run time."""

    def __init__(self, heap, prize):
        self.heap, self.prizes, self.weight, self.player = heap, [float(prize)] * 2000, 1, 0

    def moves(self):
        return [taken for taken in (1, 2, 3) if taken <= self.heap]

    def play(self, move):
        self.heap -= move
        self.weight = self.weight * 32 if move == 1 else 1
        self.player = 1 - self.player

    def payoff(self, player):
        return self.prizes[self.heap] * (-1 if player == self.player else 1)


def answers(number):
    engine = outplay if number % 2 else outplay.Engine(0.01)
    for heap in range(9, 20):
        game = Subtraction(heap, number + 1)
        game.hint_compile = number != 0
        threads = number % 3
        result = engine.search(game, depth=heap, threads=threads) if threads else engine.solve(game)
        assert (result.value, result.exact) == ((number + 1) * (1 if heap % 4 else -1), True)
        assert result.compiled == (number != 0)
    return True


def test_each_thread_gets_its_own_right_answers(frequent_switches):
    with warnings.catch_warnings(), ThreadPoolExecutor(6) as pool:
        warnings.simplefilter("error")
        assert all(pool.map(answers, range(6)))
