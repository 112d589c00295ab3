"""Ctrl-C ends every long call, even when it arrives where Python cannot raise it."""

import math
import signal
import sys

import pytest

import outplay


class Unlucky:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


class Failing:
    def __del__(self):
        raise ValueError("not a Ctrl-C")


class Wander(outplay.Game):
    """Far too large to finish searching. Its rules drop whatever is put in `litter`."""

    hint_compile = False
    litter = []

    def __init__(self):
        self.place = self.steps = self.player = 0

    def moves(self):
        self.litter.clear()
        return [0, 1, 2] if self.steps < 36 else []

    def play(self, move):
        self.place, self.steps, self.player = 3 * self.place + move, self.steps + 1, 1 - self.player

    def payoff(self, player):
        return (self.place * 2654435761 % 1009 - 504) * (1 - 2 * player)


CALLS = {
    "pvs": lambda game: outplay.search(game, time=math.inf, algorithm="pvs"),
    "mcts": lambda game: outplay.search(game, time=math.inf, algorithm="mcts"),
    "solve": outplay.solve,
    "perft": lambda game: outplay.perft(game, 36),
    "explain": lambda game: outplay.explain(game, depth=36),
    "match": lambda game: outplay.match(game, "random", "random", games=1_000_000),
    "check": outplay.check,
}


@pytest.mark.timeout(60)
@pytest.mark.parametrize("name", CALLS)
def test_a_ctrl_c_during_a_finaliser_still_interrupts(name):
    hook = sys.unraisablehook
    outplay.perft(Wander(), 1)  # the first look at a class keeps whatever it holds then
    Wander.litter.append(Unlucky())
    with pytest.raises(KeyboardInterrupt):
        CALLS[name](Wander())
    assert sys.unraisablehook is hook


def test_other_errors_of_finalisers_are_reported_as_usual(monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", lambda dropped: reported.append(dropped.exc_type))
    Wander.litter.append(Failing())
    assert outplay.perft(Wander(), 2) == 9
    assert reported == [ValueError]
