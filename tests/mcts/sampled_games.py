"""Games for the tests of `mcts`."""

import outplay

MASK = (1 << 60) - 1


class Tug(outplay.Game):
    """Each move pulls 0 to 3 and stirs some noise. Far too large to solve, but pulling hardest is best."""

    hint_repetition = False

    def __init__(self, scale=1.0, offset=0.0, players=2, turns=24):
        self.scale, self.offset, self.players = scale, offset, players
        self.zero_sum = players == 2
        self.pulled = [0, 0, 0]
        self.left, self.noise = turns, 1
        self.player = 0

    def moves(self):
        return [1, 0, 3, 2] if self.left else []

    def play(self, move):
        self.pulled[self.player] += move
        self.noise = (self.noise * 6364136223846793005 + move) & MASK
        self.left -= 1
        self.player = (self.player + 1) % len(self.pulled[: self.players])

    def payoff(self, player):
        if self.players > 2:
            return self.offset + self.scale * self.pulled[player]
        lead = self.offset + self.scale * (self.pulled[0] - self.pulled[1] + (self.noise >> 59) - 0.5)
        return -lead if player else lead


class Walk(outplay.Game):
    """Nobody can end it. Player 0 likes large numbers."""

    hint_repetition = False

    def __init__(self):
        self.at = self.steps = 0
        self.player = 0

    def moves(self):
        return [-1, 1, 0]

    def play(self, move):
        self.at += move
        self.steps += 1
        self.player = 1 - self.player

    def payoff(self, player):
        raise AssertionError("it never ends")

    def evaluate(self, player):
        return -1000 * self.at if player else 1000 * self.at


class Trap(outplay.Game):
    """Something goes wrong far beyond any tree, and only on some lines."""

    def __init__(self, divides):
        self.divides = divides
        self.total, self.turns = 1, 0
        self.player = 0

    def moves(self):
        return [] if self.turns == 40 else [2, 3, 9]

    def play(self, move):
        self.turns += 1
        if self.divides:
            self.total += move
            self.total += 0 // (self.total - 215)
        elif move == 9:
            self.total *= 11 if self.turns > 20 else 2
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if self.total % 7 % 2 == player else -1


def in_python(game):
    game.hint_compile = False
    return game
