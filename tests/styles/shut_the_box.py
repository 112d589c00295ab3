"""A chance game that uses itertools, math and a Counter."""

import math
from collections import Counter
from itertools import chain, combinations, product

import outplay


class ShutTheBox(outplay.Game):
    def __init__(self):
        self.open = [list(range(1, 7)), list(range(1, 7))]
        self.turn = 0
        self.roll = None
        self.stuck = False
        self.player = outplay.CHANCE

    def moves(self):
        if self.stuck or not all(self.open):
            return []
        if self.player == outplay.CHANCE:
            return range(2, 7)
        tiles = self.open[self.player]
        subsets = chain.from_iterable(combinations(tiles, n) for n in range(1, 4))
        return [subset for subset in subsets if sum(subset) == self.roll] or ["stuck"]

    def probability(self, total):
        return Counter(map(sum, product(range(1, 4), repeat=2)))[total] / math.pow(3, 2)

    def play(self, move):
        if isinstance(move, int):
            self.roll, self.player = move, self.turn
            return
        if move == "stuck":
            self.stuck = True
        else:
            for tile in move:
                self.open[self.player].remove(tile)
        self.turn, self.roll, self.player = 1 - self.turn, None, outplay.CHANCE

    def payoff(self, player):
        return math.tanh((sum(self.open[1 - player]) - sum(self.open[player])) / 10)
