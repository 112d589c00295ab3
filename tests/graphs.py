"""Random games for property tests. Their tables are arrays, so one compilation serves them all."""

import random

import numpy as np

import outplay

WIDTH = 4


class Graph(outplay.Game):
    """Positions are numbered; a move is the number of the position that it leads to."""

    def __init__(self, children, movers, payoffs, estimates=None, chances=None, zero_sum=True, draw=0):
        self.children = np.array([[*row, *[-1] * (WIDTH - len(row))] for row in children])
        self.movers = np.array(movers)
        self.payoffs = np.array(payoffs, dtype=float)
        self.estimates = np.array(payoffs if estimates is None else estimates, dtype=float)
        self.chances = np.ones((len(children), len(children))) if chances is None else np.array(chances)
        self.players = self.payoffs.shape[1]
        self.zero_sum = zero_sum
        self.draw_payoff = draw
        self.at = 0
        self.player = movers[0]

    def moves(self):
        return [int(child) for child in self.children[self.at] if child >= 0]

    def play(self, move):
        self.at = move
        self.player = int(self.movers[move])

    def payoff(self, player):
        return float(self.payoffs[self.at, player])

    def evaluate(self, player):
        return float(self.estimates[self.at, player])

    def probability(self, move):
        return float(self.chances[self.at, move])


class HintedGraph(Graph):
    """With true but loose bounds, arbitrary priorities and a key."""

    def hint_key(self):
        return self.at

    def hint_priority(self, move):
        return move * 7 % 5

    def hint_bounds(self, player):
        if self.children[self.at, 0] < 0:
            return self.payoff(player), self.payoff(player)
        return float(self.lows[player]), float(self.highs[player])


def bridged(game):
    game.hint_compile = False
    return game


SCALES = [
    (-1, 0, 1),
    (-3, -2, -1, 0, 1, 2, 3),
    (-0.001, 0.002, 0.001),
    (-1e9, 1e9, 1e9 + 1, 0),
    (-4.2, -4, 4, 4.2),
]


def random_graph(seed, cls=Graph, players=2, zero_sum=True, chance=0.0, cycles=0.0, size=None):
    """Has transpositions at uneven depths, extra turns, and estimates on a scale of their own."""
    dice = random.Random(seed)
    size = size or dice.randint(8, 26)
    scale = dice.choice(SCALES[:2] if chance else SCALES)
    centre = dice.choice([0, 0, 0.5]) if scale == SCALES[0] and players == 2 and zero_sum else 0
    is_duel = players == 2 and zero_sum and not chance
    if is_duel and seed % 7 == 0 and not centre:
        scale = (*scale, float("inf"), -float("inf"))

    def vector(values):
        first = dice.choice(values)
        if players == 2 and zero_sum:
            return [centre + first, centre - first]
        return [first, *(dice.choice(values) for _ in range(players - 1))]

    children, movers, chances = [], [], np.zeros((size, size))
    for number in range(size):
        ahead = range(number + 1, min(number + 9, size))
        over = not ahead or (number > 2 and dice.random() < 0.22)
        row = [] if over else dice.sample(ahead, min(dice.randint(1, 3), len(ahead)))
        if row and dice.random() < cycles:
            row.insert(dice.randint(0, len(row)), dice.randint(0, number))
        children.append(row)
        movers.append(outplay.CHANCE if row and dice.random() < chance else dice.randrange(players))
        weights = [dice.randint(1, 4) for _ in row]
        chances[number, row] = [weight / sum(weights) for weight in weights]
    guesses = (
        (-1000, -2.5, -0.25, 0, 0.5, 7, 1000)
        if is_duel
        else [dice.uniform(min(scale), max(scale)) for _ in range(9)]
    )
    payoffs, estimates = ([vector(values) for _ in range(size)] for values in (scale, guesses))
    game = cls(children, movers, payoffs, estimates, chances, zero_sum, centre)
    reachable = np.vstack([game.payoffs, [[centre] * players], *([] if is_duel else [game.estimates])])
    game.lows, game.highs = reachable.min(axis=0), reachable.max(axis=0)
    return game
