"""Games and evaluators for the tests of learning."""

import copy
import enum
from collections import deque
from dataclasses import dataclass

import numpy as np

import outplay


class Suit(enum.Enum):
    RED = 1
    BLACK = 2


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int


class Purse:
    def __init__(self):
        self.coins = 0
        self.owner = "bank"


class Zoo(outplay.Game):
    """Its position and its moves hold one of nearly every kind of value."""

    def __init__(self):
        self.marks = [[None, None], [None, None]]
        self.text = "...."
        self.visited = set()
        self.owners = {}
        self.queue = deque()
        self.grid = np.zeros((2, 2), np.int8)
        self.purse = Purse()
        self.wide = 1 << 100
        self.share = 0.5
        self.last = None
        self.player = 0

    def moves(self):
        free = [cell for cell in range(4) if self.text[cell] == "."]
        return [Card(suit, cell) for cell in free for suit in Suit] + ["wait"] * (len(self.queue) == 1)

    def play(self, move):
        if move == "wait":
            self.queue.append(-7)
            return
        row, column = divmod(move.rank, 2)
        self.marks[row][column] = "XO"[self.player]
        self.text = self.text[: move.rank] + "ab"[self.player] + self.text[move.rank + 1 :]
        self.visited.add((row, column))
        self.owners[move.rank] = move.suit
        self.queue.append(move.rank)
        self.grid[row, column] = 2 * self.player - 1
        self.purse.coins += 20 * move.rank
        self.purse.owner = "red" if move.suit is Suit.RED else "black"
        self.wide |= 1 << 30 * move.rank
        self.share /= 2
        self.last = move
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if (self.owners[0] is self.owners[3]) == (player == 0) else -1


class Bonus(outplay.Game):
    """Take 1 to 3 stones, and move again after 2. Whoever takes the last wins. With none to spare, pass."""

    def __init__(self, stones=13):
        self.left = stones
        self.passed = False
        self.player = 0

    def moves(self):
        if self.left == 7 and not self.passed:
            return [None]
        return [taken for taken in (1, 2, 3) if taken <= self.left]

    def play(self, move):
        self.passed = move is None
        self.left -= move or 0
        if move != 2 or not self.left:
            self.player = 1 - self.player

    def payoff(self, player):
        return -1 if player == self.player else 1


class Wager(outplay.Game):
    """Three players in turn take 2 for sure, or roll for 0 or 10. The odds are good only for the second."""

    players, zero_sum = 3, False

    def __init__(self):
        self.won = [0, 0, 0]
        self.turn = 0
        self.player = 0

    def moves(self):
        return [] if self.turn == 3 else [0, 10] if self.player == outplay.CHANCE else ["safe", "roll"]

    def probability(self, move):
        odds = 0.75 if self.turn == 1 else 0.03125
        return odds if move else 1 - odds

    def play(self, move):
        if move == "roll":
            self.player = outplay.CHANCE
            return
        self.won[self.turn] = 2 if move == "safe" else move
        self.turn += 1
        self.player = self.turn % 3

    def payoff(self, player):
        return self.won[player]


def after(game, move):
    child = copy.deepcopy(game)
    child.play(move)
    return child


def neutral(start):
    """An evaluator that knows nothing, and keeps what it was shown."""
    encoding = outplay.encoding(start)

    def evaluator(features):
        evaluator.shown.append(features.copy())
        return np.ones((len(features), len(encoding.moves))), np.zeros((len(features), start.players))

    evaluator.encoding, evaluator.shown = encoding, []
    return evaluator
