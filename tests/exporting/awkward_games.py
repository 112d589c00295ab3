"""Games that try an export's JSON and its errors."""

import enum
import math
import os
import random
from collections import deque
from dataclasses import dataclass

import numpy as np

import outplay


class Suit(enum.Enum):
    CUPS = 1
    COINS = 2


@dataclass(frozen=True)
class Take:
    suit: Suit
    count: int


class Token:
    def __init__(self, worth):
        self.worth = worth


class Medley(outplay.Game):
    """A race to 12 that keeps one of every kind of value."""

    def __init__(self):
        self.goal, self.total, self.player = 12, 0, 0
        self.tokens = [Token(1), Token(2)]
        self.favourite = self.tokens[1]
        self.free = {8, 1, 16}
        self.names, self.places = {"é": 0.1}, {(0, 0): None}
        self.recent, self.said = deque(maxlen=2), ""
        self.big, self.best = (1 << 100) + 1, -math.inf
        self.grid = np.zeros((2, 2), dtype=np.int8)

    def moves(self):
        if self.total >= self.goal:
            return []
        return [None, *((slot, "go") for slot in self.free), Take(Suit.COINS, 2)]

    def play(self, move):
        if isinstance(move, tuple):
            self.free.remove(move[0])
            self.places[move[0], 1] = self.total
        self.favourite.worth += 1
        self.total += self.tokens[1].worth % 2 + (2 if move is None else 1)
        self.recent.append(move)
        self.said += '"' if move is None else "😀"
        self.names["é"] *= 3
        self.big, self.best = -self.big, max(self.best, self.total / 3)
        self.grid[self.player] += 1
        self.player = 1 - self.player

    def payoff(self, player):
        return 1 if player != self.player else -1

    def evaluate(self, player):
        return math.tanh(self.total % 3 - 1) * (0.5 if player == self.player else -0.5)


class Brittle(outplay.Game):
    """Its faults lie where no trial game goes."""

    def __init__(self):
        self.count, self.player = 0, 0
        self.trump = random.choice("ab")
        self.cards = random.sample(range(10), 3)

    def moves(self):
        return [] if self.count == 6 else [1]

    def play(self, move):
        self.count += 1 // abs(500 - self.count) or 1
        if self.count == 1000:
            self.count = os.getpid()
        self.player = 1 - self.player

    def payoff(self, player):
        return (self.cards[0] + (self.trump == "a")) * (1 - 2 * player)
