"""Edges as frozensets, constant sets and a defaultdict of neighbours, and a function chosen in __init__."""

import functools
import itertools
from collections import defaultdict

import outplay


def avoiding(made_triangle):
    return -1 if made_triangle else 0


class Sim(outplay.Game):
    def __init__(self, points=5):
        self.edges = [frozenset(pair) for pair in itertools.combinations(range(points), 2)]
        self.adjacent = defaultdict(set)
        for a, b in self.edges:
            self.adjacent[a].add(b)
            self.adjacent[b].add(a)
        self.owner = {}
        self.judge = avoiding
        self.player = 0

    @functools.cached_property
    def everyone(self):
        return sorted(self.adjacent)

    def has_triangle(self, player):
        return any(
            all(self.owner.get(frozenset(pair)) == player for pair in ((a, b), (b, c), (a, c)))
            for a in self.everyone
            for b in self.adjacent[a]
            for c in self.adjacent[b]
            if a < b < c
        )

    def moves(self):
        if self.has_triangle(1 - self.player):
            return iter(())
        return (edge for edge in self.edges if edge not in self.owner)

    def play(self, edge):
        self.owner[edge] = self.player
        self.player = 1 - self.player

    def payoff(self, player):
        return self.judge(self.has_triangle(player)) - self.judge(self.has_triangle(1 - player))
