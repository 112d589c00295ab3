"""`hint_remaining` only steers the solver, so even a wrong one must not change an answer."""

import random

import pytest
import reference

import outplay


class Ladder(outplay.Game):
    """Climb a seeded ladder whose rungs give points, extra turns and arbitrary hints."""

    hint_repetition = False

    def __init__(self, seed, steps):
        dice = random.Random(seed)
        self.rungs = [(dice.randint(-9, 9) / 4, dice.randrange(4), dice.randrange(24)) for _ in range(100)]
        self.steps, self.height, self.lead, self.player = steps, 0, 0.0, 0

    def moves(self):
        return (1, 2, 3) if self.steps and self.height < 15 else ()

    def play(self, move):
        self.steps, self.height = self.steps - 1, self.height + move
        points, again, _ = self.rungs[self.height]
        self.lead += -points if self.player else points
        self.player = self.player if again == 0 else 1 - self.player

    def payoff(self, player):
        return -self.lead if player else self.lead

    def evaluate(self, player):
        return self.payoff(player) + self.rungs[self.height][0] * (1 - 2 * player)

    def hint_remaining(self):
        return self.rungs[self.height + self.steps][2]


@pytest.mark.parametrize("seed", range(20))
def test_a_wrong_hint_changes_no_value(seed):
    game = Ladder(seed, steps=5)
    result = outplay.solve(game)
    assert (result.value, result.exact) == (reference.minimax(game, 0)[1], True)
    assert reference.assert_legal(game, result).payoff(0) == result.value
