"""The interval and the sequential test, against simulated matches whose truth is known."""

import math
import random
from collections import Counter

import pytest

from outplay.arena.clocks import Clock
from outplay.arena.schedule import Schedule
from outplay.arena.statistics import Sprt, elo_interval, elo_of, score_of


def pair(dice, score, draws, decided, tilted):
    """Two games' points. Some openings win for one side whoever has it; others suit one player."""
    if dice.random() < decided:
        return 1.0
    score = (score - decided / 2) / (1 - decided) + dice.choice((-tilted, tilted))
    weights = [score - draws / 2, draws, 1 - score - draws / 2]
    assert min(weights) >= 0
    return sum(dice.choices([1, 0.5, 0], weights, k=2))


@pytest.mark.parametrize(
    ("elo", "pairs", "style"),
    [
        (0, 50, (0, 0, 0)),
        (150, 20, (0.2, 0, 0)),
        (30, 100, (0.6, 0, 0)),
        (40, 100, (0.1, 0.6, 0)),
        (0, 60, (0, 0, 0.4)),
    ],
)
def test_the_interval_covers_the_truth_95_times_in_100(elo, pairs, style):
    dice, covered = random.Random(1), 0
    for _ in range(1000):
        _, low, high = elo_interval(Counter((2, pair(dice, score_of(elo), *style)) for _ in range(pairs)))
        covered += low <= elo <= high
    assert 930 <= covered <= 975


@pytest.mark.parametrize(("elo", "wrong", "rate"), [(0, "H1", 0.05), (50, "H0", 0.1)])
def test_the_sprt_errs_as_often_as_it_is_told_to(elo, wrong, rate):
    test, dice, verdicts = Sprt(0, 50, alpha=0.05, beta=0.1), random.Random(2), Counter()
    for _ in range(600):
        sets, verdict = Counter(), None
        while verdict is None:
            sets[2, pair(dice, score_of(elo), 0.3, 0.3, 0)] += 1
            verdict = test.verdict(test.llr(sets))
        verdicts[verdict] += 1
    assert rate * 0.5 <= verdicts[wrong] / 600 <= rate * 1.35


def test_known_values_and_extremes():
    assert elo_of(0.75) == pytest.approx(190.85, abs=0.01)
    elo, low, high = elo_interval({(2, 2.0): 10})
    assert 0 < low < elo < high == math.inf
    assert elo_interval({(2, 0.0): 10}) == pytest.approx((-elo, -math.inf, -low))
    assert elo > elo_interval({(2, 2.0): 9, (2, 1.5): 1})[0]
    elo, low, high = elo_interval({(2, 1.0): 10})
    assert low < -30 < elo == 0 < 30 < high


def test_every_player_has_every_seat_against_every_other():
    schedule = Schedule(players=4, seats=2, seed=0)
    assert len({schedule.seating(number) for number in range(1, 13)}) == schedule.games_in_round == 12
    assert len({Schedule(3, 3, 0).seating(number) for number in range(1, 7)}) == 6


@pytest.mark.parametrize("clock", ["1", "0.2+0.01", "10+0.1", "1+5", "1:30+0"])
def test_the_time_manager_keeps_a_reserve_however_long_the_game(clock):
    clock = Clock.read(clock)
    left = clock.seconds
    for _ in range(500):
        left -= clock.allowance(left) * 1.2 + 0.0001
        assert left > 0.04
        left += clock.increment
